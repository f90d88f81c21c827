package floats

import (
	"math"

	"github.com/ptxc/ptxc/ir"
)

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

// approximate adds the GPU's instruction of that name, which flushes subnormals.
func approximate(b ir.Builder, name string, x ir.Value) ir.Value {
	t, suffix := b.Body().Type(x), ".approx.ftz.f"
	if t == ir.Double {
		suffix = ".approx.ftz.d"
	}
	return b.Intrinsic("llvm.nvvm."+name+suffix, t, ir.Pure|ir.Speculatable, x)
}

// reciprocal returns 1/x by Newton's method, rounded correctly if x and that are both normal. Otherwise it is a NaN,
// a zero or a subnormal, or still rounded correctly.
func reciprocal(b ir.Builder, x ir.Value) ir.Value {
	f, t := b.Body(), b.Body().Type(x)
	one, negated := constant(f, t, 1), b.Unary(ir.OpFNeg, x)
	r := approximate(b, "rcp", x)
	if t == ir.Double {
		// The approximation has 20 bits, which one step triples. Where the significand of x is all ones, the last
		// step is right only from above, and setting the lowest bit sees to that.
		r = b.Convert(ir.OpBitcast, b.BinaryConst(ir.OpOr, b.Convert(ir.OpBitcast, r, ir.I64), 1), t)
		e := fma(b, negated, r, one)
		r = fma(b, r, fma(b, e, e, e), r)
	}
	return fma(b, r, fma(b, negated, r, one), r)
}

// quotient returns n/d, given the reciprocal r of d. Markstein showed that one correction rounds it correctly if the
// estimate is one of its two neighbours. The estimate is, whenever the quotient is so near halfway that it matters.
//
// An overflow on the way, an infinity, or a divisor of zero makes the result a NaN, which fails the test.
func quotient(b ir.Builder, n, d, r ir.Value) ir.Value {
	switch valueOf(b.Body(), n) {
	case 1:
		return r
	case -1:
		return b.Unary(ir.OpFNeg, r)
	}
	q := b.Binary(ir.OpFMul, n, r)
	return fma(b, fma(b, b.Unary(ir.OpFNeg, d), q, n), r, q)
}

// root returns the square root of x, by one correction of x times its reciprocal root. Zero, infinity, a subnormal and
// a negative number all make the result a NaN; for a negative subnormal that takes the magnitude of x in the product.
func root(b ir.Builder, x ir.Value) ir.Value {
	f, t := b.Body(), b.Body().Type(x)
	y := approximate(b, "rsqrt", x)
	if t == ir.Double {
		r := fma(b, b.Unary(ir.OpFNeg, x), b.Binary(ir.OpFMul, y, y), constant(f, t, 1)) // 1/sqrt(1-r) is 1 + r/2 + 3r²/8...
		y = fma(b, fma(b, r, constant(f, t, 0.375), constant(f, t, 0.5)), b.Binary(ir.OpFMul, y, r), y)
	}
	g, h := b.Binary(ir.OpFMul, b.Unary(ir.OpFAbs, x), y), b.Binary(ir.OpFMul, y, constant(f, t, 0.5))
	return fma(b, fma(b, b.Unary(ir.OpFNeg, g), g, x), h, g)
}
