package nvptx

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// A denormalMode is what a function asks for float subnormals. Subnormal operands must be read as its input half says.
// Its output half only allows results to be flushed. PTX has one modifier, .ftz, which does both and keeps the sign.
type denormalMode uint8

const (
	keepSubnormals    denormalMode = iota
	flushBoth                      // every instruction takes .ftz
	flushInputs                    // results may be subnormal, so operands are flushed by instructions of their own
	flushInputsToPlus              // the same, and a negative subnormal becomes +0
)

func denormalModeOf(g *ir.Global) denormalMode {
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
		return flushBoth
	case input == "preserve-sign":
		return flushInputs
	case input == "positive-zero":
		return flushInputsToPlus
	}
	return keepSubnormals
}

// FlushesFloats reports whether a function asks that float subnormals be taken as zero, as operands and as results.
func FlushesFloats(g *ir.Global) bool { return denormalModeOf(g) == flushBoth }

// denormalModeAt returns the mode that governs the instruction v, which works on values of type t.
func (e *emitter) denormalModeAt(v ir.Value, t ir.Type) denormalMode {
	if t != ir.Float || e.plans[v].onBFloats {
		return keepSubnormals
	}
	return e.denormals
}

// flush returns the modifier of v, which computes a value of type t from operands that come from [emitter.floatInput].
func (e *emitter) flush(v ir.Value, t ir.Type) string {
	if e.denormalModeAt(v, t) == flushBoth {
		return ".ftz"
	}
	return ""
}

// flushForTest returns the modifier of v, which reads values of type t and does not tell one zero from the other.
func (e *emitter) flushForTest(v ir.Value, t ir.Type) string {
	if e.denormalModeAt(v, t) != keepSubnormals {
		return ".ftz"
	}
	return ""
}

// floatInput returns x as an operand of the arithmetic v.
func (e *emitter) floatInput(v, x ir.Value) operand {
	const one = 0x3F800000
	switch o := e.floatValue(x); e.denormalModeAt(v, e.f.Type(x)) {
	case flushInputs:
		return e.temp(b32, opcode{"mul.rn.ftz.f32"}, o, immediate(b32, one).as(ir.Float))
	case flushInputsToPlus:
		o = e.inRegister(o)
		isSubnormal := e.temp(pred, opcode{"testp.subnormal.f32"}, o)
		return e.temp(b32, opcode{"selp.f32"}, immediate(b32, 0).as(ir.Float), o, isSubnormal)
	default:
		return o
	}
}

// planBFloats finds the float operations that stand for bfloat ones, which older GPUs lack. The mode of floats does not
// govern those. LLVM too takes such an operation and the narrow one for the same.
func (e *emitter) planBFloats(v ir.Value) {
	f := e.f
	switch op := f.Op(v); {
	case op == ir.OpFPTrunc && f.Type(v) == ir.BFloat,
		op == ir.OpBitcast && e.target.SM < 80: // where integer instructions do the rounding
		if v = f.Arg(v, 0); !f.Op(v).IsArithmetic() {
			return
		}
	case op != ir.OpFCmp && op != ir.OpFPExt:
		return
	}
	widened := false
	for _, x := range f.Args(v) {
		switch {
		case f.Op(x) == ir.OpFPExt && f.Type(f.Arg(x, 0)) == ir.BFloat:
			widened = true
		case f.Op(x) != ir.OpConst:
			return
		}
	}
	e.plans[v].onBFloats = widened
}
