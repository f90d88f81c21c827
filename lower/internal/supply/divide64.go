package supply

import (
	"iter"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// CheapenDivisions returns a pass that avoids the subroutine of some 80 instructions that ptxas calls to divide 64-bit
// integers by a variable. Operands that turn out to be small take a shortcut, and a loop that divides large numbers by
// the same divisor multiplies by its reciprocal. A quotient and a remainder share the work. It keeps legal form.
func CheapenDivisions(target *nvptx.Target) func(*pass.Worker, *ir.Body) {
	return func(w *pass.Worker, f *ir.Body) {
		for v := range f.AllInstrs() {
			if isLongDivision(f, v) {
				pass.State[cheapener](w).run(f, &w.CFG, target)
				return
			}
		}
	}
}

func isLongDivision(f *ir.Body, v ir.Value) bool {
	op := f.Op(v)
	return ir.OpUDiv <= op && op <= ir.OpSRem && f.Type(v) == ir.I64 && !f.Op(f.Arg(v, 1)).IsConstant()
}

type cheapener struct {
	f      *ir.Body
	cfg    *ir.CFG
	target *nvptx.Target
	loops  analysis.Loops
	groups []group
	latest map[division]int // the place in groups, plus one

	// These are by Value.
	place    []int32
	chainOf  []ir.Value // the first instruction of the chain that gives it
	computed []ir.Value // what stands for it on the way that is being built
}

// A group is the instructions that divide the same operands. The first dominates the others.
type group struct {
	first                 ir.Value
	quotients, remainders []ir.Value
}

func (c *cheapener) run(f *ir.Body, cfg *ir.CFG, target *nvptx.Target) {
	cfg.Compute(f)
	c.loops.Compute(f, cfg)
	c.f, c.cfg, c.target, c.groups, c.latest = f, cfg, target, c.groups[:0], map[division]int{}
	for _, b := range cfg.Dominated(ir.Entry) {
		for v := range f.Instrs(b) {
			c.collect(v)
		}
	}
	// Shortcuts split blocks, so they come when the snapshots have served, and from the last.
	reciprocals := map[division]ir.Value{}
	c.groups = slices.DeleteFunc(c.groups, func(g group) bool { return c.multiply(g, reciprocals) })
	for _, chain := range slices.Backward(c.chains()) {
		c.addShortcut(chain)
	}
}

func (c *cheapener) collect(v ir.Value) {
	f, divides := c.f, v
	if f.Op(v) == ir.OpSub {
		divides = quotientTakenAway(f, v)
	}
	if divides == ir.None || !isLongDivision(f, divides) {
		return
	}
	d := divisionOf(f, divides)
	if i := c.latest[d]; i == 0 || !c.cfg.Dominates(f.BlockOf(c.groups[i-1].first), f.BlockOf(v)) {
		if divides != v {
			return
		}
		c.groups = append(c.groups, group{first: v})
		c.latest[d] = len(c.groups)
	}
	if g := &c.groups[c.latest[d]-1]; isQuotient(f.Op(v)) {
		g.quotients = append(g.quotients, v)
	} else {
		g.remainders = append(g.remainders, v)
	}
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

// results yields the instructions of g, each with whichever of quotient and remainder it gives.
func (g group) results(quotient, remainder ir.Value) iter.Seq2[ir.Value, ir.Value] {
	return func(yield func(v, result ir.Value) bool) {
		for i, v := range slices.Concat(g.quotients, g.remainders) {
			result := quotient
			if i >= len(g.quotients) {
				result = remainder
			}
			if !yield(v, result) {
				return
			}
		}
	}
}

// isLikelyLarge guesses whether n often needs more than 32 bits, as a product or a hash does and an index does not.
func isLikelyLarge(f *ir.Body, n ir.Value) bool {
	scatters := func(v ir.Value) bool { return f.Op(v) == ir.OpMul || f.Op(v) == ir.OpXor || f.Op(v) == ir.OpShl }
	return scatters(n) || f.Op(n) == ir.OpAdd && slices.ContainsFunc(f.Args(n), scatters)
}

// multiply replaces g with a multiplication by a reciprocal from ahead of its loop, and reports whether it did.
// Indices are left to a shortcut, as the loops that step through a grid often run once.
func (c *cheapener) multiply(g group, reciprocals map[division]ir.Value) bool {
	f, d := c.f, divisionOf(c.f, g.first)
	ahead := aheadOfLoops(c.cfg, &c.loops, f.BlockOf(g.first), f.BlockOf(d.divisor))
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
	r := b.Binary(ir.OpSub, n, b.Binary(ir.OpMul, q, divisor))
	short := b.Cmp(ir.UGE, r, divisor)
	q = b.Select(short, b.BinaryConst(ir.OpAdd, q, 1), q)
	r = b.Select(short, b.Binary(ir.OpSub, r, divisor), r)
	for v, result := range g.results(d.withSign(b, q, true), d.withSign(b, r, false)) {
		f.Replace(v, result)
	}
	return true
}
