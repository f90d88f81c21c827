package divide

import (
	"math/big"
	"math/bits"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/routines"
	"github.com/ptxc/ptxc/ir"
)

// Wide divides integers of more than 64 bits in one function. It must be given the divisions in dominator order, as a
// quotient and a remainder share one call. It adds no blocks.
type Wide struct {
	CFG   *ir.CFG
	Loops *analysis.Loops
	// Call adds a call to the named routine.
	Call func(b ir.Builder, from routines.Library, name string, result ir.Type, args ...ir.Value) ir.Value

	b         ir.Builder
	f         *ir.Body
	divisions map[division]ir.Value // the latest call for each
}

// Expand adds code at b for the scalar division or remainder v, and returns its result.
func (w *Wide) Expand(b ir.Builder, v ir.Value) ir.Value {
	w.b, w.f = b, b.Body()
	d, quotient := divisionOf(w.f, v), isQuotient(w.f.Op(v))
	both, member := w.shared(d, w.divideMagnitudes), 1
	if quotient {
		member = 0
	}
	return d.withSign(w.b, w.b.Convert(ir.OpTrunc, w.b.Extract(both, member), w.f.Type(v)), quotient)
}

// shared returns what compute gave for d in a block that dominates the builder's, or else calls it.
func (w *Wide) shared(d division, compute func(division) ir.Value) ir.Value {
	if known := w.divisions[d]; known != ir.None && w.CFG.Dominates(w.f.BlockOf(known), w.b.Block()) {
		return known
	}
	if w.divisions == nil {
		w.divisions = map[division]ir.Value{}
	}
	result := compute(d)
	w.divisions[d] = result
	return result
}

// divideMagnitudes returns the quotient and remainder, without signs and in whole limbs.
func (w *Wide) divideMagnitudes(d division) ir.Value {
	t := ir.Int((w.f.Type(d.dividend).Bits() + 63) &^ 63)
	both, n := ir.Struct(false, t, t), magnitude(w.b, d.dividend, d.signed, t)
	if size := w.constantDivisor(d); size != nil && int(size.TrailingZeroBits()) == size.BitLen()-1 {
		shift := w.b.BinaryConst(ir.OpLShr, n, int64(size.BitLen()-1))
		return w.b.Build(both, shift, w.b.Binary(ir.OpAnd, n, w.f.BigConst(t, size.Sub(size, big.NewInt(1)))))
	}
	if t != ir.I128 {
		library := routines.Library{File: "long_divide", Type: t}
		return w.Call(w.b, library, "long_divide", both, n, magnitude(w.b, d.divisor, d.signed, t))
	}
	if limb, prepared := w.preparedLimb(d); limb != ir.None {
		return w.Call(w.b, routines128(), "divide_by_limb", both, n, limb, prepared)
	}
	return w.Call(w.b, routines128(), "divide", both, n, magnitude(w.b, d.divisor, d.signed, t))
}

func routines128() routines.Library { return routines.Library{File: "divide", Type: ir.I128} }

func preparedType() ir.Type { return ir.Struct(false, ir.I64, ir.I64, ir.I64) }

// preparedLimb returns the magnitude of d's divisor as an i64, and what the routine prepare makes of it. It returns
// None unless the magnitude is known to fit.
func (w *Wide) preparedLimb(d division) (limb, prepared ir.Value) {
	f := w.f
	switch op, size := f.Op(d.divisor), w.constantDivisor(d); {
	case size != nil && size.IsUint64():
		return f.Const(ir.I64, size.Uint64()), preparedConstant(f, size.Uint64())
	case op == ir.OpZExt || op == ir.OpSExt && d.signed:
		narrow := division{divisor: f.Arg(d.divisor, 0), signed: op == ir.OpSExt}
		if f.Type(narrow.divisor).Bits() <= 64 {
			return magnitude(w.b, narrow.divisor, narrow.signed, ir.I64), w.shared(narrow, w.prepare)
		}
	}
	return ir.None, ir.None
}

// prepare calls the routine of that name, outside the loops in which the divisor does not change.
func (w *Wide) prepare(d division) ir.Value {
	defer func(here ir.Builder) { w.b = here }(w.b)
	if ahead := analysis.AheadOfLoops(w.CFG, w.Loops, w.b.Block(), w.f.BlockOf(d.divisor)); ahead != w.b.Block() {
		w.b = w.f.Before(w.f.Last(ahead))
	}
	return w.Call(w.b, routines128(), "prepare", preparedType(), magnitude(w.b, d.divisor, d.signed, ir.I64))
}

// constantDivisor returns the magnitude of d's divisor, or nil unless that is a constant other than zero.
func (w *Wide) constantDivisor(d division) *big.Int {
	if w.f.Op(d.divisor) != ir.OpConst || w.f.IsZero(d.divisor) {
		return nil
	}
	n, width := w.f.Big(d.divisor), w.f.Type(d.divisor).Bits()
	if d.signed && n.BitLen() == width {
		n.Sub(new(big.Int).Lsh(big.NewInt(1), uint(width)), n)
	}
	return n
}

// preparedConstant returns what the routine prepare would give for n.
func preparedConstant(f *ir.Body, n uint64) ir.Value {
	shift := uint64(bits.LeadingZeros64(n))
	reciprocal, _ := bits.Div64(^(n << shift), ^uint64(0), n<<shift)
	return f.Aggregate(preparedType(), f.Const(ir.I64, n<<shift), f.Const(ir.I64, reciprocal), f.Const(ir.I64, shift))
}
