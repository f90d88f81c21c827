package lower

import (
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// guardWrappingCounters keeps ptxas from unrolling a loop that ends when a 32-bit counter equals a bound, if the
// counter may soon cross 2^31. ptxas would compare it as a signed number, and overrun the bound.
func guardWrappingCounters(_ *pass.Worker, f *ir.Body) {
	for b := range f.AllBlocks() {
		branch := f.Last(b)
		if f.Op(branch) != ir.OpCondBr {
			continue
		}
		test := f.Arg(branch, 0)
		if f.Op(test) != ir.OpICmp || f.Pred(test) != ir.EQ && f.Pred(test) != ir.NE || f.Type(f.Arg(test, 0)) != ir.I32 {
			continue
		}
		for _, counter := range f.Args(test) {
			if f.Op(counter) == ir.OpAdd {
				counter = f.Arg(counter, 0)
			}
			if latch := latchOfWrappingCounter(f, counter); latch != ir.NoBlock {
				f.SetUnroll(f.Last(latch), ir.UnrollNever)
			}
		}
	}
}

// latchOfWrappingCounter returns the block that feeds phi its next value, or NoBlock if it is no such counter.
func latchOfWrappingCounter(f *ir.Body, phi ir.Value) ir.Block {
	if f.Op(phi) != ir.OpPhi || f.NumArgs(phi) != 2 {
		return ir.NoBlock
	}
	for i, next := range f.Args(phi) {
		start, known := f.Int(f.Arg(phi, 1-i))
		isFarFromWrapping := known && -1<<30 <= start && start <= 1<<30
		if op := f.Op(next); (op == ir.OpAdd || op == ir.OpSub) && f.Arg(next, 0) == phi && !f.Flags(next).Has(ir.NSW) && !isFarFromWrapping {
			return f.Blocks(phi)[i]
		}
	}
	return ir.NoBlock
}
