package supply

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// A division is the operands that a quotient and a remainder share. Without a dividend it stands for the work that
// depends on the divisor alone.
type division struct {
	dividend, divisor ir.Value
	signed            bool
}

func divisionOf(f *ir.Body, v ir.Value) division {
	return division{f.Arg(v, 0), f.Arg(v, 1), f.Op(v) == ir.OpSDiv || f.Op(v) == ir.OpSRem}
}

func isQuotient(op ir.Op) bool { return op == ir.OpUDiv || op == ir.OpSDiv }

// magnitude returns x without its sign, if it has one, and widened to t.
func magnitude(b ir.Builder, x ir.Value, signed bool, t ir.Type) ir.Value {
	if signed {
		x = b.Unary(ir.OpAbs, x)
	}
	return b.Convert(ir.OpZExt, x, t)
}

// withSign gives the magnitude of d's quotient, or else of its remainder, its sign.
func (d division) withSign(b ir.Builder, size ir.Value, quotient bool) ir.Value {
	switch {
	case !d.signed:
		return size
	case quotient:
		return withSignOf(b, b.Binary(ir.OpXor, d.dividend, d.divisor), size)
	}
	return withSignOf(b, d.dividend, size)
}

// withSignOf negates the integer x if the integer model is negative.
func withSignOf(b ir.Builder, model, x ir.Value) ir.Value {
	f := b.Body()
	return b.Select(b.Cmp(ir.SLT, model, f.Zero(f.Type(model))), b.Binary(ir.OpSub, f.Zero(f.Type(x)), x), x)
}

// aheadOfLoops returns the block at whose end to compute, for a use in the block use, something that depends only on
// a value of the block definition. That is ahead of the loops that hold the one and not the other, or else use itself.
func aheadOfLoops(cfg *ir.CFG, loops *analysis.Loops, use, definition ir.Block) ir.Block {
	const deepest = 8 // keeps the pass linear; leaving that many loops has saved all that matters
	loop := loops.Of(use)
	for range deepest {
		if loop == nil || loops.Contains(loop, definition) {
			break
		}
		if ahead := cfg.Idom(loop.Header); loops.Of(ahead) == loop.Parent { // else it is in an earlier loop
			use = ahead
		}
		loop = loop.Parent
	}
	return use
}
