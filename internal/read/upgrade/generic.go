package upgrade

import (
	"strings"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
)

const computes = ir.Pure | ir.Speculatable

// generic upgrades a target-independent intrinsic.
func (c *call) generic(row *intrinsic.Info) (ir.Value, bool) {
	if !c.modernise(row) {
		return ir.None, false
	}
	switch {
	case row.ID == intrinsic.Operation:
		return intrinsic.Call(c.Builder, c.site, c.flags, c.args)
	case row.ID == intrinsic.Unknown:
		return c.keep(currentName(opaqueName(c.site.Name)), 0)
	case row.ID == intrinsic.Trap: // the reason that llvm.ubsantrap gives has nowhere to go
		return c.Intrinsic("llvm.trap", ir.Void, row.Attrs), c.result == ir.Void
	case row.ID.IsKept():
		return c.keep(opaqueName(c.site.Name), 0)
	case !row.Signature.Accepts(c.f, c.result, c.args):
		return ir.None, false
	}
	return c.plainIR(row)
}

// modernise gives a call from an older LLVM the operands that it has in LLVM 22.
func (c *call) modernise(row *intrinsic.Info) bool {
	switch n := len(c.args); {
	case row.ID == intrinsic.BulkMemory && n == 5: // before LLVM 7, one operand gave both alignments
		return c.moveAlignment(3, 0, 1)
	case row.ID == intrinsic.MaskedLoad && n == 4:
		return c.moveAlignment(1, 0)
	case row.ID == intrinsic.MaskedStore && n == 4:
		return c.moveAlignment(2, 1)
	case (row.ID == intrinsic.LifetimeStart || row.ID == intrinsic.LifetimeEnd) && n == 2:
		c.args = c.args[1:] // the size, which never narrowed what was marked
	}
	return true
}

// currentName returns the name of an intrinsic that may since have left llvm.experimental.
func currentName(name string) string {
	rest, wasExperimental := strings.CutPrefix(name, "llvm.experimental.")
	if !wasExperimental || !strings.HasPrefix(rest, "vector.") && !strings.HasPrefix(rest, "stepvector") {
		return name
	}
	rest = strings.Replace(rest, "reduce.v2.", "reduce.", 1)
	if base := baseName(rest); strings.HasPrefix(base, "vector.reduce.") && base != rest {
		rest = base + rest[strings.LastIndexByte(rest, '.'):] // the result was once mangled too
	}
	return intrinsic.Prefix + rest
}

// plainIR adds what stands for a call that has its row's signature, and that is not kept as it is.
func (c *call) plainIR(row *intrinsic.Info) (ir.Value, bool) {
	switch row.ID {
	case intrinsic.BulkMemory:
		return c.bulkMemory(row.Op)
	case intrinsic.Identity:
		return c.args[0], true
	case intrinsic.Null:
		return c.f.Zero(c.result), true
	case intrinsic.True:
		return c.f.Bool(true), true
	case intrinsic.Undefined:
		return c.f.Undef(c.result), c.result.IsPointer() || c.result == ir.Token
	case intrinsic.IsConstant:
		op := c.f.Op(c.args[0])
		return c.f.Bool(op == ir.OpConst || op == ir.OpZero), true
	case intrinsic.ObjectSize:
		return c.unknownSize(), true
	case intrinsic.ToHalfBits:
		return c.toHalfBits()
	case intrinsic.FromHalfBits:
		return c.fromHalfBits()
	case intrinsic.CheckedLoad:
		return c.checkedLoad()
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		return intrinsic.AddFact(c.Builder, row.ID, c.args[0]), true
	case intrinsic.Assume:
		if bit, _ := c.f.Uint(c.args[0]); bit == 0 { // true is there only to carry bundles
			intrinsic.AddFact(c.Builder, row.ID, c.args[0])
		}
	}
	return ir.None, true // what only metadata operands say is for the reader to add
}

// unknownSize gives the answer of llvm.objectsize that is always allowed: no lower bound, or no upper bound.
func (c *call) unknownSize() ir.Value {
	if wantsMinimum := !c.f.IsZero(c.args[1]); wantsMinimum {
		return c.f.Zero(c.result)
	}
	return c.f.SignedConst(c.result, -1)
}

// checkedLoad loads an entry of a virtual table, whose type test holds like any other.
func (c *call) checkedLoad() (ir.Value, bool) {
	if c.result != ir.Struct(false, ir.Ptr, ir.I1) {
		return ir.None, false
	}
	entry := c.Load(ir.Ptr, c.GEP(ir.I8, 0, c.args[0], c.args[1]), 0)
	return c.Build(c.result, entry, c.f.Bool(true)), true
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
