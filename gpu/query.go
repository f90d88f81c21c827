package gpu

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/ptxc/ptxc"
)

// Limits is how much a GPU has for its kernels. Sizes are in bytes. OpenCL leaves those marked CUDA at 0.
type Limits struct {
	SMs               int // streaming multiprocessors
	WarpSize          int
	ThreadsPerBlock   int
	ThreadsPerSM      int // CUDA
	RegistersPerBlock int
	SharedPerBlock    int // static and dynamic together
	SharedPerSM       int // CUDA
	L2Cache           int // CUDA
}

// Usage is what the machine code of a kernel takes. Sizes are in bytes.
type Usage struct {
	Registers       int // of each thread; 0 under OpenCL
	Stack           int // local memory of each thread, spills included
	Shared          int // static shared memory of each block
	ThreadsPerBlock int // the most that it can be launched with
}

// query returns the answer to a question to the backend.
func query[T any](d *Device, question func() (T, error), needs ...*resource) (answer T, err error) {
	err = d.call(func() error {
		answer, err = question()
		return err
	}, needs...)
	return answer, err
}

// Limits returns the limits of the GPU.
func (d *Device) Limits() (Limits, error) { return query(d, d.backend.limits) }

// FreeMemory returns how many bytes of the GPU's memory neither a process nor a pool holds. It needs CUDA.
func (d *Device) FreeMemory() (int64, error) {
	if d.cuda == nil {
		return 0, needsCUDA("measuring free memory")
	}
	return query(d, d.cuda.freeMemory)
}

// Usage returns what the kernel takes.
func (k *Kernel) Usage() (Usage, error) {
	d := k.module.device
	return query(d, func() (Usage, error) { return d.backend.usage(k.handle) }, k.module)
}

// BestConfig returns the launch with the best occupancy, given the bytes of dynamic shared memory for each block.
// Its grid is as many blocks as the GPU runs at once, which suits a kernel that loops over its data. It needs CUDA.
func (k *Kernel) BestConfig(shared int) (Config, error) {
	d := k.module.device
	if d.cuda == nil {
		return Config{}, needsCUDA("working out occupancy")
	}
	config := Config{Block: Dim{X: 1}, Shared: shared}
	if err := config.check(CUDA); err != nil {
		return Config{}, err
	}
	if err := k.allowShared(shared); err != nil {
		return Config{}, k.blame(err)
	}
	config, err := query(d, func() (Config, error) { return d.cuda.bestConfig(k.handle, shared) }, k.module)
	return config, k.blame(err)
}

// Options returns the options that compile for this device: its runtime's triple, all the instructions of its GPU, and
// the newest version of PTX that its driver takes. The PTX may load on no other GPU.
func (d *Device) Options() (ptxc.Options, error) {
	version, err := query(d, d.backend.version)
	if err != nil {
		return ptxc.Options{}, err
	}
	options := ptxc.Options{Triple: d.info.Runtime.Triple(), Features: "+ptx" + strconv.Itoa(newestPTX(version))}
	// A GPU that is newer than the compiler runs the PTX of any older one.
	for sm, variant := d.info.SM, "a"; sm > 0; {
		options.CPU = fmt.Sprintf("sm_%d%s", sm, variant)
		if _, err := ptxc.DataLayout(options); err == nil {
			return options, nil
		}
		if variant == "" {
			sm--
		}
		variant = ""
	}
	return ptxc.Options{}, fmt.Errorf("%w: ptxc cannot compile for %s with %s",
		errors.ErrUnsupported, d.info.CPU(), options.Features)
}

// newestPTX returns the version of PTX that came with a version of CUDA: 87 for 12080.
func newestPTX(cuda int) int {
	major, minor := cuda/1000, cuda%1000/10
	switch {
	case cuda >= 13020: // the newest that is known, which every later driver takes too
		return 92
	case major == 12 && minor >= 6: // 12.6 brought none
		return 80 + minor - 1
	case major >= 11:
		return 10*(major-4) + minor
	case major == 10:
		return 63 + minor
	}
	return 60 + minor
}
