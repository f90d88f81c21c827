package isel

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

func (s *Selector) mayContract(v ir.Value) bool {
	return !s.FuseNever && (s.FuseAlways || s.f.Flags(v).Has(ir.AllowContract))
}

// canFuse reports whether product is a multiplication that may become one instruction with the sum.
// FuseAlways holds at -O0 too, so that a debug build rounds as it does with llc.
func (s *Selector) canFuse(product, sum ir.Value) bool {
	f := s.f
	return (s.optimise || s.FuseAlways) && f.Op(product) == ir.OpFMul && s.isNear(product, sum) &&
		s.mayContract(product) && s.mayContract(sum)
}

// isNear reports whether v is in the block of its user, or in the only one that leads there.
func (s *Selector) isNear(v, user ir.Value) bool {
	home, here := s.f.BlockOf(v), s.f.BlockOf(user)
	return home == here || s.optimise && len(s.cfg.Preds(here)) == 1 && s.cfg.Preds(here)[0] == home
}

// planFusion picks the product with the fewest other uses for a fused multiply-add.
func (s *Selector) planFusion(v ir.Value) {
	f, best := s.f, ir.None
	for _, arg := range f.Args(v) {
		if s.canFuse(arg, v) && (best == ir.None || s.uses[arg] < s.uses[best]) {
			best = arg
		}
	}
	if best != ir.None {
		s.plans[v].with = best
		s.useInstead(best, f.Args(best)...)
	}
}

// planRectifier finds max(x, 0) of a 16-bit fused multiply-add, which fma.relu gives unless x is a NaN.
func (s *Selector) planRectifier(v, x, zero ir.Value) {
	f := s.f
	hasRelu := f.Type(v).Scalar().Bits() == 16 && s.Target.HasAlready(80, 70)
	if !hasRelu || !f.IsZero(zero) || s.uses[x] != 1 || !(f.Flags(v) | f.Flags(x)).Has(ir.NoNaNs) {
		return
	}
	s.plans[x].rectified = f.Op(x) == ir.OpFMA || f.Op(x) == ir.OpFAdd && s.canFuse(f.Arg(x, 0), x)
	if s.plans[x].rectified {
		s.plans[v].with = x
	}
}

// planFence finds the products that reach a freeze, which is what llvm.arithmetic.fence becomes. It is no instruction,
// so ptxas would fuse across it.
func (s *Selector) planFence(v ir.Value) {
	switch s.f.Op(v) {
	case ir.OpFNeg, ir.OpFAbs, ir.OpSelect, ir.OpPhi, ir.OpBitcast, ir.OpBuild, ir.OpExtractValue, ir.OpExtractElement:
		if !s.plans[v].fenced {
			return
		}
		fallthrough
	case ir.OpFreeze:
		for _, arg := range s.f.Args(v) {
			s.plans[arg].fenced = true
		}
	}
}

// roundingOf returns the rounding of a sum or a product. Without one, ptxas may fuse them.
func (s *Selector) roundingOf(v ir.Value) ptx.Word {
	isSum := s.f.Op(v) == ir.OpFAdd || s.f.Op(v) == ir.OpFSub
	if s.mayContract(v) && (isSum || !s.plans[v].fenced) {
		return 0
	}
	return ptx.Rn
}

func (s *Selector) rectifier(v ir.Value) ptx.Word {
	if s.plans[v].rectified {
		return ptx.Relu
	}
	return 0
}

// fuse writes an addition or subtraction together with the product that it reads.
func (s *Selector) fuse(v ir.Value) {
	f, t, product := s.f, s.f.Type(v), s.plans[v].with
	x, y := s.floatInput(v, f.Arg(product, 0)), s.floatInput(v, f.Arg(product, 1))
	other, productFirst := analysis.OtherOperand(f, v, product), f.Arg(v, 0) == product
	addend := s.floatInput(v, other)
	switch {
	case f.Op(v) == ir.OpFSub && productFirst:
		addend = s.signOperation(ir.OpFNeg, addend, t, false)
	case f.Op(v) == ir.OpFSub:
		x = s.signOperation(ir.OpFNeg, x, t, false)
	}
	s.emit(opcode{ptx.Fma, ptx.Rn, s.rectifier(v), s.flush(v, t), ptx.FloatType(t)}, s.define(v), x, y, addend)
}
