package legalize

import (
	"math/big"

	"github.com/ptxc/ptxc/ir"
)

// operands returns the operands of v, and None for those that it lacks.
func operands(f *ir.Body, v ir.Value) (x, y, z ir.Value) {
	var args [3]ir.Value
	copy(args[:], f.Args(v))
	return args[0], args[1], args[2]
}

// nativeInt returns the narrower of i32 and i64 that holds the given number of bits, or else a wide type.
func nativeInt(bits int) ir.Type {
	if bits <= 32 {
		return ir.I32
	}
	return padded(ir.Int(bits))
}

// extension returns the conversion that widens signed or unsigned numbers.
func extension(signed bool) ir.Op {
	if signed {
		return ir.OpSExt
	}
	return ir.OpZExt
}

// power returns 2^n + delta in the type t.
func (b *builder) power(t ir.Type, n int, delta int64) ir.Value {
	if t.Scalar().Bits() <= 64 {
		return b.f.Const(t, 1<<n+uint64(delta))
	}
	p := new(big.Int).Lsh(big.NewInt(1), uint(n))
	return b.f.BigConst(t, p.Add(p, big.NewInt(delta)))
}

// clamp limits x to the range of an integer of the given width, which is at most that of x.
func (b *builder) clamp(x ir.Value, bits int, signed bool) ir.Value {
	t := b.f.Type(x)
	if !signed {
		return b.bin(ir.OpUMin, x, b.power(t, bits, -1))
	}
	largest := b.power(t, bits-1, -1)
	return b.bin(ir.OpSMax, b.bin(ir.OpSMin, x, largest), b.not(largest))
}

// expandInteger rewrites an operation on integers of any width through simpler ones.
func (l *legalizer) expandInteger(v ir.Value) ir.Value {
	x, y, z := operands(l.f, v)
	op, t := l.f.Op(v), l.f.Type(x)
	if t == ir.I1 {
		return l.expandBoolean(v, x, y)
	}
	native := nativeInt(t.Bits())
	spare := native.Bits() - t.Bits()
	switch op {
	case ir.OpAbs:
		return l.choose(l.test(ir.SLT, x, 0), l.neg(x), x)
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		return l.choose(l.Cmp([...]ir.Pred{ir.SLT, ir.SGT, ir.ULT, ir.UGT}[op-ir.OpSMin], x, y), x, y)
	case ir.OpCtpop:
		return l.zext(l.Unary(op, l.zext(x, native)), t)
	case ir.OpCtlz:
		return l.zext(l.imm(ir.OpSub, l.Unary(op, l.zext(x, native)), spare), t)
	case ir.OpCttz:
		return l.Unary(ir.OpCtpop, l.and(l.not(x), l.imm(ir.OpAdd, x, -1)))
	case ir.OpBSwap, ir.OpBitReverse:
		if t == ir.I64 {
			low, high := l.halves(x)
			low, high = l.Unary(op, low), l.Unary(op, high)
			return l.joinHalves(high, low)
		}
		return l.zext(l.imm(ir.OpLShr, l.Unary(op, l.zext(x, native)), spare), t)
	case ir.OpFShl, ir.OpFShr:
		return l.expandFunnelShift(op, x, y, z)
	case ir.OpSMulHi, ir.OpUMulHi:
		extend, full := extension(op == ir.OpSMulHi), nativeInt(2*t.Bits())
		return l.zext(l.imm(ir.OpLShr, l.bin(ir.OpMul, l.resize(extend, x, full), l.resize(extend, y, full)), t.Bits()), t)
	case ir.OpUAddSat:
		return l.add(l.bin(ir.OpUMin, x, l.not(y)), y)
	case ir.OpUSubSat:
		return l.sub(l.bin(ir.OpUMax, x, y), y)
	case ir.OpSAddSat:
		return l.saturateSigned(ir.OpAdd, ir.OpSAddOverflow, x, y)
	case ir.OpSSubSat:
		return l.saturateSigned(ir.OpSub, ir.OpSSubOverflow, x, y)
	}
	return l.needsRoutine(v)
}

// expandBoolean rewrites arithmetic on i1, whose signed values are 0 and -1, as logic.
func (l *legalizer) expandBoolean(v, x, y ir.Value) ir.Value {
	switch l.f.Op(v) {
	case ir.OpAdd, ir.OpSub:
		return l.xor(x, y)
	case ir.OpMul, ir.OpUMin, ir.OpSMax:
		return l.and(x, y)
	case ir.OpUMax, ir.OpSMin, ir.OpUAddSat, ir.OpSAddSat:
		return l.or(x, y)
	case ir.OpUSubSat, ir.OpSSubSat:
		return l.and(x, l.not(y))
	case ir.OpURem, ir.OpSRem, ir.OpSMulHi, ir.OpUMulHi:
		return l.f.Bool(false)
	case ir.OpCtlz, ir.OpCttz:
		return l.not(x)
	case ir.OpFShr:
		return y
	case ir.OpICmp:
		return l.compareBooleans(l.f.Pred(v), x, y)
	}
	return x // the only divisor is 1, and the only shift 0
}

func (l *legalizer) compareBooleans(p ir.Pred, x, y ir.Value) ir.Value {
	switch p {
	case ir.EQ:
		return l.not(l.xor(x, y))
	case ir.NE:
		return l.xor(x, y)
	case ir.UGT, ir.SLT:
		return l.and(x, l.not(y))
	case ir.UGE, ir.SLE:
		return l.or(x, l.not(y))
	}
	return l.compareBooleans(p.Swapped(), y, x)
}

