#!/bin/sh
# Prints the IR that a front end makes of a CUDA C++, OpenCL C or Rust file. `go generate ./examples` runs it to remake
# the .ll files beside those sources, which are kept so that the examples run without the front ends.
# usage: generate.sh SOURCE [OUTPUT]
set -eu
output=${2:--}
case $1 in
*.cu)
  clang-22 -x cuda --cuda-device-only --cuda-gpu-arch=sm_75 --cuda-feature=+ptx63 -nocudainc -nocudalib \
    -O3 -S -emit-llvm "$1" -o "$output" ;;
*.cl)
  clang-22 -target nvptx64-nvidia-nvcl -cl-std=CL1.2 -Wno-linker-warnings \
    -Xclang -mlink-builtin-bitcode -Xclang "${LIBCLC:-/usr/lib/clc/nvptx64--nvidiacl.bc}" \
    -O3 -S -emit-llvm "$1" -o "$output" ;;
*.rs)
  RUSTC_BOOTSTRAP=1 rustc ${RUSTFLAGS:-} --target nvptx64-nvidia-cuda -Ctarget-cpu=sm_75 --crate-type lib \
    --edition 2024 -O --emit=llvm-ir "$1" -o "$output" ;;
*)
  echo "$1 is not a .cu, .cl or .rs file" >&2
  exit 2 ;;
esac
