// Package sroa is scalar replacement of aggregates: it turns stack slots into SSA values.
//
//	%s = alloca { i32, float }
//	store i32 %n, ptr %s          =>    (nothing)
//	%x = load i32, ptr %s               %x is %n
package sroa

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// splitter takes stack slots apart into pieces that registers can hold.
type splitter struct {
	w   *pass.Worker
	f   *ir.Body
	cfg *ir.CFG

	slots    []stackSlot // from 1
	refs     []slotRef   // by Value
	accesses []ir.Value  // the instructions that read or write a slot
	merges   []ir.Value  // the phis and selects of pointers
	choices  []ir.Value  // the loads through one of those
	whole    []ir.Value  // the slots and pieces to promote

	spans  []span
	cuts   []int64
	pieces []piece
	parts  []ir.Value
}

// A stackSlot is an alloca of fixed size, or a byval parameter, with a summary of its uses.
type stackSlot struct {
	ptr     ir.Value
	size    int64
	typ     ir.Type // of its loads and stores, while they agree
	writes  int
	writer  ir.Value // the last of them
	read    bool
	mixed   bool // accessed in part, in bulk, through another pointer or in several types
	inPlace bool // read or written in a way that needs it in memory
	passed  bool // read by a call
	escapes bool
	pieces  []piece // if it is being split
	split   bool
}

// A slotRef says where a pointer points.
type slotRef struct {
	offset int64
	slot   int32
	varies bool
}

const (
	// maxSplitRounds bounds how many levels of slots that hold pointers to slots are undone.
	maxSplitRounds = 12
	// maxSpan is the most bytes that one access may move and still become registers.
	maxSpan = 1024
)

// Run turns stack slots into values, piece by piece. It also removes slots that nothing reads, and reads
// the original in place of a slot that is only a copy of memory that never changes.
func Run(w *pass.Worker, f *ir.Body) {
	s := pass.State[splitter](w)
	s.w, s.f = w, f
	for round := 0; round < maxSplitRounds && s.findSlots(); round++ {
		s.cfg = edit.Prune(w, f)
		s.scan()
		if !s.dropCopies() && !s.promoteAll() && !s.loadBeforeChoosing() {
			return
		}
		edit.RemoveDead(w, f)
	}
}

func (s *splitter) findSlots() bool {
	f := s.f
	s.slots = append(s.slots[:0], stackSlot{})
	for v := range f.Instrs(ir.Entry) {
		if analysis.IsStaticAlloca(f, v) {
			s.slots = append(s.slots, stackSlot{ptr: v, size: int64(s.w.Layout.Size(f.ElemType(v)))})
		}
	}
	if len(s.slots) == 1 {
		return false
	}
	for i := range f.NumParams() {
		if p := f.Owner().Param(i); p.Attrs.Has(ir.ByVal) {
			s.slots = append(s.slots, stackSlot{ptr: f.Param(i), size: int64(s.w.Layout.Size(p.Pointee)), inPlace: true})
		}
	}
	s.refs = dense.Reset(s.refs, f.NumValues())
	for i, slot := range s.slots[1:] {
		s.refs[slot.ptr].slot = int32(i + 1)
	}
	return true
}

func (s *splitter) ref(ptr ir.Value) slotRef {
	if int(ptr) >= len(s.refs) {
		return slotRef{}
	}
	return s.refs[ptr]
}

// slotAt returns the slot that ptr points into. The one numbered 0 stands for all other memory.
func (s *splitter) slotAt(ptr ir.Value) *stackSlot { return &s.slots[s.ref(ptr).slot] }

// scan follows the pointers to slots, and sums up their uses.
func (s *splitter) scan() {
	f := s.f
	s.accesses, s.merges, s.choices = s.accesses[:0], s.merges[:0], s.choices[:0]
	for _, b := range s.cfg.Order() {
		for v := range f.Instrs(b) {
			if isChoice(f.Op(v)) && f.Type(v).IsPointer() {
				s.merges = append(s.merges, v) // the operands of a phi may come later
				continue
			}
			if f.Op(v) == ir.OpLoad && s.ref(f.Arg(v, 0)).slot == 0 {
				s.noteChoice(v)
			}
			accesses := false
			for i, arg := range f.Args(v) {
				if ref := s.refs[arg]; ref.slot != 0 && s.noteUse(v, i, ref) {
					accesses = true
				}
			}
			if accesses {
				s.accesses = append(s.accesses, v)
			}
		}
	}
	for _, merge := range s.merges {
		for _, arg := range f.Args(merge) {
			s.slotAt(arg).escapes = true
		}
	}
}

// noteUse records that operand i of v points into a slot, and reports whether v accesses it.
func (s *splitter) noteUse(v ir.Value, i int, ref slotRef) bool {
	f, slot := s.f, &s.slots[ref.slot]
	switch op := f.Op(v); {
	case op == ir.OpPtrAdd || op == ir.OpAddrSpaceCast:
		if op == ir.OpPtrAdd {
			n, fixed := f.Int(f.Arg(v, 1))
			ref.offset += n
			ref.varies = ref.varies || !fixed || ref.offset != int64(int32(ref.offset))
		}
		s.refs[v], slot.mixed = ref, true
	case op == ir.OpCall && i < f.NumArgs(v)-1 && analysis.ArgAttrs(f, v, i).Has(ir.NoWrite|ir.NoCapture):
		slot.read, slot.inPlace, slot.passed = true, true, true
	case !op.HasAccess() || !f.IsPlain(v) || op == ir.OpStore && i == 1:
		slot.escapes = true
	default:
		if op == ir.OpLoad || i == 1 {
			slot.read = true
		} else {
			slot.writes, slot.writer = slot.writes+1, v
		}
		s.noteExtent(v, slot, ref)
		return true
	}
	return false
}

