// Package debug holds one kernel in CUDA C++ and in Rust, and the tests that run both under cuda-gdb and
// compute-sanitizer. docs/debugging.md walks through it.
package debug

//go:generate ./generate.sh
