package isel

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// floatValue returns v as an operand of float arithmetic, which has no 16-bit immediates.
func (s *Selector) floatValue(v ir.Value) operand {
	if s.f.Type(v).Scalar().Bits() == 16 {
		return s.reg(v)
	}
	return s.value(v)
}

type version struct{ sm, ptx int }

// floatOps gives the instruction for each operation, and the versions that brought it for each 16-bit format.
var floatOps = [...]struct {
	name, rounding, modifier ptx.Word
	half, bfloat             version
}{
	ir.OpFAdd:    {ptx.Add, 0, 0, version{53, 42}, version{90, 78}},
	ir.OpFSub:    {ptx.Sub, 0, 0, version{53, 42}, version{90, 78}},
	ir.OpFMul:    {ptx.Mul, 0, 0, version{53, 42}, version{90, 78}},
	ir.OpFMA:     {ptx.Fma, ptx.Rn, 0, version{53, 42}, version{80, 70}},
	ir.OpMinNum:  {ptx.Min, 0, 0, version{80, 70}, version{80, 70}},
	ir.OpMaxNum:  {ptx.Max, 0, 0, version{80, 70}, version{80, 70}},
	ir.OpMinimum: {ptx.Min, 0, ptx.KeepNaN, version{80, 70}, version{80, 70}},
	ir.OpMaximum: {ptx.Max, 0, ptx.KeepNaN, version{80, 70}, version{80, 70}},
	ir.OpFloor:   {ptx.Cvt, ptx.Rmi, 0, version{}, version{90, 78}},
	ir.OpCeil:    {ptx.Cvt, ptx.Rpi, 0, version{}, version{90, 78}},
	ir.OpFTrunc:  {ptx.Cvt, ptx.Rzi, 0, version{}, version{90, 78}},
	ir.OpRint:    {ptx.Cvt, ptx.Rni, 0, version{}, version{90, 78}},
}

func (s *Selector) floatOperation(v ir.Value) {
	f, t := s.f, s.f.Type(v)
	if t.IsVector() && t.Elem() == ir.Float {
		s.pairOperation(v)
		return
	}
	s.mustFit(v, t)
	switch op := f.Op(v); {
	case op == ir.OpFNeg || op == ir.OpFAbs:
		s.changeSign(v)
	case op == ir.OpFDiv && t.Bits() >= 32:
		s.divideFloats(v)
	case op == ir.OpSqrt && t.Bits() >= 32:
		s.emit(opcode{ptx.Sqrt, s.rootPrecision(v), s.flush(v, t), ptx.FloatType(t)}, s.define(v),
			s.floatInput(v, f.Arg(v, 0)))
	case op == ir.OpCopySign && t.Bits() >= 32:
		s.emit(opcode{ptx.Copysign, ptx.FloatType(t)}, s.define(v), s.value(f.Arg(v, 1)), s.value(f.Arg(v, 0)))
	case int(op) >= len(floatOps) || floatOps[op].name == 0:
		s.notLowered(v)
	default:
		s.tabledFloatOperation(v)
	}
}

func (s *Selector) tabledFloatOperation(v ir.Value) {
	f, op, t := s.f, s.f.Op(v), s.f.Type(v)
	row := &floatOps[op]
	switch {
	case t.Scalar() == ir.Half:
		s.require(v, "half arithmetic", row.half.sm, row.half.ptx)
	case t.Scalar() == ir.BFloat:
		s.require(v, "bfloat arithmetic", row.bfloat.sm, row.bfloat.ptx)
	case row.modifier != 0:
		s.require(v, "a minimum or maximum that keeps NaN", 80, 70)
	}
	switch with := s.plans[v].with; {
	case with != ir.None && op == ir.OpMaxNum:
		s.bind(v, s.raw(with))
		return
	case with != ir.None:
		s.fuse(v)
		return
	}
	rounding, sourceType := row.rounding, ptx.Word(0)
	switch {
	case row.name == ptx.Cvt:
		sourceType = ptx.FloatType(t)
	case op <= ir.OpFMul:
		rounding = s.roundingOf(v)
	}
	name := opcode{row.name, rounding, s.rectifier(v), s.flush(v, t), row.modifier, ptx.FloatType(t), sourceType}
	var sources [3]operand
	for i, arg := range f.Args(v) {
		sources[i] = s.floatInput(v, arg)
	}
	s.bind(v, s.compute(s.class(t), name, sources[:f.NumArgs(v)]...))
}

func (s *Selector) changeSign(v ir.Value) {
	f := s.f
	exact := s.plans[v].bitsSeen && !f.Flags(v).Has(ir.NoNaNs)
	s.bind(v, s.signOperation(f.Op(v), s.reg(f.Arg(v, 0)), f.Type(v), exact))
}

// signOperation negates x or takes its magnitude. PTX's neg and abs fold into the instructions that read them, but
// may change a NaN's payload, so a result that must be exact comes from the bits.
func (s *Selector) signOperation(op ir.Op, x operand, t ir.Type, exact bool) operand {
	native := t.Scalar().Bits() >= 32 || t.Scalar() == ir.Half && s.Target.HasAlready(53, 65) || s.Target.HasAlready(80, 70)
	switch {
	case native && !exact && op == ir.OpFNeg:
		return s.compute(x.Class, opcode{ptx.Neg, ptx.FloatType(t)}, x)
	case native && !exact:
		return s.compute(x.Class, opcode{ptx.Abs, ptx.FloatType(t)}, x)
	}
	signs := int64(-1) << (x.Class.Bits() - 1)
	if t.IsVector() {
		signs |= 1 << 15
	}
	if op == ir.OpFNeg {
		return s.compute(x.Class, opcode{ptx.Xor, x.Class.Untyped()}, x, ptx.Imm(x.Class, signs))
	}
	return s.compute(x.Class, opcode{ptx.And, x.Class.Untyped()}, x, ptx.Imm(x.Class, ^signs))
}
