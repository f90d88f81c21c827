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

var fflush = sync.OnceValue(func() (f func(stream uintptr) int32) {
	purego.RegisterLibFunc(&f, purego.RTLD_DEFAULT, "fflush")
	return f
})

// flushPrintf writes out what kernels have printed. It goes through C's buffers, which a Go program never flushes.
func flushPrintf() { fflush()(0) }
