package irsim

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// An integerRule computes an exact result from operands of some width, read as signed or as unsigned numbers.
type integerRule struct {
	signed  bool
	compute func(z *big.Int, width int, x operands) *big.Int
}

type operands [3]*big.Int

func binary(isSigned bool, op func(z, x, y *big.Int) *big.Int) integerRule {
	return integerRule{isSigned, func(z *big.Int, _ int, x operands) *big.Int { return op(z, x[0], x[1]) }}
}

func counting(count func(x *big.Int, width int) int) integerRule {
	return integerRule{false, func(z *big.Int, width int, x operands) *big.Int { return z.SetInt64(int64(count(x[0], width))) }}
}

func shiftLeft(z, x, n *big.Int) *big.Int  { return z.Lsh(x, uint(n.Uint64())) }
func shiftRight(z, x, n *big.Int) *big.Int { return z.Rsh(x, uint(n.Uint64())) }
func least(_, x, y *big.Int) *big.Int      { return slices.MinFunc([]*big.Int{x, y}, (*big.Int).Cmp) }
func greatest(_, x, y *big.Int) *big.Int   { return slices.MaxFunc([]*big.Int{x, y}, (*big.Int).Cmp) }

func same(_ *big.Int, _ int, x operands) *big.Int { return x[0] }

func highProduct(z *big.Int, width int, x operands) *big.Int {
	return z.Rsh(z.Mul(x[0], x[1]), uint(width))
}

func funnel(left bool) integerRule {
	return integerRule{false, func(z *big.Int, width int, x operands) *big.Int {
		n := uint(new(big.Int).Mod(x[2], big.NewInt(int64(width))).Uint64())
		if left {
			n = uint(width) - n
		}
		return z.Rsh(z.Or(z.Lsh(x[0], uint(width)), x[1]), n)
	}}
}

func reversing(unit int) integerRule {
	return integerRule{false, func(z *big.Int, width int, x operands) *big.Int {
		for i := range width {
			z.SetBit(z, width-unit-i/unit*unit+i%unit, x[0].Bit(i))
		}
		return z
	}}
}

// limits returns the least and the greatest integer of a width.
func limits(width int, isSigned bool) (low, high *big.Int) {
	if low, high = new(big.Int), power(width); isSigned {
		low.Neg(high.Rsh(high, 1))
	}
	return low, high.Sub(high, one)
}

func saturating(isSigned bool, op func(z, x, y *big.Int) *big.Int) integerRule {
	return integerRule{isSigned, func(z *big.Int, width int, x operands) *big.Int {
		low, high := limits(width, isSigned)
		return least(nil, greatest(nil, op(z, x[0], x[1]), low), high)
	}}
}

func population(x *big.Int, _ int) (count int) {
	for _, word := range x.Bits() {
		count += bits.OnesCount(uint(word))
	}
	return count
}

var integerRules = [1 << 8]integerRule{
	ir.OpAdd: binary(false, (*big.Int).Add), ir.OpSub: binary(false, (*big.Int).Sub), ir.OpMul: binary(false, (*big.Int).Mul),
	ir.OpUDiv: binary(false, (*big.Int).Quo), ir.OpSDiv: binary(true, (*big.Int).Quo),
	ir.OpURem: binary(false, (*big.Int).Rem), ir.OpSRem: binary(true, (*big.Int).Rem),
	ir.OpShl: binary(false, shiftLeft), ir.OpLShr: binary(false, shiftRight), ir.OpAShr: binary(true, shiftRight),
	ir.OpAnd: binary(false, (*big.Int).And), ir.OpOr: binary(false, (*big.Int).Or), ir.OpXor: binary(false, (*big.Int).Xor),
	ir.OpUMin: binary(false, least), ir.OpSMin: binary(true, least),
	ir.OpUMax: binary(false, greatest), ir.OpSMax: binary(true, greatest),
	ir.OpUAddSat: saturating(false, (*big.Int).Add), ir.OpSAddSat: saturating(true, (*big.Int).Add),
	ir.OpUSubSat: saturating(false, (*big.Int).Sub), ir.OpSSubSat: saturating(true, (*big.Int).Sub),
	ir.OpUAddOverflow: binary(false, (*big.Int).Add), ir.OpSAddOverflow: binary(true, (*big.Int).Add),
	ir.OpUSubOverflow: binary(false, (*big.Int).Sub), ir.OpSSubOverflow: binary(true, (*big.Int).Sub),
	ir.OpUMulOverflow: binary(false, (*big.Int).Mul), ir.OpSMulOverflow: binary(true, (*big.Int).Mul),
	ir.OpUMulHi: {false, highProduct}, ir.OpSMulHi: {true, highProduct},
	ir.OpFShl: funnel(true), ir.OpFShr: funnel(false), ir.OpBSwap: reversing(8), ir.OpBitReverse: reversing(1),
	ir.OpAbs:   {true, func(z *big.Int, _ int, x operands) *big.Int { return z.Abs(x[0]) }},
	ir.OpCtpop: counting(population),
	ir.OpCtlz:  counting(func(x *big.Int, width int) int { return width - x.BitLen() }),
	ir.OpCttz:  counting(func(x *big.Int, width int) int { return int(new(big.Int).SetBit(x, width, 1).TrailingZeroBits()) }),
	ir.OpTrunc: {false, same}, ir.OpZExt: {false, same}, ir.OpSExt: {true, same},
	ir.OpPtrToInt: {false, same}, ir.OpIntToPtr: {false, same}, ir.OpAddrSpaceCast: {false, same},
}

