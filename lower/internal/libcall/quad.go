package libcall

import "github.com/ptxc/ptxc/ir"

// quadRoutines names the routine for each operation on fp128. Those that only change the sign need none.
var quadRoutines = [...]string{
	ir.OpFAdd: "add", ir.OpFSub: "subtract", ir.OpFMul: "multiply", ir.OpFDiv: "divide",
	ir.OpSqrt: "sqrt", ir.OpFMA: "fma", ir.OpFMulAdd: "fma", ir.OpCanonicalize: "canonicalize",
	ir.OpFloor: "floor", ir.OpCeil: "ceil", ir.OpFTrunc: "trunc", ir.OpRint: "rint", ir.OpRound: "round",
	ir.OpMinNum: "extreme", ir.OpMinimum: "extreme", ir.OpMinimumNum: "extreme",
	ir.OpMaxNum: "extreme", ir.OpMaximum: "extreme", ir.OpMaximumNum: "extreme",
}

func quadRoutine(op ir.Op) string {
	if int(op) >= len(quadRoutines) {
		return ""
	}
	return quadRoutines[op]
}

func (r *rewriter) quad(name string, result ir.Type, args ...ir.Value) ir.Value {
	return r.call("quad", ir.FP128, name, result, args...)
}

func (r *rewriter) quadArithmetic(v ir.Value) ir.Value {
	f, op := r.f, r.f.Op(v)
	name, args := quadRoutine(op), f.Args(v)
	if name == "extreme" {
		greater := op == ir.OpMaxNum || op == ir.OpMaximum || op == ir.OpMaximumNum
		args = append(args, f.Bool(greater), f.Bool(op == ir.OpMinimum || op == ir.OpMaximum))
	}
	return r.quad(name, ir.FP128, args...)
}

func (r *rewriter) compareQuads(v ir.Value) ir.Value {
	outcome := r.quad("compare", ir.I32, r.f.Args(v)...)
	return r.test(ir.NE, r.BinaryConst(ir.OpAnd, outcome, int64(r.f.Pred(v))), 0)
}

func (r *rewriter) extendToQuad(v ir.Value) ir.Value {
	return r.quad("from_double", ir.FP128, r.Convert(ir.OpFPExt, r.f.Arg(v, 0), ir.Double))
}

func (r *rewriter) truncateQuad(v ir.Value) ir.Value {
	x, to := r.f.Arg(v, 0), r.f.Type(v)
	if to == ir.Double {
		return r.quad("to_double", to, x)
	}
	return r.Convert(ir.OpFPTrunc, r.quad("to_sticky_double", ir.Double, x), to)
}
