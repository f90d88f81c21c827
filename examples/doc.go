// Package examples holds kernels in LLVM IR, CUDA C++, OpenCL C and Rust, and the tests that compile and run them.
// Its subdirectories llir, mandelbrot and heap are Go programs. README.md lists them all.
package examples

//go:generate ./generate.sh clang/sum.cu clang/sum.ll
//go:generate ./generate.sh clang/reverse.cl clang/reverse.ll
//go:generate ./generate.sh rust/collatz.rs rust/collatz.ll
