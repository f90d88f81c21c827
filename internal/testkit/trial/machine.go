package trial

import (
	"testing"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
)

// A Machine loads PTX and launches one kernel, which changes the buffers among args.
type Machine func(ptx []byte, kernel string, config ptxsim.Config, args ...ptxsim.Arg) error

// Interpreter is the Machine that needs no GPU.
func Interpreter(ptx []byte, kernel string, config ptxsim.Config, args ...ptxsim.Arg) error {
	module, err := ptxsim.Load(ptx)
	if err != nil {
		return err
	}
	return module.Launch(kernel, config, args...)
}

// GPU returns the Machine that runs kernels on a device.
func GPU(device *gpu.Device) Machine {
	return func(ptx []byte, name string, config ptxsim.Config, args ...ptxsim.Arg) error {
		module, err := device.Load(ptx)
		if err != nil {
			return err
		}
		defer module.Close()
		kernel, err := module.Kernel(name)
		if err != nil {
			return err
		}
		passed := make([]gpu.Arg, len(args))
		for i, arg := range args {
			switch arg := arg.(type) {
			case ptxsim.Value:
				passed[i] = gpu.Bytes(arg)
			case ptxsim.Local:
				passed[i] = gpu.Local(int(arg))
			case *ptxsim.Buffer:
				buffer, err := gpu.Upload(device, arg.Data)
				if err != nil {
					return err
				}
				defer buffer.Free()
				passed[i] = buffer
			}
		}
		_, err = kernel.Launch(gpu.Config{Grid: dim(config.Grid), Block: dim(config.Block), Shared: config.Shared}, passed...)
		for i, arg := range args {
			if buffer, ok := arg.(*ptxsim.Buffer); ok && err == nil {
				data, readErr := passed[i].(*gpu.Buffer[byte]).Read()
				copy(buffer.Data, data)
				err = readErr
			}
		}
		return err
	}
}

func dim(extents [3]int) gpu.Dim { return gpu.Dim{X: max(extents[0], 1), Y: extents[1], Z: extents[2]} }

// OnBoth runs test in two subtests: in the interpreter, and on a GPU if there is one. It tells each the SM to compile
// for.
func OnBoth(t *testing.T, test func(t *testing.T, machine Machine, sm int)) {
	t.Run("interpreter", func(t *testing.T) { test(t, Interpreter, 90) })
	t.Run("gpu", func(t *testing.T) {
		device := gputest.Open(t, gpu.CUDA)
		test(t, GPU(device), device.Info().SM)
	})
}
