package gpu

import (
	"errors"
	"fmt"
	"math"
	"time"
)

// A Kernel is an entry point of a module.
type Kernel struct {
	module *Module
	name   string
	handle handle
	params []parameter
}

// A Dim is an extent in up to three dimensions. A Y or Z of 0 stands for 1.
type Dim struct{ X, Y, Z int }

func (d Dim) extents() [3]int { return [3]int{d.X, max(d.Y, 1), max(d.Z, 1)} }

func (d Dim) valid() bool {
	return d.X > 0 && min(d.Y, d.Z) >= 0 && max(d.X, d.Y, d.Z) <= math.MaxInt32
}

// Config is the shape of a launch.
type Config struct {
	Grid   Dim // blocks in the grid; in OpenCL's words, work-groups. Y and Z are at most 65,535.
	Block  Dim // threads in a block; work-items in a work-group
	Shared int // bytes of dynamic shared memory for each block under CUDA; OpenCL takes [Local] arguments instead
}

// Linear returns a one-dimensional launch of at least the given number of threads, in blocks of blockSize.
func Linear(threads, blockSize int) Config {
	return Config{Grid: Dim{X: (threads + blockSize - 1) / max(blockSize, 1)}, Block: Dim{X: blockSize}}
}

// maxGridYZ is the hardware's limit. CUDA refuses a larger grid, but OpenCL runs it in parts, in each of which the
// blocks are numbered from zero again.
const maxGridYZ = 65535

func (c Config) check(r Runtime) error {
	switch {
	case !c.Grid.valid():
		return fmt.Errorf("the grid cannot be %v", c.Grid)
	case max(c.Grid.Y, c.Grid.Z) > maxGridYZ:
		return fmt.Errorf("the grid cannot be %v: a GPU has at most %d blocks in Y and in Z", c.Grid, maxGridYZ)
	case !c.Block.valid():
		return fmt.Errorf("the block cannot be %v", c.Block)
	case c.Shared < 0 || c.Shared > math.MaxInt32:
		return fmt.Errorf("there cannot be %d bytes of shared memory", c.Shared)
	case c.Shared > 0 && r == OpenCL:
		return errors.New("dynamic shared memory needs CUDA; OpenCL takes local memory as an argument")
	}
	return nil
}

// Launch runs the kernel, waits for it, and returns how long it took by the GPU's clock. It first checks the number,
// kinds and sizes of the arguments against the kernel's parameters. A nil argument is a null pointer.
func (k *Kernel) Launch(config Config, args ...Arg) (elapsed time.Duration, err error) {
	err = k.module.use(func(ctx context) error {
		if err := config.check(k.module.device.info.Runtime); err != nil {
			return err
		}
		bound, err := k.bind(args)
		if err == nil {
			elapsed, err = ctx.launch(k.handle, config, bound)
		}
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("kernel %s: %w", k.name, err)
	}
	return elapsed, nil
}

// bind matches the arguments with the parameters.
func (k *Kernel) bind(args []Arg) ([]argument, error) {
	if len(args) != len(k.params) {
		return nil, fmt.Errorf("the number of arguments is %d, but it takes %d: %v", len(args), len(k.params), k.params)
	}
	device := k.module.device
	bound := make([]argument, len(args))
	for i, arg := range args {
		if arg == nil {
			arg = pointerTo(0, "a null pointer")
		}
		a, err := arg.argumentFor(device)
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		if !k.params[i].accepts(a, device.info.Runtime) {
			return nil, fmt.Errorf("argument %d is %s, but the parameter is %v", i+1, a.what, k.params[i])
		}
		bound[i] = a
	}
	return bound, nil
}
