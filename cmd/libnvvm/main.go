// Libnvvm is ptxc as a C library with the interface of NVIDIA's libNVVM. It is the only part of ptxc that needs cgo.
//
//	go build -buildmode=c-shared -o libnvvm.so.4 ./cmd/libnvvm
//
// nvvm.h declares its functions, and docs/libnvvm.md describes them.
package main

import (
	"fmt"
	"os"
)

// main runs only if the package was built as a program.
func main() {
	fmt.Fprintln(os.Stderr, "libnvvm is a C library; build it with go build -buildmode=c-shared")
	os.Exit(2)
}
