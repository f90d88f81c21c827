package libcall

import (
	"math"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

const computes = ir.Pure | ir.Speculatable

func (r *rewriter) mayApproximate(v ir.Value) bool {
	return r.f.Flags(v).Has(ir.ApproxFunc)
}

// inHardware does the call v to the named function with the GPU's approximations, or returns None if it may not.
// That of exp2 is accurate enough for any call.
func (r *rewriter) inHardware(v ir.Value, name string) ir.Value {
	x := r.f.Arg(v, 0)
	switch t := r.f.Type(x); {
	case name == "exp2":
		return r.exp2(v)
	case t != ir.Float || !r.mayApproximate(v):
		return ir.None
	}
	switch name {
	case "sin", "cos":
		return r.approximate(name, x)
	case "sincos":
		return r.Build(r.f.Type(v), r.approximate("sin", x), r.approximate("cos", x))
	case "tan":
		return r.Op(ir.OpFDiv, ir.Float, ir.ApproxFunc, r.approximate("sin", x), r.approximate("cos", x))
	case "exp":
		return r.approximate("ex2", r.times(x, math.Log2E))
	case "exp10":
		return r.approximate("ex2", r.times(x, math.Ln10/math.Ln2))
	case "log2":
		return r.approximate("lg2", x)
	case "log":
		return r.times(r.approximate("lg2", x), math.Ln2)
	case "log10":
		return r.times(r.approximate("lg2", x), math.Ln2/math.Ln10)
	case "pow":
		y := r.f.Arg(v, 1)
		magnitude := r.approximate("ex2", r.Binary(ir.OpFMul, y, r.approximate("lg2", r.Unary(ir.OpFAbs, x))))
		return r.call("pow", ir.Float, "pow_from_magnitude", ir.Float, x, y, magnitude)
	case "tanh":
		return r.tanh(v)
	}
	return ir.None
}

func (r *rewriter) times(x ir.Value, factor float32) ir.Value {
	return r.Binary(ir.OpFMul, x, r.f.Const(ir.Float, uint64(math.Float32bits(factor))))
}

// approximate applies the instruction of that name to the float x.
func (r *rewriter) approximate(instruction string, x ir.Value) ir.Value {
	flush, suffix := "", ".f"
	if nvptx.FlushesFloats(r.f.Owner()) {
		flush = ".ftz"
	}
	if instruction == "ex2" { // LLVM overloads only this one
		suffix = ".f32"
	}
	return r.Intrinsic("llvm.nvvm."+instruction+".approx"+flush+suffix, ir.Float, computes, x)
}

func (r *rewriter) exp2(v ir.Value) ir.Value {
	x, t := r.f.Arg(v, 0), r.f.Type(v)
	lanes := ""
	if t.IsVector() {
		lanes = "v2"
	}
	switch {
	case t == ir.Float:
		return r.approximate("ex2", x)
	case !nvptx.FitsRegister(t):
	case t.Scalar() == ir.Half && r.target.Has(75, 70):
		return r.Intrinsic("llvm.nvvm.ex2.approx."+lanes+"f16", t, computes, x)
	case t.Scalar() == ir.BFloat && r.target.Has(90, 78) && r.mayApproximate(v): // it flushes subnormals
		return r.Intrinsic("llvm.nvvm.ex2.approx.ftz."+lanes+"bf16", t, computes, x)
	}
	return ir.None
}

// tanh leaves the call v to the PTX writer, as no llvm.nvvm intrinsic names the instruction.
func (r *rewriter) tanh(v ir.Value) ir.Value {
	if !r.target.Has(75, 70) {
		return ir.None
	}
	r.f.SetSite(v, &ir.Site{Name: "llvm.tanh.f32", Type: r.f.Site(v).Type, Attrs: computes})
	return v
}
