package sroa

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// SelectElements lets tiny arrays with a run-time index become registers, where selects cost less than memory. It
// leaves accesses at constant offsets, for [Run] to promote. Unrolling may make an index constant, so it comes first.
//
//	%x = load %a[%i]    =>    %x = select (%i == 1), (load %a[1]), (load %a[0])
func SelectElements(w *pass.Worker, f *ir.Body) (changed bool) {
	s := pass.State[splitter](w)
	if s.w, s.f = w, f; !s.findSlots() || !slices.ContainsFunc(s.slots[1:], s.isTiny) {
		return false
	}
	s.scan()
	gains, loops := make([]int, len(s.slots)), w.Loops(f)
	for _, v := range s.accesses {
		for _, ptr := range f.Args(v)[:addressCount(f.Op(v))] {
			if ref := s.ref(ptr); s.isCandidate(s.slotAt(ptr)) {
				gains[ref.slot] += s.gain(v, ref) * cost.Frequency(loops.Depth(f.BlockOf(v)))
			}
		}
	}
	for _, v := range s.accesses {
		if ref := s.ref(f.Arg(v, 0)); ref.varies && gains[ref.slot] >= 0 && s.isCandidate(&s.slots[ref.slot]) {
			s.accessEachElement(v)
			changed = true
		}
	}
	return changed
}

func (s *splitter) isTiny(slot stackSlot) bool {
	return slot.size <= cost.SelectedBytes && s.f.Op(slot.ptr) == ir.OpAlloca
}

func (s *splitter) isCandidate(slot *stackSlot) bool {
	return slot.indexed && !slot.inPlace && slot.isTracked() && s.isTiny(*slot)
}

// gain returns how many instructions are saved if the access v goes to registers. If it cannot, it pins the slot.
func (s *splitter) gain(v ir.Value, ref slotRef) int {
	f := s.f
	if analysis.IsBulk(f.Op(v)) {
		length, _ := f.Int(f.Arg(v, 2))
		return cost.LocalAccess * int(length) / wordBytes
	}
	t := analysis.AccessedType(f, v)
	words := (int(s.w.Layout.StoreSize(t)) + wordBytes - 1) / wordBytes
	if !ref.varies {
		return cost.LocalAccess * words
	}
	_, stride, count := s.elements(v)
	if !t.IsScalar() || stride < int64(s.w.Layout.StoreSize(t)) || count == 0 || count > cost.SelectedElements {
		s.slots[ref.slot].inPlace = true
	}
	return (cost.LocalAccess - int(count)) * words
}

// elements returns the offsets that the indexed load or store v may have in its slot.
func (s *splitter) elements(v ir.Value) (first, stride, count int64) {
	f, slot := s.f, s.slotAt(s.f.Arg(v, 0))
	stride = int64(max(min(f.Align(v), f.Align(slot.ptr)), 1))
	address := analysis.AddressOf(f, s.w.Layout, f.Arg(v, 0))
	if step := min(address.Stride(), cost.SelectedBytes); address.Base == slot.ptr && int64(step) > stride {
		stride = int64(step)
		first = address.Offset & (stride - 1)
	}
	room := slot.size - first - int64(s.w.Layout.StoreSize(analysis.AccessedType(f, v)))
	return first, stride, max(room+stride, 0) / stride
}

func (s *splitter) accessEachElement(v ir.Value) {
	f, b, t := s.f, s.f.Before(v), analysis.AccessedType(s.f, v)
	slot, offset := s.slotAt(f.Arg(v, 0)).ptr, f.Zero(ir.I32)
	for ptr := f.Arg(v, 0); ptr != slot; ptr = f.Arg(ptr, 0) {
		if f.Op(ptr) == ir.OpPtrAdd {
			offset = b.Binary(ir.OpAdd, offset, b.Resize(ir.OpSExt, f.Arg(ptr, 1), ir.I32))
		}
	}
	first, stride, count := s.elements(v)
	loaded := ir.None
	for at := first; at < first+count*stride; at += stride {
		ptr, isMeant := s.w.Offset(b, slot, at), b.Cmp(ir.EQ, offset, f.SignedConst(ir.I32, at))
		switch element := b.Load(t, ptr, 1); {
		case f.Op(v) == ir.OpStore:
			b.Store(ptr, b.Select(isMeant, f.Arg(v, 1), element), 1)
		case loaded == ir.None:
			loaded = element
		default:
			loaded = b.Select(isMeant, element, loaded)
		}
	}
	if loaded != ir.None {
		f.Replace(v, loaded)
	}
	f.Remove(v)
}
