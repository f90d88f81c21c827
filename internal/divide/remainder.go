package divide

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// shareQuotients computes a remainder from the quotient of the same operands, where one dominates the other.
//
//	%q = udiv %n, %d   =>   %q = udiv %n, %d
//	%r = urem %n, %d        %r = %n - %q * %d
func shareQuotients(f *ir.Body, cfg *ir.CFG, found []candidate) {
	differsFromFirst := func(c candidate) bool { return isQuotient(f.Op(c.instr)) != isQuotient(f.Op(found[0].instr)) }
	if !slices.ContainsFunc(found, differsFromFirst) {
		return
	}
	earlier := make(map[division]ir.Value, len(found))
	for _, c := range found {
		v, d := c.instr, divisionOf(f, c.instr)
		first, seen := earlier[d]
		if !seen || f.Op(first) == f.Op(v) || !cfg.Dominates(f.BlockOf(first), f.BlockOf(v)) {
			earlier[d] = v
			continue
		}
		quotient, remainder := first, v
		if isQuotient(f.Op(v)) {
			quotient, remainder, earlier[d] = v, first, v
			f.Insert(quotient, f.BlockOf(first), first)
		}
		f.SetFlags(quotient, 0)
		f.Replace(remainder, remainderOf(f.Before(remainder), d.dividend, d.divisor, quotient))
	}
}

func remainderOf(b ir.Builder, dividend, divisor, quotient ir.Value) ir.Value {
	return b.Binary(ir.OpSub, dividend, b.Binary(ir.OpMul, quotient, divisor))
}

// quotientTakenAway returns q if the subtraction v is n - q*d, where q is n/d. Optimisers leave remainders so.
func quotientTakenAway(f *ir.Body, v ir.Value) ir.Value {
	if product := f.Arg(v, 1); f.Op(product) == ir.OpMul {
		for i, q := range f.Args(product) {
			if isQuotient(f.Op(q)) && f.Arg(q, 0) == f.Arg(v, 0) && f.Arg(q, 1) == f.Arg(product, 1-i) {
				return q
			}
		}
	}
	return ir.None
}
