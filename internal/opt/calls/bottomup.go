// Package calls holds the passes that look across functions: inlining, inferring attributes and removing dead globals.
package calls

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A BottomUp optimises a module from the leaves of its call graph up, so that a callee is judged by its size after
// optimisation. Its tables are by Global.Index.
type BottomUp struct {
	summaries []summary // filled in between levels, so all workers see the same
	uses      []int32
	grown     []growth
}

// Run gives each function to the steps once its callees are done. The functions of one level go in parallel.
func (o *BottomUp) Run(u *pass.Unit, steps []pass.Pass) {
	functions, n := u.Functions(), u.Module.NumIndices()
	*o = BottomUp{make([]summary, n), make([]int32, n), make([]growth, n)}
	graph := findReferences(u, functions)
	graph.sort(functions)
	o.countUses(u, graph)
	level := func(g *ir.Global) int32 { return graph.level[g.Index()] }
	slices.SortStableFunc(functions, func(a, b *ir.Global) int { return cmp.Compare(level(a), level(b)) })

	fresh := make([]summary, n)
	for len(functions) > 0 {
		count := 1
		for count < len(functions) && level(functions[count]) == level(functions[0]) {
			count++
		}
		u.Each(functions[:count], func(w *pass.Worker, g *ir.Global) {
			if !g.Attrs().Has(ir.OptNone) {
				w.Run(steps, g.Body())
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

func (o *BottomUp) countUses(u *pass.Unit, graph *callGraph) {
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
