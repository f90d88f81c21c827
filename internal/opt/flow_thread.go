package opt

import (
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// maxEdges bounds the predecessors of a block whose phis are edited one edge at a time.
const maxEdges = 32

// threadJumps sends an edge past a block that does nothing but branch on a phi, where the edge decides the branch.
// Front ends make such blocks of && and ||, and of jumps out of a scope.
func (s *flow) threadJumps() bool {
	s.outside, s.values = s.outside[:0], s.values[:0]
	changed := false
	for _, b := range s.cfg.Order() {
		if s.onlyDecides(b) && s.threadThrough(b) {
			changed = true
		}
	}
	if len(s.values) > 0 {
		s.rebuildSSA(slices.Clone(s.values))
	}
	return changed
}

// onlyDecides reports whether b has nothing but phis, and a branch on one or on a comparison of one.
func (s *flow) onlyDecides(b ir.Block) bool {
	f := s.f
	if f.Op(f.First(b)) != ir.OpPhi || len(f.Succs(b)) < 2 || len(f.Succs(b)) > maxEdges {
		return false
	}
	branch, first := f.Last(b), f.FirstNonPhi(b)
	if cond := f.Arg(branch, 0); f.BlockOf(cond) != b || first != branch && (first != cond || f.Next(cond) != branch || f.Op(cond) != ir.OpICmp) {
		return false
	}
	return !s.edited[b] && len(s.cfg.Preds(b)) <= maxEdges && !closesCycle(s.cfg, b)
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

func (s *flow) threadThrough(b ir.Block) bool {
	f, branch, changed := s.f, s.f.Last(b), false
	for i, pred := range s.cfg.Preds(b) {
		target := takenTarget(f, branch, s.onEdge(f.Arg(branch, 0), b, i))
		if target == ir.NoBlock || s.edited[pred] || len(f.Succs(pred)) > maxEdges ||
			closesCycle(s.cfg, target) || len(s.cfg.Preds(target)) > maxEdges {
			continue
		}
		if !changed && !s.spillPhis(b) {
			return false
		}
		edge := f.NewBlock() // pred may lead to target already, with other values for its phis
		f.Before(branch).In(edge).Br(target)
		for phi := range f.Phis(target) {
			f.AddIncoming(phi, s.onEdge(f.Incoming(phi, b), b, i), edge)
		}
		for j, succ := range f.Succs(pred) {
			if succ == b {
				f.Succs(pred)[j] = edge
			}
		}
		s.edited[b], s.edited[target], changed = true, true, true
	}
	return changed
}

// spillPhis stores the phis of b that later blocks use in stack slots, as b is about to stop dominating them.
func (s *flow) spillPhis(b ir.Block) bool {
	f := s.f
	if len(s.outside) == 0 {
		s.findOutsideUses()
	}
	if s.outside[f.FirstNonPhi(b)] {
		return false
	}
	for phi := range f.Phis(b) {
		if s.outside[phi] {
			s.slots[phi] = f.Before(f.First(ir.Entry)).Alloca(ir.Ptr, f.Type(phi), f.Const(ir.I32, 1), 1)
			s.values = append(s.values, s.slots[phi])
			for i, pred := range f.Blocks(phi) {
				f.Before(f.Last(pred)).Store(s.slots[phi], f.Arg(phi, i), 1)
			}
		}
	}
	return true
}

// useSite returns the instruction ahead of which v needs its operand i.
func useSite(f *ir.Body, v ir.Value, i int) ir.Value {
	if f.Op(v) == ir.OpPhi {
		return f.Last(f.Blocks(v)[i])
	}
	return v
}

func (s *flow) findOutsideUses() {
	f := s.f
	s.outside, s.slots = dense.Reset(s.outside, f.NumValues()), dense.Reset(s.slots, f.NumValues())
	for v := range f.AllInstrs() {
		for i, arg := range f.Args(v) {
			if f.BlockOf(useSite(f, v, i)) != f.BlockOf(arg) {
				s.outside[arg] = true
			}
		}
	}
}

// rebuildSSA makes the outside users of spilled phis load them, and promotes the slots again.
func (s *flow) rebuildSSA(slots []ir.Value) {
	f := s.f
	for v := range f.AllInstrs() {
		for i := range f.NumArgs(v) {
			arg := f.Arg(v, i)
			if int(arg) >= len(s.slots) || s.slots[arg] == ir.None {
				continue
			}
			if site := useSite(f, v, i); f.BlockOf(site) != f.BlockOf(arg) {
				f.SetArg(v, i, f.Before(site).Load(f.Type(arg), s.slots[arg], 1))
			}
		}
	}
	s.refresh()
	promote(s.w, f, slots)
}
