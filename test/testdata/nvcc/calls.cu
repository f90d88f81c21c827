// Two copies of this file are linked, one compiled by clang and ptxc and one by nvcc. Each copy calls the other's
// functions with structs by value, and checks the results. ME and OTHER are the two compilers' names.
#ifndef __NVCC__
#define __device__ __attribute__((device))
#endif
#define JOIN_(a, b) a##_##b
#define JOIN(a, b) JOIN_(a, b)
#define MINE(name) JOIN(ME, name)
#define OTHERS(name) JOIN(OTHER, name)

struct Byte { signed char a; };
struct Odd { char a[3]; };
struct Mixed { char a; double b; short c; };
struct Nested { Odd a; Mixed b; float c[5]; };
struct Quad { int a, b, c, d; };
struct alignas(16) Wide { int a, b, c, d; }; // never returned, as clang's IR does not say how a result is aligned

#define DEFINE(Result, name, ...) \
  extern "C" __device__ Result OTHERS(name)(__VA_ARGS__); \
  extern "C" __device__ __attribute__((noinline)) Result MINE(name)(__VA_ARGS__)

DEFINE(Byte, byte, Byte x, signed char y, bool z) { return {(signed char)(z ? x.a + y : y)}; }
DEFINE(Odd, odd, short y, Odd x) { return {{x.a[2], (char)y, x.a[0]}}; }
DEFINE(Quad, wide, char y, Wide x) { return {x.d, x.c + y, x.b, x.a}; }
DEFINE(Mixed, mixed, Mixed x, Nested y) { return {y.a.a[1], x.b + y.b.b + y.c[4], (short)(x.c - y.b.c + x.a)}; }
DEFINE(Nested, nested, Nested x, int i) {
  x.c[i] = x.b.b; // writes to its own copy, at a place that is known only now
  return x;
}

// check returns a bit for each call to the other compiler's code that gives the right result.
DEFINE(int, check, int one) {
  Nested n = {{{1, 2, 3}}, {4, 5.5, -6}, {7, 8, 9, 10, 11}};
  Byte b = OTHERS(byte)({-100}, -one, true);
  Odd o = OTHERS(odd)(-2 * one, n.a);
  Quad w = OTHERS(wide)(one, {10, 20, 30, 40});
  Mixed m = OTHERS(mixed)({(char)one, 0.25, 300}, n);
  Nested r = OTHERS(nested)(n, one);
  return (b.a == -101) |
         (o.a[0] == 3 && o.a[1] == (char)-2 && o.a[2] == 1) << 1 |
         (w.a == 40 && w.b == 31 && w.c == 20 && w.d == 10) << 2 |
         (m.a == 2 && m.b == 16.75 && m.c == 307) << 3 |
         (r.a.a[2] == 3 && r.b.c == -6 && r.c[0] == 7 && r.c[1] == 5.5f && r.c[4] == 11 && n.c[1] == 8) << 4;
}

#ifdef __NVCC__
#include <cstdio>

__global__ void both(int one) { printf("nvcc calls ptxc: %#x\nptxc calls nvcc: %#x\n", MINE(check)(one), OTHERS(check)(one)); }

int main() {
  both<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
#endif