func (l *legalizer) halves(x ir.Value) (low, high ir.Value) {
	if n, known := l.f.Uint(x); known {
		return l.f.Const(ir.I32, n), l.f.Const(ir.I32, n>>32)
	}
	both := l.cast(x, wordPair())
	return l.member(both, 0), l.member(both, 1)
}

func (l *legalizer) joinHalves(low, high ir.Value) ir.Value {
	return l.cast(l.build(wordPair(), low, high), ir.I64)
}

func wordPair() ir.Type { return ir.Vector(2, ir.I32) }

func (l *legalizer) expandFunnelShift(op ir.Op, high, low, amount ir.Value) ir.Value {
	f := l.f
	t := f.Type(high)
	switch width := t.Bits(); {
	case f.Op(amount) == ir.OpConst:
		n := f.Big(amount)
		amount = f.BigConst(ir.I32, n.Mod(n, big.NewInt(int64(width))))
	case isPowerOfTwo(width) && high == low:
		first, second := shiftsOf(op)
		amount = l.zext(amount, ir.I32)
		moved := l.shiftBy(first, high, l.imm(ir.OpAnd, amount, width-1))
		return l.or(moved, l.shiftBy(second, high, l.imm(ir.OpAnd, l.neg(amount), width-1)))
	case isPowerOfTwo(width):
		amount = l.imm(ir.OpAnd, l.zext(amount, ir.I32), width-1)
	case isWide(t):
		amount = l.wideModulo(amount, width)
	default:
		amount = l.imm(ir.OpURem, amount, width)
	}
	return l.funnelShift(op, high, low, l.zext(amount, ir.I32))
}

// shiftBy takes its amount as an i32, which is how the hardware takes it.
func (b *builder) shiftBy(op ir.Op, x, amount ir.Value) ir.Value {
	return b.bin(op, x, b.zext(amount, b.f.Type(x)))
}

// shiftsOf returns the shift that a funnel shift does by its amount, and the opposite one.
func shiftsOf(op ir.Op) (first, second ir.Op) {
	if op == ir.OpFShl {
		return ir.OpShl, ir.OpLShr
	}
	return ir.OpLShr, ir.OpShl
}

// funnelShift does a funnel shift by an i32 that is less than the width.
func (l *legalizer) funnelShift(op ir.Op, high, low, amount ir.Value) ir.Value {
	first, second := shiftsOf(op)
	kept, other, width := high, low, l.width(high)
	if op == ir.OpFShr {
		kept, other = low, high
	}
	if l.f.IsZero(amount) {
		return kept
	}
	n, known := l.f.Uint(amount)
	if known && width == 64 && !l.f.IsZero(high) && !l.f.IsZero(low) {
		if op == ir.OpFShr {
			n = 64 - n
		}
		return l.funnelShiftWords(high, low, int(n))
	}
	kept = l.shiftBy(first, kept, amount)
	if known {
		return l.or(kept, l.imm(second, other, width-int(n)))
	}
	rest := l.sub(l.like(amount, width-1), amount) // and 1 more, as a shift by the whole width is undefined
	return l.or(kept, l.shiftBy(second, l.imm(second, other, 1), rest))
}

// funnelShiftWords shifts i64 values left by a constant, with two of the hardware's 32-bit funnel shifts.
func (l *legalizer) funnelShiftWords(high, low ir.Value, amount int) ir.Value {
	var all [4]ir.Value
	all[0], all[1] = l.halves(low)
	all[2], all[3] = l.halves(high)
	words, by := all[1-amount/32:], l.f.Const(ir.I32, uint64(amount%32))
	if amount == 32 {
		return l.joinHalves(words[1], words[2])
	}
	high = l.Op(ir.OpFShl, ir.I32, 0, words[2], words[1], by)
	return l.joinHalves(l.Op(ir.OpFShl, ir.I32, 0, words[1], words[0], by), high)
}

func (l *legalizer) saturateSigned(op, checked ir.Op, x, y ir.Value) ir.Value {
	t := l.f.Type(x)
	if t.Bits() < 32 {
		exact := l.bin(op, l.resize(ir.OpSExt, x, ir.I32), l.resize(ir.OpSExt, y, ir.I32))
		return l.zext(l.clamp(exact, t.Bits(), true), t)
	}
	result, overflow := l.checked(checked, x, y)
	return l.choose(overflow, l.xor(l.sign(result), l.power(t, t.Bits()-1, 0)), result)
}

func (l *legalizer) withOverflow(v ir.Value) ir.Value {
	result, overflow := l.checked(l.f.Op(v), l.f.Arg(v, 0), l.f.Arg(v, 1))
	return l.build(l.f.Type(v), result, overflow)
}

// checked does one of the operations with overflow, on scalars or vectors.
func (l *legalizer) checked(op ir.Op, x, y ir.Value) (result, overflow ir.Value) {
	switch op {
	case ir.OpUAddOverflow:
		result = l.add(x, y)
		return result, l.Cmp(ir.ULT, result, x)
	case ir.OpUSubOverflow:
		return l.sub(x, y), l.Cmp(ir.ULT, x, y)
	case ir.OpSAddOverflow:
		result = l.add(x, y)
		return result, l.xor(l.Cmp(ir.SLT, result, x), l.test(ir.SLT, y, 0))
	case ir.OpSSubOverflow:
		result = l.sub(x, y)
		return result, l.xor(l.Cmp(ir.SLT, result, x), l.test(ir.SGT, y, 0))
	case ir.OpUMulOverflow:
		return l.bin(ir.OpMul, x, y), l.test(ir.NE, l.bin(ir.OpUMulHi, x, y), 0)
	}
	result = l.bin(ir.OpMul, x, y)
	return result, l.Cmp(ir.NE, l.bin(ir.OpSMulHi, x, y), l.sign(result))
}
