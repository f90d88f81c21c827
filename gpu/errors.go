package gpu

import (
	"errors"
	"fmt"
)

// Errors to test for with [errors.Is]. What a runtime or its driver cannot do gives [errors.ErrUnsupported].
var (
	ErrNoDriver    = errors.New("no NVIDIA driver")
	ErrNoGPU       = errors.New("no NVIDIA GPU")
	ErrOutOfMemory = errors.New("out of GPU memory")
	ErrClosed      = errors.New("already released")      // something was closed or freed before its use
	ErrBusy        = errors.New("in use by queued work") // so it was not released; wait for the work, and try again
	ErrContextLost = errors.New("the context is lost")   // a kernel has faulted, and all further work will fail
)

// A DriverError is a failure that the driver reported. Get it with [errors.As].
type DriverError struct {
	Runtime Runtime
	Code    int    // a CUresult, or an error code of OpenCL
	Name    string // such as "CUDA_ERROR_ILLEGAL_ADDRESS", or "" if it is not known

	text  string
	means error // one of the errors above, or nil
}

func (e *DriverError) Error() string { return e.text }

// Unwrap returns what the code amounts to, such as [ErrContextLost] or [ErrOutOfMemory], or nil.
func (e *DriverError) Unwrap() error { return e.means }

func needsCUDA(what string) error {
	return fmt.Errorf("%s needs CUDA: %w", what, errors.ErrUnsupported)
}

// unlessClosed is for work that has nothing left to do once its object has been released.
func unlessClosed(err error) error {
	if errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}
