package symbols

import (
	"slices"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// ResolveAliases makes users of an alias use what it names. An exported alias stays only if PTX's .alias can
// express it; otherwise a function is copied under that name.
func ResolveAliases(u *pass.Unit) {
	var aliases []*ir.Global
	for _, g := range u.Module.Globals() {
		if isAlias(g) {
			aliases = append(aliases, g)
		}
	}
	if len(aliases) == 0 {
		return
	}
	for _, alias := range aliasesBottomUp(u, aliases) {
		substituteAliases(alias)
	}
	u.Each(usersOf(u, isAlias), func(_ *pass.Worker, g *ir.Global) { substituteAliases(g) })
	drop := make([]bool, u.Module.NumIndices())
	for _, alias := range aliases {
		drop[alias.Index()] = alias.Linkage().IsLocal() || !exportAlias(u, alias)
	}
	u.Module.RemoveFunc(func(g *ir.Global) bool { return g.Index() < len(drop) && drop[g.Index()] })
}

func isAlias(g *ir.Global) bool { return g.Kind() == ir.Alias }

// aliasesBottomUp puts each alias after the one that it is based on.
func aliasesBottomUp(u *pass.Unit, aliases []*ir.Global) []*ir.Global {
	var order []*ir.Global
	metIn := make([]*ir.Global, u.Module.NumIndices()) // the alias from which the walk started
	for _, start := range aliases {
		mark := len(order)
		for g := start; isAlias(g) && (metIn[g.Index()] == nil || metIn[g.Index()] == start); g = g.Body().Globals()[0] {
			if metIn[g.Index()] == start || len(g.Body().Globals()) != 1 {
				panic(diag.AtGlobal(g, "the alias @%s does not lead to one function or variable", g.Name()))
			}
			metIn[g.Index()], order = start, append(order, g)
		}
		slices.Reverse(order[mark:])
	}
	return order
}

func substituteAliases(user *ir.Global) {
	user.SetBody(user.Body().CloneWith(user, func(dst *ir.Body, g *ir.Global) ir.Value {
		if isAlias(g) {
			return dst.CopyConstant(g.Body(), g.Body().Root())
		}
		return dst.Addr(g)
	}))
}

// exportAlias reports whether the alias itself is still needed for its name.
func exportAlias(u *pass.Unit, alias *ir.Global) bool {
	f := alias.Body()
	target := f.Globals()[0]
	switch isWhole := f.Op(f.Root()) == ir.OpGlobal; {
	case !isWhole || target.Kind() != ir.Function || !target.IsDefined():
		u.Warn(diag.AtGlobal(alias,
			"the name @%s is not exported: PTX has aliases only for functions that the module defines", alias.Name()).
			WithHint("from outside, use @%s", target.Name()))
		return false
	case alias.Linkage() == ir.External && !isKernel(target) && !target.Type().IsVariadic() &&
		(target.Linkage() == ir.External || target.Linkage().IsLocal()):
		return true
	}
	name := alias.Name()
	u.Module.Rename(alias, name+".alias")
	copyFunction(u, target, name).SetLinkage(alias.Linkage())
	return false
}