// exact returns the result of op before it is cut to any width.
func exact(op ir.Op, width int, args []Value, isSigned bool) *big.Int {
	rule := integerRules[op]
	if rule.compute == nil {
		unsupported(op.String())
	}
	var x operands
	for i, arg := range args {
		if x[i] = arg.Bits; isSigned && (i == 0 || !isShift(op)) {
			x[i] = signed(arg.Bits, width)
		}
	}
	return rule.compute(newInt(), width, x)
}

func isShift(op ir.Op) bool { return op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr }

func fits(n *big.Int, width int, isSigned bool) bool {
	if n.Sign() < 0 {
		return isSigned && new(big.Int).Not(n).BitLen() < width
	}
	return n.BitLen() < width || n.BitLen() == width && !isSigned
}

func withOverflow(op ir.Op, width int, args []Value) [2]Value {
	if slices.ContainsFunc(args, Value.isPoison) {
		return [2]Value{}
	}
	isSigned := integerRules[op].signed
	n := exact(op, width, args, isSigned)
	return [2]Value{number(n, width), truth(!fits(n, width, isSigned))}
}

func integerOperation(f *ir.Body, v ir.Value, from, to int, args []Value) Value {
	op := f.Op(v)
	switch op {
	case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
		if args[1].defined("the divisor").Sign() == 0 {
			undefined("the divisor is zero")
		}
		if integerRules[op].signed && !args[0].isPoison() && !fits(exact(ir.OpSDiv, from, args, true), from, true) {
			undefined("the quotient overflows")
		}
	case ir.OpAnd, ir.OpOr: // ptxc takes one condition to decide in spite of poison in the other, as it does on a GPU
		if decisive := truth(op == ir.OpOr); to == 1 && (args[0].Refines(decisive) || args[1].Refines(decisive)) {
			return decisive
		}
	}
	switch {
	case slices.ContainsFunc(args, Value.isPoison), isShift(op) && args[1].Bits.Cmp(big.NewInt(int64(from))) >= 0:
		return Value{}
	case op == ir.OpICmp:
		return compareIntegers(f.Pred(v), from, args[0].Bits, args[1].Bits)
	case f.Flags(v) != 0 && breaksFlags(op, f.Flags(v), from, to, args):
		return Value{}
	}
	return number(exact(op, from, args, integerRules[op].signed), to)
}

func breaksFlags(op ir.Op, flags ir.Flags, from, to int, args []Value) bool {
	x := args[0].Bits
	switch {
	case flags.Has(ir.NUW) && !fits(exact(op, from, args, false), to, false),
		flags.Has(ir.NSW) && !fits(exact(op, from, args, true), to, true),
		flags.Has(ir.NonNeg) && x.Bit(from-1) != 0,
		flags.Has(ir.ZeroPoison) && x.Sign() == 0,
		flags.Has(ir.Disjoint) && exact(ir.OpAnd, from, args, false).Sign() != 0:
		return true
	case flags.Has(ir.Exact) && isShift(op):
		return wrap(x, int(args[1].Bits.Int64())).Sign() != 0
	case flags.Has(ir.Exact):
		return exact(ir.OpURem, from, args, op == ir.OpSDiv).Sign() != 0
	}
	return false
}

// orders says whether each predicate holds of a first operand that is less, equal and greater.
var orders = map[ir.Pred][3]bool{
	ir.EQ: {false, true, false}, ir.NE: {true, false, true},
	ir.ULT: {true, false, false}, ir.ULE: {true, true, false}, ir.UGT: {false, false, true}, ir.UGE: {false, true, true},
	ir.SLT: {true, false, false}, ir.SLE: {true, true, false}, ir.SGT: {false, false, true}, ir.SGE: {false, true, true},
}

func compareIntegers(p ir.Pred, width int, x, y *big.Int) Value {
	if p == ir.SLT || p == ir.SLE || p == ir.SGT || p == ir.SGE {
		x, y = signed(x, width), signed(y, width)
	}
	return truth(orders[p][x.Cmp(y)+1])
}
