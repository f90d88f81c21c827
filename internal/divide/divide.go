// Package divide replaces integer division, for which a GPU has no instruction, with something cheaper than the
// subroutines that ptxas would call. Each width and kind of divisor has its own method:
//
//	constant.go    up to 64 bits, by a constant: a multiplication     [ByConstants]
//	remainder.go   a remainder beside its quotient: n - q*d           [ByConstants]
//	word.go        32 bits, by a variable: a shared reciprocal        [Words]
//	reciprocal.go  64 bits, by a divisor that is fixed in a loop      [Long]
//	bypass.go      64 bits, where the operands turn out to be small   [Long]
//	wide.go        above 64 bits: routines                            [Wide]
package divide

import "github.com/ptxc/ptxc/ir"

// A division is the operands that a quotient and a remainder share. Without a dividend it stands for the work that
// depends on the divisor alone.
type division struct {
	dividend, divisor ir.Value
	signed            bool
}

func divisionOf(f *ir.Body, v ir.Value) division {
	return division{f.Arg(v, 0), f.Arg(v, 1), isSigned(f.Op(v))}
}

func isDivision(op ir.Op) bool { return ir.OpUDiv <= op && op <= ir.OpSRem }

func isSigned(op ir.Op) bool { return op == ir.OpSDiv || op == ir.OpSRem }

func isQuotient(op ir.Op) bool { return op == ir.OpUDiv || op == ir.OpSDiv }

// contains reports whether f has a division that is wanted.
func contains(f *ir.Body, wanted func(*ir.Body, ir.Value) bool) bool {
	for v := range f.InstrsOf(ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem) {
		if wanted(f, v) {
			return true
		}
	}
	return false
}

// magnitude returns x without its sign, if it has one, and widened to t.
func magnitude(b ir.Builder, x ir.Value, signed bool, t ir.Type) ir.Value {
	if signed {
		x = b.Unary(ir.OpAbs, x)
	}
	return b.Convert(ir.OpZExt, x, t)
}

// withSign gives the magnitude of d's quotient, or else of its remainder, its sign.
func (d division) withSign(b ir.Builder, size ir.Value, quotient bool) ir.Value {
	if !d.signed {
		return size
	}
	sign, zero := d.dividend, b.Body().Zero(b.Body().Type(size))
	if quotient {
		sign = b.Binary(ir.OpXor, d.dividend, d.divisor)
	}
	return b.Select(b.Cmp(ir.SLT, sign, zero), b.Binary(ir.OpSub, zero, size), size)
}
