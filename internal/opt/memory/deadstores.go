package memory

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// maxOverwrites bounds the later stores that each instruction is held against.
const maxOverwrites = 32

type storeSweeper struct {
	alias *analysis.Alias
	later []analysis.Location // written further down the block, and not read before that
}

// RemoveDeadStores removes the stores whose bytes are written again in the same block before anything can read them.
func RemoveDeadStores(w *pass.Worker, f *ir.Body) (changed bool) {
	s := pass.State[storeSweeper](w)
	s.alias = w.Alias(f)
	for b := range f.AllBlocks() {
		s.later = s.later[:0]
		for v, prev := f.Last(b), ir.None; v != ir.None; v = prev {
			prev = f.Prev(v)
			if s.isOverwritten(f, v) {
				f.Remove(v)
				changed = true
			}
		}
	}
	return changed
}

// isOverwritten judges v, or else notes what it reads and writes.
func (s *storeSweeper) isOverwritten(f *ir.Body, v ir.Value) bool {
	switch op := f.Op(v); {
	case (op == ir.OpStore || op == ir.OpMemSet) && f.IsPlain(v):
		loc := s.alias.Location(v)
		if loc.Size == analysis.AnySize {
			return false
		}
		if slices.ContainsFunc(s.later, func(later analysis.Location) bool { return s.covers(later, loc) }) {
			return true
		}
		if len(s.later) == maxOverwrites {
			s.later = slices.Delete(s.later, 0, 1)
		}
		// The store that is judged may have another type, and then so may its readers.
		if loc.Class = ""; op == ir.OpMemSet || !f.Type(f.Arg(v, 1)).IsAggregate() {
			s.later = append(s.later, loc)
		}
	case analysis.MayHalt(f, v), f.Effects(v)&(ir.Writes|ir.Reads) == ir.Writes:
		s.later = s.later[:0]
	case f.Effects(v)&ir.Reads != 0:
		s.later = slices.DeleteFunc(s.later, func(later analysis.Location) bool { return s.alias.MayRead(v, later) })
	}
	return false
}

func (s *storeSweeper) covers(outer, inner analysis.Location) bool {
	distance, known := s.alias.Distance(outer.Ptr, inner.Ptr)
	return known && uint64(distance) < outer.Size && inner.Size <= outer.Size-uint64(distance)
}
