package ptxc_test

import (
	"context"
	"log"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/ir"
)

// This builds the kernel exps(values), in which each thread takes the exponential of one value.
func ExampleIR() {
	const globalMemory = 1
	m := new(ir.Module)
	kernel := m.Add(ir.Function, "exps", ir.Func(ir.Void, []ir.Type{ir.Pointer(globalMemory)}, false), 0)
	kernel.SetAttrs(ir.Kernel)
	f := ir.NewBody(kernel)
	kernel.SetBody(f)

	b := f.AtEnd(ir.Entry)
	thread := b.Intrinsic("llvm.nvvm.read.ptx.sreg.tid.x", ir.I32, ir.Pure)
	mine := b.GEP(ir.Float, ir.InBounds, f.Param(0), thread)
	b.Store(mine, b.Intrinsic("llvm.exp.f32", ir.Float, ir.Pure, b.Load(ir.Float, mine, 4)), 4)
	b.Op(ir.OpRet, ir.Void, 0)

	result, err := ptxc.Compile(context.Background(), ptxc.Options{Level: ptxc.O3}, ptxc.IR(m))
	if err != nil {
		log.Fatal(err)
	}
	printLines(result.Code, ".entry")
	// Output: .visible .entry exps(
}
