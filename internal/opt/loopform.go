package opt

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// maxLoopHeight is how many levels of loops, counted from the innermost, get work that visits all their blocks.
// It keeps such passes linear.
const maxLoopHeight = 8

// loopForest holds the loops of a function in the form that the loop passes expect. Each header has two predecessors:
// a preheader, which leads nowhere else, and a latch, which is in no inner loop and ends in no switch.
type loopForest struct {
	analysis.Loops
	f   *ir.Body
	cfg *ir.CFG

	heights []int32       // by Loop.Index; 0 for an innermost loop
	funnels [][2]ir.Block // by Loop.Index: the new preheader and the new latch, if any
	values  []ir.Value
	blocks  []ir.Block
}

// findLoops puts the loops of f in form, and returns nil if it has none.
func findLoops(w *pass.Worker, f *ir.Body) *loopForest {
	if f.NumBlocks() == int(ir.Entry)+1 {
		return nil
	}
	l := pass.State[loopForest](w)
	l.f, l.cfg = f, &w.CFG
	newFlow(w, f).refresh()
	if l.Compute(f, l.cfg); len(l.All()) == 0 {
		return nil
	}
	if l.addFunnels() {
		l.cfg.Compute(f)
		l.Compute(f, l.cfg)
	}
	l.heights = dense.Reset(l.heights, len(l.All()))
	for loop := range l.each {
		if loop.Parent != nil {
			l.heights[loop.Parent.Index] = max(l.heights[loop.Parent.Index], l.heights[loop.Index]+1)
		}
	}
	return l
}

// each yields the loops, inner ones first.
func (l *loopForest) each(yield func(*analysis.Loop) bool) {
	for i := range l.All() {
		if !yield(&l.All()[i]) {
			return
		}
	}
}

func (l *loopForest) isLow(loop *analysis.Loop) bool { return l.heights[loop.Index] < maxLoopHeight }

func (l *loopForest) preheader(loop *analysis.Loop) ir.Block { return l.cfg.Preds(loop.Header)[0] }

func (l *loopForest) latch(loop *analysis.Loop) ir.Block { return l.cfg.Preds(loop.Header)[1] }

func (l *loopForest) defines(loop *analysis.Loop, v ir.Value) bool {
	return l.Contains(loop, l.f.BlockOf(v))
}

// hasFixedOperands reports whether v, which is in loop, is not bound to its place and needs no value of the loop.
func (l *loopForest) hasFixedOperands(loop *analysis.Loop, v ir.Value) bool {
	return l.f.Op(v) != ir.OpPhi && l.f.Op(v) != ir.OpAlloca &&
		!slices.ContainsFunc(l.f.Args(v), func(arg ir.Value) bool { return l.defines(loop, arg) })
}

// isExiting reports whether b may branch out of loop.
func (l *loopForest) isExiting(loop *analysis.Loop, b ir.Block) bool {
	return slices.ContainsFunc(l.f.Succs(b), func(succ ir.Block) bool { return !l.Contains(loop, succ) })
}

// all reports whether every instruction of loop passes the test.
func (l *loopForest) all(loop *analysis.Loop, test func(*ir.Body, ir.Value) bool) bool {
	for _, b := range loop.Blocks {
		for v := range l.f.Instrs(b) {
			if !test(l.f, v) {
				return false
			}
		}
	}
	return true
}

// addFunnels adds the missing preheaders and latches. One sweep redirects all branches, as a switch may be wide.
func (l *loopForest) addFunnels() (changed bool) {
	f := l.f
	l.funnels = dense.Reset(l.funnels, len(l.All()))
	for loop := range l.each {
		// In an irreducible cycle an entry may come after the latches, but the first predecessor is always one.
		preds, entries, latch := l.cfg.Preds(loop.Header), 0, ir.NoBlock
		for _, pred := range preds {
			if l.Contains(loop, pred) {
				latch = pred
			} else {
				entries++
			}
		}
		if len(preds) > entries+1 || l.Of(latch) != loop || f.Op(f.Last(latch)) == ir.OpSwitch {
			l.funnels[loop.Index][1], changed = l.funnel(loop, true), true
		}
		if entries > 1 || f.Op(f.Last(preds[0])) != ir.OpBr {
			l.funnels[loop.Index][0], changed = l.funnel(loop, false), true
		}
	}
	for _, b := range l.Order() {
		targets := f.Succs(b)
		for i, target := range targets {
			if loop := l.Of(target); loop != nil && loop.Header == target {
				funnel := l.funnels[loop.Index][0]
				if l.Contains(loop, b) {
					funnel = l.funnels[loop.Index][1]
				}
				targets[i] = cmp.Or(funnel, target)
			}
		}
	}
	return changed
}

