// Package sroa is scalar replacement of aggregates: it turns stack slots into SSA values.
//
//	%s = alloca { i32, float }
//	store i32 %n, ptr %s          =>    (nothing)
//	%x = load i32, ptr %s               %x is %n
package sroa

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// splitter takes stack slots apart into pieces that registers can hold.
type splitter struct {
	w         *pass.Worker
	f         *ir.Body
	cfg       *ir.CFG
	newBlocks ir.Block // the first that cfg does not know

	slots    []stackSlot // from 1
	refs     []slotRef   // by Value
	accesses []ir.Value  // the instructions that read or write a slot
	merges   []ir.Value  // the phis and selects of pointers
	choices  []ir.Value  // the accesses through one of those
	facts    []ir.Value  // the lifetime markers of slots, and the assumptions about them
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
	isParam bool
	typ     ir.Type // of its loads and stores, while they agree
	writes  int
	writer  ir.Value // the last of them
	read    bool
	mixed   bool // accessed in part, in bulk, through another pointer or in several types
	inPlace bool // read or written in a way that needs it in memory
	passed  bool // read by a call
	indexed bool // loaded or stored at an offset that is not constant
	escapes bool
	chosen  bool    // a phi or a select may give a pointer to it
	pieces  []piece // if it is being split
	split   bool
}

// isPinned reports whether slot needs memory for another reason than a phi or a select.
func (slot *stackSlot) isPinned() bool { return slot.escapes || slot.inPlace || slot.indexed }

func (slot *stackSlot) needsMemory() bool { return slot.isParam || slot.isPinned() || slot.chosen }

// isTracked reports whether all accesses to slot are known.
func (slot *stackSlot) isTracked() bool { return !slot.escapes && !slot.chosen }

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
		s.scan()
		if !s.dropCopies() && !s.copyWrittenParams() && !s.promoteAll() &&
			!s.loadBeforeChoosing() && !s.accessEachChoice() {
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
	hasWork := len(s.slots) > 1
	for i := range f.NumParams() {
		if p := f.Owner().Param(i); p.Attrs.Has(ir.ByVal) {
			s.slots = append(s.slots, stackSlot{ptr: f.Param(i), size: int64(s.w.Layout.Size(p.Pointee)), isParam: true})
			hasWork = hasWork || !p.Attrs.Has(ir.NoWrite)
		}
	}
	if !hasWork {
		return false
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
	s.cfg, s.newBlocks = edit.Prune(s.w, f), ir.Block(f.NumBlocks())
	s.accesses, s.merges, s.choices, s.facts = s.accesses[:0], s.merges[:0], s.choices[:0], s.facts[:0]
	for _, b := range s.cfg.Order() {
		for v := range f.Instrs(b) {
			if isChoice(f.Op(v)) && f.Type(v).IsPointer() {
				s.merges = append(s.merges, v) // the operands of a phi may come later
				continue
			}
			if f.Op(v).HasAccess() && len(s.merges) > 0 {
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
			s.slotAt(arg).chosen = true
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
	case analysis.IsFact(f, v):
		s.facts = append(s.facts, v)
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
	if !t.IsScalar() && (t.Weight() > maxSpan || s.w.Layout.StoreSize(t) > maxSpan) {
		slot.inPlace = true
	}
	slot.indexed = slot.indexed || ref.varies
	slot.mixed = slot.mixed || slot.typ != ir.Void && slot.typ != t || t.IsAggregate()
	slot.typ = t
}

// promoteAll makes values of the slots that need not be in memory, and reports whether there were any.
func (s *splitter) promoteAll() bool {
	s.whole = s.whole[:0]
	anySplit := false
	for i := 1; i < len(s.slots); i++ {
		switch slot := &s.slots[i]; {
		case slot.needsMemory():
		case slot.mixed:
			slot.split, anySplit = true, true
		default:
			s.whole = append(s.whole, slot.ptr)
		}
	}
	if anySplit {
		s.cutPieces()
		edit.MoveVariables(s.f, s.partsOf)
		for _, v := range s.accesses {
			s.rewriteAccess(v)
		}
	}
	for _, v := range s.facts {
		s.rewriteFact(v)
	}
	return len(s.whole) > 0 && edit.Promote(s.w, s.f, s.whole) || anySplit
}

// rewriteFact removes a fact about a slot that is being promoted. The start of a lifetime becomes stores of undef, so
// that a loop does not carry the old contents into its next iteration.
func (s *splitter) rewriteFact(v ir.Value) {
	f, slot := s.f, s.slotAt(s.f.Arg(v, 0))
	if f.BlockOf(v) == ir.NoBlock || slot.needsMemory() {
		return
	}
	if intrinsic.Of(f, v).ID == intrinsic.LifetimeStart && f.BlockOf(v) != ir.Entry {
		for _, p := range slot.pieces {
			f.Before(v).Store(p.ptr, f.Undef(p.typ), 1)
		}
		if !slot.split && slot.typ != ir.Void {
			f.Before(v).Store(slot.ptr, f.Undef(slot.typ), 1)
		}
	}
	f.Remove(v)
}
