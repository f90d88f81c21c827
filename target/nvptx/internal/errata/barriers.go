package errata

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// alignedBarrier drops the promise that a warp reaches a block's barrier together, if a call may have split it. From
// sm_70 on, ptxas lets threads overtake each other at an atomic or volatile access, and forgets that it did once the
// function returns. Seen in 13.0 and driver 580.
func (x *Fixer) alignedBarrier(i int) {
	if x.SM >= 70 && x.CallsMayDiverge() {
		x.f.Instrs[i].Opcode[0] = ptx.Barrier
	}
}

// CallsMayDiverge reports whether any function that the module calls has an atomic or volatile access.
func CallsMayDiverge(m *abi.Module) bool {
	for _, g := range m.IR.Globals() {
		if g.Kind() != ir.Function || !g.IsDefined() || !m.Symbol(g).IsNamed || g.Attrs().Has(ir.Kernel) {
			continue
		}
		f := g.Body()
		for v := range f.AllInstrs() {
			op := f.Op(v)
			if op.HasAccess() && !f.IsPlain(v) ||
				op == ir.OpIntrinsic && strings.HasPrefix(f.Site(v).Name, "llvm.nvvm.atomic.") {
				return true
			}
		}
	}
	return false
}
