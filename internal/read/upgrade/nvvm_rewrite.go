package upgrade

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// reshape adds a call to another NVVM intrinsic, or to the same with other operands.
func (c *call) reshape(name string, result ir.Type, args ...ir.Value) ir.Value {
	return c.Intrinsic(nvvmPrefix+name, result, c.site.Attrs, args...)
}

// barrierReduction upgrades a reduction over the block that took and gave its truth values as integers.
func (c *call) barrierReduction(op string) (ir.Value, bool) {
	if !c.is(ir.I32, ir.I32) {
		return ir.None, false
	}
	result, zero := ir.I1, c.f.Zero(ir.I32)
	if op == "popc" {
		result = ir.I32
	}
	v := c.reshape("barrier.cta.red."+op+".aligned.all", result, zero, c.Cmp(ir.NE, c.args[0], zero))
	return c.Convert(ir.OpZExt, v, ir.I32), true
}

// wideMatch upgrades a match of 64-bit values from when its mask of threads had 64 bits too.
func (c *call) wideMatch(name string) (ir.Value, bool) {
	switch c.result {
	case ir.I64:
		return c.Convert(ir.OpZExt, c.reshape(name, ir.I32, c.args...), ir.I64), true
	case ir.Struct(false, ir.I64, ir.I1):
		v := c.reshape(name, ir.Struct(false, ir.I32, ir.I1), c.args...)
		return c.Build(c.result, c.Convert(ir.OpZExt, c.Extract(v, 0), ir.I64), c.Extract(v, 1)), true
	}
	return c.keep(c.site.Name, 0)
}

func (c *call) rotate(op ir.Op) (ir.Value, bool) {
	if !c.is(ir.I32, ir.I32, ir.I32) && !c.is(ir.I64, ir.I64, ir.I32) {
		return ir.None, false
	}
	return c.Op(op, c.result, 0, c.args[0], c.args[0], c.Convert(ir.OpZExt, c.args[1], c.result)), true
}

func (c *call) castSpace() (ir.Value, bool) {
	if len(c.args) != 1 || !c.argType(0).IsPointer() || !c.result.IsPointer() {
		return ir.None, false
	}
	return c.Convert(ir.OpAddrSpaceCast, c.args[0], c.result), true
}

// globalLoad upgrades ldg and ldu.
func (c *call) globalLoad(flags ir.Flags) (ir.Value, bool) {
	const global = 1
	if len(c.args) != 2 || !c.argType(0).IsPointer() || !c.result.Scalar().IsScalar() {
		return ir.None, false
	}
	align, ok := c.alignment(1)
	if !ok {
		return ir.None, false
	}
	ptr := c.Convert(ir.OpAddrSpaceCast, c.args[0], ir.Pointer(global))
	return c.Memory(ir.OpLoad, c.result, ir.Access{Align: align}, flags, ptr), true
}

// atomic upgrades an intrinsic that stood for a bare atom instruction, which is relaxed and spans the device.
func (c *call) atomic(op ir.RMW, ok bool) (ir.Value, bool) {
	if !ok || len(c.args) != 2 || !c.argType(0).IsPointer() || c.argType(1) != c.result {
		return ir.None, false
	}
	access := ir.Access{Align: uint64(c.result.Bits() / 8), Order: ir.Monotonic, Scope: ir.DeviceScope}
	return c.AtomicRMW(op, c.args[0], c.args[1], access, 0), true
}

// lacksGroupSize reports whether the call is a tensor copy to a cluster from before those gained their last operand.
func (c *call) lacksGroupSize(copyKind string) bool {
	mode, isTensor := strings.CutPrefix(copyKind, "async.bulk.tensor.g2s.")
	return isTensor && !strings.HasPrefix(mode, "cta.") && len(c.args) > 0 && c.argType(len(c.args)-1) == ir.I1
}

func (c *call) bfloatToHalf() (ir.Value, bool) {
	if !c.is(ir.I16, ir.BFloat) {
		return ir.None, false
	}
	half := c.Convert(ir.OpFPTrunc, c.Convert(ir.OpFPExt, c.args[0], ir.Float), ir.Half)
	return c.Convert(ir.OpBitcast, half, ir.I16), true
}

// bfloatArithmetic spells out ftz and sat, which LLVM offers for bfloat though PTX does not.
func (c *call) bfloatArithmetic(name string) (ir.Value, bool) {
	flushes, saturates := strings.Contains(name, ".ftz"), strings.Contains(name, ".sat")
	if !flushes && !saturates || !c.takes(len(c.args), c.result) {
		return c.keep(c.site.Name, 0)
	}
	flush := func(x ir.Value) ir.Value {
		if flushes {
			return c.flushBFloat(x)
		}
		return x
	}
	args := make([]ir.Value, len(c.args))
	for i, arg := range c.args {
		args[i] = flush(arg)
	}
	v := flush(c.reshape(strings.NewReplacer(".ftz", "", ".sat", "").Replace(name), c.result, args...))
	if saturates {
		const one = 0x3F80
		typeName := name[strings.LastIndexByte(name, '.'):]
		v = c.reshape("fmax"+typeName, c.result, v, c.f.Zero(c.result)) // which also turns NaN into 0
		v = c.reshape("fmin"+typeName, c.result, v, c.f.Const(c.result, one))
	}
	return v, true
}

// flushBFloat replaces each subnormal lane of x with a zero of the same sign.
func (c *call) flushBFloat(x ir.Value) ir.Value {
	const sign, exponent = 0x8000, 0x7F80
	bits := c.Convert(ir.OpBitcast, x, c.result.WithScalar(ir.I16))
	isTiny := c.Cmp(ir.EQ, c.BinaryConst(ir.OpAnd, bits, exponent), c.f.Zero(c.f.Type(bits)))
	return c.Convert(ir.OpBitcast, c.Select(isTiny, c.BinaryConst(ir.OpAnd, bits, sign), bits), c.result)
}
