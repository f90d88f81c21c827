package arch

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// A DenormalMode is what a function asks for float subnormals. Subnormal operands must be read as its input half says.
// Its output half only allows results to be flushed. PTX has one modifier, .ftz, which does both and keeps the sign.
type DenormalMode uint8

// The modes.
const (
	KeepSubnormals    DenormalMode = iota
	FlushBoth                      // every instruction takes .ftz
	FlushInputs                    // results may be subnormal, so operands are flushed by instructions of their own
	FlushInputsToPlus              // the same, and a negative subnormal becomes +0
)

// DenormalModeOf reads the attributes of a function.
func DenormalModeOf(g *ir.Global) DenormalMode {
	mode, given := g.Property("denormal-fp-math-f32")
	if !given {
		mode, _ = g.Property("denormal-fp-math")
	}
	output, input, isPair := strings.Cut(mode, ",")
	if !isPair {
		input = output
	}
	switch {
	case input == "preserve-sign" && output == input:
		return FlushBoth
	case input == "preserve-sign":
		return FlushInputs
	case input == "positive-zero":
		return FlushInputsToPlus
	}
	return KeepSubnormals
}

// A Precision is the accuracy that the user asks of a float division or square root.
type Precision uint8

// The precisions.
const (
	AsFlagged Precision = iota // exact, unless the instruction's flags allow less
	Approximate
	TwoULP
	Exact
	ExactUnflushed // keeps subnormals even in a function that flushes them
)
