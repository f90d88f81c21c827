// Package gpu loads PTX on NVIDIA GPUs and launches its kernels, through CUDA or through NVIDIA's OpenCL.
//
// It needs no cgo and no toolkit: it opens the driver's libraries when it is first used. Everything in it may be
// called from any goroutine.
//
// A call that is given a [Stream] queues its work there and returns. Any other call returns only when the GPU has
// finished its work, and first waits for the queued work that uses its memory.
package gpu

import (
	"errors"
	"fmt"
	"strconv"
)

// A Runtime is a way to reach the GPU.
type Runtime int

// The runtimes.
const (
	CUDA Runtime = iota
	OpenCL
)

// String returns "cuda" or "opencl".
func (r Runtime) String() string {
	if r == OpenCL {
		return "opencl"
	}
	return "cuda"
}

// Set makes r the runtime whose String is name, so that a Runtime can be a [flag.Value].
func (r *Runtime) Set(name string) error {
	for _, known := range [...]Runtime{CUDA, OpenCL} {
		if name == known.String() {
			*r = known
			return nil
		}
	}
	return errors.New("the runtimes are cuda and opencl")
}

// Triple returns the target triple to compile for.
func (r Runtime) Triple() string {
	if r == OpenCL {
		return "nvptx64-nvidia-nvcl"
	}
	return "nvptx64-nvidia-cuda"
}

func (r Runtime) driver() (driver, error) {
	if r == OpenCL {
		return loadOpenCL()
	}
	return loadCUDA()
}

// Info describes a GPU.
type Info struct {
	Runtime Runtime
	Index   int // among the runtime's GPUs
	Name    string
	SM      int   // the compute capability: 90 for 9.0
	Memory  int64 // in bytes
}

// CPU returns the processor to compile for, such as "sm_90".
func (i Info) CPU() string { return "sm_" + strconv.Itoa(i.SM) }

// Devices lists the GPUs that a runtime offers. If there is none, the error is [ErrNoDriver] or [ErrNoGPU].
func Devices(r Runtime) ([]Info, error) {
	drv, err := r.driver()
	if err != nil {
		return nil, err
	}
	return drv.devices()
}

// Open makes ready the GPU with the given index among a runtime's [Devices].
func Open(r Runtime, index int) (*Device, error) {
	drv, err := r.driver()
	if err != nil {
		return nil, err
	}
	return open(drv, index)
}

func open(drv driver, index int) (*Device, error) {
	infos, err := drv.devices()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(infos) {
		return nil, fmt.Errorf("%w with index %d: the highest is %d", ErrNoGPU, index, len(infos)-1)
	}
	b, err := drv.open(index)
	if err != nil {
		return nil, err
	}
	return newDevice(infos[index], b), nil
}
