// Package tli says which library functions a target has, and what their prototypes are. It is the compiler's only
// source of that knowledge: a pass may rely on what a function does only if [Library.Called] recognises the call.
package tli

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// A Func is a function whose name and behaviour are standard.
type Func uint8

// The functions that have a constant. [Lookup] also finds the compiler's runtime helpers, such as __umodti3.
const (
	Unknown Func = iota
	Malloc
	Free
	Memcpy
	Memmove
	Memset
	Reflect // __nvvm_reflect

	firstHelper
)

// Lookup returns the function with the given name, or Unknown.
func Lookup(name string) Func {
	rows := table[:firstHelper]
	if strings.HasPrefix(name, "__") { // as all helpers do
		rows = table[:]
	}
	return Func(max(0, slices.IndexFunc(rows, func(r row) bool { return r.name == name })))
}

// String returns the name of the symbol, which for Unknown is empty.
func (fn Func) String() string { return table[fn].name }

// IsHelper reports whether fn is a runtime helper: a compiler may call it for an operation that the target lacks.
func (fn Func) IsHelper() bool { return fn >= firstHelper }

// Type returns the prototype of fn, which must not be Unknown.
func (fn Func) Type(layout *datalayout.Layout) ir.Type {
	params := make([]ir.Type, 0, 4)
	for _, t := range table[fn].params {
		if t == sizeT {
			t = layout.IntPtr(ir.Ptr)
		}
		params = append(params, t)
	}
	return ir.Func(table[fn].result, params, false)
}

// Identify returns the function whose name and prototype g has, or Unknown.
func Identify(g *ir.Global, layout *datalayout.Layout) Func {
	if g.Kind() != ir.Function {
		return Unknown
	}
	if fn := Lookup(g.Name()); fn != Unknown && g.Type() == fn.Type(layout) {
		return fn
	}
	return Unknown
}

// A Library is the set of functions that a target supplies. The zero value has none.
type Library struct{ available uint64 }

// NVPTX returns the library of NVIDIA's GPUs: malloc, free and __nvvm_reflect.
func NVPTX() Library { return Library{1<<Malloc | 1<<Free | 1<<Reflect} }

// Has reports whether the target supplies fn.
func (l Library) Has(fn Func) bool { return l.available>>fn&1 != 0 }

// Called returns the function of l that the instruction v calls, or Unknown. A call is not recognised if its
// prototype is not the standard one, if the callee is the module's own, or if an attribute of the call, the callee
// or the caller turns that knowledge off.
func (l Library) Called(f *ir.Body, v ir.Value, layout *datalayout.Layout) Func {
	callee := f.Callee(v)
	if callee == nil || callee.IsDefined() || f.CallAttrs(v).Has(ir.NoBuiltin) || f.Site(v).Type != callee.Type() {
		return Unknown
	}
	fn := Identify(callee, layout)
	if !l.Has(fn) || slices.ContainsFunc(f.Owner().Properties(), fn.isTurnedOffBy) {
		return Unknown
	}
	return fn
}

func (fn Func) isTurnedOffBy(p ir.Property) bool {
	name, forOne := strings.CutPrefix(p.Key, "no-builtin-")
	return p.Key == "no-builtins" || forOne && name == fn.String()
}
