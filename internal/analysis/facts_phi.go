package analysis

import (
	"math"

	"github.com/ptxc/ptxc/ir"
)

// ofPhi joins the operands, each within the bounds that the branch on its edge sets.
func (a *Facts) ofPhi(phi ir.Value) Fact {
	f, whole := a.f, a.ofRecurrence(phi)
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for i, pred := range f.Blocks(phi) {
		x, k := f.Arg(phi, i), whole
		if !a.isPending(x) {
			k = a.Of(x)
		}
		k = a.onEdge(x, k, pred, f.BlockOf(phi))
		low, high = min(low, k.Min), max(high, k.Max)
	}
	return whole.within(low, high)
}

// isPending reports whether x is an instruction that the walk has not reached, as one that comes round a loop is.
func (a *Facts) isPending(x ir.Value) bool { return !a.hasLearned(x) && a.f.Op(x).IsInstruction() }

// onEdge narrows k, which holds of x, by the comparison that leads from one block to the other.
func (a *Facts) onEdge(x ir.Value, k Fact, from, to ir.Block) Fact {
	f, branch := a.f, a.f.Last(from)
	if f.Op(branch) != ir.OpCondBr {
		return k
	}
	cond, targets := f.Arg(branch, 0), f.Blocks(branch)
	if f.Op(cond) != ir.OpICmp || f.Arg(cond, 0) != x || targets[0] == targets[1] {
		return k
	}
	p, bound := f.Pred(cond), a.Of(f.Arg(cond, 1))
	if to != targets[0] {
		p = p.Negated()
	}
	return k.compared(p, bound)
}

// compared narrows k to the values that stand in the relation p to some value of bound.
func (k Fact) compared(p ir.Pred, bound Fact) Fact {
	switch p {
	case ir.SLT:
		return k.within(math.MinInt64, saturatingSub(bound.Max, 1))
	case ir.SLE:
		return k.within(math.MinInt64, bound.Max)
	case ir.SGT:
		return k.within(saturatingAdd(bound.Min, 1), math.MaxInt64)
	case ir.SGE:
		return k.within(bound.Min, math.MaxInt64)
	case ir.ULT:
		return k.atMost(bound.UMax() - 1)
	case ir.ULE:
		return k.atMost(bound.UMax())
	case ir.NE:
		if bound.Min == bound.Max && bound.Min == k.Min && k.Min < k.Max {
			k.Min++
		}
	}
	return k
}

// ofRecurrence joins the values that phi starts from with all that the steps round its loop can make of them.
func (a *Facts) ofRecurrence(phi ir.Value) Fact {
	k := Fact{math.MaxInt64, math.MinInt64, math.MaxUint64, math.MaxUint64} // of no value, until joined with one
	for _, x := range a.f.Args(phi) {
		if !a.isPending(x) {
			k = k.union(a.Of(x))
		}
	}
	width, steps := a.f.Type(phi).Bits(), 0
	for _, x := range a.f.Args(phi) {
		if !a.isPending(x) {
			continue
		}
		if steps++; steps > 1 || k.Min > k.Max { // one step need not keep what holds under another
			return Unknown(width)
		}
		k = a.underStep(x, phi, k)
	}
	return k
}

// underStep returns a fact that holds of start, and still does however often next is computed from it as phi.
func (a *Facts) underStep(next, phi ir.Value, start Fact) Fact {
	f, op, k := a.f, a.f.Op(next), Unknown(start.Width())
	operand := stepOperand(f, next, phi)
	if operand == ir.None {
		return k
	}
	step, noWrap := a.Of(operand), f.Flags(next).Has(ir.NSW)
	switch {
	case op == ir.OpAdd:
		kept := LowBits(step.TrailingZeros())
		if k = withBits(k.Width(), start.Zero()&kept, start.One()&kept); noWrap && step.Min >= 0 {
			k.Min = start.Min
		} else if noWrap && step.Max <= 0 {
			k.Max = start.Max
		}
	case start.Min < 0:
	case noWrap && (op == ir.OpShl || op == ir.OpMul && step.Min > 0):
		k.Min = start.Min
	case op == ir.OpLShr || op == ir.OpAShr || op == ir.OpUDiv || op == ir.OpSDiv && step.Min >= 0:
		k.Min, k.Max = 0, start.Max
	}
	return k
}
