"""Tests of ptxc_numba, which need python/libnvvm.so, and examples/numba on the path."""

import math
import multiprocessing
import re
import unittest
from collections.abc import Callable

import numpy as np
from lengths import lengths  # which enables ptxc
from numba import cuda, float32, float64

import ptxc_numba


def quotient(angle: float, divisor: float) -> float:
    return math.sin(angle) / divisor


def ptx_of(function: Callable[..., float], **options: bool | str) -> str:
    return cuda.compile(function, (float32, float32), device=True, abi="numba", cc=(8, 0), **options)[0]


def compile_in_child() -> str:
    try:
        return ptx_of(quotient)
    except ptxc_numba.CompileError as error:
        return str(error)


class TestNumba(unittest.TestCase):
    def test_example_is_compiled_by_ptxc_with_libdevice(self) -> None:
        ptx, _ = cuda.compile_ptx(lengths.py_func, (float64[:], float64[:]), cc=(8, 0))
        self.assertRegex(ptx, r"(?s)ptxc.*\.target sm_80.*\.visible \.entry")
        self.assertNotIn("__nv_hypot", ptx)

    def test_fastmath(self) -> None:
        self.assertIn("div.rn.f32", ptx_of(quotient))
        self.assertRegex(ptx_of(quotient, fastmath=True), r"(?s)sin\.approx\.ftz\.f32.*div\.approx\.ftz\.f32")

    def test_debug_describes_variables(self) -> None:
        ptx = ptx_of(quotient, debug=True, opt=False)
        self.assertIn(".target sm_80, debug", ptx)
        dwarf = bytes(int(byte) for line in re.findall(r"(?m)^\.b8 (.*)", ptx) for byte in line.split(","))
        self.assertIn(b"divisor\0", dwarf)

    def test_lineinfo_leaves_the_code_to_be_optimised(self) -> None:
        self.assertRegex(ptx_of(quotient, lineinfo=True), r"(?s)\.target sm_80\n.*\.loc\s")

    def test_lto_ir_is_refused(self) -> None:
        with self.assertRaisesRegex(ptxc_numba.CompileError, "writes only PTX"):
            ptx_of(quotient, output="ltoir")

    def test_fork_after_a_kernel_is_an_error(self) -> None:
        ptx_of(quotient)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertIn("forked after loading", pool.apply_async(compile_in_child).get(60))

    def test_one_library_for_a_process(self) -> None:
        ptxc_numba.enable()
        with self.assertRaisesRegex(RuntimeError, "already enabled"):
            ptxc_numba.enable(__file__)

    @unittest.skipUnless(cuda.is_available(), "needs a GPU")
    def test_launch(self) -> None:
        xs = cuda.to_device([3.0, 5.0])
        lengths[256, 32](xs, cuda.to_device([4.0, 12.0]))
        np.testing.assert_allclose(xs.copy_to_host(), [5, 13])

    @unittest.skipUnless(cuda.is_available(), "needs a GPU")
    def test_lto_ptx_holds_the_kernel_and_what_it_links(self) -> None:
        source = cuda.CUSource('extern "C" __device__ int answer(float *result) { *result = 42; return 0; }')
        answer = cuda.declare_device("answer", float32(), link=source)

        @cuda.jit((float32[:],))
        def ask(out: np.ndarray) -> None:
            out[0] = answer()

        (ptx,) = ask.inspect_lto_ptx().values()
        self.assertRegex(ptx, r"(?s)ptxc.*call.*answer.*\.visible \.func[^\n]* answer\(")
