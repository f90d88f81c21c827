package link

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// FollowLayout makes what came from the module m keep to m's data layout. The unit has the layout of its first input,
// with the pointers of the target.
//
// Where the two differ only for addresses, slots and alignments, spellOut turns those into bytes with m's layout. A
// variable or a whole value in memory has no such form, so then all of m gets the unit's layout, with a warning.
func FollowLayout(u *pass.Unit, m *ir.Module, spellOut func(*pass.Worker, *ir.Body)) {
	text, pos := m.Layout()
	if text == "" || text == u.Layout.String() {
		return
	}
	own, err := datalayout.Parse(text)
	if err != nil {
		panic(diag.At(m.Source(), pos, "%v", err))
	}
	c := layoutComparison{own: own, unit: u.Layout, differences: map[ir.Type]ir.Type{}}
	for _, g := range u.Module.Globals() {
		if source, _ := g.Source(); source == m.Source() {
			c.global(g)
		}
	}
	if t := cmp.Or(c.inValues, c.inAddresses); c.inValues != ir.Void || t != ir.Void && c.pointersDiffer {
		const message = "this data layout gives %s another size or offset than the one that is used"
		u.Warn(diag.At(m.Source(), pos, message, nameOf(m, t)).
			WithHint("the first input and the target's pointers make that %q", u.Layout))
		return
	}
	if c.pointersDiffer {
		return
	}
	w := &pass.Worker{Unit: &pass.Unit{Context: u.Context, Module: u.Module, Types: u.Types, Layout: own}}
	for _, f := range c.affected {
		allocateBytes(w, f)
		spellOut(w, f)
	}
}

func nameOf(m *ir.Module, t ir.Type) string {
	named := m.NamedTypes()
	if i := slices.IndexFunc(named, func(n ir.NamedType) bool { return n.Type == t }); i >= 0 {
		return "%" + named[i].Name
	}
	return t.String()
}

// allocateBytes gives each slot a type that has the same size in any layout.
func allocateBytes(w *pass.Worker, f *ir.Body) {
	for v := range f.AllInstrs() {
		if f.Op(v) == ir.OpAlloca {
			t := f.ElemType(v)
			bytes, align := w.Types.Array(w.Layout.Size(t), ir.I8), cmp.Or(f.Align(v), w.Layout.PreferredAlign(t))
			f.Replace(v, f.Before(v).Alloca(f.Type(v), bytes, f.Arg(v, 0), align))
		}
	}
}

// A layoutComparison finds where two layouts differ. Each type in it is the first that was found, or Void.
type layoutComparison struct {
	own, unit   *datalayout.Layout
	differences map[ir.Type]ir.Type // for each struct, what inType gives

	inValues       ir.Type // of a variable, or of what is passed by value, loaded or stored
	inAddresses    ir.Type // of a getelementptr or an alloca
	pointersDiffer bool    // in width, among those that addresses are made of or step over
	affected       []*ir.Body
}

func (c *layoutComparison) global(g *ir.Global) {
	if g.Kind() != ir.Function {
		c.inValues = cmp.Or(c.inValues, c.inType(g.Type()))
		return
	}
	for i := range g.Type().Params() {
		c.inValues = cmp.Or(c.inValues, c.inType(g.Param(i).Pointee))
	}
	if !g.IsDefined() {
		return
	}
	f, isAffected := g.Body(), false
	for v := range f.InstrsOf(ir.OpAlloca, ir.OpGEP, ir.OpLoad, ir.OpStore) {
		switch op := f.Op(v); op {
		case ir.OpAlloca, ir.OpGEP:
			t := c.inType(f.ElemType(v))
			c.inType(f.Type(v).Scalar())
			c.inAddresses, isAffected = cmp.Or(c.inAddresses, t), isAffected || t != ir.Void
		case ir.OpLoad, ir.OpStore:
			t := f.Type(v)
			if op == ir.OpStore {
				t = f.Type(f.Arg(v, 1))
			}
			c.inValues = cmp.Or(c.inValues, c.inType(t))
			isAffected = isAffected || f.Align(v) == 0 && c.own.Align(t) != c.unit.Align(t)
		}
	}
	if isAffected {
		c.affected = append(c.affected, f)
	}
}

// inType returns t or a part of it to which the layouts give different sizes or offsets, or else Void.
func (c *layoutComparison) inType(t ir.Type) ir.Type {
	switch {
	case !t.IsSized():
		return ir.Void
	case t.Kind() == ir.ArrayKind:
		return c.inType(t.Elem())
	case t.Kind() == ir.StructKind:
		if _, known := c.differences[t]; !known {
			c.differences[t] = c.inStruct(t)
		}
		return c.differences[t]
	case c.own.Size(t) == c.unit.Size(t):
		return ir.Void
	}
	c.pointersDiffer = c.pointersDiffer || t.Scalar().IsPointer()
	return t
}

func (c *layoutComparison) inStruct(t ir.Type) (differing ir.Type) {
	for i, field := range t.Fields() {
		if differing = cmp.Or(differing, c.inType(field)); c.own.Offset(t, i) != c.unit.Offset(t, i) {
			differing = cmp.Or(differing, t)
		}
	}
	if c.own.Size(t) != c.unit.Size(t) {
		return cmp.Or(differing, t)
	}
	return differing
}
