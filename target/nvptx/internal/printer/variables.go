package printer

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/data"
)

func (m *Printer) appendVariables(out []byte) []byte {
	if len(m.Variables) > 0 {
		out = append(out, '\n')
	}
	for _, g := range m.Variables {
		if m.Symbol(g).InCycle {
			out = append(m.appendStorage(append(out, ".extern "...), g, m.images[g.Index()]), ";\n"...)
		}
	}
	for _, g := range m.Variables {
		if m.Symbol(g).Home == nil {
			out = append(m.appendVariable(out, g), '\n')
		}
	}
	return out
}

func (m *Printer) appendVariable(out []byte, g *ir.Global) []byte {
	out = append(out, m.Linkage(g)...)
	if kind := abi.VariableHandleKind(g); kind != "" {
		out = appendAll(out, ".global ", kind, " ", m.Symbol(g).Name)
		if kind == abi.Sampler {
			out = appendSamplerState(out, g)
		}
		return append(out, ';')
	}
	image := m.images[g.Index()]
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
	out = appendAll(out, " = { addr_mode_0 = ", mode, ", addr_mode_1 = ", mode, ", addr_mode_2 = ", mode)
	out = appendAll(out, ", filter_mode = ", filter)
	if state&8 == 0 {
		out = append(out, ", force_unnormalized_coords = 1"...)
	}
	return append(out, " }"...)
}

// appendStorage writes the space, alignment, type and name of a variable.
func (m *Printer) appendStorage(out []byte, g *ir.Global, image *data.Image) []byte {
	space := g.Space()
	if space != arch.Global && space != arch.Shared && space != arch.Const {
		panic(diag.AtGlobal(g, "PTX has no variables in address space %d", space))
	}
	if g.Attrs().Has(ir.ThreadLocal) {
		panic(diag.AtGlobal(g, "PTX has no thread-local variables"))
	}
	name, _ := arch.StateSpace(space)
	out = appendWord(out, name)
	if _, ok := g.Property("nvvm.managed"); ok && space != arch.Global {
		panic(diag.AtGlobal(g, "@%s is managed, and so must be in global memory", g.Name()))
	} else if ok {
		out = append(out, " .attribute(.managed)"...)
	}
	out = appendInt(append(out, " .align "...), int64(analysis.VariableAlign(m.Layout, g)))
	out = appendAll(appendWord(append(out, ' '), elementType(image, g.Type())), " ", m.Symbol(g).Name)
	switch {
	case image.Scalar:
		return out
	case image.Size == 0 && !g.IsDefined():
		return append(out, "[]"...)
	}
	return appendExtent(out, max(image.Size/image.Unit, 1))
}
