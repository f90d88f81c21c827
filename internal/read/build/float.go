package build

import (
	"math/big"

	"github.com/ptxc/ptxc/ir"
)

// FractionBits returns the width of the fraction field of a float type.
func FractionBits(t ir.Type) int {
	switch t {
	case ir.Half:
		return 10
	case ir.BFloat:
		return 7
	case ir.Float:
		return 23
	case ir.Double:
		return 52
	}
	return 112
}

// maxExponent returns the exponent field of an infinity, which is twice the bias and one.
func maxExponent(t ir.Type) int { return 1<<(t.Bits()-1-FractionBits(t)) - 1 }

// Infinity returns the bits of an infinity of type t.
func Infinity(negative bool, t ir.Type) *big.Int {
	bits := big.NewInt(int64(maxExponent(t)))
	return withSign(bits.Lsh(bits, uint(FractionBits(t))), negative, t)
}

func withSign(bits *big.Int, negative bool, t ir.Type) *big.Int {
	if negative {
		bits.SetBit(bits, t.Bits()-1, 1)
	}
	return bits
}

// NarrowDouble converts the bits of a double to a type of at most 64 bits, if that loses nothing. A NaN keeps the
// top of its payload, and stays signalling if it is.
func NarrowDouble(double uint64, t ir.Type) (bits uint64, exact bool) {
	const doubleFraction, doubleMax = 52, 0x7FF
	if t == ir.Double {
		return double, true
	}
	width, highest := FractionBits(t), maxExponent(t)
	sign, field, fraction := double>>63<<(t.Bits()-1), int(double>>doubleFraction&doubleMax), double&(1<<doubleFraction-1)
	exponent, dropped := field-doubleMax/2+highest/2, doubleFraction-width
	switch {
	case field == 0:
		return sign, fraction == 0
	case field == doubleMax:
		exponent = highest
	case exponent >= highest:
		return 0, false
	case exponent <= 0: // subnormal
		exponent, dropped, fraction = 0, min(dropped+1-exponent, 63), fraction|1<<doubleFraction
	}
	return sign | uint64(exponent)<<width | fraction>>dropped, fraction&(1<<dropped-1) == 0
}

// RoundFloat returns the bits of the value of type t that is nearest to a magnitude, with ties to even, and whether
// that is finite.
func RoundFloat(magnitude *big.Rat, negative bool, t ir.Type) (bits *big.Int, finite bool) {
	width, lowest := FractionBits(t), 1-maxExponent(t)/2
	exponent := lowest
	if magnitude.Sign() != 0 {
		exponent = magnitude.Num().BitLen() - magnitude.Denom().BitLen()
		if num, denom := scaled(magnitude, -exponent); num.Cmp(denom) < 0 {
			exponent--
		}
		exponent = max(exponent, lowest)
	}
	num, denom := scaled(magnitude, width-exponent)
	significand, rest := num.QuoRem(num, denom, new(big.Int))
	if order := rest.Lsh(rest, 1).Cmp(denom); order > 0 || order == 0 && significand.Bit(0) == 1 {
		significand.Add(significand, big.NewInt(1))
	}
	// The leading bit of the significand, or its carry, adds to the exponent field.
	bits = big.NewInt(int64(exponent - lowest))
	bits.Lsh(bits, uint(width)).Add(bits, significand)
	finite = bits.Cmp(Infinity(false, t)) < 0
	return withSign(bits, negative, t), finite
}

// scaled returns x times 2 to the n as a new fraction.
func scaled(x *big.Rat, n int) (num, denom *big.Int) {
	return new(big.Int).Lsh(x.Num(), uint(max(n, 0))), new(big.Int).Lsh(x.Denom(), uint(max(-n, 0)))
}
