package simplify

import (
	"math/bits"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/ir"
)

// integer simplifies arithmetic on integers and on vectors of them.
func (s *simplifier) integer(v ir.Value) ir.Value {
	f := s.f
	op, t, x := f.Op(v), f.Type(v), f.Arg(v, 0)
	switch op.Arity() {
	case 1:
		return s.unaryInt(op, x)
	case 3:
		return s.funnelShift(op, x, f.Arg(v, 1), f.Arg(v, 2))
	}
	y := f.Arg(v, 1)
	if r := s.folder.Identity(op, x, y); r != ir.None {
		return r
	}
	if !analysis.Tracks(t) {
		if t.IsInt() && !s.legal {
			return s.wide(v, x, y)
		}
		return ir.None
	}
	if r := s.regroup(v, x, y); r != ir.None {
		return r
	}
	switch op {
	case ir.OpAdd:
		return s.add(v, x, y)
	case ir.OpSub:
		return s.sub(v, x, y)
	case ir.OpMul:
		return s.mul(v, x, y)
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return s.divide(v, x, y)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return s.shift(v, x, y)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return s.logic(v, x, y)
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		if first, known := analysis.Decide(prefers[op-ir.OpSMin], s.facts.Of(x), s.facts.Of(y)); known {
			return either(first, x, y)
		}
	}
	return ir.None
}

// prefers holds, from OpSMin on, the comparison under which a minimum or a maximum is its first operand.
var prefers = [...]ir.Pred{ir.SLE, ir.SGE, ir.ULE, ir.UGE}

