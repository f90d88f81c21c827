// Package link joins modules under LLVM's linkage rules, and brings in from libraries what a module reaches.
package link

import (
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// strength orders the globals that share a name. The strongest stands for all.
type strength uint8

const (
	weakDeclaration strength = iota
	declaration
	availableExternally
	linkOnce
	weak
	common
	strong
)

func strengthOf(g *ir.Global) strength {
	switch linkage := g.Linkage(); {
	case linkage == ir.ExternWeak:
		return weakDeclaration
	case !g.IsDefined():
		return declaration
	case linkage == ir.AvailableExternally:
		return availableExternally
	case linkage == ir.LinkOnceAny || linkage == ir.LinkOnceODR:
		return linkOnce
	case linkage == ir.WeakAny || linkage == ir.WeakODR:
		return weak
	case linkage == ir.Common:
		return common
	}
	return strong
}

// isPublic reports whether other modules can name g. An unnamed global has only a number, which means nothing to them.
func isPublic(g *ir.Global) bool {
	return !g.Linkage().IsLocal() && strings.Trim(g.Name(), "0123456789") != ""
}

// public returns the global of m that other modules know as name, or nil.
func public(m *ir.Module, name string) *ir.Global {
	if g := m.Lookup(name); g != nil && isPublic(g) {
		return g
	}
	return nil
}

// addLike declares in m a copy of g, under a variant of its name if that is taken.
func addLike(m *ir.Module, g *ir.Global) *ir.Global {
	added := m.Add(g.Kind(), g.Name(), g.Type(), g.Space())
	copyHeader(added, g)
	return added
}

// copyHeader gives to all of from's but its name and its body.
func copyHeader(to, from *ir.Global) {
	load(from) // which may complete the header, and so must not run meanwhile for another unit
	to.CopyFrom(from)
	to.SetKind(from.Kind())
}

// addPublic is like addLike, but takes the name away from a local global that has it.
func addPublic(m *ir.Module, g *ir.Global) *ir.Global {
	if local := m.Lookup(g.Name()); local != nil {
		m.Rename(local, local.Name()+"."+strconv.Itoa(local.Index()))
	}
	return addLike(m, g)
}

func load(g *ir.Global) *ir.Body {
	body, err := g.Load()
	if err != nil {
		panic(err)
	}
	return body
}

// checkTypes refuses to let chosen stand for other unless they are the same sort of thing.
func checkTypes(layout *datalayout.Layout, chosen, other *ir.Global) {
	if !compatible(layout, chosen, other) {
		panic(diag.AtGlobal(other, "@%s is %s here, but %s at %s",
			other.Name(), describe(other), describe(chosen), place(chosen)))
	}
}

func compatible(layout *datalayout.Layout, chosen, other *ir.Global) bool {
	s, t := chosen.Type(), other.Type()
	switch {
	case isCode(chosen) != isCode(other):
		return false
	case chosen.Space() != other.Space() && other.Space() != 0: // only a generic address can be had from another
		return false
	case s == t || !chosen.IsDefined():
		return true
	case isCode(other):
		lacksPrototype := t.Result() == s.Result() && len(t.Params()) == 0 && t.IsVariadic()
		return !other.IsDefined() && (lacksPrototype || analysis.DiffersByVoid(s, t))
	case other.Linkage() == ir.Common && chosen.Linkage() == ir.Common, !t.IsSized():
		return true
	}
	// An array can be declared without its length, and a front end may shape an aggregate after its initialiser.
	return s.IsAggregate() && t.IsAggregate() && s.IsSized() && (layout.Size(t) == 0 || layout.Size(t) == layout.Size(s))
}

func isCode(g *ir.Global) bool { return g.Type().Kind() == ir.FuncKind }

func describe(g *ir.Global) string {
	text := "a variable of type " + g.Type().String()
	if isCode(g) {
		text = "a function of type " + g.Type().String()
	}
	if g.Space() != 0 {
		text += " in address space " + strconv.Itoa(int(g.Space()))
	}
	return text
}

// place spells where g is declared, for a message that already names it.
func place(g *ir.Global) string {
	source, pos := g.Source()
	return diag.At(source, pos, "").Place()
}
