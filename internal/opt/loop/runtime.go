package loop

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A partialUnroll puts ahead of a counted loop another that does count iterations at a time, while that many are left.
type partialUnroll struct {
	loop *analysis.Loop
	counter
	count int
}

// UnrollRuntime unrolls the small counted loops, and those whose metadata names a count, so that the loads of several
// iterations can be under way together.
func UnrollRuntime(w *pass.Worker, f *ir.Body) bool { return unrollCounted(w, f, true) }

// UnrollByCount unrolls only the counted loops whose metadata names a count.
func UnrollByCount(w *pass.Worker, f *ir.Body) bool { return unrollCounted(w, f, false) }

func unrollCounted(w *pass.Worker, f *ir.Body, smallOnesToo bool) bool {
	loops := findLoops(w, f)
	if loops == nil {
		return false
	}
	c, room := edit.NewCloner(w, f), limit.GrowingFunction-f.NumValues()
	var plans []partialUnroll
	for loop := range loops.each {
		// Threads that leave the fast loop at different times would not meet at a convergent operation.
		hasHint := f.Unroll(f.Last(loops.latch(loop))) != ir.UnrollDefault
		if !hasHint && !smallOnesToo || !loop.IsInnermost || !loops.all(loop, isLocalAndCopyable) {
			continue
		}
		counter, counted := loops.counterOf(loop)
		p := partialUnroll{loop, counter, loops.unrollCount(loop)}
		if size := p.count * loops.length(loop); counted && p.count > 1 && p.fitsCounter(f) && size <= min(room, cost.UnrollAsked) {
			c.AddRegion(loop.Blocks...)
			plans, room = append(plans, p), room-size
		}
	}
	if plans == nil {
		return false
	}
	c.Begin()
	for _, p := range plans {
		p.apply(c, loops)
	}
	c.Finish()
	return true
}

// isCount reports whether hint says how many copies of the body there are to be. UnrollNever says one.
func isCount(hint ir.Unroll) bool { return hint != ir.UnrollDefault && hint < ir.UnrollEnable }

func (l *forest) unrollCount(loop *analysis.Loop) int {
	f := l.f
	if hint := f.Unroll(f.Last(l.latch(loop))); isCount(hint) {
		return int(hint)
	}
	size := 0
	for _, b := range loop.Blocks {
		for v := range f.Instrs(b) {
			if size += cost.Size(f, v); f.Op(v) == ir.OpCall {
				return 1
			}
		}
	}
	switch {
	case size <= cost.UnrollByFour:
		return 4
	case size <= cost.UnrollByTwo:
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
	pred := ir.UGT
	if fold.Holds(p.goesOn, 0) {
		pred = ir.UGE
	}
	return b.Cmp(pred, b.Binary(ir.OpSub, high, low), b.Body().SignedConst(b.Body().Type(at), max(p.reach(), -p.reach())))
}

// canRepeat adds a test that another whole group is left. As one has run, the bound can be moved without wrapping.
func (p partialUnroll) canRepeat(b, ahead ir.Builder, at ir.Value) ir.Value {
	if p.goesOn == ir.NE {
		return p.isFarFromBound(b, at)
	}
	return b.Cmp(p.goesOn, at, ahead.BinaryConst(ir.OpAdd, p.bound, -p.reach()))
}

func (p partialUnroll) apply(c *edit.Cloner, loops *forest) {
	f, header, preheader, latch := loops.f, p.loop.Header, loops.preheader(p.loop), loops.latch(p.loop)
	top, after, b := f.NewBlock(), f.NewBlock(), f.Before(f.Last(latch))
	phis, fastPhis := slices.Collect(f.Phis(header)), []ir.Value(nil)
	for _, phi := range phis {
		c.Set(phi, b.In(top).Phi(f.Type(phi), []ir.Value{f.Incoming(phi, preheader)}, []ir.Block{preheader}))
		fastPhis = append(fastPhis, c.Value(phi))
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
		b.In(last).Br(c.Copy(p.loop.Blocks...))
		last, exitTest = c.Block(latch), f.Last(c.Block(latch))
		f.Remove(exitTest)
		c.Enter(header, latch)
	}
	repeat := b.In(last).CondBr(p.canRepeat(b.In(last), ahead, c.Value(p.phi)), top, after)
	f.Insert(exitTest, after, ir.None)
	c.MovedBranch(latch, after)
	for i, phi := range phis {
		f.AddIncoming(fastPhis[i], c.Value(phi), last)
		f.AddIncoming(phi, c.Value(phi), after)
	}
	if isCount(hint) { // else ptxas may go further
		f.SetUnroll(repeat, ir.UnrollNever)
	}
	f.SetUnroll(f.Last(latch), ir.UnrollNever)
}
