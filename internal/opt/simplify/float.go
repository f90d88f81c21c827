package simplify

import (
	"math/big"

	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// float simplifies arithmetic on floats and on vectors of them. No rule changes a result unless the flags allow it.
func (s *simplifier) float(v ir.Value) ir.Value {
	f := s.f
	op, x := f.Op(v), f.Arg(v, 0)
	switch op {
	case ir.OpFNeg:
		return s.source(x, ir.OpFNeg)
	case ir.OpFAbs:
		if inner := f.Op(x); inner == ir.OpFNeg || inner == ir.OpFAbs || inner == ir.OpCopySign {
			return s.emit(s.b.Like(v, f.Type(v), f.Arg(x, 0)))
		}
	case ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpRint, ir.OpRound:
		inner := f.Op(x)
		return when(inner >= ir.OpFloor && inner <= ir.OpRound || inner == ir.OpSIToFP || inner == ir.OpUIToFP, x)
	case ir.OpMinNum, ir.OpMaxNum:
		if s.legal && f.Type(v) == ir.Double {
			return s.clampDouble(op, x, f.Arg(v, 1))
		}
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv:
		if !s.legal { // lowering multiplies by one on purpose, to flush and to quiet
			return s.floatBinary(v, x, f.Arg(v, 1))
		}
	}
	return ir.None
}

// isFloat reports whether v is the constant, or a splat of the constant, with the given sign and magnitude: 0 or 1.
func (s *simplifier) isFloat(v ir.Value, negative bool, magnitude uint64) bool {
	v = s.folder.ScalarOf(v)
	bits, ok := s.f.Uint(v)
	if !ok {
		return false
	}
	t := s.f.Type(v)
	return bits == magnitude*floatOnes[t.Kind()]|either[uint64](negative, 1<<(t.Bits()-1), 0)
}

var floatOnes = [...]uint64{
	ir.HalfKind: 0x3C00, ir.BFloatKind: 0x3F80, ir.FloatKind: 0x3F80_0000, ir.DoubleKind: 0x3FF0_0000_0000_0000,
}

func (s *simplifier) floatBinary(v, x, y ir.Value) ir.Value {
	f := s.f
	op, t, flags := f.Op(v), f.Type(v), f.Flags(v)
	if f.Op(x).IsConstant() || f.Op(y).IsConstant() {
		if r := s.floatIdentity(v, x, y); r != ir.None {
			return r
		}
	}
	switch a, b := s.source(x, ir.OpFNeg), s.source(y, ir.OpFNeg); {
	case b != ir.None && (op == ir.OpFAdd || op == ir.OpFSub):
		return s.binary(either(op == ir.OpFAdd, ir.OpFSub, ir.OpFAdd), flags, x, b)
	case a != ir.None && op == ir.OpFAdd:
		return s.binary(ir.OpFSub, flags, y, a)
	case a != ir.None && b != ir.None:
		return s.binary(op, flags, a, b)
	case f.Op(s.folder.ScalarOf(y)) != ir.OpConst:
	case op == ir.OpFDiv:
		if inverse := s.reciprocal(v, s.folder.ScalarOf(y)); inverse != ir.None {
			return s.binary(ir.OpFMul, flags, x, s.splat(inverse, t))
		}
	case op != ir.OpFSub && f.Op(x) == op && (flags & f.Flags(x)).Has(ir.AllowReassoc|ir.NoSignedZeros):
		if c := s.folder.Eval(v, []ir.Value{f.Arg(x, 1), y}); s.isNormal(c) {
			return s.binary(op, flags&f.Flags(x), f.Arg(x, 0), c)
		}
	}
	return ir.None
}

func (s *simplifier) splat(c ir.Value, t ir.Type) ir.Value {
	if t.IsVector() {
		return s.f.Splat(t, c)
	}
	return c
}

func (s *simplifier) floatIdentity(v, x, y ir.Value) ir.Value {
	f := s.f
	op, t, flags := f.Op(v), f.Type(v), f.Flags(v)
	isZero := func(v ir.Value, negative bool) bool {
		return s.isFloat(v, negative, 0) || flags.Has(ir.NoSignedZeros) && s.isFloat(v, !negative, 0)
	}
	scales := op == ir.OpFMul || op == ir.OpFDiv
	same, opposite := ir.None, ir.None
	switch {
	case op == ir.OpFMul && flags.Has(ir.NoNaNs|ir.NoSignedZeros) && isZero(y, false):
		return f.Zero(t)
	case scales && s.isFloat(y, false, 1), !scales && isZero(y, op == ir.OpFAdd):
		same = x
	case scales && s.isFloat(y, true, 1):
		opposite = x
	case op == ir.OpFSub && isZero(x, true):
		opposite = y
	default:
		return ir.None
	}
	if opposite != ir.None && !fold.MayFlush(f.Owner(), t) {
		return s.emit(s.b.Op(ir.OpFNeg, t, flags, opposite))
	}
	return same // flushing is allowed, not promised
}

// reciprocal returns 1/c if the division v may multiply by it.
func (s *simplifier) reciprocal(v, c ir.Value) ir.Value {
	if !s.isNormal(c) {
		return ir.None
	}
	t, divisor := s.f.Type(c), s.folder.Float(c)
	if divisor.MinPrec() != 1 && !s.f.Flags(v).Has(ir.AllowReciprocal) {
		return ir.None
	}
	inverse := s.binary(ir.OpFDiv, 0, s.folder.ExactFloat(t, big.NewFloat(1)), c)
	return when(s.isNormal(inverse), inverse)
}

// isNormal reports whether v is a scalar constant that is neither zero, subnormal, infinite nor a NaN.
func (s *simplifier) isNormal(v ir.Value) bool {
	x := s.folder.Float(v)
	return x != nil && x.Sign() != 0 && !x.IsInf() && s.folder.ExactFloat(s.f.Type(v), x) == v
}

// asFloat returns the float of which the double x is the extension.
func (s *simplifier) asFloat(x ir.Value) ir.Value {
	if c := s.folder.Float(x); c != nil {
		return s.folder.ExactFloat(ir.Float, c)
	}
	a := s.source(x, ir.OpFPExt)
	return when(s.f.Type(a) == ir.Float, a)
}

// narrowFloat does in float what C does in double between floats. A double has more than twice the digits, so the
// second rounding cannot change the result of one basic operation.
func (s *simplifier) narrowFloat(x ir.Value, t ir.Type) ir.Value {
	f := s.f
	if t != ir.Float || f.Type(x) != ir.Double || s.legal || !s.hasOneUse(x) || fold.MayFlush(f.Owner(), t) {
		return ir.None
	}
	flags := f.Flags(x) &^ (ir.NoInfs | ir.ApproxFunc | ir.AllowReciprocal)
	switch op := f.Op(x); op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpMinNum, ir.OpMaxNum:
		if a, b := s.asFloat(f.Arg(x, 0)), s.asFloat(f.Arg(x, 1)); a != ir.None && b != ir.None {
			return s.binary(op, flags, a, b)
		}
	case ir.OpFNeg, ir.OpFAbs, ir.OpSqrt, ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpRint, ir.OpRound:
		if a := s.asFloat(f.Arg(x, 0)); a != ir.None {
			return s.emit(s.b.Op(op, t, flags, a))
		}
	}
	return ir.None
}

