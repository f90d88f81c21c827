package symbols

import (
	"slices"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// systemCalls are the functions that the driver supplies. PTX can call them by name, but cannot take their address.
var systemCalls = [...]string{"malloc", "free", "vprintf", "__assertfail"}

// WrapSystemCalls gives whatever needs the address of a system call that of a function which makes the call.
func WrapSystemCalls(u *pass.Unit) {
	for _, name := range systemCalls {
		system := u.Module.Lookup(name)
		if system == nil || system.Kind() != ir.Function || system.IsDefined() {
			continue
		}
		var wrapper *ir.Global
		for _, user := range usersOf(u, func(g *ir.Global) bool { return g == system }) {
			if user.Kind() == ir.Function && !takesAddress(user.Body(), system) {
				continue
			}
			if wrapper == nil {
				wrapper = addWrapper(u, system)
			}
			user.SetBody(user.Body().Clone(user, func(g *ir.Global) *ir.Global {
				if g == system {
					return wrapper
				}
				return g
			}))
		}
	}
}

// takesAddress reports whether f does anything with the function g but call it with its own type.
func takesAddress(f *ir.Body, g *ir.Global) bool {
	var holds func(v ir.Value) bool
	holds = func(v ir.Value) bool {
		return f.Op(v) == ir.OpGlobal && f.Global(v) == g ||
			f.Op(v) == ir.OpAggregate && slices.ContainsFunc(f.Args(v), holds)
	}
	for v := range f.AllInstrs() {
		args := f.Args(v)
		if f.Op(v) == ir.OpCall && f.Site(v).Type == g.Type() {
			args = f.CallArgs(v)
		}
		if slices.ContainsFunc(args, holds) {
			return true
		}
	}
	return false
}

// addWrapper defines a function that calls g. It is weak, so that modules which are linked agree on its address.
func addWrapper(u *pass.Unit, g *ir.Global) *ir.Global {
	wrapper := u.Module.Add(ir.Function, g.Name()+"$address", g.Type(), g.Space())
	wrapper.SetLinkage(ir.WeakODR)
	f := ir.NewBody(wrapper)
	wrapper.SetBody(f)
	var operands []ir.Value
	for i := range f.NumParams() {
		operands = append(operands, f.Param(i))
	}
	b := f.AtEnd(f.NewBlock())
	if result := b.Call(ir.OpCall, &ir.Site{Type: g.Type()}, append(operands, f.Addr(g))...); f.Type(result) == ir.Void {
		b.Op(ir.OpRet, ir.Void, 0)
	} else {
		b.Op(ir.OpRet, ir.Void, 0, result)
	}
	return wrapper
}
