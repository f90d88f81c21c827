package link

import (
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// CheckLayout warns if something that came from the module m has a type in memory that m's data layout gives another
// size or offset than the unit's. The unit has the layout of its first input, with the pointers of the target.
func CheckLayout(u *pass.Unit, m *ir.Module) {
	text, pos := m.Layout()
	if text == "" || text == u.Layout.String() {
		return
	}
	own, err := datalayout.Parse(text)
	if err != nil {
		panic(diag.At(m.Source(), pos, "%v", err))
	}
	c := layoutComparison{own: own, target: u.Layout, agreed: map[ir.Type]bool{}}
	for _, g := range u.Module.Globals() {
		if source, _ := g.Source(); source != m.Source() {
			continue
		}
		t := c.inGlobal(g)
		if t == ir.Void {
			continue
		}
		name, named := t.String(), m.NamedTypes()
		if i := slices.IndexFunc(named, func(n ir.NamedType) bool { return n.Type == t }); i >= 0 {
			name = "%" + named[i].Name
		}
		u.Warn(diag.At(m.Source(), pos, "this data layout gives %s another size or offset than the one that is used", name).
			WithHint("the first input and the target's pointers make that %q", u.Layout))
		return
	}
}

// A layoutComparison's methods return a type on which the layouts differ, or Void.
type layoutComparison struct {
	own, target *datalayout.Layout
	agreed      map[ir.Type]bool
}

func (c *layoutComparison) inGlobal(g *ir.Global) ir.Type {
	if g.Kind() != ir.Function {
		return c.inType(g.Type())
	}
	for i := range g.Type().Params() {
		if t := c.inType(g.Param(i).Pointee); t != ir.Void {
			return t
		}
	}
	if !g.IsDefined() {
		return ir.Void
	}
	f := g.Body()
	for v := range f.AllInstrs() {
		t := ir.Void
		switch f.Op(v) {
		case ir.OpAlloca, ir.OpGEP:
			t = c.inType(f.ElemType(v))
		case ir.OpLoad:
			t = c.inType(f.Type(v))
		case ir.OpStore:
			t = c.inType(f.Type(f.Arg(v, 1)))
		}
		if t != ir.Void {
			return t
		}
	}
	return ir.Void
}

func (c *layoutComparison) inType(t ir.Type) ir.Type {
	if !t.IsSized() || t.IsAggregate() && c.agreed[t] {
		return ir.Void
	}
	if t.Kind() == ir.ArrayKind {
		return c.inType(t.Elem())
	}
	if t.Kind() == ir.StructKind {
		for i, field := range t.Fields() {
			if differing := c.inType(field); differing != ir.Void {
				return differing
			}
			if c.own.Offset(t, i) != c.target.Offset(t, i) {
				return t
			}
		}
		c.agreed[t] = true
	}
	if c.own.Size(t) != c.target.Size(t) {
		return t
	}
	return ir.Void
}
