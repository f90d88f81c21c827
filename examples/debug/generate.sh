#!/bin/sh
# Remakes the IR of the two kernels, unoptimised and with debug information. `go generate ./examples/debug` runs it.
set -eu
clang-22 -x cuda --cuda-device-only --cuda-gpu-arch=sm_75 --cuda-feature=+ptx63 -nocudainc -nocudalib \
  -O0 -g -fdebug-compilation-dir=. -S -emit-llvm smooth.cu -o smooth.cu.ll
RUSTC_BOOTSTRAP=1 rustc ${RUSTFLAGS:-} --target nvptx64-nvidia-cuda -Ctarget-cpu=sm_75 --crate-type lib --edition 2024 \
  -Copt-level=0 -g -Cdebug-assertions=off --remap-path-prefix="$PWD=." --emit=llvm-ir smooth.rs -o - |
  sed 's|"[^"]*/library/core/|"/rustc/library/core/|' >smooth.rs.ll # wherever core was built
