package isel

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// denormalModeAt returns the mode that governs the instruction v, which works on values of type t.
func (s *Selector) denormalModeAt(v ir.Value, t ir.Type) arch.DenormalMode {
	if t.Scalar() != ir.Float || s.plans[v].onBFloats {
		return arch.KeepSubnormals
	}
	return s.denormals
}

// flush returns the modifier of v, which computes a value of type t from operands that come from [Selector.floatInput].
func (s *Selector) flush(v ir.Value, t ir.Type) ptx.Word {
	if s.denormalModeAt(v, t) == arch.FlushBoth {
		return ptx.FTZ
	}
	return 0
}

// flushForTest returns the modifier of v, which reads values of type t and does not tell one zero from the other.
func (s *Selector) flushForTest(v ir.Value, t ir.Type) ptx.Word {
	if s.denormalModeAt(v, t) != arch.KeepSubnormals {
		return ptx.FTZ
	}
	return 0
}

// floatInput returns x as an operand of the arithmetic v.
func (s *Selector) floatInput(v, x ir.Value) operand {
	return s.flushInput(s.floatValue(x), s.denormalModeAt(v, s.f.Type(x)))
}

// flushInput flushes the float o, if the mode calls for an instruction to do that.
func (s *Selector) flushInput(o operand, mode arch.DenormalMode) operand {
	const one = 0x3F800000
	switch mode {
	case arch.FlushInputs:
		return s.compute(b32, opcode{ptx.Mul, ptx.Rn, ptx.FTZ, ptx.F32}, o, ptx.Imm(b32, one).As(ir.Float))
	case arch.FlushInputsToPlus:
		o = s.inRegister(o)
		isSubnormal := s.compute(pred, opcode{ptx.Testp, ptx.Subnormal, ptx.F32}, o)
		return s.compute(b32, opcode{ptx.Selp, ptx.F32}, ptx.Imm(b32, 0).As(ir.Float), o, isSubnormal)
	default:
		return o
	}
}

// planBFloats finds the float operations that stand for bfloat ones, which older GPUs lack. The mode of floats does not
// govern those. LLVM too takes such an operation and the narrow one for the same.
func (s *Selector) planBFloats(v ir.Value) {
	f := s.f
	switch op := f.Op(v); {
	case op == ir.OpFPTrunc && f.Type(v) == ir.BFloat,
		op == ir.OpBitcast && s.Target.SM < 80: // where integer instructions do the rounding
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
	s.plans[v].onBFloats = widened
}
