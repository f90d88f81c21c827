package upgrade

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

const nvvmPrefix = "llvm.nvvm."

// nvvm upgrades an intrinsic whose name comes without "llvm.nvvm.". Those that stay get their names of LLVM 22, and
// the target checks them.
func (c *call) nvvm(name string) (ir.Value, bool) {
	if row, ok := plainNVVM(name); ok {
		return c.plain(row)
	}
	if renamed := renamedNVVM(name); renamed != "" {
		return c.keep(renamed, 0)
	}
	switch name {
	case "read.ptx.sreg.warpsize":
		return c.f.Const(ir.I32, 32), c.is(ir.I32)
	case "barrier0":
		return c.reshape("barrier.cta.sync.aligned.all", c.result, c.f.Zero(ir.I32)), c.is(ir.Void)
	case "barrier0.popc", "barrier0.and", "barrier0.or":
		return c.barrierReduction(name[len("barrier0."):])
	case "rotate.b32", "rotate.b64":
		return c.rotate(ir.OpFShl)
	case "rotate.right.b64":
		return c.rotate(ir.OpFShr)
	case "swap.lo.hi.b64":
		c.args = append(slices.Clip(c.args), c.f.Const(ir.I32, 32))
		return c.rotate(ir.OpFShl)
	case "rcp.rn.d":
		const one = 0x3FF << 52
		c.args = append([]ir.Value{c.f.Const(ir.Double, one)}, c.args...)
		return c.plain(plainRow{ir.OpFDiv, ir.Double, ir.Double})
	case "tanh.approx.f32":
		c.flags |= ir.ApproxFunc
		return c.keep("llvm.tanh.f32", computes)
	case "match.any.sync.i64", "match.all.sync.i64p":
		return c.wideMatch(name)
	case "h2f":
		return c.fromHalfBits()
	case "bf2h.rn", "bf2h.rn.ftz": // a subnormal bfloat is far too small for a half in any case
		return c.bfloatToHalf()
	}
	return c.nvvmFamily(name)
}

func (c *call) nvvmFamily(name string) (ir.Value, bool) {
	family, rest, _ := strings.Cut(baseName(name), ".")
	isGlobalLoad := rest == "global.i" || rest == "global.f" || rest == "global.p"
	switch {
	case family == "ptr" && (strings.HasPrefix(rest, "gen.to.") || strings.HasSuffix(rest, ".to.gen")),
		family == "internal" && rest == "addrspace.wrap":
		return c.castSpace()
	case family == "ldg" && isGlobalLoad:
		return c.globalLoad(ir.Invariant)
	case family == "ldu" && isGlobalLoad: // ptxas makes an ordinary load of it
		return c.globalLoad(0)
	case family == "atomic" && strings.Contains(rest, ".gen.") && len(c.args) > 0 && c.argType(0).IsPointer():
		args := append([]ir.Value{c.Convert(ir.OpAddrSpaceCast, c.args[0], ir.Ptr)}, c.args[1:]...)
		return c.reshape(baseName(name), c.result, args...), true
	case family == "atomic" && rest == "load.add":
		return c.atomic(ir.RMWFAdd, c.result.IsFloat())
	case family == "atomic" && rest == "load.inc.32":
		return c.atomic(ir.RMWUIncWrap, c.result == ir.I32)
	case family == "atomic" && rest == "load.dec.32":
		return c.atomic(ir.RMWUDecWrap, c.result == ir.I32)
	case family == "move" && c.takes(1, c.result):
		return c.args[0], true
	case family == "move" && rest == "ptr":
		return c.castSpace()
	case family == "compiler" && (rest == "warn" || rest == "error"): // they have never made any code or message
		return ir.None, c.result == ir.Void
	case family == "texsurf" && rest == "handle" && len(c.args) == 2: // the metadata names the variable again
		return c.reshape("texsurf.handle.internal.p1", c.result, c.args[1]), true
	case family == "cp" && c.lacksGroupSize(rest):
		return c.reshape(name, c.result, append(slices.Clip(c.args), c.f.Zero(ir.I32))...), true
	case (family == "fma" || family == "fmin" || family == "fmax") && c.result.Scalar() == ir.BFloat:
		return c.bfloatArithmetic(name)
	}
	return c.keep(opaqueName(c.site.Name), 0)
}

// A plainRow says that an intrinsic is one operation, and gives the types of its operands and its result.
type plainRow struct {
	op              ir.Op
	operand, result ir.Type
}

