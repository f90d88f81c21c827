package opt_test

import (
	"testing"

	"github.com/ptxc/ptxc/internal/opt"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/tli"
)

// A nestWriter writes random nests of loops, as a front end would, over arrays that may or may not overlap.
type nestWriter struct {
	*generator
	variables []ir.Value // slots
	arrays    []ir.Value
	counters  []ir.Value // slots, of the loops around
	jumps     []ir.Block // where break and continue may go
	spare     []ir.Value // slots for further counters
}

const arrayLength = 8

func (g *generator) nests() *ir.Body {
	g.f, g.types = newFunction(ir.I32, ir.I32), []ir.Type{ir.I32}
	g.b, g.pool = g.f.AtEnd(ir.Entry), []ir.Value{g.f.Param(0), g.f.Param(1)}
	f, n := g.f, &nestWriter{generator: g}
	for range 3 {
		n.variables, n.spare = append(n.variables, g.alloca(ir.I32)), append(n.spare, g.alloca(ir.I32))
		g.b.Store(n.variables[len(n.variables)-1], g.operand(ir.I32), 4)
	}
	local, outside := g.alloca(ir.Array(2*arrayLength, ir.I32)), g.b.Convert(ir.OpIntToPtr, f.Const(ir.I64, 4096), ir.Ptr)
	g.b.Memory(ir.OpMemSet, ir.Void, ir.Access{Align: 1}, 0, local, f.Const(ir.I8, 1), f.Const(ir.I64, 8*arrayLength))
	n.arrays = []ir.Value{local, outside, n.element(oneOf(g, local, outside), f.Param(1))}
	n.statements(4)
	for _, slot := range n.variables {
		g.report(g.b.Load(ir.I32, slot, 4))
	}
	for i := range 2 * arrayLength {
		for _, array := range n.arrays[:2] {
			g.report(g.b.Load(ir.I32, g.b.PtrAdd(array, f.Const(ir.I64, uint64(4*i)), ir.InBounds), 4))
		}
	}
	return g.finish()
}

func (n *nestWriter) element(array, index ir.Value) ir.Value {
	index = n.b.Convert(ir.OpZExt, n.b.BinaryConst(ir.OpAnd, index, arrayLength-1), ir.I64)
	return n.b.PtrAdd(array, n.b.BinaryConst(ir.OpShl, index, 2), ir.InBounds)
}

func (n *nestWriter) index() ir.Value {
	if len(n.counters) > 0 && n.IntN(2) == 0 {
		return n.b.BinaryConst(ir.OpAdd, n.b.Load(ir.I32, oneOf(n.generator, n.counters...), 4), n.Int64N(2))
	}
	return oneOf(n.generator, n.f.Const(ir.I32, n.Uint64N(3)), n.f.Param(0))
}

func (n *nestWriter) place() ir.Value {
	if n.IntN(3) == 0 {
		return oneOf(n.generator, n.variables...)
	}
	return n.element(oneOf(n.generator, n.arrays...), n.index())
}

func (n *nestWriter) value() ir.Value {
	if n.IntN(3) == 0 {
		return n.index()
	}
	return n.b.Load(ir.I32, n.place(), 4)
}

func (n *nestWriter) statements(most int) {
	for range 1 + n.IntN(most) {
		switch kind := n.IntN(10); {
		case kind < 3 && len(n.counters) < len(n.spare):
			n.loop()
		case kind < 5 && most > 1:
			then, end := n.f.NewBlock(), n.f.NewBlock()
			n.b.CondBr(n.b.Cmp(n.pred(), n.value(), n.index()), then, end)
			n.b = n.b.In(then)
			n.statements(most - 1)
			n.b.Br(oneOf(n.generator, end, oneOf(n.generator, append(n.jumps, end)...)))
			n.b = n.b.In(end)
		default:
			place := n.place()
			old := oneOf(n.generator, n.value(), n.b.Load(ir.I32, place, 4))
			n.b.Store(place, n.b.Binary(oneOf(n.generator, ir.OpAdd, ir.OpAdd, ir.OpXor, ir.OpMul, ir.OpUDiv), old, n.value()), 4)
		}
	}
}

func (n *nestWriter) loop() {
	g, f, slot := n.generator, n.f, n.spare[len(n.counters)]
	step, flags := oneOf[int64](g, 1, 1, 2, -1), oneOf(g, 0, ir.NSW)
	start := oneOf(g, f.Zero(ir.I32), n.index())
	trips := oneOf(g, f.Const(ir.I32, n.Uint64N(5)), n.b.BinaryConst(ir.OpAnd, n.index(), 7))
	bound := n.b.Op(ir.OpAdd, ir.I32, flags, start, n.b.BinaryConst(ir.OpMul, trips, step))
	pred := oneOf(g, ir.NE, ir.SLT, ir.SLT, ir.SLE, ir.ULT)
	if step < 0 {
		pred = pred.Swapped()
	}
	test, body, next, end := f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock()
	n.b.Store(slot, start, 4)
	n.b.Br(oneOf(g, test, test, test, body))
	n.b = n.b.In(test)
	n.b.CondBr(n.b.Cmp(pred, n.b.Load(ir.I32, slot, 4), bound), body, end)

	n.b, n.counters, n.jumps = n.b.In(body), append(n.counters, slot), append(n.jumps, next, end)
	n.statements(3)
	n.b.Br(next)
	n.b, n.counters, n.jumps = n.b.In(next), n.counters[:len(n.counters)-1], n.jumps[:len(n.jumps)-2]
	n.b.Store(slot, n.b.Op(ir.OpAdd, ir.I32, flags, n.b.Load(ir.I32, slot, 4), f.SignedConst(ir.I32, step)), 4)
	f.SetUnroll(n.b.Br(test), oneOf(g, ir.UnrollDefault, ir.UnrollDefault, ir.UnrollNever, 2, 3, ir.UnrollFull))
	n.b = n.b.In(end)
}

func TestO3KeepsBehaviour(t *testing.T) {
	w := scalarWorker(t)
	w.Check = func(f *ir.Body) error { return new(ir.Verifier).Check(f) }
	wholeTable := func(w *pass.Worker, f *ir.Body) {
		w.Module = new(ir.Module)
		g := w.Module.Add(ir.Function, "f", f.Owner().Type(), 0)
		g.SetBody(f.Clone(g, nil))
		if err := w.Unit.Run(opt.Passes(tli.NVPTX())); err != nil {
			t.Fatalf("%v\n%s", err, listing(f))
		}
		*f = *g.Body().Clone(f.Owner(), nil)
	}
	const count = 300
	compared := uint64(0)
	for seed := range count * *effort {
		g := newGenerator(seed, w.Layout)
		compared += compareRuns(t, w, g, oneOf(g, g.nests, g.nests, g.nests, g.branches, g.accesses)(), []funcPass{wholeTable})
	}
	if compared < count {
		t.Errorf("only %d runs were defined", compared)
	}
}
