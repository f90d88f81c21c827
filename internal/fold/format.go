package fold

import (
	"math/big"

	"github.com/ptxc/ptxc/ir"
)

// A Format is an IEEE 754 binary format, by the widths of its fields.
type Format struct{ Exponent, Fraction int }

var formats = [...]Format{
	ir.HalfKind: {5, 10}, ir.BFloatKind: {8, 7}, ir.FloatKind: {8, 23}, ir.DoubleKind: {11, 52}, ir.FP128Kind: {15, 112},
}

// FormatOf returns the format of the float type t, or of its lanes.
func FormatOf(t ir.Type) Format { return formats[t.Scalar().Kind()] }

// Bias returns what the format adds to an exponent, which is also its highest exponent.
func (m Format) Bias() int { return 1<<(m.Exponent-1) - 1 }

func (m Format) signBit() int { return m.Exponent + m.Fraction }

// minScale is the power of two of the smallest subnormal.
func (m Format) minScale() int { return 1 - m.Bias() - m.Fraction }

func (m Format) infinity() *big.Int {
	return new(big.Int).Lsh(big.NewInt(1<<m.Exponent-1), uint(m.Fraction))
}

func (m Format) magnitude(bits *big.Int) *big.Int { return new(big.Int).SetBit(bits, m.signBit(), 0) }

func (m Format) isSubnormal(bits *big.Int) bool {
	length := m.magnitude(bits).BitLen()
	return 0 < length && length <= m.Fraction
}

// decode returns the value of bits, or nil for a NaN.
func (m Format) decode(bits *big.Int) *big.Float {
	x, n := new(big.Float), m.magnitude(bits)
	switch n.Cmp(m.infinity()) {
	case 1:
		return nil
	case 0:
		x.SetInf(false)
	default:
		// Taking all but one from the exponent field leaves the hidden bit in its place.
		scale := max(new(big.Int).Rsh(n, uint(m.Fraction)).Int64()-1, 0)
		n.Sub(n, new(big.Int).Lsh(big.NewInt(scale), uint(m.Fraction)))
		x.SetMantExp(x.SetInt(n), int(scale)+m.minScale())
	}
	if bits.Bit(m.signBit()) == 1 {
		x.Neg(x)
	}
	return x
}

// encode rounds x to the nearest, with ties to even.
func (m Format) encode(x *big.Float) *big.Int {
	bits := m.infinity()
	if x.Sign() == 0 {
		bits = new(big.Int)
	} else if !x.IsInf() {
		scale := max(x.MantExp(nil)-1-m.Fraction, m.minScale())
		n := roundToInt(ir.OpRint, new(big.Float).SetMantExp(x, -scale))
		n.Add(n.Abs(n), new(big.Int).Lsh(big.NewInt(int64(scale-m.minScale())), uint(m.Fraction)))
		if n.Cmp(bits) < 0 {
			bits = n
		}
	}
	if x.Signbit() {
		bits.SetBit(bits, m.signBit(), 1)
	}
	return bits
}

// quietNaN returns the quiet NaN with the sign and the leading payload of bits, which are in the format from.
func (m Format) quietNaN(bits *big.Int, from Format) *big.Int {
	n := new(big.Int).Mod(bits, powerOfTwo(from.Fraction))
	n.Rsh(n.Lsh(n, uint(m.Fraction)), uint(from.Fraction))
	n.SetBit(n.Or(n, m.infinity()), m.Fraction-1, 1)
	return n.SetBit(n, m.signBit(), bits.Bit(from.signBit()))
}

// roundToInt rounds a finite x as op does. Any op but the four named here rounds towards zero.
func roundToInt(op ir.Op, x *big.Float) *big.Int {
	n, accuracy := x.Int(nil)
	if accuracy == big.Exact {
		return n
	}
	rest := new(big.Float).Sub(x, new(big.Float).SetInt(n))
	half, away := rest.Abs(rest).Cmp(big.NewFloat(0.5)), false
	switch op {
	case ir.OpFloor:
		away = x.Signbit()
	case ir.OpCeil:
		away = !x.Signbit()
	case ir.OpRound:
		away = half >= 0
	case ir.OpRint:
		away = half > 0 || half == 0 && n.Bit(0) == 1
	}
	if away {
		n.Add(n, big.NewInt(int64(x.Sign())))
	}
	return n
}
