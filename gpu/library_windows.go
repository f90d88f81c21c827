package gpu

import "syscall"

const (
	cudaLibrary   = "nvcuda.dll"
	openCLLibrary = "OpenCL.dll"
)

func openLibrary(name string) (uintptr, error) {
	library, err := syscall.LoadLibrary(name)
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return syscall.GetProcAddress(syscall.Handle(library), name)
}

// flushPrintf has nothing to do: the driver's C library is its own, and flushes when the process ends.
func flushPrintf() {}
