package vectorize

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// maxPairDepth bounds the height of a tree of paired operations.
const maxPairDepth = 12

// Pairs returns the pass that does like operations on two half or bfloat values in one instruction, where the results
// are packed into one register in the end (bottom-up SLP vectorisation). It keeps a lowered function legal.
//
//	%a = fadd (fptrunc %x), %p.0
//	%b = fadd (fptrunc %y), %p.1   =>   fadd <2 x half> (fptrunc <%x, %y>), %p
//	<%a, %b>
//
// ptxas pairs plain arithmetic by itself, but not the conversions that feed it.
func Pairs(target *nvptx.Target) func(*pass.Worker, *ir.Body) {
	return func(w *pass.Worker, f *ir.Body) {
		var p *pairer
		for v := range f.InstrsOf(ir.OpBuild) {
			if f.NumArgs(v) != 2 || !f.Type(v).IsVector() || f.Type(v).Elem().Bits() != 16 {
				continue
			}
			x, y := beneathBitcast(f, f.Arg(v, 0)), beneathBitcast(f, f.Arg(v, 1))
			if f.Op(x) != f.Op(y) || !f.Type(x).IsFloat() || f.Type(x) != f.Type(y) {
				continue
			}
			if p == nil {
				p = pass.State[pairer](w)
				p.reset(f, target)
			}
			if p.saving(x, y, maxPairDepth) > 0 {
				b := f.Before(v)
				f.Replace(v, b.Convert(ir.OpBitcast, p.pair(b, x, y, maxPairDepth), f.Type(v)))
			}
		}
	}
}

type pairer struct {
	f            *ir.Body
	narrowsPairs bool    // one instruction rounds two floats
	uses, place  []int32 // by Value
}

func (p *pairer) reset(f *ir.Body, target *nvptx.Target) {
	p.f, p.narrowsPairs = f, target.SM >= 80
	p.uses, p.place = analysis.CountUses(f, p.uses), dense.Reset(p.place, f.NumValues())
	var count int32
	for v := range f.AllInstrs() {
		count++
		p.place[v] = count
	}
}

func beneathBitcast(f *ir.Body, v ir.Value) ir.Value {
	if f.Op(v) == ir.OpBitcast && f.Type(f.Arg(v, 0)).IsScalar() {
		return f.Arg(v, 0)
	}
	return v
}

// areAlike reports whether one packed instruction can take the place of x and y. Every target has the packed form of
// each of these operations that it has for one lane.
func (p *pairer) areAlike(x, y ir.Value, depth int) bool {
	f := p.f
	if depth == 0 || int(max(x, y)) >= len(p.uses) || p.uses[x] != 1 || p.uses[y] != 1 ||
		f.Op(x) != f.Op(y) || f.Flags(x) != f.Flags(y) || f.BlockOf(x) != f.BlockOf(y) {
		return false
	}
	switch f.Op(x) {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFMA, ir.OpFNeg, ir.OpFAbs,
		ir.OpMinNum, ir.OpMaxNum, ir.OpMinimum, ir.OpMaximum:
		return true
	case ir.OpFPTrunc:
		return p.narrowsPairs && f.Type(f.Arg(x, 0)) == ir.Float && f.Type(f.Arg(y, 0)) == ir.Float
	}
	return false
}

// packedSource returns the register whose two lanes are x and y, or None.
func (p *pairer) packedSource(x, y ir.Value) ir.Value {
	f := p.f
	x, y = beneathBitcast(f, x), beneathBitcast(f, y)
	isLane := func(v ir.Value, i uint64) bool {
		return f.Op(v) == ir.OpExtractElement && f.Type(f.Arg(v, 0)).Len() == 2 && f.Arg(v, 1) == f.Const(ir.I32, i)
	}
	if isLane(x, 0) && isLane(y, 1) && f.Arg(x, 0) == f.Arg(y, 0) {
		return f.Arg(x, 0)
	}
	return ir.None
}

// saving returns how many instructions fewer it takes to compute x and y as a pair.
func (p *pairer) saving(x, y ir.Value, depth int) int {
	f := p.f
	switch {
	case x == y, f.Op(x).IsConstant() && f.Op(y).IsConstant(), p.packedSource(x, y) != ir.None:
		return 0
	case !p.areAlike(x, y, depth):
		return -1 // they must be packed
	case f.Op(x) == ir.OpFPTrunc:
		return 1
	}
	total := 1
	for i, arg := range f.Args(x) {
		total += p.saving(arg, f.Arg(y, i), depth-1)
	}
	return total
}

// pair returns x and y as one vector, for a user that b stands ahead of.
func (p *pairer) pair(b ir.Builder, x, y ir.Value, depth int) ir.Value {
	f, t := p.f, ir.Vector(2, p.f.Type(x))
	switch source := p.packedSource(x, y); {
	case source != ir.None:
		return b.Convert(ir.OpBitcast, source, t)
	case f.Op(x).IsConstant() && f.Op(y).IsConstant():
		return f.Aggregate(t, x, y)
	case !p.areAlike(x, y, depth):
		return b.Build(t, x, y)
	}
	if b = f.Before(x); p.place[y] > p.place[x] { // so that no operand is kept for longer than it must be
		b = f.Before(y)
	}
	if f.Op(x) == ir.OpFPTrunc {
		return b.Like(x, t, b.Build(ir.Vector(2, ir.Float), f.Arg(x, 0), f.Arg(y, 0)))
	}
	var args [3]ir.Value
	for i := range f.NumArgs(x) {
		args[i] = p.pair(b, f.Arg(x, i), f.Arg(y, i), depth-1)
	}
	return b.Like(x, t, args[:f.NumArgs(x)]...)
}
