package intrinsic

import (
	"strconv"
	"sync"

	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/ir"
)

// Facts that hold at a place in a function are calls, so a pass that does not know them keeps them where they are.
// Each has one form, whichever version of LLVM wrote it:
//
//	LifetimeStart, LifetimeEnd   one operand: an alloca itself, or undef once that is gone
//	Assume                       one operand, which is true here
//	AssumePointer                one operand, which the Pointer of the call's metadata describes
//	DeclareScope                 no operand; the Scopes of the call's metadata are the one scope that starts here

const (
	marksMemory = ir.ArgMemOnly | ir.WillReturn
	marksPlace  = ir.Pure | ir.SideEffect
)

// factSites holds, by ID, the site that all facts about generic pointers share.
var factSites = sync.OnceValue(func() (sites [DeclareScope + 1]*ir.Site) {
	for id := LifetimeStart; id <= DeclareScope; id++ {
		sites[id] = newFactSite(id, ir.Ptr)
	}
	return sites
})

func newFactSite(id ID, pointer ir.Type) *ir.Site {
	site, params := new(ir.Site), []ir.Type{pointer}
	suffix := ".p" + strconv.Itoa(int(pointer.Space()))
	switch id {
	case LifetimeStart:
		site.Name, site.Params = "llvm.lifetime.start"+suffix, []ir.Param{{Attrs: ir.NoCapture}}
	case LifetimeEnd:
		site.Name, site.Params = "llvm.lifetime.end"+suffix, []ir.Param{{Attrs: ir.NoCapture}}
	case Assume:
		site.Name, params = "llvm.assume", []ir.Type{ir.I1}
	case AssumePointer:
		site.Name, site.Params = "llvm.assume.pointer", []ir.Param{{Attrs: ir.NoCapture | ir.NoRead | ir.NoWrite}}
	case DeclareScope:
		site.Name, params = "llvm.experimental.noalias.scope.decl", nil
	}
	site.Type = ir.Func(ir.Void, params, false)
	Describe(site, Lookup(site.Name))
	return site
}

// FactSite returns the site of a fact whose operand has the given type.
func FactSite(id ID, operand ir.Type) *ir.Site {
	if operand.IsPointer() && operand != ir.Ptr {
		return newFactSite(id, operand)
	}
	return factSites()[id]
}

// AddFact adds a LifetimeStart, a LifetimeEnd or an Assume.
func AddFact(b ir.Builder, id ID, operand ir.Value) ir.Value {
	return b.Call(ir.OpIntrinsic, FactSite(id, b.Body().Type(operand)), operand)
}

// AddPointerFact adds an AssumePointer.
func AddPointerFact(b ir.Builder, pointer ir.Value, fact irmeta.Pointer) ir.Value {
	v := AddFact(b, AssumePointer, pointer)
	b.Body().SetMeta(v, &irmeta.Instr{Pointer: fact})
	return v
}

// AddScopeDeclaration adds a DeclareScope.
func AddScopeDeclaration(b ir.Builder, scope *irmeta.Scope) ir.Value {
	v := b.Call(ir.OpIntrinsic, FactSite(DeclareScope, ir.Void))
	b.Body().SetMeta(v, &irmeta.Instr{Scopes: []*irmeta.Scope{scope}})
	return v
}
