package opt

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/tli"
)

// A step is a pass of -O3. It reports whether it changed the function, which is then tidied.
type step struct {
	name string
	run  func(*pass.Worker, *ir.Body) bool
	// restarts is how often a change may send the function back to the first step. It bounds the work.
	restarts uint8
}

// steps returns what each function goes through, after all its callees have.
func (o *optimizer) steps(lib tli.Library) []step {
	heap := func(w *pass.Worker, f *ir.Body) bool { return removeDeadAllocations(w, f, lib) }
	return []step{
		{"inline", o.inlineWorthwhile, 2}, // again, for calls through a pointer that is now known
		{"relax-calls", relaxCalls, 0},    // a convergent call pins the control flow around it
		{"tail-calls", loopTailCalls, 0},
		{"unroll", o.unrollLoops, 6},    // a level of each nest at a time; early, as it frees arrays for all that follows
		{"number", numberValues, 1},     // a forwarded value may be a trip count or a callee
		{"rotate", rotateLoops, 0},      // tells hoisting what is sure to run
		{"hoist", hoistInvariants, 0},   // ptxas hoists arithmetic, but knows too little to hoist loads
		{"number", numberValues, 0},     // hoisting brings equal values together
		{"flatten", flattenBranches, 1}, // late, as a select hides what a branch implies; but a select can be hoisted
		{"dead-loops", removeDeadLoops, 2},
		{"dead-stores", removeDeadStores, 0},
		{"dead-allocations", heap, 0}, // last, once the loads from a block are forwarded
	}
}

func flattenBranches(w *pass.Worker, f *ir.Body) bool {
	SimplifyCFG(w, f) // drops what the loop passes added in vain
	before := countBlocks(f)
	FlattenCFG(w, f)
	return countBlocks(f) != before
}

func countBlocks(f *ir.Body) (n int) {
	for range f.AllBlocks() {
		n++
	}
	return n
}

// tidying follows each step that changes something. Steps leave values in stack slots and branches on constants.
var tidying = []pass.Pass{
	{Name: "split-allocas", Func: SplitAllocas},
	{Name: "propagate", Func: PropagateConstants},
	{Name: "simplify", Func: Simplify},
	{Name: "simplify-cfg", Func: SimplifyCFG},
}

// An optimizer runs -O3 on a module. Its tables are by Global.Index.
type optimizer struct {
	summaries []summary // filled in between levels, so all workers see the same
	uses      []int32
	grown     []growth
	unrolled  []int // instructions that unrolling has copied
}

// optimize takes the functions from the leaves of the call graph up, those of one level in parallel.
func optimize(u *pass.Unit, lib tli.Library) {
	functions, n := u.Functions(), u.Module.NumIndices()
	o := &optimizer{make([]summary, n), make([]int32, n), make([]growth, n), make([]int, n)}
	graph := findReferences(u, functions)
	graph.sort(functions)
	o.countUses(u, graph)
	level := func(g *ir.Global) int32 { return graph.level[g.Index()] }
	slices.SortStableFunc(functions, func(a, b *ir.Global) int { return cmp.Compare(level(a), level(b)) })

	steps, fresh := o.steps(lib), make([]summary, n)
	for len(functions) > 0 {
		count := 1
		for count < len(functions) && level(functions[count]) == level(functions[0]) {
			count++
		}
		u.Each(functions[:count], func(w *pass.Worker, g *ir.Global) {
			if !g.Attrs().Has(ir.OptNone) {
				runSteps(w, g.Body(), steps)
				g.Body().Compact()
				fresh[g.Index()] = summarize(w, g.Body())
			}
		})
		for _, g := range functions[:count] {
			o.summaries[g.Index()] = fresh[g.Index()]
			if found := fresh[g.Index()].inferred; found != nil {
				found.applyTo(g)
			}
		}
		functions = functions[count:]
	}
}

func (o *optimizer) countUses(u *pass.Unit, graph *callGraph) {
	for _, g := range u.Module.Globals() {
		used := graph.callees[g.Index()]
		if g.Kind() != ir.Function && g.Body() != nil {
			used = g.Body().Globals()
		}
		for _, other := range used {
			o.uses[other.Index()]++
		}
	}
}

func runSteps(w *pass.Worker, f *ir.Body, steps []step) {
	restarted := make([]uint8, len(steps))
	for i := 0; i < len(steps); i++ {
		changed := false
		w.Run([]pass.Pass{{Name: steps[i].name, Func: func(w *pass.Worker, f *ir.Body) { changed = steps[i].run(w, f) }}}, f)
		if !changed {
			continue
		}
		w.Run(tidying, f)
		f.Compact() // or the tables of every later step would grow with all that was ever removed
		if restarted[i] < steps[i].restarts {
			restarted[i]++
			i = -1
		}
	}
}
