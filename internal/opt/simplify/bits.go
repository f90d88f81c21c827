package simplify

import (
	"math/bits"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/ir"
)

// matchShift returns the operands of v if it is the shift op by a constant below its width.
func (s *simplifier) matchShift(v ir.Value, op ir.Op) (x ir.Value, n int, ok bool) {
	x, amount, ok := s.matchConst(v, op)
	return x, int(amount), ok && amount >= 0 && amount < int64(s.f.Type(v).Bits())
}

// bypassDepth is how far below an instruction bypass looks.
const bypassDepth = 4

// bypass returns a value among the operands of x that agrees with x on the demanded bits, or x itself.
func (s *simplifier) bypass(x ir.Value, demanded uint64) ir.Value {
	for range bypassDepth {
		next := s.bypassOnce(x, demanded)
		if next == ir.None {
			break
		}
		x = next
	}
	return x
}

func (s *simplifier) bypassOnce(x ir.Value, demanded uint64) ir.Value {
	f := s.f
	switch op := f.Op(x); op {
	case ir.OpAdd, ir.OpAnd, ir.OpOr, ir.OpXor:
		a, b := f.Arg(x, 0), f.Arg(x, 1)
		ka, kb := s.facts.Of(a), s.facts.Of(b)
		switch {
		case demanded&^keptBits(op, ka, kb) == 0:
			return a
		case demanded&^keptBits(op, kb, ka) == 0:
			return b
		}
	case ir.OpZExt, ir.OpSExt:
		narrow := f.Arg(x, 0)
		if a := s.source(narrow, ir.OpTrunc); f.Type(a) == f.Type(x) && demanded>>f.Type(narrow).Bits() == 0 {
			return a
		}
	case ir.OpLShr, ir.OpAShr:
		if a, n, ok := s.matchShift(f.Arg(x, 0), ir.OpShl); ok && f.Arg(x, 1) == f.Arg(f.Arg(x, 0), 1) {
			return when(demanded>>(f.Type(x).Bits()-n) == 0, a)
		}
	}
	return ir.None
}

// keptBits returns the bits in which op(x, y) is sure to equal x.
func keptBits(op ir.Op, x, y analysis.Fact) uint64 {
	switch op {
	case ir.OpAdd:
		if x.MaybeOne()&y.MaybeOne() != 0 { // there may be carries
			return analysis.LowBits(y.TrailingZeros())
		}
	case ir.OpAnd:
		return x.Zero() | y.One()
	case ir.OpOr:
		return x.One() | y.Zero()
	}
	return y.Zero()
}

func (s *simplifier) shift(v, x, y ir.Value) ir.Value {
	f := s.f
	op, t, kx := f.Op(v), f.Type(v), s.facts.Of(x)
	if op == ir.OpAShr && kx.Min >= 0 {
		return s.binary(ir.OpLShr, f.Flags(v), x, y)
	}
	_, n, ok := s.matchShift(v, op)
	if !ok {
		return ir.None
	}
	width := t.Bits()
	if a := s.bypass(x, either(op == ir.OpShl, analysis.LowBits(width-n), analysis.LowBits(width-n)<<n)); a != x {
		return s.binary(op, 0, a, y)
	}
	if a, m, ok := s.matchShift(x, op); ok {
		if m+n >= width && op != ir.OpAShr {
			return f.Zero(t)
		}
		return s.withConst(op, f.Flags(v)&f.Flags(x), a, int64(min(m+n, width-1)))
	}
	if op == ir.OpShl {
		return s.shiftLeft(v, x, n)
	}
	return s.shiftRight(v, x, n)
}

func (s *simplifier) shiftRight(v, x ir.Value, n int) ir.Value {
	f := s.f
	op, width := f.Op(v), f.Type(v).Bits()
	lossless := f.Flags(x).Has(either(op == ir.OpLShr, ir.NUW, ir.NSW))
	// Unrolled code shifts many sums of one value. This way they share the shift, and differ by a constant again.
	if a, c, ok := s.matchConst(x, ir.OpAdd); ok && lossless && c > 0 && bits.TrailingZeros64(uint64(c)) >= n {
		return s.withConst(ir.OpAdd, ir.NSW, s.withConst(op, 0, a, int64(n)), c>>n)
	}
	if narrow := f.Type(s.source(x, ir.OpZExt)); op == ir.OpLShr && isCheaper(narrow, f.Type(v)) && n < narrow.Bits() {
		return s.narrowed(op, ir.OpZExt, narrow, x, f.Arg(v, 1))
	}
	a, m, ok := s.matchShift(x, ir.OpShl)
	if !ok {
		return ir.None
	}
	switch {
	case lossless && m >= n:
		return s.withConst(ir.OpShl, f.Flags(x), a, int64(m-n))
	case lossless:
		return s.withConst(op, f.Flags(v), a, int64(n-m))
	case op == ir.OpLShr && m == n:
		return s.withConst(ir.OpAnd, 0, a, int64(analysis.LowBits(width-n)))
	case m == n && s.legal && (width-n == 8 || width-n == 16 || width-n == cost.WordBits): // one conversion does it
		return s.convert(ir.OpSExt, s.convert(ir.OpTrunc, a, ir.Int(width-n)), f.Type(v))
	}
	return ir.None
}

