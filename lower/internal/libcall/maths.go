package libcall

import (
	"math"
	"math/bits"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// A function is an intrinsic that has a routine of the same name.
type function struct {
	name, file string
	shape      shape
}

// A shape is a signature. Any float in it may be a vector.
type shape uint8

const (
	unary       shape = iota // (float) float
	binary                   // (float, float) float
	takesInt                 // (float, int) float
	givesFloats              // (float) { float, float }
	givesInt                 // (float) { float, int }
)

var functions = [...]function{
	{"exp", "exp", unary}, {"exp2", "exp", unary}, {"exp10", "exp", unary},
	{"log", "log", unary}, {"log2", "log", unary}, {"log10", "log", unary},
	{"pow", "pow", binary}, {"powi", "pow", takesInt},
	{"sin", "trig", unary}, {"cos", "trig", unary}, {"tan", "trig", unary},
	{"sincos", "trig", givesFloats}, {"sincospi", "trig", givesFloats},
	{"asin", "arc", unary}, {"acos", "arc", unary}, {"atan", "arc", unary}, {"atan2", "arc", binary},
	{"sinh", "hyperbolic", unary}, {"cosh", "hyperbolic", unary}, {"tanh", "hyperbolic", unary},
	{"ldexp", "parts", takesInt}, {"frexp", "parts", givesInt}, {"modf", "parts", givesFloats},
}

// functionNamed returns the function for the full name of an intrinsic, or nil.
func functionNamed(intrinsic string) *function {
	name, _, _ := strings.Cut(strings.TrimPrefix(intrinsic, "llvm."), ".")
	if name == "nvvm" { // as nearly all are
		return nil
	}
	for i := range functions {
		if functions[i].name == name {
			return &functions[i]
		}
	}
	return nil
}

// fits reports whether the function type t has the shape s.
func (s shape) fits(t ir.Type) bool {
	params, result := t.Params(), t.Result()
	arity := 1
	if s == binary || s == takesInt {
		arity = 2
	}
	if len(params) != arity || t.IsVariadic() || !params[0].Scalar().IsFloat() {
		return false
	}
	x, last := params[0], params[arity-1]
	intsLikeX := func(t ir.Type) bool { return t.Scalar().IsInt() && t == x.WithScalar(t.Scalar()) }
	switch s {
	case takesInt:
		return result == x && (last.IsInt() || intsLikeX(last))
	case givesFloats:
		return result == ir.Struct(false, x, x)
	case givesInt:
		return result.Kind() == ir.StructKind && result.Len() == 2 && intsLikeX(result.Member(1)) &&
			result == ir.Struct(false, x, result.Member(1))
	}
	return result == x && last == x
}

// maths rewrites a call to one of functions.
func (r *rewriter) maths(v ir.Value) ir.Value {
	f, site := r.f, r.f.Site(v)
	fn := functionNamed(site.Name)
	if !fn.shape.fits(site.Type) {
		panic(diag.AtValue(f, v, "%s cannot be called as %v", site.Name, site.Type))
	}
	if result := r.inHardware(v, fn.name); result != ir.None {
		return result
	}
	switch x := f.Arg(v, 0); {
	case f.Type(x).IsVector():
		return r.byLane(v)
	case f.Type(x).Bits() == 16:
		return r.inFloat(v)
	case fn.name == "powi":
		return r.powi(v)
	case fn.name == "ldexp":
		return r.call(fn.file, f.Type(x), fn.name, f.Type(x), x, r.clampToI32(f.Arg(v, 1)))
	case fn.name == "frexp":
		parts := r.call(fn.file, f.Type(x), fn.name, ir.Struct(false, f.Type(x), ir.I32), x)
		return r.Build(f.Type(v), r.Extract(parts, 0), r.Resize(ir.OpSExt, r.Extract(parts, 1), f.Type(v).Member(1)))
	case f.Type(x) == ir.FP128 && fn.name != "modf":
		panic(diag.AtValue(f, v, "llvm.%s is not supported on fp128", fn.name).
			WithHint("compute it in double, or call a library that has it"))
	default:
		return r.call(fn.file, f.Type(x), fn.name, f.Type(v), f.Args(v)...)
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
