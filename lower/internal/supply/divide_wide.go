package supply

import (
	"math/big"
	"math/bits"

	"github.com/ptxc/ptxc/ir"
)

// divide rewrites a division or a remainder of more than 64 bits.
func (r *rewriter) divide(v ir.Value) ir.Value {
	d, quotient := divisionOf(r.f, v), isQuotient(r.f.Op(v))
	both, member := r.shared(d, r.divideMagnitudes), 1
	if quotient {
		member = 0
	}
	return d.withSign(r.Builder, r.Convert(ir.OpTrunc, r.Extract(both, member), r.f.Type(v)), quotient)
}

// shared returns what compute gave for d in a block that dominates the builder's, or else calls it.
func (r *rewriter) shared(d division, compute func(division) ir.Value) ir.Value {
	if known := r.divisions[d]; known != ir.None && r.cfg.Dominates(r.f.BlockOf(known), r.Block()) {
		return known
	}
	if r.divisions == nil {
		r.divisions = map[division]ir.Value{}
	}
	result := compute(d)
	r.divisions[d] = result
	return result
}

// divideMagnitudes returns the quotient and remainder, without signs and in whole limbs.
func (r *rewriter) divideMagnitudes(d division) ir.Value {
	t := ir.Int((r.f.Type(d.dividend).Bits() + 63) &^ 63)
	both, n := ir.Struct(false, t, t), magnitude(r.Builder, d.dividend, d.signed, t)
	if size := r.constantDivisor(d); size != nil && int(size.TrailingZeroBits()) == size.BitLen()-1 {
		shift := r.BinaryConst(ir.OpLShr, n, int64(size.BitLen()-1))
		return r.Build(both, shift, r.Binary(ir.OpAnd, n, r.f.BigConst(t, size.Sub(size, big.NewInt(1)))))
	}
	if t != ir.I128 {
		return r.call("long_divide", t, "long_divide", both, n, magnitude(r.Builder, d.divisor, d.signed, t))
	}
	if limb, prepared := r.preparedLimb(d); limb != ir.None {
		return r.call("divide", t, "divide_by_limb", both, n, limb, prepared)
	}
	return r.call("divide", t, "divide", both, n, magnitude(r.Builder, d.divisor, d.signed, t))
}

func preparedType() ir.Type { return ir.Struct(false, ir.I64, ir.I64, ir.I64) }

// preparedLimb returns the magnitude of d's divisor as an i64, and what the routine prepare makes of it. It returns
// None unless the magnitude is known to fit.
func (r *rewriter) preparedLimb(d division) (limb, prepared ir.Value) {
	f := r.f
	switch op, size := f.Op(d.divisor), r.constantDivisor(d); {
	case size != nil && size.IsUint64():
		return f.Const(ir.I64, size.Uint64()), preparedConstant(f, size.Uint64())
	case op == ir.OpZExt || op == ir.OpSExt && d.signed:
		narrow := division{divisor: f.Arg(d.divisor, 0), signed: op == ir.OpSExt}
		if !isWide(f.Type(narrow.divisor)) {
			return magnitude(r.Builder, narrow.divisor, narrow.signed, ir.I64), r.shared(narrow, r.prepare)
		}
	}
	return ir.None, ir.None
}

// prepare calls the routine of that name, outside the loops in which the divisor does not change.
func (r *rewriter) prepare(d division) ir.Value {
	defer func(here ir.Builder) { r.Builder = here }(r.Builder)
	if ahead := aheadOfLoops(r.cfg, &r.loops, r.Block(), r.f.BlockOf(d.divisor)); ahead != r.Block() {
		r.Builder = r.f.Before(r.f.Last(ahead))
	}
	return r.call("divide", ir.I128, "prepare", preparedType(), magnitude(r.Builder, d.divisor, d.signed, ir.I64))
}

// constantDivisor returns the magnitude of d's divisor, or nil unless that is a constant other than zero.
func (r *rewriter) constantDivisor(d division) *big.Int {
	if r.f.Op(d.divisor) != ir.OpConst || r.f.IsZero(d.divisor) {
		return nil
	}
	n, width := r.f.Big(d.divisor), r.f.Type(d.divisor).Bits()
	if d.signed && n.BitLen() == width {
		n.Sub(new(big.Int).Lsh(big.NewInt(1), uint(width)), n)
	}
	return n
}

// preparedConstant returns what the routine prepare would give for n.
func preparedConstant(f *ir.Body, n uint64) ir.Value {
	shift := uint64(bits.LeadingZeros64(n))
	reciprocal, _ := bits.Div64(^(n << shift), ^uint64(0), n<<shift)
	return f.Aggregate(preparedType(), f.Const(ir.I64, n<<shift), f.Const(ir.I64, reciprocal), f.Const(ir.I64, shift))
}
