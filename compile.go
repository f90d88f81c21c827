// Package ptxc compiles LLVM IR to PTX, the assembly language that NVIDIA's CUDA and OpenCL drivers load.
//
// [Compile] takes text or bitcode from any front end, or a module built with package [ir] or github.com/llir/llvm.
// Package [github.com/ptxc/ptxc/gpu] runs the result.
package ptxc

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/ptxc/ptxc/internal/libc"
	"github.com/ptxc/ptxc/internal/link"
	"github.com/ptxc/ptxc/internal/opt"
	"github.com/ptxc/ptxc/internal/opt/simplify"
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
	// Warnings are about inputs that compile, but may not do what was meant. Each is an [*Error].
	Warnings []error
}

// Compile links the inputs into one module and compiles it. It is safe for concurrent use, gives the same bytes
// for the same inputs and options, and stops when ctx is done.
func Compile(ctx context.Context, opts Options, inputs ...Input) (result *Result, err error) {
	defer contain(&err)
	if len(inputs) == 0 {
		return nil, badOption("there is no input")
	}
	watch := newWatch(&opts)
	c := &compilation{opts: &opts, result: new(Result)}
	defer c.release()
	if err := c.start(ctx, inputs); err != nil {
		return nil, err
	}
	watch.noteReading()
	passes := c.passes()
	c.unit.Observer = watch.observer(passes)
	if err := cmp.Or(c.unit.Run(passes), watch.finish()); err != nil {
		return nil, err
	}
	for _, warning := range c.unit.Warnings() {
		c.result.Warnings = append(c.result.Warnings, exported(warning))
	}
	return c.result, nil
}

// DataLayout returns the data layout string with which the inputs, which may be none, would be compiled.
func DataLayout(opts Options, inputs ...Input) (layout string, err error) {
	defer contain(&err)
	c := &compilation{opts: &opts}
	defer c.release()
	if err := c.start(context.Background(), inputs); err != nil {
		return "", err
	}
	return c.target.Layout.String(), nil
}

type compilation struct {
	opts              *Options
	types             ir.TypeOwner
	inputs, libraries []*inputModule
	target            *nvptx.Target
	unit              *pass.Unit
	result            *Result
}

// start reads and joins the inputs, and works out their target.
func (c *compilation) start(ctx context.Context, inputs []Input) (err error) {
	opts := c.opts
	if err := cmp.Or(opts.check(), ctx.Err()); err != nil {
		return err
	}
	jobs := cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0))
	reading := read.Options{Context: ctx, Reader: read.Reader(opts.Reader), Jobs: jobs, Types: &c.types}
	for _, in := range inputs {
		modules, err := in.readAll(reading, opts.Debug)
		if err != nil {
			return err
		}
		c.inputs = append(c.inputs, modules...)
	}
	for _, library := range opts.Libraries {
		modules, err := library.modules(opts.Debug)
		if err != nil {
			return err
		}
		c.libraries = append(c.libraries, modules...)
	}
	module := new(ir.Module)
	if len(c.inputs) > 0 {
		if module, err = link.Modules(&c.types, modulesOf(c.inputs)...); err != nil {
			return err
		}
	}
	if c.target, err = opts.target(module); err != nil {
		return err
	}
	c.unit = &pass.Unit{
		Context: ctx, Module: module, Types: &c.types, Layout: c.target.Layout, Spaces: nvptx.Memory{},
		Level: opts.Level.number(), Jobs: jobs, Reflect: opts.Reflect,
	}
	return nil
}

// release gives back the types of the compilation. Those of its libraries must last until then.
func (c *compilation) release() {
	c.types.Release()
	runtime.KeepAlive(c.opts.Libraries)
}

// passes is the pipeline.
func (c *compilation) passes() []pass.Pass {
	return slices.Concat(
		[]pass.Pass{
			{Name: "read", Module: func(*pass.Unit) {}}, // done already; the row gives PrintAfter its place
			{Name: "link", Module: c.linkLibraries},
			{Name: "check-layout", Module: c.followLayouts},
			{Name: "override", Module: c.opts.overrides().Apply},
		},
		lower.Preparation(c.target),
		opt.Passes(tli.NVPTX()),
		lower.Passes(c.target),
		[]pass.Pass{
			{Name: "check-libc", Module: libc.WarnOfMissing},
			{Name: "emit", Module: c.emit},
		},
	)
}

func (c *compilation) linkLibraries(u *pass.Unit) {
	libraries := modulesOf(c.libraries)
	if c.opts.Exports != nil {
		link.Exporting(u, c.opts.Exports, libraries...)
	} else {
		link.Needed(u, libraries...)
	}
	libc.Supply(u, libraries)
	if len(libraries) > 0 {
		c.target.FollowFeatures(u.Module)
	}
	for _, m := range slices.Concat(c.inputs, c.libraries) { // all their bodies that count are read by now
		if m.debug != nil && m.debug.Warning() != nil {
			u.Warn(m.debug.Warning())
		}
	}
}

func (c *compilation) followLayouts(u *pass.Unit) {
	for _, m := range slices.Concat(c.inputs, c.libraries) {
		link.FollowLayout(u, m.Module, simplify.Canonicalize)
	}
}

func (c *compilation) emit(u *pass.Unit) {
	if !c.opts.EmitLLVM {
		c.result.Code, c.result.Kernels = nvptx.Write(u, c.target)
		return
	}
	u.Module.SetTriple(c.target.Triple, 0)
	u.Module.SetLayout(c.target.Layout.String(), 0)
	var text bytes.Buffer
	if err := ir.Print(&text, u.Module); err != nil {
		panic(err)
	}
	c.result.Code = text.Bytes()
	for _, g := range u.Functions() {
		if g.Attrs().Has(ir.Kernel) {
			c.result.Kernels = append(c.result.Kernels, g.Name())
		}
	}
}