func either[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

// regroup joins the constants of two like operations: (x op a) op b is x op (a op b).
func (s *simplifier) regroup(v, x, y ir.Value) ir.Value {
	f := s.f
	op := f.Op(v)
	if f.Op(x) != op || f.Op(y) != ir.OpConst || f.Op(f.Arg(x, 1)) != ir.OpConst {
		return ir.None
	}
	var flags ir.Flags
	switch op {
	case ir.OpAdd, ir.OpMul:
		flags = f.Flags(v) & f.Flags(x) & analysis.NoWrap(op, ir.NUW, s.facts.Of(f.Arg(x, 1)), s.facts.Of(y))
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
	default:
		return ir.None
	}
	return s.binary(op, flags, f.Arg(x, 0), s.folder.Eval(v, []ir.Value{f.Arg(x, 1), y}))
}

// noteNoWrap records what the facts say about overflow, for the passes that widen and split addresses.
func (s *simplifier) noteNoWrap(v, x, y ir.Value) ir.Value {
	if flags := s.f.Flags(v); !flags.Has(ir.NSW | ir.NUW) {
		s.f.SetFlags(v, analysis.NoWrap(s.f.Op(v), flags, s.facts.Of(x), s.facts.Of(y)))
	}
	return ir.None
}

func (s *simplifier) add(v, x, y ir.Value) ir.Value {
	f := s.f
	for range 2 {
		if a, b, ok := s.match(x, ir.OpSub); ok {
			switch {
			case b == y:
				return a
			case f.IsZero(a):
				return s.binary(ir.OpSub, 0, y, b)
			case f.Op(a) == ir.OpConst && f.Op(y) == ir.OpConst:
				return s.binary(ir.OpSub, 0, s.binary(ir.OpAdd, 0, a, y), b)
			}
		}
		if _, _, fixed := s.matchShift(x, ir.OpShl); fixed && !s.legal { // the two parts have no bit in common
			if r := s.rotation(x, y); r != ir.None {
				return r
			}
		}
		// One instruction adds three words.
		if _, _, ok := s.matchConst(x, ir.OpOr); ok && s.legal && f.Flags(x).Has(ir.Disjoint) {
			f.SetOp(x, ir.OpAdd)
			f.SetFlags(x, ir.NSW|ir.NUW)
		}
		x, y = y, x
	}
	if n, ok := f.Int(y); ok {
		if a := s.inverted(x); a != ir.None {
			return s.binary(ir.OpSub, 0, f.SignedConst(f.Type(v), n-1), a)
		}
		if a, m, ok := s.matchConst(x, ir.OpOr); ok && f.Flags(x).Has(ir.Disjoint) && (m+n == 0 || s.hasOneUse(x)) {
			return s.withConst(ir.OpAdd, 0, a, m+n)
		}
	}
	return s.noteNoWrap(v, x, y)
}

func (s *simplifier) sub(v, x, y ir.Value) ir.Value {
	f := s.f
	if n, ok := f.Int(y); ok {
		isLeast := n == analysis.Unknown(f.Type(v).Bits()).Min
		return s.withConst(ir.OpAdd, f.Flags(v)&either(isLeast, 0, ir.NSW), x, -n)
	}
	if rest := s.otherOperand(x, ir.OpAdd, y); rest != ir.None {
		return rest
	}
	if rest := s.otherOperand(y, ir.OpAdd, x); rest != ir.None {
		return s.negate(rest)
	}
	if a, b, ok := s.match(y, ir.OpSub); ok {
		switch {
		case a == x:
			return b
		case f.IsZero(a):
			return s.binary(ir.OpAdd, 0, x, b)
		case f.IsZero(x) && s.hasOneUse(y):
			return s.binary(ir.OpSub, 0, b, a)
		}
	}
	if a, b, ok := s.match(y, ir.OpAdd); ok {
		if f.Op(x) == ir.OpConst && f.Op(b) == ir.OpConst {
			return s.binary(ir.OpSub, 0, s.binary(ir.OpSub, 0, x, b), a)
		}
		if rest := s.otherOperand(x, ir.OpAdd, a); rest != ir.None {
			return s.binary(ir.OpSub, 0, rest, b)
		}
	}
	if p, q := s.source(x, ir.OpPtrToInt), s.source(y, ir.OpPtrToInt); p != ir.None && q != ir.None {
		if a, b, ok := s.offsetsFromOneBase(p, q); ok && f.Type(a) == f.Type(v) {
			return s.binary(ir.OpSub, 0, a, b)
		}
	}
	return s.noteNoWrap(v, x, y)
}

// exactLog2 returns n if v is the constant 2^n, unsigned.
func exactLog2(f *ir.Body, v ir.Value) (int64, bool) {
	if f.Op(v) != ir.OpConst {
		return 0, false
	}
	if n, ok := f.Uint(v); ok {
		return int64(bits.TrailingZeros64(n)), bits.OnesCount64(n) == 1
	}
	n := f.Big(v)
	return int64(n.BitLen() - 1), n.BitLen() == int(n.TrailingZeroBits())+1
}

func (s *simplifier) mul(v, x, y ir.Value) ir.Value {
	f := s.f
	n, ok := f.Int(y)
	if !ok {
		if s.legal && f.Type(v) == ir.I64 {
			s.exposeWords(v, x, y)
		}
		return s.noteNoWrap(v, x, y)
	}
	if n == -1 {
		return s.negate(x)
	}
	if log, ok := exactLog2(f, y); ok {
		return s.withConst(ir.OpShl, f.Flags(v)&either(n > 0, ir.NSW|ir.NUW, ir.NUW), x, log)
	}
	if a, shift, ok := s.matchShift(x, ir.OpShl); ok && s.hasOneUse(x) {
		return s.scaled(a, f.Flags(v)&f.Flags(x), n, shift)
	}
	return s.noteNoWrap(v, x, y)
}

// exposeWords spells factors that fit a word as extensions of words, which one instruction multiplies.
func (s *simplifier) exposeWords(v, x, y ir.Value) {
	f, kx, ky := s.f, s.facts.Of(x), s.facts.Of(y)
	extend := either(kx.FitsUnsigned(cost.WordBits) && ky.FitsUnsigned(cost.WordBits), ir.OpZExt, ir.OpSExt)
	if extend == ir.OpSExt && (!kx.FitsSigned(cost.WordBits) || !ky.FitsSigned(cost.WordBits)) {
		return
	}
	for i, factor := range [...]ir.Value{x, y} {
		if f.Type(s.source(factor, extend)) != ir.I32 {
			word := s.b.Convert(extend, s.convert(ir.OpTrunc, factor, ir.I32), ir.I64) // not emitted, which would undo it
			s.count(word)
			s.facts.Learn(word)
			f.SetArg(v, i, word)
		}
	}
}

// scaled multiplies x by factor << shift, with the flags that both steps had if that constant does not wrap.
func (s *simplifier) scaled(x ir.Value, flags ir.Flags, factor int64, shift int) ir.Value {
	if factor < 0 || bits.Len64(uint64(factor))+shift >= s.f.Type(x).Bits() {
		flags = 0
	}
	return s.withConst(ir.OpMul, flags, x, factor<<shift)
}

func (s *simplifier) unaryInt(op ir.Op, x ir.Value) ir.Value {
	f := s.f
	switch {
	case (op == ir.OpBSwap || op == ir.OpBitReverse) && f.Op(x) == op:
		return f.Arg(x, 0)
	case op != ir.OpAbs || !analysis.Tracks(f.Type(x)):
	case s.facts.Of(x).Min >= 0 || f.Op(x) == ir.OpAbs:
		return x
	case s.negated(x) != ir.None:
		return s.emit(s.b.Unary(ir.OpAbs, s.negated(x)))
	}
	return ir.None
}

func (s *simplifier) funnelShift(op ir.Op, high, low, amount ir.Value) ir.Value {
	f := s.f
	n, ok := f.Uint(amount)
	if !ok {
		return ir.None
	}
	width := int64(f.Type(high).Bits())
	left := int64(n % uint64(width))
	switch {
	case left == 0:
		return either(op == ir.OpFShl, high, low)
	case op == ir.OpFShr:
		left = width - left
	}
	switch {
	case f.IsZero(low):
		return s.withConst(ir.OpShl, 0, high, left)
	case f.IsZero(high):
		return s.withConst(ir.OpLShr, 0, low, width-left)
	}
	return ir.None
}
