package link

import (
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// Exporting is [Needed], but it also takes the named globals from the libraries if need be, and then makes every other
// definition internal, apart from the variables that the host may look up.
func Exporting(u *pass.Unit, names []string, libs ...*ir.Module) {
	n := newNeeds(u, libs)
	exported := map[*ir.Global]bool{}
	for _, name := range names {
		exported[n.require(name)] = true
	}
	n.copyAll()
	for _, g := range u.Module.Globals() {
		switch {
		case !g.IsDefined() || g.Linkage() == ir.Appending:
		case exported[g]:
			g.SetAttrs(g.Attrs() | ir.Used) // or a linkonce one might go
		case !isForHost(g):
			makeInternal(g)
		}
	}
}

// require returns the unit's global of that name, and arranges for it to be defined.
func (n *needs) require(name string) *ir.Global {
	g := public(n.Module, name)
	for i := 0; g == nil && i < len(n.libs); i++ {
		if theirs := public(n.libs[i], name); theirs != nil {
			g = n.bind(theirs)
		}
	}
	if g == nil || !n.definition(g).IsDefined() {
		panic(diag.At(nil, 0, "%q is to be exported, but no input or library defines it", name))
	}
	n.supply(g)
	return g
}
