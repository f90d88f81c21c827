package abi

import (
	"strconv"

	"github.com/ptxc/ptxc/ir"
)

const debugLabelPrefix = "$L__tmp"

// NumberFrames gives the stack frames from the second on names of their own. ptxas looks up the names in DWARF in the
// whole module, and would place every function's variables as those of the last. It is done without -g too, so that
// the instructions are the same.
func (m *Module) NumberFrames(functions []*ir.Global) {
	frames := 0
	for _, g := range functions {
		if !hasSlots(g.Body()) {
			m.Symbol(g).FrameSuffix = "0" // it may yet get a frame, but one that holds no variable
			continue
		}
		if frames > 0 {
			m.Symbol(g).FrameSuffix = strconv.Itoa(frames)
		}
		frames++
	}
}

func hasSlots(f *ir.Body) bool {
	for v := range f.Instrs(ir.Entry) {
		if f.Op(v) == ir.OpAlloca {
			return true
		}
	}
	return false
}

// DebugLabel returns the label, unique in the module, of a point in the code of g.
func (m *Module) DebugLabel(g *ir.Global, point int) string {
	return m.LocalPrefix + debugLabelPrefix + strconv.Itoa(g.Index()) + "_" + strconv.Itoa(point)
}
