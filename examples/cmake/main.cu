// Finds the longest Collatz orbit and the sum of all lengths on the GPU, and checks both on the CPU.
#include <stdio.h>
#include <stdlib.h>

#include "orbits.h"

struct Summary {
  unsigned longest, total;
};

__global__ void summarise(const unsigned *lengths, unsigned count, Summary *summary) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    atomicMax(&summary->longest, lengths[i]);
    atomicAdd(&summary->total, lengths[i]);
  }
}

static void check(cudaError_t error) {
  if (error != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    exit(1);
  }
}

int main() {
  const unsigned count = 100000;
  unsigned *lengths;
  Summary *summary, got, want = {};
  check(cudaMalloc(&lengths, count * sizeof *lengths));
  check(cudaMalloc(&summary, sizeof *summary));
  check(cudaMemset(summary, 0, sizeof *summary));
  measureOrbits(lengths, count);
  summarise<<<32, 256>>>(lengths, count, summary);
  check(cudaGetLastError());
  check(cudaMemcpy(&got, summary, sizeof got, cudaMemcpyDeviceToHost));

  for (unsigned n = 1; n <= count; n++) {
    unsigned length = orbitLength(n);
    want.longest = length > want.longest ? length : want.longest;
    want.total += length;
  }
  bool right = got.longest == want.longest && got.total == want.total;
  printf("longest %u, total %u: %s\n", got.longest, got.total, right ? "right" : "wrong");
  return !right;
}
