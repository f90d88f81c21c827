package libcall

import (
	"math"
	"math/bits"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
)

// mathsFile returns the file of routines that has the function with the given name.
func mathsFile(name string) string {
	switch name {
	case "exp", "exp2", "exp10":
		return "exp"
	case "log", "log2", "log10":
		return "log"
	case "pow", "powi":
		return "pow"
	case "sin", "cos", "tan", "sincos", "sincospi":
		return "trig"
	case "asin", "acos", "atan", "atan2":
		return "arc"
	case "sinh", "cosh", "tanh":
		return "hyperbolic"
	}
	return "parts"
}

// maths rewrites a call to an elementary function, which has a routine of the same name.
func (r *rewriter) maths(v ir.Value) ir.Value {
	f, name := r.f, intrinsic.Of(r.f, v).Name
	if result := r.inHardware(v, name); result != ir.None {
		return result
	}
	switch x := f.Arg(v, 0); {
	case f.Type(x).IsVector():
		return r.byLane(v)
	case f.Type(x).Bits() == 16:
		return r.inFloat(v)
	case name == "powi":
		return r.powi(v)
	case name == "ldexp":
		return r.call(mathsFile(name), f.Type(x), name, f.Type(x), x, r.clampToI32(f.Arg(v, 1)))
	case name == "frexp":
		parts := r.call(mathsFile(name), f.Type(x), name, ir.Struct(false, f.Type(x), ir.I32), x)
		return r.Build(f.Type(v), r.Extract(parts, 0), r.Resize(ir.OpSExt, r.Extract(parts, 1), f.Type(v).Member(1)))
	case f.Type(x) == ir.FP128 && name != "modf":
		panic(diag.AtValue(f, v, "llvm.%s is not supported on fp128", name).
			WithHint("compute it in double, or call a library that has it"))
	default:
		return r.call(mathsFile(name), f.Type(x), name, f.Type(v), f.Args(v)...)
	}
}

func (r *rewriter) clampToI32(n ir.Value) ir.Value {
	if r.f.Type(n).Bits() > 32 {
		n = r.BinaryConst(ir.OpSMax, r.BinaryConst(ir.OpSMin, n, math.MaxInt32), math.MinInt32)
	}
	return r.Resize(ir.OpSExt, n, ir.I32)
}

// powi multiplies where that is accurate enough or allowed to be less, and else computes as pow does.
func (r *rewriter) powi(v ir.Value) ir.Value {
	const lowestAccurate, highestAccurate = -1, 4 // multiplying gives these powers within 2 ulp
	f, t, x, n := r.f, r.f.Type(v), r.f.Arg(v, 0), r.f.Arg(v, 1)
	if f.Type(n).Bits() > 32 {
		panic(diag.AtValue(f, v, "the exponent of llvm.powi is %v, but may have at most 32 bits", f.Type(n)))
	}
	loose := r.mayApproximate(v) || f.Flags(v).Has(ir.AllowReassoc) || t == ir.FP128
	switch k, known := f.Int(n); {
	case known && (loose || lowestAccurate <= k && k <= highestAccurate):
		return r.multiplyOut(x, k, f.Flags(v))
	case loose:
		return r.call("parts", t, "powi_by_squaring", t, x, r.Convert(ir.OpSExt, n, ir.I32))
	}
	return r.call("pow", t, "powi", t, x, r.Convert(ir.OpSExt, n, ir.I32))
}

// multiplyOut returns x^n by squaring.
func (r *rewriter) multiplyOut(x ir.Value, n int64, flags ir.Flags) ir.Value {
	t, count := r.f.Type(x), uint64(max(n, -n))
	if n == 0 {
		return r.one(t)
	}
	power := x
	for i := bits.Len64(count) - 2; i >= 0; i-- {
		if power = r.Op(ir.OpFMul, t, flags, power, power); count>>i&1 != 0 {
			power = r.Op(ir.OpFMul, t, flags, power, x)
		}
	}
	if n < 0 {
		return r.Op(ir.OpFDiv, t, flags, r.one(t), power)
	}
	return power
}

// remainder rewrites frem, which is exact whatever its flags.
func (r *rewriter) remainder(v ir.Value) ir.Value {
	t := r.f.Type(v)
	if t.Bits() == 16 {
		return r.inFloat(v)
	}
	return r.call("frem", t, "frem", t, r.f.Args(v)...)
}
