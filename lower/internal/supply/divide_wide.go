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
	switch op := f.Op(d.divisor); {
	case op == ir.OpConst:
		return r.preparedConstant(d)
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

func (r *rewriter) preparedConstant(d division) (limb, prepared ir.Value) {
	f := r.f
	n, width := f.Big(d.divisor), f.Type(d.divisor).Bits()
	if d.signed && n.BitLen() == width {
		n.Sub(new(big.Int).Lsh(big.NewInt(1), uint(width)), n)
	}
	if !n.IsUint64() || n.Sign() == 0 {
		return ir.None, ir.None
	}
	shift := 64 - n.BitLen()
	normal := n.Uint64() << shift
	reciprocal, _ := bits.Div64(^normal, ^uint64(0), normal)
	word := func(x uint64) ir.Value { return f.Const(ir.I64, x) }
	return word(n.Uint64()), f.Aggregate(preparedType(), word(normal), word(reciprocal), word(uint64(shift)))
}
