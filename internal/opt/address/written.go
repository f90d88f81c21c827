package address

import (
	"math"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// writtenCosts says what the addresses cost as the function has them. An instruction that several addresses share
// costs each of them a part, and one that stays in any case costs nothing.
type writtenCosts struct {
	uses  []int32 // by Value
	stays []bool  // by Value
	costs []int32 // by Value: its own cost, and its share of its operands'
	stack []ir.Value
}

func isIndexArithmetic(op ir.Op) bool {
	switch op {
	case ir.OpPtrAdd, ir.OpAdd, ir.OpSub, ir.OpOr, ir.OpMul, ir.OpShl, ir.OpSExt, ir.OpZExt, ir.OpTrunc:
		return true
	}
	return false
}

func (c *writtenCosts) compute(r *reducer) {
	f, n := r.f, r.f.NumValues()
	c.uses, c.stays, c.costs = analysis.CountUses(f, c.uses), dense.Reset(c.stays, n), dense.Reset(c.costs, n)
	for v := range f.AllInstrs() {
		if isIndexArithmetic(f.Op(v)) {
			continue
		}
		for i, arg := range f.Args(v) {
			if isIndexArithmetic(f.Op(arg)) && !isAddress(f, v, i) {
				c.keep(r, arg)
			}
		}
	}
	for _, b := range r.loops.Order() {
		for v := range f.Instrs(b) {
			if !isIndexArithmetic(f.Op(v)) || c.stays[v] {
				continue
			}
			total := cost.IndexArithmetic(f, v)
			if f.Op(v) == ir.OpPtrAdd && total > 0 {
				total += r.estimates.ReloadCost(f.Arg(v, 0), v, r.loops.Of(b))
			}
			for _, arg := range f.Args(v) {
				total += c.share(r, arg, r.loops.Of(b))
			}
			c.costs[v] = int32(min(total, math.MaxInt16))
		}
	}
}

// keep notes that v stays, and so does what it is computed from.
func (c *writtenCosts) keep(r *reducer, v ir.Value) {
	for c.stack = append(c.stack, v); len(c.stack) > 0; {
		if v := dense.Pop(&c.stack); int(v) < len(c.stays) && !c.stays[v] && isIndexArithmetic(r.f.Op(v)) {
			c.stays[v], c.stack = true, append(c.stack, r.f.Args(v)...)
		}
	}
}

// share returns what one use of v in loop pays: a part of computing it or, if it is invariant, of holding it.
func (c *writtenCosts) share(r *reducer, v ir.Value, loop *analysis.Loop) int {
	if int(v) >= len(c.stays) || c.stays[v] || !isIndexArithmetic(r.f.Op(v)) {
		return 0
	}
	total, uses := int(c.costs[v]), max(int(c.uses[v]), 1)
	if loop != nil && r.evolution.IsInvariant(loop, v) {
		total = r.estimates.Registers(v) * r.estimates.HoldingCost(loop)
	}
	return (total + uses - 1) / uses
}

// of returns the cost of the address ptr of an access in loop.
func (c *writtenCosts) of(r *reducer, ptr ir.Value, loop *analysis.Loop) int {
	base, _ := analysis.BaseOffset(r.f, ptr)
	if c.stays[base] || loop != nil && r.evolution.IsInvariant(loop, base) {
		return c.share(r, base, loop)
	}
	return int(c.costs[base])
}

// ofAtoms returns the share of the atoms of p that change in loop.
func (c *writtenCosts) ofAtoms(r *reducer, p *analysis.Polynomial, loop *analysis.Loop) (total int) {
	for atom := range p.Atoms {
		if loop == nil || !r.evolution.IsInvariant(loop, atom.Value()) {
			total += c.share(r, atom.Value(), loop)
		}
	}
	return total
}
