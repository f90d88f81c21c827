"""Times ptxc's C library beside NVIDIA's libNVVM, in one process, on modules of NVVM IR.

Usage: python3 test/compare/libnvvm.py OURS.so NVIDIAS.so LIBDEVICE.bc FILE.ll...
"""

import ctypes
import statistics
import sys
import time
from pathlib import Path

RUNS = 21
OPTIONS = (ctypes.c_char_p * 1)(b"-arch=compute_90")


def compile_ms(library: ctypes.CDLL, module: bytes, libdevice: bytes) -> float:
    """Returns the wall time of a program's whole life."""
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    start = time.perf_counter()
    library.nvvmCreateProgram(ctypes.byref(program))
    library.nvvmAddModuleToProgram(program, module, ctypes.c_size_t(len(module)), None)
    library.nvvmLazyAddModuleToProgram(program, libdevice, ctypes.c_size_t(len(libdevice)), None)
    if result := library.nvvmCompileProgram(program, len(OPTIONS), OPTIONS):
        sys.exit(f"{library._name} gives result {result}")
    library.nvvmGetCompiledResultSize(program, ctypes.byref(size))
    library.nvvmGetCompiledResult(program, ctypes.create_string_buffer(size.value))
    library.nvvmDestroyProgram(ctypes.byref(program))
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    ours, nvidias, libdevice_path, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    libraries, libdevice = [ctypes.CDLL(str(ours)), ctypes.CDLL(str(nvidias))], libdevice_path.read_bytes()
    print(f"{'':20} {'median, ms':>17} {'first, ms':>24}")
    print(f"{'file':20} {'ptxc':>8} {'NVIDIA':>8} {'ratio':>6} {'ptxc':>8} {'NVIDIA':>8}")
    for file in files:
        module = file.read_bytes()
        runs = [[compile_ms(library, module, libdevice) for library in libraries] for _ in range(RUNS)]
        our, their = map(statistics.median, zip(*runs))
        print(f"{file.name:20} {our:8.2f} {their:8.2f} {their / our:6.1f} {runs[0][0]:8.2f} {runs[0][1]:8.2f}")


if __name__ == "__main__":
    main()
