package divide

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// A chain is groups of one block that take one number apart, as when an index becomes coordinates. Each divides that
// number or the result of an earlier group, so one test serves them all.
type chain []group

func (c *longDivider) chains() []chain {
	f := c.f
	c.number()
	c.chainOf, c.computed = dense.Reset(c.chainOf, f.NumValues()), dense.Reset(c.computed, f.NumValues())
	var chains []chain
	start := 0
	for i, g := range c.groups {
		if i == 0 || !c.join(c.groups[start].first, g) {
			start, chains = i, append(chains, nil)
		}
		chains[len(chains)-1] = c.groups[start : i+1]
		for v := range g.results(ir.None, ir.None) {
			c.chainOf[v] = c.groups[start].first
		}
	}
	return chains
}

// number gives each instruction a place after all that dominate it.
func (c *longDivider) number() {
	c.place = dense.Reset(c.place, c.f.NumValues())
	var count int32
	for _, b := range c.cfg.Order() {
		for v := range c.f.Instrs(b) {
			count++
			c.place[v] = count
		}
	}
}

// join reports whether g can be done with the chain that begins at head. It moves an extension of the divisor there.
// A GPU divides by zero without a trap, so it does no harm to divide early.
func (c *longDivider) join(head ir.Value, g group) bool {
	f, d := c.f, divisionOf(c.f, g.first)
	if f.BlockOf(g.first) != f.BlockOf(head) || d.dividend != f.Arg(head, 0) && c.chainOf[d.dividend] != head {
		return false
	}
	isReady := func(v ir.Value) bool { return c.place[v] < c.place[head] }
	if op := f.Op(d.divisor); !isReady(d.divisor) && (op == ir.OpSExt || op == ir.OpZExt) && isReady(f.Arg(d.divisor, 0)) {
		f.Insert(d.divisor, f.BlockOf(head), head)
		c.place[d.divisor] = c.place[head] - 1
	}
	return isReady(d.divisor)
}

// bypass replaces a chain with a choice, at run time, between 32-bit and 64-bit division.
//
//	udiv i64 %n, %d   =>   if (%n | %d) < 2^32 { udiv i32 } else { udiv i64 }
func (c *longDivider) bypass(groups chain) {
	f, first := c.f, groups[0].first
	head, b := f.BlockOf(first), f.Before(first)
	blocks := []ir.Block{f.NewBlock(), f.NewBlock()}
	join, entry := f.SplitBefore(first), b.In(head)
	entry.CondBr(groups.fitsWord(entry), blocks[0], blocks[1])

	short, long := c.divideAll(b.In(blocks[0]), groups, ir.I32), c.divideAll(b.In(blocks[1]), groups, ir.I64)
	for _, g := range groups {
		var merged [2]ir.Value // the quotient and the remainder
		for i := range merged {
			if long[i] != ir.None {
				widened := b.In(blocks[0]).Convert(ir.OpZExt, short[i], ir.I64)
				merged[i] = f.Before(f.First(join)).Phi(ir.I64, []ir.Value{widened, long[i]}, blocks)
			}
		}
		for v, result := range g.results(merged[0], merged[1]) {
			f.Replace(v, result)
		}
		short, long = short[len(merged):], long[len(merged):]
	}
	for _, block := range blocks {
		b.In(block).Br(join)
	}
}

// fitsWord tests whether the dividend and all the divisors are below 2^32.
func (groups chain) fitsWord(b ir.Builder) ir.Value {
	f := b.Body()
	all := f.Arg(groups[0].first, 0)
	for _, g := range groups {
		all = b.Binary(ir.OpOr, all, f.Arg(g.first, 1))
	}
	return b.Cmp(ir.EQ, b.BinaryConst(ir.OpAnd, b.Unary(ir.OpFreeze, all), -1<<32), f.Zero(ir.I64))
}

// divideAll returns the quotient and then the remainder of each group in the type t, of which one may be None.
func (c *longDivider) divideAll(b ir.Builder, groups chain, t ir.Type) (results []ir.Value) {
	f, root := c.f, c.f.Arg(groups[0].first, 0)
	whole := b.Convert(ir.OpTrunc, root, t)
	for _, g := range groups {
		d := divisionOf(f, g.first)
		n := whole
		if d.dividend != root {
			n = c.computed[d.dividend]
		}
		q, r := g.divide(b, division{n, b.Convert(ir.OpTrunc, d.divisor, t), d.signed && t == ir.I64})
		for v, result := range g.results(q, r) {
			c.computed[v] = result
		}
		results = append(results, q, r)
	}
	return results
}

// divide adds one division, and returns at least those of its results that g needs.
func (g group) divide(b ir.Builder, d division) (quotient, remainder ir.Value) {
	divide, reduce := ir.OpUDiv, ir.OpURem
	if d.signed {
		divide, reduce = ir.OpSDiv, ir.OpSRem
	}
	if g.quotients == nil {
		return ir.None, b.Binary(reduce, d.dividend, d.divisor)
	}
	if quotient = b.Binary(divide, d.dividend, d.divisor); g.remainders != nil {
		remainder = remainderOf(b, d.dividend, d.divisor, quotient)
	}
	return quotient, remainder
}
