package simplify

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// rotation recognises x | y as a rotation of a word or a double word.
func (s *simplifier) rotation(x, y ir.Value) ir.Value {
	t := s.f.Type(x)
	a, left, isLeft := s.match(x, ir.OpShl)
	b, right, isRight := s.match(y, ir.OpLShr)
	if !isLeft || !isRight || a != b || t != ir.I32 && t != ir.I64 {
		return ir.None
	}
	switch {
	case s.complements(left, right):
		return s.emit(s.b.Op(ir.OpFShl, t, 0, a, a, s.unmasked(left)))
	case s.complements(right, left):
		return s.emit(s.b.Op(ir.OpFShr, t, 0, a, a, s.unmasked(right)))
	}
	return ir.None
}

// complements reports whether the shift amount other is minus amount, modulo the width.
func (s *simplifier) complements(amount, other ir.Value) bool {
	f, width := s.f, int64(s.f.Type(amount).Bits())
	if m, ok := f.Int(amount); ok {
		n, ok := f.Int(other)
		return ok && m > 0 && n > 0 && m+n == width
	}
	from, negated, _ := s.match(s.unmasked(other), ir.OpSub)
	n, ok := f.Int(from)
	return ok && n%width == 0 && s.unmasked(negated) == s.unmasked(amount)
}

// unmasked strips the reduction of a shift amount modulo the width.
func (s *simplifier) unmasked(amount ir.Value) ir.Value {
	x, mask, ok := s.matchConst(amount, ir.OpAnd)
	return either(ok && mask == int64(s.f.Type(amount).Bits()-1), x, amount)
}

// A byteMap says, one byte to a byte, from which byte of a source each byte of a value comes: 1 for the lowest,
// or 0 where the value has zero.
type byteMap uint64

const (
	bytesInOrder  byteMap = 0x0807060504030201
	bytesReversed byteMap = 0x0102030405060708
)

func (m byteMap) cut(bits int) byteMap { return m & (1<<bits - 1) }

// byteOrder recognises a tree of shifts, masks and ors that gives the bytes of one value, in order or reversed.
func (s *simplifier) byteOrder(v ir.Value) ir.Value {
	const mostSteps = 40
	t, steps := s.f.Type(v), mostSteps
	if t != ir.I16 && t != ir.I32 && t != ir.I64 {
		return ir.None
	}
	switch source, m := s.traceBytes(v, &steps); {
	case source == v:
	case m == bytesInOrder.cut(t.Bits()):
		return s.convert(ir.OpTrunc, source, t)
	case m == bytesReversed>>(64-t.Bits()):
		return s.emit(s.b.Unary(ir.OpBSwap, s.convert(ir.OpTrunc, source, t)))
	}
	return ir.None
}

// traceBytes returns the value from which v takes all its bytes, and how. At worst that is v itself.
func (s *simplifier) traceBytes(v ir.Value, steps *int) (ir.Value, byteMap) {
	f, width := s.f, s.f.Type(v).Bits()
	if *steps--; *steps < 0 {
		return v, bytesInOrder.cut(width)
	}
	switch op := f.Op(v); op {
	case ir.OpOr:
		a, m := s.traceBytes(f.Arg(v, 0), steps)
		b, n := s.traceBytes(f.Arg(v, 1), steps)
		if a == b && m.occupied()&n.occupied() == 0 {
			return a, m | n
		}
	case ir.OpShl, ir.OpLShr:
		if x, n, ok := s.matchShift(v, op); ok && n%8 == 0 {
			source, m := s.traceBytes(x, steps)
			return source, either(op == ir.OpShl, m<<n, m>>n).cut(width)
		}
	case ir.OpAnd:
		if mask, ok := f.Uint(f.Arg(v, 1)); ok && mask == mask&everyByte*0xFF {
			source, m := s.traceBytes(f.Arg(v, 0), steps)
			return source, m & byteMap(mask)
		}
	case ir.OpZExt, ir.OpTrunc:
		if from := f.Type(f.Arg(v, 0)).Bits(); from%8 == 0 && from <= 64 {
			source, m := s.traceBytes(f.Arg(v, 0), steps)
			return source, m.cut(width)
		}
	}
	return v, bytesInOrder.cut(width)
}

