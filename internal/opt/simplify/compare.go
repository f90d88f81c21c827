package simplify

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

func isEquality(p ir.Pred) bool { return p == ir.EQ || p == ir.NE }

// withSign returns the signed or the unsigned form of an integer predicate.
func withSign(p ir.Pred, signed bool) ir.Pred {
	const distance = ir.SGT - ir.UGT
	if isEquality(p) || p.IsSigned() == signed {
		return p
	}
	return either(signed, p+distance, p-distance)
}

func (s *simplifier) compare(p ir.Pred, x, y ir.Value) ir.Value {
	f, t := s.f, s.f.Type(x)
	switch {
	case t.IsVector():
		return ir.None
	case x == y:
		return f.Bool(fold.Holds(p, 0))
	case t.IsPointer():
		return s.comparePointers(p, x, y)
	case !analysis.Tracks(t):
		return s.compareExtended(p, x, y)
	}
	kx, ky := s.facts.Of(x), s.facts.Of(y)
	if outcome, known := analysis.Decide(p, kx, ky); known {
		return f.Bool(outcome)
	}
	if t == ir.I1 && isEquality(p) {
		return s.binary(ir.OpXor, 0, s.binary(ir.OpXor, 0, x, y), f.Bool(p == ir.EQ))
	}
	if r := s.compareExtended(p, x, y); r != ir.None {
		return r
	}
	if f.Op(y) == ir.OpConst {
		if r := s.compareWithConstant(p, x, y); r != ir.None {
			return r
		}
	} else if r := s.compareSums(p, x, y); r != ir.None {
		return r
	}
	if s.legal && t.Bits() > cost.WordBits { // any earlier, it would hide the counters of loops
		if kx.FitsUnsigned(cost.WordBits) && ky.FitsUnsigned(cost.WordBits) {
			p = withSign(p, false)
		} else if !kx.FitsSigned(cost.WordBits) || !ky.FitsSigned(cost.WordBits) {
			return ir.None
		}
		return s.cmp(p, s.convert(ir.OpTrunc, x, ir.I32), s.convert(ir.OpTrunc, y, ir.I32))
	}
	return ir.None
}

// compareExtended compares two extensions, or one and a constant, in the type that they came from.
func (s *simplifier) compareExtended(p ir.Pred, x, y ir.Value) ir.Value {
	f := s.f
	extend := f.Op(x)
	if extend != ir.OpZExt && extend != ir.OpSExt {
		return ir.None
	}
	a := f.Arg(x, 0)
	t := f.Type(a)
	if t == ir.I1 && f.Op(y) == ir.OpConst {
		holds := func(bit bool) ir.Value {
			return s.cmp(p, s.convert(extend, f.Bool(bit), f.Type(x)), y)
		}
		return s.emit(s.b.Select(a, holds(true), holds(false)))
	}
	if !isCheaper(t, f.Type(x)) {
		return ir.None
	}
	if f.Op(y) == ir.OpSExt && f.Flags(x).Has(ir.NonNeg) {
		extend = ir.OpSExt
	}
	var same bool
	switch f.Op(y) {
	case ir.OpConst:
		same = s.convert(extend, s.convert(ir.OpTrunc, y, t), f.Type(y)) == y
	case ir.OpZExt, ir.OpSExt:
		same = f.Type(f.Arg(y, 0)) == t && (f.Op(y) == extend || f.Flags(y).Has(ir.NonNeg))
	}
	if !same {
		return ir.None
	}
	return s.cmp(withSign(p, p.IsSigned() && extend == ir.OpSExt), a, s.convert(ir.OpTrunc, y, t))
}

