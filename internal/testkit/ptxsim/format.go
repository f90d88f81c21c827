package ptxsim

import (
	"math"
	"math/big"
)

// A format is a binary floating-point format.
type format struct {
	exponent, fraction uint // bits
	padding            uint // zeros below the fraction
	noInfinity         bool // the highest exponent is for numbers too, and only all ones is a NaN
}

var (
	half        = &format{exponent: 5, fraction: 10}
	bfloat      = &format{exponent: 8, fraction: 7}
	single      = &format{exponent: 8, fraction: 23}
	double      = &format{exponent: 11, fraction: 52}
	tensorFloat = &format{exponent: 8, fraction: 10, padding: 13}
	e4m3        = &format{exponent: 4, fraction: 3, noInfinity: true}
	e5m2        = &format{exponent: 5, fraction: 2}
)

func (f *format) bits() uint       { return 1 + f.exponent + f.fraction }
func (f *format) sign() uint64     { return 1 << (f.exponent + f.fraction) }
func (f *format) bias() int        { return 1<<(f.exponent-1) - 1 }
func (f *format) nan() uint64      { return f.sign() - 1 }
func (f *format) infinity() uint64 { return ones(f.exponent) << f.fraction }

func (f *format) largest() uint64 {
	if f.noInfinity {
		return f.nan() - 1
	}
	return f.infinity() - 1
}

func (f *format) isNaN(x uint64) bool {
	magnitude := x & (f.sign() - 1)
	return magnitude == f.nan() || magnitude > f.infinity() && !f.noInfinity
}

// flush turns a subnormal number into a zero of its sign.
func (f *format) flush(x uint64) uint64 {
	if x&f.infinity() == 0 {
		return x & f.sign()
	}
	return x
}

func (f *format) decode(bits uint64) float64 {
	switch f {
	case single:
		return float64(math.Float32frombits(uint32(bits)))
	case double:
		return math.Float64frombits(bits)
	}
	var x float64
	magnitude := bits & (f.sign() - 1)
	switch exponent := int(magnitude >> f.fraction); {
	case f.isNaN(bits):
		return math.NaN()
	case magnitude > f.largest():
		x = math.Inf(1)
	case exponent == 0:
		x = math.Ldexp(float64(magnitude), 1-f.bias()-int(f.fraction))
	default:
		x = math.Ldexp(float64(magnitude&ones(f.fraction)|1<<f.fraction), exponent-f.bias()-int(f.fraction))
	}
	if bits&f.sign() != 0 {
		return -x
	}
	return x
}

// An unrounded number is held as the nearest double, and the sign of what that leaves out. That is enough to round it again.
type unrounded struct {
	nearest float64
	rest    float64
}

func exactly(x float64) unrounded { return unrounded{nearest: x} }

func isFinite(x float64) bool { return x-x == 0 }

// A rounding is a rounding mode.
type rounding uint8

const (
	nearest rounding = iota
	nearestAway
	towardZero
	downward
	upward
)

var roundings = map[string]rounding{"rn": nearest, "rna": nearestAway, "rz": towardZero, "rm": downward, "rp": upward}

// truncates reports whether a directed mode makes the magnitude of a number with that sign no larger.
func (mode rounding) truncates(negative bool) bool {
	return mode == towardZero || mode == downward && !negative || mode == upward && negative
}

// round returns the bits of r in the format. Only a double keeps the payload of a NaN.
func (f *format) round(r unrounded, mode rounding) uint64 {
	x := r.nearest
	switch {
	case x != x && f == double:
		return math.Float64bits(x) | 1<<(double.fraction-1)
	case x != x:
		return f.nan()
	case f == single && mode == nearest && r.rest == 0:
		return uint64(math.Float32bits(float32(x)))
	}
	negative := math.Signbit(x)
	sign, magnitude := truth(negative)*f.sign(), math.Float64bits(math.Abs(x))
	isAbove := r.rest != 0 && (r.rest < 0) == negative // the true magnitude is above that of x
	isBelow := r.rest != 0 && !isAbove
	if f != double {
		if r.rest != 0 && magnitude&1 == 0 { // rounding to odd makes a second rounding safe
			magnitude += truth(isAbove) - truth(isBelow)
		}
		return sign | f.narrow(magnitude, negative, mode)
	}
	switch {
	case mode == nearest:
	case mode.truncates(negative):
		magnitude -= truth(isBelow)
	default:
		magnitude += truth(isAbove)
	}
	return sign | magnitude
}

// narrow rounds the magnitude of a double.
func (f *format) narrow(magnitude uint64, negative bool, mode rounding) uint64 {
	if magnitude == 0 || magnitude == double.infinity() {
		return truth(magnitude != 0) * (f.largest() + 1)
	}
	exponent := int(magnitude>>double.fraction) - double.bias() + f.bias()
	significand := magnitude&ones(double.fraction) | 1<<double.fraction
	dropped := min(double.fraction-f.fraction+uint(max(1-exponent, 0)), 63)
	result := uint64(max(exponent-1, 0))<<f.fraction + significand>>dropped
	switch rest, tie := significand&ones(dropped), uint64(1)<<(dropped-1); {
	case mode == nearest:
		result += truth(rest > tie || rest == tie && result&1 != 0)
	case mode == nearestAway:
		result += truth(rest >= tie)
	case mode.truncates(negative):
		return min(result, f.largest())
	default:
		result += truth(rest != 0)
	}
	return min(result, f.largest()+1)
}

// narrowFMA returns a*b + c for operands of at most single precision, whose product a double holds.
func narrowFMA(a, b, c float64) unrounded {
	product := float64(a * b)
	sum := product + c
	if !isFinite(sum) {
		return exactly(sum)
	}
	part := sum - product
	return unrounded{sum, (product - (sum - part)) + (c - part)}
}

// residue returns the sign of a*b + c - d, computed exactly.
func residue(a, b, c, d float64) float64 {
	const precision = 4400 // spans the products of all doubles
	sum := new(big.Float).SetPrec(precision).Mul(big.NewFloat(a), big.NewFloat(b))
	return float64(sum.Add(sum, big.NewFloat(c)).Cmp(big.NewFloat(d)))
}

// fma returns a*b + c with one rounding.
func (f *format) fma(a, b, c float64, mode rounding) uint64 {
	var r unrounded
	if f != double {
		r = narrowFMA(a, b, c)
	} else if r.nearest = math.FMA(a, b, c); mode != nearest && isFinite(a) && isFinite(b) && isFinite(c) {
		r.rest = residue(a, b, c, r.nearest)
	}
	if r == (unrounded{}) && mode == downward { // an exact zero is positive only if both terms are
		r.nearest = -math.FMA(-a, b, -c)
	}
	return f.round(r, mode)
}

// quotient and root round a double to nearest first, which is harmless for the nearest float of any narrower format.
func quotient(a, b float64, mode rounding) unrounded {
	r := exactly(a / b)
	if mode != nearest && isFinite(a) && isFinite(b) && b != 0 {
		r.rest = residue(-r.nearest, b, a, 0) * math.Copysign(1, b)
	}
	return r
}

func root(a float64, mode rounding) unrounded {
	r := exactly(math.Sqrt(a))
	if mode != nearest && isFinite(r.nearest) {
		r.rest = residue(-r.nearest, r.nearest, a, 0)
	}
	return r
}
