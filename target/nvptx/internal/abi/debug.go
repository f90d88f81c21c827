package abi

import (
	"slices"
	"strconv"

	"github.com/ptxc/ptxc/ir"
)

const debugLabelPrefix = "$L__tmp"

// PrepareDWARF marks the module as one for a debugger, and numbers its stack frames from the second on. ptxas looks up
// the names that DWARF has in the whole module, and would place every function's variables as those of the last.
func (m *Module) PrepareDWARF(functions []*ir.Global) {
	m.HasDWARF = true
	frames := 0
	for _, g := range functions {
		f := g.Body()
		if !slices.ContainsFunc(slices.Collect(f.Instrs(ir.Entry)), func(v ir.Value) bool { return f.Op(v) == ir.OpAlloca }) {
			m.Symbol(g).FrameSuffix = "0" // it may yet get a frame, but one that holds no variable
			continue
		}
		if frames > 0 {
			m.Symbol(g).FrameSuffix = strconv.Itoa(frames)
		}
		frames++
	}
}

// DebugLabel returns the label, unique in the module, of a point in the code of g.
func (m *Module) DebugLabel(g *ir.Global, point int) string {
	return m.LocalPrefix + debugLabelPrefix + strconv.Itoa(g.Index()) + "_" + strconv.Itoa(point)
}
