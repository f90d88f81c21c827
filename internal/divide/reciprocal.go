package divide

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// isLikelyLarge guesses whether n often needs more than 32 bits, as a product or a hash does and an index does not.
func isLikelyLarge(f *ir.Body, n ir.Value) bool {
	scatters := func(v ir.Value) bool { return f.Op(v) == ir.OpMul || f.Op(v) == ir.OpXor || f.Op(v) == ir.OpShl }
	return scatters(n) || f.Op(n) == ir.OpAdd && slices.ContainsFunc(f.Args(n), scatters)
}

// multiply replaces g with a multiplication by a reciprocal from ahead of its loop, and reports whether it did.
// Indices are left to the bypass, as the loops that step through a grid often run once.
//
//	                         ahead:  %m = udiv i64 -1, %d
//	loop: udiv %n, %d   =>   loop:   %q = umulhi(%n, %m), plus 1 if %n - %q * %d is %d or more
func (c *longDivider) multiply(g group, reciprocals map[division]ir.Value) bool {
	f, d := c.f, divisionOf(c.f, g.first)
	ahead := analysis.AheadOfLoops(c.cfg, c.loops, f.BlockOf(g.first), f.BlockOf(d.divisor))
	if ahead == f.BlockOf(g.first) || !isLikelyLarge(f, d.dividend) {
		return false
	}
	key := division{divisor: d.divisor, signed: d.signed}
	if known := reciprocals[key]; known == ir.None || !c.cfg.Dominates(f.BlockOf(known), ahead) {
		b := f.Before(f.Last(ahead))
		safe := b.BinaryConst(ir.OpUMax, b.Unary(ir.OpFreeze, magnitude(b, d.divisor, d.signed, ir.I64)), 1)
		reciprocals[key] = b.Binary(ir.OpUDiv, f.SignedConst(ir.I64, -1), safe)
	}

	// The estimate is right or one too small.
	b := f.Before(g.first)
	n, divisor := magnitude(b, d.dividend, d.signed, ir.I64), magnitude(b, d.divisor, d.signed, ir.I64)
	q := b.Binary(ir.OpUMulHi, n, reciprocals[key])
	r := remainderOf(b, n, divisor, q)
	short := b.Cmp(ir.UGE, r, divisor)
	q = b.Select(short, b.BinaryConst(ir.OpAdd, q, 1), q)
	r = b.Select(short, b.Binary(ir.OpSub, r, divisor), r)
	for v, result := range g.results(d.withSign(b, q, true), d.withSign(b, r, false)) {
		f.Replace(v, result)
	}
	return true
}
