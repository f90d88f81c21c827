package symbols

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// PlaceGlobals moves generic variables to global memory, and leaves available_externally definitions to their owner.
func PlaceGlobals(u *pass.Unit) {
	u.Module.RemoveFunc(func(g *ir.Global) bool {
		return g.Kind() == ir.Variable && g.Linkage() == ir.Appending && strings.HasPrefix(g.Name(), "llvm.")
	})
	isGeneric := func(g *ir.Global) bool { return g.Kind() == ir.Variable && g.Space() == nvptx.Generic }
	users := usersOf(u, isGeneric)
	for _, g := range u.Module.Globals() {
		if isGeneric(g) {
			g.SetSpace(nvptx.Global)
		}
	}
	u.Each(users, func(_ *pass.Worker, g *ir.Global) { g.Body().Compact() }) // which casts their addresses
	for _, g := range u.Module.Globals() {
		if g.Linkage() == ir.AvailableExternally {
			g.SetBody(nil)
			g.SetLinkage(ir.External)
		}
	}
}

// DefineEmptyObjects gives a weak definition to each extern_weak variable of an empty C++ class, since PTX has no weak
// declarations. clang declares threadIdx and its kin so, defines them nowhere, and passes their addresses as "this".
func DefineEmptyObjects(u *pass.Unit) {
	for _, g := range u.Module.Globals() {
		t := g.Type()
		if g.Linkage() == ir.ExternWeak && g.Space() == nvptx.Global && t.Kind() == ir.StructKind &&
			slices.Equal(t.Fields(), []ir.Type{ir.I8}) {
			g.SetLinkage(ir.WeakAny)
			g.SetBody(ir.NewBody(g))
			g.Body().SetRoot(g.Body().Zero(t))
		}
	}
}

// CheckLibdevice names the flag for the first libdevice function that is left undefined.
func CheckLibdevice(u *pass.Unit) {
	i := slices.IndexFunc(u.Module.Globals(), func(g *ir.Global) bool {
		return g.Kind() == ir.Function && !g.IsDefined() && strings.HasPrefix(g.Name(), "__nv_")
	})
	if i >= 0 {
		g := u.Module.Globals()[i]
		u.Warn(diag.AtGlobal(g, "@%s is not defined, so the driver will not load this PTX", g.Name()).
			WithHint("pass -libdevice, or -link with the path of libdevice.10.bc").
			WithGoHint("put libdevice among Options.Libraries; FindLibdevice gives its path"))
	}
}
