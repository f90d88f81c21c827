package simplify

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/ir"
)

func isSignedDivision(op ir.Op) bool { return op == ir.OpSDiv || op == ir.OpSRem }

func isRemainder(op ir.Op) bool { return op == ir.OpURem || op == ir.OpSRem }

func unsignedDivision(op ir.Op) ir.Op { return either(isRemainder(op), ir.OpURem, ir.OpUDiv) }

func (s *simplifier) divide(v, x, y ir.Value) ir.Value {
	f := s.f
	op, t, flags := f.Op(v), f.Type(v), f.Flags(v)
	kx, ky := s.facts.Of(x), s.facts.Of(y)
	if r := s.divideMultiple(op, x, y); r != ir.None {
		return r
	}
	if !isSignedDivision(op) {
		if kx.UMax() < ky.UMin() {
			return either(isRemainder(op), x, f.Zero(t))
		}
		if r := s.divideByPowerOfTwo(v, x, y); r != ir.None {
			return r
		}
		if t.Bits() > cost.WordBits && kx.FitsUnsigned(cost.WordBits) && ky.FitsUnsigned(cost.WordBits) {
			return s.narrowed(op, ir.OpZExt, ir.I32, x, y)
		}
		return ir.None
	}
	log, isPower := exactLog2(f, y)
	switch {
	case kx.Min >= 0 && ky.Min >= 0:
		return s.binary(unsignedDivision(op), flags, x, y)
	case ky.Min == -1 && ky.Max == -1:
		if isRemainder(op) {
			return f.Zero(t)
		}
		return s.negate(x)
	case op == ir.OpSDiv && isPower && ky.Min > 0 && (flags.Has(ir.Exact) || int64(kx.TrailingZeros()) >= log):
		return s.withConst(ir.OpAShr, ir.Exact, x, log)
	case t.Bits() > cost.WordBits && kx.FitsSigned(cost.WordBits) && ky.FitsSigned(cost.WordBits):
		if kx.Min > analysis.Unknown(cost.WordBits).Min || ky.Min >= 0 || ky.Max < -1 { // the narrow quotient cannot overflow
			return s.narrowed(op, ir.OpSExt, ir.I32, x, y)
		}
	}
	return ir.None
}

// divideMultiple undoes a multiplication that did not wrap.
func (s *simplifier) divideMultiple(op ir.Op, x, y ir.Value) ir.Value {
	factor := s.otherOperand(x, ir.OpMul, y)
	if factor == ir.None || !s.f.Flags(x).Has(either(isSignedDivision(op), ir.NSW, ir.NUW)) {
		return ir.None
	}
	return either(isRemainder(op), s.f.Zero(s.f.Type(x)), factor)
}

// divideByPowerOfTwo takes an unsigned division or remainder of any width.
func (s *simplifier) divideByPowerOfTwo(v, x, y ir.Value) ir.Value {
	f := s.f
	one, shift, _ := s.match(y, ir.OpShl)
	if log, ok := exactLog2(f, y); ok {
		shift = f.SignedConst(f.Type(v), log)
	} else if log, ok := exactLog2(f, one); !ok || log != 0 {
		return ir.None
	}
	if f.Op(v) == ir.OpURem {
		return s.binary(ir.OpAnd, 0, x, s.withConst(ir.OpAdd, 0, y, -1))
	}
	return s.binary(ir.OpLShr, f.Flags(v), x, shift)
}

// narrowed does op in the narrower type t, and extends the result.
func (s *simplifier) narrowed(op, extend ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	wide := s.f.Type(x)
	return s.convert(extend, s.binary(op, 0, s.convert(ir.OpTrunc, x, t), s.convert(ir.OpTrunc, y, t)), wide)
}

// significantBits bounds the width from which extend gives x. It serves for integers too wide to have facts.
func (s *simplifier) significantBits(x ir.Value, extend ir.Op) int {
	f, sign := s.f, either(extend == ir.OpSExt, 1, 0)
	width := f.Type(x).Bits()
	switch f.Op(x) {
	case ir.OpConst:
		return min(f.Big(x).BitLen()+sign, width)
	case extend:
		return f.Type(f.Arg(x, 0)).Bits()
	case ir.OpZExt:
		return f.Type(f.Arg(x, 0)).Bits() + sign
	}
	return width
}

// wide keeps arithmetic above 64 bits away from the division routines and from limbs that are known to be zero.
func (s *simplifier) wide(v, x, y ir.Value) ir.Value {
	f := s.f
	op := f.Op(v)
	unsigned := max(s.significantBits(x, ir.OpZExt), s.significantBits(y, ir.OpZExt))
	switch op {
	case ir.OpMul:
		if log, ok := exactLog2(f, y); ok {
			return s.withConst(ir.OpShl, 0, x, log)
		}
	case ir.OpUDiv, ir.OpURem:
		if r := s.divideByPowerOfTwo(v, x, y); r != ir.None || unsigned > 64 {
			return r
		}
		return s.narrowed(op, ir.OpZExt, ir.I64, x, y)
	case ir.OpSDiv, ir.OpSRem:
		if unsigned <= 64 {
			return s.binary(unsignedDivision(op), 0, x, y)
		}
		if s.significantBits(x, ir.OpSExt) < 64 && s.significantBits(y, ir.OpSExt) <= 64 {
			return s.narrowed(op, ir.OpSExt, ir.I64, x, y)
		}
	}
	return ir.None
}
