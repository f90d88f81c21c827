package legalize

import (
	"iter"
	"math/bits"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// widestAccess returns how many bytes one instruction can move through the pointer type ptr.
func widestAccess(target *nvptx.Target, ptr ir.Type) uint64 {
	if ptr.Space() == nvptx.Global && target.Has(100, 88) {
		return 32
	}
	return 16
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }

// floorPowerOfTwo returns the largest power of two that is at most n.
func floorPowerOfTwo(n uint64) uint64 { return 1 << (bits.Len64(n) - 1) }

// isLegalAccess reports whether one instruction does the load or store v of a value of type t.
func (l *legalizer) isLegalAccess(v ir.Value, t ir.Type) bool {
	if t.IsAggregate() {
		return false
	}
	width := l.layout.Bits(t)
	if width < 8 || !isPowerOfTwo(width) || l.f.Align(v) < uint64(width/8) {
		return false
	}
	if isRegister(t) {
		return true
	}
	if !t.IsVector() {
		return l.f.Access(v).Order != ir.NotAtomic
	}
	lane := width / t.Len()
	return t.Len() > 1 && (lane == 32 || lane == 64) && uint64(width/8) <= widestAccess(l.target, l.f.Type(l.f.Arg(v, 0)))
}

// accessUnit returns the register type in which the scalar or vector type t travels to and from memory.
func (l *legalizer) accessUnit(t ir.Type) ir.Type {
	switch width := l.layout.Bits(t.Scalar()); {
	case width == 32 || width == 64:
		return t.Scalar()
	case !t.IsVector() || width > 64:
		return ir.I64
	case width == 8 || width == 16:
		return ir.Vector(32/width, t.Elem())
	}
	return ir.I32
}

// chunks yields the offsets and types of the widest legal accesses that between them do v, on a value of type t.
func (l *legalizer) chunks(v ir.Value, t ir.Type) iter.Seq2[uint64, ir.Type] {
	return func(yield func(uint64, ir.Type) bool) {
		unit, total := l.accessUnit(t), l.layout.StoreSize(t)
		unitSize, widest := l.layout.StoreSize(unit), widestAccess(l.target, l.f.Type(l.f.Arg(v, 0)))
		for offset := uint64(0); offset < total; {
			size, chunk := min(floorPowerOfTwo(total-offset), l.f.Align(v), widest), unit
			switch {
			case size < unitSize:
				chunk = ir.Int(8 * int(size))
			case size > unitSize && unit.IsVector():
				chunk = ir.Vector(int(size/unitSize), ir.I32)
			case size > unitSize:
				chunk = ir.Vector(int(size/unitSize), unit)
			}
			if !yield(offset, chunk) {
				return
			}
			offset += size
		}
	}
}

// accessAt adds a copy of the load or store v that lies offset bytes further on. A store is given its value.
func (l *legalizer) accessAt(v ir.Value, offset uint64, t ir.Type, value ir.Value) ir.Value {
	args := [2]ir.Value{l.offset(l.f.Arg(v, 0), offset), value}
	part := l.Like(v, t, args[:l.f.NumArgs(v)]...)
	l.f.SetAlign(part, datalayout.AlignAt(l.f.Align(v), offset))
	return part
}

func (l *legalizer) splitLoad(v ir.Value) ir.Value {
	t := l.f.Type(v)
	if t.IsAggregate() {
		members := l.scratch(t.Len())
		for i := range members {
			members[i] = l.accessAt(v, l.layout.Offset(t, i), t.Member(i), ir.None)
		}
		return l.build(t, members...)
	}
	r := bitReader{legalizer: l, pieces: l.scratch(int(l.layout.StoreSize(t)))[:0]}
	for offset, chunk := range l.chunks(v, t) {
		r.pieces = l.appendRegisters(r.pieces, l.accessAt(v, offset, chunk, ir.None))
		l.checkGrowth()
	}
	return l.assemble(t, r.take)
}

func (l *legalizer) splitStore(v ir.Value) ir.Value {
	f := l.f
	x := f.Arg(v, 1)
	t := f.Type(x)
	store := func(offset uint64, part ir.Value) {
		if f.Op(part) != ir.OpUndef || !f.IsPlain(v) {
			l.accessAt(v, offset, ir.Void, part)
		}
		l.checkGrowth()
	}
	if t.IsAggregate() {
		for i, member := range l.members(x) {
			store(l.layout.Offset(t, i), member)
		}
		return ir.None
	}
	r, unit := bitReader{legalizer: l, pieces: l.flatten(x)}, l.accessUnit(t)
	for offset, chunk := range l.chunks(v, t) {
		if isRegister(chunk) {
			store(offset, r.take(chunk))
		} else {
			store(offset, l.assemble(chunk, func(lane ir.Type) ir.Value { return l.cast(r.take(unit), lane) }))
		}
	}
	return ir.None
}

func (l *legalizer) narrowAlloca(v ir.Value) ir.Value {
	return l.Like(v, l.f.Type(v), l.zext(l.f.Arg(v, 0), ir.I64))
}
