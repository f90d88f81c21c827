#!/bin/sh
# Stands in for `rustup target add nvptx64-nvidia-cuda` where there is no rustup: it builds from Rust's source what
# rustc needs to emit IR for the GPU. Then pass --sysroot=DIR to rustc.
# usage: sysroot.sh RUST_SRC_PREFIX DIR
set -eu
source=$1 sysroot=$2

build() {
  RUSTC_BOOTSTRAP=1 rustc --crate-name "$1" "$2" --crate-type lib --edition 2024 --cap-lints allow \
    --target nvptx64-nvidia-cuda -O --emit=metadata -Zalways-encode-mir \
    --sysroot "$sysroot" --out-dir "$sysroot/lib/rustlib/nvptx64-nvidia-cuda/lib"
}

build core "$source/lib/rustlib/src/rust/library/core/src/lib.rs"
echo '#![feature(compiler_builtins)] #![compiler_builtins] #![no_std]' | build compiler_builtins -
