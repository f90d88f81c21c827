package schedule

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

type sinker struct {
	f         *ir.Body
	cfg       *ir.CFG
	loops     *analysis.Loops
	users     *analysis.Users
	estimates *cost.Estimates
}

// Sink moves cheap instructions down to their uses where that frees registers in a crowded loop. It undoes the
// hoisting out of outer loops, which saves few instructions and holds a register through all their inner loops.
//
//	p = a + 4*j                        for (...) {
//	for (...) {                            for (...) work()
//	    for (...) work()        =>         p = a + 4*j
//	    *p = x                             *p = x
//	}                                  }
func Sink(w *pass.Worker, f *ir.Body) {
	loops := w.Loops(f)
	if len(loops.All()) == 0 {
		return
	}
	s := sinker{f: f, cfg: w.CFG(f), loops: loops, estimates: cost.Estimate(w, f)}
	if !s.estimates.IsCrowded(nil) {
		return
	}
	s.users = w.Users(f)
	for _, b := range slices.Backward(loops.Order()) {
		for v, prev := f.Last(b), ir.None; v != ir.None; v = prev {
			if prev = f.Prev(v); s.isCheap(v) && (s.estimates.Registers(v) > 0 || s.estimates.IsFree(v)) {
				s.sink(v)
			}
		}
	}
}

func (s *sinker) isCheap(v ir.Value) bool {
	op := s.f.Op(v)
	return op.IsInstruction() && !op.HasSite() && cost.Speculation(s.f, v) <= cost.SinkCost
}

func (s *sinker) sink(v ir.Value) {
	f, home := s.f, s.f.BlockOf(v)
	before := s.firstUse(v)
	if before == ir.None {
		return
	}
	if s.isWorthMoving(v, home, before) {
		f.Insert(v, f.BlockOf(before), before)
		s.estimates.Moved(v, before)
	}
}

func (s *sinker) isWorthMoving(v ir.Value, home ir.Block, before ir.Value) bool {
	const depth = 4
	e, loop := s.estimates, s.loops.Of(s.f.BlockOf(before))
	entersLoop := loop != nil && !s.loops.Contains(loop, home)
	switch {
	case !entersLoop && e.Pressure(nil) < cost.SinkAnywhere:
		return false
	case entersLoop && loop.IsInnermost && !e.Spills(loop): // there an instruction costs more than a register
		return false
	case e.Registers(v) == 0: // uniform registers run out in a deep nest, and ptxas then takes a thread's own
		return loop != nil && e.Height(loop) >= cost.SinkHeight
	}
	return s.newlyLive(v, before, depth) < float32(e.Registers(v))
}

// firstUse returns the last place that is ahead of all uses of v, if that is in another block and not outside v's loop.
func (s *sinker) firstUse(v ir.Value) (before ir.Value) {
	const maxUses, maxSteps = 16, 32
	f, home, users := s.f, s.f.BlockOf(v), s.users.Of(v)
	if len(users) > maxUses {
		return ir.None
	}
	for _, user := range users {
		if f.Op(user) == ir.OpPhi || f.BlockOf(user) == home || !s.cfg.IsReachable(f.BlockOf(user)) {
			return ir.None
		}
		if before == ir.None {
			before = user
		}
		for steps := 0; !s.cfg.Dominates(f.BlockOf(before), f.BlockOf(user)); steps++ {
			if steps == maxSteps {
				return ir.None
			}
			before = f.Last(s.cfg.Idom(f.BlockOf(before)))
		}
		if f.BlockOf(user) == f.BlockOf(before) && s.precedes(user, before) {
			before = user
		}
	}
	if loop := s.loops.Of(home); f.BlockOf(before) == home || loop != nil && !s.loops.Contains(loop, f.BlockOf(before)) {
		return ir.None
	}
	return before
}

// precedes reports whether x comes before y in their block. Instructions that were sunk to one place share it.
func (s *sinker) precedes(x, y ir.Value) bool {
	for s.estimates.Place(x) == s.estimates.Place(y) && x != y {
		if x = s.f.Next(x); x == y {
			return true
		} else if x == ir.None {
			return false
		}
	}
	return s.estimates.Place(x) < s.estimates.Place(y)
}

// newlyLive returns v's share of the registers that must live on to the place at, if v is computed there.
func (s *sinker) newlyLive(v, at ir.Value, depth int) (registers float32) {
	for _, x := range s.f.Args(v) {
		own := float32(s.estimates.Registers(x))
		if own == 0 || !s.f.Op(x).IsInstruction() || s.estimates.IsLiveAt(x, at) {
			continue
		}
		if depth > 0 && s.isCheap(x) && len(s.users.Of(x)) == 1 {
			own = min(own, s.newlyLive(x, at, depth-1))
		}
		registers += own / float32(min(len(s.users.Of(x)), cost.SinkShared))
	}
	return registers
}
