package sroa

import (
	"math"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// An extent is a run of bytes in a slot.
type extent struct{ from, to int64 }

func (e extent) overlaps(other extent) bool { return e.from < other.to && other.from < e.to }

func (e extent) contains(other extent) bool { return e.from <= other.from && other.to <= e.to }

// A fieldSplit is the plan for one slot.
type fieldSplit struct {
	indexed   extent // what the accesses with a run-time index can reach
	hasFields bool   // something loads from outside that
	isBlocked bool   // something reads across its edge
	fields    ir.Value
}

// SplitFields moves to a slot of their own the fields that no run-time index can reach, for [Run] to promote.
//
//	struct { int items[16]; int count; } s         struct { ... } s, fields
//	s.items[s.count++ & 15] = x              =>    s.items[fields.count++ & 15] = x
func SplitFields(w *pass.Worker, f *ir.Body) (changed bool) {
	s := pass.State[splitter](w)
	if s.w, s.f = w, f; !s.findSlots() {
		return false
	}
	s.scan()
	plans := s.findIndexedExtents()
	if plans == nil {
		return false
	}
	for _, v := range s.accesses {
		for i, ptr := range f.Args(v)[:addressCount(f.Op(v))] {
			if ref := s.ref(ptr); s.mayHaveFields(ref) && !ref.varies {
				plan, accessed := &plans[ref.slot], s.extentAt(v, ref.offset, ref.offset)
				isInside, isOutside := plan.indexed.contains(accessed), !plan.indexed.overlaps(accessed)
				plan.hasFields = plan.hasFields || isOutside && f.Op(v) == ir.OpLoad
				// A write across the edge is made to both slots. It must then not read either.
				isRepeatable := i == 0 && f.Op(v) != ir.OpLoad &&
					(addressCount(f.Op(v)) == 1 || s.ref(f.Arg(v, 1)).slot != ref.slot)
				plan.isBlocked = plan.isBlocked || !isInside && !isOutside && !isRepeatable
			}
		}
	}
	for _, v := range s.accesses {
		for i := addressCount(f.Op(v)) - 1; i >= 0; i-- { // the source first, as the instruction may be repeated
			ref := s.ref(f.Arg(v, i))
			if plan := &plans[ref.slot]; plan.hasFields && !plan.isBlocked && !ref.varies {
				s.moveToFields(v, i, plan)
				changed = true
			}
		}
	}
	edit.MoveVariables(f, func(ptr ir.Value) []edit.SlotPart {
		plan := &plans[s.ref(ptr).slot]
		if plan.fields == ir.None || s.slotAt(ptr).ptr != ptr {
			return nil
		}
		from, to := plan.indexed.from, plan.indexed.to
		return []edit.SlotPart{
			{To: from, Ptr: plan.fields}, {From: from, To: to, Ptr: ptr, Offset: from},
			{From: to, To: s.slotAt(ptr).size, Ptr: plan.fields, Offset: to},
		}
	})
	return changed
}

func (s *splitter) mayHaveFields(ref slotRef) bool {
	slot := &s.slots[ref.slot]
	return slot.indexed && !slot.isParam && !slot.inPlace && slot.isTracked()
}

// extentAt returns the bytes that the access v may touch, if it starts at any offset from first to last.
func (s *splitter) extentAt(v ir.Value, first, last int64) extent {
	if analysis.IsBulk(s.f.Op(v)) {
		length, _ := s.f.Int(s.f.Arg(v, 2))
		return extent{first, last + length}
	}
	return extent{first, last + int64(s.w.Layout.StoreSize(analysis.AccessedType(s.f, v)))}
}

// findIndexedExtents returns a plan for each slot, or nil if none has a run-time index.
func (s *splitter) findIndexedExtents() (plans []fieldSplit) {
	f := s.f
	for _, v := range s.accesses {
		ref := s.ref(f.Arg(v, 0))
		if !ref.varies || !s.mayHaveFields(ref) {
			continue
		}
		if plans == nil {
			plans = make([]fieldSplit, len(s.slots))
			s.w.Facts.LearnAll(f, s.w.Layout, s.cfg)
		}
		first, last := s.offsetRange(f.Arg(v, 0))
		reach, plan := s.extentAt(v, first, last), &plans[ref.slot]
		if plan.indexed != (extent{}) {
			reach = extent{min(reach.from, plan.indexed.from), max(reach.to, plan.indexed.to)}
		}
		plan.indexed = reach
	}
	return plans
}

// offsetRange bounds the offset of ptr in its slot.
func (s *splitter) offsetRange(ptr ir.Value) (first, last int64) {
	const far = math.MaxInt32
	f, slot := s.f, s.slotAt(ptr)
	for steps := 0; ptr != slot.ptr; ptr, steps = f.Arg(ptr, 0), steps+1 {
		if steps > maxAlternatives {
			return 0, slot.size
		}
		if f.Op(ptr) != ir.OpPtrAdd {
			continue
		}
		step := s.w.Facts.Of(f.Arg(ptr, 1))
		if f.Flags(ptr).Has(ir.InBounds) { // both ends are in the slot
			step.Min, step.Max = max(step.Min, -slot.size), min(step.Max, slot.size)
		}
		if step.Min < -far/maxAlternatives || step.Max > far/maxAlternatives { // the sum might wrap
			return 0, slot.size
		}
		first, last = first+step.Min, last+step.Max
	}
	return max(first, 0), min(last, slot.size)
}

// moveToFields makes operand i of v point into the slot of the fields, or repeats v there, if it touches any.
func (s *splitter) moveToFields(v ir.Value, i int, plan *fieldSplit) {
	f, ref := s.f, s.ref(s.f.Arg(v, i))
	accessed := s.extentAt(v, ref.offset, ref.offset)
	if plan.indexed.contains(accessed) {
		return
	}
	if slot := s.slots[ref.slot].ptr; plan.fields == ir.None {
		plan.fields = f.Before(slot).Like(slot, f.Type(slot), f.Arg(slot, 0))
	}
	b := f.Before(v)
	if plan.indexed.overlaps(accessed) {
		v = b.Like(v, f.Type(v), slices.Clone(f.Args(v))...)
		b = f.Before(v)
	}
	f.SetArg(v, i, b.Convert(ir.OpAddrSpaceCast, s.w.Offset(b, plan.fields, ref.offset), f.Type(f.Arg(v, i))))
}
