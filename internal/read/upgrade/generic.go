package upgrade

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
)

const computes = ir.Pure | ir.Speculatable

// generic upgrades a target-independent intrinsic, whose name comes without "llvm." and without type suffixes.
func (c *call) generic(name string) (ir.Value, bool) {
	if op := floatOp(name); op != ir.OpInvalid {
		return c.arithmetic(op, c.result.Scalar().IsFloat())
	}
	if op := intOp(name); op != ir.OpInvalid {
		return c.arithmetic(op, c.result.Scalar().IsInt())
	}
	if op := overflowOp(name); op != ir.OpInvalid {
		return c.withOverflow(op)
	}
	switch name {
	case "abs":
		_, ok := c.dropFlag()
		return c.arithmetic(ir.OpAbs, ok && c.result.Scalar().IsInt())
	case "ctlz":
		return c.countZeros(ir.OpCtlz)
	case "cttz":
		return c.countZeros(ir.OpCttz)
	case "bswap":
		return c.arithmetic(ir.OpBSwap, c.result.Scalar().IsInt() && c.result.Scalar().Bits()%16 == 0)
	case "fptosi.sat":
		return c.saturate(ir.OpFPToSISat)
	case "fptoui.sat":
		return c.saturate(ir.OpFPToUISat)
	case "convert.to.fp16":
		return c.toHalfBits()
	case "convert.from.fp16":
		return c.fromHalfBits()
	case "memcpy", "memcpy.inline":
		return c.bulkMemory(ir.OpMemCpy)
	case "memmove":
		return c.bulkMemory(ir.OpMemMove)
	case "memset", "memset.inline":
		return c.bulkMemory(ir.OpMemSet)
	case "masked.load", "masked.gather":
		return c.masked(0, 1)
	case "masked.store", "masked.scatter":
		return c.masked(1, 2)
	case "trap", "ubsantrap":
		if c.result != ir.Void {
			return ir.None, false
		}
		return c.Intrinsic("llvm.trap", ir.Void, ir.NoReturn|ir.Cold), true
	}
	if v, isHint, ok := c.hint(name); isHint {
		return v, ok
	}
	if strings.HasPrefix(name, "experimental.") {
		return c.experimental()
	}
	if onlyComputes(name) {
		return c.keep(opaqueName(c.site.Name), computes)
	}
	return c.keep(opaqueName(c.site.Name), 0)
}

func floatOp(name string) ir.Op {
	switch name {
	case "sqrt":
		return ir.OpSqrt
	case "fma":
		return ir.OpFMA
	case "fmuladd":
		return ir.OpFMulAdd
	case "fabs":
		return ir.OpFAbs
	case "copysign":
		return ir.OpCopySign
	case "minnum":
		return ir.OpMinNum
	case "maxnum":
		return ir.OpMaxNum
	case "minimum":
		return ir.OpMinimum
	case "maximum":
		return ir.OpMaximum
	case "minimumnum":
		return ir.OpMinimumNum
	case "maximumnum":
		return ir.OpMaximumNum
	case "floor":
		return ir.OpFloor
	case "ceil":
		return ir.OpCeil
	case "trunc":
		return ir.OpFTrunc
	case "rint", "nearbyint", "roundeven": // a GPU has one rounding mode and no exception flags
		return ir.OpRint
	case "round":
		return ir.OpRound
	case "canonicalize":
		return ir.OpCanonicalize
	}
	return ir.OpInvalid
}

func intOp(name string) ir.Op {
	switch name {
	case "smin":
		return ir.OpSMin
	case "smax":
		return ir.OpSMax
	case "umin":
		return ir.OpUMin
	case "umax":
		return ir.OpUMax
	case "ctpop":
		return ir.OpCtpop
	case "bitreverse":
		return ir.OpBitReverse
	case "fshl":
		return ir.OpFShl
	case "fshr":
		return ir.OpFShr
	case "sadd.sat":
		return ir.OpSAddSat
	case "uadd.sat":
		return ir.OpUAddSat
	case "ssub.sat":
		return ir.OpSSubSat
	case "usub.sat":
		return ir.OpUSubSat
	}
	return ir.OpInvalid
}

