package floats

import (
	"math"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// addRarePaths branches, after the last member of g, to where the members are computed if one is out of range.
// Zeros, infinities and NaNs are common in some programs, and so have a short path of their own. Only finite numbers
// near the ends of the range reach the original instructions.
func (d *divider) addRarePaths(g group) {
	f, members := d.f, d.members[g.start:g.end]
	last := members[len(members)-1].instr
	head, b := f.BlockOf(last), f.Before(last)
	blocks := []ir.Block{head, f.NewBlock(), f.NewBlock()}
	join := f.SplitBefore(f.Next(last))
	usual, special, extreme := rangeTest{Builder: b.In(head), above: ir.FOGE}, b.In(blocks[1]), b.In(blocks[2])
	for _, m := range members {
		usual.add(m)
	}
	usual.CondBr(usual.Unary(ir.OpFreeze, usual.holds), join, special.Block())

	settled := ir.None
	for _, m := range members {
		v, t := m.instr, f.Type(m.instr)
		again := rangeTest{Builder: special, above: ir.FOGT} // or ptxas would keep each outcome from the usual path
		again.add(m)
		isSpecial, result := specialResult(special, v)
		settled = both(special, settled, special.Binary(ir.OpOr, isSpecial, again.holds))
		exact := f.Before(v).In(extreme.Block()).Like(v, t, f.Args(v)...)
		results := []ir.Value{m.usual, special.Select(isSpecial, result, m.usual), exact}
		f.Replace(v, f.Before(f.First(join)).Phi(t, results, blocks))
	}
	special.CondBr(special.Unary(ir.OpFreeze, settled), join, extreme.Block())
	extreme.Br(join)
}

// both returns the conjunction of x, which may be None, and y.
func both(b ir.Builder, x, y ir.Value) ir.Value {
	if x == ir.None {
		return y
	}
	return b.Binary(ir.OpAnd, y, x)
}

// specialResult tests whether an operand of the division or root v is a zero, an infinity or a NaN, or the radicand
// is negative. It also returns what v gives then. Only those three kinds of number are no different when doubled.
func specialResult(b ir.Builder, v ir.Value) (isSpecial, result ir.Value) {
	f, t := b.Body(), b.Body().Type(v)
	x := f.Arg(v, 0)
	doubled := b.Binary(ir.OpFAdd, x, x)
	if f.Op(v) == ir.OpSqrt {
		nan := b.Binary(ir.OpFMul, f.Zero(t), constant(f, t, math.Inf(1)))
		return b.Cmp(ir.FULE, doubled, x), b.Select(b.Cmp(ir.FOLT, x, f.Zero(t)), nan, doubled)
	}
	isSpecial, factor := b.Cmp(ir.FUEQ, doubled, x), f.Arg(v, 1) // of a finite divisor only the sign counts
	if f.Op(factor) != ir.OpConst {
		doubled = b.Binary(ir.OpFAdd, factor, factor)
		inverts := b.Cmp(ir.FUEQ, doubled, factor)
		isSpecial, factor = b.Binary(ir.OpOr, isSpecial, inverts), b.Select(inverts, approximate(b, "rcp", doubled), factor)
	}
	return isSpecial, b.Binary(ir.OpFMul, x, factor)
}

// limits are the least magnitudes for which no step of a division underflows.
type limits struct{ dividend, quotient float64 }

// limitsOf allows for a remainder that has twice the digits of t below the dividend's first.
func limitsOf(f *ir.Body, t ir.Type) limits {
	switch {
	case t == ir.Double:
		return limits{0x1p-960, 0x1p-1000}
	case nvptx.FlushesFloats(f.Owner()):
		return limits{0x1p-76, 0x1p-124}
	}
	return limits{0x1p-100, 0x1p-124}
}

// A rangeTest builds the test of whether members may keep their usual results.
type rangeTest struct {
	ir.Builder
	above ir.Pred  // how a magnitude is compared with its limit
	holds ir.Value // None until a member is added
}

// add extends the test to m, whose usual result is right if the test holds.
func (e *rangeTest) add(m member) {
	f := e.Body()
	limits := limitsOf(f, f.Type(m.instr))
	if f.Op(m.instr) == ir.OpSqrt {
		e.require(m.usual, math.Sqrt(limits.dividend))
		return
	}
	n, d, least := f.Arg(m.instr, 0), f.Arg(m.instr, 1), limits.quotient
	switch {
	case f.Op(d) == ir.OpConst: // the quotient tells how large the dividend was
		least = max(least, math.Ldexp(limits.dividend, -math.Ilogb(valueOf(f, d))))
	case boundOf(f, n, boundDepth).least < limits.dividend: // zero fails the other test
		e.require(n, limits.dividend)
	}
	e.require(m.usual, least)
}

// require adds the test that x is no NaN, and that its magnitude is at least a power of two. The upper word of a
// double is compared as a float, which costs less, keeps the order, and only makes NaNs of the very largest too.
func (e *rangeTest) require(x ir.Value, least float64) {
	f := e.Body()
	bound := constant(f, ir.Float, least)
	if f.Type(x) == ir.Double {
		x = e.Convert(ir.OpTrunc, e.BinaryConst(ir.OpLShr, e.Convert(ir.OpBitcast, x, ir.I64), 32), ir.I32)
		x, bound = e.Convert(ir.OpBitcast, x, ir.Float), f.Const(ir.Float, math.Float64bits(least)>>32)
	}
	e.holds = both(e.Builder, e.holds, e.Cmp(e.above, e.Unary(ir.OpFAbs, x), bound))
}
