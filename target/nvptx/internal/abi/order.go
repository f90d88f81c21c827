package abi

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// orderVariables puts each variable after those that its initialiser names, and marks where a cycle prevents that.
func (m *Module) orderVariables() []*ir.Global {
	const unseen, open, done = 0, 1, 2
	type frame struct {
		g    *ir.Global
		left []*ir.Global
	}
	var order []*ir.Global
	var stack []frame
	state := make([]uint8, len(m.symbols))
	enter := func(g *ir.Global) {
		switch s := &m.symbols[g.Index()]; {
		case g.Kind() != ir.Variable || state[g.Index()] == done:
		case state[g.Index()] == unseen:
			state[g.Index()] = open
			stack = append(stack, frame{g: g})
			if g.IsDefined() {
				stack[len(stack)-1].left = g.Body().Globals()
			}
		case !s.InCycle:
			// Only a visible variable can be declared ahead, so an internal one needs a name that no other module has.
			if s.InCycle = true; g.Linkage().IsLocal() {
				s.Name += m.moduleTag()
			}
		}
	}
	for _, g := range m.IR.Globals() {
		for enter(g); len(stack) > 0; {
			if top := &stack[len(stack)-1]; len(top.left) > 0 {
				next := top.left[0]
				top.left = top.left[1:]
				enter(next)
				continue
			}
			finished := dense.Pop(&stack).g
			state[finished.Index()] = done
			order = append(order, finished)
		}
	}
	return order
}
