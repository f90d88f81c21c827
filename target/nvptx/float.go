package nvptx

import (
	"math"

	"github.com/ptxc/ptxc/ir"
)

// floatType returns PTX's name for a float type or a pair of 16-bit floats.
func floatType(t ir.Type) string {
	switch {
	case t == ir.Float:
		return ".f32"
	case t == ir.Double:
		return ".f64"
	case t == ir.Half:
		return ".f16"
	case t == ir.BFloat:
		return ".bf16"
	case t.IsVector() && t.Elem() == ir.Half:
		return ".f16x2"
	case t.IsVector() && t.Elem() == ir.BFloat:
		return ".bf16x2"
	}
	panic("an operation on " + t.String() + " was not lowered")
}

// floatValue returns v as an operand of float arithmetic, which has no 16-bit immediates.
func (e *emitter) floatValue(v ir.Value) operand {
	if e.f.Type(v).Scalar().Bits() == 16 {
		return e.reg(v)
	}
	return e.value(v)
}

type version struct{ sm, ptx int }

// floatOps gives the instruction for each operation, and the versions that brought it for each 16-bit format.
var floatOps = [...]struct {
	name, modifier string
	half, bfloat   version
}{
	ir.OpFAdd:    {"add", "", version{53, 42}, version{90, 78}},
	ir.OpFSub:    {"sub", "", version{53, 42}, version{90, 78}},
	ir.OpFMul:    {"mul", "", version{53, 42}, version{90, 78}},
	ir.OpFMA:     {"fma.rn", "", version{53, 42}, version{80, 70}},
	ir.OpMinNum:  {"min", "", version{80, 70}, version{80, 70}},
	ir.OpMaxNum:  {"max", "", version{80, 70}, version{80, 70}},
	ir.OpMinimum: {"min", ".NaN", version{80, 70}, version{80, 70}},
	ir.OpMaximum: {"max", ".NaN", version{80, 70}, version{80, 70}},
	ir.OpFloor:   {"cvt.rmi", "", version{}, version{90, 78}},
	ir.OpCeil:    {"cvt.rpi", "", version{}, version{90, 78}},
	ir.OpFTrunc:  {"cvt.rzi", "", version{}, version{90, 78}},
	ir.OpRint:    {"cvt.rni", "", version{}, version{90, 78}},
}

func (e *emitter) floatOperation(v ir.Value) {
	f, t := e.f, e.f.Type(v)
	e.mustFit(v, t)
	switch op := f.Op(v); {
	case op == ir.OpFNeg || op == ir.OpFAbs:
		e.changeSign(v)
	case op == ir.OpFDiv && t.Bits() >= 32:
		e.divideFloats(v)
	case op == ir.OpSqrt && t.Bits() >= 32:
		e.emit(opcode{"sqrt", e.rootPrecision(v), e.flush(v, t), floatType(t)}, e.define(v), e.floatInput(v, f.Arg(v, 0)))
	case op == ir.OpCopySign && t.Bits() >= 32:
		e.emit(opcode{"copysign", floatType(t)}, e.define(v), e.value(f.Arg(v, 1)), e.value(f.Arg(v, 0)))
	case int(op) >= len(floatOps) || floatOps[op].name == "":
		e.notLowered(v)
	default:
		e.tabledFloatOperation(v)
	}
}

func (e *emitter) tabledFloatOperation(v ir.Value) {
	f, op, t := e.f, e.f.Op(v), e.f.Type(v)
	row := &floatOps[op]
	switch {
	case t.Scalar() == ir.Half:
		e.require(v, "half arithmetic", row.half.sm, row.half.ptx)
	case t.Scalar() == ir.BFloat:
		e.require(v, "bfloat arithmetic", row.bfloat.sm, row.bfloat.ptx)
	case row.modifier != "":
		e.require(v, "a minimum or maximum that keeps NaN", 80, 70)
	}
	switch with := e.plans[v].with; {
	case with != ir.None && op == ir.OpMaxNum:
		e.bind(v, e.raw(with))
		return
	case with != ir.None:
		e.fuse(v)
		return
	}
	name := opcode{row.name, e.rectifier(v), e.flush(v, t), row.modifier, floatType(t)}
	switch {
	case op <= ir.OpFMul && !e.mayContract(v), op == ir.OpFMul && e.plans[v].fenced: // without a rounding mode ptxas may fuse them
		name[1] = ".rn"
	case op >= ir.OpFloor:
		name[5] = name[4]
	}
	var sources [3]operand
	for i, arg := range f.Args(v) {
		sources[i] = e.floatInput(v, arg)
	}
	e.bind(v, e.temp(e.class(t), name, sources[:f.NumArgs(v)]...))
}

func (e *emitter) rectifier(v ir.Value) string {
	if e.plans[v].rectified {
		return ".relu"
	}
	return ""
}

// fuse writes an addition or subtraction together with the product that it reads.
func (e *emitter) fuse(v ir.Value) {
	f, t, product := e.f, e.f.Type(v), e.plans[v].with
	x, y := e.floatInput(v, f.Arg(product, 0)), e.floatInput(v, f.Arg(product, 1))
	other := f.Arg(v, 0)
	productFirst := other == product
	if productFirst {
		other = f.Arg(v, 1)
	}
	addend := e.floatInput(v, other)
	switch {
	case f.Op(v) == ir.OpFSub && productFirst:
		addend = e.signOperation(ir.OpFNeg, addend, t, false)
	case f.Op(v) == ir.OpFSub:
		x = e.signOperation(ir.OpFNeg, x, t, false)
	}
	e.emit(opcode{"fma.rn", e.rectifier(v), e.flush(v, t), floatType(t)}, e.define(v), x, y, addend)
}

