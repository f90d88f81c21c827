package calls

import (
	"slices"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/opt/sroa"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// InlineAlways inlines the calls that are marked alwaysinline, or whose callee is, and then removes what is unused.
// Functions that would have to be inlined into themselves stay calls.
//
// It works from the top down and only on functions that survive, so a long chain of wrappers costs its length.
func InlineAlways(u *pass.Unit) {
	callers := slices.DeleteFunc(u.Functions(), func(g *ir.Global) bool {
		return !slices.ContainsFunc(g.Body().Globals(), isDefinedFunction)
	})
	graph := findCalls(u, callers, mustInline)
	callers = slices.DeleteFunc(callers, func(g *ir.Global) bool { return graph.callees[g.Index()] == nil })
	if len(callers) == 0 {
		RemoveDeadGlobals(u)
		return
	}
	graph.sort(callers)
	plan := newInlinePlan(u, graph)
	// Callees must stay as they are until all copies are made, so each caller is expanded in a clone.
	expanded := make([]*ir.Body, u.Module.NumIndices())
	removeUnreached(u, true, func(w *pass.Worker, g *ir.Global) *ir.Body {
		if graph.callees[g.Index()] == nil {
			return g.Body()
		}
		expanded[g.Index()] = plan.expand(w, g)
		return expanded[g.Index()]
	})
	for _, g := range callers {
		g.SetBody(expanded[g.Index()])
	}
}

func isDefinedFunction(g *ir.Global) bool { return g.Kind() == ir.Function && g.IsDefined() }

func mustInline(f *ir.Body, call ir.Value) bool {
	return f.CallAttrs(call).Has(ir.AlwaysInline) && !f.Site(call).Attrs.Has(ir.NoInline) &&
		inlinableCallee(f, call) != nil
}

// An inlinePlan knows, before any work is done, how large each function becomes. Its tables are by Global.Index.
type inlinePlan struct {
	size      []int
	inlinable []bool
}

func newInlinePlan(u *pass.Unit, graph *callGraph) *inlinePlan {
	p := &inlinePlan{make([]int, len(graph.callees)), make([]bool, len(graph.callees))}
	u.Each(graph.bottomUp, func(w *pass.Worker, g *ir.Global) {
		// A front end keeps parameters in slots, which hides what goes through them.
		if u.Level > 0 && hasNoAliasParam(g) {
			sroa.Run(w, g.Body())
		}
		g.Body().Compact()
	})
	for _, g := range graph.bottomUp {
		size := g.Body().NumValues()
		for _, callee := range graph.callees[g.Index()] {
			if p.inlinable[callee.Index()] {
				size = min(size+p.size[callee.Index()], limit.FunctionSize+1)
			}
		}
		p.size[g.Index()] = size
		p.inlinable[g.Index()] = !graph.recursive[g.Index()] && !readsVarArgs(g.Body())
	}
	return p
}

func (p *inlinePlan) expand(w *pass.Worker, g *ir.Global) *ir.Body {
	f := g.Body().Clone(g, nil)
	inlineCalls(w, f, func(call ir.Value) bool {
		if !p.inlinable[f.Callee(call).Index()] || !mustInline(f, call) {
			return false
		}
		if p.size[g.Index()] > limit.FunctionSize {
			panic(tooLarge(f, call))
		}
		return true
	})
	f.Compact()
	return f
}

func hasNoAliasParam(g *ir.Global) bool {
	for i := range g.Body().NumParams() {
		if g.Param(i).Attrs.Has(ir.NoAlias) {
			return true
		}
	}
	return false
}
