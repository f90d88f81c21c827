package divide

import (
	"iter"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// Long avoids the subroutine of some 80 instructions that ptxas calls to divide 64-bit integers by a variable. A loop
// that divides large numbers by the same divisor multiplies by its reciprocal, and elsewhere operands that turn out to
// be small bypass the subroutine. The pass keeps a lowered function legal.
func Long(w *pass.Worker, f *ir.Body) {
	if contains(f, isLong) {
		pass.State[longDivider](w).run(f, w.CFG(f), w.Loops(f))
	}
}

func isLong(f *ir.Body, v ir.Value) bool {
	return isDivision(f.Op(v)) && f.Type(v) == ir.I64 && !f.Op(f.Arg(v, 1)).IsConstant()
}

type longDivider struct {
	f      *ir.Body
	cfg    *ir.CFG
	loops  *analysis.Loops
	groups []group
	latest map[division]int // the place in groups, plus one

	// These are by Value.
	place    []int32
	chainOf  []ir.Value // the first instruction of the chain that gives it
	computed []ir.Value // what stands for it in the arm that is being built
}

// A group is the instructions that divide the same operands. The first dominates the others.
type group struct {
	first                 ir.Value
	quotients, remainders []ir.Value
}

func (c *longDivider) run(f *ir.Body, cfg *ir.CFG, loops *analysis.Loops) {
	c.f, c.cfg, c.loops, c.groups, c.latest = f, cfg, loops, c.groups[:0], map[division]int{}
	for _, b := range cfg.Dominated(ir.Entry) {
		for v := range f.Instrs(b) {
			c.collect(v)
		}
	}
	// A bypass splits its block, so those come last, when the analyses are no longer needed.
	reciprocals := map[division]ir.Value{}
	c.groups = slices.DeleteFunc(c.groups, func(g group) bool { return c.multiply(g, reciprocals) })
	for _, chain := range slices.Backward(c.chains()) {
		c.bypass(chain)
	}
}

func (c *longDivider) collect(v ir.Value) {
	f, divides := c.f, v
	if f.Op(v) == ir.OpSub {
		divides = quotientTakenAway(f, v)
	}
	if divides == ir.None || !isLong(f, divides) {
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
