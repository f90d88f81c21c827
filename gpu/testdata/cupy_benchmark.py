"""Does the work of package gpu's benchmarks through CuPy, and prints five timings of each."""

import time
from collections.abc import Callable

import cupy
import cupyx
import numpy

SIZE = 128 << 20
SOURCE = """extern "C" __global__ void add(int *numbers, unsigned n, int value) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) numbers[i] += value;
}"""

stream = cupy.cuda.Stream(non_blocking=True)
stream.use()


def measure(name: str, count: int, work: Callable[[], object], wait: bool = False) -> None:
    times = []
    for _ in range(6):
        start = time.perf_counter_ns()
        for _ in range(count):
            work()
            if wait:
                stream.synchronize()
        stream.synchronize()
        times.append((time.perf_counter_ns() - start) // count)
    print(name, *sorted(times[1:]), "ns/op")  # the first round warms up


add = cupy.RawKernel(SOURCE, "add")
arguments = (cupy.zeros(128, numpy.int32), numpy.int32(128), numpy.int32(1))
measure("Launch/queued", 10000, lambda: add((1,), (128,), arguments))
measure("Launch/wait", 10000, lambda: add((1,), (128,), arguments), wait=True)
measure("Alloc/pooled", 10000, lambda: cupy.empty(4 << 20, numpy.uint8))
measure("Alloc/pooled, without an array", 10000, lambda: cupy.cuda.alloc(4 << 20))

buffer, pinned = cupy.zeros(SIZE, numpy.uint8), cupyx.zeros_pinned(SIZE, numpy.uint8)
pageable = numpy.ones(SIZE, numpy.uint8)
measure("Copy/pinned-upload", 20, lambda: buffer.set(pinned), wait=True)
measure("Copy/pinned-download", 20, lambda: buffer.get(out=pinned))
measure("Copy/download", 5, lambda: buffer.get(out=pageable))
