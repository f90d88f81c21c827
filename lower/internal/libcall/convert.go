package libcall

import (
	"math/big"

	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// These rules serve every pair of an integer and a float type, so they build their code and call no template.

// intToFloat rewrites a conversion from an integer of more than 64 bits, or to fp128.
func (r *rewriter) intToFloat(v ir.Value) ir.Value {
	x, to := r.f.Arg(v, 0), r.f.Type(v)
	if r.f.Op(v) == ir.OpUIToFP {
		return r.unsignedToFloat(x, to)
	}
	size := r.unsignedToFloat(r.Unary(ir.OpAbs, x), to)
	return r.Select(r.test(ir.SLT, x, 0), r.Unary(ir.OpFNeg, size), size)
}

// unsignedToFloat converts the leading bits of x, with a sticky bit for the rest, and scales the result.
func (r *rewriter) unsignedToFloat(x ir.Value, to ir.Type) ir.Value {
	f, short := r.f, ir.Int(max(64, to.Bits()))
	t := f.Type(x)
	if t.Bits() <= short.Bits() {
		return r.quad("from_unsigned", to, r.Convert(ir.OpZExt, x, short))
	}
	count := func(op ir.Op) ir.Value { return r.Convert(ir.OpTrunc, r.Unary(op, x), ir.I32) }
	spare := f.Const(ir.I32, uint64(t.Bits()-short.Bits()))
	excess := r.BinaryConst(ir.OpSMax, r.Binary(ir.OpSub, spare, count(ir.OpCtlz)), 0)
	leading := r.Convert(ir.OpTrunc, r.Binary(ir.OpLShr, x, r.Convert(ir.OpZExt, excess, t)), short)
	sticky := r.Convert(ir.OpZExt, r.Cmp(ir.ULT, count(ir.OpCttz), excess), short)
	rounded := r.Convert(ir.OpUIToFP, r.Binary(ir.OpOr, leading, sticky), to)

	bias := int64(fold.FormatOf(to).Bias()) // scaling by that much overflows already
	field := r.Resize(ir.OpZExt, r.BinaryConst(ir.OpAdd, r.BinaryConst(ir.OpUMin, excess, bias), bias), ir.Int(to.Bits()))
	power := r.Convert(ir.OpBitcast, r.BinaryConst(ir.OpShl, field, int64(fold.FormatOf(to).Fraction)), to)
	return r.Binary(ir.OpFMul, rounded, power)
}

// floatToInt rewrites a conversion to an integer of more than 64 bits, or from fp128, by shifting the significand.
func (r *rewriter) floatToInt(v ir.Value) ir.Value {
	f, x, to := r.f, r.f.Arg(v, 0), r.f.Type(v)
	format := fold.FormatOf(f.Type(x))
	point, bias := format.Fraction, int64(format.Bias())
	bits := r.Convert(ir.OpBitcast, x, ir.Int(f.Type(x).Bits()))
	field := r.BinaryConst(ir.OpAnd, r.Resize(ir.OpZExt, r.BinaryConst(ir.OpLShr, bits, int64(point)), ir.I32), 2*bias+1)

	t := ir.Int(max(to.Bits(), point+1))
	fraction := r.Convert(ir.OpZExt, r.Convert(ir.OpTrunc, bits, ir.Int(point)), t)
	m := r.Binary(ir.OpOr, fraction, r.shifted(t, 1, point))
	shift := r.BinaryConst(ir.OpSub, field, bias+int64(point))
	distance := r.Convert(ir.OpZExt, r.Unary(ir.OpAbs, shift), t)
	whole := r.Select(r.test(ir.SGT, shift, 0), r.Binary(ir.OpShl, m, distance), r.Binary(ir.OpLShr, m, distance))
	size := r.Select(r.test(ir.SLT, field, int(bias)), f.Zero(to), r.Convert(ir.OpTrunc, whole, to))
	if f.Op(v) == ir.OpFPToUI {
		return size
	}
	return r.Select(r.test(ir.SLT, bits, 0), r.Binary(ir.OpSub, f.Zero(to), size), size)
}

// shifted returns the constant of type t whose bits are n << by.
func (r *rewriter) shifted(t ir.Type, n, by int) ir.Value {
	return r.f.BigConst(t, new(big.Int).Lsh(big.NewInt(int64(n)), uint(by)))
}

// one returns the constant 1 of the float type t.
func (r *rewriter) one(t ir.Type) ir.Value {
	return r.shifted(t, fold.FormatOf(t).Bias(), fold.FormatOf(t).Fraction)
}
