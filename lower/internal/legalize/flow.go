package legalize

import (
	"slices"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A rewriter replaces instructions by code that may have blocks of its own.
type rewriter struct {
	builder
	found []ir.Value
}

// find notes the instructions of f that are wanted, and reports whether there are any.
func (r *rewriter) find(w *pass.Worker, f *ir.Body, wanted func(*ir.Body, ir.Value) bool) bool {
	r.f, r.layout, r.types, r.found = f, w.Layout, w.Types, r.found[:0]
	for v := range f.AllInstrs() {
		if wanted(f, v) {
			r.found = append(r.found, v)
		}
	}
	return len(r.found) > 0
}

// rewrite replaces each instruction that was found with what expand returns, which may be the instruction itself.
// It goes from the last to the first, so that splitting a block many times moves each instruction once.
func (r *rewriter) rewrite(expand func(ir.Value) ir.Value) {
	for _, v := range slices.Backward(r.found) {
		r.startAt(v)
		r.finish(expand(v))
		r.checkGrowth()
	}
}

// split makes room for control flow: it leaves b at the end of a block that has no terminator yet.
func (b *builder) split() {
	if b.rest == ir.NoBlock {
		b.enter(b.Block())
		b.rest = b.f.SplitBefore(b.current)
	}
}

// enter moves b to the end of block.
func (b *builder) enter(block ir.Block) { b.Builder = b.In(block) }

// when runs the code that emit adds only if cond holds, and moves b past it. It returns the value that emit gives,
// or else otherwise; both may be None.
func (b *builder) when(cond ir.Value, otherwise ir.Value, emit func() ir.Value) ir.Value {
	if taken, known := b.f.Uint(cond); known && taken != 0 {
		return emit()
	} else if known {
		return otherwise
	}
	b.split()
	head, then, join := b.Block(), b.f.NewBlock(), b.f.NewBlock()
	b.CondBr(cond, then, join)
	b.enter(then)
	result := emit()
	then = b.Block()
	b.Br(join)
	b.enter(join)
	if otherwise == ir.None {
		return ir.None
	}
	return b.Phi(b.f.Type(result), []ir.Value{result, otherwise}, []ir.Block{then, head})
}

// either is like when, with code on both paths.
func (b *builder) either(cond ir.Value, then, otherwise func() ir.Value) ir.Value {
	b.split()
	var results [2]ir.Value
	arms, join := [2]ir.Block{b.f.NewBlock(), b.f.NewBlock()}, b.f.NewBlock()
	b.CondBr(cond, arms[0], arms[1])
	for i, emit := range [2]func() ir.Value{then, otherwise} {
		b.enter(arms[i])
		results[i] = emit()
		arms[i] = b.Block()
		b.Br(join)
	}
	b.enter(join)
	if results[0] == ir.None {
		return ir.None
	}
	return b.Phi(b.f.Type(results[0]), results[:], arms[:])
}

// loop starts a loop, and returns a phi that is first on entry. The caller adds the back edge.
func (b *builder) loop(first ir.Value) ir.Value {
	b.split()
	before, header := b.Block(), b.f.NewBlock()
	b.Br(header)
	b.enter(header)
	return b.Phi(b.f.Type(first), []ir.Value{first}, []ir.Block{before})
}

// repeatUnless goes round the loop of phi again with next, unless done holds, and moves b past the loop.
func (b *builder) repeatUnless(done, phi, next ir.Value) {
	exit := b.f.NewBlock()
	b.f.AddIncoming(phi, next, b.Block())
	b.CondBr(done, exit, b.f.BlockOf(phi))
	b.enter(exit)
}

// countUp runs body for i = from, from+step, ... while i is below to. The distance is a multiple of step.
func (b *builder) countUp(from, to ir.Value, step int, body func(i ir.Value)) {
	b.when(b.differ(from, to), ir.None, func() ir.Value {
		i := b.loop(from)
		body(i)
		next := b.Op(ir.OpAdd, b.f.Type(i), ir.NUW, i, b.like(i, step))
		b.repeatUnless(b.Cmp(ir.UGE, next, to), i, next)
		return ir.None
	})
}

// countDown is like countUp, in the opposite order.
func (b *builder) countDown(from, to ir.Value, step int, body func(i ir.Value)) {
	b.when(b.differ(from, to), ir.None, func() ir.Value {
		end := b.loop(to)
		i := b.imm(ir.OpAdd, end, -step)
		body(i)
		b.repeatUnless(b.Cmp(ir.EQ, i, from), end, i)
		return ir.None
	})
}

func (b *builder) differ(x, y ir.Value) ir.Value {
	if x == y || b.f.Op(x) == ir.OpConst && b.f.Op(y) == ir.OpConst {
		return b.f.Bool(x != y)
	}
	return b.Cmp(ir.NE, y, x)
}
