#include "orbits.h"

__global__ void measure(unsigned *lengths, unsigned count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    lengths[i] = orbitLength(i + 1);
}

void measureOrbits(unsigned *lengths, unsigned count) { measure<<<(count + 255) / 256, 256>>>(lengths, count); }
