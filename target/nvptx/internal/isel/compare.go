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

var floatComparisons = [...]ptx.Word{
	ir.FOEQ: ptx.Eq, ir.FOGT: ptx.Gt, ir.FOGE: ptx.Ge, ir.FOLT: ptx.Lt, ir.FOLE: ptx.Le,
	ir.FONE: ptx.Ne, ir.FORD: ptx.Num,
	ir.FUEQ: ptx.Equ, ir.FUGT: ptx.Gtu, ir.FUGE: ptx.Geu, ir.FULT: ptx.Ltu, ir.FULE: ptx.Leu,
	ir.FUNE: ptx.Neu, ir.FUNO: ptx.NaN,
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
	name := opcode{ptx.Setp, floatComparisons[p], s.flushForTest(v, t), ptx.FloatType(t)}
	s.emit(name, s.define(v), s.floatValue(x), s.floatValue(y))
}
