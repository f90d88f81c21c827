// Integrates 4 / (1 + x^2) from 0 to 1 on the GPU, which gives pi.
#include <math.h>
#include <stdio.h>

int main(void) {
  const int steps = 1 << 20;
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < steps; i++) {
    double x = (i + 0.5) / steps;
    sum += 4 / (1 + x * x);
  }
  printf("%.9f\n", sum / steps);
  return fabs(sum / steps - M_PI) > 1e-9;
}
