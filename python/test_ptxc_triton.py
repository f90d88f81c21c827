"""Tests that need Triton 3.6 and ptxc on the PATH, but no GPU: python3 -m unittest discover python"""

import multiprocessing
import os
import shutil
import tempfile
import unittest
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any
from unittest import mock

import triton
from triton.backends.compiler import GPUTarget

import kernels
import ptxc_triton


def build(kernel: triton.JITFunction = kernels.add, dtype: str = "fp32", block: int = 64) -> tuple[str, str]:
    """Compiles a kernel as far as machine code, and returns its name and PTX."""
    types = {"BLOCK": "constexpr", "n": "i32", "width": "i32", "length": "i32", "bins": "i32"}
    signature = {name: types.get(name, "*" + dtype) for name in kernel.arg_names}
    aligned = {(i,): [["tt.divisibility", 16]] for i in range(len(signature) - 1)}
    source = triton.compiler.ASTSource(kernel, signature, {"BLOCK": block}, aligned)
    compiled = triton.compile(source, target=GPUTarget("cuda", 90, 32))
    return compiled.name, compiled.asm["ptx"]


def build_with_ptxc(*flags: str) -> tuple[str, str]:
    ptxc_triton.enable(flags=flags)
    return build()


def build_all_with_ptxc() -> dict[str, tuple[str, str]]:
    ptxc_triton.enable()
    every = [k for k in vars(kernels).values() if isinstance(k, triton.JITFunction)]
    return {kernel.__name__: build(kernel, "bf16") for kernel in every}


def enable_late() -> None:
    build()
    ptxc_triton.enable()


def afresh(function: Callable[..., Any], *args: object) -> Any:
    """Calls a function in a new process, as enable() cannot be undone."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


class Test(unittest.TestCase):
    def setUp(self) -> None:
        cache = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(mock.patch.dict(os.environ, TRITON_CACHE_DIR=cache))

    def test_kernels_compile(self) -> None:
        built = afresh(build_all_with_ptxc)
        self.assertEqual(len(built), 7)
        for name, (entry, ptx) in built.items():
            self.assertEqual(entry, name)
            self.assertNotIn("LLVM", ptx)

    def test_caches_are_apart(self) -> None:
        stock, ours = afresh(build), afresh(build_with_ptxc)
        self.assertIn("LLVM", stock[1])
        self.assertNotIn("LLVM", ours[1])
        self.assertEqual(afresh(build), stock)
        with self.assertRaisesRegex(ptxc_triton.CompileError, "unknown flag -mistake"):  # neither cached nor LLVM's
            afresh(build_with_ptxc, "-mistake")

    def test_workers_are_hooked(self) -> None:
        _, ptx = afresh(ptxc_triton._in_worker, (shutil.which("ptxc"),), build)
        self.assertNotIn("LLVM", ptx)

    def test_too_late(self) -> None:
        with self.assertRaisesRegex(RuntimeError, "earlier"):
            afresh(enable_late)

    def test_missing_program(self) -> None:
        with self.assertRaisesRegex(FileNotFoundError, "no program absent"):
            ptxc_triton.enable("absent")
