// One variable of each kind of type and of storage that CUDA C++ has.
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

namespace geometry {
typedef unsigned short Count;
enum class Side : signed char { Left = -1, Right = 1 };
template <class T, int N> struct Vector { T at[N]; };
__constant__ double unit = 2.5;
} // namespace geometry

struct Base { int id; };
struct Other { char mark; };
class Shape : public Base, public Other {
public:
  static const int corners = 4;
  __device__ Shape(int side) : Base{7}, Other{'s'}, side(side) {}
  __device__ int area() const { return side * side; }

private:
  int side;
};

union Word { unsigned bits; float real; };
struct Flags { unsigned low : 3; int high : 7; };
struct Node { Node *next; long value; };

__device__ short grid[2][3] = {{1, 2, 3}, {4, 5, 6}};

static __device__ inline __attribute__((always_inline)) int twice(int n) {
  int doubled = n * 2;
  return doubled + grid[0][0];
}

extern "C" __global__ void types(Flags given, int *out) {
  __shared__ geometry::Vector<int, 2> common;
  common.at[threadIdx.x % 2] = threadIdx.x + 40;
  geometry::Count count = 3;
  geometry::Side side = geometry::Side::Left;
  Shape shape(5);
  Word word = {0x3f800000};
  Flags flags = {5, -9};
  Node last = {nullptr, 2}, first = {&last, 1};
  int &alias = out[0];
  bool isFirst = threadIdx.x == 0;
  {
    int count = twice(shape.area());
    alias = count + given.high;
  }
  out[1] = count + int(side) + word.real + flags.high + first.next->value + isFirst + common.at[0] + geometry::unit;
}
