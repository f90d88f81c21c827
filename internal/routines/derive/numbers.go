package main

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	bm "github.com/ptxc/ptxc/internal/bigmath"
)

// workingBits is the precision of all that is derived.
const workingBits = 192

func number(x float64) *big.Float { return new(big.Float).SetPrec(workingBits).SetFloat64(x) }

// A format is a float type.
type format struct {
	bits, fraction, bias int
	largeAngle           float64 // up to here, three parts of pi/2 reduce every angle well enough
}

var (
	float  = format{32, 23, 127, 1 << 17}
	double = format{64, 52, 1023, 1 << 30}
)

func (m format) round(x *big.Float, mode big.RoundingMode) *big.Float {
	return new(big.Float).SetMode(mode).SetPrec(uint(m.fraction + 1)).Set(x)
}

// spell returns LLVM's literal for the float nearest to x.
func (m format) spell(x *big.Float) string {
	rounded, _ := m.round(x, big.ToNearestEven).Float64()
	return fmt.Sprintf("0x%016X", math.Float64bits(rounded))
}

func (m format) spellPolynomial(coefficients []*big.Float) string {
	var words []string
	for _, c := range slices.Backward(coefficients) {
		words = append(words, m.spell(c))
	}
	return strings.Join(words, " ")
}

// split returns floats whose sum is close to x, one for each suffix.
func (m format) split(name string, x *big.Float, mode big.RoundingMode, suffixes ...string) []entry {
	var parts []entry
	for _, suffix := range suffixes {
		part := m.round(x, mode)
		parts, x = append(parts, entry{name + suffix, m.spell(part)}), bm.Sub(x, part)
	}
	return parts
}

func (m format) numbers() []entry {
	one, ln2, ln10, halfPi := number(1), bm.Ln2(), bm.Log(number(10)), bm.Scale(bm.Pi(), -1)
	outOfRange := number(float64(m.bias + m.fraction + 4))
	two := func(name string, x *big.Float) []entry { return m.split(name, x, big.ToNearestEven, "_hi", "_lo") }
	return slices.Concat(
		two("ln2", ln2),
		two("ln10", ln10),
		two("log2_e", bm.Quo(one, ln2)),
		two("log10_e", bm.Quo(one, ln10)),
		two("log10_2", bm.Quo(ln2, ln10)),
		two("two_thirds", bm.Quo(number(2), number(3))),
		two("pi", bm.Pi()),
		two("half_pi", halfPi),
		m.split("half_pi", halfPi, big.ToZero, "_1", "_2", "_3"),
		[]entry{
			{"log2_10", m.spell(bm.Quo(ln10, ln2))},
			{"two_over_pi", m.spell(bm.Quo(one, halfPi))},
			{"sqrt_half", m.spell(bm.Sqrt(number(0.5)))},
			{"exp2_limit", m.spell(outOfRange)},
			{"exp_limit", m.spell(bm.Mul(outOfRange, ln2))},
			{"exp10_limit", m.spell(bm.Mul(outOfRange, bm.Quo(ln2, ln10)))},
			{"large_angle", m.spell(number(m.largeAngle))},
			{"asin_split", m.spell(number(asinSplit))},
			{"sinh_split", m.spell(number(sinhSplit))},
			{"tanh_split", m.spell(number(tanhSplit))},
		},
	)
}

// largeAngleNumbers returns what reducing an angle in integers needs. Its words are as wide as the format.
func (m format) largeAngleNumbers() []entry {
	// The table starts with a word of zeros, and the window for an angle at the bit that is worth two quadrants.
	offset := m.bits - 2 - m.bias - m.fraction
	count := (2*m.bias+1+offset)/m.bits + 4
	var words []string
	rest := bm.Scale(new(big.Float).Quo(big.NewFloat(2), bm.Pi()), -m.bits)
	for range count {
		rest = bm.Scale(rest, m.bits)
		word, _ := rest.Uint64()
		words = append(words, fmt.Sprintf("i%d u0x%X", m.bits, word))
		rest = bm.Sub(rest, new(big.Float).SetUint64(word))
	}
	quarterPi, _ := bm.Scale(bm.Pi(), m.bits-2).Uint64()
	return []entry{
		{"window_offset", fmt.Sprint(offset)},
		{"quarter_pi_word", fmt.Sprint(quarterPi)},
		{"two_over_pi_words", fmt.Sprintf("[%d x i%d] [%s]", count, m.bits, strings.Join(words, ", "))},
	}
}