func (e *emitter) changeSign(v ir.Value) {
	f := e.f
	exact := e.plans[v].bitsSeen && !f.Flags(v).Has(ir.NoNaNs)
	e.bind(v, e.signOperation(f.Op(v), e.reg(f.Arg(v, 0)), f.Type(v), exact))
}

// signOperation negates x or takes its magnitude. PTX's neg and abs fold into the instructions that read them, but
// may change a NaN's payload, so a result that must be exact comes from the bits.
func (e *emitter) signOperation(op ir.Op, x operand, t ir.Type, exact bool) operand {
	native := t.Scalar().Bits() >= 32 || t.Scalar() == ir.Half && e.may(53, 65) || e.may(80, 70)
	switch {
	case native && !exact && op == ir.OpFNeg:
		return e.temp(x.class, opcode{"neg", floatType(t)}, x)
	case native && !exact:
		return e.temp(x.class, opcode{"abs", floatType(t)}, x)
	}
	signs := int64(-1) << (x.class.bits() - 1)
	if t.IsVector() {
		signs |= 1 << 15
	}
	if op == ir.OpFNeg {
		return e.temp(x.class, opcode{"xor", x.class.untyped()}, x, immediate(x.class, signs))
	}
	return e.temp(x.class, opcode{"and", x.class.untyped()}, x, immediate(x.class, ^signs))
}

func (e *emitter) mayApproximate(v ir.Value) bool {
	return e.f.Flags(v).Has(ir.ApproxFunc)
}

func (e *emitter) rootPrecision(v ir.Value) string {
	asked := e.target.SqrtPrecision
	if e.f.Type(v) == ir.Float && (asked == SqrtApproximate || asked == AsFlagged && e.mayApproximate(v)) {
		return ".approx"
	}
	return ".rn"
}

func (e *emitter) quotientPrecision(v ir.Value) string {
	switch asked := e.target.DivPrecision; {
	case e.f.Type(v) != ir.Float:
	case asked == DivApproximate || asked == AsFlagged && e.mayApproximate(v):
		return ".approx"
	case asked == DivTwoULP && e.isReciprocal(v): // which is within 1 ulp
		return ".approx"
	case asked == DivTwoULP:
		return ".full"
	}
	return ".rn"
}

func (e *emitter) isReciprocal(v ir.Value) bool { return e.hasNumerator(v, 1) }

func (e *emitter) hasNumerator(v ir.Value, n float32) bool {
	bits, ok := e.f.Uint(e.f.Arg(v, 0))
	t := e.f.Type(v)
	return ok && (t == ir.Float && bits == uint64(math.Float32bits(n)) || t == ir.Double && bits == math.Float64bits(float64(n)))
}

func (e *emitter) divideFloats(v ir.Value) {
	f, t := e.f, e.f.Type(v)
	flush, input := e.flush(v, t), func(x ir.Value) operand { return e.floatInput(v, x) }
	if e.target.DivPrecision == DivExactUnflushed {
		flush, input = "", e.value
	}
	switch precision := e.quotientPrecision(v); {
	case e.plans[v].with != ir.None:
		e.emit(opcode{"rsqrt", precision, flush, floatType(t)}, e.define(v), input(f.Arg(e.plans[v].with, 0)))
	case e.isReciprocal(v):
		e.emit(opcode{"rcp", precision, flush, floatType(t)}, e.define(v), input(f.Arg(v, 1)))
	case precision == ".rn" && e.hasNumerator(v, -1):
		reciprocal := e.temp(e.class(t), opcode{"rcp.rn", flush, floatType(t)}, input(f.Arg(v, 1)))
		e.bind(v, e.signOperation(ir.OpFNeg, reciprocal, t, false))
	default:
		e.emit(opcode{"div", precision, flush, floatType(t)}, e.define(v), input(f.Arg(v, 0)), input(f.Arg(v, 1)))
	}
}

var floatComparisons = [...]string{
	ir.FOEQ: ".eq", ir.FOGT: ".gt", ir.FOGE: ".ge", ir.FOLT: ".lt", ir.FOLE: ".le", ir.FONE: ".ne", ir.FORD: ".num",
	ir.FUEQ: ".equ", ir.FUGT: ".gtu", ir.FUGE: ".geu", ir.FULT: ".ltu", ir.FULE: ".leu", ir.FUNE: ".neu", ir.FUNO: ".nan",
}

func (e *emitter) compareFloats(v ir.Value) {
	f, p := e.f, e.f.Pred(v)
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	t := f.Type(x)
	switch {
	case t.IsVector():
		e.notLowered(v)
	case p == ir.FFalse || p == ir.FTrue:
		e.bind(v, immediate(pred, -int64(p&1)))
		return
	case t == ir.Half:
		e.require(v, "half comparison", 53, 42)
	case t == ir.BFloat:
		e.require(v, "bfloat comparison", 90, 78)
	}
	e.emit(opcode{"setp", floatComparisons[p], e.flushForTest(v, t), floatType(t)}, e.define(v), e.floatValue(x), e.floatValue(y))
}
