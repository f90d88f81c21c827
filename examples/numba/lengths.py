"""Runs a Numba kernel that ptxc has compiled."""

import math

import numpy as np
from numba import cuda

import ptxc_numba

ptxc_numba.enable()


@cuda.jit
def lengths(xs: np.ndarray, ys: np.ndarray) -> None:
    i = cuda.grid(1)
    if i < len(xs):
        xs[i] = math.hypot(xs[i], ys[i])


if __name__ == "__main__":
    xs, ys = cuda.to_device([3.0, 5.0, 8.0]), cuda.to_device([4.0, 12.0, 15.0])
    lengths[256, 32](xs, ys)
    print(xs.copy_to_host())
