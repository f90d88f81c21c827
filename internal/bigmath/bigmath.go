// Package bigmath computes elementary functions to any precision, from their power series. It serves to derive the
// compiler's maths routines and to measure them; the compiler itself does not use it.
//
// Arguments must be finite and in the function's domain. A result has the precision of the first argument, and all
// but its last few bits are right.
package bigmath

import (
	"math"
	"math/big"
	"sync"
)

// constantBits is enough to reduce the largest double by pi/2 and keep 256 bits.
const constantBits = 1536

// Like returns x with the precision of model.
func Like(model *big.Float, x float64) *big.Float { return blank(model).SetFloat64(x) }

func blank(model *big.Float) *big.Float { return new(big.Float).SetPrec(model.Prec()) }

// Add returns x + y.
func Add(x, y *big.Float) *big.Float { return blank(x).Add(x, y) }

// Sub returns x - y.
func Sub(x, y *big.Float) *big.Float { return blank(x).Sub(x, y) }

// Mul returns x * y.
func Mul(x, y *big.Float) *big.Float { return blank(x).Mul(x, y) }

// Quo returns x / y.
func Quo(x, y *big.Float) *big.Float { return blank(x).Quo(x, y) }

// Neg returns -x.
func Neg(x *big.Float) *big.Float { return blank(x).Neg(x) }

// Abs returns |x|.
func Abs(x *big.Float) *big.Float { return blank(x).Abs(x) }

// Sqrt returns the square root of x.
func Sqrt(x *big.Float) *big.Float { return blank(x).Sqrt(x) }

// Scale returns x * 2^n.
func Scale(x *big.Float, n int) *big.Float { return new(big.Float).SetMantExp(x, n) }

// series sums terms until they no longer count. Term k is term k-1 times step times the fraction that ratio gives.
func series(first, step *big.Float, ratio func(k int64) (above, below int64)) *big.Float {
	// No result is also an operand, which would cost an allocation.
	sum, term, spare, factor := blank(first).Set(first), blank(first).Set(first), blank(first), new(big.Float)
	for k := int64(1); term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec()); k++ {
		above, below := ratio(k)
		if above != 1 {
			term, spare = spare.Mul(term, factor.SetInt64(above)), term
		}
		term.Quo(spare.Mul(term, step), factor.SetInt64(below))
		sum, spare = spare.Add(sum, term), sum
	}
	return sum
}

// oddPowers returns x + x*step/3 + x*step^2/5 + ...: atanh x if step is x^2, and atan x if it is -x^2.
func oddPowers(x, step *big.Float) *big.Float {
	return series(x, step, func(k int64) (int64, int64) { return 2*k - 1, 2*k + 1 })
}

// oddFactorials returns x + x*step/3! + x*step^2/5! + ...: sinh x if step is x^2, and sin x if it is -x^2.
func oddFactorials(x, step *big.Float) *big.Float {
	return series(x, step, func(k int64) (int64, int64) { return 1, 2 * k * (2*k + 1) })
}

func inverse(n float64) *big.Float {
	return new(big.Float).SetPrec(constantBits).Quo(big.NewFloat(1), big.NewFloat(n))
}

// Pi returns pi, by Machin's formula. The caller must not change it.
var Pi = sync.OnceValue(func() *big.Float {
	a, b := inverse(5), inverse(239)
	return Sub(Scale(oddPowers(a, Neg(Mul(a, a))), 4), Scale(oddPowers(b, Neg(Mul(b, b))), 2))
})

// Ln2 returns the natural logarithm of 2. The caller must not change it.
var Ln2 = sync.OnceValue(func() *big.Float {
	third := inverse(3)
	return Scale(oddPowers(third, Mul(third, third)), 1)
})

// reduce returns x - k*step and k, for the integer k nearest to x/step.
func reduce(x, step *big.Float) (*big.Float, *big.Int) {
	wide := new(big.Float).SetPrec(x.Prec() + 64 + uint(max(0, x.MantExp(nil)))).Set(x)
	step = blank(wide).Set(step)
	k, _ := Add(Quo(wide, step), big.NewFloat(0.5*float64(x.Sign()))).Int(nil)
	return Sub(x, Mul(step, new(big.Float).SetInt(k))), k
}

// Exp returns e^x, for an |x| below 2^30.
func Exp(x *big.Float) *big.Float {
	r, k := reduce(x, Ln2())
	return Scale(series(Like(x, 1), r, func(k int64) (int64, int64) { return 1, k }), int(k.Int64()))
}

// Log returns the natural logarithm of x.
func Log(x *big.Float) *big.Float {
	m, one := new(big.Float), big.NewFloat(1)
	k := x.MantExp(m)
	if m.Cmp(big.NewFloat(math.Sqrt2/2)) < 0 {
		m, k = Scale(m, 1), k-1
	}
	s := Quo(Sub(m, one), Add(m, one))
	return Add(Scale(oddPowers(s, Mul(s, s)), 1), Mul(Like(x, float64(k)), Ln2()))
}

// SinCos returns the sine and cosine of x.
func SinCos(x *big.Float) (sin, cos *big.Float) {
	r, k := reduce(x, Scale(Pi(), -1))
	step := Neg(Mul(r, r))
	sin = oddFactorials(r, step)
	cos = series(Like(x, 1), step, func(k int64) (int64, int64) { return 1, 2 * k * (2*k - 1) })
	for range k.Mod(k, big.NewInt(4)).Int64() {
		sin, cos = cos, Neg(sin)
	}
	return sin, cos
}

// Tan returns the tangent of x.
func Tan(x *big.Float) *big.Float { return Quo(SinCos(x)) }

// SinhCosh returns the hyperbolic sine and cosine of x, for an |x| below 2^30.
func SinhCosh(x *big.Float) (sinh, cosh *big.Float) {
	grown := Exp(x)
	shrunk := Quo(Like(x, 1), grown)
	cosh = Scale(Add(grown, shrunk), -1)
	if x.MantExp(nil) < -2 { // the difference would cancel
		return oddFactorials(x, Mul(x, x)), cosh
	}
	return Scale(Sub(grown, shrunk), -1), cosh
}

// Atan2 returns the angle of the point (x, y), which must not be the origin.
func Atan2(y, x *big.Float) *big.Float {
	switch {
	case y.Signbit():
		return Neg(Atan2(Neg(y), x))
	case x.Sign() < 0:
		return Neg(Sub(Atan2(y, Neg(x)), Pi()))
	case y.Cmp(x) > 0:
		return Neg(Sub(Atan2(blank(y).Set(x), y), Scale(Pi(), -1)))
	}
	// Halving the angle twice makes the series short.
	t, one := Quo(y, x), big.NewFloat(1)
	for range 2 {
		t = Quo(t, Add(Sqrt(Add(Mul(t, t), one)), one))
	}
	return Scale(oddPowers(t, Neg(Mul(t, t))), 2)
}

// Asin returns the arc sine of x.
func Asin(x *big.Float) *big.Float { return Atan2(x, otherLeg(x)) }

// Acos returns the arc cosine of x.
func Acos(x *big.Float) *big.Float { return Atan2(otherLeg(x), x) }

func otherLeg(x *big.Float) *big.Float {
	one := Like(x, 1)
	return Sqrt(Mul(Sub(one, x), Add(one, x)))
}
