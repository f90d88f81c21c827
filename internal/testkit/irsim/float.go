package irsim

import (
	"math/big"
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// A format is a float type. Its numbers are held as a *big.Float, with nil for NaN.
type format struct{ exponent, fraction int }

var formats = map[ir.Type]format{
	ir.Half: {5, 10}, ir.BFloat: {8, 7}, ir.Float: {8, 23}, ir.Double: {11, 52}, ir.FP128: {15, 112},
}

func (m format) signBit() int { return m.exponent + m.fraction }

// least returns the exponent of the least subnormal number.
func (m format) least() int { return 2 - 1<<(m.exponent-1) - m.fraction }

func (m format) infinity() *big.Int { return new(big.Int).Sub(power(m.signBit()), power(m.fraction)) }

func exactly() *big.Float { return new(big.Float).SetPrec(big.MaxPrec) }

// finely returns a float so precise that rounding a quotient or a root to it first does no harm.
func finely() *big.Float { return new(big.Float).SetPrec(512) }

func (m format) decode(bits *big.Int) *big.Float {
	magnitude, x := wrap(bits, m.signBit()), finely()
	switch magnitude.Cmp(m.infinity()) {
	case 1:
		return nil
	case 0:
		x.SetInf(false)
	default:
		steps := max(new(big.Int).Rsh(magnitude, uint(m.fraction)).Int64()-1, 0)
		x.SetInt(new(big.Int).Sub(magnitude, new(big.Int).Lsh(big.NewInt(steps), uint(m.fraction))))
		x.SetMantExp(x, m.least()+int(steps))
	}
	if bits.Bit(m.signBit()) != 0 {
		x.Neg(x)
	}
	return x
}

// encode rounds to nearest.
func (m format) encode(x *big.Float) Value {
	bits := m.infinity()
	switch {
	case x == nil:
		return Value{Bits: bits.SetBit(bits, m.fraction-1, 1)}
	case x.Sign() == 0:
		bits.SetInt64(0)
	case !x.IsInf():
		steps := max(x.MantExp(nil)-1-m.fraction-m.least(), 0)
		scaled := new(big.Float).SetMantExp(x, -m.least()-steps)
		n, _ := toWhole(scaled.Abs(scaled), big.ToNearestEven).Int(nil)
		bits = least(nil, n.Add(n, new(big.Int).Lsh(big.NewInt(int64(steps)), uint(m.fraction))), bits)
	}
	return Value{Bits: bits.SetBit(bits, m.signBit(), truth(x.Signbit()).Bits.Bit(0))}
}

// toWhole rounds x to a whole number.
func toWhole(x *big.Float, mode big.RoundingMode) *big.Float {
	if x.IsInt() || x.IsInf() {
		return x
	}
	// Adding an even number of the same sign leaves a known number of bits before the point.
	digits := max(x.MantExp(nil), 1)
	shift := exactly().SetInt(power(digits))
	if x.Signbit() {
		shift.Neg(shift)
	}
	sum := new(big.Float).SetPrec(uint(digits+1)).SetMode(mode).Add(x, shift)
	whole := exactly().Sub(sum, shift)
	if whole.Sign() == 0 && x.Signbit() != whole.Signbit() {
		whole.Neg(whole)
	}
	return whole
}

func rounding(mode big.RoundingMode) func([]*big.Float) *big.Float {
	return func(x []*big.Float) *big.Float { return toWhole(x[0], mode) }
}

func fusedMultiplyAdd(x []*big.Float) *big.Float {
	return exactly().Add(exactly().Mul(x[0], x[1]), x[2])
}

func remainder(x []*big.Float) *big.Float {
	switch {
	case x[0].IsInf() || x[1].Sign() == 0:
		return nil
	case x[1].IsInf() || x[0].Sign() == 0:
		return x[0]
	}
	a, _ := x[0].Rat(nil)
	b, _ := x[1].Rat(nil)
	a.Quo(a, b)
	rest := exactly().Sub(x[0], exactly().Mul(x[1], exactly().SetInt(new(big.Int).Quo(a.Num(), a.Denom()))))
	if rest.Signbit() != x[0].Signbit() {
		rest.Neg(rest)
	}
	return rest
}

// isBelow orders -0 before +0.
func isBelow(x, y *big.Float) bool { return x.Cmp(y) < 0 || x.Signbit() && !y.Signbit() }

func minimum(x []*big.Float) *big.Float {
	if isBelow(x[1], x[0]) {
		return x[1]
	}
	return x[0]
}

func maximum(x []*big.Float) *big.Float {
	if isBelow(x[0], x[1]) {
		return x[1]
	}
	return x[0]
}

func first(x []*big.Float) *big.Float { return x[0] }

// floatRules are for operands that are not NaN.
var floatRules = map[ir.Op]func(x []*big.Float) *big.Float{
	ir.OpFAdd: func(x []*big.Float) *big.Float { return exactly().Add(x[0], x[1]) },
	ir.OpFSub: func(x []*big.Float) *big.Float { return exactly().Sub(x[0], x[1]) },
	ir.OpFMul: func(x []*big.Float) *big.Float { return exactly().Mul(x[0], x[1]) },
	ir.OpFDiv: func(x []*big.Float) *big.Float { return finely().Quo(x[0], x[1]) },
	ir.OpSqrt: func(x []*big.Float) *big.Float { return finely().Sqrt(x[0]) },
	ir.OpFRem: remainder, ir.OpFMA: fusedMultiplyAdd, ir.OpFMulAdd: fusedMultiplyAdd,
	ir.OpMinNum: minimum, ir.OpMinimum: minimum, ir.OpMinimumNum: minimum,
	ir.OpMaxNum: maximum, ir.OpMaximum: maximum, ir.OpMaximumNum: maximum,
	ir.OpFloor: rounding(big.ToNegativeInf), ir.OpCeil: rounding(big.ToPositiveInf), ir.OpFTrunc: rounding(big.ToZero),
	ir.OpRint: rounding(big.ToNearestEven), ir.OpRound: rounding(big.ToNearestAway),
	ir.OpFPTrunc: first, ir.OpFPExt: first, ir.OpCanonicalize: first,
}

func arithmetic(op ir.Op, x []*big.Float) *big.Float {
	rule := floatRules[op]
	if rule == nil {
		unsupported(op.String())
	}
	if op == ir.OpMinNum || op == ir.OpMaxNum || op == ir.OpMinimumNum || op == ir.OpMaximumNum {
		if i := slices.Index(x, nil); i >= 0 {
			return x[len(x)-1-i]
		}
	}
	if slices.Contains(x, nil) {
		return nil
	}
	defer func() { // math/big has no NaN, and panics for one
		if problem := recover(); problem != nil {
			_ = problem.(big.ErrNaN)
		}
	}()
	return rule(x)
}

func (m format) decodeAll(args []Value) []*big.Float {
	x := make([]*big.Float, len(args))
	for i, arg := range args {
		x[i] = m.decode(arg.Bits)
	}
	return x
}

func floatOperation(f *ir.Body, v ir.Value, args []Value) Value {
	op, flags := f.Op(v), f.Flags(v)
	from, to := f.Type(f.Arg(v, 0)).Scalar(), f.Type(v).Scalar()
	isExcluded := func(x *big.Float) bool {
		return x == nil && flags.Has(ir.NoNaNs) || x != nil && x.IsInf() && flags.Has(ir.NoInfs)
	}
	switch bits := args[0].Bits; {
	case slices.ContainsFunc(args, Value.isPoison), flags.Has(ir.NonNeg) && bits.Bit(from.Bits()-1) != 0:
		return Value{}
	case op == ir.OpSIToFP:
		return formats[to].encode(exactly().SetInt(signed(bits, from.Bits())))
	case op == ir.OpUIToFP:
		return formats[to].encode(exactly().SetInt(bits))
	}
	x, top := formats[from].decodeAll(args), from.Bits()-1
	withSign := func(sign uint) Value { return Value{Bits: new(big.Int).SetBit(args[0].Bits, top, sign)} }
	switch {
	case slices.ContainsFunc(x, isExcluded):
		return Value{}
	case op == ir.OpFNeg:
		return withSign(1 - args[0].Bits.Bit(top))
	case op == ir.OpFAbs:
		return withSign(0)
	case op == ir.OpCopySign:
		return withSign(args[1].Bits.Bit(top))
	case op == ir.OpFCmp:
		return compareFloats(f.Pred(v), x[0], x[1])
	case to.IsInt():
		return toInteger(x[0], to.Bits(), op == ir.OpFPToSI || op == ir.OpFPToSISat, op == ir.OpFPToSISat || op == ir.OpFPToUISat)
	}
	result := formats[to].encode(arithmetic(op, x))
	if isExcluded(formats[to].decode(result.Bits)) {
		return Value{}
	}
	return result
}

func compareFloats(p ir.Pred, x, y *big.Float) Value {
	outcome := ir.FUNO
	if x != nil && y != nil {
		outcome = [...]ir.Pred{ir.FOLT, ir.FOEQ, ir.FOGT}[x.Cmp(y)+1]
	}
	return truth(p&outcome != 0)
}

func toInteger(x *big.Float, width int, isSigned, saturates bool) Value {
	n := new(big.Int)
	switch {
	case x == nil:
	case x.IsInf():
		n.Mul(power(width+1), big.NewInt(int64(x.Sign())))
	default:
		x.Int(n)
	}
	if !saturates && (x == nil || !fits(n, width, isSigned)) {
		return Value{}
	}
	low, high := limits(width, isSigned)
	return number(least(nil, greatest(nil, n, low), high), width)
}
