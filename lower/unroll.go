package lower

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/opt/loop"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// unrollOnChipLoops unrolls the short loops that compute on shared or constant memory. Only independent work can hide
// their latencies, and ptxas finds none across a branch. A loop that waits for global memory gains nothing.
func unrollOnChipLoops(w *pass.Worker, f *ir.Body) bool {
	const count = 4
	found := false
	for b := range f.AllBlocks() {
		if branch := f.Last(b); slices.Contains(f.Succs(b), b) && f.Unroll(branch) == ir.UnrollDefault && computesOnChip(f, b) {
			f.SetUnroll(branch, count)
			found = true
		}
	}
	return found && loop.UnrollByCount(w, f)
}

func computesOnChip(f *ir.Body, b ir.Block) bool {
	const longest = 96
	loads, length := 0, 0
	for v := range f.Instrs(b) {
		length++
		switch {
		case f.Effects(v) == 0 || f.Op(v).IsTerminator() || analysis.IsFact(f, v):
		case f.Op(v) == ir.OpLoad && f.IsPlain(v) && isOnChip(f.Type(f.Arg(v, 0)).Space()):
			loads++
		default:
			return false
		}
	}
	return loads > 0 && length <= longest
}

func isOnChip(space ir.Space) bool {
	return space == nvptx.Shared || space == nvptx.Const || space == nvptx.Param
}
