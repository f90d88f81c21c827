package loop

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// RemoveDead is loop deletion. It cuts the back edge of each innermost loop that has no effect, gives no result and is
// sure to end, which leaves the body as dead code.
func RemoveDead(w *pass.Worker, f *ir.Body) bool {
	loops := findLoops(w, f)
	if loops == nil {
		return false
	}
	needed := make([]bool, len(loops.All()))
	for v := range f.AllInstrs() {
		home := loops.Of(f.BlockOf(v))
		if home != nil && !f.Op(v).IsTerminator() && f.Effects(v)&(ir.Stays|ir.Converges) != 0 && !analysis.IsFact(f, v) {
			needed[home.Index] = true
		}
		for _, arg := range f.Args(v) {
			if loop := loops.Of(f.BlockOf(arg)); loop != nil && loop != home {
				needed[loop.Index] = true
			}
		}
	}
	var ended []ir.Block
	for loop := range loops.each {
		if needed[loop.Index] || !loop.IsInnermost || loops.hasInnerCycle(loop) {
			continue
		}
		counter, ok := loops.evolution.Counter(loop, loop.Latch)
		if ok && loops.exitsOnlyAtLatch(loop) && loops.mustEnd(loop, &counter) {
			latch := loop.Latch
			edit.JumpInstead(f, f.Last(latch), counter.Exit)
			f.SetUnroll(f.Last(latch), ir.UnrollDefault)
			f.RemovePred(loop.Header, latch)
			ended = append(ended, loop.Blocks...)
		}
	}
	edit.ForgetBlocks(f, ended)
	return ended != nil
}

func (l *forest) hasInnerCycle(loop *analysis.Loop) bool {
	return slices.ContainsFunc(loop.Blocks[1:], func(b ir.Block) bool { return analysis.ClosesCycle(l.cfg, b) })
}

// mustEnd reports whether the counter cannot go round for ever: it may not wrap, or it meets the bound on its way.
func (l *forest) mustEnd(loop *analysis.Loop, c *analysis.Counter) bool {
	if !c.Step.IsConstant() || c.Step.Offset == 0 {
		return false
	}
	return c.Step.Offset%2 != 0 && !fold.Holds(c.GoesOn, 0) ||
		!l.evolution.MayWrap(loop, c, ir.OpSExt) || !l.evolution.MayWrap(loop, c, ir.OpZExt)
}
