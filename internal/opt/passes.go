// Package opt holds the order in which the optimiser's passes run. Each family of passes has a package below this one.
package opt

import (
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/opt/calls"
	"github.com/ptxc/ptxc/internal/opt/facts"
	"github.com/ptxc/ptxc/internal/opt/flow"
	"github.com/ptxc/ptxc/internal/opt/loop"
	"github.com/ptxc/ptxc/internal/opt/memory"
	"github.com/ptxc/ptxc/internal/opt/simplify"
	"github.com/ptxc/ptxc/internal/opt/sroa"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/tli"
)

// Passes returns the optimiser's table for a target that has the functions of lib. Its input is in canonical form.
func Passes(lib tli.Library) []pass.Pass {
	bottomUp := new(calls.BottomUp)
	heap := func(w *pass.Worker, f *ir.Body) bool { return memory.RemoveDeadAllocations(w, f, lib) }
	steps := []pass.Pass{
		{Name: "inline", Level: 3, Try: bottomUp.Inline, Then: cleanUp, Restarts: 2}, // again, for a callee that is now known
		{Name: "dead-arguments", Level: 3, Try: bottomUp.DropUnusedArguments, Then: cleanUp},
		{Name: "prune-scopes", Level: 3, Try: facts.PruneScopes}, // inlining declares many that are of no use
		{Name: "relax-calls", Func: calls.RelaxConvergence},      // a convergent call pins the control flow
		{Name: "tail-calls", Level: 3, Try: calls.LoopTailCalls, Then: cleanUp},
		{Name: "unroll-full", Try: loop.Unroll, Then: cleanUp, Restarts: 6},   // early, as it frees arrays
		{Name: "gvn", Try: memory.GVN, Then: cleanUp, Restarts: 1},            // a loaded value may be a trip count
		{Name: "rotate", Try: loop.Rotate, Then: cleanUp},                     // tells LICM what is sure to run
		{Name: "licm", Try: loop.LICM, Then: cleanUp},                         // ptxas knows too little to hoist loads
		{Name: "gvn", Try: memory.GVN, Then: cleanUp},                         // hoisting brings equal values together
		{Name: "if-convert", Try: flow.IfConvert, Then: cleanUp, Restarts: 1}, // late: a select hides what a branch implies
		{Name: "loop-checks", Try: loop.RemoveChecks, Then: cleanUp},
		{Name: "unswitch", Try: loop.Unswitch, Then: cleanUp},
		{Name: "dead-loops", Try: loop.RemoveDead, Then: cleanUp, Restarts: 2},
		{Name: "dead-stores", Try: memory.RemoveDeadStores, Then: cleanUp},
		{Name: "dead-allocations", Level: 3, Try: heap, Then: cleanUp}, // last, once the loads from a block are forwarded
	}
	return []pass.Pass{
		{Name: "always-inline", Module: calls.InlineAlways}, // first, as its arguments may decide the callee's branches

		{Name: "sroa", Level: 2, Func: sroa.Run},                 // local memory is slow, and hides values from other passes
		{Name: "sccp", Func: flow.SCCP},                          // code meant for other GPUs may not compile for this one
		{Name: "simplify", Level: 2, Func: simplify.Run},         // folds offsets, and the casts that SROA leaves
		{Name: "prune-scopes", Level: 2, Try: facts.PruneScopes}, // a block with a declaration is not empty
		{Name: "simplify-cfg", Level: 2, Func: flow.Simplify},    // longer blocks give the vectoriser more to merge
		{Name: "cse", Level: 2, Func: memory.CSE},                // addresses that share a base must name the same value

		{Name: "optimize", Level: 2, Module: func(u *pass.Unit) { bottomUp.Run(u, steps) }, Steps: steps},
		{Name: "dead-globals", Level: 3, Module: calls.RemoveDeadGlobals}, // a callee may hold the only write to one
		{Name: "freeze-globals", Level: 3, Module: calls.FreezeGlobals},
		{Name: "simplify", Level: 3, Func: simplify.Run}, // folds loads from what was frozen
		{Name: "simplify-cfg", Level: 2, Func: flow.Simplify},
		{Name: "cse", Level: 3, Func: memory.CSE},

		{Name: "split-fields", Level: 2, Try: sroa.SplitFields, Then: cleanUp},       // what is left may be a tiny array
		{Name: "select-elements", Level: 2, Try: sroa.SelectElements, Then: cleanUp}, // if unrolling has left an index
		{Name: "share-slots", Level: 2, Func: sroa.ShareSlots},                       // once no more slots can become registers
		{Name: "drop-markers", Try: facts.DropMarkers, Then: afterMarkers},           // lowering does not know them
		{Name: "dead-globals", Module: calls.RemoveDeadGlobals},                      // dead branches may have held their last uses
	}
}

// cleanUp follows a pass that leaves constants, dead branches, or stack slots that can now be split.
var cleanUp = []pass.Pass{
	{Name: "sroa", Func: sroa.Run},
	{Name: "sccp", Func: flow.SCCP},
	{Name: "simplify", Func: simplify.Run},
	{Name: "simplify-cfg", Func: flow.Simplify},
}

// AfterUnrolling follows a pass that unrolls loops in part. An iteration may load what the one before it had.
var AfterUnrolling = []pass.Pass{
	{Name: "simplify", Func: simplify.Run},
	{Name: "simplify-cfg", Func: flow.Simplify},
	{Name: "gvn", Try: memory.GVN, Then: []pass.Pass{{Name: "simplify", Func: simplify.Run}}},
}

// afterMarkers removes the blocks and the values that only markers needed.
var afterMarkers = []pass.Pass{
	{Name: "dead-code", Func: edit.RemoveDead},
	{Name: "simplify-cfg", Level: 2, Func: flow.Simplify},
}
