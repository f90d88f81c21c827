package legalize

import (
	"math/big"
	"strings"

	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// This file expands the intrinsics that compute lane by lane, on scalars and vectors alike.

// arithmeticFence freezes its operand, which keeps the operations on either side from being combined.
func (c *intrinsics) arithmeticFence() ir.Value { return c.Unary(ir.OpFreeze, c.args[0]) }

// roundingMode is always to nearest.
func (c *intrinsics) roundingMode() ir.Value { return c.f.Const(c.result, 1) }

func (c *intrinsics) roundToInteger() ir.Value {
	return c.Convert(ir.OpFPToSI, c.Op(c.row.Op, c.f.Type(c.args[0]), c.flags, c.args[0]), c.result)
}

func (c *intrinsics) threeWay() ir.Value {
	x, y, less := c.args[0], c.args[1], ir.ULT
	if c.row.Op == ir.OpSExt {
		less = ir.SLT
	}
	return c.choose(c.Cmp(less, x, y), c.f.SignedConst(c.result, -1), c.zext(c.Cmp(less, y, x), c.result))
}

func (c *intrinsics) shiftSaturating() ir.Value {
	x, amount := c.args[0], c.args[1]
	shifted, bound := c.bin(ir.OpShl, x, amount), c.like(x, -1)
	if c.row.Op == ir.OpAShr {
		bound = c.xor(c.sign(x), c.power(c.result, c.width(x)-1, -1))
	}
	return c.choose(c.Cmp(ir.EQ, c.bin(c.row.Op, shifted, amount), x), shifted, bound)
}

func (c *intrinsics) carrylessMultiply() ir.Value {
	x, y, product := c.args[0], c.args[1], c.f.Zero(c.result)
	for i := range c.width(x) {
		set := c.test(ir.NE, c.and(y, c.power(c.result, i, 0)), 0)
		product = c.xor(product, c.choose(set, c.imm(ir.OpShl, x, i), c.like(x, 0)))
		c.checkGrowth()
	}
	return product
}

// fixedPoint multiplies or divides at twice the width, and rounds down.
func (c *intrinsics) fixedPoint() ir.Value {
	op, width, scale := c.row.Op, c.width(c.args[0]), c.constant(2)
	signed, full := op == ir.OpSMulHi || op == ir.OpSDiv, c.result.WithScalar(nativeInt(2*width))
	c.require(0 <= scale && (scale < width || scale == width && !signed))
	x, y := c.resize(extension(signed), c.args[0], full), c.resize(extension(signed), c.args[1], full)
	switch op {
	case ir.OpSMulHi:
		x = c.imm(ir.OpAShr, c.bin(ir.OpMul, x, y), scale)
	case ir.OpUMulHi:
		x = c.imm(ir.OpLShr, c.bin(ir.OpMul, x, y), scale)
	case ir.OpUDiv:
		x = c.bin(op, c.imm(ir.OpShl, x, scale), y)
	default:
		dividend := c.imm(ir.OpShl, x, scale)
		quotient := c.bin(op, dividend, y)
		roundedUp := c.and(c.Cmp(ir.NE, c.bin(ir.OpMul, quotient, y), dividend), c.test(ir.SLT, c.xor(x, y), 0))
		x = c.sub(quotient, c.zext(roundedUp, full))
	}
	if strings.HasSuffix(c.row.Name, ".sat") {
		x = c.clamp(x, width, signed)
	}
	return c.zext(x, c.result)
}

// saturateWide does a saturating conversion that has a wide side through a plain one.
func (c *intrinsics) saturateWide(v ir.Value) ir.Value {
	x, t := c.f.Arg(v, 0), c.f.Type(v)
	from, zero, bits := c.f.Type(x), c.f.Zero(t), t.Scalar().Bits()
	if c.f.Op(v) == ir.OpFPToUISat {
		result := c.choose(c.Cmp(ir.FOGT, x, c.f.Zero(from)), c.Convert(ir.OpFPToUI, x, t), zero)
		return c.choose(c.Cmp(ir.FOGE, x, c.floatPower(from, bits, false)), c.like(zero, -1), result)
	}
	result := c.choose(c.isNaN(x), zero, c.Convert(ir.OpFPToSI, x, t))
	result = c.choose(c.Cmp(ir.FOLE, x, c.floatPower(from, bits-1, true)), c.power(t, bits-1, 0), result)
	return c.choose(c.Cmp(ir.FOGE, x, c.floatPower(from, bits-1, false)), c.power(t, bits-1, -1), result)
}

// truncateRounding rounds to nearest, and then steps to the neighbour where the mode asks for that.
func (c *intrinsics) truncateRounding() ir.Value {
	x, from := c.args[0], c.f.Type(c.args[0])
	c.require(c.result.Scalar().Bits() < c.width(x))
	near := c.Convert(ir.OpFPTrunc, x, c.result)
	integer := c.result.WithScalar(ir.Int(c.width(near)))
	bits := c.cast(near, integer)
	sizeOf := func(bits ir.Value) ir.Value {
		return c.Unary(ir.OpFAbs, c.Convert(ir.OpFPExt, c.cast(bits, c.result), from))
	}
	size, nearSize := c.Unary(ir.OpFAbs, x), sizeOf(bits)
	inwards := c.sub(bits, c.zext(c.Cmp(ir.FOGT, nearSize, size), integer))
	outwards := c.add(bits, c.zext(c.Cmp(ir.FOLT, nearSize, size), integer))
	switch mode := c.site.Metadata; mode {
	case "round.tonearest":
	case "round.towardzero":
		bits = inwards
	case "round.upward":
		bits = c.choose(c.test(ir.SLT, bits, 0), inwards, outwards)
	case "round.downward":
		bits = c.choose(c.test(ir.SLT, bits, 0), outwards, inwards)
	case "round.tonearestaway":
		tie := c.Cmp(ir.FOEQ, c.Binary(ir.OpFSub, size, nearSize), c.Binary(ir.OpFSub, sizeOf(outwards), size))
		bits = c.choose(tie, outwards, bits)
	default:
		panic(c.refuse("%s has no rounding mode %q", c.site.Name, mode))
	}
	return c.cast(bits, c.result)
}

// classBits gives the bits of is.fpclass's mask for positive and negative floats of each magnitude: zero, subnormal,
// normal, infinite, signalling NaN and quiet NaN.
var classBits = [2][6]uint8{{6, 7, 8, 9, 0, 1}, {5, 4, 3, 2, 0, 1}}

// isClass tests the bits, so that flushing subnormals has no say. Each run of magnitudes that are wanted with the same
// signs is one test of a range.
func (c *intrinsics) isClass() ir.Value {
	const positive, negative, nan = 1, 2, 3
	x, mask := c.args[0], c.constant(1)
	if mask == nan {
		return c.isNaN(x)
	}
	signs := func(magnitude int) int {
		return mask>>classBits[0][magnitude]&1*positive | mask>>classBits[1][magnitude]&1*negative
	}
	t := c.f.Type(x).WithScalar(ir.Int(c.width(x)))
	bits, starts, result := c.cast(x, t), magnitudeStarts(fold.FormatOf(c.f.Type(x))), c.f.Zero(c.result)
	for first, end := 0, 0; first < len(classBits[0]); first = end {
		for end < len(classBits[0]) && signs(end) == signs(first) {
			end++
		}
		tested := bits
		switch signs(first) {
		case 0:
			continue
		case negative:
			tested = c.xor(bits, c.power(t, c.width(x)-1, 0))
		case positive | negative:
			tested = c.and(bits, c.power(t, c.width(x)-1, -1))
		}
		span := c.f.BigConst(t, new(big.Int).Sub(starts[end], starts[first]))
		result = c.or(result, c.Cmp(ir.ULT, c.sub(tested, c.f.BigConst(t, starts[first])), span))
	}
	return result
}

// magnitudeStarts returns the bits of the least positive float of each magnitude, and then the end of the last.
func magnitudeStarts(f fold.Format) [7]*big.Int {
	halves := func(n int64) *big.Int { return new(big.Int).Lsh(big.NewInt(n), uint(f.Fraction-1)) }
	infinity := int64(1<<f.Exponent-1) * 2
	signalling := new(big.Int).Add(halves(infinity), big.NewInt(1))
	return [...]*big.Int{
		halves(0), big.NewInt(1), halves(2), halves(infinity), signalling, halves(infinity + 1),
		halves(infinity + 2),
	}
}
