package floats

import (
	"math"

	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// A bound is what is known of how small a float or a double can be. It says nothing of a NaN.
type bound struct {
	least       float64 // no magnitude but zero is below this
	nonZero     bool
	nonNegative bool // which -0 is too
}

// boundDepth is how far below a value boundOf looks.
const boundDepth = 6

// lower returns the least magnitude, zero included.
func (b bound) lower() float64 {
	if b.nonZero {
		return b.least
	}
	return 0
}

func (b bound) union(c bound) bound {
	return bound{min(b.least, c.least), b.nonZero && c.nonZero, b.nonNegative && c.nonNegative}
}

// boundOf works out a bound from the instructions that compute v. It holds however sums and products are fused.
func boundOf(f *ir.Body, v ir.Value, depth int) bound {
	t := f.Type(v)
	if depth == 0 || t != ir.Float && t != ir.Double {
		return bound{}
	}
	// Below this, rounding or flushing may give zero. Holding doubles to it too keeps the bounds themselves in range.
	const leastKnown = 0x1p-126
	b := derive(f, v, func(i int) bound { return boundOf(f, f.Arg(v, i), depth-1) })
	if b.least < leastKnown {
		return bound{nonNegative: b.nonNegative}
	}
	b.least = math.Ldexp(1, min(math.Ilogb(b.least), 64)) // a power of two, past which nothing rounds
	return b
}

func derive(f *ir.Body, v ir.Value, arg func(int) bound) bound {
	product := func() bound {
		x := arg(0)
		if f.Arg(v, 0) == f.Arg(v, 1) {
			return bound{x.least * x.least, x.nonZero, true}
		}
		y := arg(1)
		return bound{x.least * y.least, x.nonZero && y.nonZero, x.nonNegative && y.nonNegative}
	}
	switch op := f.Op(v); op {
	case ir.OpConst:
		x := valueOf(f, v)
		if x == 0 || math.IsNaN(x) {
			return bound{least: 1, nonNegative: x == 0}
		}
		return bound{math.Abs(x), true, x > 0}
	case ir.OpUIToFP, ir.OpSIToFP, ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpRint, ir.OpRound:
		return bound{least: 1, nonNegative: op == ir.OpUIToFP}
	case ir.OpFPExt:
		if f.Type(f.Arg(v, 0)) == ir.Half {
			return bound{least: 0x1p-24}
		}
		return arg(0)
	case ir.OpFAbs, ir.OpFNeg:
		x := arg(0)
		return bound{x.least, x.nonZero, op == ir.OpFAbs}
	case ir.OpSqrt:
		x := arg(0)
		return bound{math.Sqrt(x.least) / 2, x.nonZero, true} // it may be approximate
	case ir.OpFMul:
		return product()
	case ir.OpFAdd:
		return sum(f.Type(v), arg(0), arg(1))
	case ir.OpFSub:
		y := arg(1)
		return sum(f.Type(v), arg(0), bound{least: y.least, nonZero: y.nonZero})
	case ir.OpFMA:
		return sum(f.Type(v), product(), arg(2))
	case ir.OpSelect:
		return arg(1).union(arg(2))
	case ir.OpMinNum:
		return arg(0).union(arg(1))
	case ir.OpMaxNum: // it may be either operand where the other is a NaN, which a constant is known not to be
		if valueOf(f, f.Arg(v, 1)) > 0 {
			return arg(1)
		}
		return arg(0).union(arg(1))
	case ir.OpIntrinsic:
		return bound{nonNegative: f.Site(v).Name == exponential || f.Site(v).Name == flushingExponential}
	}
	return bound{}
}

// sum bounds x + y, either of which may be a product that is not rounded.
func sum(t ir.Type, x, y bound) bound {
	if x.nonNegative && y.nonNegative {
		return bound{max(min(x.least, y.least), x.lower(), y.lower()), x.nonZero || y.nonZero, true}
	}
	// Only terms of about the same size cancel, and what they leave is a multiple of a product's last digit.
	digits := fold.FormatOf(t).Fraction + 1
	return bound{least: math.Ldexp(max(min(x.least, y.least), x.lower(), y.lower()), -2*digits-1)}
}
