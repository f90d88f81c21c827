package floats

import (
	"math"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// A format bounds the magnitudes for which no step of a division underflows.
type format struct{ leastDividend, leastQuotient float64 }

// formatOf allows for a remainder that has twice the digits of t below the dividend's first.
func formatOf(f *ir.Body, t ir.Type) format {
	switch {
	case t == ir.Double:
		return format{0x1p-960, 0x1p-1000}
	case nvptx.FlushesFloats(f.Owner()):
		return format{0x1p-76, 0x1p-124}
	}
	return format{0x1p-100, 0x1p-124}
}

// valueOf returns a constant float or double, or NaN for any other value.
func valueOf(f *ir.Body, v ir.Value) float64 {
	switch bits, ok := f.Uint(v); {
	case ok && f.Type(v) == ir.Float:
		return float64(math.Float32frombits(uint32(bits)))
	case ok && f.Type(v) == ir.Double:
		return math.Float64frombits(bits)
	}
	return math.NaN()
}

// constant rounds x to a float or a double. A quotient of floats that was rounded to a double first comes out the same.
func constant(f *ir.Body, t ir.Type, x float64) ir.Value {
	if t == ir.Float {
		return f.Const(t, uint64(math.Float32bits(float32(x))))
	}
	return f.Const(t, math.Float64bits(x))
}

// isModerate reports whether v is a constant that is far from both ends of every format's range.
func isModerate(f *ir.Body, v ir.Value) bool {
	size := math.Abs(valueOf(f, v))
	return size >= 0x1p-64 && size <= 0x1p64
}

func fma(b ir.Builder, x, y, z ir.Value) ir.Value {
	return b.Op(ir.OpFMA, b.Body().Type(x), 0, x, y, z)
}

const computes = ir.Pure | ir.Speculatable

// reciprocal returns 1/x by Newton's method, rounded correctly if x and that are both normal. Otherwise it is a NaN,
// a zero or a subnormal, or still rounded correctly.
func reciprocal(b ir.Builder, x ir.Value) ir.Value {
	f, t := b.Body(), b.Body().Type(x)
	one, negated := constant(f, t, 1), b.Unary(ir.OpFNeg, x)
	var r ir.Value
	if t == ir.Float {
		r = b.Intrinsic("llvm.nvvm.rcp.approx.ftz.f", t, computes, x)
	} else {
		// The approximation has 20 bits, which one step triples. Where the significand of x is all ones, the last
		// step is right only from above, and setting the lowest bit sees to that.
		r = b.Intrinsic("llvm.nvvm.rcp.approx.ftz.d", t, computes, x)
		r = b.Convert(ir.OpBitcast, b.BinaryConst(ir.OpOr, b.Convert(ir.OpBitcast, r, ir.I64), 1), t)
		e := fma(b, negated, r, one)
		r = fma(b, r, fma(b, e, e, e), r)
	}
	return fma(b, r, fma(b, negated, r, one), r)
}

// An expansion adds the usual path of divisions, and the test of whether they may take it.
type expansion struct {
	ir.Builder
	format
	inRange ir.Value // None until there is a test
}

// quotient returns n/d, given the reciprocal r of d. Markstein showed that one correction rounds it correctly if the
// estimate is one of its two neighbours. The estimate is, whenever the quotient is so near halfway that it matters.
//
// An overflow on the way, an infinity, or a divisor of zero makes the result a NaN, which fails the test.
func (e *expansion) quotient(n, d, r ir.Value) ir.Value {
	f := e.Body()
	q, least := r, e.leastQuotient
	switch valueOf(f, n) {
	case 1:
	case -1:
		q = e.Unary(ir.OpFNeg, r)
	default:
		q = e.Binary(ir.OpFMul, n, r)
		q = fma(e.Builder, fma(e.Builder, e.Unary(ir.OpFNeg, d), q, n), r, q)
	}
	switch {
	case f.Op(d) == ir.OpConst: // the quotient tells how large the dividend was
		least = max(least, math.Ldexp(e.leastDividend, -math.Ilogb(valueOf(f, d))))
	case !isModerate(f, n):
		e.require(n, e.leastDividend)
	}
	e.require(q, least)
	return q
}

// root returns the square root of x, by one correction of x times its reciprocal root. Zero, infinity, a subnormal and
// a negative number all make the result a NaN; for a negative subnormal that takes the magnitude of x in the product.
func (e *expansion) root(x ir.Value) ir.Value {
	f, t, b := e.Body(), e.Body().Type(x), e.Builder
	var y ir.Value
	if t == ir.Float {
		y = b.Intrinsic("llvm.nvvm.rsqrt.approx.ftz.f", t, computes, x)
	} else {
		y = b.Intrinsic("llvm.nvvm.rsqrt.approx.ftz.d", t, computes, x)
		r := fma(b, b.Unary(ir.OpFNeg, x), b.Binary(ir.OpFMul, y, y), constant(f, t, 1)) // 1/sqrt(1-r) is 1 + r/2 + 3r²/8...
		y = fma(b, fma(b, r, constant(f, t, 0.375), constant(f, t, 0.5)), b.Binary(ir.OpFMul, y, r), y)
	}
	g, h := b.Binary(ir.OpFMul, b.Unary(ir.OpFAbs, x), y), b.Binary(ir.OpFMul, y, constant(f, t, 0.5))
	g = fma(b, fma(b, b.Unary(ir.OpFNeg, g), g, x), h, g)
	e.require(g, math.Sqrt(e.leastDividend))
	return g
}

// require adds the test that x is no NaN, and that its magnitude is at least a power of two. The upper word of a
// double is compared as a float, which costs less, keeps the order, and only makes NaNs of the very largest too.
func (e *expansion) require(x ir.Value, least float64) {
	f := e.Body()
	bound := constant(f, ir.Float, least)
	if f.Type(x) == ir.Double {
		x = e.Convert(ir.OpTrunc, e.BinaryConst(ir.OpLShr, e.Convert(ir.OpBitcast, x, ir.I64), 32), ir.I32)
		x, bound = e.Convert(ir.OpBitcast, x, ir.Float), f.Const(ir.Float, math.Float64bits(least)>>32)
	}
	holds := e.Cmp(ir.FOGE, e.Unary(ir.OpFAbs, x), bound)
	if e.inRange != ir.None {
		holds = e.Binary(ir.OpAnd, holds, e.inRange)
	}
	e.inRange = holds
}

// rarePath adds a copy of the division or root v. Zero is the one common dividend that is out of range,
// and it is spared ptxas's subroutine: it multiplies a quotient that is finite unless the result is a NaN.
func rarePath(b ir.Builder, v ir.Value) ir.Value {
	f, t := b.Body(), b.Body().Type(v)
	if f.Op(v) == ir.OpSqrt {
		return b.Like(v, t, f.Arg(v, 0))
	}
	n, d := f.Arg(v, 0), f.Arg(v, 1)
	if f.Op(n).IsConstant() {
		return b.Like(v, t, n, d)
	}
	isZero := b.Cmp(ir.FOEQ, n, f.Zero(t))
	q := b.Binary(ir.OpFDiv, b.Select(isZero, constant(f, t, 0x1p-60), n), d)
	return b.Select(isZero, b.Binary(ir.OpFMul, q, n), q)
}
