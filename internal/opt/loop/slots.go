package loop

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A slotFinder finds the loops that keep an array on the stack: it could live in registers if they were unrolled.
// All of this only guides choices.
type slotFinder struct {
	f     *ir.Body
	loops *forest

	dynamic []bool    // by Value: it would not be constant, however much is unrolled
	slots   []slotUse // by Value
	pins    []bool    // by Loop.Index
	indexed []indexedAccess
}

type slotUse struct {
	work  int64 // its accesses, each weighted by how often it runs
	stuck bool  // some use needs it in memory
}

// An indexedAccess reads or writes a slot at a place that changes in a loop.
type indexedAccess struct {
	slot ir.Value
	loop *analysis.Loop
}

// find reports, by Loop.Index, which loops are worth unrolling for the arrays that they index.
func (s *slotFinder) find(w *pass.Worker, loops *forest) []bool {
	f := loops.f
	s.f, s.loops, s.pins = f, loops, dense.Reset(s.pins, len(loops.All()))
	if !hasSlots(f) {
		return s.pins
	}
	s.findDynamic()
	total := s.surveyAccesses(w.Alias(f))
	for _, access := range s.indexed {
		use, size := s.slots[access.slot], w.Layout.Size(f.ElemType(access.slot))
		if use.stuck || size > cost.RegisterBytes {
			continue
		}
		isCheap := cost.Estimate(w, f).Pressure(nil)+cost.RegistersFor(size)+cost.ReservedRegisters <= cost.FreeRegisters
		if isCheap || use.work*cost.HotSlotShare >= total {
			s.pins[access.loop.Index] = true
		}
	}
	return s.pins
}

func hasSlots(f *ir.Body) bool {
	for v := range f.Instrs(ir.Entry) {
		if f.Op(v) == ir.OpAlloca {
			return true
		}
	}
	return false
}

// findDynamic takes all to be constant until shown otherwise. A few rounds carry that round the loops.
func (s *slotFinder) findDynamic() {
	const rounds = 4
	f := s.f
	s.dynamic = dense.Reset(s.dynamic, f.NumValues())
	for i := range f.NumParams() {
		s.dynamic[f.Param(i)] = true
	}
	for round, changed := 0, true; changed && round < rounds; round++ {
		changed = false
		for _, b := range s.loops.Order() {
			isOpen := f.Op(f.First(b)) == ir.OpPhi && s.isOpenJoin(b)
			for v := range f.Instrs(b) {
				if !s.dynamic[v] && (isOpen && f.Op(v) == ir.OpPhi || s.isDynamic(v)) {
					s.dynamic[v], changed = true, true
				}
			}
		}
	}
}

// isOpenJoin reports whether constants alone cannot tell how b is entered, or how often if it heads a loop.
func (s *slotFinder) isOpenJoin(b ir.Block) bool {
	loop := s.loops.Of(b)
	if loop == nil || loop.Header != b {
		return s.dynamic[s.f.Last(s.loops.cfg.Idom(b))]
	}
	isStatic := func(v ir.Value) bool { return !s.dynamic[v] }
	return !s.loops.isLow(loop) || s.f.Unroll(s.f.Last(loop.Latch)) == ir.UnrollNever && !s.loops.takesLeftovers(loop) ||
		!slices.ContainsFunc(loop.Blocks, func(b ir.Block) bool {
			return s.loops.isExiting(loop, b) && (isStatic(s.f.Last(b)) || s.loops.mayEndBy(loop, s.f.Last(b), isStatic))
		})
}

func (s *slotFinder) isDynamic(v ir.Value) bool {
	f := s.f
	if f.Op(v) == ir.OpLoad { // a table of indices, such as a permutation, may be folded too
		objects := analysis.ObjectsOf(f, f.Arg(v, 0))
		if all := objects.All(); len(all) != 1 || f.Op(all[0]) != ir.OpGlobal || !fold.IsFixed(f.Global(all[0])) {
			return true
		}
	} else if f.Op(v).HasSite() || f.Op(v).HasAccess() {
		return true
	}
	return slices.ContainsFunc(f.Args(v), func(arg ir.Value) bool { return s.dynamic[arg] })
}

// surveyAccesses sums up the uses of each slot, and returns the weighted size of the whole function.
func (s *slotFinder) surveyAccesses(alias *analysis.Alias) (total int64) {
	f := s.f
	s.slots, s.indexed = dense.Reset(s.slots, f.NumValues()), s.indexed[:0]
	for _, b := range s.loops.Order() {
		weight := int64(cost.Frequency(s.loops.Depth(b)))
		for v := range f.Instrs(b) {
			total += weight * int64(cost.Size(f, v))
			if f.Effects(v) == 0 || analysis.IsFact(f, v) {
				continue
			}
			for _, ptr := range f.Args(v) {
				if f.Type(ptr).IsPointer() {
					s.noteAccess(v, ptr, alias, weight)
				}
			}
		}
	}
	return total
}

func (s *slotFinder) noteAccess(v, ptr ir.Value, alias *analysis.Alias, weight int64) {
	for _, slot := range alias.Objects(ptr) {
		if !analysis.IsStaticAlloca(s.f, slot) {
			continue
		}
		use := &s.slots[slot]
		use.work += weight
		use.stuck = use.stuck || s.dynamic[ptr] || s.f.Op(v).HasSite()
		address := alias.Address(ptr)
		for atom := range address.Atoms {
			s.noteIndex(slot, atom.Value())
		}
		s.noteIndex(slot, address.Base)
	}
}

func (s *slotFinder) noteIndex(slot, index ir.Value) {
	if loop := s.loops.Of(s.f.BlockOf(index)); loop != nil {
		s.indexed = append(s.indexed, indexedAccess{slot, loop})
	}
}