func (s *simplifier) compareWithConstant(p ir.Pred, x, y ir.Value) ir.Value {
	f, t := s.f, s.f.Type(x)
	n, _ := f.Int(y)
	if a, m, ok := s.matchConst(x, ir.OpAdd); ok && s.hasOneUse(x) {
		rest := analysis.NoWrap(ir.OpSub, 0, s.facts.Of(y), analysis.Exactly(t.Bits(), m))
		if isEquality(p) || (rest & f.Flags(x)).Has(either(p.IsSigned(), ir.NSW, ir.NUW)) {
			return s.cmp(p, a, f.SignedConst(t, n-m))
		}
	}
	if !isEquality(p) {
		return ir.None
	}
	switch k := s.facts.Of(x); f.Op(x) {
	case ir.OpSub, ir.OpXor:
		if n == 0 && s.hasOneUse(x) {
			return s.cmp(p, f.Arg(x, 0), f.Arg(x, 1))
		}
	case ir.OpSRem: // a power of two divides a number whatever its sign
		if _, ok := exactLog2(f, f.Arg(x, 1)); ok && n == 0 && s.hasOneUse(x) {
			return s.cmp(p, s.binary(ir.OpURem, 0, f.Arg(x, 0), f.Arg(x, 1)), y)
		}
	case ir.OpLShr:
		if a, shift, ok := s.matchShift(x, ir.OpLShr); ok && shift == k.Width()-1 && s.hasOneUse(x) {
			return s.cmp(either((n == 0) == (p == ir.EQ), ir.SGE, ir.SLT), a, f.Zero(t))
		} else if ok && n == 0 && s.hasOneUse(x) {
			return s.cmp(either(p == ir.EQ, ir.ULT, ir.UGE), a, f.Const(t, 1<<shift))
		}
	case ir.OpAnd: // a field is tested where it lies
		field, mask, isMask := s.matchConst(x, ir.OpAnd)
		if a, shift, ok := s.matchShift(field, ir.OpLShr); ok && isMask && n == 0 && s.hasOneUse(x) && s.hasOneUse(field) {
			return s.cmp(p, s.withConst(ir.OpAnd, 0, a, mask<<shift), y)
		}
	}
	return ir.None
}

// compareSums cancels a term that both sides share.
func (s *simplifier) compareSums(p ir.Pred, x, y ir.Value) ir.Value {
	f := s.f
	keepsOrder := func(sum ir.Value) bool {
		return isEquality(p) || f.Flags(sum).Has(either(p.IsSigned(), ir.NSW, ir.NUW))
	}
	if rest := s.otherOperand(x, ir.OpAdd, y); rest != ir.None && keepsOrder(x) {
		return s.cmp(p, rest, f.Zero(f.Type(x)))
	}
	if rest := s.otherOperand(y, ir.OpAdd, x); rest != ir.None && keepsOrder(y) {
		return s.cmp(p, f.Zero(f.Type(x)), rest)
	}
	if shared, a, ok := s.match(x, ir.OpAdd); ok && keepsOrder(x) && keepsOrder(y) {
		if b := s.otherOperand(y, ir.OpAdd, shared); b != ir.None {
			return s.cmp(p, a, b)
		}
	}
	return ir.None
}

// conditions simplifies logic on the outcomes of comparisons.
func (s *simplifier) conditions(op ir.Op, x, y ir.Value) ir.Value {
	f := s.f
	if f.Op(x) != ir.OpICmp && f.Op(x) != ir.OpFCmp {
		return ir.None
	}
	if op == ir.OpXor && y == f.Bool(true) && s.hasOneUse(x) {
		opposite := s.b.Like(x, ir.I1, f.Arg(x, 0), f.Arg(x, 1))
		f.SetPred(opposite, f.Pred(x).Negated())
		return s.emit(opposite)
	}
	if f.Op(y) == f.Op(x) && f.Arg(x, 0) == f.Arg(y, 0) && f.Arg(x, 1) == f.Arg(y, 1) && f.Pred(x) == f.Pred(y).Negated() {
		return f.Bool(op != ir.OpAnd)
	}
	// One comparison tests two values for NaN.
	if p := either(op == ir.OpAnd, ir.FORD, ir.FUNO); op != ir.OpXor {
		if a, b := s.testedForNaN(x, p), s.testedForNaN(y, p); a != ir.None && f.Type(a) == f.Type(b) {
			return s.cmp(p, a, b)
		}
	}
	return ir.None
}

// testedForNaN returns x if v compares it under p with itself or with zero.
func (s *simplifier) testedForNaN(v ir.Value, p ir.Pred) ir.Value {
	x, y, ok := s.match(v, ir.OpFCmp)
	return when(ok && s.f.Pred(v) == p && (x == y || s.f.IsZero(y)), x)
}
