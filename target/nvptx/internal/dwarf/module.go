// Package dwarf writes the sections from which cuda-gdb learns the types, scopes and variables of the user's program.
// ptxas adds the tables of lines, frames and registers, and turns labels into addresses.
//
// Only what the surviving functions and variables lead to is written, and each compile unit has its own copy of it.
package dwarf

import (
	"slices"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/locate"
)

// A Module is the debug information of a lowered module.
type Module struct {
	*abi.Module
	addressSize int
	fileNumber  func(directory, file string) int
	files       map[*debuginfo.Node]int

	globals []*global
	statics map[*debuginfo.Node][]*global // those that a function or a lexical block declares

	units  []*unit
	byNode map[*debuginfo.Node]*unit
	lists  fragment
}

// New returns nil unless a front end has described some of the module for a debugger.
func New(module *abi.Module, functions []*ir.Global) *Module {
	hasVariables := func(g *ir.Global) bool { return len(g.Debug()) > 0 }
	isDescribed := func(g *ir.Global) bool {
		loc := g.Loc()
		return loc != nil && loc.Scope.Debug != nil && loc.Scope.Debug.Subprogram().Ref(debuginfo.Unit).WantsDWARF()
	}
	if !slices.ContainsFunc(functions, isDescribed) && !slices.ContainsFunc(module.Variables, hasVariables) {
		return nil
	}
	module.HasDWARF = true
	m := &Module{
		Module: module, addressSize: module.Layout.Bits(ir.Ptr) / 8, files: map[*debuginfo.Node]int{},
		statics: map[*debuginfo.Node][]*global{}, byNode: map[*debuginfo.Node]*unit{},
	}
	m.collectGlobals(functions)
	return m
}

// HasStatic reports whether a function or a lexical block declares a global variable. It is safe for concurrent use.
func (m *Module) HasStatic(scope *debuginfo.Node) bool { return m.statics[scope] != nil }

// Sections returns the PTX that describes the module, whose functions are given. Any of those may be nil.
func (m *Module) Sections(functions []*locate.Function, fileNumber func(directory, file string) int) []byte {
	m.fileNumber = fileNumber
	for _, fn := range functions {
		if fn != nil {
			m.unitOf(fn.Scopes[0].Node.Ref(debuginfo.Unit)).function(fn)
		}
	}
	for _, g := range m.globals {
		if g.isInModule || m.byNode[g.unit] != nil {
			u := m.unitOf(g.unit)
			u.global(u.contextOf(g.node), g)
		}
	}
	c := encoder{codes: map[string]uint64{}}
	for _, u := range m.units {
		u.finish()
		c.unit(u.root, m.addressSize)
	}
	c.abbrev.byte(0)
	const charsPerByte = 4
	out := make([]byte, 0, charsPerByte*(len(c.info.bytes)+len(m.lists.bytes)))
	out = c.abbrev.appendSection(m.lists.appendSection(out, ".debug_loc"), ".debug_abbrev")
	return c.info.appendSection(out, ".debug_info")
}

// A unit is a compile unit whose entries are being made.
type unit struct {
	*Module
	node    *debuginfo.Node
	root    *entry
	entries map[*debuginfo.Node]*entry
	pending []*debuginfo.Node // those whose entries have a place, but no attributes yet
}

func (m *Module) unitOf(node *debuginfo.Node) *unit {
	if u := m.byNode[node]; u != nil {
		return u
	}
	root, file := &entry{tag: tagCompileUnit}, node.Ref(debuginfo.InFile)
	root.text(attrProducer, node.Text(debuginfo.Producer))
	root.number(attrLanguage, node.Number(debuginfo.Language))
	root.text(attrName, file.Text(debuginfo.Filename))
	root.add(attrStmtList, formData4).symbol(".debug_line", 4)
	root.text(attrCompDir, file.Text(debuginfo.Directory))
	root.add(attrLowPC, formAddr).zeros(m.addressSize) // lists of locations count from here
	u := &unit{Module: m, node: node, root: root, entries: map[*debuginfo.Node]*entry{}}
	m.units, m.byNode[node] = append(m.units, u), u
	return u
}

// finish describes all that the entries so far lead to, and what the front end asked to have kept.
func (u *unit) finish() {
	for _, kept := range slices.Concat(u.node.List(debuginfo.Enums), u.node.List(debuginfo.RetainedTypes)) {
		if kept.Kind != debuginfo.Subprogram {
			u.entryOf(kept)
		}
	}
	for i := 0; i < len(u.pending); i++ {
		u.describe(u.entries[u.pending[i]], u.pending[i])
	}
}

// entryOf returns the entry of a type, a namespace, or a function apart from its code. The rest of it comes later,
// since the graph is deep and has cycles.
func (u *unit) entryOf(node *debuginfo.Node) *entry {
	if known := u.entries[node]; known != nil || node == nil {
		return known
	}
	chain := []*debuginfo.Node{node}
	outer := containerOf(node)
	for ; outer != nil && u.entries[outer] == nil; outer = containerOf(outer) {
		chain = append(chain, outer)
	}
	e := u.root
	if outer != nil {
		e = u.entries[outer]
	}
	for _, n := range slices.Backward(chain) {
		e = e.child(tagOf(n))
		u.entries[n], u.pending = e, append(u.pending, n)
	}
	return e
}

// containerOf returns the namespace or the type that qualifies the name of a node, or nil. A type that is local to a
// function goes at the top, as the function may have any number of entries.
func containerOf(node *debuginfo.Node) *debuginfo.Node {
	scope := node.Ref(debuginfo.Scope)
	if scope == nil || node.Ref(debuginfo.Declaration) != nil { // which has the qualified name
		return nil
	}
	switch scope.Kind {
	case debuginfo.Namespace, debuginfo.Module, debuginfo.CompositeType:
		return scope
	}
	return nil
}

func (u *unit) contextOf(node *debuginfo.Node) *entry {
	if container := containerOf(node); container != nil {
		return u.entryOf(container)
	}
	return u.root
}

// declared adds the name of a node, and where it is in the source.
func (u *unit) declared(e *entry, node *debuginfo.Node) {
	e.text(attrName, node.Text(debuginfo.Name))
	if file, line := node.Ref(debuginfo.InFile), node.Number(debuginfo.Line); file != nil && line != 0 {
		if u.files[file] == 0 {
			u.files[file] = u.fileNumber(file.Text(debuginfo.Directory), file.Text(debuginfo.Filename))
		}
		e.number(attrDeclFile, uint64(u.files[file]))
		e.number(attrDeclLine, line)
	}
}
