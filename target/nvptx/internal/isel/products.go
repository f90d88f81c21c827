package isel

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// planWideProduct finds a product of two values of half the width, which mul.wide gives in one step.
func (s *Selector) planWideProduct(v ir.Value) {
	f, t := s.f, s.f.Type(v)
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	extend := f.Op(x)
	if t != ir.I64 && t != ir.I32 || extend != ir.OpSExt && extend != ir.OpZExt {
		return
	}
	half := ir.Int(t.Bits() / 2)
	if f.Type(f.Arg(x, 0)) != half {
		return
	}
	if factor, constant := s.constantFactor(v); constant {
		least, most := int64(0), int64(1)<<half.Bits()-1
		if extend == ir.OpSExt {
			least, most = -most>>1, most>>1
		}
		if factor < least || factor > most {
			return
		}
	} else if f.Op(v) == ir.OpMul && f.Op(y) == extend && f.Type(f.Arg(y, 0)) == half {
		s.useInstead(y, f.Arg(y, 0))
	} else {
		return
	}
	s.useInstead(x, f.Arg(x, 0))
	s.plans[v].wide = extend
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
