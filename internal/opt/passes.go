// Package opt holds the passes that improve IR for any GPU, and the order in which they run.
package opt

import (
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/tli"
)

// Passes returns the optimiser's table for a target that has the functions of lib. Its input is in canonical form.
func Passes(lib tli.Library) []pass.Pass {
	return []pass.Pass{
		{Name: "always-inline", Module: InlineAlways}, // first, as its arguments may decide the callee's branches

		{Name: "split-allocas", Level: 2, Func: SplitAllocas}, // local memory is slow, and hides values from every other pass
		{Name: "propagate", Func: PropagateConstants},         // code meant for other GPUs may not compile for this one
		{Name: "simplify", Level: 2, Func: Simplify},          // folds offsets, and the casts that splitting leaves
		{Name: "simplify-cfg", Level: 2, Func: SimplifyCFG},   // longer blocks give the vectoriser more to merge
		{Name: "cse", Level: 2, Func: MergeCommon},            // addresses that share a base must name the same value

		{Name: "optimize", Level: 3, Module: func(u *pass.Unit) { optimize(u, lib) }}, // see optimizer.steps
		{Name: "dead-globals", Level: 3, Module: RemoveDeadGlobals},                   // an inlined function may hold the only write to a variable
		{Name: "freeze-globals", Level: 3, Module: freezeGlobals},
		{Name: "simplify", Level: 3, Func: Simplify},          // folds loads from what was frozen
		{Name: "unroll-partly", Level: 3, Func: unrollPartly}, // last, when inlining can reveal no more trip counts
		{Name: "simplify-cfg", Level: 3, Func: SimplifyCFG},
		{Name: "cse", Level: 3, Func: MergeCommon},

		{Name: "dead-globals", Module: RemoveDeadGlobals}, // dead branches may have held their last uses
	}
}
