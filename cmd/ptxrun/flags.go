package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/cmdline"
)

const helpHead = `ptxrun compiles LLVM IR for the GPU that is present, launches a kernel, and prints
its buffers and its time.

Usage: ptxrun [flags] kernel.ll|kernel.bc|kernel.ptx [arguments]

Arguments, one for each of the kernel's parameters (quote the brackets in zsh):
  i32:5  f32:2.5            a number: i8 to i64, u8 to u64, f32 or f64
  f32[1024]                 a buffer of zeros
  f32[1024]=iota            a buffer of 0, 1, 2, ...
  f32[1024]=random          a buffer of random numbers, the same in each run
  f32[1024]=1,2.5           a buffer that repeats those numbers
  f32[]=1,2.5               a buffer of just those numbers
  bytes:01000000ff00        a struct by value, in hexadecimal
  local:4096                that many bytes of OpenCL local memory
  null                      a null pointer
`

const helpTail = `
Example:
  ptxrun examples/saxpy.ll -block=8 i32:8 f32:2 'f32[8]=iota' 'f32[8]=1'
`

// A request is a parsed command line.
type request struct {
	*cmdline.Command
	listDevices bool
	runtime     *gpu.Runtime // nil to follow the triple
	device      int
	kernel      string
	config      gpu.Config
	stack       int // 0 leaves the driver's size
	repeat      int
	show        int
}

func newRequest() *request { return &request{config: gpu.Linear(1, 1), repeat: 1, show: 16} }

func (r *request) flags() []cmdline.Group {
	flag := func(name, value, help string, set func(string) error) cmdline.Flag {
		setter := func(_ *cmdline.Command, v string) error { return set(v) }
		return cmdline.Flag{Name: name, Value: value, Help: help, Set: setter}
	}
	return []cmdline.Group{
		{Heading: "Launch", Flags: []cmdline.Flag{
			flag("kernel", "=NAME", "the kernel, if there are several", func(v string) error { r.kernel = v; return nil }),
			flag("grid", "=X[,Y[,Z]]", "blocks in the grid; the default is 1", setDim(&r.config.Grid)),
			flag("block", "=X[,Y[,Z]]", "threads in a block; the default is 1", setDim(&r.config.Block)),
			flag("shared", "=BYTES", "dynamic shared memory for each block, under CUDA", setCount(&r.config.Shared, 0)),
			flag("stack", "=BYTES", "stack for each thread, under CUDA; recursion may need it", setCount(&r.stack, 1)),
			flag("repeat", "=N", "launch N times on the same input; print the median time", setCount(&r.repeat, 1)),
			flag("show", "=N", "print at most N elements of a buffer (default 16)", setCount(&r.show, 0)),
		}},
		{Heading: "GPU", Flags: []cmdline.Flag{
			flag("devices", "", "list the GPUs and stop", func(v string) (err error) {
				r.listDevices, err = strconv.ParseBool(v)
				return err
			}),
			flag("device", "=N", "which GPU to use; the default is 0", setCount(&r.device, 0)),
			flag("runtime", "=cuda|opencl", "the default is opencl for the OS nvcl in the triple", func(v string) error {
				r.runtime = new(gpu.Runtime)
				return r.runtime.Set(v)
			}),
		}},
		{Heading: "Code, as for ptxc", Flags: cmdline.CodeFlags},
		{Heading: "About", Flags: cmdline.AboutFlags},
	}
}

func setCount(to *int, least int) func(string) error {
	return func(v string) (err error) {
		if *to, err = strconv.Atoi(v); err != nil || *to < least {
			return fmt.Errorf("use a whole number from %d up", least)
		}
		return nil
	}
}

func setDim(to *gpu.Dim) func(string) error {
	return func(v string) error {
		*to = gpu.Dim{}
		extents := []*int{&to.X, &to.Y, &to.Z}
		for i, word := range strings.Split(v, ",") {
			if i == len(extents) || setCount(extents[i], 1)(word) != nil {
				return errors.New("use one to three positive numbers, with commas between them")
			}
		}
		return nil
	}
}
