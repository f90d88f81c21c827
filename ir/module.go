package ir

import (
	"slices"
	"strconv"

	"github.com/ptxc/ptxc/internal/debuginfo"
)

// A Module is a set of globals. The zero value is an empty module.
type Module struct {
	source     *Source
	triple     string
	triplePos  Pos
	layout     string
	layoutPos  Pos
	asm        string
	flags      []Property
	namedTypes []NamedType
	debugUnits []*debuginfo.Node
	globals    []*Global
	byName     map[string]*Global
	numIndices int
}

// A NamedType is a struct that the input gave a name. Names serve messages only.
type NamedType struct {
	Name string
	Type Type
}

// NewModule returns an empty module that comes from source.
func NewModule(source *Source) *Module { return &Module{source: source} }

// Source returns the input that m came from.
func (m *Module) Source() *Source { return m.source }

// Triple returns the target triple, or "", and where it was given.
func (m *Module) Triple() (string, Pos) { return m.triple, m.triplePos }

// SetTriple changes the target triple.
func (m *Module) SetTriple(triple string, pos Pos) { m.triple, m.triplePos = triple, pos }

// Layout returns the data layout string, or "", and where it was given.
func (m *Module) Layout() (string, Pos) { return m.layout, m.layoutPos }

// SetLayout changes the data layout string.
func (m *Module) SetLayout(layout string, pos Pos) { m.layout, m.layoutPos = layout, pos }

// Asm returns the module-level assembly. Each line ends with a newline.
func (m *Module) Asm() string { return m.asm }

// SetAsm replaces the module-level assembly.
func (m *Module) SetAsm(asm string) { m.asm = asm }

// Flags returns the integer module flags. The caller must not change them.
func (m *Module) Flags() []Property { return m.flags }

// Flag returns the integer module flag with the given key, in decimal.
func (m *Module) Flag(key string) (string, bool) { return property(m.flags, key) }

// SetFlag adds or changes a module flag.
func (m *Module) SetFlag(key, value string) { m.flags = withProperty(m.flags, key, value) }

// NamedTypes returns the structs that the input named. The caller must not change them.
func (m *Module) NamedTypes() []NamedType { return m.namedTypes }

// NameType notes the name of a struct.
func (m *Module) NameType(name string, t Type) {
	m.namedTypes = append(m.namedTypes, NamedType{name, t})
}

// Globals returns the globals in the order in which they were added. The caller must not change the slice.
func (m *Module) Globals() []*Global { return m.globals }

// NumIndices returns the length of a table that is indexed by [Global.Index].
func (m *Module) NumIndices() int { return m.numIndices }

// Lookup returns the global with the given name, or nil.
func (m *Module) Lookup(name string) *Global { return m.byName[name] }

// Add declares an external global. If the name is taken, the global gets a numbered variant of it.
func (m *Module) Add(kind GlobalKind, name string, t Type, space Space) *Global {
	g := &Global{index: m.numIndices, kind: kind, typ: t, space: space, source: m.source}
	m.numIndices++
	m.globals = append(m.globals, g)
	m.claimName(g, name)
	return g
}

// Rename gives g another name, or a numbered variant of it if that is taken.
func (m *Module) Rename(g *Global, name string) {
	delete(m.byName, g.name)
	m.claimName(g, name)
}

func (m *Module) claimName(g *Global, name string) {
	if m.byName == nil {
		m.byName = map[string]*Global{}
	}
	g.name = name
	for n := g.index; m.byName[g.name] != nil; n++ {
		g.name = name + "." + strconv.Itoa(n)
	}
	m.byName[g.name] = g
}

// RemoveFunc removes the globals for which drop is true. Nothing that stays may use them.
func (m *Module) RemoveFunc(drop func(*Global) bool) {
	m.globals = slices.DeleteFunc(m.globals, func(g *Global) bool {
		if !drop(g) {
			return false
		}
		delete(m.byName, g.name)
		return true
	})
}
