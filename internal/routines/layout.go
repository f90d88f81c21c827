package routines

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// A constant has one spelling for float and one for double. That of a polynomial lists the coefficients from the highest.
type constant struct{ name, float, double string }

// expand returns the text for a placeholder in a file for the type t.
func expand(placeholder string, t ir.Type) string {
	if text := widthText(placeholder, t.Bits()); text != "" {
		return text
	}
	if text := formatText(placeholder, t); text != "" {
		return text
	}
	if exponent, found := strings.CutPrefix(placeholder, "2^"); found {
		n, _ := strconv.Atoi(exponent)
		return powerOfTwo(t, n)
	}
	if words := strings.Fields(placeholder); len(words) == 5 && words[2] == "polynomial" {
		return horner(t, words[0], strings.Fields(derived(words[3], t)), words[4])
	}
	return derived(placeholder, t)
}

// widthText expands the placeholders that depend only on the width of the type.
func widthText(placeholder string, bits int) string {
	switch placeholder {
	case "I":
		return ir.Int(bits).String()
	case "I2":
		return ir.Int(2 * bits).String()
	case "I3":
		return ir.Int(3 * bits).String()
	case "bits":
		return strconv.Itoa(bits)
	case "twice_bits":
		return strconv.Itoa(2 * bits)
	case "below_top_limb":
		return strconv.Itoa(bits - 64)
	case "widen": // from i32 to $I
		return resize("sext", bits)
	case "narrow":
		return resize("trunc", bits)
	}
	return ""
}

func resize(conversion string, bits int) string {
	if bits == 32 {
		return "bitcast"
	}
	return conversion
}

// formatText expands the placeholders that follow from the fields of the float type t.
func formatText(placeholder string, t ir.Type) string {
	fraction, bias := fold.FormatOf(t).Fraction, fold.FormatOf(t).Bias()
	switch placeholder {
	case "F":
		return t.String()
	case "fraction_bits":
		return strconv.Itoa(fraction)
	case "bias":
		return strconv.Itoa(bias)
	case "exponent_ones":
		return strconv.Itoa(2*bias + 1)
	case "out_of_range": // scaling by this many powers of two, either way, takes 1 out of the format
		return strconv.Itoa(bias + fraction + 4)
	case "leading_bit":
		return shifted(1, fraction).String()
	case "fraction_mask":
		return new(big.Int).Not(shifted(-1, fraction)).String()
	case "infinity_bits":
		return shifted(2*bias+1, fraction).String()
	case "nan_bits":
		return shifted(4*bias+3, fraction-1).String()
	case "infinity":
		return powerOfTwo(t, bias+1)
	case "nan":
		return literal(t, true, bias+1)
	case "min_normal":
		return powerOfTwo(t, 1-bias)
	case "last_place":
		return powerOfTwo(t, -fraction)
	case "two_to_fraction_bits":
		return powerOfTwo(t, fraction)
	case "rounder":
		return literal(t, true, fraction)
	case "small_quotient":
		return powerOfTwo(t, fraction-4)
	}
	return ""
}

func shifted(n, by int) *big.Int { return new(big.Int).Lsh(big.NewInt(int64(n)), uint(by)) }

func powerOfTwo(t ir.Type, n int) string { return literal(t, false, n) }

// literal spells 2^n, or one and a half times that. An n above the highest exponent gives infinity, or NaN.
func literal(t ir.Type, andAHalf bool, n int) string {
	var half uint64
	if andAHalf {
		half = 1
	}
	if t == ir.FP128 { // LLVM writes the low word first
		return fmt.Sprintf("0xL%016X%016X", 0, uint64(n+fold.FormatOf(t).Bias())<<48|half<<47)
	}
	power := math.Ldexp(1, n)
	if n > fold.FormatOf(t).Bias() {
		power = math.Inf(1)
	}
	return fmt.Sprintf("0x%016X", math.Float64bits(power)|half<<51)
}

// derived returns a constant of constants.go. There are none for fp128, whose routines need none.
func derived(name string, t ir.Type) string {
	c := constants[slices.IndexFunc(constants[:], func(c constant) bool { return c.name == name })]
	if t == ir.Float {
		return c.float
	}
	return c.double
}

// horner returns the instructions that give result the value of a polynomial at x.
func horner(t ir.Type, result string, coefficients []string, x string) string {
	var s strings.Builder
	sum := coefficients[0]
	for i, c := range coefficients[1:] {
		name := result
		if left := len(coefficients) - 2 - i; left > 0 {
			name += "." + strconv.Itoa(left)
		}
		fmt.Fprintf(&s, "%s = call %[2]v @llvm.fma(%[2]v %s, %[2]v %[4]s, %[2]v %[5]s)\n", name, t, sum, x, c)
		sum = name
	}
	return s.String()
}
