//go:build !windows

package gpu

import (
	"sync"

	"github.com/ebitengine/purego"
)

const (
	cudaLibrary   = "libcuda.so.1"
	openCLLibrary = "libOpenCL.so.1"
)

func openLibrary(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

var fflush = sync.OnceValues(func() (uintptr, error) { return findSymbol(purego.RTLD_DEFAULT, "fflush") })

// flushPrintf writes out what kernels have printed. It goes through C's buffers, which a Go program never flushes.
func flushPrintf() {
	if address, err := fflush(); err == nil {
		proc(address).call(0)
	}
}
