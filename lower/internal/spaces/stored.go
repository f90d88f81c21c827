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
	f, params := g.Body(), slices.Clone(g.Type().Params())
	isStoredParam := func(v ir.Value) bool {
		return f.Op(v) == ir.OpStore && f.IsPlain(v) && f.Op(f.Arg(v, 1)) == ir.OpParam && params[f.Index(f.Arg(v, 1))].IsAggregate()
	}
	loaded := make([]ir.Value, len(params)) // what stands for each changed parameter
	for v := range f.AllInstrs() {
		if !isStoredParam(v) {
			continue
		}
		param := f.Arg(v, 1)
		i := f.Index(param)
		if loaded[i] == ir.None {
			align := cmp.Or(g.Param(i).StackAlign, u.Layout.Align(params[i]))
			g.SetParam(i, ir.Param{Attrs: ir.ByVal | ir.NoWrite, Pointee: params[i], Align: align, StackAlign: g.Param(i).StackAlign})
			f.SetType(param, ir.Ptr)
			loaded[i] = f.Before(f.First(ir.Entry)).Load(params[i], param, align)
		}
		access, size := ir.Access{Align: f.Align(v), SourceAlign: g.Param(i).Align}, f.Const(ir.I64, u.Layout.Size(params[i]))
		f.Before(v).Memory(ir.OpMemCpy, ir.Void, access, 0, f.Arg(v, 0), param, size)
		f.Remove(v)
	}
	for v := range f.AllInstrs() {
		for j, arg := range f.Args(v) {
			if f.Op(arg) == ir.OpParam && loaded[f.Index(arg)] != ir.None && v != loaded[f.Index(arg)] && f.Op(v) != ir.OpMemCpy {
				f.SetArg(v, j, loaded[f.Index(arg)])
			}
		}
	}
	for i := range params {
		params[i] = f.Type(f.Param(i))
	}
	g.SetType(u.Types.Func(g.Type().Result(), params, g.Type().IsVariadic()))
}
