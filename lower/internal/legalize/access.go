package legalize

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/dense"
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
	pieces := r.pieces
	whole := l.assemble(t, r.take)
	if l.f.Align(v) < l.layout.StoreSize(l.accessUnit(t)) && l.layout.Bits(t)%8 == 0 {
		l.loaded = dense.Extend(l.loaded, int(whole)+1)
		l.loaded[whole] = slices.Clone(pieces)
	}
	return whole
}

// splitStore stores the last piece first, as apply computes it first.
func (l *legalizer) splitStore(v ir.Value) ir.Value {
	l.cutStore(v)
	for _, piece := range slices.Backward(l.pieces) {
		if l.f.Op(piece.value) != ir.OpUndef || !l.f.IsPlain(v) {
			l.accessAt(v, piece.offset, ir.Void, piece.value)
		}
		l.checkGrowth()
	}
	return ir.None
}

// A piece is what one of the stores that replace another writes.
type piece struct {
	offset uint64
	value  ir.Value
}

func (l *legalizer) cutStore(v ir.Value) {
	x := l.f.Arg(v, 1)
	t := l.f.Type(x)
	l.pieces = l.pieces[:0]
	if t.IsAggregate() {
		for i, member := range l.members(x) {
			l.pieces = append(l.pieces, piece{l.layout.Offset(t, i), member})
		}
		return
	}
	r, unit := bitReader{legalizer: l, pieces: l.bitsOf(x)}, l.accessUnit(t)
	for offset, chunk := range l.chunks(v, t) {
		value := l.assemble(chunk, func(register ir.Type) ir.Value {
			if register == chunk {
				return r.take(chunk)
			}
			return l.cast(r.take(unit), register)
		})
		l.pieces = append(l.pieces, piece{offset, value})
		l.checkGrowth()
	}
}

// bitsOf is like flatten, but gives a value that was loaded in small pieces as those. A misaligned copy then needs no
// arithmetic.
func (l *legalizer) bitsOf(x ir.Value) []ir.Value {
	if int(x) < len(l.loaded) && l.loaded[x] != nil {
		return l.loaded[x]
	}
	return l.flatten(x)
}

func (l *legalizer) narrowAlloca(v ir.Value) ir.Value {
	return l.Like(v, l.f.Type(v), l.zext(l.f.Arg(v, 0), ir.I64))
}
