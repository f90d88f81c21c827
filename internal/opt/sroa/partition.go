package sroa

import (
	"cmp"
	"slices"
	"sort"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/ir"
)

// A span is the bytes of a slot that one scalar or vector access touches, or a bulk one, whose type is void.
type span struct {
	from, to int64
	slot     int32
	typ      ir.Type
}

// A piece is a part of a slot that becomes one variable.
type piece struct {
	from, to int64
	typ      ir.Type
	mixed    bool // not every access has that type and extent
	ptr      ir.Value
}

const wordBytes = cost.WordBits / 8

// cutPieces gives each slot that is being split its pieces.
func (s *splitter) cutPieces() {
	f := s.f
	s.spans, s.pieces = s.spans[:0], s.pieces[:0]
	for _, v := range s.accesses {
		if !analysis.IsBulk(f.Op(v)) {
			s.addSpans(s.ref(f.Arg(v, 0)), analysis.AccessedType(f, v))
			continue
		}
		length, _ := f.Uint(f.Arg(v, 2))
		for _, ptr := range f.Args(v)[:2] {
			s.addSpan(s.ref(ptr), int64(length), ir.Void)
		}
		s.addCopiedWords(v, int64(length))
	}
	slices.SortStableFunc(s.spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.slot, b.slot), cmp.Compare(a.from, b.from))
	})
	for rest := s.spans; len(rest) > 0; {
		n := sort.Search(len(rest), func(i int) bool { return rest[i].slot != rest[0].slot })
		s.cutSlot(&s.slots[rest[0].slot], rest[:n])
		rest = rest[n:]
	}
}

// addCopiedWords notes that a short aligned copy between a slot and other memory moves whole words. Narrow fields
// would otherwise get a load or a store each.
func (s *splitter) addCopiedWords(v ir.Value, length int64) {
	f := s.f
	if f.Op(v) == ir.OpMemSet || length > cost.WidestAccess {
		return
	}
	ref, other, align := s.ref(f.Arg(v, 0)), s.ref(f.Arg(v, 1)), f.Access(v).SourceAlign
	if !s.slots[ref.slot].split {
		ref, other, align = other, ref, f.Access(v).Align
	}
	if s.slots[other.slot].split || align < wordBytes || ref.offset%wordBytes != 0 {
		return
	}
	for at := int64(0); at+wordBytes <= length; at += wordBytes {
		if s.hasNarrowField(ref.plus(at)) {
			s.addSpan(ref.plus(at), wordBytes, ir.I32)
		}
	}
}

func (s *splitter) hasNarrowField(ref slotRef) bool {
	slot := &s.slots[ref.slot]
	if !slot.split || ref.offset < 0 || ref.offset >= slot.size {
		return false
	}
	t := s.fieldAt(s.f.ElemType(slot.ptr), uint64(ref.offset))
	return t != ir.Void && s.w.Layout.StoreSize(t) < wordBytes
}

func (r slotRef) plus(n int64) slotRef {
	r.offset += n
	return r
}

func (s *splitter) addSpans(ref slotRef, t ir.Type) {
	switch {
	case !s.slots[ref.slot].split:
	case t.IsAggregate():
		for i := range t.Len() {
			s.addSpans(ref.plus(int64(s.w.Layout.Offset(t, i))), t.Member(i))
		}
	default:
		s.addSpan(ref, int64(s.w.Layout.StoreSize(t)), t)
	}
}

// addSpan leaves out the bytes beyond the slot, which only code that never runs can touch.
func (s *splitter) addSpan(ref slotRef, size int64, t ir.Type) {
	slot := &s.slots[ref.slot]
	if from, to := max(ref.offset, 0), min(ref.offset+size, slot.size); slot.split && from < to {
		if to-from != size {
			t = ir.Void
		}
		s.spans = append(s.spans, span{from, to, ref.slot, t})
	}
}

