package isel

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// extended returns the integer o of the given width without junk above its top bit.
func (s *Selector) extended(o operand, bits int, signed bool) operand {
	c, want := o.Class, ptx.ExtensionFor(signed)
	spare := c.Bits() - bits
	switch {
	case o.IsImmediate() && signed:
		return ptx.Imm(c, o.N<<(64-bits)>>(64-bits))
	case o.IsImmediate():
		return ptx.Imm(c, o.N&(1<<bits-1))
	case spare == 0 || o.Ext&want != 0:
		return o
	case !signed:
		o = s.compute(c, opcode{ptx.And, c.Untyped()}, o, ptx.Imm(c, 1<<bits-1))
	case bits == 8:
		o = s.compute(c, opcode{ptx.Cvt, ptx.S16, ptx.S8}, o)
	default:
		o = s.compute(c, opcode{ptx.Shl, c.Untyped()}, o, ptx.Imm(b32, int64(spare)))
		o = s.compute(c, opcode{ptx.Shr, c.Integer(true)}, o, ptx.Imm(b32, int64(spare)))
	}
	return o.Known(want)
}

// exact returns the integer v without junk.
func (s *Selector) exact(v ir.Value, signed bool) operand {
	return s.extended(s.value(v), s.bits(s.f.Type(v)), signed)
}

// resize extends the integer o of the given width to fill a register of class to, or cuts it down to one.
func (s *Selector) resize(o operand, bits int, to class, signed bool) operand {
	switch {
	case to == pred:
		return s.lowBit(o)
	case o.IsImmediate():
		o = s.extended(o, bits, signed)
		return s.extended(ptx.Imm(to, o.N), to.Bits(), true)
	case o.Class == pred && signed:
		o = s.compute(to, opcode{ptx.Selp, to.Untyped()}, ptx.Imm(to, -1), ptx.Imm(to, 0), o)
	case o.Class == pred:
		o = s.compute(to, opcode{ptx.Selp, to.Untyped()}, ptx.Imm(to, 1), ptx.Imm(to, 0), o)
	case bits == 8 && to != b16 && o.Ext&ptx.ExtensionFor(signed) == 0:
		from := ptx.U8
		if signed {
			from = ptx.S8
		}
		o = s.compute(to, opcode{ptx.Cvt, to.Integer(signed), from}, o)
	case bits > to.Bits():
		return s.compute(to, opcode{ptx.Cvt, to.Integer(false), o.Class.Integer(false)}, o)
	case o.Class == to:
		o = s.extended(o, bits, signed)
	default:
		o = s.compute(to, opcode{ptx.Cvt, to.Integer(signed), o.Class.Integer(signed)}, s.extended(o, bits, signed))
	}
	return o.Known(ptx.ExtensionFor(signed))
}

func (s *Selector) lowBit(o operand) operand {
	c := o.Class
	switch {
	case c == pred:
		return o
	case o.IsImmediate():
		return ptx.Imm(pred, -(o.N & 1))
	}
	bit := s.compute(c, opcode{ptx.And, c.Untyped()}, o, ptx.Imm(c, 1))
	return s.compute(pred, opcode{ptx.Setp, ptx.Ne, c.Untyped()}, bit, ptx.Imm(c, 0))
}
