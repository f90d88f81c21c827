package nvptx

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// safeBarrier drops the promise that a warp reaches a block's barrier together, if a call may have split it. ptxas lets
// threads overtake each other at an atomic or volatile access, and forgets that it did once the function returns.
func (e *emitter) safeBarrier(template string) string {
	rest, aligned := strings.CutPrefix(template, "bar.")
	if !aligned || strings.HasPrefix(rest, "warp") || !e.hasMemoryModel() || !e.callsMayYield() {
		return template
	}
	return "barrier." + rest
}

// hasYieldingCallee reports whether any function that the module calls has such an access.
func (m *moduleWriter) hasYieldingCallee() bool {
	for _, g := range m.unit.Functions() {
		if m.symbols[g.Index()].users == 0 || g.Attrs().Has(ir.Kernel) {
			continue
		}
		f := g.Body()
		for v := range f.AllInstrs() {
			op := f.Op(v)
			if op.HasAccess() && !f.IsPlain(v) || op == ir.OpIntrinsic && strings.HasPrefix(f.Site(v).Name, "llvm.nvvm.atomic.") {
				return true
			}
		}
	}
	return false
}
