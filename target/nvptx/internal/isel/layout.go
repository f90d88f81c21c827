package isel

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

type blockLayout struct {
	order []ir.Block
	place []int32 // by Block
}

// orderBlocks keeps each loop together and puts dead ends last. Every block follows its dominators, so a value has
// its register before anything but a phi reads it.
func (s *Selector) orderBlocks() []ir.Block {
	f, l := s.f, &s.blockLayout
	l.order, l.place = l.order[:0], dense.Reset(l.place, f.NumBlocks())
	for _, wantDeadEnds := range [...]bool{false, true} {
		for _, b := range s.loops.Order() {
			if isDeadEnd := f.Op(f.Last(b)) == ir.OpUnreachable; isDeadEnd == wantDeadEnds {
				l.place[b] = int32(len(l.order))
				l.order = append(l.order, b)
			}
		}
	}
	return l.order
}
