package bitcode

import (
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// The operators by their numbers.
var (
	intOps = [...]ir.Op{
		ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr,
		ir.OpAnd, ir.OpOr, ir.OpXor,
	}
	// The integer ones in the gaps are there for the verifier to refuse.
	floatOps = [...]ir.Op{ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpUDiv, ir.OpFDiv, ir.OpURem, ir.OpFRem}
	// The last is ptrtoaddr, which is the same where a pointer is only an address.
	castOps = [...]ir.Op{
		ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPTrunc, ir.OpFPExt,
		ir.OpPtrToInt, ir.OpIntToPtr, ir.OpBitcast, ir.OpAddrSpaceCast, ir.OpPtrToInt,
	}
)

func binaryOp(code uint64, t ir.Type) ir.Op {
	if t.Scalar().IsFloat() {
		return *element(floatOps[:], code, "floating-point operator")
	}
	return *element(intOps[:], code, "operator")
}

func castOp(code uint64) ir.Op { return *element(castOps[:], code, "conversion") }

func predicate(code uint64) ir.Pred {
	if code > uint64(ir.SLE) || code > uint64(ir.FTrue) && code < uint64(ir.EQ) {
		panic(damaged("there is no predicate number %d", code))
	}
	return ir.Pred(code)
}

func wrapFlags(bits uint64) ir.Flags {
	return build.When(bits&1 != 0, ir.NUW) | build.When(bits&2 != 0, ir.NSW)
}

func gepFlags(bits uint64) ir.Flags {
	return build.When(bits&1 != 0, ir.InBounds) | build.When(bits&4 != 0, ir.NUW)
}

// floatFlagBits gives the meaning of each bit. The first once stood for all.
var floatFlagBits = [...]ir.Flags{
	ir.FastMath, ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.AllowReciprocal, ir.AllowContract, ir.ApproxFunc, ir.AllowReassoc,
}

func floatFlags(bits uint64) ir.Flags {
	var flags ir.Flags
	for i := 0; i < len(floatFlagBits) && bits>>i != 0; i++ {
		flags |= build.When(bits>>i&1 != 0, floatFlagBits[i])
	}
	return flags
}

func binaryFlags(op ir.Op, bits uint64) ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return wrapFlags(bits)
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return build.When(bits&1 != 0, ir.Exact)
	case ir.OpOr:
		return build.When(bits&1 != 0, ir.Disjoint)
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem:
		return floatFlags(bits)
	}
	return 0
}

func castFlags(op ir.Op, bits uint64) ir.Flags {
	switch op {
	case ir.OpTrunc:
		return wrapFlags(bits)
	case ir.OpZExt, ir.OpUIToFP:
		return build.When(bits&1 != 0, ir.NonNeg)
	case ir.OpFPTrunc, ir.OpFPExt:
		return floatFlags(bits)
	}
	return 0
}
