package spaces

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// AddressStoredParams turns a kernel's aggregate parameter into a byval pointer if it is stored whole. The launch is
// the same, but a stack copy of it can then be dropped for reading the parameter in place.
func AddressStoredParams(u *pass.Unit) {
	for _, g := range u.Functions() {
		if isKernel(g) && slices.ContainsFunc(g.Type().Params(), ir.Type.IsAggregate) {
			addressParamsOf(u, g)
		}
	}
}

func addressParamsOf(u *pass.Unit, g *ir.Global) {
	f, types := g.Body(), slices.Clone(g.Type().Params())
	var stores []ir.Value
	for v := range f.InstrsOf(ir.OpStore) {
		if f.IsPlain(v) && f.Op(f.Arg(v, 1)) == ir.OpParam && f.Type(f.Arg(v, 1)).IsAggregate() {
			stores = append(stores, v)
		}
	}
	loads := make([]ir.Value, len(types)) // what stands for each changed parameter
	for _, store := range stores {
		param := f.Arg(store, 1)
		if i, t := f.Index(param), f.Type(param); loads[i] == ir.None {
			stack := g.Param(i).StackAlign
			align := cmp.Or(stack, u.Layout.Align(t))
			g.SetParam(i, ir.Param{Attrs: ir.ByVal | ir.NoWrite, Pointee: t, Align: align, StackAlign: stack})
			f.SetType(param, ir.Ptr)
			types[i], loads[i] = ir.Ptr, f.Before(f.First(ir.Entry)).Load(t, param, align)
		}
	}
	substituteParams(f, loads)
	for _, store := range stores {
		load := f.Arg(store, 1)
		access := ir.Access{Align: f.Align(store), SourceAlign: f.Align(load)}
		size := f.Const(ir.I64, u.Layout.Size(f.Type(load)))
		f.Before(store).Memory(ir.OpMemCpy, ir.Void, access, 0, f.Arg(store, 0), f.Arg(load, 0), size)
		f.Remove(store)
	}
	g.SetType(u.Types.Func(g.Type().Result(), types, g.Type().IsVariadic()))
}
