package analysis

import (
	"math"
	"math/bits"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/ir"
)

// This file holds what the IR states outright: ranges on parameters, loads and calls, and calls to llvm.assume.

// An assumed is an assumption that is in force, with what was known without it.
type assumed struct {
	subject ir.Value
	block   ir.Block
	fact    Fact
	address Congruence
}

func (a *Facts) learnParams() {
	f := a.f
	for i := range f.NumParams() {
		v, param := f.Param(i), f.Owner().Param(i)
		if Tracks(f.Type(v)) && param.Range.IsKnown() {
			a.set(v, Unknown(f.Type(v).Bits()).inRange(param.Range).tightened())
		}
	}
}

// statedRange narrows k by the ranges that the load or call v has.
func (a *Facts) statedRange(v ir.Value, k Fact) Fact {
	if meta := a.f.Meta(v); meta != nil {
		k = k.inRange(meta.Range)
	}
	if callee := a.f.Callee(v); callee != nil && callee.Type() == a.f.Site(v).Type {
		k = k.inRange(callee.Result().Range)
	}
	return k
}

// inRange adds r, unless that holds both the greatest and the least signed value.
func (k Fact) inRange(r irmeta.Range) Fact {
	low, high := signExtend(r.Low, k.Width()), signExtend(r.High-1, k.Width())
	if !r.IsKnown() || !r.Fits(k.Width()) || low > high {
		return k
	}
	return k.within(low, high)
}

// Enter must be called as the walk comes to each block, if it is to [Facts.Assume] anything. It forgets the
// assumptions that do not dominate b.
func (a *Facts) Enter(cfg *ir.CFG, b ir.Block) {
	for len(a.assumed) > 0 && !cfg.Dominates(a.assumed[len(a.assumed)-1].block, b) {
		if gone := dense.Pop(&a.assumed); a.f.Type(gone.subject).IsPointer() {
			a.addresses[gone.subject] = gone.address
		} else {
			a.set(gone.subject, gone.fact)
		}
	}
}

// Assume takes the assumption v to hold for all that it dominates. It returns the value that v says something new
// about, or None.
func (a *Facts) Assume(v ir.Value) (subject ir.Value) {
	f := a.f
	if intrinsic.Of(f, v).ID == intrinsic.AssumePointer {
		return a.assumeAligned(v)
	}
	subject, k := a.implied(f.Arg(v, 0))
	if subject == ir.None || f.Op(subject).IsConstant() || k == a.Of(subject) {
		return ir.None
	}
	a.assumed = append(a.assumed, assumed{subject: subject, block: f.BlockOf(v), fact: a.Of(subject)})
	a.set(subject, k)
	return subject
}

func (a *Facts) assumeAligned(v ir.Value) (subject ir.Value) {
	f, meta := a.f, a.f.Meta(v)
	base, offset := BaseOffset(f, f.Arg(v, 0))
	if meta == nil || a.layout == nil || f.Op(base).IsConstant() {
		return ir.None
	}
	stated, had := congruence(meta.Pointer.Align, uint64(-offset)), a.address(base)
	if stated.Modulus <= had.Modulus {
		return ir.None
	}
	a.assumed = append(a.assumed, assumed{subject: base, block: f.BlockOf(v), address: had})
	a.setAddress(base, stated)
	return base
}

// implied returns an integer that cond compares with a constant, and what is known of it where cond is true.
func (a *Facts) implied(cond ir.Value) (ir.Value, Fact) {
	f := a.f
	if f.Op(cond) != ir.OpICmp || !Tracks(f.Type(f.Arg(cond, 0))) || f.Op(f.Arg(cond, 1)) != ir.OpConst {
		return ir.None, Fact{}
	}
	x, bound := f.Arg(cond, 0), a.Of(f.Arg(cond, 1))
	if f.Pred(cond) != ir.EQ {
		return x, a.Of(x).compared(f.Pred(cond), bound).tightened()
	}
	mask := uint64(math.MaxUint64)
	if op := f.Op(x); op == ir.OpAnd || op == ir.OpSRem && bound.MaybeOne() == 0 {
		if n, isConst := f.Uint(f.Arg(x, 1)); isConst && op == ir.OpAnd {
			x, mask = f.Arg(x, 0), n
		} else if isConst && bits.OnesCount64(n) == 1 {
			x, mask = f.Arg(x, 0), n-1
		}
	}
	k := a.Of(x)
	zero, one := k.Zero()|mask&bound.Zero(), k.One()|mask&bound.One()
	if zero&one != 0 { // the assumption is false, and so is never reached
		return ir.None, Fact{}
	}
	return x, withBits(k.Width(), zero, one).within(k.Min, k.Max).tightened()
}
