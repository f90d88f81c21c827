package errata

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// warpWide lists how the instructions start whose last operand names the threads of a warp that run them together.
var warpWide = [...]string{"bar.warp.sync", "shfl.sync", "vote.sync", "match.", "redux.sync", "elect.sync"}

// reconverge gathers the warp ahead of an instruction that its threads run together, if a call may have split it. From
// sm_70 on, ptxas lets threads overtake each other at an atomic or volatile access, and forgets that it did once the
// function returns. So it would also drop a bar.warp.sync whose mask it knows. Seen in 13.0 and driver 580.
func (x *Fixer) reconverge(i int) {
	f := x.f
	in, operands := x.at(i)
	if x.SM < 70 || x.IsKernel && len(f.Calls) == 0 || len(operands) == 0 || operands[0].Kind != ptx.Text {
		return
	}
	wholeWarp := ptx.Imm(ptx.Reg32, -1)
	text, members := f.Texts[operands[0].ID], wholeWarp
	if slices.ContainsFunc(warpWide[:], func(start string) bool { return strings.HasPrefix(text, start) }) {
		members = operands[len(operands)-1]
	} else if !strings.HasPrefix(text, "bar.") && !strings.Contains(text, ".aligned") {
		return
	}
	if x.isGathered || !x.CallsMayDiverge() {
		return
	}
	x.isGathered = members.IsImmediate() && members.N == wholeWarp.N
	f.Replace(i, func() {
		read := func(name string) ptx.Operand { return f.Compute(ptx.Reg32, opcode{ptx.Mov, ptx.U32}, f.NewText(name)) }
		all := f.Compute(ptx.Reg32, opcode{ptx.Or, ptx.B32}, read("%lanemask_le"), read("%lanemask_gt"))
		mask := f.Compute(ptx.Reg32, opcode{ptx.And, ptx.B32}, all, members)
		f.Emit(opcode{ptx.Verbatim}, f.NewText("bar.warp.sync "), mask)
		f.Emit(in.Opcode, operands...)
	})
}

// maySplit notes that the warp may have split at a call, or on its way to a block.
func (x *Fixer) maySplit(int) { x.isGathered = false }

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
