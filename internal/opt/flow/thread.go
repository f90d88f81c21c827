package flow

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// maxEdges bounds the predecessors of a block whose phis are edited one edge at a time.
const maxEdges = 32

// threadJumps sends an edge past a block that does nothing but branch on a phi, where the edge decides the branch.
// Front ends make such blocks of && and ||, and of jumps out of a scope.
func (s *flow) threadJumps() (changed bool) {
	s.outside = s.outside[:0]
	repair := edit.NewRepair(s.w, s.f)
	for _, b := range s.cfg.Order() {
		if s.onlyDecides(b) && s.threadThrough(b, repair) {
			changed = true
		}
	}
	repair.Apply()
	return changed
}

// onlyDecides reports whether b has nothing but phis, lifetime markers, and a branch on a phi or on a comparison of one.
func (s *flow) onlyDecides(b ir.Block) bool {
	f := s.f
	if f.Op(f.First(b)) != ir.OpPhi || len(f.Succs(b)) < 2 || len(f.Succs(b)) > maxEdges {
		return false
	}
	branch, cond := f.Last(b), f.Arg(f.Last(b), 0)
	if f.BlockOf(cond) != b {
		return false
	}
	for v, count := f.FirstNonPhi(b), 0; v != branch; v, count = f.Next(v), count+1 {
		if count > maxEdges || !analysis.IsLifetime(f, v) && (v != cond || f.Op(cond) != ir.OpICmp) {
			return false
		}
	}
	return !s.edited[b] && len(s.cfg.Preds(b)) <= maxEdges && !analysis.ClosesCycle(s.cfg, b)
}

// onEdge returns the value that x has in b when it is entered from predecessor i; None if that is no plain value.
func (s *flow) onEdge(x ir.Value, b ir.Block, i int) ir.Value {
	switch f := s.f; {
	case f.BlockOf(x) != b:
		return x
	case f.Op(x) == ir.OpPhi:
		return f.Arg(x, i)
	default:
		return fold.New(s.w.Layout, f).Eval(x, []ir.Value{s.onEdge(f.Arg(x, 0), b, i), s.onEdge(f.Arg(x, 1), b, i)})
	}
}

func (s *flow) threadThrough(b ir.Block, repair *edit.Repair) bool {
	f, branch, changed := s.f, s.f.Last(b), false
	for i, pred := range s.cfg.Preds(b) {
		target := analysis.TakenTarget(f, branch, s.onEdge(f.Arg(branch, 0), b, i))
		if target == ir.NoBlock || s.edited[pred] || len(f.Succs(pred)) > maxEdges ||
			analysis.ClosesCycle(s.cfg, target) || len(s.cfg.Preds(target)) > maxEdges {
			continue
		}
		if len(s.outside) == 0 {
			s.findOutsideUses()
		}
		if cond := f.Arg(branch, 0); f.Op(cond) != ir.OpPhi && s.outside[cond] {
			return false
		}
		edge := f.NewBlock() // pred may lead to target already, with other values for its phis
		for v := f.FirstNonPhi(b); v != branch; v = f.Next(v) {
			if analysis.IsLifetime(f, v) {
				f.Insert(f.CopyInstr(f, v), edge, ir.None)
			}
		}
		edit.Bypass(f, f.Before(branch).In(edge).Br(target), b)
		for phi := range f.Phis(target) {
			f.AddIncoming(phi, s.onEdge(f.Incoming(phi, b), b, i), edge)
		}
		for phi := range f.Phis(b) {
			if s.outside[phi] {
				repair.Define(phi, f.Arg(phi, i), edge)
			}
		}
		edit.Retarget(f, pred, b, edge)
		s.edited[b], s.edited[target], changed = true, true, true
	}
	return changed
}

func (s *flow) findOutsideUses() {
	f := s.f
	s.outside = dense.Reset(s.outside, f.NumValues())
	for v := range f.AllInstrs() {
		for i, arg := range f.Args(v) {
			if f.BlockOf(analysis.UseSite(f, v, i)) != f.BlockOf(arg) {
				s.outside[arg] = true
			}
		}
	}
}
