package legalize

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// splitWide rewrites an operation on integers of more than 64 bits.
func (l *legalizer) splitWide(v ir.Value) ir.Value {
	f := l.f
	op, x := f.Op(v), f.Arg(v, 0)
	switch t := f.Type(x); op {
	case ir.OpAdd, ir.OpSub:
		whole := padded(t)
		return l.zext(l.Binary(op, l.joinLimbs(whole, l.limbs(x)), l.joinLimbs(whole, l.limbs(f.Arg(v, 1)))), t)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		limbs := l.limbs(x)
		for i, y := range l.limbs(f.Arg(v, 1)) {
			limbs[i] = l.bin(op, limbs[i], y)
		}
		return l.joinLimbs(t, limbs)
	case ir.OpMul:
		return l.multiplyLimbs(t, l.limbs(x), l.limbs(f.Arg(v, 1)))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return l.shiftWide(op, x, f.Arg(v, 1))
	case ir.OpICmp:
		return l.compareWide(f.Pred(v), x, f.Arg(v, 1))
	case ir.OpCtpop, ir.OpCtlz, ir.OpCttz:
		return l.zext(l.countWide(op, x), t)
	case ir.OpBSwap, ir.OpBitReverse:
		limbs := l.limbs(x)
		slices.Reverse(limbs)
		for i, limb := range limbs {
			limbs[i] = l.Unary(op, limb)
		}
		return l.zext(l.imm(ir.OpLShr, l.joinLimbs(padded(t), limbs), padded(t).Bits()-t.Bits()), t)
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return l.needsRoutine(v)
	}
	return l.expandInteger(v)
}

func (l *legalizer) convertWide(v ir.Value) ir.Value {
	f := l.f
	op, x, to := f.Op(v), f.Arg(v, 0), f.Type(v)
	switch op {
	case ir.OpTrunc:
		return l.joinLimbs(to, l.limbs(x))
	case ir.OpPtrToInt:
		return l.zext(l.asInt(x), to)
	case ir.OpIntToPtr:
		return l.cast(l.zext(x, l.layout.IntPtr(to)), to)
	case ir.OpZExt, ir.OpSExt:
		limbs, filled := l.scratch(carrier(to).Len()), 1
		if isWide(f.Type(x)) {
			filled = copy(limbs, l.cleanLimbs(op, x))
		} else {
			limbs[0] = l.resize(op, x, ir.I64)
		}
		fill := l.fillAbove(op, limbs[filled-1])
		for i := filled; i < len(limbs); i++ {
			limbs[i] = fill
		}
		return l.joinLimbs(to, limbs)
	}
	return l.needsRoutine(v)
}

// fillAbove returns the limb that extends a number whose highest limb is top.
func (l *legalizer) fillAbove(extend ir.Op, top ir.Value) ir.Value {
	if extend == ir.OpSExt {
		return l.sign(top)
	}
	return l.f.Zero(ir.I64)
}

// isSignOf reports whether the limb high only repeats the sign of low.
func (l *legalizer) isSignOf(high, low ir.Value) bool {
	f := l.f
	if n, known := f.Int(low); known {
		return high == f.SignedConst(ir.I64, n>>63)
	}
	return f.Op(high) == ir.OpAShr && f.Arg(high, 0) == low && f.Arg(high, 1) == f.Const(ir.I64, 63)
}

// multiplyLimbs multiplies as on paper. Each limb of y gives a row of low and a row of high halves of products, and
// the rows are summed by wide additions. Limbs that are zero cost nothing.
func (l *legalizer) multiplyLimbs(t ir.Type, x, y []ir.Value) ir.Value {
	n := len(x)
	if n == 2 && l.isSignOf(x[1], x[0]) && l.isSignOf(y[1], y[0]) {
		return l.joinLimbs(t, []ir.Value{l.bin(ir.OpMul, x[0], y[0]), l.bin(ir.OpSMulHi, x[0], y[0])})
	}
	sum, row := l.members(l.f.Zero(ir.Vector(n, ir.I64))), l.scratch(n)
	for j := range y {
		for half, op := range [...]ir.Op{ir.OpMul, ir.OpUMulHi} {
			place := sum[j+half:]
			for i := range place {
				row[i] = l.bin(op, x[i], y[j])
			}
			l.accumulate(place, row[:len(place)])
		}
	}
	return l.joinLimbs(t, sum)
}

// accumulate adds the limbs of x to as many in sum.
func (l *legalizer) accumulate(sum, x []ir.Value) {
	for len(sum) > 0 && (len(sum) == 1 || l.f.IsZero(sum[0]) || l.f.IsZero(x[0])) { // no carry leaves this limb
		sum[0] = l.add(sum[0], x[0])
		sum, x = sum[1:], x[1:]
	}
	if len(sum) > 0 {
		t := ir.Int(64 * len(sum))
		copy(sum, l.limbs(l.Binary(ir.OpAdd, l.joinLimbs(t, sum), l.joinLimbs(t, x))))
	}
}