// plainNVVM lists the intrinsics that mean exactly what an Op does. An add or a multiply is not among them, because
// it must not be fused; nor is what reads floats, because an Op flushes their subnormals if its function does.
func plainNVVM(name string) (plainRow, bool) {
	stem, suffix, _ := strings.Cut(name, ".")
	if t, signed, ok := integerSuffix(suffix); ok {
		op := integerOp(stem, signed)
		if op == ir.OpCtlz || op == ir.OpCtpop {
			return plainRow{op, t, ir.I32}, true
		}
		return plainRow{op, t, t}, op != ir.OpInvalid
	}
	if from, to, _ := strings.Cut(stem, "2"); suffix == "rn" && (to == "f" || to == "d") {
		t, signed, ok := integerSuffix(from)
		row := plainRow{ir.OpUIToFP, t, ir.Float}
		if signed {
			row.op = ir.OpSIToFP
		}
		if to == "d" {
			row.result = ir.Double
		}
		return row, ok
	}
	switch name {
	case "brev32":
		return plainRow{ir.OpBitReverse, ir.I32, ir.I32}, true
	case "brev64":
		return plainRow{ir.OpBitReverse, ir.I64, ir.I64}, true
	case "bitcast.f2i":
		return plainRow{ir.OpBitcast, ir.Float, ir.I32}, true
	case "bitcast.i2f":
		return plainRow{ir.OpBitcast, ir.I32, ir.Float}, true
	case "bitcast.d2ll":
		return plainRow{ir.OpBitcast, ir.Double, ir.I64}, true
	case "bitcast.ll2d":
		return plainRow{ir.OpBitcast, ir.I64, ir.Double}, true
	case "sqrt.f": // this one does follow its function
		return plainRow{ir.OpSqrt, ir.Float, ir.Float}, true
	}
	op := doubleOp(name)
	return plainRow{op, ir.Double, ir.Double}, op != ir.OpInvalid
}

// integerSuffix reads a C type: short, int or long long, each signed or unsigned.
func integerSuffix(suffix string) (t ir.Type, signed, ok bool) {
	suffix, unsigned := strings.CutPrefix(suffix, "u")
	switch suffix {
	case "s":
		t = ir.I16
	case "i":
		t = ir.I32
	case "ll":
		t = ir.I64
	}
	return t, !unsigned, t != ir.Void
}

func integerOp(stem string, signed bool) ir.Op {
	var ops [2]ir.Op
	switch stem {
	case "mulhi":
		ops = [2]ir.Op{ir.OpSMulHi, ir.OpUMulHi}
	case "min":
		ops = [2]ir.Op{ir.OpSMin, ir.OpUMin}
	case "max":
		ops = [2]ir.Op{ir.OpSMax, ir.OpUMax}
	case "abs":
		ops[0] = ir.OpAbs
	case "clz":
		ops[0] = ir.OpCtlz
	case "popc":
		ops[0] = ir.OpCtpop
	}
	if signed {
		return ops[0]
	}
	return ops[1]
}

func doubleOp(name string) ir.Op {
	switch name {
	case "fma.rn.d":
		return ir.OpFMA
	case "div.rn.d":
		return ir.OpFDiv
	case "sqrt.rn.d":
		return ir.OpSqrt
	case "floor.d":
		return ir.OpFloor
	case "ceil.d":
		return ir.OpCeil
	case "trunc.d":
		return ir.OpFTrunc
	case "round.d": // ties go to even, whatever the name suggests
		return ir.OpRint
	}
	return ir.OpInvalid
}

// plain adds the operation of a row. It takes no flags, as the intrinsics pay no heed to them.
func (c *call) plain(row plainRow) (ir.Value, bool) {
	if c.result != row.result || !c.takes(row.op.Arity(), row.operand) {
		return ir.None, false
	}
	if row.op.IsConversion() {
		return c.Convert(row.op, c.args[0], row.result), true
	}
	return c.Convert(ir.OpTrunc, c.Op(row.op, row.operand, 0, c.args...), row.result), true
}

// renamedNVVM returns the full name that an intrinsic has now, or "" if that is no other.
func renamedNVVM(name string) string {
	switch name {
	case "fabs.f":
		return nvvmPrefix + "fabs.f32"
	case "fabs.ftz.f":
		return nvvmPrefix + "fabs.ftz.f32"
	case "fabs.d":
		return nvvmPrefix + "fabs.f64"
	case "abs.bf16":
		return nvvmPrefix + "fabs.bf16"
	case "abs.bf16x2":
		return nvvmPrefix + "fabs.v2bf16"
	case "ex2.approx.f":
		return nvvmPrefix + "ex2.approx.f32"
	case "ex2.approx.ftz.f":
		return nvvmPrefix + "ex2.approx.ftz.f32"
	case "ex2.approx.f16x2":
		return nvvmPrefix + "ex2.approx.v2f16"
	case "ex2.approx.d", "ex2.approx.f64": // PTX has no instruction for these two
		return "llvm.exp2.f64"
	case "lg2.approx.d":
		return "llvm.log2.f64"
	case "bar.sync", "barrier.n":
		return nvvmPrefix + "barrier.cta.sync.aligned.all"
	case "barrier":
		return nvvmPrefix + "barrier.cta.sync.aligned.count"
	case "barrier.sync":
		return nvvmPrefix + "barrier.cta.sync.all"
	case "barrier.sync.cnt":
		return nvvmPrefix + "barrier.cta.sync.count"
	}
	return ""
}
