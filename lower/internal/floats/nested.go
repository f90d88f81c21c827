package floats

import (
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/ir"
)

// joinTests makes a detour of two tests for extreme numbers, of which the usual side of the first leads to the second.
// The sine of a double, for one, tests for an infinity and then, after a few steps, for a large argument.
//
//	head: if infinite(%a) { rare } else { next: ...; if large(%a) { ... }; tail: ... }; join:
func (s *specialCases) joinTests(head ir.Block) {
	f, branch := s.f, s.f.Last(head)
	first, ok := usualSide(s.folder, f, branch)
	if !ok {
		return
	}
	next, rare := f.Succs(head)[first], f.Succs(head)[1-first]
	second, ok := usualSide(s.folder, f, f.Last(next))
	if !ok || len(s.cfg.Preds(next)) != 1 || f.Op(f.Last(rare)) != ir.OpBr || !s.isShort(f.First(next)) {
		return
	}
	join, tail := f.Succs(rare)[0], f.Succs(next)[second]
	hasTail := f.Op(f.Last(tail)) == ir.OpBr && f.Succs(tail)[0] == join && s.cfg.Dominates(next, tail)
	if join == head || !s.cfg.Dominates(head, join) || tail != join && !(hasTail && s.isShort(f.FirstNonPhi(tail))) {
		return
	}

	for f.First(next) != f.Last(next) {
		f.Insert(f.First(next), head, branch)
	}
	if tail != join {
		s.copyTail(tail, next, branch)
		edit.Bypass(f, branch, tail)
	}
	s.skip(detour{head: head, usual: first}, detour{head: next, join: join, usual: second})
	for phi := range f.Phis(join) {
		usual := f.Incoming(phi, next)
		if tail != join {
			usual = s.copyOf(f.Incoming(phi, tail), tail)
		}
		f.AddIncoming(phi, usual, head)
	}
}

// isShort reports whether the instructions from v to the end of its block are few, and cheap to run in vain.
func (s *specialCases) isShort(v ir.Value) bool {
	f := s.f
	for range cost.DetourLead {
		if !onlyComputes(f, v) || cost.IsExpensive(f.Op(v)) {
			break
		}
		v = f.Next(v)
	}
	return f.Op(v).IsTerminator()
}

// copyTail computes, ahead of the instruction place, what tail does when it is entered from pred.
func (s *specialCases) copyTail(tail, pred ir.Block, place ir.Value) {
	f := s.f
	s.copies = dense.Extend(s.copies, f.NumValues())
	for v := f.First(tail); v != f.Last(tail); v = f.Next(v) {
		if f.Op(v) == ir.OpPhi {
			s.copies[v] = f.Incoming(v, pred)
			continue
		}
		s.copies[v] = f.Before(place).Like(v, f.Type(v), f.Args(v)...)
		for i, x := range f.Args(v) {
			f.SetArg(s.copies[v], i, s.copyOf(x, tail))
		}
	}
}

func (s *specialCases) copyOf(v ir.Value, tail ir.Block) ir.Value {
	if s.f.BlockOf(v) == tail {
		return s.copies[v]
	}
	return v
}
