package upgrade

import "github.com/ptxc/ptxc/ir"

// Attr returns what an attribute or a calling convention means, which is 0 if it does not bear on compilation.
// The string attribute "nvvm.grid_constant" counts as a keyword.
func Attr(keyword string) ir.Attr {
	switch keyword {
	case "ptx_kernel":
		return ir.Kernel
	case "alwaysinline":
		return ir.AlwaysInline
	case "inlinehint":
		return ir.InlineHint
	case "noinline":
		return ir.NoInline
	case "optnone":
		return ir.OptNone
	case "cold":
		return ir.Cold
	case "convergent":
		return ir.Convergent
	case "noduplicate":
		return ir.NoDuplicate
	case "noreturn":
		return ir.NoReturn
	case "willreturn":
		return ir.WillReturn
	case "nobuiltin":
		return ir.NoBuiltin
	case "speculatable":
		return ir.Speculatable
	case "strictfp":
		return ir.StrictFP
	case "argmemonly":
		return ir.ArgMemOnly
	case "readnone":
		return ir.NoRead | ir.NoWrite
	case "readonly":
		return ir.NoWrite
	case "writeonly":
		return ir.NoRead
	case "zeroext":
		return ir.ZExt
	case "signext":
		return ir.SExt
	case "noalias":
		return ir.NoAlias
	case "nocapture":
		return ir.NoCapture
	case "byval":
		return ir.ByVal
	case "nvvm.grid_constant":
		return ir.GridConstant
	}
	return 0
}

// Scope returns the scope with the name in syncscope("name").
func Scope(name string) (ir.Scope, bool) {
	for scope := ir.SystemScope; scope <= ir.DeviceScope; scope++ {
		if scope.String() == name {
			return scope, true
		}
	}
	return ir.SystemScope, false
}

// LoopHint adds one entry of a loop's metadata, such as "llvm.loop.unroll.count" and its number, to the request
// that the entries before it made. A ban outranks a count, which outranks full unrolling, which outranks a permit.
func LoopHint(prev ir.Unroll, name string, count uint64) ir.Unroll {
	switch {
	case prev == ir.UnrollNever || name == "llvm.loop.unroll.disable":
		return ir.UnrollNever
	case name == "llvm.loop.unroll.count" && count > 0:
		return ir.Unroll(min(count, uint64(ir.UnrollEnable-1)))
	case name == "llvm.loop.unroll.full" && (prev == ir.UnrollDefault || prev == ir.UnrollEnable):
		return ir.UnrollFull
	case name == "llvm.loop.unroll.enable" && prev == ir.UnrollDefault:
		return ir.UnrollEnable
	}
	return prev
}
