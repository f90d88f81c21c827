// Each function gives some pass a chance to leave a variable out of date. A debugger looks at every STOP.
#define STOP __asm__ volatile("brkpt;")
#define APART static __attribute__((noinline))

typedef struct { int x; short y[2]; double z; } Record;
typedef int Lanes __attribute__((vector_size(16)));

volatile int sink, zero, one = 1, five = 5;
int table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};

APART void peek(void *p) { sink = *(volatile char *)p; STOP; }

APART void branches(int a) {
  int x = a + 1, unused = 7;
  STOP;
  if (a > 2) { x = a * 3; unused = 8; } else { x = 9; }
  STOP;
  if (a & 1) unused = x;
  STOP;
  sink = x;
  x = table[a];
  STOP;
}

APART void threaded(int a) {
  int kind = 0, seen = 0;
  if (a) { kind = 1; sink = 1; }
  seen = kind + 10;
  if (kind) { sink = 2; STOP; } else { STOP; sink = 3; }
  STOP;
}

APART void unrolled(int a) {
  int sum = 0, parts[4] = {0};
  for (int i = 0; i < 4; i++) {
    int term = a * i;
    parts[i] = term;
    sum += term;
    STOP;
  }
  sink = sum + parts[3];
  STOP;
}

APART void swapped(int n) {
  int a = 0, b = 1;
  for (int i = 0; i < n; i++) {
    int old = a;
    a = b;
    b += old;
    STOP;
  }
  sink = b;
  STOP;
}

APART void quietLoops(int n) {
  int last = -1, count = 0, sum = 0;
  for (int i = 0; i < n; i++) { last = i; count += 2; }
  STOP;
  for (int i = 0; i < 2 * n; i++) { last = table[i]; sum += last; }
  STOP;
  sink = sum;
}

APART void unswitched(int n, int mode) {
  int step = 0;
  for (int i = 0; i < n; i++) {
    if (mode) { step = i * 2; sink = step; } else { step = -i; table[15] = step; }
    STOP;
  }
}

APART void pieces(Record given) {
  Record r = given, copy;
  r.y[1] = five;
  STOP;
  copy = r;
  r.z = copy.x * 0.5;
  STOP;
  sink = r.z + copy.y[1];
  given.x = 77;
  STOP;
}

APART void indexed(int at) {
  struct { int count, items[12]; } list = {0};
  int tiny[2] = {at, 7};
  for (; list.count < at; list.count++) list.items[list.count] = table[list.count];
  tiny[at & 1] += 4;
  STOP;
  sink = list.items[at - 1] + tiny[one];
  list.items[zero] = 50;
  STOP;
}

APART void inMemory(int n) {
  int cell = 1, pair[2] = {0, 0};
  peek(&cell);
  peek(pair);
  cell = 2;
  pair[0] = n;
  STOP;
  cell = 3;
  pair[1] = n + 1;
  for (int i = 0; i < n; i++) { cell += i; STOP; }
  peek(&cell);
  peek(pair);
}

APART void sharedSlot(int n) {
  { int first[8] = {n}; peek(first); }
  { int second[8] = {-n, 2}; peek(second); }
}

static int scaled(int value, int ignored) {
  int result = value * 3;
  STOP;
  return result;
}

APART int tail(int n, int total) {
  STOP;
  return n == 0 ? total : tail(n - 1, total + n);
}

APART void calls(int a) {
  int first = scaled(a, 1), second = scaled(first, a);
  STOP;
  sink = second + tail(a, 0);
}

APART void widths(int a) {
  _Bool flag = a > 1;
  signed char small = -a;
  unsigned short half = a * 20000;
  long long wide = -3LL * a;
  __int128 widest = (__int128)wide << 70;
  float real = a / 4.0f;
  Lanes lanes = {a, 2, 3, 4};
  STOP;
  lanes[zero] = 9;
  small >>= 1;
  half /= 3;
  STOP;
  sink = flag + small + half + wide + (int)(widest >> (64 + a)) + real + lanes[one];
}

// ptxas fails on a gap of 16 bytes in an attribute, unless the location is a list.
APART void gap(void) {
  struct { int known, unset[4]; } sparse;
  sparse.known = 3;
  STOP;
}

APART void manyPieces(int a) {
  int cells[24];
#pragma unroll
  for (int i = 0; i < 24; i++) cells[i] = table[i % 16] * a + i;
#pragma unroll
  for (int i = 1; i < 24; i++) { cells[i] ^= cells[i - 1]; STOP; }
  sink = cells[23];
}

__attribute__((nvptx_kernel)) void test(int *out) {
  for (int a = zero; a < five; a++) { branches(a); threaded(a); }
  unrolled(five);
  swapped(five);
  quietLoops(five);
  unswitched(five, zero);
  unswitched(five, one);
  pieces((Record){five, {1, 2}, 0.25});
  indexed(five);
  inMemory(five);
  sharedSlot(five);
  calls(five);
  widths(five);
  gap();
  manyPieces(five);
}
