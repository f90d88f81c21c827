package fold

import (
	"cmp"
	"math/big"
	"math/bits"

	"github.com/ptxc/ptxc/ir"
)

// Holds reports whether the integer predicate p is true of operands that compare as order says, by its sign.
func Holds(p ir.Pred, order int) bool {
	switch p {
	case ir.EQ:
		return order == 0
	case ir.NE:
		return order != 0
	case ir.UGT, ir.SGT:
		return order > 0
	case ir.UGE, ir.SGE:
		return order >= 0
	case ir.ULT, ir.SLT:
		return order < 0
	}
	return order <= 0
}

func (c Folder) compareInts(p ir.Pred, x, y ir.Value) bool {
	a, narrow := c.f.Int(x)
	b, _ := c.f.Int(y)
	switch {
	case !narrow:
		return Holds(p, c.number(x, p.IsSigned()).Cmp(c.number(y, p.IsSigned())))
	case p.IsSigned():
		return Holds(p, cmp.Compare(a, b))
	}
	return Holds(p, cmp.Compare(uint64(a), uint64(b))) // sign extension keeps the unsigned order
}

// number returns the value of an integer constant.
func (c Folder) number(x ir.Value, signed bool) *big.Int {
	n, width := c.f.Big(x), c.f.Type(x).Bits()
	if signed && n.Bit(width-1) == 1 {
		n.Sub(n, powerOfTwo(width))
	}
	return n
}

func powerOfTwo(n int) *big.Int { return new(big.Int).SetBit(new(big.Int), n, 1) }

// clamp returns the number nearest to n that an integer of the given width can hold.
func clamp(n *big.Int, width int, signed bool) *big.Int {
	low, high := new(big.Int), powerOfTwo(width)
	if signed {
		low.Neg(high.Rsh(high, 1))
	}
	switch {
	case n.Cmp(low) < 0:
		return low
	case n.Cmp(high) >= 0:
		return high.Sub(high, big.NewInt(1))
	}
	return n
}

func isSigned(op ir.Op) bool {
	switch op {
	case ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpSExt, ir.OpAbs, ir.OpSMin, ir.OpSMax, ir.OpSAddSat, ir.OpSSubSat,
		ir.OpSAddOverflow, ir.OpSSubOverflow, ir.OpSMulOverflow, ir.OpSMulHi, ir.OpSIToFP, ir.OpFPToSI, ir.OpFPToSISat:
		return true
	}
	return false
}

func (c Folder) intOp(op ir.Op, t ir.Type, args operands) ir.Value {
	f := c.f
	if result, ok := c.wordOp(op, t, args); ok {
		return f.Const(t, result)
	}
	var n [len(args)]*big.Int
	for i, arg := range args {
		if arg != ir.None {
			n[i] = c.number(arg, isSigned(op))
		}
	}
	switch op {
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		if n[1].Sign() == 0 {
			return ir.None
		}
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if n[1] = f.Big(args[1]); n[1].Cmp(big.NewInt(int64(t.Bits()))) >= 0 {
			return f.Undef(t)
		}
	case ir.OpSAddSat, ir.OpUAddSat, ir.OpSSubSat, ir.OpUSubSat:
		return f.BigConst(t, clamp(exactOp(op, t.Bits(), n[0], n[1], nil), t.Bits(), isSigned(op)))
	}
	return f.BigConst(t, exactOp(op, t.Bits(), n[0], n[1], n[2]))
}

// wordOp does the everyday operations without allocating.
func (c Folder) wordOp(op ir.Op, t ir.Type, args operands) (uint64, bool) {
	x, ok := c.f.Uint(args[0])
	if !ok || t.Bits() > 64 {
		return 0, false
	}
	signed, _ := c.f.Int(args[0])
	y, _ := c.f.Uint(args[1])
	switch op {
	case ir.OpAdd:
		return x + y, true
	case ir.OpSub:
		return x - y, true
	case ir.OpMul:
		return x * y, true
	case ir.OpAnd:
		return x & y, true
	case ir.OpOr:
		return x | y, true
	case ir.OpXor:
		return x ^ y, true
	case ir.OpShl:
		return x << y, y < uint64(t.Bits())
	case ir.OpLShr:
		return x >> y, y < uint64(t.Bits())
	case ir.OpAShr:
		return uint64(signed >> y), y < uint64(t.Bits())
	case ir.OpTrunc, ir.OpZExt:
		return x, true
	case ir.OpSExt:
		return uint64(signed), true
	}
	return 0, false
}