func (l *legalizer) shiftWide(op ir.Op, x, amount ir.Value) ir.Value {
	// A left shift is a right shift of the limbs in reverse, with the bits moving the other way in each.
	var limbs []ir.Value
	fill := l.f.Zero(ir.I64)
	switch op {
	case ir.OpShl:
		limbs = l.limbs(x)
		slices.Reverse(limbs)
	case ir.OpLShr:
		limbs = l.cleanLimbs(ir.OpZExt, x)
	default:
		limbs = l.cleanLimbs(ir.OpSExt, x)
		fill = l.sign(limbs[len(limbs)-1])
	}
	amount = l.zext(l.limbs(amount)[0], ir.I32)
	if n, known := l.f.Uint(amount); known {
		l.shiftWithinLimbs(op, limbs, l.f.Const(ir.I32, n%64))
		dropLimbs(limbs, int(n/64), fill, func(moved, _ ir.Value) ir.Value { return moved })
	} else {
		l.shiftWithinLimbs(op, limbs, l.imm(ir.OpAnd, amount, 63))
		for step := 1; step < len(limbs); step *= 2 {
			taken := l.test(ir.NE, l.imm(ir.OpAnd, amount, 64*step), 0)
			dropLimbs(limbs, step, fill, func(moved, kept ir.Value) ir.Value { return l.choose(taken, moved, kept) })
		}
	}
	if op == ir.OpShl {
		slices.Reverse(limbs)
	}
	return l.joinLimbs(l.f.Type(x), limbs)
}

// shiftWithinLimbs shifts by less than 64 bits. Each limb takes the bits that it gains from the next.
func (l *legalizer) shiftWithinLimbs(op ir.Op, limbs []ir.Value, amount ir.Value) {
	last := len(limbs) - 1
	for i := range last {
		if op == ir.OpShl {
			limbs[i] = l.funnelShift(ir.OpFShl, limbs[i], limbs[i+1], amount)
		} else {
			limbs[i] = l.funnelShift(ir.OpFShr, limbs[i+1], limbs[i], amount)
		}
	}
	limbs[last] = l.shiftBy(op, limbs[last], amount)
}

// dropLimbs offers each limb the one that lies n further on, or fill past the end.
func dropLimbs(limbs []ir.Value, n int, fill ir.Value, merge func(moved, kept ir.Value) ir.Value) {
	for i := range limbs {
		moved := fill
		if i+n < len(limbs) {
			moved = limbs[i+n]
		}
		limbs[i] = merge(moved, limbs[i])
	}
}

func (l *legalizer) compareWide(p ir.Pred, a, b ir.Value) ir.Value {
	f := l.f
	extend, unsigned := ir.OpZExt, p
	if p.IsSigned() {
		extend, unsigned = ir.OpSExt, p-ir.SGT+ir.UGT
	}
	x, y := l.cleanLimbs(extend, a), l.cleanLimbs(extend, b)
	if p == ir.EQ || p == ir.NE {
		differ := f.Zero(ir.I64)
		for i := range x {
			differ = l.or(differ, l.xor(x[i], y[i]))
		}
		return l.test(p, differ, 0)
	}
	// Low limbs of y at the end of their range cannot tip the answer, as in a test of the sign.
	idle := f.Zero(ir.I64)
	if unsigned == ir.UGT || unsigned == ir.ULE {
		idle = f.SignedConst(ir.I64, -1)
	}
	result := ir.None
	for i := range x {
		limbPred := unsigned
		if i == len(x)-1 {
			limbPred = p
		} else if result == ir.None && y[i] == idle {
			continue
		}
		if order := l.Cmp(limbPred, x[i], y[i]); result == ir.None {
			result = order
		} else {
			result = l.choose(l.Cmp(ir.EQ, x[i], y[i]), result, order)
		}
	}
	return result
}

// countWide counts the ones, or the leading or trailing zeros, of x as an i32.
func (l *legalizer) countWide(op ir.Op, x ir.Value) ir.Value {
	limbs, total := l.cleanLimbs(ir.OpZExt, x), l.f.Zero(ir.I32)
	spare := 64*len(limbs) - l.width(x)
	if op == ir.OpCttz {
		if top := &limbs[len(limbs)-1]; spare > 0 {
			*top = l.imm(ir.OpOr, *top, -1<<(64-spare))
		}
		slices.Reverse(limbs)
	}
	for i, limb := range limbs {
		count := l.zext(l.Unary(op, limb), ir.I32)
		if op == ir.OpCtpop || i == 0 {
			total = l.add(total, count)
		} else {
			total = l.choose(l.test(ir.NE, limb, 0), count, l.imm(ir.OpAdd, total, 64))
		}
	}
	if op == ir.OpCtlz {
		return l.imm(ir.OpSub, total, spare)
	}
	return total
}

// wideModulo returns x mod m, for a small m, as an i64.
func (l *legalizer) wideModulo(x ir.Value, m int) ir.Value {
	sum, weight := l.f.Zero(ir.I64), 1
	for _, limb := range l.cleanLimbs(ir.OpZExt, x) {
		sum = l.add(sum, l.imm(ir.OpMul, l.imm(ir.OpURem, limb, m), weight))
		weight = weight << 32 % m << 32 % m
	}
	return l.imm(ir.OpURem, sum, m)
}

// narrowSwitch makes a switch on an i1 or a wide integer into one on the number of the case that matches.
func (l *legalizer) narrowSwitch(v ir.Value) ir.Value {
	f := l.f
	operands := l.scratch(f.NumArgs(v))
	operands[0] = f.Zero(ir.I32)
	for i := 1; i < len(operands); i++ {
		operands[i] = f.Const(ir.I32, uint64(i))
		operands[0] = l.choose(l.Cmp(ir.EQ, f.Arg(v, 0), f.Arg(v, i)), operands[i], operands[0])
	}
	f.SetUnroll(l.Switch(operands, f.Blocks(v)), f.Unroll(v))
	return ir.None
}