func (s *splitter) noteExtent(v ir.Value, slot *stackSlot, ref slotRef) {
	if analysis.IsBulk(s.f.Op(v)) {
		length, fixed := s.f.Uint(s.f.Arg(v, 2))
		slot.mixed, slot.inPlace = true, slot.inPlace || ref.varies || !fixed || length > maxSpan
		return
	}
	t := analysis.AccessedType(s.f, v)
	if !t.IsScalar() && (t.Weight() > maxSpan || s.w.Layout.StoreSize(t) > maxSpan) || ref.varies {
		slot.inPlace = true
	}
	slot.mixed = slot.mixed || slot.typ != ir.Void && slot.typ != t || t.IsAggregate()
	slot.typ = t
}

// dropCopies removes the writes to slots that nothing reads, and to those whose original can be read in their place.
func (s *splitter) dropCopies() bool {
	f, changed := s.f, false
	isUnread := func(slot *stackSlot) bool { return !slot.read && !slot.escapes && f.Op(slot.ptr) == ir.OpAlloca }
	var bounds []uint64 // by slot: the alignment of the original that replaces it
	for i := range s.slots {
		if align := s.originalAlign(&s.slots[i]); align != 0 {
			bounds = dense.Extend(bounds, len(s.slots))
			bounds[i] = align
		}
	}
	for _, v := range s.accesses {
		if slot := s.slotAt(f.Arg(v, 0)); f.Op(v) != ir.OpLoad && slot.inPlace && isUnread(slot) {
			f.Remove(v)
			changed = true
		} else if bounds != nil {
			s.limitAlignment(v, bounds)
		}
	}
	for i, bound := range bounds {
		if bound != 0 {
			s.readOriginal(&s.slots[i])
			changed = true
		}
	}
	return changed
}

// originalAlign returns the alignment of the memory that slot is a whole copy of, if that never changes. Else it is 0.
func (s *splitter) originalAlign(slot *stackSlot) uint64 {
	f, fill := s.f, slot.writer
	if slot.writes != 1 || slot.escapes || !slot.read || f.Op(slot.ptr) != ir.OpAlloca ||
		f.Op(fill) != ir.OpMemCpy && f.Op(fill) != ir.OpMemMove {
		return 0
	}
	if length, _ := f.Uint(f.Arg(fill, 2)); int64(length) != slot.size || s.ref(f.Arg(fill, 0)).varies {
		return 0
	}
	base, offset := analysis.StripConstantOffsets(f, f.Arg(fill, 1))
	align := f.Access(fill).SourceAlign
	switch original := s.slotAt(base); {
	case f.Op(base) == ir.OpGlobal && fold.IsFixed(f.Global(base)):
		align = max(align, datalayout.AlignAt(max(f.Global(base).Align(), 1), uint64(offset)))
	case f.Op(base) != ir.OpParam || original.ptr != base || original.writes > 0 || original.escapes:
		return 0
	}
	if f.Type(slot.ptr) != ir.Ptr || slot.passed && align < f.Align(slot.ptr) {
		return 0
	}
	return align
}

func (s *splitter) limitAlignment(v ir.Value, bounds []uint64) {
	f, access := s.f, s.f.Access(v)
	if f.Op(v) == ir.OpLoad {
		if bound := bounds[s.ref(f.Arg(v, 0)).slot]; bound != 0 {
			f.SetAlign(v, min(access.Align, bound))
		}
	} else if bound := bounds[s.ref(f.Arg(v, 1)).slot]; bound != 0 {
		access.SourceAlign = min(access.SourceAlign, bound)
		f.SetAccess(v, access)
	}
}

func (s *splitter) readOriginal(slot *stackSlot) {
	f, b := s.f, s.f.Before(slot.ptr)
	base, offset := analysis.StripConstantOffsets(f, f.Arg(slot.writer, 1))
	f.Remove(slot.writer)
	f.Replace(slot.ptr, s.w.Offset(b, b.Convert(ir.OpAddrSpaceCast, base, ir.Ptr), offset))
}

// promoteAll makes values of the slots that need not be in memory, and reports whether there were any.
func (s *splitter) promoteAll() bool {
	s.whole = s.whole[:0]
	anySplit := false
	for i := 1; i < len(s.slots); i++ {
		switch slot := &s.slots[i]; {
		case slot.escapes || slot.inPlace:
		case slot.mixed:
			slot.split, anySplit = true, true
		default:
			s.whole = append(s.whole, slot.ptr)
		}
	}
	if anySplit {
		s.cutPieces()
		for _, v := range s.accesses {
			s.rewriteAccess(v)
		}
	}
	return len(s.whole) > 0 && edit.Promote(s.w, s.f, s.whole) || anySplit
}
