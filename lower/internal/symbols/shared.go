package symbols

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// CheckSharedMemory returns the pass that warns of each kernel whose shared variables, with those of the functions
// that it names, take more room than the target gives them.
func CheckSharedMemory(target *nvptx.Target) func(*pass.Unit) {
	return func(u *pass.Unit) {
		most := staticSharedLimit(target)
		if sharedSize(u, u.Module.Globals()) <= most {
			return
		}
		seenBy := make([]*ir.Global, u.Module.NumIndices())
		for _, g := range u.Functions() {
			if !isKernel(g) {
				continue
			}
			if size := sharedSize(u, reachedFrom(g, seenBy)); size > most {
				u.Warn(diag.AtGlobal(g, "@%s has %d bytes of static shared memory, and the target allows %d, "+
					"so the driver will not load this PTX", g.Name(), size, most).
					WithHint("use dynamic shared memory, whose size the launch gives"))
			}
		}
	}
}

// staticSharedLimit is the limit that ptxas enforces. Only code for exactly one GPU may use all that it has.
func staticSharedLimit(target *nvptx.Target) uint64 {
	switch {
	case target.Variant != 'a':
		return 48 << 10
	case target.SM >= 120:
		return 99 << 10
	}
	return 227 << 10
}

func sharedSize(u *pass.Unit, globals []*ir.Global) (size uint64) {
	for _, g := range globals {
		if g.Kind() == ir.Variable && g.Space() == nvptx.Shared && g.IsDefined() {
			size += u.Layout.Size(g.Type())
		}
	}
	return size
}

// reachedFrom returns the globals that a kernel reaches, and notes the kernel in seenBy for each.
func reachedFrom(kernel *ir.Global, seenBy []*ir.Global) (reached []*ir.Global) {
	for stack := []*ir.Global{kernel}; len(stack) > 0; {
		g := dense.Pop(&stack)
		if seenBy[g.Index()] == kernel || !g.IsDefined() || g != kernel && isKernel(g) {
			continue
		}
		seenBy[g.Index()], reached = kernel, append(reached, g)
		stack = append(stack, g.Body().Globals()...)
	}
	return reached
}
