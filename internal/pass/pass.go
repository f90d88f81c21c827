// Package pass runs tables of passes over a module: functions in parallel, with timing, dumps and verification.
package pass

import (
	"context"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// A Pass is one row of a pipeline. It has one of Func, Try and Module, and reports bad input by panicking with a
// *diag.Diagnostic.
type Pass struct {
	Name  string
	Level int // the lowest -O level at which it runs

	// Func changes one function, and reads no other function's body.
	Func func(*Worker, *ir.Body)

	// Try is like Func, but reports whether it changed anything. If so, the passes of Then follow, and the function
	// goes back to the first row of its table, at most Restarts times for this row. Only Steps may restart.
	Try      func(*Worker, *ir.Body) bool
	Then     []Pass
	Restarts uint8

	// Module sees the whole module. Steps are the rows that it gives to [Worker.Run], if any.
	Module func(*Unit)
	Steps  []Pass
}

// Names returns the names of all the passes that a table may run, each once.
func Names(passes []Pass) []string {
	var names []string
	for _, p := range passes {
		for _, name := range slices.Concat([]string{p.Name}, Names(p.Steps), Names(p.Then)) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// A Unit is one compilation.
type Unit struct {
	Context context.Context
	Module  *ir.Module
	Types   *ir.TypeOwner // for the types that depend on the input, so that they go with the compilation
	Layout  *datalayout.Layout
	Spaces  analysis.Spaces // what the target's address spaces mean; nil if nothing
	Level   int
	Jobs    int
	Reflect map[string]int // the user's answers to what libraries ask about the target
	Observer

	Imported map[*ir.Global]*ir.Global // the module's copy of each routine that link.Import brought in

	warnings warnings
	workers  []*Worker
	current  string // the module pass that is running
}

// A Worker is one goroutine's share of a unit.
type Worker struct {
	*Unit
	analysis.Cache

	states  []any
	current string // the function pass that is running
}

// Alias returns the alias analysis of f.
func (w *Worker) Alias(f *ir.Body) *analysis.Alias { return w.AliasFor(f, w.Layout, w.Spaces) }

// MemorySSA returns the memory SSA of f.
func (w *Worker) MemorySSA(f *ir.Body) *analysis.MemorySSA {
	return w.MemorySSAFor(f, w.Layout, w.Spaces)
}

// Evolution returns the scalar evolution of f.
func (w *Worker) Evolution(f *ir.Body) analysis.Evolution {
	return analysis.NewEvolution(f, w.Layout, w.Loops(f))
}

// State returns the worker's one T, so that a pass can keep its tables from one function to the next.
func State[T any](w *Worker) *T {
	for _, state := range w.states {
		if found, ok := state.(*T); ok {
			return found
		}
	}
	fresh := new(T)
	w.states = append(w.states, fresh)
	return fresh
}

// Functions returns the functions that have a body.
func (u *Unit) Functions() []*ir.Global {
	var functions []*ir.Global
	for _, g := range u.Module.Globals() {
		if g.Kind() == ir.Function && g.IsDefined() {
			functions = append(functions, g)
		}
	}
	return functions
}

// Offset returns the address n bytes after ptr.
func (u *Unit) Offset(b ir.Builder, ptr ir.Value, n int64) ir.Value {
	f := b.Body()
	return b.PtrAdd(ptr, f.SignedConst(u.Layout.IntPtr(f.Type(ptr)), n), ir.InBounds)
}

// Warn reports d as a warning. It is safe for concurrent use.
func (u *Unit) Warn(d *diag.Diagnostic) { u.warnings.add(d.WithSeverity(diag.Warning)) }
