// Package symbols rewrites the functions and variables of a module that PTX cannot express as they are: aliases,
// constructors, kernels that are called, printf, addresses of system calls, and tables of shared addresses.
package symbols

import (
	"slices"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

func isKernel(g *ir.Global) bool { return g.Kind() == ir.Function && g.Attrs().Has(ir.Kernel) }

// usersOf returns the definitions that name a global for which wanted is true.
func usersOf(u *pass.Unit, wanted func(*ir.Global) bool) []*ir.Global {
	var users []*ir.Global
	for _, g := range u.Module.Globals() {
		if g.IsDefined() && slices.ContainsFunc(g.Body().Globals(), wanted) {
			users = append(users, g)
		}
	}
	return users
}

func copyFunction(u *pass.Unit, g *ir.Global, name string) *ir.Global {
	twin := u.Module.Add(ir.Function, name, g.Type(), g.Space())
	twin.CopyFrom(g)
	twin.SetBody(g.Body().Clone(twin, nil))
	return twin
}
