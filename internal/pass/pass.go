// Package pass runs tables of passes over a module: functions in parallel, with timing, dumps and verification.
package pass

import (
	"context"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// A Pass has either Func or Module set. It reports bad input by panicking with a *diag.Diagnostic.
type Pass struct {
	Name   string
	Level  int                     // the lowest -O level at which it runs
	Func   func(*Worker, *ir.Body) // changes one function, and reads no other function's body
	Module func(*Unit)
}

// A Unit is one compilation.
type Unit struct {
	Context context.Context
	Module  *ir.Module
	Layout  *datalayout.Layout
	Spaces  analysis.Spaces // what the target's address spaces mean; nil if nothing
	Level   int
	Jobs    int
	Observer

	Imported map[*ir.Global]*ir.Global // the module's copy of each routine that link.Import brought in

	warnings warnings
	workers  []*Worker
	current  string // the module pass that is running
}

// A Worker is one goroutine's share of a unit.
type Worker struct {
	*Unit
	CFG ir.CFG // scratch: a pass that wants it calls Compute first

	states  []any
	current string // the function pass that is running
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
