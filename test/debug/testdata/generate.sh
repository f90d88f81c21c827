#!/bin/sh
# Remakes the IR that is kept here, so that the tests need no clang. `go generate ./test/debug` runs it.
set -eu
cd "$(dirname "$0")"
common="-g --cuda-noopt-device-debug -Qunused-arguments -S -emit-llvm --cuda-feature=+ptx63
  -fdebug-compilation-dir=. -fdebug-prefix-map=$(clang-22 -print-resource-dir)=clang"
clang-22 $common --cuda-device-only --cuda-gpu-arch=sm_75 -nocudainc -nocudalib -O0 types.cu -o types.cu.ll
clang-22 $common --target=nvptx64-nvidia-cuda -march=sm_75 -O2 -Xclang -disable-llvm-passes passes.c -o passes.c.ll
