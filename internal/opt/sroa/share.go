package sroa

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// The search for overlapping lifetimes may take this many steps. Slots that it does not reach keep their own space.
const (
	sharingBudget         = 1 << 18
	sharingBudgetPerValue = 16
)

// ShareSlots is stack colouring: it puts stack slots whose lifetimes do not overlap in the same bytes. It removes
// their markers, so it must come after every pass that could make a slot smaller.
//
//	%a = alloca [96 x i8]
//	%b = alloca [64 x i8]                          %frame = alloca [96 x i8]
//	start %a; use %a; end %a                 =>    use %frame
//	start %b; use %b; end %b                       use %frame
func ShareSlots(w *pass.Worker, f *ir.Body) {
	s := pass.State[sharer](w)
	if s.w, s.f = w, f; !s.findMarkers() {
		return
	}
	bySize := make([]int32, 0, len(s.slots))
	for i, slot := range s.slots {
		if len(slot.starts) > 0 { // without one it is live from the entry
			bySize = append(bySize, int32(i))
		}
	}
	slices.SortStableFunc(bySize, func(a, b int32) int { return cmp.Compare(s.slots[b].size, s.slots[a].size) })
	s.visited, s.budget = dense.Reset(s.visited, f.NumBlocks()), sharingBudget+sharingBudgetPerValue*f.NumValues()
	for i, slot := range bySize {
		if s.findConflicts(slot); s.budget < 0 {
			bySize = bySize[:i]
			break
		}
	}
	var size, align, apart uint64
	for _, i := range bySize {
		slot := &s.slots[i]
		s.place(slot)
		size, align, apart = max(size, slot.offset+slot.size), max(align, slot.align), apart+slot.size
	}
	if size < apart {
		s.merge(bySize, size, align)
	}
}

type sharer struct {
	w *pass.Worker
	f *ir.Body

	slots   []sharedSlot
	numbers []int32    // by Value: a slot's place in slots, from 1
	markers []marker   // in the order of each block
	spans   [][2]int32 // by Block: its markers
	visited []int32    // by Block: the latest slot that was live at its start, from 1
	pending []ir.Block
	budget  int
}

type sharedSlot struct {
	ptr                 ir.Value
	size, align, offset uint64
	starts              []int32 // places in markers
	conflicts           []int32 // places in slots
	isPlaced            bool
}

type marker struct {
	instr   ir.Value
	slot    int32
	isStart bool
}

// findMarkers reports whether at least two slots have a lifetime.
func (s *sharer) findMarkers() bool {
	f := s.f
	s.slots, s.markers = s.slots[:0], s.markers[:0]
	for v := range f.Instrs(ir.Entry) {
		if analysis.IsStaticAlloca(f, v) && (len(s.slots) == 0 || f.Type(v) == f.Type(s.slots[0].ptr)) {
			slot := sharedSlot{ptr: v, size: max(s.w.Layout.Size(f.ElemType(v)), 1), align: f.Align(v)}
			if slot.size%cost.WidestAccess == 0 { // its accesses may yet be merged into wide ones
				slot.align = max(slot.align, cost.WidestAccess)
			}
			s.slots = append(s.slots, slot)
		}
	}
	if len(s.slots) < 2 {
		return false
	}
	s.numbers, s.spans = dense.Reset(s.numbers, f.NumValues()), dense.Reset(s.spans, f.NumBlocks())
	for i, slot := range s.slots {
		s.numbers[slot.ptr] = int32(i + 1)
	}
	for b := range f.AllBlocks() {
		first := len(s.markers)
		for v := range f.Instrs(b) {
			if !analysis.IsLifetime(f, v) || s.numbers[f.Arg(v, 0)] == 0 {
				continue
			}
			m := marker{v, s.numbers[f.Arg(v, 0)] - 1, intrinsic.Of(f, v).ID == intrinsic.LifetimeStart}
			if m.isStart {
				s.slots[m.slot].starts = append(s.slots[m.slot].starts, int32(len(s.markers)))
			}
			s.markers = append(s.markers, m)
		}
		s.spans[b] = [2]int32{int32(first), int32(len(s.markers))}
	}
	return len(s.markers) > 1
}

// findConflicts follows the lifetime of a slot from each of its starts. Of two slots that are ever live together, one
// starts while the other is live.
func (s *sharer) findConflicts(slot int32) {
	s.pending = s.pending[:0]
	for _, start := range s.slots[slot].starts {
		s.follow(slot, s.f.BlockOf(s.markers[start].instr), start+1)
	}
	for len(s.pending) > 0 {
		b := dense.Pop(&s.pending)
		s.follow(slot, b, s.spans[b][0])
	}
}

// follow goes through the markers of b from the given one, up to the next of slot's own.
func (s *sharer) follow(slot int32, b ir.Block, from int32) {
	for _, m := range s.markers[from:s.spans[b][1]] {
		if s.budget--; m.slot == slot {
			return
		}
		if m.isStart {
			s.slots[slot].conflicts = append(s.slots[slot].conflicts, m.slot)
			s.slots[m.slot].conflicts = append(s.slots[m.slot].conflicts, slot)
		}
	}
	for _, succ := range s.f.Succs(b) {
		if s.budget--; s.visited[succ] != slot+1 {
			s.visited[succ], s.pending = slot+1, append(s.pending, succ)
		}
	}
}

// place gives slot the lowest offset at which it overlaps none of its conflicts.
func (s *sharer) place(slot *sharedSlot) {
	taken := slices.DeleteFunc(slot.conflicts, func(i int32) bool { return !s.slots[i].isPlaced })
	slices.SortFunc(taken, func(a, b int32) int { return cmp.Compare(s.slots[a].offset, s.slots[b].offset) })
	for _, i := range taken {
		other := &s.slots[i]
		if slot.offset+slot.size <= other.offset {
			break
		}
		slot.offset = max(slot.offset, datalayout.AlignUp(other.offset+other.size, slot.align))
	}
	slot.isPlaced = true
}

func (s *sharer) merge(placed []int32, size, align uint64) {
	f := s.f
	for _, m := range s.markers {
		if s.slots[m.slot].isPlaced {
			f.Remove(m.instr)
		}
	}
	for v := range f.AllInstrs() {
		s.forgetAliasFacts(v)
	}
	first := s.slots[0].ptr
	frame := f.Before(first).Alloca(f.Type(first), s.w.Types.Array(size, ir.I8), f.Const(ir.I32, 1), align)
	for _, i := range placed {
		slot := &s.slots[i]
		f.Replace(slot.ptr, s.w.Offset(f.Before(slot.ptr), frame, int64(slot.offset)))
	}
}

// forgetAliasFacts takes from v what would tell apart two slots that now share their bytes.
func (s *sharer) forgetAliasFacts(v ir.Value) {
	f := s.f
	if f.Op(v).HasSite() && !analysis.IsFact(f, v) {
		edit.DropScopes(f, v)
	} else if f.Op(v).HasAccess() && slices.ContainsFunc(f.Args(v), s.mayPointToSlot) {
		edit.DropScopes(f, v)
		f.SetAliasClass(v, "")
		f.SetFlags(v, f.Flags(v)&^ir.Invariant)
	}
}

func (s *sharer) mayPointToSlot(ptr ir.Value) bool {
	if !s.f.Type(ptr).IsPointer() {
		return false
	}
	objects := analysis.ObjectsOf(s.f, ptr)
	return len(objects.All()) == 0 || slices.ContainsFunc(objects.All(), func(object ir.Value) bool {
		return s.f.Op(object) != ir.OpParam && s.f.Op(object) != ir.OpGlobal
	})
}