func (s *simplifier) shiftLeft(v, x ir.Value, n int) ir.Value {
	f := s.f
	if a, factor, ok := s.matchConst(x, ir.OpMul); ok && s.hasOneUse(x) {
		return s.scaled(a, f.Flags(v)&f.Flags(x), factor, n)
	}
	if op := f.Op(x); op == ir.OpLShr || op == ir.OpAShr {
		a, m, ok := s.matchShift(x, op)
		exact := ok && (f.Flags(x).Has(ir.Exact) || s.facts.Of(a).TrailingZeros() >= m)
		switch {
		case exact && m <= n:
			return s.withConst(ir.OpShl, 0, a, int64(n-m))
		case exact:
			return s.withConst(op, ir.Exact, a, int64(m-n))
		case ok && m == n:
			return s.withConst(ir.OpAnd, 0, a, -1<<n)
		}
	}
	k := s.facts.Of(x)
	if k.FitsSigned(k.Width() - n) {
		f.SetFlags(v, f.Flags(v)|ir.NSW)
	}
	if k.FitsUnsigned(k.Width()-n) || k.Min >= 0 && f.Flags(v).Has(ir.NSW) {
		f.SetFlags(v, f.Flags(v)|ir.NUW)
	}
	return ir.None
}

func (s *simplifier) logic(v, x, y ir.Value) ir.Value {
	f := s.f
	op, all := f.Op(v), analysis.LowBits(f.Type(v).Bits())
	kx, ky := s.facts.Of(x), s.facts.Of(y)
	switch {
	case keptBits(op, kx, ky) == all:
		return x
	case keptBits(op, ky, kx) == all:
		return y
	}
	for range 2 {
		if r := s.absorb(op, x, y); r != ir.None {
			return r
		}
		x, y = y, x
	}
	if mask, ok := f.Uint(y); ok && op != ir.OpXor {
		if a := s.bypass(x, either(op == ir.OpAnd, mask, all&^mask)); a != x {
			return s.binary(op, 0, a, y)
		}
	}
	if r := s.narrowLogic(op, x, y); r != ir.None {
		return r
	}
	if f.Type(v) == ir.I1 {
		if r := s.conditions(op, x, y); r != ir.None || !s.legal || op == ir.OpXor {
			return r
		}
		return s.junction(op, x, y)
	}
	if op == ir.OpOr {
		if kx.MaybeOne()&ky.MaybeOne() == 0 {
			f.SetFlags(v, ir.Disjoint)
		}
		return s.joinedParts(v, x, y)
	}
	return ir.None
}

// absorb simplifies op(x, y) where y is computed from x.
func (s *simplifier) absorb(op ir.Op, x, y ir.Value) ir.Value {
	if s.inverted(y) == x {
		return s.f.SignedConst(s.f.Type(x), either[int64](op == ir.OpAnd, 0, -1))
	}
	inner := s.f.Op(y)
	if inner != ir.OpAnd && inner != ir.OpOr && inner != ir.OpXor {
		return ir.None
	}
	switch rest := s.otherOperand(y, inner, x); {
	case rest == ir.None:
	case inner == op:
		return either(op == ir.OpXor, rest, y)
	case op != ir.OpXor && inner != ir.OpXor:
		return x
	}
	return ir.None
}

// isCheaper reports whether computing in the integer type narrow beats computing in wide.
func isCheaper(narrow, wide ir.Type) bool {
	return narrow.IsInt() && narrow.Bits() >= cost.WordBits && narrow.Bits() < wide.Bits()
}

// narrowLogic moves a logical operation ahead of the zero extension of its operands.
func (s *simplifier) narrowLogic(op ir.Op, x, y ir.Value) ir.Value {
	f := s.f
	a := s.source(x, ir.OpZExt)
	if t := f.Type(a); a == ir.None || !s.hasOneUse(x) || t != ir.I1 && !isCheaper(t, f.Type(x)) {
		return ir.None
	}
	fits := f.Op(y) == ir.OpConst && (op == ir.OpAnd || bits.Len64(s.facts.Of(y).One()) <= f.Type(a).Bits())
	if !fits && f.Type(s.source(y, ir.OpZExt)) != f.Type(a) {
		return ir.None
	}
	return s.narrowed(op, ir.OpZExt, f.Type(a), x, y)
}

// joinedParts recognises an or that puts together the parts of one value, in the same order or in another.
func (s *simplifier) joinedParts(v, x, y ir.Value) ir.Value {
	if a, m, ok := s.matchConst(x, ir.OpAnd); ok {
		if b, n, ok := s.matchConst(y, ir.OpAnd); ok && a == b {
			return s.withConst(ir.OpAnd, 0, a, m|n)
		}
	}
	if s.legal {
		return ir.None
	}
	if s.f.Op(x) == ir.OpLShr {
		x, y = y, x
	}
	if r := s.rotation(x, y); r != ir.None {
		return r
	}
	return s.byteOrder(v)
}
