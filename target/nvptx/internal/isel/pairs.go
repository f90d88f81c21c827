package isel

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// pairOperation selects an addition, a subtraction or a multiplication of two floats at once, fused or not. Elsewhere
// the lanes have a register each; ptxas drops the moves that pack and unpack them.
func (s *Selector) pairOperation(v ir.Value) {
	f, op, t := s.f, s.f.Op(v), s.f.Type(v)
	if t.Len() != 2 || op != ir.OpFAdd && op != ir.OpFSub && op != ir.OpFMul && op != ir.OpFMA {
		s.notLowered(v)
	}
	s.require(v, "arithmetic on pairs of floats", 100, 86)
	name, rounding := floatOps[op].name, ptx.Rn
	sources := make([]operand, 0, 3)
	if product := s.plans[v].with; product != ir.None {
		subtracts, productFirst := op == ir.OpFSub, f.Arg(v, 0) == product
		name = ptx.Fma
		sources = append(sources,
			s.packPair(v, f.Arg(product, 0), subtracts && !productFirst),
			s.packPair(v, f.Arg(product, 1), false),
			s.packPair(v, analysis.OtherOperand(f, v, product), subtracts && productFirst))
	} else {
		for _, arg := range f.Args(v) {
			sources = append(sources, s.packPair(v, arg, false))
		}
	}
	if name != ptx.Fma {
		rounding = s.roundingOf(v)
	}
	result, lanes := s.compute(b64, opcode{name, rounding, s.flush(v, t), ptx.F32x2}, sources...), s.defineAll(v)
	s.emit(opcode{ptx.Mov, ptx.B64}, lanes[0].First(), lanes[1].Last(), result)
}

// packPair returns the operand x of v in one register.
func (s *Selector) packPair(v, x ir.Value, negate bool) operand {
	lanes := [2]operand(s.parts(x))
	for i, lane := range lanes {
		lanes[i] = s.flushInput(s.inRegister(lane.As(ir.Float)), s.denormalModeAt(v, ir.Float))
		if negate {
			lanes[i] = s.signOperation(ir.OpFNeg, lanes[i], ir.Float, false)
		}
	}
	return s.compute(b64, opcode{ptx.Mov, ptx.B64}, lanes[0].First(), lanes[1].Last())
}
