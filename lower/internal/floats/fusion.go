package floats

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// fusions keeps products with their sums while a pass moves code. The writer fuses them only within a block.
type fusions struct {
	f      *ir.Body
	always bool // even without the contract flag
	pairs  []fusion
}

type fusion struct{ sum, product ir.Value }

func (s *fusions) reset(f *ir.Body, always bool) { s.f, s.always, s.pairs = f, always, s.pairs[:0] }

// note finds the sums in b that can be fused.
func (s *fusions) note(b ir.Block) {
	for v := range s.f.Instrs(b) {
		if product := s.productOf(v); product != ir.None {
			s.pairs = append(s.pairs, fusion{v, product})
		}
	}
}

// productOf returns an operand of v that is in its block and can be fused with it, or None.
func (s *fusions) productOf(v ir.Value) ir.Value {
	f := s.f
	contracts := func(v ir.Value) bool { return s.always || f.Flags(v).Has(ir.AllowContract) }
	if op := f.Op(v); (op == ir.OpFAdd || op == ir.OpFSub) && contracts(v) {
		for _, x := range f.Args(v) {
			if f.Op(x) == ir.OpFMul && f.BlockOf(x) == f.BlockOf(v) && contracts(x) {
				return x
			}
		}
	}
	return ir.None
}

// restore copies each product that has been parted from its sum.
func (s *fusions) restore() {
	f := s.f
	for _, p := range s.pairs {
		if s.productOf(p.sum) == ir.None {
			copied := f.Before(p.sum).Like(p.product, f.Type(p.product), f.Args(p.product)...)
			f.SetArg(p.sum, slices.Index(f.Args(p.sum), p.product), copied)
		}
	}
}
