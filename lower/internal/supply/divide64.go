package supply

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// CheapenDivisions avoids the subroutine of some 80 instructions that ptxas calls to divide 64-bit integers by a
// variable. Operands that turn out to fit are divided in 32 bits, and a loop that divides large numbers by the same
// divisor multiplies by its reciprocal. A quotient and a remainder share the work. It keeps legal form.
func CheapenDivisions(w *pass.Worker, f *ir.Body) {
	for v := range f.AllInstrs() {
		if isLongDivision(f, v) {
			pass.State[cheapener](w).run(f, &w.CFG)
			return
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
	loops  analysis.Loops
	groups []group
	latest map[division]int // the place in groups, plus one
}

// A group is the instructions that divide the same operands. The first dominates the others.
type group struct {
	first                 ir.Value
	quotients, remainders []ir.Value
}

func (c *cheapener) run(f *ir.Body, cfg *ir.CFG) {
	cfg.Compute(f)
	c.loops.Compute(f, cfg)
	c.f, c.cfg, c.groups, c.latest = f, cfg, c.groups[:0], map[division]int{}
	for _, b := range cfg.Dominated(ir.Entry) {
		for v := range f.Instrs(b) {
			c.collect(v)
		}
	}
	// Tests split blocks, so they come when the snapshots have served, and from the last.
	reciprocals := map[division]ir.Value{}
	others := slices.DeleteFunc(c.groups, func(g group) bool { return c.multiply(g, reciprocals) })
	for _, g := range slices.Backward(others) {
		c.test(g)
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

func (c *cheapener) replace(g group, quotient, remainder ir.Value) {
	for _, v := range g.quotients {
		c.f.Replace(v, quotient)
	}
	for _, v := range g.remainders {
		c.f.Replace(v, remainder)
	}
}

// isLikelyLarge guesses whether n often needs more than 32 bits, as a product or a hash does and an index does not.
func isLikelyLarge(f *ir.Body, n ir.Value) bool {
	scatters := func(v ir.Value) bool { return f.Op(v) == ir.OpMul || f.Op(v) == ir.OpXor || f.Op(v) == ir.OpShl }
	return scatters(n) || f.Op(n) == ir.OpAdd && slices.ContainsFunc(f.Args(n), scatters)
}

// multiply replaces g with a multiplication by a reciprocal from ahead of its loop, and reports whether it did.
// Indices are left to the test, as the loops that step through a grid often run once.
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
	c.replace(g, d.withSign(b, q, true), d.withSign(b, r, false))
	return true
}

// test replaces g with a choice, at run time, between a 32-bit and a 64-bit division.
func (c *cheapener) test(g group) {
	f, d := c.f, divisionOf(c.f, g.first)
	head, b := f.BlockOf(g.first), f.Before(g.first)
	ways := []ir.Block{f.NewBlock(), f.NewBlock()}
	join, entry := f.SplitBefore(g.first), b.In(head)
	upper := entry.BinaryConst(ir.OpAnd, entry.Unary(ir.OpFreeze, entry.Binary(ir.OpOr, d.dividend, d.divisor)), -1<<32)
	entry.CondBr(entry.Cmp(ir.EQ, upper, f.Zero(ir.I64)), ways[0], ways[1])

	narrow := b.In(ways[0])
	q32, r32 := g.divide(narrow, division{narrow.Convert(ir.OpTrunc, d.dividend, ir.I32), narrow.Convert(ir.OpTrunc, d.divisor, ir.I32), false})
	q64, r64 := g.divide(b.In(ways[1]), d)
	merge := func(short, long ir.Value) ir.Value {
		if short == ir.None {
			return ir.None
		}
		return f.Before(f.First(join)).Phi(ir.I64, []ir.Value{narrow.Convert(ir.OpZExt, short, ir.I64), long}, ways)
	}
	c.replace(g, merge(q32, q64), merge(r32, r64))
	for _, way := range ways {
		b.In(way).Br(join)
	}
}

// divide adds one division, and returns those of its results that g needs.
func (g group) divide(b ir.Builder, d division) (quotient, remainder ir.Value) {
	divide, reduce := ir.OpUDiv, ir.OpURem
	if d.signed {
		divide, reduce = ir.OpSDiv, ir.OpSRem
	}
	if g.quotients == nil {
		return ir.None, b.Binary(reduce, d.dividend, d.divisor)
	}
	if quotient = b.Binary(divide, d.dividend, d.divisor); g.remainders == nil {
		return quotient, ir.None
	}
	return quotient, b.Binary(ir.OpSub, d.dividend, b.Binary(ir.OpMul, quotient, d.divisor))
}
