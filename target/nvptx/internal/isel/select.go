package isel

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

func (s *Selector) choose(v ir.Value) {
	f := s.f
	if f.Type(f.Arg(v, 0)) != ir.I1 {
		s.notLowered(v)
	}
	s.mustFit(v, f.Type(v))
	cond, x, y := s.reg(f.Arg(v, 0)), s.raw(f.Arg(v, 1)), s.raw(f.Arg(v, 2))
	switch t := f.Type(v); {
	case t == ir.Float:
		s.emit(opcode{ptx.Selp, ptx.F32}, s.define(v), x.As(t), y.As(t), cond)
	case t == ir.Double:
		s.emit(opcode{ptx.Selp, ptx.F64}, s.define(v), x.As(t), y.As(t), cond)
	case t != ir.I1:
		s.emit(opcode{ptx.Selp, x.Class.Untyped()}, s.defineKnown(v, x.Ext&y.Ext), s.usable(x), s.usable(y), cond)
	case y.IsImmediate() && y.N == 0:
		s.emit(opcode{ptx.And, ptx.Pred}, s.define(v), cond, s.usable(x))
	case x.IsImmediate() && x.N != 0:
		s.emit(opcode{ptx.Or, ptx.Pred}, s.define(v), cond, s.usable(y))
	default:
		then := s.compute(pred, opcode{ptx.And, ptx.Pred}, cond, s.usable(x))
		otherwise := s.compute(pred, opcode{ptx.And, ptx.Pred}, s.compute(pred, opcode{ptx.Not, ptx.Pred}, cond),
			s.usable(y))
		s.emit(opcode{ptx.Or, ptx.Pred}, s.define(v), then, otherwise)
	}
}

// freeze needs no code: a register holds one value, and undefined parts become zero.
func (s *Selector) freeze(v ir.Value) {
	s.bind(v, s.parts(s.f.Arg(v, 0))...)
	parts := s.parts(v)
	for i := range parts {
		if parts[i].Kind == ptx.Undefined {
			parts[i].Kind = ptx.Integer
		}
	}
}