// cutSlot cuts wherever an access starts or ends, but not inside a word that something accesses whole: to keep
// such a word in one register costs less than to pack it again and again.
func (s *splitter) cutSlot(slot *stackSlot, spans []span) {
	s.cuts = s.cuts[:0]
	for _, sp := range spans {
		s.cuts = append(s.cuts, sp.from, sp.to)
	}
	slices.Sort(s.cuts)
	s.cuts = slices.Compact(s.cuts)
	first, next := len(s.pieces), 0
	var from, covered, typed, packed int64 // the last three are how far the spans seen so far reach
	for _, cut := range s.cuts {
		if cut >= packed || cut%wordBytes == 0 {
			if from < typed {
				s.pieces = append(s.pieces, piece{from: from, to: cut})
			} else if from < covered {
				s.cutBulk(slot, from, cut)
			}
			from = cut
		}
		for ; next < len(spans) && spans[next].from == cut; next++ {
			sp := spans[next]
			covered = max(covered, sp.to)
			if sp.typ != ir.Void {
				typed = max(typed, sp.to)
			}
			if size := sp.to - cut; sp.typ != ir.Void && size <= packedBytes(sp.typ) && cut%size == 0 {
				packed = max(packed, sp.to)
			}
		}
	}
	slot.pieces = s.pieces[first:]
	for _, sp := range spans {
		s.noteType(slot.overlapping(sp.from, sp.to), sp)
	}
	s.allocatePieces(slot)
}

// packedBytes returns the size up to which a value of type t is kept whole although parts of it are accessed.
func packedBytes(t ir.Type) int64 {
	if t.IsVector() {
		return wordBytes
	}
	return 2 * wordBytes
}

// cutBulk cuts bytes that are only copied or filled: into the fields that the slot declares, or else into words.
func (s *splitter) cutBulk(slot *stackSlot, from, to int64) {
	for from < to {
		t := s.fieldAt(s.f.ElemType(slot.ptr), uint64(from))
		size := int64(s.w.Layout.StoreSize(t))
		if size < wordBytes || size > to-from || !s.fillsBytes(t) {
			t, size = ir.Void, int64(min(max(s.f.Align(slot.ptr), wordBytes), 2*wordBytes))
			for from%size != 0 || size > to-from {
				size /= 2
			}
		}
		s.pieces = append(s.pieces, piece{from: from, to: from + size, typ: t})
		from += size
	}
}

// fieldAt returns the scalar or vector that starts at offset in t, or void.
func (s *splitter) fieldAt(t ir.Type, offset uint64) ir.Type {
	for t.IsAggregate() && t.Len() > 0 {
		i := sort.Search(t.Len(), func(i int) bool { return s.w.Layout.Offset(t, i) > offset }) - 1
		t, offset = t.Member(i), offset-s.w.Layout.Offset(t, i)
	}
	if offset != 0 || t.IsAggregate() {
		return ir.Void
	}
	return t
}

// fillsBytes reports whether a scalar or vector type keeps every bit of the bytes that it is stored in.
func (s *splitter) fillsBytes(t ir.Type) bool { return s.w.Layout.Bits(t)%8 == 0 }

func (slot *stackSlot) overlapping(from, to int64) []piece {
	pieces := slot.pieces[sort.Search(len(slot.pieces), func(i int) bool { return slot.pieces[i].to > from }):]
	return pieces[:sort.Search(len(pieces), func(i int) bool { return pieces[i].from >= to })]
}

// noteType gives pieces the type in which sp accesses them. Pointers win, as they say more than their bits.
func (s *splitter) noteType(pieces []piece, sp span) {
	for i := range pieces {
		p, t := &pieces[i], sp.typ
		if t.IsVector() && int64(s.w.Layout.Bits(t.Elem())) == 8*(p.to-p.from) {
			t = t.Elem()
		} else if p.from != sp.from || p.to != sp.to {
			t = ir.Void
		}
		p.mixed = p.mixed || t == ir.Void || p.typ != ir.Void && p.typ != t
		if p.typ == ir.Void || t.IsPointer() && !p.typ.IsPointer() {
			p.typ = t
		}
	}
}

func (s *splitter) allocatePieces(slot *stackSlot) {
	f, b := s.f, s.f.Before(slot.ptr)
	for i := range slot.pieces {
		p := &slot.pieces[i]
		if p.typ == ir.Void || p.mixed && !s.fillsBytes(p.typ) {
			p.typ = bytesType(p.to - p.from)
		}
		p.ptr = b.Alloca(f.Type(slot.ptr), p.typ, f.Const(ir.I32, 1), 1)
		s.whole = append(s.whole, p.ptr)
	}
}

func bytesType(n int64) ir.Type { return ir.Int(int(8 * n)) }

// partsOf says where the bytes of a slot have gone, if it is being split.
func (s *splitter) partsOf(ptr ir.Value) (parts []edit.SlotPart) {
	if slot := s.slotAt(ptr); slot.ptr == ptr {
		for _, p := range slot.pieces {
			parts = append(parts, edit.SlotPart{From: p.from, To: p.to, Ptr: p.ptr})
		}
	}
	return parts
}