const everyByte = 0x0101010101010101

// occupied has the top bit set in each byte that is not zero.
func (m byteMap) occupied() byteMap { return (m + everyByte*0x7F) & (everyByte * 0x80) }

// extremum recognises "x p y ? then : otherwise" as a minimum, a maximum or an absolute value.
func (s *simplifier) extremum(p ir.Pred, x, y, then, otherwise ir.Value) ir.Value {
	f := s.f
	if p == ir.EQ || p == ir.NE {
		if then == x && otherwise == y || then == y && otherwise == x {
			return either(p == ir.EQ, otherwise, then)
		}
		return ir.None
	}
	if r := s.clamp(p, x, y, then, otherwise); r != ir.None {
		return r
	}
	if otherwise == x {
		p, then, otherwise = p.Negated(), otherwise, then
	}
	if then != x {
		return ir.None
	}
	less := isLess(p)
	if otherwise == y || s.isEdgeOf(p, y, otherwise) {
		return s.binary(extremumOp(p, less), 0, x, otherwise)
	}
	if zero := f.Zero(f.Type(x)); p.IsSigned() && s.negated(otherwise) == x && (y == zero || s.isEdgeOf(p, y, zero)) {
		abs := s.emit(s.b.Unary(ir.OpAbs, x))
		if less {
			return s.negate(abs)
		}
		return abs
	}
	return ir.None
}

// clamp recognises a choice between a constant and x, where x has been held against the opposite limit already.
//
//	x > 127 ? 127 : max(x, -127)   =>   min(max(x, -127), 127)
func (s *simplifier) clamp(p ir.Pred, x, y, then, otherwise ir.Value) ir.Value {
	f := s.f
	if f.Op(then) == ir.OpConst {
		p, then, otherwise = p.Negated(), otherwise, then
	}
	less := isLess(p)
	if f.Op(otherwise) != ir.OpConst || otherwise != y && !s.isEdgeOf(p, y, otherwise) {
		return ir.None
	}
	a, opposite, ok := s.match(then, extremumOp(p, !less))
	if !ok || a != x || f.Op(opposite) != ir.OpConst || !analysis.Tracks(f.Type(x)) {
		return ir.None
	}
	inOrder := withSign(either(less, ir.SLE, ir.SGE), p.IsSigned())
	if holds, known := analysis.Decide(inOrder, s.facts.Of(opposite), s.facts.Of(otherwise)); !known || !holds {
		return ir.None
	}
	return s.binary(extremumOp(p, less), 0, then, otherwise)
}

func isLess(p ir.Pred) bool { return p == ir.SLT || p == ir.SLE || p == ir.ULT || p == ir.ULE }

// extremumOp returns the minimum or the maximum in the order that p tests.
func extremumOp(p ir.Pred, least bool) ir.Op {
	return either(p.IsSigned(), either(least, ir.OpSMin, ir.OpSMax), either(least, ir.OpUMin, ir.OpUMax))
}

// isEdgeOf reports whether bound and other are neighbours between which "x p bound" changes.
func (s *simplifier) isEdgeOf(p ir.Pred, bound, other ir.Value) bool {
	low, high, step := bound, other, int64(1)
	if p == ir.SLT || p == ir.SGE || p == ir.ULT || p == ir.UGE {
		low, high, step = other, bound, -1
	}
	if x, n, ok := s.matchConst(other, ir.OpAdd); ok { // it can wrap only where the select gives it anyway
		return x == bound && n == step && p.IsSigned() && s.f.Flags(other).Has(ir.NSW) && (p == ir.SLT || p == ir.SGT)
	}
	if s.f.Op(low) != ir.OpConst || s.f.Op(high) != ir.OpConst || !analysis.Tracks(s.f.Type(low)) {
		return false
	}
	a, b := s.facts.Of(low), s.facts.Of(high)
	if p.IsSigned() {
		return a.Min < b.Min && a.Min+1 == b.Min
	}
	return a.One() < b.One() && a.One()+1 == b.One()
}
