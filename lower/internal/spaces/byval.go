package spaces

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// A paramUse says how much a function asks of the memory of a byval parameter. Each includes those before it.
type paramUse uint8

const (
	fixedReads   paramUse = iota // at constant offsets
	indexedReads                 // at any offset from the parameter
	genericReads                 // also through generic pointers: phis, selects, and the parameters of callees
	anyUse
)

type byValLowering struct {
	users *analysis.Users
	seen  []ir.Value     // by Value: the parameter whose walk last met it
	found []paramPointer // the parameter at hand, and then each pointer after its source
}

// A paramPointer is derived from a parameter, and lies offset bytes into it if only constants were added.
type paramPointer struct {
	v      ir.Value
	offset uint64
}

// PlaceByVal returns the pass that decides where each byval parameter lives. It is read in place where PTX allows
// that. Otherwise a kernel copies it to the stack, and a function has ptxas do so. The choice shows as a pair of casts,
// which [Infer] then follows:
//
//	load i32, ptr %s   =>   %home = addrspacecast ptr %s to ptr addrspace(101)
//	                        %p = addrspacecast ptr addrspace(101) %home to ptr
//	                        load i32, ptr %p
func PlaceByVal(target *nvptx.Target) func(*pass.Worker, *ir.Body) {
	return func(w *pass.Worker, f *ir.Body) { placeByVal(w, f, target) }
}

func placeByVal(w *pass.Worker, f *ir.Body, target *nvptx.Target) {
	g, b := f.Owner(), (*byValLowering)(nil)
	var homes []ir.Value // by parameter, for the debug records
	for i := range f.NumParams() {
		param, attrs := f.Param(i), g.Param(i)
		if !attrs.Attrs.Has(ir.ByVal) || f.Type(param).Space() == nvptx.Param || w.Layout.Size(attrs.Pointee) == 0 {
			continue
		}
		if b == nil {
			b = pass.State[byValLowering](w)
			b.users = w.Users(f)
			b.seen = dense.Reset(b.seen, f.NumValues())
		}
		// A debugger can read the parameter of a function only once that is in local memory.
		isForDebugger := w.Level == 0 && f.HasDebugRecords() && !isKernel(g)
		if len(b.users.Of(param)) == 0 && !isForDebugger {
			continue
		}
		at, use := f.Before(f.First(ir.Entry)), b.classify(w, f, param, w.Layout.Size(attrs.Pointee))
		if isForDebugger {
			use = anyUse
		}
		var home ir.Value
		switch {
		case use <= usesAllowedInPlace(target, g, attrs) && f.Type(param) == ir.Ptr:
			home = at.Convert(ir.OpAddrSpaceCast, param, ir.Pointer(nvptx.Param))
		case isKernel(g):
			home = copyToStack(w, at, param, attrs)
		default:
			home = at.Convert(ir.OpAddrSpaceCast, param, ir.Pointer(nvptx.Local))
		}
		ptr := at.Convert(ir.OpAddrSpaceCast, home, f.Type(param))
		replaceIn(f, b.users.Of(param), param, ptr)
		if f.HasDebugRecords() {
			homes = dense.Extend(homes, f.NumParams())
			homes[i] = home
		}
		if use == fixedReads && !isKernel(g) {
			b.hoistOffsets(f, ptr)
		}
	}
	if homes != nil {
		edit.RenameParamsInRecords(f, homes)
	}
}

// hoistOffsets puts the parameter's constant offsets right after ptr. A function can read its parameters only by name,
// and unrolling a loop would merge the copies of an offset into a register.
func (b *byValLowering) hoistOffsets(f *ir.Body, ptr ir.Value) {
	for _, offset := range slices.Backward(b.found[1:]) {
		f.Remove(offset.v) // first, as it may be what follows ptr
		f.Insert(offset.v, ir.Entry, f.Next(ptr))
	}
}

