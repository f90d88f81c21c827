package divide

import (
	"math/bits"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

type constantDivider struct {
	found []candidate
}

// A candidate is a division with what is known of its dividend, which may itself be expanded first.
type candidate struct {
	instr    ir.Value
	dividend analysis.Fact
}

// ByConstants divides by a constant through a multiplication, and computes a remainder from the quotient where both
// are wanted. It keeps a lowered function legal.
//
//	udiv i32 %n, 10   =>   umulhi(%n, 0xCCCCCCCD) >> 3
func ByConstants(w *pass.Worker, f *ir.Body) {
	if !contains(f, isNarrow) {
		return
	}
	d := pass.State[constantDivider](w)
	d.found = d.found[:0]
	cfg := w.CFG(f)
	w.Facts.Reset(f)
	for _, b := range cfg.Dominated(ir.Entry) {
		for v := range f.Instrs(b) {
			if w.Facts.Learn(v); isNarrow(f, v) {
				d.found = append(d.found, candidate{v, w.Facts.Of(f.Arg(v, 0))})
			}
		}
	}
	shareQuotients(f, cfg, d.found)
	for _, c := range d.found {
		if v := c.instr; isNarrow(f, v) && f.Op(f.Arg(v, 1)) == ir.OpConst && !f.IsZero(f.Arg(v, 1)) {
			f.Replace(v, divideByConstant(f, v, c.dividend))
		}
	}
}

// isNarrow reports whether v divides scalars of 2 to 64 bits.
func isNarrow(f *ir.Body, v ir.Value) bool {
	return isDivision(f.Op(v)) && analysis.Tracks(f.Type(v)) && f.Type(v) != ir.I1
}

// divideByConstant works in the word or the double word that holds the operands.
func divideByConstant(f *ir.Body, v ir.Value, known analysis.Fact) ir.Value {
	b := f.Before(v)
	x, y, t := f.Arg(v, 0), f.Arg(v, 1), f.Type(v)
	word := ir.Int((t.Bits() + 31) &^ 31)
	var quotient ir.Value
	if divisor, _ := f.Int(y); isSigned(f.Op(v)) {
		quotient = signedQuotient(b, b.Convert(ir.OpSExt, x, word), divisor, max(abs(known.Min), abs(known.Max)))
	} else {
		unsigned, _ := f.Uint(y)
		quotient = unsignedQuotient(b, b.Convert(ir.OpZExt, x, word), unsigned, known.UMax())
	}
	result := b.Convert(ir.OpTrunc, quotient, t)
	if !isQuotient(f.Op(v)) {
		result = remainderOf(b, x, y, result)
	}
	return result
}

// abs is right for the least integer too, which is its own negation.
func abs(n int64) uint64 { return uint64(max(n, -n)) }

// reciprocalAt returns 2^(width+shift) / divisor, rounded up, and by how much its product with divisor overshoots.
// The divisor is no power of two, and is above 2^shift.
func reciprocalAt(width, shift int, divisor uint64) (factor, excess uint64) {
	power := uint64(1) << shift
	factor, rest := bits.Div64(power>>(64-width), power<<width, divisor)
	return factor + 1, divisor - rest
}

// findReciprocal returns the factor and the least shift with which the upper half of a product is the quotient of
// every dividend up to limit. The method is that of Granlund and Montgomery.
func findReciprocal(width int, divisor, limit uint64) (factor uint64, shift int, ok bool) {
	for shift := range bits.Len64(divisor) {
		factor, excess := reciprocalAt(width, shift, divisor)
		if high, low := bits.Mul64(excess, limit); (high<<(64-width)|low>>width)>>shift == 0 {
			return factor, shift, true
		}
	}
	return 0, 0, false
}

func shifted(b ir.Builder, op ir.Op, x ir.Value, n int) ir.Value {
	if n == 0 {
		return x
	}
	return b.BinaryConst(op, x, int64(n))
}

// unsignedQuotient divides x, which is at most limit.
func unsignedQuotient(b ir.Builder, x ir.Value, divisor, limit uint64) ir.Value {
	f, t := b.Body(), b.Body().Type(x)
	zeros := bits.TrailingZeros64(divisor)
	switch {
	case divisor == 1<<zeros:
		return shifted(b, ir.OpLShr, x, zeros)
	case divisor > limit/2:
		return b.Convert(ir.OpZExt, b.Cmp(ir.UGE, x, f.Const(t, divisor)), t)
	}
	if factor, shift, ok := findReciprocal(t.Bits(), divisor, limit); ok {
		return shifted(b, ir.OpLShr, b.Binary(ir.OpUMulHi, x, f.Const(t, factor)), shift)
	}
	if zeros > 0 {
		return unsignedQuotient(b, shifted(b, ir.OpLShr, x, zeros), divisor>>zeros, limit>>zeros)
	}
	// The factor needs one more bit than a word has. Adding x stands for that bit, and halving first avoids overflow.
	shift := bits.Len64(divisor) - 1
	half, excess := reciprocalAt(t.Bits(), shift, divisor)
	high := b.Binary(ir.OpUMulHi, x, f.Const(t, 2*half-2*excess/divisor))
	return shifted(b, ir.OpLShr, b.Binary(ir.OpAdd, shifted(b, ir.OpLShr, b.Binary(ir.OpSub, x, high), 1), high), shift)
}

// signedQuotient divides x, whose magnitude is at most limit.
func signedQuotient(b ir.Builder, x ir.Value, divisor int64, limit uint64) ir.Value {
	f, t := b.Body(), b.Body().Type(x)
	size, top := abs(divisor), t.Bits()-1
	quotient := x
	if zeros := bits.TrailingZeros64(size); size != 1<<zeros {
		factor, shift, _ := findReciprocal(t.Bits(), size, limit) // always found, as limit is at most half the range
		high := b.Binary(ir.OpSMulHi, x, f.Const(t, factor))
		if factor>>top != 0 { // it was taken as negative
			high = b.Binary(ir.OpAdd, high, x)
		}
		quotient = b.Binary(ir.OpAdd, shifted(b, ir.OpAShr, high, shift), shifted(b, ir.OpLShr, high, top))
	} else if zeros > 0 {
		signs := x // has the sign in each of its top zeros bits
		if zeros > 1 {
			signs = shifted(b, ir.OpAShr, x, top)
		}
		bias := shifted(b, ir.OpLShr, signs, t.Bits()-zeros)
		quotient = shifted(b, ir.OpAShr, b.Binary(ir.OpAdd, x, bias), zeros)
	}
	if divisor < 0 {
		return b.Binary(ir.OpSub, f.Zero(t), quotient)
	}
	return quotient
}
