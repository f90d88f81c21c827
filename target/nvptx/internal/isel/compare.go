package isel

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

var intComparisons = [...]ptx.Word{
	ir.EQ: ptx.Eq, ir.NE: ptx.Ne,
	ir.UGT: ptx.Gt, ir.UGE: ptx.Ge, ir.ULT: ptx.Lt, ir.ULE: ptx.Le,
	ir.SGT: ptx.Gt, ir.SGE: ptx.Ge, ir.SLT: ptx.Lt, ir.SLE: ptx.Le,
}

func (s *Selector) compareInts(v ir.Value) {
	f, p := s.f, s.f.Pred(v)
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	if t := f.Type(x); t == ir.I1 || t.IsVector() || !arch.FitsRegister(t) {
		s.notLowered(v)
	}
	signed, c := p.IsSigned(), s.class(f.Type(x))
	suffix := c.Integer(signed)
	if p == ir.EQ || p == ir.NE {
		signed, suffix = s.raw(x).Ext == ptx.SignExtended || s.bits(f.Type(x)) == c.Bits(), c.Untyped()
	}
	s.emit(opcode{ptx.Setp, intComparisons[p], suffix}, s.define(v), s.exact(x, signed), s.exact(y, signed))
}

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
		otherwise := s.compute(pred, opcode{ptx.And, ptx.Pred}, s.compute(pred, opcode{ptx.Not, ptx.Pred}, cond), s.usable(y))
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

var floatComparisons = [...]ptx.Word{
	ir.FOEQ: ptx.Eq, ir.FOGT: ptx.Gt, ir.FOGE: ptx.Ge, ir.FOLT: ptx.Lt, ir.FOLE: ptx.Le, ir.FONE: ptx.Ne, ir.FORD: ptx.Num,
	ir.FUEQ: ptx.Equ, ir.FUGT: ptx.Gtu, ir.FUGE: ptx.Geu, ir.FULT: ptx.Ltu, ir.FULE: ptx.Leu, ir.FUNE: ptx.Neu, ir.FUNO: ptx.NaN,
}

func (s *Selector) compareFloats(v ir.Value) {
	f, p := s.f, s.f.Pred(v)
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	t := f.Type(x)
	switch {
	case t.IsVector():
		s.notLowered(v)
	case p == ir.FFalse || p == ir.FTrue:
		s.bind(v, truth(p == ir.FTrue))
		return
	case t == ir.Half:
		s.require(v, "half comparison", 53, 42)
	case t == ir.BFloat:
		s.require(v, "bfloat comparison", 90, 78)
	}
	s.emit(opcode{ptx.Setp, floatComparisons[p], s.flushForTest(v, t), ptx.FloatType(t)}, s.define(v), s.floatValue(x), s.floatValue(y))
}
