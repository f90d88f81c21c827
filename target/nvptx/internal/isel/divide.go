package isel

import (
	"math"
	"slices"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

func (s *Selector) mayApproximate(v ir.Value) bool {
	return s.f.Flags(v).Has(ir.ApproxFunc)
}

func (s *Selector) rootPrecision(v ir.Value) ptx.Word {
	asked := s.Sqrt
	if s.f.Type(v) == ir.Float && (asked == arch.Approximate || asked == arch.AsFlagged && s.mayApproximate(v)) {
		return ptx.Approx
	}
	return ptx.Rn
}

func (s *Selector) quotientPrecision(v ir.Value) ptx.Word {
	switch asked := s.Divide; {
	case s.f.Type(v) != ir.Float:
	case asked == arch.Approximate || asked == arch.AsFlagged && s.mayApproximate(v):
		return ptx.Approx
	case asked == arch.TwoULP && s.isReciprocal(v): // which is within 1 ulp
		return ptx.Approx
	case asked == arch.TwoULP:
		return ptx.Full
	}
	return ptx.Rn
}

func (s *Selector) isReciprocal(v ir.Value) bool { return s.hasNumerator(v, 1) }

func (s *Selector) hasNumerator(v ir.Value, n float32) bool {
	bits, ok := s.f.Uint(s.f.Arg(v, 0))
	t := s.f.Type(v)
	return ok && (t == ir.Float && bits == uint64(math.Float32bits(n)) ||
		t == ir.Double && bits == math.Float64bits(float64(n)))
}

func (s *Selector) divideFloats(v ir.Value) {
	f, t := s.f, s.f.Type(v)
	flush, input := s.flush(v, t), func(x ir.Value) operand { return s.floatInput(v, x) }
	if s.Divide == arch.ExactUnflushed {
		flush, input = 0, s.value
	}
	switch precision := s.quotientPrecision(v); {
	case s.plans[v].with != ir.None:
		s.reciprocalRoot(v)
	case s.isReciprocal(v):
		s.emit(opcode{ptx.Rcp, precision, flush, ptx.FloatType(t)}, s.define(v), input(f.Arg(v, 1)))
	case precision == ptx.Rn && s.hasNumerator(v, -1):
		reciprocal := s.compute(s.class(t), opcode{ptx.Rcp, ptx.Rn, flush, ptx.FloatType(t)}, input(f.Arg(v, 1)))
		s.bind(v, s.signOperation(ir.OpFNeg, reciprocal, t, false))
	default:
		s.emit(opcode{ptx.Div, precision, flush, ptx.FloatType(t)}, s.define(v), input(f.Arg(v, 0)), input(f.Arg(v, 1)))
	}
}

// approximateRoots are the intrinsics for a square root whose error is larger than that of rsqrt.
var approximateRoots = [...]string{"llvm.nvvm.sqrt.approx.f", flushingRoot}

const flushingRoot = "llvm.nvvm.sqrt.approx.ftz.f"

// planReciprocalRoot finds a division by a square root that rsqrt can do within the error that the IR allows.
func (s *Selector) planReciprocalRoot(v ir.Value) {
	f, root := s.f, s.f.Arg(v, 1)
	var isApproximate bool
	switch op := f.Op(root); {
	case op == ir.OpIntrinsic && f.NumArgs(root) == 1 && f.Type(f.Arg(root, 0)) == ir.Float && f.Type(v) == ir.Float:
		isApproximate = slices.Contains(approximateRoots[:], f.Site(root).Name)
	case op == ir.OpSqrt && f.Type(v) == ir.Double:
		isApproximate = s.mayApproximate(root) && s.mayApproximate(v) && s.Sqrt != arch.Exact
	case op == ir.OpSqrt:
		isApproximate = s.rootPrecision(root) == ptx.Approx
	}
	if isApproximate && (s.isReciprocal(v) || f.Flags(v).Has(ir.AllowReciprocal) && s.Divide < arch.Exact) {
		s.plans[v].with = root
		s.useInstead(root, f.Arg(root, 0))
	}
}

func (s *Selector) reciprocalRoot(v ir.Value) {
	f, t, root := s.f, s.f.Type(v), s.plans[v].with
	var x operand
	var flush ptx.Word
	if f.Op(root) == ir.OpSqrt {
		x, flush = s.floatInput(root, f.Arg(root, 0)), s.flush(root, t)
	} else if x = s.value(f.Arg(root, 0)); f.Site(root).Name == flushingRoot {
		flush = ptx.FTZ
	}
	result := s.compute(s.class(t), opcode{ptx.Rsqrt, ptx.Approx, flush, ptx.FloatType(t)}, x)
	if !s.isReciprocal(v) {
		product := opcode{ptx.Mul, s.roundingOf(v), s.flush(v, t), ptx.FloatType(t)}
		result = s.compute(s.class(t), product, s.floatInput(v, f.Arg(v, 0)), result)
	}
	s.bind(v, result)
}
