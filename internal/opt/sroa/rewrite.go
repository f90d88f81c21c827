package sroa

import (
	"bytes"
	"math/big"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// rewriteAccess makes v access the pieces of the slots that are being split.
func (s *splitter) rewriteAccess(v ir.Value) {
	f, b := s.f, s.f.Before(v)
	op, ref := f.Op(v), s.ref(f.Arg(v, 0))
	switch {
	case (op == ir.OpMemCpy || op == ir.OpMemMove) && (s.slots[ref.slot].split || s.slotAt(f.Arg(v, 1)).split):
		s.copyPieces(b, v)
	case !s.slots[ref.slot].split:
		return
	case op == ir.OpLoad:
		f.Replace(v, s.read(b, ref, f.Type(v)))
	case op == ir.OpStore:
		s.write(b, ref, f.Arg(v, 1))
	default:
		s.eachPart(v, ref, func(offset int64, t ir.Type) {
			s.write(b, ref.plus(offset), s.repeatByte(b, f.Arg(v, 1), t))
		})
	}
	f.Remove(v)
}

// eachPart calls visit for each piece that the bulk access v at ref touches, with the offset from ref.
func (s *splitter) eachPart(v ir.Value, ref slotRef, visit func(offset int64, t ir.Type)) {
	length, _ := s.f.Int(s.f.Arg(v, 2))
	if length == 0 {
		return
	}
	for _, p := range s.slots[ref.slot].overlapping(ref.offset, ref.offset+length) {
		from, to := max(p.from, ref.offset), min(p.to, ref.offset+length)
		if to-from != p.to-p.from {
			p.typ = bytesType(to - from)
		}
		visit(from-ref.offset, p.typ)
	}
}

// copyPieces reads everything before it writes anything, so the two ends may overlap.
func (s *splitter) copyPieces(b ir.Builder, v ir.Value) {
	f, access := s.f, s.f.Access(v)
	to, from := f.Arg(v, 0), f.Arg(v, 1)
	guide := s.ref(to)
	if !s.slotAt(to).split {
		guide = s.ref(from)
	}
	s.parts = s.parts[:0]
	s.eachPart(v, guide, func(offset int64, t ir.Type) {
		if s.slotAt(from).split {
			s.parts = append(s.parts, s.read(b, s.ref(from).plus(offset), t))
		} else {
			align := datalayout.AlignAt(access.SourceAlign, uint64(offset))
			s.parts = append(s.parts, b.Load(t, s.w.Offset(b, from, offset), align))
		}
	})
	parts := s.parts
	s.eachPart(v, guide, func(offset int64, _ ir.Type) {
		if s.slotAt(to).split {
			s.write(b, guide.plus(offset), parts[0])
		} else {
			b.Store(s.w.Offset(b, to, offset), parts[0], datalayout.AlignAt(access.Align, uint64(offset)))
		}
		parts = parts[1:]
	})
}

func (s *splitter) repeatByte(b ir.Builder, x ir.Value, t ir.Type) ir.Value {
	if s.f.IsZero(x) {
		return s.f.Zero(t)
	}
	size := s.w.Layout.StoreSize(t)
	wide, ones := bytesType(int64(size)), new(big.Int).SetBytes(bytes.Repeat([]byte{1}, int(size)))
	return s.fromBits(b, b.Binary(ir.OpMul, b.Convert(ir.OpZExt, x, wide), s.f.BigConst(wide, ones)), t)
}

// toBits returns the bytes in which x is stored, as one integer.
func (s *splitter) toBits(b ir.Builder, x ir.Value) ir.Value {
	t, layout := s.f.Type(x), s.w.Layout
	if t.Scalar().IsPointer() {
		x = b.Convert(ir.OpPtrToInt, x, layout.IntPtr(t))
	}
	return b.Convert(ir.OpZExt, b.Convert(ir.OpBitcast, x, ir.Int(layout.Bits(t))), bytesType(int64(layout.StoreSize(t))))
}

// fromBits returns the value of type t that is stored in the low bytes of the integer x.
func (s *splitter) fromBits(b ir.Builder, x ir.Value, t ir.Type) ir.Value {
	x = b.Resize(ir.OpZExt, x, ir.Int(s.w.Layout.Bits(t)))
	if t.Scalar().IsPointer() {
		return b.Convert(ir.OpIntToPtr, b.Convert(ir.OpBitcast, x, s.w.Layout.IntPtr(t)), t)
	}
	return b.Convert(ir.OpBitcast, x, t)
}

// reinterpret returns what a load of type t finds where x, of the same size, was stored.
func (s *splitter) reinterpret(b ir.Builder, x ir.Value, t ir.Type) ir.Value {
	from := s.f.Type(x)
	if from == t || !from.Scalar().IsPointer() && !t.Scalar().IsPointer() && s.w.Layout.Bits(from) == s.w.Layout.Bits(t) {
		return b.Convert(ir.OpBitcast, x, t)
	}
	return s.fromBits(b, s.toBits(b, x), t)
}

// touched returns the pieces that an access of type t at ref overlaps, and the type in which to take the access
// apart: void if it is exactly one piece or goes by shifts, else an aggregate or a vector.
func (s *splitter) touched(ref slotRef, t ir.Type) ([]piece, ir.Type) {
	if t.IsAggregate() {
		return nil, t
	}
	size := int64(s.w.Layout.StoreSize(t))
	pieces := s.slots[ref.slot].overlapping(ref.offset, ref.offset+size)
	if len(pieces) < 2 || t.IsScalar() && size <= 2*wordBytes {
		return pieces, ir.Void
	}
	each := size / int64(len(pieces))
	uneven := slices.ContainsFunc(pieces, func(p piece) bool { return p.to-p.from != each })
	hasLanes := t.IsVector() && s.fillsBytes(t.Elem())
	switch {
	case !uneven && each*int64(len(pieces)) == size && !(hasLanes && t.Len() == len(pieces)):
		return pieces, ir.Vector(len(pieces), bytesType(each))
	case hasLanes:
		return pieces, t
	}
	return pieces, ir.Void
}

// laneWithin returns the lane of the vector p that an access of type t at offset is.
func (s *splitter) laneWithin(p piece, offset int64, t ir.Type) (int, bool) {
	size := int64(s.w.Layout.StoreSize(t))
	return int((offset - p.from) / size), p.typ.IsVector() && int64(s.w.Layout.Bits(p.typ.Elem())) == 8*size &&
		offset >= p.from && (offset-p.from)%size == 0
}

func (s *splitter) read(b ir.Builder, ref slotRef, t ir.Type) ir.Value {
	pieces, shape := s.touched(ref, t)
	if shape != ir.Void {
		members := make([]ir.Value, shape.Len())
		for i := range members {
			members[i] = s.read(b, ref.plus(int64(s.w.Layout.Offset(shape, i))), shape.Member(i))
		}
		return s.reinterpret(b, b.Build(shape, members...), t)
	}
	size, bits := int64(s.w.Layout.StoreSize(t)), ir.None
	for _, p := range pieces {
		x := b.Load(p.typ, p.ptr, 1)
		if p.from == ref.offset && p.to == ref.offset+size {
			return s.reinterpret(b, x, t)
		}
		if lane, ok := s.laneWithin(p, ref.offset, t); ok {
			return s.reinterpret(b, b.Extract(x, lane), t)
		}
		if x = moveBytes(b, s.toBits(b, x), p.from-ref.offset, bytesType(size)); bits != ir.None {
			x = b.Binary(ir.OpOr, bits, x)
		}
		bits = x
	}
	if bits == ir.None {
		return s.f.Undef(t)
	}
	return s.fromBits(b, bits, t)
}

func (s *splitter) write(b ir.Builder, ref slotRef, x ir.Value) {
	t := s.f.Type(x)
	pieces, shape := s.touched(ref, t)
	if shape != ir.Void {
		x = s.reinterpret(b, x, shape)
		for i := range shape.Len() {
			s.write(b, ref.plus(int64(s.w.Layout.Offset(shape, i))), b.Extract(x, i))
		}
		return
	}
	for _, p := range pieces {
		b.Store(p.ptr, s.overwritten(b, p, ref.offset, x), 1)
	}
}

// overwritten returns what p holds once x is stored at offset.
func (s *splitter) overwritten(b ir.Builder, p piece, offset int64, x ir.Value) ir.Value {
	f, t := s.f, s.f.Type(x)
	end, whole := offset+int64(s.w.Layout.StoreSize(t)), bytesType(p.to-p.from)
	if p.from == offset && p.to == end {
		return s.reinterpret(b, x, p.typ)
	}
	if lane, ok := s.laneWithin(p, offset, t); ok {
		return b.Insert(b.Load(p.typ, p.ptr, 1), s.reinterpret(b, x, p.typ.Elem()), lane)
	}
	bits := moveBytes(b, s.toBits(b, x), offset-p.from, whole)
	if offset > p.from || end < p.to {
		written := moveBytes(b, f.SignedConst(bytesType(end-offset), -1), offset-p.from, whole)
		kept := b.Binary(ir.OpAnd, s.toBits(b, b.Load(p.typ, p.ptr, 1)), b.BinaryConst(ir.OpXor, written, -1))
		bits = b.Binary(ir.OpOr, kept, bits)
	}
	return s.fromBits(b, bits, p.typ)
}

// moveBytes returns the integer x as the type t, moved up by n bytes, or down if n is negative.
func moveBytes(b ir.Builder, x ir.Value, n int64, t ir.Type) ir.Value {
	if n < 0 {
		x = b.BinaryConst(ir.OpLShr, x, -8*n)
	}
	if x = b.Resize(ir.OpZExt, x, t); n > 0 {
		x = b.BinaryConst(ir.OpShl, x, 8*n)
	}
	return x
}
