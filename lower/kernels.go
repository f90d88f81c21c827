package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

func isKernel(g *ir.Global) bool { return g.Kind() == ir.Function && g.Attrs().Has(ir.Kernel) }

// redirectKernelCalls gives each kernel that is called a twin that is an ordinary function, as PTX cannot call an entry.
func redirectKernelCalls(u *pass.Unit) {
	twins := map[*ir.Global]*ir.Global{}
	for callers := usersOf(u, isKernel); len(callers) > 0; callers = callers[1:] {
		f := callers[0].Body()
		for v := range f.AllInstrs() {
			kernel := f.Callee(v)
			if kernel == nil || !isKernel(kernel) || !kernel.IsDefined() {
				continue
			}
			if twins[kernel] == nil {
				twin := copyFunction(u, kernel, kernel.Name()+"$body")
				twin.SetLinkage(ir.Internal)
				twin.SetAttrs(twin.Attrs() &^ (ir.Kernel | ir.Used))
				twin.SetProperties(slices.DeleteFunc(slices.Clone(twin.Properties()), isLaunchBound))
				twins[kernel], callers = twin, append(callers, twin)
			}
			f.SetArg(v, f.NumArgs(v)-1, f.Addr(twins[kernel]))
			site := *f.Site(v)
			site.Attrs &^= ir.Kernel
			f.SetSite(v, &site)
		}
	}
}

// isLaunchBound reports whether p holds only for launches of the kernel itself, and not for those of its callers.
func isLaunchBound(p ir.Property) bool { return strings.HasPrefix(p.Key, "nvvm.") }

// addressStoredParams turns a kernel's aggregate parameter into a byval pointer if it is stored whole. The launch is
// the same, but a stack copy of it can then be dropped for reading the parameter in place.
func addressStoredParams(u *pass.Unit) {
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
	g.SetType(ir.Func(g.Type().Result(), params, g.Type().IsVariadic()))
}
