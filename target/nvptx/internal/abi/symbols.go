// Package abi says how a module looks from outside: the names and linkage of its symbols, and how NVIDIA's calling
// convention passes parameters and results.
package abi

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/ptxname"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// A Symbol is what the PTX knows of a global.
type Symbol struct {
	Name         string
	Home         *ir.Global // the one function in which a shared variable is declared
	IsNamed      bool       // by some function or initialiser
	AddressTaken bool       // of a function
	InCycle      bool       // of a variable that is declared ahead of its definition
	FrameSuffix  string     // of a function: ends the name of its stack frame
}

// A Module is a lowered module with its symbols. It does not change while functions are compiled.
type Module struct {
	IR     *ir.Module
	Layout *datalayout.Layout
	Target arch.Target

	// Variables lists each variable after those that its initialiser names, unless it is in a cycle.
	Variables []*ir.Global

	// LocalPrefix starts the names of parameters and labels if a global has a name like theirs.
	LocalPrefix string

	// HasDWARF is set if the PTX is for a debugger.
	HasDWARF bool

	symbols []Symbol // by Global.Index
	tag     string
}

// NewModule names the globals of a module.
func NewModule(module *ir.Module, layout *datalayout.Layout, target arch.Target) *Module {
	m := &Module{IR: module, Layout: layout, Target: target, symbols: make([]Symbol, module.NumIndices())}
	m.collectSymbols()
	m.Variables = m.orderVariables()
	return m
}

// Symbol returns the symbol of g.
func (m *Module) Symbol(g *ir.Global) *Symbol { return &m.symbols[g.Index()] }

// NameOf returns the name of the global with that index.
func (m *Module) NameOf(index uint32) string { return m.symbols[index].Name }

func (m *Module) collectSymbols() {
	module := m.IR
	var taken map[string]bool
	for _, g := range module.Globals() {
		s := &m.symbols[g.Index()]
		if s.Name = ptxname.Of(g.Name()); s.Name != g.Name() {
			for suffix := ptxname.Clash; module.Lookup(s.Name) != nil || taken[s.Name]; suffix = strconv.Itoa(g.Index()) {
				s.Name += suffix
			}
			if taken == nil {
				taken = map[string]bool{}
			}
			taken[s.Name] = true
		}
		if looksLocal(s.Name) {
			m.LocalPrefix = "%"
		}
		if g.IsDefined() {
			m.noteUses(g)
		}
	}
}

func (m *Module) noteUses(user *ir.Global) {
	f, namesFunction := user.Body(), false
	for _, g := range f.Globals() {
		s := &m.symbols[g.Index()]
		s.Home = nil
		if !s.IsNamed && user.Kind() == ir.Function && isPrivateShared(g) {
			s.Home = user
		}
		s.IsNamed = true
		if g.Kind() == ir.Function {
			s.AddressTaken = s.AddressTaken || user.Kind() != ir.Function
			namesFunction = namesFunction || !s.AddressTaken
		}
	}
	if !namesFunction {
		return
	}
	for v := range f.AllInstrs() {
		args := f.Args(v)
		if f.Op(v) == ir.OpCall && DirectCallee(f, v) != nil {
			args = f.CallArgs(v)
		}
		m.noteAddresses(f, args)
	}
}

// isPrivateShared reports whether g is a shared variable that only IR can name, and not inline assembly too.
func isPrivateShared(g *ir.Global) bool {
	return g.Kind() == ir.Variable && g.Space() == arch.Shared && g.Linkage().IsLocal() && !g.Attrs().Has(ir.Used)
}

func (m *Module) noteAddresses(f *ir.Body, values []ir.Value) {
	for _, v := range values {
		switch f.Op(v) {
		case ir.OpGlobal:
			m.Symbol(f.Global(v)).AddressTaken = true
		case ir.OpAggregate:
			m.noteAddresses(f, f.Args(v))
		}
	}
}

// looksLocal reports whether a parameter or a label of ours could hide a global of this name.
func looksLocal(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	switch stem {
	case "param", "retval", "func_retval", "prototype_", "$L__BB", "$L__info_string":
		return stem != name
	}
	return stem == "__local_depot" || strings.HasPrefix(name, debugLabelPrefix) ||
		stem != name && strings.HasSuffix(stem, "_param_")
}

// moduleTag returns a suffix that sets this module's names apart from those of any that it could be linked with.
func (m *Module) moduleTag() string {
	if m.tag == "" {
		hash := fnv.New64a()
		for _, g := range m.IR.Globals() {
			hash.Write(append([]byte(g.Name()), 0))
		}
		m.tag = fmt.Sprintf("$%016X", hash.Sum64())
	}
	return m.tag
}

// Linkage returns the directive that starts a definition or a declaration of g.
func (m *Module) Linkage(g *ir.Global) string {
	switch linkage := g.Linkage(); {
	case !g.IsDefined():
		return ".extern "
	case linkage.IsLocal() && !m.Symbol(g).InCycle:
		return ""
	case linkage == ir.External || linkage.IsLocal():
		return ".visible "
	case linkage == ir.Common && g.Space() == arch.Global:
		return ".common "
	}
	return ".weak "
}
