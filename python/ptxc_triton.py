"""Makes ptxc the PTX stage of Triton 3.6, and so of torch.compile.

    import ptxc_triton
    ptxc_triton.enable()

docs/triton.md has the details.
"""

import functools
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import triton
from triton.backends.nvidia import compiler as nvidia

__all__ = ["CompileError", "enable"]

_Command = tuple[str, ...]  # the program and its flags
_command: _Command | None = None  # once enabled


class CompileError(RuntimeError):
    """ptxc refused a kernel. It is never handed to LLVM instead."""


def enable(ptxc: str | os.PathLike[str] = "ptxc", flags: Iterable[str] = ()) -> None:
    """Compiles every later Triton kernel of this process with the program ptxc, to which it also passes flags."""
    path = shutil.which(ptxc)
    if path is None:
        raise FileNotFoundError(f"found no program {ptxc}; put ptxc on the PATH, or pass its path to enable()")
    command = (os.path.abspath(path), *flags)
    if _hook_triton(command) and importlib.util.find_spec("torch"):
        _hook_torch(command)


def _hook_triton(command: _Command) -> bool:
    """Returns False if that had been done."""
    global _command
    if _command == command:
        return False
    if _command is not None:
        raise RuntimeError(f"ptxc is already enabled as {' '.join(_command)}")
    if not triton.__version__.startswith("3.6."):
        raise RuntimeError(f"ptxc_triton needs Triton 3.6, not {triton.__version__}")
    # Every compilation and cache look-up asks for this hash, and its kernel then stays in memory.
    stock_hash = nvidia.CUDABackend.hash
    if stock_hash.cache_info().currsize:
        raise RuntimeError("Triton has already compiled kernels with LLVM; call ptxc_triton.enable() earlier")

    fingerprint, earlier_hook = _fingerprint(command), triton.knobs.runtime.add_stages_inspection_hook

    def hook(backend: Any, stages: dict[str, Callable[..., str]], options: Any, language: Any, capability: int) -> None:
        stages["ptx"] = functools.partial(_make_ptx, command, options, backend.target.arch)
        if earlier_hook:
            earlier_hook(backend, stages, options, language, capability)

    triton.knobs.runtime.add_stages_inspection_hook = hook
    nvidia.CUDABackend.hash = lambda backend: f"{stock_hash(backend)}-{fingerprint}"  # the cache ignores the hook
    _command = command
    return True


def _hook_torch(command: _Command) -> None:
    import torch.compiler.config
    from torch._inductor import async_compile

    torch.compiler.config.cache_key_tag += _fingerprint(command)  # a cached graph brings its kernels with it
    # Worker processes start afresh. They get this function by name, which makes them import this module.
    async_compile._worker_compile_triton = functools.partial(_in_worker, command, async_compile._worker_compile_triton)


def _in_worker(command: _Command, task: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    _hook_triton(command)
    return task(*args, **kwargs)


@functools.cache
def _fingerprint(command: _Command) -> str:
    """Changes whenever the PTX might."""
    parts = [nvidia.file_hash(command[0]), nvidia.file_hash(__file__), *command[1:]]
    return "ptxc-" + hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _make_ptx(command: _Command, options: Any, capability: int, ir: str, metadata: dict[str, Any]) -> str:
    arguments = [
        command[0],
        "-mtriple=nvptx64-nvidia-cuda",
        f"-mcpu={nvidia.sm_arch_from_capability(capability)}",
        f"-mattr=+ptx{nvidia.get_ptx_version_from_options(options, capability)}",
        f"-fp-contract={'fast' if options.enable_fp_fusion else 'off'}",
        "-nvptx-short-ptr",
        *command[1:],
        "-",
    ]
    done = subprocess.run(arguments, input=ir, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise CompileError(f"{' '.join(arguments)} gave exit status {done.returncode}:\n{done.stderr}")
    if done.stderr:
        warnings.warn(done.stderr)
    names = re.findall(r"^\.visible \.entry ([\w$]+)", done.stdout, re.MULTILINE)
    if len(names) != 1:
        raise CompileError(f"Triton needs exactly one kernel, but ptxc wrote {names}")
    metadata["name"], metadata["ptxc"] = names[0], _fingerprint(command)
    if triton.knobs.nvidia.dump_nvptx:
        print(done.stdout)
    return done.stdout
