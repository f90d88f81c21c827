package divide

import (
	"math"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// Words divides 32-bit integers by a variable through its reciprocal, which is computed once for each divisor, and
// ahead of loops. ptxas takes two corrections where one is enough, gives division by zero a value, and often
// computes the reciprocal again in each iteration. The pass keeps a lowered function legal.
//
//	                         ahead:  %z = 2^32 / %d, or a little less
//	loop: urem %n, %d   =>   loop:   %r = %n - umulhi(%n, %z) * %d
//	                                 umin(%r, %r - %d)
func Words(w *pass.Worker, f *ir.Body) {
	if !contains(f, isWord) {
		return
	}
	d := pass.State[wordDivider](w)
	d.f, d.cfg, d.loops = f, w.CFG(f), w.Loops(f)
	d.latest = dense.Reset(d.latest, f.NumValues())
	if len(d.loops.All()) > 0 {
		d.estimates = cost.Estimate(w, f)
	}
	d.reciprocals, d.found = d.reciprocals[:0], d.found[:0]
	d.facts = &w.Facts
	d.facts.Reset(f)
	for _, b := range d.cfg.Order() {
		for v := range f.Instrs(b) {
			d.facts.Learn(v)
		}
	}
	for _, b := range d.cfg.Dominated(ir.Entry) {
		for v := range f.Instrs(b) {
			if isWord(f, v) {
				d.found = append(d.found, wordDivision{instr: v, result: d.divide(v)})
			}
		}
	}
	for _, c := range d.found { // only now, so that the facts and the tables serve divisions of quotients too
		f.Replace(c.instr, c.result)
	}
}

func isWord(f *ir.Body, v ir.Value) bool {
	return isDivision(f.Op(v)) && f.Type(v) == ir.I32 && !f.Op(f.Arg(v, 1)).IsConstant()
}

type wordDivider struct {
	f           *ir.Body
	cfg         *ir.CFG
	loops       *analysis.Loops
	estimates   *cost.Estimates // if there are loops
	facts       *analysis.Facts
	found       []wordDivision
	reciprocals []wordReciprocal
	latest      []int32 // by Value: the place of a divisor's reciprocal in reciprocals, plus one
}

type wordDivision struct{ instr, result ir.Value }

// A wordReciprocal is all that depends on a divisor alone.
type wordReciprocal struct {
	signed        bool     // the divisor may be negative
	size, negated ir.Value // its magnitude, and minus that
	rough         ir.Value // below 2^32 / size by at most two, which serves dividends up to 2^31
	fine          ir.Value // by at most one; None until a dividend needs it
}

func (d *wordDivider) divide(v ir.Value) ir.Value {
	f, b := d.f, d.f.Before(v)
	n, divisor := f.Arg(v, 0), f.Arg(v, 1)
	isNegative := func(x ir.Value) bool { return isSigned(f.Op(v)) && d.facts.Of(x).Min < 0 }
	z := d.reciprocalFor(v, isNegative(divisor))
	factor := z.rough
	if !isSigned(f.Op(v)) && d.facts.Of(n).Min < 0 {
		factor = z.refined(f)
	}

	// The estimate is right or one too small.
	size := magnitude(b, n, isNegative(n), ir.I32)
	q := b.Binary(ir.OpUMulHi, size, factor)
	r := b.Binary(ir.OpAdd, b.Binary(ir.OpMul, q, z.negated), size)
	if !isQuotient(f.Op(v)) {
		r = b.Binary(ir.OpUMin, b.Binary(ir.OpAdd, r, z.negated), r)
		return division{n, divisor, isNegative(n)}.withSign(b, r, false)
	}
	q = b.Select(b.Cmp(ir.UGE, r, z.size), b.BinaryConst(ir.OpAdd, q, 1), q)
	if !isNegative(n) {
		return division{divisor, ir.None, z.signed}.withSign(b, q, false)
	}
	return division{n, divisor, true}.withSign(b, q, z.signed)
}

// reciprocalFor returns the reciprocal of the divisor of v, which it adds unless there is one that dominates v.
func (d *wordDivider) reciprocalFor(v ir.Value, signed bool) *wordReciprocal {
	f, here, divisor := d.f, d.f.BlockOf(v), d.f.Arg(v, 1)
	if f.Op(divisor) == ir.OpTrunc { // as in the short arm of a bypass
		divisor = f.Arg(divisor, 0)
	}
	if i := d.latest[divisor]; i > 0 {
		if z := &d.reciprocals[i-1]; z.signed == signed && d.cfg.Dominates(f.BlockOf(z.rough), here) {
			return z
		}
	}
	const heldRegisters = 2 // the reciprocal and the negated divisor
	b, word := f.Before(v), f.Arg(v, 1)
	ahead := analysis.AheadOfLoops(d.cfg, d.loops, here, f.BlockOf(divisor))
	if ahead != here && d.estimates.TryHold(ahead, here, heldRegisters) {
		b = f.Before(f.Last(ahead))
		word = b.Convert(ir.OpTrunc, divisor, ir.I32)
	}
	d.reciprocals = append(d.reciprocals, newWordReciprocal(b, word, signed))
	d.latest[divisor] = int32(len(d.reciprocals))
	return &d.reciprocals[len(d.reciprocals)-1]
}

// newWordReciprocal takes one step of Newton's method from the GPU's approximation.
func newWordReciprocal(b ir.Builder, divisor ir.Value, signed bool) wordReciprocal {
	// The scale is far enough below 2^32 that two roundings and the approximation's ulp cannot make the start too large.
	const scale = 0x1p32 * (1 - 0x1p-21)
	f := b.Body()
	size := magnitude(b, divisor, signed, ir.I32)
	negated := b.Binary(ir.OpSub, f.Zero(ir.I32), size)
	z := b.Intrinsic("llvm.nvvm.rcp.approx.ftz.f", ir.Float, ir.Pure|ir.Speculatable, b.Convert(ir.OpUIToFP, size, ir.Float))
	z = b.Convert(ir.OpFPToUI, b.Binary(ir.OpFMul, z, f.Const(ir.Float, uint64(math.Float32bits(scale)))), ir.I32)
	z = b.Binary(ir.OpAdd, b.Binary(ir.OpUMulHi, z, b.Binary(ir.OpMul, z, negated)), z)
	return wordReciprocal{signed: signed, size: size, negated: negated, rough: z}
}

// refined returns the fine reciprocal, which it adds next to the rough one on the first call.
func (z *wordReciprocal) refined(f *ir.Body) ir.Value {
	if z.fine == ir.None {
		b := f.Before(f.Next(z.rough))
		rest := b.BinaryConst(ir.OpAdd, b.Binary(ir.OpMul, z.rough, z.negated), -1) // of dividing 2^32 - 1
		z.fine = b.Select(b.Cmp(ir.UGE, rest, z.size), b.BinaryConst(ir.OpAdd, z.rough, 1), z.rough)
	}
	return z.fine
}
