// Replaces each of eight numbers with a weighted sum of itself and its neighbours. It is for trying cuda-gdb on.

// What CUDA's headers would supply, so that clang alone can compile this.
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

struct Window {
  int centre;
  float scale;
};

__constant__ int weights[3] = {1, 2, 1};
__device__ int bias = 100;

__device__ float blend(Window window, const int *tile) {
  int taps[3];
  for (int k = 0; k < 3; k++)
    taps[k] = weights[k] * tile[(window.centre + k + 7) % 8];
  int sum = taps[0] + taps[1] + taps[2];
  return window.scale * sum + bias;
}

extern "C" __global__ void smooth(float scale, const int *in, float *out) {
  __shared__ int tile[8];
  int i = threadIdx.x;
  tile[i] = in[i] * 10;
  __syncthreads();
  Window window = {i, scale};
  out[i] = blend(window, tile);
}
