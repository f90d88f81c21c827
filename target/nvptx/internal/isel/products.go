package isel

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// planWideProduct finds a product of two values of half the width, which mul.wide gives in one step.
func (s *Selector) planWideProduct(v ir.Value) {
	f := s.f
	if s.plans[v].wide = s.widening(v); s.plans[v].wide == ir.OpInvalid {
		return
	}
	for _, factor := range f.Args(v) {
		if f.Op(factor) == s.plans[v].wide {
			s.useInstead(factor, f.Arg(factor, 0))
		}
	}
}

// widening returns the extension by which both factors of the mul or shl v come from half its width, if there is one.
func (s *Selector) widening(v ir.Value) ir.Op {
	f, t := s.f, s.f.Type(v)
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	extend := f.Op(x)
	if t != ir.I64 && t != ir.I32 || extend != ir.OpSExt && extend != ir.OpZExt {
		return ir.OpInvalid
	}
	half := ir.Int(t.Bits() / 2)
	least, most := int64(0), int64(1)<<half.Bits()-1
	if extend == ir.OpSExt {
		least, most = -most>>1, most>>1
	}
	factor, constant := s.constantFactor(v)
	if f.Type(f.Arg(x, 0)) == half && (constant && least <= factor && factor <= most ||
		f.Op(v) == ir.OpMul && f.Op(y) == extend && f.Type(f.Arg(y, 0)) == half) {
		return extend
	}
	return ir.OpInvalid
}

// planScaledIndex lets the address v take in its scaled index, in a function that multiplies by warp groups. ptxas
// makes shifts and additions of such a mad.wide, and multiplies for a mul.wide. Between wgmma instructions the
// multiplications made Triton's products of matrices a tenth slower on an H200. Elsewhere neither form is ahead.
func (s *Selector) planScaledIndex(v ir.Value) {
	f, offset := s.f, s.f.Arg(v, 1)
	if op := f.Op(offset); !s.usesWarpGroups || op != ir.OpMul && op != ir.OpShl || f.Type(offset) != ir.I64 {
		return
	}
	if _, constant := s.constantFactor(offset); constant && s.widening(offset) != ir.OpInvalid {
		s.plans[v].with = offset
		s.useInstead(offset, f.Arg(f.Arg(offset, 0), 0))
	}
}

func (s *Selector) addScaledIndex(v, offset ir.Value) {
	f := s.f
	index, signed := s.reg(f.Arg(f.Arg(offset, 0), 0)), s.widening(offset) == ir.OpSExt
	factor, _ := s.constantFactor(offset)
	base := s.value(f.Arg(v, 0))
	s.emit(opcode{ptx.Mad, ptx.Wide, b32.Integer(signed)}, s.define(v), index, ptx.Imm(b32, factor), base)
}

// usesWarpGroups reports whether f has a wgmma instruction, as an intrinsic or in assembly.
func usesWarpGroups(f *ir.Body) bool {
	for v := range f.InstrsOf(ir.OpIntrinsic, ir.OpAsm) {
		if strings.Contains(f.Site(v).Name, "wgmma.") {
			return true
		}
	}
	return false
}

// constantFactor returns what a mul or a shl by a constant multiplies by.
func (s *Selector) constantFactor(v ir.Value) (int64, bool) {
	n, ok := s.f.Int(s.f.Arg(v, 1))
	if ok && s.f.Op(v) == ir.OpShl {
		return 1 << (n & 63), uint64(n) < 32
	}
	return n, ok
}

func (s *Selector) wideProduct(v ir.Value) {
	f, signed := s.f, s.plans[v].wide == ir.OpSExt
	x := s.reg(f.Arg(f.Arg(v, 0), 0))
	factor, constant := s.constantFactor(v)
	y := ptx.Imm(x.Class, factor)
	if !constant {
		y = s.value(f.Arg(f.Arg(v, 1), 0))
	}
	s.emit(opcode{ptx.Mul, ptx.Wide, x.Class.Integer(signed)}, s.define(v), x, y)
}

func (s *Selector) isHot(v ir.Value) bool {
	return s.optimise && s.loops.Depth(s.f.BlockOf(v)) > 0
}

// multiplyHalves gives a 64-bit product in three instructions, where ptxas takes four, and a square with two
// multiplications.
func (s *Selector) multiplyHalves(v ir.Value) {
	halves := func(o operand) (low, high operand) {
		low, high = s.code.NewReg(b32), s.code.NewReg(b32)
		s.emit(opcode{ptx.Mov, ptx.B64}, low.First(), high.Last(), o)
		return low, high
	}
	x, y := s.f.Arg(v, 0), s.f.Arg(v, 1)
	xLow, xHigh := halves(s.reg(x))
	yLow, yHigh := xLow, xHigh
	if x != y {
		yLow, yHigh = halves(s.reg(y))
	}
	low, high := halves(s.compute(b64, opcode{ptx.Mul, ptx.Wide, ptx.U32}, xLow, yLow))
	if x == y {
		yHigh = s.shifted(xHigh, 1)
	} else {
		high = s.compute(b32, opcode{ptx.Mad, ptx.Lo, ptx.S32}, xHigh, yLow, high)
	}
	high = s.compute(b32, opcode{ptx.Mad, ptx.Lo, ptx.S32}, xLow, yHigh, high)
	s.emit(opcode{ptx.Mov, ptx.B64}, s.define(v), low.First(), high.Last())
}
