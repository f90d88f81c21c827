package main

import (
	"math"
	"math/big"

	bm "github.com/ptxc/ptxc/internal/bigmath"
)

// Above these, a routine changes from its polynomial to an identity.
const (
	asinSplit = 0.5
	sinhSplit = 1
	tanhSplit = 0.75
)

// A polynomial q approximates a function as lead(x) + x^power * q(t), where t is x, or x^2 for a symmetric function.
type polynomial struct {
	name      string
	function  func(x *big.Float) *big.Float
	lead      func(x *big.Float) *big.Float
	power     int
	from, to  float64 // the range of x; from is 0 for a symmetric function
	guardBits int     // the relative error stays this many bits below half the format's last place
}

func polynomials() []polynomial {
	const (
		expRange   = math.Ln2 / 2 * 1.001 // choosing the multiple to take off has its own rounding error
		angleRange = math.Pi / 4 * 1.012
		atanhRange = (math.Sqrt2 - 1) / (math.Sqrt2 + 1)
	)
	one := number(1)
	itself := func(x *big.Float) *big.Float { return x }
	unit := func(*big.Float) *big.Float { return one }
	onePlus := func(x *big.Float) *big.Float { return bm.Add(one, x) }
	sin := func(x *big.Float) *big.Float { sin, _ := bm.SinCos(x); return sin }
	cos := func(x *big.Float) *big.Float { _, cos := bm.SinCos(x); return cos }
	sinh := func(x *big.Float) *big.Float { sinh, _ := bm.SinhCosh(x); return sinh }
	tanh := func(x *big.Float) *big.Float { return bm.Quo(bm.SinhCosh(x)) }
	atan := func(x *big.Float) *big.Float { return bm.Atan2(x, one) }
	log1p := func(x *big.Float) *big.Float { return bm.Log(onePlus(x)) }
	twiceAtanh := func(x *big.Float) *big.Float { return bm.Log(bm.Quo(onePlus(x), bm.Sub(one, x))) }
	twoTerms := func(x *big.Float) *big.Float { return bm.Scale(bm.Add(x, bm.Quo(power(x, 3), number(3))), 1) }
	return []polynomial{
		{"exp", bm.Exp, onePlus, 2, -expRange, expRange, 3},
		{"log", log1p, itself, 2, math.Sqrt2/2 - 1, math.Sqrt2 - 1, 2},
		{"atanh", twiceAtanh, twoTerms, 5, 0, atanhRange, 11},
		{"sin", sin, itself, 3, 0, angleRange, 2},
		{"cos", cos, unit, 2, 0, angleRange, 2},
		{"tan", bm.Tan, itself, 3, 0, angleRange, 1},
		{"asin", bm.Asin, itself, 3, 0, asinSplit, 2},
		{"atan", atan, itself, 3, 0, 1, 2},
		{"sinh", sinh, itself, 3, 0, sinhSplit, 1},
		{"tanh", tanh, itself, 3, 0, tanhSplit, 1},
	}
}

func power(x *big.Float, n int) *big.Float {
	result := number(1)
	for range n {
		result.Mul(result, x)
	}
	return result
}

// samples returns what q should be across the range. They crowd towards its ends, as the error's extremes do.
func (p polynomial) samples() []sample {
	const count = 301 // odd, so that none falls on zero
	samples := make([]sample, count)
	for i := range samples {
		u := bm.Quo(number(float64(i+1)), number(count))
		u = bm.Mul(bm.Mul(u, u), bm.Sub(number(3), bm.Scale(u, 1)))
		if p.from == 0 {
			u = bm.Sqrt(u)
		}
		x := bm.Add(number(p.from), bm.Mul(u, bm.Sub(number(p.to), number(p.from))))
		t, y, factor := x, p.function(x), power(x, p.power)
		if p.from == 0 {
			t = bm.Mul(x, x)
		}
		samples[i] = sample{t, bm.Quo(bm.Sub(y, p.lead(x)), factor), bm.Abs(bm.Quo(factor, y))}
	}
	return samples
}

// fit returns the coefficients, from the lowest, of the shortest q that is close enough. It rounds them one at a
// time and fits the rest anew, so that those make up for the rounding.
func (p polynomial) fit(m format) []*big.Float {
	samples := p.samples()
	tolerance := bm.Scale(number(1), -m.fraction-1-p.guardBits)
	count := 2
	for _, worst := remez(samples, count); worst.Cmp(tolerance) > 0; _, worst = remez(samples, count) {
		count++
	}
	var coefficients []*big.Float
	for ; count > 0; count-- {
		best, _ := remez(samples, count)
		c := m.round(best[0], big.ToNearestEven)
		coefficients = append(coefficients, c)
		for i, s := range samples {
			samples[i] = sample{s.t, bm.Quo(bm.Sub(s.want, c), s.t), bm.Abs(bm.Mul(s.weight, s.t))}
		}
	}
	return coefficients
}
