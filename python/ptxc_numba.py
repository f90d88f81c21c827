"""Makes ptxc the compiler of Numba's CUDA kernels, in place of NVIDIA's libNVVM.

    import ptxc_numba
    ptxc_numba.enable()

docs/numba.md has the details.
"""

import ctypes
import functools
import hashlib
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba.cuda import codegen
from numba.cuda.cudadrv import driver, nvvm
from numba.cuda.cudadrv.error import NvvmWarning

__all__ = ["CompileError", "enable"]

_BESIDE_MODULE = Path(__file__).with_name("libnvvm.so")
_FAST_MATH = {"ftz": 1, "fma": 1, "prec_div": 0, "prec_sqrt": 0}  # what Numba means by fastmath

_library: Path | None = None  # once enabled


class CompileError(RuntimeError):
    """ptxc refused a kernel. It is never handed to NVIDIA's library instead."""


def enable(library: str | os.PathLike[str] = _BESIDE_MODULE) -> None:
    """Compiles every later kernel of this process with library, which is a build of cmd/libnvvm."""
    global _library
    path = Path(library).resolve()
    if _library == path:
        return
    if _library is not None:
        raise RuntimeError(f"ptxc is already enabled with {_library}")
    if not path.is_file():
        raise FileNotFoundError(f"found no {path}; go build -buildmode=c-shared -o {path} ./cmd/libnvvm makes it")

    stock_link, stock_key = codegen.CUDACodeLibrary._link_all, codegen.JITCUDACodegen.magic_tuple

    def link(code: Any, linker: Any, *args: Any, **kwargs: Any) -> None:
        linker.lto = False  # Numba's default is LTO IR, which only NVIDIA can write
        stock_link(code, linker, *args, **kwargs)

    nvvm.compile_ir = functools.partial(_compile, path)
    codegen.CUDACodeLibrary._link_all = link
    codegen.CUDACodeLibrary.get_lto_ptx = _linked_ptx
    codegen.JITCUDACodegen.magic_tuple = lambda generator: (*stock_key(generator), _fingerprint(path))  # for cache=True
    _library = path


def _linked_ptx(code: Any, cc: tuple[int, ...] | None = None) -> str:
    """Returns the PTX of a kernel and of the files that it links, where Numba shows what LTO made of them."""
    cc = code._ensure_cc(cc)
    linker = driver._Linker(cc=cc)
    code._link_all(linker, cc)
    return "\n".join(part.code.decode().rstrip("\0") for part in linker._object_codes if part.code_type == "ptx")


@functools.cache
def _fingerprint(path: Path) -> str:
    return "ptxc-" + hashlib.sha256(path.read_bytes()).hexdigest()[:16]


@functools.cache
def _load(path: Path) -> ctypes.CDLL:
    """Waits for the first kernel, because a process that is forked after this cannot compile."""
    return ctypes.CDLL(str(path))


@functools.cache
def _libdevice() -> bytes:
    return nvvm.LibDevice().get()


def _compile(path: Path, modules: str | list[str], **options: Any) -> bytes:
    if options.pop("fastmath", False):
        options |= _FAST_MATH
    words = [_spell(name, value).encode() for name, value in options.items()]
    library, program = _load(path), ctypes.c_void_p()
    library.nvvmCreateProgram(ctypes.byref(program))
    try:
        for module in [modules] if isinstance(modules, str) else modules:
            text = nvvm.llvm_replace(module).encode()  # which defines Numba's atomics
            library.nvvmAddModuleToProgram(program, text, ctypes.c_size_t(len(text)), None)
        library.nvvmLazyAddModuleToProgram(program, _libdevice(), ctypes.c_size_t(len(_libdevice())), b"libdevice")
        failed = library.nvvmCompileProgram(program, len(words), (ctypes.c_char_p * len(words))(*words))
        log = _read(program, library.nvvmGetProgramLogSize, library.nvvmGetProgramLog).decode(errors="replace")
        if failed:
            raise CompileError(log)
        if log:
            warnings.warn(log, NvvmWarning)
        return _read(program, library.nvvmGetCompiledResultSize, library.nvvmGetCompiledResult)
    finally:
        library.nvvmDestroyProgram(ctypes.byref(program))


def _spell(name: str, value: object) -> str:
    option = "-" + name.replace("_", "-")
    return option if value is None else f"{option}={int(value) if isinstance(value, bool) else value}"


def _read(program: ctypes.c_void_p, get_size: Callable[..., int], get: Callable[..., int]) -> bytes:
    size = ctypes.c_size_t()
    get_size(program, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    get(program, buffer)
    return buffer.value
