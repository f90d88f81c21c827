// Adds up n integers: first within each thread, then across each warp, then atomically.

// What CUDA's headers would supply, so that clang alone can compile this.
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

template <int Width> static __device__ int warp_sum(int value) {
  for (int step = Width / 2; step > 0; step /= 2)
    value += __nvvm_shfl_sync_down_i32(~0u, value, step, Width - 1);
  return value;
}

extern "C" __global__ void sum(int n, const int *__restrict__ values, int *total) {
  int mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    mine += values[i];
  mine = warp_sum<32>(mine);
  if (threadIdx.x % 32 == 0)
    __nvvm_atom_add_gen_i(total, mine);
}
