// Ptxrun compiles LLVM IR for the GPU that is present, launches one of its kernels, and prints the results.
//
// Usage:
//
//	ptxrun [flags] kernel.ll|kernel.bc|kernel.ptx [arguments]
//
// "ptxrun -h" lists the flags and the forms of arguments, and docs/ptxrun.md describes them.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/cmdline"
)

func main() { cmdline.Main("ptxrun", run) }

func run(args []string) error {
	r := newRequest()
	var err error
	r.Command, err = cmdline.Parse(args, r.flags()...)
	switch {
	case err != nil:
		return err
	case r.Help:
		_, err = fmt.Print(helpHead, cmdline.Help(r.flags()...), helpTail)
		return err
	case r.Version:
		_, err = fmt.Println("ptxrun", cmdline.Version())
		return err
	case r.listDevices:
		return listDevices(os.Stdout, gpu.Devices)
	case len(r.Operands) == 0:
		return cmdline.UsageError("no input\nhint: name a .ll, .bc or .ptx file; -h lists the flags")
	}
	return r.run()
}

// listDevices prints each runtime's GPUs, or why it has none. It fails if there is no GPU at all.
func listDevices(w io.Writer, devices func(gpu.Runtime) ([]gpu.Info, error)) error {
	failure := errors.New("no GPU is found")
	for _, runtime := range []gpu.Runtime{gpu.CUDA, gpu.OpenCL} {
		infos, err := devices(runtime)
		if err != nil {
			fmt.Fprintf(w, "%s: %v\n", runtime, err)
		}
		for _, info := range infos {
			fmt.Fprintf(w, "%s %d: %s, %s, %d MiB\n", runtime, info.Index, info.Name, info.CPU(), info.Memory>>20)
			failure = nil
		}
	}
	return failure
}

func (r *request) run() error {
	args, err := parseArguments(r.Operands[1:])
	if err != nil {
		return err
	}
	source, err := readSource(r.Operands[0])
	if err != nil {
		return err
	}
	runtime := source.runtime
	if r.runtime != nil {
		runtime = *r.runtime
	}
	device, err := gpu.Open(runtime, r.device)
	if err != nil {
		return err
	}
	defer device.Close()
	if r.stack > 0 {
		if err := device.SetStackSize(r.stack); err != nil {
			return err
		}
	}
	ptx, err := source.compile(r.Command, device.Info())
	if err != nil {
		return err
	}
	kernel, err := r.load(device, ptx)
	if err != nil {
		return err
	}
	return r.launch(device, kernel, args)
}

// load finds the kernel that was asked for, or the only one, and notes its name.
func (r *request) load(device *gpu.Device, ptx []byte) (*gpu.Kernel, error) {
	module, err := device.Load(ptx)
	if err != nil {
		return nil, err
	}
	if names := module.Kernels(); r.kernel == "" {
		if len(names) == 0 {
			return nil, errors.New("the module has no kernel\nhint: give a function the calling convention ptx_kernel")
		}
		if len(names) > 1 {
			return nil, cmdline.UsageError("the module has the kernels %v\nhint: choose one with -kernel", names)
		}
		r.kernel = names[0]
	}
	return module.Kernel(r.kernel)
}

// launch runs the kernel as often as was asked, each time on the same input, and prints the buffers and the time.
func (r *request) launch(device *gpu.Device, kernel *gpu.Kernel, args []*argument) error {
	var times []time.Duration
	for range r.repeat {
		values := make([]gpu.Arg, len(args))
		for i, arg := range args {
			if err := arg.upload(device); err != nil {
				return err
			}
			values[i] = arg.value
		}
		elapsed, err := kernel.Launch(r.config, values...)
		if err != nil {
			return err
		}
		times = append(times, elapsed)
	}
	for i, arg := range args {
		if arg.buffer == nil {
			continue
		}
		data, err := arg.buffer.Read()
		if err != nil {
			return err
		}
		fmt.Printf("argument %d: %s\n", i+1, arg.element.show(data, r.show))
	}
	slices.Sort(times)
	median, info := times[len(times)/2], device.Info()
	_, err := fmt.Printf("%s took %v on %s (%s, %s)\n",
		r.kernel, median.Round(100*time.Nanosecond), info.Name, info.Runtime, info.CPU())
	return err
}
