package calls

import (
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A callGraph holds some of the direct calls between the functions of a module. Its tables are by Global.Index.
type callGraph struct {
	callees   [][]*ir.Global // one for each call
	level     []int32        // above that of every callee, but for those in the same cycle, which share it
	recursive []bool
	bottomUp  []*ir.Global // callees ahead of their callers
}

// findReferences returns a graph in which every use of a defined function counts as a call, as it may become one.
// It is not yet sorted.
func findReferences(u *pass.Unit, functions []*ir.Global) *callGraph {
	graph := &callGraph{callees: make([][]*ir.Global, u.Module.NumIndices())}
	u.Each(functions, func(_ *pass.Worker, g *ir.Global) {
		f := g.Body()
		if !slices.ContainsFunc(f.Globals(), isDefinedFunction) {
			return
		}
		for v := range f.AllInstrs() {
			for _, arg := range f.Args(v) {
				if f.Op(arg) == ir.OpGlobal && isDefinedFunction(f.Global(arg)) {
					graph.callees[g.Index()] = append(graph.callees[g.Index()], f.Global(arg))
				}
			}
		}
	})
	return graph
}

// findCalls returns a graph of the calls to defined functions for which want is true. It is not yet sorted.
func findCalls(u *pass.Unit, functions []*ir.Global, want func(*ir.Body, ir.Value) bool) *callGraph {
	graph := &callGraph{callees: make([][]*ir.Global, u.Module.NumIndices())}
	u.Each(functions, func(_ *pass.Worker, g *ir.Global) {
		f := g.Body()
		for v := range f.InstrsOf(ir.OpCall) {
			if callee := f.Callee(v); callee != nil && callee.IsDefined() && want(f, v) {
				graph.callees[g.Index()] = append(graph.callees[g.Index()], callee)
			}
		}
	})
	return graph
}

// sort finds the cycles and the order of all that roots reach, by Tarjan's algorithm without recursion.
func (c *callGraph) sort(roots []*ir.Global) {
	type frame struct {
		function    *ir.Global
		next, place int32 // the callee to visit, and the function's place in open, from 1
	}
	const closed = 1<<31 - 1
	c.level, c.recursive = make([]int32, len(c.callees)), make([]bool, len(c.callees))
	low := make([]int32, len(c.callees)) // the first place in open that a function reaches; 0 if not yet seen
	var open []*ir.Global
	var path []frame
	enter := func(g *ir.Global) {
		if low[g.Index()] == 0 {
			open = append(open, g)
			low[g.Index()] = int32(len(open))
			path = append(path, frame{g, 0, int32(len(open))})
		}
	}
	for _, root := range roots {
		for enter(root); len(path) > 0; {
			top := &path[len(path)-1]
			index := top.function.Index()
			if callees := c.callees[index]; int(top.next) < len(callees) {
				top.next++
				enter(callees[top.next-1])
				continue
			}
			for _, callee := range c.callees[index] {
				low[index] = min(low[index], low[callee.Index()])
			}
			if place := dense.Pop(&path).place; low[index] == place {
				c.addComponent(open[place-1:])
				for _, g := range open[place-1:] {
					low[g.Index()] = closed
				}
				open = open[:place-1]
			}
		}
	}
}

// addComponent places functions that all reach each other. All else that they call is placed already.
func (c *callGraph) addComponent(component []*ir.Global) {
	var below int32
	for _, g := range component {
		for _, callee := range c.callees[g.Index()] {
			below = max(below, c.level[callee.Index()])
		}
	}
	for _, g := range component {
		c.level[g.Index()] = below + 1
		c.recursive[g.Index()] = len(component) > 1 || slices.Contains(c.callees[g.Index()], g)
	}
	c.bottomUp = append(c.bottomUp, component...)
}
