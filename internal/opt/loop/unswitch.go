package loop

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

type unswitchPlan struct {
	loop *analysis.Loop
	cond ir.Value
}

// Unswitch tests an invariant condition ahead of a small loop, and gives each outcome a version of the loop. Without
// the branch, the loads of a version can be under way together.
//
//	do { if (c) a else b } while (more)    =>    if (c) do a while (more) else do b while (more)
//
// The condition must be likely to be uniform, or a warp would run both versions.
func Unswitch(w *pass.Worker, f *ir.Body) bool {
	loops := findLoops(w, f)
	if loops == nil {
		return false
	}
	c, room := edit.NewCloner(w, f), limit.GrowingFunction-f.NumValues()
	var plans []unswitchPlan
	for loop := range loops.each {
		if !loop.IsInnermost {
			continue
		}
		cond := loops.invariantCondition(w, loop)
		if cond != ir.None && loops.size(loop) <= cost.Unswitch && loops.length(loop) <= room &&
			loops.all(loop, isLocalAndCopyable) {
			c.AddRegion(loop.Blocks...)
			plans, room = append(plans, unswitchPlan{loop, cond}), room-loops.length(loop)
		}
	}
	if plans == nil {
		return false
	}
	c.Begin()
	for _, p := range plans {
		jump := f.Last(p.loop.Entry)
		b, whenTrue := f.Before(jump), copyLoop(f, c, p.loop, 1)
		b.CondBr(b.Unary(ir.OpFreeze, p.cond), whenTrue, p.loop.Header) // the loop might never have looked at it
		f.Remove(jump)
		for _, block := range p.loop.Blocks {
			if branch := f.Last(block); f.Op(branch) == ir.OpCondBr && f.Arg(branch, 0) == p.cond {
				f.SetArg(branch, 0, f.Bool(false))
				f.SetArg(f.Last(c.Block(block)), 0, f.Bool(true))
			}
		}
	}
	c.Finish()
	return true
}

func (l *forest) invariantCondition(w *pass.Worker, loop *analysis.Loop) ir.Value {
	for _, b := range loop.Blocks {
		if branch := l.f.Last(b); l.f.Op(branch) == ir.OpCondBr {
			cond := l.f.Arg(branch, 0)
			if !l.defines(loop, cond) && !l.f.Op(cond).IsConstant() &&
				(l.isExiting(loop, b) || cost.Estimate(w, l.f).IsUniform(cond)) {
				return cond
			}
		}
	}
	return ir.None
}