func (s *simplifier) compareFloats(v, x, y ir.Value) ir.Value {
	f := s.f
	switch p := f.Pred(v); {
	case f.Type(v) != ir.I1:
	case p == ir.FFalse || p == ir.FTrue:
		return f.Bool(p == ir.FTrue)
	case (p == ir.FORD || p == ir.FUNO) && f.Flags(v).Has(ir.NoNaNs):
		return f.Bool(p == ir.FORD)
	case f.Type(x) == ir.Double && f.Op(x) == ir.OpFPExt && !fold.MayFlush(f.Owner(), ir.Float):
		if a, b := s.asFloat(x), s.asFloat(y); a != ir.None && b != ir.None {
			return s.emit(s.b.Like(v, ir.I1, a, b))
		}
	}
	return ir.None
}

// floatChoice recognises a minimum or a maximum, where NaNs and the sign of zero do not matter.
func (s *simplifier) floatChoice(v, cond, then, otherwise ir.Value) ir.Value {
	f := s.f
	x, y, ok := s.match(cond, ir.OpFCmp)
	if !ok || !f.Flags(v).Has(ir.NoSignedZeros) {
		return ir.None
	}
	// A NaN is harmless if it makes the select choose the other operand, as minnum and maxnum do.
	ifUnordered := either(f.Pred(cond)&ir.FUNO != 0, then, otherwise)
	if !(f.Flags(cond) | f.Flags(v)).Has(ir.NoNaNs) && s.folder.Float(s.folder.ScalarOf(ifUnordered)) == nil {
		return ir.None
	}
	order := f.Pred(cond) & ir.FONE
	if order != ir.FOLT && order != ir.FOGT || !(then == x && otherwise == y || then == y && otherwise == x) {
		return ir.None
	}
	return s.binary(either((order == ir.FOLT) == (then == x), ir.OpMinNum, ir.OpMaxNum), f.Flags(v), x, y)
}

// clampDouble makes a select of a minimum or a maximum with a constant. A GPU has neither for doubles, and what stands
// in for them spends three more instructions on the case that both operands are NaNs.
func (s *simplifier) clampDouble(op ir.Op, x, limit ir.Value) ir.Value {
	c := s.folder.Float(limit)
	if c == nil {
		return ir.None
	}
	p := either(op == ir.OpMinNum, ir.FOLT, ir.FOGT)
	if c.Sign() == 0 && c.Signbit() == (op == ir.OpMaxNum) { // the other zero wins
		p |= ir.FOEQ
	}
	return s.emit(s.b.Select(s.cmp(p, x, limit), x, limit))
}
