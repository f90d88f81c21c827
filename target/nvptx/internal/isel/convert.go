package isel

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

func (s *Selector) convert(v ir.Value) {
	f := s.f
	x := f.Arg(v, 0)
	from, to := f.Type(x), f.Type(v)
	switch op := f.Op(v); {
	case op == ir.OpBitcast:
		s.bitcast(v)
	case op == ir.OpFPTrunc && to.IsVector():
		s.narrowPair(v)
	case from.IsInt() && to.IsInt() && min(from.Bits(), to.Bits()) > 64:
		s.resizeLimbs(v)
	case from.IsVector() || !arch.FitsRegister(from) || !arch.FitsRegister(to):
		s.notLowered(v)
	case op == ir.OpAddrSpaceCast:
		s.castSpace(v)
	case from.IsFloat() || to.IsFloat():
		s.convertFloat(v)
	case s.bits(to) < s.bits(from) && s.raw(x).IsImmediate(): // an immediate has no junk
		s.bind(v, s.resize(s.raw(x), s.bits(to), s.class(to), true))
	case s.bits(to) < s.bits(from):
		o := s.value(x)
		s.bind(v, s.resize(o, o.Class.Bits(), s.class(to), false).Known(0))
	default:
		s.bind(v, s.resize(s.value(x), s.bits(from), s.class(to), op == ir.OpSExt))
	}
}

// resizeLimbs converts between two widths that take the same number of limbs.
func (s *Selector) resizeLimbs(v ir.Value) {
	f, x := s.f, s.f.Arg(v, 0)
	if s.countRegisters(f.Type(x)) != s.countRegisters(f.Type(v)) {
		s.notLowered(v)
	}
	limbs := s.parts(x)
	last := len(limbs) - 1
	top := limbs[last].Known(0)
	if f.Op(v) != ir.OpTrunc {
		top = s.extended(top, f.Type(x).Bits()%64, f.Op(v) == ir.OpSExt)
	}
	s.bind(v, limbs...)
	s.parts(v)[last] = top
}

func (s *Selector) convertFloat(v ir.Value) {
	f, op, x := s.f, s.f.Op(v), s.f.Arg(v, 0)
	from, to := f.Type(x), f.Type(v)
	switch {
	case from == ir.BFloat && to == ir.Float && !s.Target.HasAlready(80, 71):
		s.emit(opcode{ptx.Shl, ptx.B32}, s.define(v), s.resize(s.reg(x), 16, b32, false), ptx.Imm(b32, 16))
		return
	case from == ir.Float && to == ir.BFloat:
		s.require(v, "rounding to bfloat", 80, 70)
	case to == ir.BFloat || from == ir.BFloat && to != ir.Float:
		s.require(v, "this bfloat conversion", 90, 78)
	}

	flush := ptx.Word(0)
	if from == ir.Float && to == ir.Double || from == ir.Double && to == ir.Float {
		flush = s.flush(v, ir.Float)
	}
	switch signed := op == ir.OpSIToFP || op == ir.OpFPToSI || op == ir.OpFPToSISat; {
	case s.plans[v].with != ir.None:
		s.byteToFloat(v, signed)
	case from == ir.I8 && to == ir.Float && s.raw(x).Ext&ptx.ExtensionFor(signed) == 0:
		typ := ptx.U8
		if signed {
			typ = ptx.S8
		}
		s.emit(opcode{ptx.Cvt, ptx.Rn, ptx.FloatType(to), typ}, s.define(v), s.reg(x))
	case from.IsInt():
		c := s.class(from)
		if c == pred {
			c = b32
		}
		source := s.inRegister(s.resize(s.value(x), from.Bits(), c, signed))
		s.emit(opcode{ptx.Cvt, ptx.Rn, ptx.FloatType(to), c.Integer(signed)}, s.define(v), source)
	case to.IsInt():
		c := max(s.class(to), b16)
		result := s.compute(c, opcode{ptx.Cvt, ptx.Rzi, s.flush(v, from), c.Integer(signed), ptx.FloatType(from)}, s.reg(x))
		s.bind(v, s.resize(result, c.Bits(), s.class(to), false).Known(0))
	case op == ir.OpFPTrunc:
		s.emit(opcode{ptx.Cvt, ptx.Rn, flush, ptx.FloatType(to), ptx.FloatType(from)}, s.define(v), s.reg(x))
	default:
		s.emit(opcode{ptx.Cvt, flush, ptx.FloatType(to), ptx.FloatType(from)}, s.define(v),
			s.inRegister(s.floatInput(v, x)))
	}
}

// narrowPair rounds two floats into one register.
func (s *Selector) narrowPair(v ir.Value) {
	x := s.f.Arg(v, 0)
	if s.f.Type(x) != ir.Vector(2, ir.Float) {
		s.notLowered(v)
	}
	s.require(v, "rounding two floats at once", 80, 70)
	lanes := s.parts(x)
	high, low := s.inRegister(lanes[1]), s.inRegister(lanes[0])
	s.emit(opcode{ptx.Cvt, ptx.Rn, ptx.FloatType(s.f.Type(v)), ptx.F32}, s.define(v), high, low)
}

func (s *Selector) castSpace(v ir.Value) {
	f, x := s.f, s.f.Arg(v, 0)
	from, to := f.Type(x).Space(), f.Type(v).Space()
	if symbol, ok := s.byValSymbol(x); ok {
		s.bind(v, s.paramAddress(v, symbol, to))
		return
	}
	s.bind(v, s.inSpace(v, s.raw(x), from, to))
}

// inSpace converts the pointer o for v, through the generic space if neither side is in it.
func (s *Selector) inSpace(v ir.Value, o operand, from, to ir.Space) operand {
	if from == to {
		return o
	}
	return s.fromGeneric(v, s.toGeneric(v, o, from), to)
}

func (s *Selector) toGeneric(v ir.Value, o operand, from ir.Space) operand {
	if from == arch.Generic {
		return o
	}
	c := s.class(ir.Ptr)
	wide := s.inRegister(s.resize(s.usable(o), o.Class.Bits(), c, false))
	return s.compute(c, opcode{ptx.Cvta, s.castableSpace(v, from), c.Integer(false)}, wide)
}

func (s *Selector) fromGeneric(v ir.Value, o operand, to ir.Space) operand {
	if to == arch.Generic {
		return o
	}
	o = s.compute(o.Class, opcode{ptx.Cvta, ptx.To, s.castableSpace(v, to), o.Class.Integer(false)}, s.inRegister(o))
	return s.resize(o, o.Class.Bits(), s.class(ir.Pointer(to)), false)
}

func (s *Selector) castableSpace(v ir.Value, space ir.Space) ptx.Word {
	if space == arch.Param {
		s.require(v, "a generic pointer to a kernel parameter", 70, 77)
	}
	return s.space(v, space)
}

// space returns the name of an address space that v uses.
func (s *Selector) space(v ir.Value, space ir.Space) ptx.Word {
	name, ok := arch.StateSpace(space)
	if !ok {
		s.fail(v, "PTX cannot load from, store to or convert address space %d", space)
	}
	if space == arch.SharedCluster {
		s.require(v, "cluster shared memory", 90, 78)
	}
	return name
}
