package legalize

import (
	"math/big"

	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// floatPower returns 2^n, or infinity if that is too large, negated if asked, in the float type t or a vector of it.
func (b *builder) floatPower(t ir.Type, n int, negative bool) ir.Value {
	format := fold.FormatOf(t)
	top := min(n+format.Bias(), 2*format.Bias()+1)
	if negative {
		top |= 1 << format.Exponent
	}
	if t.Scalar() == ir.FP128 {
		return b.f.BigConst(t, new(big.Int).Lsh(big.NewInt(int64(top)), uint(format.Fraction)))
	}
	return b.f.Const(t, uint64(top)<<format.Fraction)
}

func (b *builder) isNaN(x ir.Value) ir.Value { return b.Cmp(ir.FUNO, x, x) }

// expandFloat rewrites an operation on floats that the target lacks for their type.
func (l *legalizer) expandFloat(v ir.Value) ir.Value {
	f := l.f
	x, y, z := operands(f, v)
	op, t, flags := f.Op(v), f.Type(x), f.Flags(v)
	switch {
	case op == ir.OpFNeg || op == ir.OpFAbs || op == ir.OpCopySign:
		return l.changeSign(op, x, y)
	case t == ir.FP128 || op == ir.OpFRem:
		return l.needsRoutine(v)
	case op == ir.OpFMulAdd && (l.target.FuseNever || !l.hasFloat(ir.OpFMA, t.Scalar())):
		return l.Op(ir.OpFAdd, t, flags, l.Op(ir.OpFMul, t, flags, x, y), z)
	case op == ir.OpFMulAdd:
		return l.Op(ir.OpFMA, t, flags, x, y, z)
	case op == ir.OpCanonicalize:
		return l.Binary(ir.OpFMul, x, l.floatPower(t, 0, false))
	case op == ir.OpMinimumNum: // PTX's min and max order zeros by their sign, and pass over any NaN
		return l.Op(ir.OpMinNum, t, flags, x, y)
	case op == ir.OpMaximumNum:
		return l.Op(ir.OpMaxNum, t, flags, x, y)
	case t.Scalar().Bits() == 16:
		return l.expandNarrowFloat(v)
	case op == ir.OpRound: // adding a half would carry the float just below it up to 1
		half, _ := f.Uint(l.floatPower(t, -1, false))
		return l.Unary(ir.OpFTrunc, l.Binary(ir.OpFAdd, x, l.Binary(ir.OpCopySign, f.Const(t, half-1), x)))
	case op == ir.OpMinimum:
		return l.keepNaN(l.Op(ir.OpMinNum, t, flags, x, y))
	default:
		return l.keepNaN(l.Op(ir.OpMaxNum, t, flags, x, y))
	}
}

// keepNaN makes the minnum or maxnum v give NaN if either operand is one.
func (l *legalizer) keepNaN(v ir.Value) ir.Value {
	f := l.f
	if f.Flags(v).Has(ir.NoNaNs) {
		return v
	}
	format := fold.FormatOf(f.Type(v))
	nan := f.Const(f.Type(v), (1<<(format.Exponent+1)-1)<<(format.Fraction-1))
	return l.choose(l.Cmp(ir.FUNO, f.Arg(v, 0), f.Arg(v, 1)), nan, v)
}

// changeSign does fneg, fabs or copysign on the bits of a scalar or of a pair.
func (l *legalizer) changeSign(op ir.Op, x, y ir.Value) ir.Value {
	t, bits := l.f.Type(x), l.asInt(x)
	var signs int64
	if t.IsVector() {
		signs = 1 << 15
	}
	whole, top := l.f.Type(bits), l.width(bits)-1
	if op == ir.OpFNeg {
		return l.cast(l.xor(bits, l.power(whole, top, signs)), t)
	}
	bits = l.and(bits, l.power(whole, top, -1-signs))
	if op == ir.OpCopySign {
		bits = l.or(bits, l.and(l.asInt(y), l.power(whole, top, signs)))
	}
	return l.cast(bits, t)
}

// expandNarrowFloat does an operation on half or bfloat through fma, or else through float. Float has more than twice
// their precision, so rounding twice gives what rounding once would, except in fma.
func (l *legalizer) expandNarrowFloat(v ir.Value) ir.Value {
	f := l.f
	x, y, z := operands(f, v)
	op, t, flags := f.Op(v), f.Type(x), f.Flags(v)
	switch fused := l.hasFloat(ir.OpFMA, t.Scalar()); {
	case fused && op == ir.OpFAdd:
		return l.Op(ir.OpFMA, t, flags, x, l.floatPower(t, 0, false), y)
	case fused && op == ir.OpFSub:
		return l.Op(ir.OpFMA, t, flags, y, l.floatPower(t, 0, true), x)
	case fused && op == ir.OpFMul:
		return l.Op(ir.OpFMA, t, flags, x, y, f.Const(t, 1<<15))
	case op == ir.OpFMA:
		return l.narrowFMA(x, y, z)
	}
	args := l.scratch(f.NumArgs(v))
	for i := range args {
		args[i] = l.Convert(ir.OpFPExt, f.Arg(v, i), t.WithScalar(ir.Float))
	}
	if op == ir.OpFCmp {
		return l.Like(v, ir.I1, args...)
	}
	return l.Convert(ir.OpFPTrunc, l.Like(v, t.WithScalar(ir.Float), args...), t)
}

// narrowFMA works in double, where the product is exact. For half the sum is exact too wherever that matters. The
// exponents of bfloat lie further apart, so there the error of the sum is recovered, and breaks ties.
func (l *legalizer) narrowFMA(x, y, z ir.Value) ir.Value {
	t := l.f.Type(x)
	widen := func(x ir.Value) ir.Value { return l.Convert(ir.OpFPExt, x, ir.Double) }
	minus := func(x, y ir.Value) ir.Value { return l.Binary(ir.OpFSub, x, y) }
	product, addend := l.Binary(ir.OpFMul, widen(x), widen(y)), widen(z)
	sum := l.Binary(ir.OpFAdd, product, addend)
	if t == ir.BFloat {
		added := minus(sum, product)
		lost := l.Binary(ir.OpFAdd, minus(product, minus(sum, added)), minus(addend, added))
		tooLarge := l.test(ir.SLT, l.xor(l.asInt(sum), l.asInt(lost)), 0)
		sum = l.roundToOdd(sum, l.Cmp(ir.FONE, lost, l.f.Zero(ir.Double)), tooLarge)
	}
	return l.Convert(ir.OpFPTrunc, sum, t)
}

// roundToOdd turns x, which was rounded to nearest, into the neighbour of the exact value whose last bit is set.
// Rounding that to a format at least two bits shorter gives what rounding the exact value would.
func (l *legalizer) roundToOdd(x, inexact, tooLarge ir.Value) ir.Value {
	bits := l.asInt(x)
	odd := l.imm(ir.OpOr, l.sub(bits, l.zext(tooLarge, l.f.Type(bits))), 1)
	return l.cast(l.choose(inexact, odd, bits), l.f.Type(x))
}

func (l *legalizer) fromBFloat(v ir.Value) ir.Value {
	return l.Like(v, l.f.Type(v), l.Convert(ir.OpFPExt, l.f.Arg(v, 0), ir.Float))
}

// toBFloat does one step of the chain integer, double, float, bfloat, so that the whole chain rounds only once.
func (l *legalizer) toBFloat(v ir.Value) ir.Value {
	x := l.f.Arg(v, 0)
	switch from := l.f.Type(x); {
	case from == ir.Float:
		bits := l.asInt(x)
		upper := l.imm(ir.OpLShr, bits, 16)
		rounded := l.imm(ir.OpLShr, l.add(l.imm(ir.OpAdd, bits, 0x7FFF), l.imm(ir.OpAnd, upper, 1)), 16)
		return l.cast(l.zext(l.choose(l.isNaN(x), l.imm(ir.OpOr, upper, 0x40), rounded), ir.I16), ir.BFloat)
	case from == ir.Double && fold.MayFlush(l.f.Owner(), ir.Float):
		// The mode of floats must not flush a bfloat, and the intrinsics pay it no heed. One neighbour is odd, or both
		// are exact.
		down := l.Intrinsic("llvm.nvvm.d2f.rm", ir.Float, ir.Pure|ir.Speculatable, x)
		up := l.Intrinsic("llvm.nvvm.d2f.rp", ir.Float, ir.Pure|ir.Speculatable, x)
		x = l.choose(l.test(ir.NE, l.imm(ir.OpAnd, l.asInt(down), 1), 0), down, up)
	case from == ir.Double:
		near := l.Convert(ir.OpFPTrunc, x, ir.Float)
		size, nearSize := l.Unary(ir.OpFAbs, x), l.Unary(ir.OpFAbs, l.Convert(ir.OpFPExt, near, ir.Double))
		x = l.roundToOdd(near, l.Cmp(ir.FONE, nearSize, size), l.Cmp(ir.FOGT, nearSize, size))
	case from.Bits() <= 24:
		x = l.Like(v, ir.Float, x)
	case from.Bits() <= 53:
		x = l.Like(v, ir.Double, x)
	default:
		x = l.Like(v, ir.Double, l.fitDouble(x, l.f.Op(v) == ir.OpSIToFP))
	}
	return l.Convert(ir.OpFPTrunc, x, ir.BFloat)
}

// fitDouble rounds the integer x to odd if it has more bits than a double holds.
func (l *legalizer) fitDouble(x ir.Value, signed bool) ir.Value {
	const exact, dropped = 1 << 53, 1<<11 - 1
	x = l.resize(extension(signed), x, ir.I64)
	size := x
	if signed {
		size = l.Unary(ir.OpAbs, x)
	}
	sticky := l.imm(ir.OpAdd, l.imm(ir.OpAnd, x, dropped), dropped)
	return l.choose(l.Cmp(ir.UGT, size, l.f.Const(ir.I64, exact)), l.imm(ir.OpAnd, l.or(x, sticky), ^dropped), x)
}

// isLegalSaturation reports whether one cvt does the saturating conversion v. It clamps, but turns NaN into zero only
// where neither side has 64 bits.
func (l *legalizer) isLegalSaturation(v ir.Value) bool {
	f := l.f
	x, to := f.Arg(v, 0), f.Type(v)
	switch {
	case l.width(x) == 16 || to != ir.I16 && to != ir.I32 && to != ir.I64:
		return false
	case l.width(x) < 64 && to != ir.I64:
		return true
	case f.Op(x) != ir.OpSelect:
		return false
	}
	isNaN, zero, number := operands(f, x)
	return f.Op(isNaN) == ir.OpFCmp && f.Pred(isNaN) == ir.FUNO && f.Arg(isNaN, 0) == number && f.IsZero(zero)
}

func (l *legalizer) saturate(v ir.Value) ir.Value {
	x, to := l.f.Arg(v, 0), l.f.Type(v)
	switch native := nativeInt(to.Bits()); {
	case l.width(x) == 16:
		return l.Like(v, to, l.Convert(ir.OpFPExt, x, ir.Float))
	case to != native && to != ir.I16:
		return l.zext(l.clamp(l.Like(v, native, x), to.Bits(), l.f.Op(v) == ir.OpFPToSISat), to)
	}
	return l.Like(v, to, l.Select(l.isNaN(x), l.f.Zero(l.f.Type(x)), x))
}
