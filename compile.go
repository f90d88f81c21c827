// Package ptxc compiles LLVM IR to PTX, the assembly language that NVIDIA's CUDA and OpenCL drivers load.
//
// [Compile] takes text or bitcode from any front end, or a module built with github.com/llir/llvm.
// Package [github.com/ptxc/ptxc/gpu] runs the result.
package ptxc

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/ptxc/ptxc/internal/link"
	"github.com/ptxc/ptxc/internal/opt"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/lower"
	"github.com/ptxc/ptxc/target/nvptx"
	"github.com/ptxc/ptxc/tli"
)

// A Result is a compiled module.
type Result struct {
	// Code is the PTX, or LLVM IR if [Options.EmitLLVM] asked for that.
	Code []byte
	// Kernels holds the names by which the driver knows the module's kernels.
	Kernels []string
	// Warnings are about inputs that compile, but may not do what was meant.
	Warnings []error
}

// Compile links the inputs into one module and compiles it. It is safe for concurrent use, gives the same bytes
// for the same inputs and options, and stops when ctx is done.
func Compile(ctx context.Context, opts Options, inputs ...Input) (result *Result, err error) {
	defer contain(&err)
	if len(inputs) == 0 {
		return nil, badOption("there is no input")
	}
	opts.Jobs = cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0))
	watch := newWatch(&opts)
	module, target, err := load(ctx, &opts, inputs)
	if err != nil {
		return nil, err
	}
	watch.noteReading()

	result = new(Result)
	passes := slices.Concat(
		[]pass.Pass{{Name: "link", Module: opts.linkLibraries}},
		lower.Preparation(target),
		opt.Passes(tli.NVPTX()),
		lower.Passes(target),
		[]pass.Pass{{Name: "emit", Module: func(u *pass.Unit) { result.Code, result.Kernels = emit(u, target, opts.EmitLLVM) }}},
	)
	unit := &pass.Unit{
		Context: ctx, Module: module, Layout: target.Layout, Spaces: nvptx.Memory{},
		Level: int(opts.Level - O0), Jobs: opts.Jobs, Observer: watch.observer(passes),
	}
	if err := unit.Run(passes); err != nil {
		return nil, err
	}
	for _, warning := range unit.Warnings() {
		result.Warnings = append(result.Warnings, warning)
	}
	return result, watch.finish()
}

// DataLayout returns the data layout string with which the inputs, which may be none, would be compiled.
func DataLayout(opts Options, inputs ...Input) (layout string, err error) {
	defer contain(&err)
	_, target, err := load(context.Background(), &opts, inputs)
	if err != nil {
		return "", err
	}
	return target.Layout.String(), nil
}

// load reads and links the inputs, and works out their target.
func load(ctx context.Context, opts *Options, inputs []Input) (*ir.Module, *nvptx.Target, error) {
	if err := cmp.Or(opts.check(), ctx.Err()); err != nil {
		return nil, nil, err
	}
	module, modules := new(ir.Module), make([]*ir.Module, len(inputs))
	var err error
	for i, in := range inputs {
		if modules[i], err = in.read(read.Options{Context: ctx, Reader: read.Reader(opts.Reader), Jobs: opts.Jobs}); err != nil {
			return nil, nil, err
		}
	}
	if len(modules) > 0 {
		if module, err = link.Modules(modules...); err != nil {
			return nil, nil, err
		}
	}
	target, err := opts.target(module)
	return module, target, err
}

func (opts *Options) linkLibraries(u *pass.Unit) {
	if len(opts.Libraries) == 0 {
		return
	}
	modules := make([]*ir.Module, len(opts.Libraries))
	for i, library := range opts.Libraries {
		modules[i] = library.module
	}
	link.Needed(u, modules...)
}

func emit(u *pass.Unit, target *nvptx.Target, asLLVM bool) (code []byte, kernels []string) {
	if !asLLVM {
		return nvptx.Write(u, target)
	}
	u.Module.SetTriple(target.Triple, 0)
	u.Module.SetLayout(target.Layout.String(), 0)
	var text bytes.Buffer
	if err := ir.Print(&text, u.Module); err != nil {
		panic(err)
	}
	for _, g := range u.Functions() {
		if g.Attrs().Has(ir.Kernel) {
			kernels = append(kernels, g.Name())
		}
	}
	return text.Bytes(), kernels
}
