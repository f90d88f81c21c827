package upgrade

import "github.com/ptxc/ptxc/ir"

// hint folds an intrinsic that only informs an optimiser or a debugger.
func (c *call) hint(name string) (v ir.Value, isHint, ok bool) {
	switch name {
	case "lifetime.start", "lifetime.end", "dbg.value", "dbg.declare", "dbg.label", "dbg.assign", "dbg.addr",
		"assume", "invariant.end", "experimental.noalias.scope.decl", "sideeffect", "donothing", "var.annotation",
		"codeview.annotation", "fake.use", "pseudoprobe", "prefetch", "va_end":
		return ir.None, true, c.result == ir.Void
	case "expect", "expect.with.probability", "annotation", "ptr.annotation", "ssa.copy", "threadlocal.address",
		"launder.invariant.group", "strip.invariant.group", "invariant.group.barrier":
		if len(c.args) == 0 || c.argType(0) != c.result {
			return ir.None, true, false
		}
		return c.args[0], true, true
	case "invariant.start":
		return c.f.Undef(c.result), true, c.result.IsPointer()
	case "is.constant":
		if len(c.args) != 1 || c.result != ir.I1 {
			return ir.None, true, false
		}
		op := c.f.Op(c.args[0])
		return c.f.Bool(op == ir.OpConst || op == ir.OpZero), true, true
	case "allow.runtime.check", "allow.ubsan.check", "experimental.widenable.condition":
		return c.f.Bool(true), true, c.result == ir.I1
	case "objectsize":
		v, ok = c.unknownSize()
		return v, true, ok
	}
	return ir.None, false, false
}

// unknownSize gives the answer of llvm.objectsize that is always allowed: no lower bound, or no upper bound.
func (c *call) unknownSize() (ir.Value, bool) {
	if len(c.args) < 2 || !c.result.IsInt() {
		return ir.None, false
	}
	wantsMinimum, ok := c.f.Uint(c.args[1])
	if wantsMinimum != 0 {
		return c.f.Zero(c.result), ok
	}
	return c.f.SignedConst(c.result, -1), ok
}
