package nvptx

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// orderVariables puts each variable after those that its initialiser names, and marks where a cycle prevents that.
func (m *moduleWriter) orderVariables() []*ir.Global {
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
		case !s.inCycle:
			// Only a visible variable can be declared ahead, so an internal one needs a name that no other module has.
			if s.inCycle = true; g.Linkage().IsLocal() {
				s.name += m.moduleTag()
			}
		}
	}
	for _, g := range m.unit.Module.Globals() {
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

func (m *moduleWriter) appendVariables(out []byte, variables []*ir.Global) []byte {
	if len(variables) > 0 {
		out = append(out, '\n')
	}
	for _, g := range variables {
		if m.symbols[g.Index()].inCycle {
			out = append(m.appendStorage(append(out, ".extern "...), g, m.symbols[g.Index()].image), ";\n"...)
		}
	}
	for _, g := range variables {
		if m.symbols[g.Index()].home == nil {
			out = append(m.appendVariable(out, g), '\n')
		}
	}
	return out
}

var handleVariables = [...]struct{ key, kind string }{
	{"nvvm.texture", ".texref "}, {"nvvm.surface", ".surfref "}, {"nvvm.sampler", ".samplerref "},
}

func (m *moduleWriter) appendVariable(out []byte, g *ir.Global) []byte {
	out = append(out, m.linkage(g)...)
	for _, row := range handleVariables {
		if _, ok := g.Property(row.key); ok {
			out = appendAll(out, ".global ", row.kind, m.symbols[g.Index()].name)
			if row.key == "nvvm.sampler" {
				out = appendSamplerState(out, g)
			}
			return append(out, ';')
		}
	}
	image := m.symbols[g.Index()].image
	return append(m.appendInitializer(m.appendStorage(out, g, image), g, image), ';')
}

// appendSamplerState decodes the integer in which OpenCL front ends describe a sampler.
func appendSamplerState(out []byte, g *ir.Global) []byte {
	if !g.IsDefined() {
		return out
	}
	state, ok := g.Body().Uint(g.Body().Root())
	if !ok {
		return out
	}
	mode := [8]string{"wrap", "clamp_to_border", "clamp_to_edge", "wrap", "mirror", "wrap", "wrap", "wrap"}[state&7]
	filter := "nearest"
	if state>>4&3 == 1 {
		filter = "linear"
	}
	out = appendAll(out, " = { addr_mode_0 = ", mode, ", addr_mode_1 = ", mode, ", addr_mode_2 = ", mode, ", filter_mode = ", filter)
	if state&8 == 0 {
		out = append(out, ", force_unnormalized_coords = 1"...)
	}
	return append(out, " }"...)
}

// alignmentOf follows LLVM, whose optimiser counts on what a variable with no align of its own will get.
func (m *moduleWriter) alignmentOf(g *ir.Global) uint64 {
	switch t := g.Type(); {
	case g.Align() != 0 || !t.IsSized():
		return max(g.Align(), 1)
	case g.IsDefined() && m.layout.Size(t) > vectorAlign:
		return max(m.layout.PreferredAlign(t), vectorAlign)
	default:
		return m.layout.PreferredAlign(t)
	}
}

func isHandle(g *ir.Global) bool {
	for _, row := range handleVariables {
		if _, ok := g.Property(row.key); ok {
			return true
		}
	}
	return false
}

// appendStorage writes the space, alignment, type and name of a variable.
func (m *moduleWriter) appendStorage(out []byte, g *ir.Global, image *image) []byte {
	space := g.Space()
	if space != Global && space != Shared && space != Const {
		panic(diag.AtGlobal(g, "PTX has no variables in address space %d", space))
	}
	if g.Attrs().Has(ir.ThreadLocal) {
		panic(diag.AtGlobal(g, "PTX has no thread-local variables"))
	}
	name, _ := stateSpace(space)
	out = append(out, name...)
	if _, ok := g.Property("nvvm.managed"); ok && space != Global {
		panic(diag.AtGlobal(g, "@%s is managed, and so must be in global memory", g.Name()))
	} else if ok {
		out = append(out, " .attribute(.managed)"...)
	}
	out = appendInt(append(out, " .align "...), int64(m.alignmentOf(g)))
	out = appendAll(out, " ", image.elementType(g.Type()), " ", m.symbols[g.Index()].name)
	switch {
	case image.scalar:
		return out
	case image.size == 0 && !g.IsDefined():
		return append(out, "[]"...)
	}
	return appendExtent(out, max(image.size/image.unit, 1))
}
