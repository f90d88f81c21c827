#pragma once

// Returns how many steps of the Collatz map take n to 1.
__host__ __device__ unsigned orbitLength(unsigned long long n);

// Stores the lengths of the orbits of 1 to count in device memory.
void measureOrbits(unsigned *lengths, unsigned count);
