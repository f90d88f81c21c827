#!/bin/sh
# Stands in for `rustup target add nvptx64-nvidia-cuda` where there is no rustup: it builds core and alloc for the GPU
# from Rust's source. Then pass --sysroot=DIR to rustc.
# usage: sysroot.sh RUST_SRC_PREFIX DIR
set -eu
library=$1/lib/rustlib/src/rust/library sysroot=$2

build() {
  RUSTC_BOOTSTRAP=1 rustc --crate-name "$1" "$2" --crate-type rlib --edition 2024 --cap-lints allow \
    --target nvptx64-nvidia-cuda -O -Zforce-unstable-if-unmarked \
    --sysroot "$sysroot" --out-dir "$sysroot/lib/rustlib/nvptx64-nvidia-cuda/lib"
}

build core "$library/core/src/lib.rs"
# ptxc supplies what this crate would: wide division, maths, memcmp and their like.
echo '#![feature(compiler_builtins)] #![compiler_builtins] #![no_std]' | build compiler_builtins -
build alloc "$library/alloc/src/lib.rs"