// funnel returns a new block that is to take all the edges to the header from inside the loop, or all from outside.
func (l *loopForest) funnel(loop *analysis.Loop, inside bool) ir.Block {
	f, header := l.f, loop.Header
	funnel := f.NewBlock()
	b := f.Before(f.First(header)).In(funnel)
	for phi := range f.Phis(header) {
		l.values, l.blocks = l.values[:0], l.blocks[:0]
		args, preds, kept := f.Args(phi), f.Blocks(phi), 0
		for i, pred := range preds {
			// The only new block that a header has yet is its latch.
			if (l.Contains(loop, pred) || pred == l.funnels[loop.Index][1]) == inside {
				l.values, l.blocks = append(l.values, args[i]), append(l.blocks, pred)
			} else {
				args[kept], preds[kept] = args[i], pred
				kept++
			}
		}
		merged := l.values[0]
		if slices.ContainsFunc(l.values, func(v ir.Value) bool { return v != merged }) {
			merged = b.Phi(f.Type(phi), l.values, l.blocks)
		}
		f.SetArg(phi, kept, merged)
		f.Blocks(phi)[kept] = funnel
		f.SetArgs(phi, f.Args(phi)[:kept+1]...)
		f.SetBlocks(phi, f.Blocks(phi)[:kept+1]...)
	}
	jump := b.Br(header)
	for _, pred := range l.cfg.Preds(header) {
		if hint := f.Unroll(f.Last(pred)); inside && l.Of(pred) == loop && hint != ir.UnrollDefault {
			f.SetUnroll(jump, hint)
			f.SetUnroll(f.Last(pred), ir.UnrollDefault)
		}
	}
	return funnel
}

// A counter is a phi that moves by a constant step, and is the only thing to end its loop, at the latch.
type counter struct {
	phi, next, bound ir.Value
	step             int64
	goesOn           ir.Pred // next against bound; NE, or an order that the step moves against
	exit             ir.Block
}

func (l *loopForest) counterOf(loop *analysis.Loop) (c counter, ok bool) {
	f, latch := l.f, l.latch(loop)
	branch := f.Last(latch)
	if f.Op(branch) != ir.OpCondBr || f.Op(f.Arg(branch, 0)) != ir.OpICmp ||
		slices.ContainsFunc(loop.Blocks, func(b ir.Block) bool { return l.isExiting(loop, b) != (b == latch) }) {
		return c, false
	}
	test := f.Arg(branch, 0)
	c = counter{next: f.Arg(test, 0), bound: f.Arg(test, 1), goesOn: f.Pred(test), exit: f.Blocks(branch)[1]}
	if c.exit == loop.Header {
		c.goesOn, c.exit = c.goesOn.Negated(), f.Blocks(branch)[0]
	}
	if l.defines(loop, c.bound) {
		c.next, c.bound, c.goesOn = c.bound, c.next, c.goesOn.Swapped()
	}
	if l.defines(loop, c.bound) || f.Op(c.next) != ir.OpAdd {
		return c, false
	}
	c.phi = f.Arg(c.next, 0)
	c.step, _ = f.Int(f.Arg(c.next, 1))
	if f.Op(c.phi) != ir.OpPhi || f.BlockOf(c.phi) != loop.Header || f.Incoming(c.phi, latch) != c.next {
		return c, false
	}
	rises, falls := fold.Holds(c.goesOn, -1), fold.Holds(c.goesOn, 1)
	return c, rises && c.step > 0 || falls && c.step < 0
}