func overflowOp(name string) ir.Op {
	for op := ir.OpSAddOverflow; op <= ir.OpUMulOverflow; op++ {
		if op.String() == name {
			return op
		}
	}
	return ir.OpInvalid
}

// onlyComputes reports whether an intrinsic without an Op is a total function of its operands.
func onlyComputes(name string) bool {
	switch name {
	case "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "sincos", "sincospi",
		"exp", "exp2", "exp10", "log", "log2", "log10", "pow", "powi", "ldexp", "frexp", "modf",
		"lround", "llround", "lrint", "llrint", "is.fpclass", "arithmetic.fence",
		"scmp", "ucmp", "sshl.sat", "ushl.sat", "clmul", "smul.fix", "umul.fix", "smul.fix.sat", "umul.fix.sat",
		"ptrmask", "stepvector", "get.active.lane.mask":
		return true
	}
	return strings.HasPrefix(name, "vector.")
}

// experimental upgrades the intrinsics that have since left that namespace.
func (c *call) experimental() (ir.Value, bool) {
	full := opaqueName(c.site.Name)
	mangled := strings.Replace(full[len("llvm.experimental."):], "reduce.v2.", "reduce.", 1)
	name := baseName(mangled)
	suffixes := mangled[len(name):]
	switch name {
	case "vector.compress", "vector.extract.last.active", "vector.match", "cttz.elts":
		return c.keep(full, computes)
	}
	if !onlyComputes(name) || strings.HasPrefix(name, "vector.histogram.") {
		return c.keep(full, 0)
	}
	if strings.HasPrefix(name, "vector.reduce.") && suffixes != "" { // the result was once mangled too
		suffixes = suffixes[strings.LastIndexByte(suffixes, '.'):]
	}
	return c.keep("llvm."+name+suffixes, computes)
}

// arithmetic adds op, whose operands all have the type of the result, if ok.
func (c *call) arithmetic(op ir.Op, ok bool) (ir.Value, bool) {
	if !ok || !c.takes(op.Arity(), c.result) {
		return ir.None, false
	}
	return c.Op(op, c.result, c.flags, c.args...), true
}

func (c *call) countZeros(op ir.Op) (ir.Value, bool) {
	zeroIsPoison, ok := c.dropFlag()
	if zeroIsPoison {
		c.flags |= ir.ZeroPoison
	}
	return c.arithmetic(op, ok && c.result.Scalar().IsInt())
}

func (c *call) withOverflow(op ir.Op) (ir.Value, bool) {
	if len(c.args) != 2 {
		return ir.None, false
	}
	t := c.argType(0)
	if !t.Scalar().IsInt() || !c.is(ir.Struct(false, t, t.WithScalar(ir.I1)), t, t) {
		return ir.None, false
	}
	return c.Op(op, c.result, 0, c.args...), true
}

func (c *call) saturate(op ir.Op) (ir.Value, bool) {
	lane := c.result.Scalar()
	if len(c.args) != 1 || !lane.IsInt() || !c.argType(0).Scalar().IsFloat() || c.argType(0).WithScalar(lane) != c.result {
		return ir.None, false
	}
	return c.Op(op, c.result, 0, c.args[0]), true
}

func (c *call) toHalfBits() (ir.Value, bool) {
	if !c.is(ir.I16, ir.Float) && !c.is(ir.I16, ir.Double) {
		return ir.None, false
	}
	return c.Convert(ir.OpBitcast, c.Convert(ir.OpFPTrunc, c.args[0], ir.Half), ir.I16), true
}

func (c *call) fromHalfBits() (ir.Value, bool) {
	if !c.is(ir.Float, ir.I16) && !c.is(ir.Double, ir.I16) {
		return ir.None, false
	}
	return c.Convert(ir.OpFPExt, c.Convert(ir.OpBitcast, c.args[0], ir.Half), c.result), true
}
