package llir

import (
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"

	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

// instruction returns what stands for the result.
func (c *converter) instruction(b ir.Builder, instr ll.Instruction) ir.Value {
	switch x := instr.(type) {
	case *ll.InstPhi:
		return c.startPhi(b, x)
	case *ll.InstCall:
		return c.call(b, x)
	case *ll.InstAlloca:
		count := c.f.Const(ir.I32, 1)
		if x.NElems != nil {
			count = c.value(x.NElems)
		}
		return b.Alloca(ir.Pointer(c.space(x.AddrSpace, x.Typ)), c.sizedType(x.ElemType), count, c.align(x.Align))
	case *ll.InstLoad:
		access := c.access(x.Atomic, x.Ordering, x.SyncScope, x.Align)
		return b.Memory(ir.OpLoad, c.sizedType(x.ElemType), access, build.When(x.Volatile, ir.Volatile), c.value(x.Src))
	case *ll.InstStore:
		access := c.access(x.Atomic, x.Ordering, x.SyncScope, x.Align)
		return b.Memory(ir.OpStore, ir.Void, access, build.When(x.Volatile, ir.Volatile), c.value(x.Dst), c.value(x.Src))
	case *ll.InstFence:
		return b.Memory(ir.OpFence, ir.Void, c.access(true, x.Ordering, x.SyncScope, 0), 0)
	case *ll.InstAtomicRMW:
		op, access := namesake(c, x.Op, ir.RMWXchg, ir.RMWFMinimum), c.access(true, x.Ordering, x.SyncScope, 0)
		return b.AtomicRMW(op, c.value(x.Dst), c.value(x.X), access, build.When(x.Volatile, ir.Volatile))
	case *ll.InstCmpXchg:
		access := c.access(true, x.SuccessOrdering, x.SyncScope, 0)
		access.FailOrder = namesake(c, x.FailureOrdering, ir.Unordered, ir.SeqCst)
		flags := build.When(x.Volatile, ir.Volatile) | build.When(x.Weak, ir.Weak)
		return b.CmpXchg(c.value(x.Ptr), c.value(x.Cmp), c.value(x.New), access, flags)
	case *ll.InstVAArg:
		return b.Op(ir.OpVAArg, c.sizedType(x.ArgType), 0, c.value(x.ArgList))
	case *ll.InstLandingPad:
		return c.f.Undef(c.sizedType(x.ResultType))
	}
	return c.computation(b, instr)
}

func (c *converter) access(atomic bool, order enum.AtomicOrdering, scope string, align ll.Align) ir.Access {
	access := ir.Access{Align: c.align(align)}
	if !atomic && order == enum.AtomicOrderingNone {
		return access
	}
	var known bool
	if access.Scope, known = upgrade.Scope(scope); !known {
		panic(c.errorf("unknown synchronisation scope %q", scope))
	}
	if order == enum.AtomicOrderingNone {
		panic(c.errorf("an atomic instruction needs an ordering"))
	}
	access.Order = namesake(c, order, ir.Unordered, ir.SeqCst)
	return access
}
