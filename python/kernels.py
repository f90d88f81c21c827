"""The Triton kernels on which compare.py and the tests try ptxc."""

import triton
import triton.language as tl


@triton.jit
def add(x, y, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.load(x + at, at < n) + tl.load(y + at, at < n), at < n)


@triton.jit
def softmax(x, out, width, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + column
    row = tl.load(x + at, column < width, other=-float("inf")).to(tl.float32)
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + at, weights / tl.sum(weights, 0), column < width)


@triton.jit
def matmul(a, b, out, n, BLOCK: tl.constexpr):
    """Multiplies square matrices whose side n is a multiple of BLOCK."""
    rows = (tl.program_id(0) * BLOCK + tl.arange(0, BLOCK))[:, None] * n
    columns = (tl.program_id(1) * BLOCK + tl.arange(0, BLOCK))[None, :]
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for start in range(0, n, 32):
        k = start + tl.arange(0, 32)
        total = tl.dot(tl.load(a + rows + k[None, :]), tl.load(b + k[:, None] * n + columns), total)
    tl.store(out + rows + columns, total)


@triton.jit
def attention(q, k, v, out, length, BLOCK: tl.constexpr):
    """Causal attention with a running softmax. Each head has BLOCK features."""
    span = tl.arange(0, BLOCK)
    tile = tl.program_id(1) * length * BLOCK + span[:, None] * BLOCK + span[None, :]
    first = tl.program_id(0) * BLOCK
    queries = tl.load(q + tile + first * BLOCK)
    peak, mass = tl.full((BLOCK,), -float("inf"), tl.float32), tl.zeros((BLOCK,), tl.float32)
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for start in range(0, first + BLOCK, BLOCK):
        scores = tl.dot(queries, tl.trans(tl.load(k + tile + start * BLOCK))) * BLOCK**-0.5
        scores = tl.where(first + span[:, None] >= start + span[None, :], scores, -float("inf"))
        new_peak = tl.maximum(peak, tl.max(scores, 1))
        weights, decay = tl.exp(scores - new_peak[:, None]), tl.exp(peak - new_peak)
        total = tl.dot(weights.to(queries.dtype), tl.load(v + tile + start * BLOCK), total * decay[:, None])
        peak, mass = new_peak, mass * decay + tl.sum(weights, 1)
    tl.store(out + tile + first * BLOCK, total / mass[:, None])


@triton.jit
def scan(x, out, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.cumsum(tl.load(x + at), 0))


@triton.jit
def sort(x, out, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.sort(tl.load(x + at)))


@triton.jit
def atomics(x, out, bins, BLOCK: tl.constexpr):
    """Adds the sign of each element into a bin. The sums are small whole numbers, so their order does not matter."""
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(x + at)
    tl.atomic_add(out + at % bins, tl.where(values > 0, 1.0, -1.0).to(values.dtype))
