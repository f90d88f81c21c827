package opt

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// The sizes, in instructions, up to which a loop is unrolled four times and twice. ptxas does that only for the very
// smallest, and then cannot share the arithmetic of their addresses.
const (
	unrollByFourSize = 32
	unrollByTwoSize  = 48
)

// A partialUnroll puts ahead of a counted loop another that does count iterations at a time, while that many are left.
type partialUnroll struct {
	loop *analysis.Loop
	counter
	count int
}

// unrollPartly unrolls the small counted loops, and those whose metadata names a count, so that the loads of several
// iterations can be under way together.
func unrollPartly(w *pass.Worker, f *ir.Body) { unrollCounted(w, f, true) }

// UnrollByCount unrolls only the counted loops whose metadata names a count.
func UnrollByCount(w *pass.Worker, f *ir.Body) { unrollCounted(w, f, false) }

func unrollCounted(w *pass.Worker, f *ir.Body, smallOnesToo bool) {
	loops := findLoops(w, f)
	if loops == nil {
		return
	}
	c, room := newCloner(w, f), unrollCeiling-f.NumValues()
	var plans []partialUnroll
	for loop := range loops.each {
		// Threads that leave the fast loop at different times would not meet at a convergent operation.
		hasHint := f.Unroll(f.Last(loops.latch(loop))) != ir.UnrollDefault
		if !hasHint && !smallOnesToo || !loop.IsInnermost || !loops.all(loop, isLocalAndCopyable) {
			continue
		}
		counter, counted := loops.counterOf(loop)
		p := partialUnroll{loop, counter, loops.unrollCount(loop)}
		if size := p.count * loops.length(loop); counted && p.count > 1 && p.fitsCounter(f) && size <= min(room, unrollAskedSize) {
			c.addRegion(loop.Blocks...)
			plans, room = append(plans, p), room-size
		}
	}
	if plans == nil {
		return
	}
	c.isolate()
	for _, p := range plans {
		p.apply(c, loops)
	}
	w.Run(tidying, f)
	if numberValues(w, f) { // an iteration may load what the one before it had
		Simplify(w, f)
	}
}

// isCount reports whether hint says how many copies of the body there are to be. UnrollNever says one.
func isCount(hint ir.Unroll) bool { return hint != ir.UnrollDefault && hint < ir.UnrollEnable }

func (l *loopForest) unrollCount(loop *analysis.Loop) int {
	f := l.f
	if hint := f.Unroll(f.Last(l.latch(loop))); isCount(hint) {
		return int(hint)
	}
	size := 0
	for _, b := range loop.Blocks {
		for v := range f.Instrs(b) {
			if size += instrSize(f, v); f.Op(v) == ir.OpCall {
				return 1
			}
		}
	}
	switch {
	case size <= unrollByFourSize:
		return 4
	case size <= unrollByTwoSize:
		return 2
	}
	return 1
}

// fitsCounter reports whether the distance that count steps cover is a positive number of the counter's type.
func (p partialUnroll) fitsCounter(f *ir.Body) bool {
	most := (int64(1)<<(min(f.Type(p.phi).Bits(), 32)-1) - 1) / int64(p.count)
	return -most <= p.step && p.step <= most
}

// reach returns how far the counter moves from the first iteration of a group to the last.
func (p partialUnroll) reach() int64 { return int64(p.count-1) * p.step }

// isFarFromBound adds a test that a counter at the value at, which has not passed the bound, can start a whole group.
func (p partialUnroll) isFarFromBound(b ir.Builder, at ir.Value) ir.Value {
	low, high := at, p.bound
	if p.step < 0 {
		low, high = high, low
	}
	pred := either(fold.Holds(p.goesOn, 0), ir.UGE, ir.UGT)
	return b.Cmp(pred, b.Binary(ir.OpSub, high, low), b.Body().SignedConst(b.Body().Type(at), max(p.reach(), -p.reach())))
}

// canRepeat adds a test that another whole group is left. As one has run, the bound can be moved without wrapping.
func (p partialUnroll) canRepeat(b, ahead ir.Builder, at ir.Value) ir.Value {
	if p.goesOn == ir.NE {
		return p.isFarFromBound(b, at)
	}
	return b.Cmp(p.goesOn, at, ahead.BinaryConst(ir.OpAdd, p.bound, -p.reach()))
}

func (p partialUnroll) apply(c *cloner, loops *loopForest) {
	f, header, preheader, latch := c.f, p.loop.Header, loops.preheader(p.loop), loops.latch(p.loop)
	p.bound = c.seenFrom(f.Resolve(p.bound), f.Last(preheader)) // it may come from a loop that is copied too
	top, after, b := f.NewBlock(), f.NewBlock(), f.Before(f.Last(latch))
	phis, fastPhis := slices.Collect(f.Phis(header)), []ir.Value(nil)
	for _, phi := range phis {
		c.values[phi] = b.In(top).Phi(f.Type(phi), []ir.Value{f.Incoming(phi, preheader)}, []ir.Block{preheader})
		fastPhis = append(fastPhis, c.values[phi])
	}
	f.Remove(f.Last(preheader))
	entry, start := b.In(preheader), f.Incoming(p.phi, preheader)
	enters := entry.Binary(ir.OpAnd, entry.Cmp(p.goesOn, start, p.bound), p.isFarFromBound(entry, start))
	ahead := f.Before(entry.CondBr(enters, top, header))

	// Only the last copy keeps its exit test, which then picks between the exit and the original loop.
	last, exitTest := top, ir.None
	hint := f.Unroll(f.Last(latch))
	f.SetUnroll(f.Last(latch), ir.UnrollDefault)
	for range p.count {
		b.In(last).Br(c.copy(p.loop.Blocks...))
		last, exitTest = c.blocks[latch], f.Last(c.blocks[latch])
		f.Remove(exitTest)
		c.enter(header, latch)
	}
	repeat := b.In(last).CondBr(p.canRepeat(b.In(last), ahead, c.values[p.phi]), top, after)
	f.Insert(exitTest, after, ir.None)
	for i, phi := range phis {
		f.AddIncoming(fastPhis[i], c.values[phi], last)
		f.AddIncoming(phi, c.values[phi], after)
	}
	if isCount(hint) { // else ptxas may go further
		f.SetUnroll(repeat, ir.UnrollNever)
	}
	f.SetUnroll(f.Last(latch), ir.UnrollNever)
}