// exactOp returns the result of op before it is cut to width bits.
func exactOp(op ir.Op, width int, x, y, z *big.Int) *big.Int {
	r := new(big.Int)
	switch op {
	case ir.OpAdd, ir.OpSAddSat, ir.OpUAddSat, ir.OpSAddOverflow, ir.OpUAddOverflow:
		return r.Add(x, y)
	case ir.OpSub, ir.OpSSubSat, ir.OpUSubSat, ir.OpSSubOverflow, ir.OpUSubOverflow:
		return r.Sub(x, y)
	case ir.OpMul, ir.OpSMulOverflow, ir.OpUMulOverflow:
		return r.Mul(x, y)
	case ir.OpSMulHi, ir.OpUMulHi:
		return r.Rsh(r.Mul(x, y), uint(width))
	case ir.OpUDiv, ir.OpSDiv:
		return r.Quo(x, y)
	case ir.OpURem, ir.OpSRem:
		return r.Rem(x, y)
	case ir.OpShl:
		return r.Lsh(x, uint(y.Uint64()))
	case ir.OpLShr, ir.OpAShr:
		return r.Rsh(x, uint(y.Uint64()))
	case ir.OpAnd:
		return r.And(x, y)
	case ir.OpOr:
		return r.Or(x, y)
	case ir.OpXor:
		return r.Xor(x, y)
	case ir.OpAbs:
		return r.Abs(x)
	case ir.OpSMin, ir.OpUMin, ir.OpSMax, ir.OpUMax:
		if (x.Cmp(y) < 0) == (op == ir.OpSMin || op == ir.OpUMin) {
			return x
		}
		return y
	case ir.OpFShl, ir.OpFShr:
		shift := uint(r.Mod(z, big.NewInt(int64(width))).Uint64())
		if op == ir.OpFShl {
			shift = uint(width) - shift
		}
		return r.Rsh(r.Or(r.Lsh(x, uint(width)), y), shift)
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return x
	}
	return bitOp(op, width, x)
}

// bitOp counts or reorders the bits of x.
func bitOp(op ir.Op, width int, x *big.Int) *big.Int {
	r, count := new(big.Int), 0
	switch op {
	case ir.OpCtpop:
		for _, word := range x.Bits() {
			count += bits.OnesCount(uint(word))
		}
	case ir.OpCtlz:
		count = width - x.BitLen()
	case ir.OpCttz:
		count = int(r.SetBit(x, width, 1).TrailingZeroBits())
	case ir.OpBSwap, ir.OpBitReverse:
		for i := range width {
			to := width - 1 - i
			if op == ir.OpBSwap {
				to ^= 7
			}
			r.SetBit(r, to, x.Bit(i))
		}
		return r
	default:
		panic("fold: no rule for " + op.String())
	}
	return r.SetInt64(int64(count))
}

func (c Folder) withOverflow(op ir.Op, t ir.Type, x, y ir.Value) ir.Value {
	f, signed, width := c.f, isSigned(op), t.Member(0).Scalar().Bits()
	return c.collect(t, func(field int) ir.Value {
		return c.eachLane(t.Member(field), []ir.Value{x, y}, func(lane ir.Type, args operands) ir.Value {
			if f.Op(args[0]) != ir.OpConst || f.Op(args[1]) != ir.OpConst {
				return ir.None
			}
			exact := exactOp(op, width, c.number(args[0], signed), c.number(args[1], signed), nil)
			if field == 0 {
				return f.BigConst(lane, exact)
			}
			return f.Bool(clamp(exact, width, signed).Cmp(exact) != 0)
		})
	})
}
