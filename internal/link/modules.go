package link

import (
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
)

// Modules joins one or more modules into a new one, and does not change them. A single module is returned as it is.
// Any new types get the given owner.
func Modules(types *ir.TypeOwner, mods ...*ir.Module) (linked *ir.Module, err error) {
	if len(mods) == 1 {
		return mods[0], nil
	}
	defer diag.Catch(&err)
	l := &linker{types: types, module: header(mods), symbols: map[string]*symbol{}, copies: map[*ir.Global]*ir.Global{}}
	l.layout = layoutOf(mods)
	for _, m := range mods {
		for _, g := range m.Globals() {
			l.collect(g)
		}
	}
	for _, s := range l.order {
		l.declare(s)
	}
	for _, s := range l.order {
		l.define(s)
	}
	return l.module, nil
}

type linker struct {
	module  *ir.Module
	types   *ir.TypeOwner
	layout  *datalayout.Layout
	symbols map[string]*symbol
	order   []*symbol
	copies  map[*ir.Global]*ir.Global // from each global of the inputs to what stands for it
}

// A symbol is the globals of the inputs that become one.
type symbol struct {
	chosen *ir.Global
	all    []*ir.Global
}

// header returns an empty module with the triple, layout, assembly and flags of mods. The first to give each one wins.
func header(mods []*ir.Module) *ir.Module {
	first := mods[0]
	for _, m := range mods {
		switch want, got := architecture(first), architecture(m); {
		case got == "":
		case want == "":
			first = m
		case got != want:
			_, firstPos := first.Triple()
			_, pos := m.Triple()
			panic(diag.At(m.Source(), pos, "this module is for %s, but the one at %s is for %s",
				got, diag.At(first.Source(), firstPos, "").Place(), want))
		}
	}
	linked := ir.NewModule(first.Source())
	linked.SetTriple(first.Triple())
	linked.SetLayout(first.Layout())
	for _, m := range mods {
		if layout, _ := linked.Layout(); layout == "" {
			layout, _ = m.Layout()
			linked.SetLayout(layout, 0)
		}
		linked.SetAsm(linked.Asm() + m.Asm())
		for _, flag := range m.Flags() {
			if _, given := linked.Flag(flag.Key); !given {
				linked.SetFlag(flag.Key, flag.Value)
			}
		}
		for _, unit := range m.DebugUnits() {
			linked.AddDebugUnit(unit)
		}
		for _, named := range m.NamedTypes() {
			linked.NameType(named.Name, named.Type)
		}
	}
	return linked
}

func architecture(m *ir.Module) string {
	triple, _ := m.Triple()
	arch, _, _ := strings.Cut(triple, "-")
	return arch
}

// layoutOf checks the layouts of mods, and returns the first that is given. It serves to compare sizes.
func layoutOf(mods []*ir.Module) *datalayout.Layout {
	var first *datalayout.Layout
	for _, m := range mods {
		text, pos := m.Layout()
		layout, err := datalayout.Parse(text)
		if err != nil {
			panic(diag.At(m.Source(), pos, "%v", err))
		}
		if first == nil || first.String() == "" {
			first = layout
		}
	}
	return first
}

func (l *linker) collect(g *ir.Global) {
	s := l.symbols[g.Name()]
	if s == nil || !isPublic(g) {
		s = &symbol{chosen: g}
		if l.order = append(l.order, s); isPublic(g) {
			l.symbols[g.Name()] = s
		}
	} else if l.prefers(g, s.chosen) {
		s.chosen = g
	}
	s.all = append(s.all, g)
}

// prefers reports whether g should replace an earlier global of the same name.
func (l *linker) prefers(g, earlier *ir.Global) bool {
	switch mine, theirs := strengthOf(g), strengthOf(earlier); {
	case g.Linkage() == ir.Appending && earlier.Linkage() == ir.Appending:
		return false
	case mine == strong && theirs == strong:
		panic(diag.AtGlobal(g, "@%s is defined twice: here, and at %s", g.Name(), place(earlier)).
			WithHint("make one definition internal or weak, or give that file to -link").
			WithGoHint("make one definition internal or weak, or put that input among Options.Libraries"))
	case mine == common && theirs == common:
		return l.layout.Size(g.Type()) > l.layout.Size(earlier.Type())
	case mine == theirs && !g.IsDefined(): // of two declarations, one may know the address space
		return earlier.Space() == 0 && g.Space() != 0
	default:
		return mine > theirs
	}
}

func (l *linker) declare(s *symbol) {
	add := addLike
	if isPublic(s.chosen) {
		add = addPublic
	}
	linked := add(l.module, s.chosen)
	for _, g := range s.all {
		if l.copies[g] = linked; g.Linkage() != ir.Appending {
			checkTypes(l.layout, s.chosen, g)
		}
		attrs := linked.Attrs() | g.Attrs()&(ir.Used|ir.Kernel)
		attrs &^= ir.UnnamedAddr &^ g.Attrs()
		if !s.chosen.IsDefined() {
			attrs &^= ir.Constant &^ g.Attrs()
		}
		linked.SetAttrs(attrs)
		raiseAlign(l.layout, linked, g)
	}
}

// raiseAlign gives a variable the alignment that the users of other count on.
func raiseAlign(layout *datalayout.Layout, linked, other *ir.Global) {
	has := linked.Align()
	if has == 0 && linked.Type().IsSized() {
		has = layout.Align(linked.Type())
	}
	if linked.Kind() == ir.Variable && other.Align() > has {
		linked.SetAlign(other.Align())
	}
}

func (l *linker) rename(g *ir.Global) *ir.Global { return l.copies[g] }

func (l *linker) define(s *symbol) {
	switch linked := l.copies[s.chosen]; {
	case !s.chosen.IsDefined():
	case s.chosen.Linkage() == ir.Appending && len(s.all) > 1:
		l.concatenate(linked, s)
	default:
		linked.SetBody(load(s.chosen).Clone(linked, l.rename))
	}
}

// concatenate defines linked as the elements of all the appending arrays of s.
func (l *linker) concatenate(linked *ir.Global, s *symbol) {
	f := ir.NewBody(linked)
	var elements []ir.Value
	for _, g := range s.all {
		if !g.IsDefined() {
			continue
		}
		switch t := g.Type(); {
		case t.Kind() != ir.ArrayKind:
			panic(diag.AtGlobal(g, "@%s has appending linkage, so it must be an array", g.Name()))
		case t.Elem() != s.chosen.Type().Elem() || g.Space() != s.chosen.Space():
			panic(diag.AtGlobal(g, "@%s is %s here, and cannot be appended to %s at %s",
				g.Name(), describe(g), describe(s.chosen), place(s.chosen)))
		case uint(t.Len()) > uint(limit.FunctionSize-len(elements)):
			panic(diag.AtGlobal(g, "the appending array @%s has more than %d elements", g.Name(), limit.FunctionSize))
		}
		part := load(g).Clone(linked, l.rename)
		for i := range g.Type().Len() {
			element := part.Member(part.Root(), i)
			if element == ir.None {
				panic(diag.AtGlobal(g, "the appending array @%s must list its elements", g.Name()))
			}
			elements = append(elements, f.CopyConstant(part, element))
		}
	}
	linked.SetType(l.types.Array(uint64(len(elements)), s.chosen.Type().Elem()))
	f.SetRoot(f.Aggregate(linked.Type(), elements...))
	linked.SetBody(f)
}
