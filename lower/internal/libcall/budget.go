package libcall

import (
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// These bound the instructions that inlining routines may add. Code of such a size has long left the GPU's instruction
// cache, so a call costs less than another copy.
const (
	functionBudget = 1 << 15 // for the copies of one routine in one function
	moduleBudget   = 1 << 20
)

// limitInlining keeps the calls to a routine as calls where its copies would exceed a budget. The routines are the
// globals from the index firstRoutine on.
func limitInlining(u *pass.Unit, callers []*ir.Global, firstRoutine int) {
	inlinedCallee := func(f *ir.Body, v ir.Value) *ir.Global {
		if g := f.Callee(v); g != nil && g.Index() >= firstRoutine && g.Attrs().Has(ir.AlwaysInline) {
			return g
		}
		return nil
	}
	sizes := make([]int, u.Module.NumIndices()-firstRoutine)
	var sizeOf func(routine *ir.Global) int
	sizeOf = func(routine *ir.Global) int {
		size := &sizes[routine.Index()-firstRoutine]
		if *size == 0 {
			for v := range routine.Body().AllInstrs() {
				if *size++; inlinedCallee(routine.Body(), v) != nil {
					*size += sizeOf(routine.Body().Callee(v))
				}
			}
		}
		return *size
	}

	total, growth := 0, make([]int, len(sizes))
	for _, caller := range callers {
		f := caller.Body()
		clear(growth)
		for v := range f.AllInstrs() {
			if routine := inlinedCallee(f, v); routine != nil {
				growth[routine.Index()-firstRoutine] += sizeOf(routine)
			}
		}
		for v := range f.AllInstrs() {
			routine := inlinedCallee(f, v)
			switch {
			case routine == nil:
			case growth[routine.Index()-firstRoutine] <= functionBudget && total < moduleBudget:
				total += sizeOf(routine)
			default:
				site := *f.Site(v)
				site.Attrs |= ir.NoInline
				f.SetSite(v, &site)
			}
		}
	}
}