func usesAllowedInPlace(target *nvptx.Target, g *ir.Global, attrs ir.Param) paramUse {
	hasGenericAddress := target.SM >= 70 && target.PTX >= 77
	switch {
	case !isKernel(g):
		return fixedReads
	case attrs.Attrs.Has(ir.GridConstant) && target.Has(70, 77):
		return anyUse
	case hasGenericAddress:
		return genericReads
	}
	return indexedReads
}

func copyToStack(w *pass.Worker, at ir.Builder, param ir.Value, attrs ir.Param) ir.Value {
	f, align := at.Body(), max(attrs.Align, attrs.StackAlign, w.Layout.Align(attrs.Pointee))
	access := ir.Access{Align: align, SourceAlign: align}
	if attrs.StackAlign != 0 {
		access.SourceAlign = attrs.StackAlign
	}
	source := at.Convert(ir.OpAddrSpaceCast, param, ir.Pointer(nvptx.Param))
	slot := at.Alloca(ir.Ptr, attrs.Pointee, f.Const(ir.I32, 1), align)
	at.Memory(ir.OpMemCpy, ir.Void, access, 0, slot, source, f.Const(ir.I64, w.Layout.Size(attrs.Pointee)))
	return slot
}

func replaceIn(f *ir.Body, users []ir.Value, old, with ir.Value) {
	for _, user := range users {
		for i, arg := range f.Args(user) {
			if arg == old {
				f.SetArg(user, i, with)
			}
		}
	}
}

func (b *byValLowering) classify(w *pass.Worker, f *ir.Body, param ir.Value, size uint64) paramUse {
	worst := fixedReads
	b.found = append(b.found[:0], paramPointer{v: param})
	for i := 0; i < len(b.found); i++ {
		ptr := b.found[i]
		for _, user := range b.users.Of(ptr.v) {
			use, derives := useBy(w, f, user, ptr.v)
			next := paramPointer{user, ptr.offset}
			if use == fixedReads && derives {
				step, _ := f.Int(f.Arg(user, 1))
				next.offset += uint64(step)
			}
			if next.offset >= size { // in code that never runs, but ptxas fails on such a name
				use = max(use, indexedReads)
			}
			worst = max(worst, use)
			if derives && b.seen[user] != param {
				b.seen[user], b.found = param, append(b.found, next)
			}
		}
	}
	return worst
}

// useBy returns what user asks of ptr, and whether it is another pointer to the same memory.
func useBy(w *pass.Worker, f *ir.Body, user, ptr ir.Value) (use paramUse, derives bool) {
	const largestUnrolledRead = 256
	switch op := f.Op(user); {
	case op == ir.OpPtrAdd && f.Op(f.Arg(user, 1)) == ir.OpConst:
		return fixedReads, true
	case op == ir.OpPtrAdd && f.Type(user).IsPointer():
		return indexedReads, true
	case op == ir.OpAddrSpaceCast && f.Type(user).Space() == nvptx.Param:
		return indexedReads, false
	case op == ir.OpPhi, op == ir.OpSelect:
		return genericReads, true
	case op == ir.OpICmp:
		return genericReads, false
	case op == ir.OpLoad && w.Layout.Size(f.Type(user)) <= largestUnrolledRead:
		return fixedReads, false
	case op == ir.OpLoad, (op == ir.OpMemCpy || op == ir.OpMemMove) && f.Arg(user, 0) != ptr:
		return indexedReads, false
	case op == ir.OpCall:
		return useByCall(f, user, ptr), false
	}
	return anyUse, false
}

func useByCall(f *ir.Body, call, ptr ir.Value) paramUse {
	worst := fixedReads
	for i, arg := range f.Args(call) {
		switch {
		case arg != ptr, f.Site(call).Param(i).Attrs.Has(ir.ByVal):
		case i < len(f.CallArgs(call)) && analysis.ArgAttrs(f, call, i).Has(ir.NoWrite|ir.NoCapture):
			worst = genericReads
		default:
			return anyUse
		}
	}
	return worst
}
