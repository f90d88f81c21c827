package memory

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/tli"
)

type heapSweeper struct {
	w     *pass.Worker
	f     *ir.Body
	lib   tli.Library
	users *analysis.Users

	// These describe the block at hand.
	pointers []ir.Value // its address, and what is derived from that
	writes   []ir.Value // with the calls to free
	tests    []ir.Value // comparisons with null
}

// RemoveDeadAllocations removes each call to malloc whose block nothing reads, with its stores and its calls to free.
//
//	%p = call ptr @malloc(i64 4)
//	store i32 1, ptr %p             =>    (nothing)
//	call void @free(ptr %p)
func RemoveDeadAllocations(w *pass.Worker, f *ir.Body, lib tli.Library) (changed bool) {
	var allocations []ir.Value
	for v := range f.InstrsOf(ir.OpCall) {
		if lib.Called(f, v, w.Layout) == tli.Malloc {
			allocations = append(allocations, v)
		}
	}
	if allocations == nil {
		return false
	}
	s := pass.State[heapSweeper](w)
	s.w, s.f, s.lib, s.users = w, f, lib, w.Users(f)
	for _, call := range allocations {
		if s.isUnread(call) {
			s.remove()
			changed = true
		}
	}
	return changed
}

// isUnread sorts the uses of the block that call allocates, and reports whether none can observe it.
func (s *heapSweeper) isUnread(call ir.Value) bool {
	f := s.f
	s.pointers, s.writes, s.tests = append(s.pointers[:0], call), s.writes[:0], s.tests[:0]
	for i := 0; i < len(s.pointers); i++ {
		ptr := s.pointers[i]
		for _, v := range s.users.Of(ptr) {
			switch op := f.Op(v); {
			case f.BlockOf(v) == ir.NoBlock: // gone with another block
			case op == ir.OpPtrAdd, op == ir.OpAddrSpaceCast:
				s.pointers = append(s.pointers, v)
			case op == ir.OpICmp && ptr == call && f.IsZero(f.Arg(v, 1)) && (f.Pred(v) == ir.EQ || f.Pred(v) == ir.NE):
				s.tests = append(s.tests, v)
			case (op == ir.OpStore || analysis.IsBulk(op)) && f.IsPlain(v) && f.Arg(v, 1) != ptr,
				analysis.IsDroppableFact(f, v), s.lib.Called(f, v, s.w.Layout) == tli.Free:
				s.writes = append(s.writes, v)
			default:
				return false
			}
		}
	}
	return true
}

func (s *heapSweeper) remove() {
	f := s.f
	for _, test := range s.tests { // an allocation that nothing looks at may as well succeed
		f.Replace(test, f.Bool(f.Pred(test) == ir.NE))
	}
	for _, v := range append(s.writes, s.pointers...) {
		f.Remove(v)
	}
}
