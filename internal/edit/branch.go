package edit

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// Retarget makes the terminator of b lead to the block to wherever it led to from. It leaves phis alone.
func Retarget(f *ir.Body, b, from, to ir.Block) {
	targets := f.Succs(b)
	for i := range targets {
		if targets[i] == from {
			targets[i] = to
		}
	}
}

// JumpInstead turns a conditional branch or a switch into a jump. It leaves phis alone.
func JumpInstead(f *ir.Body, branch ir.Value, target ir.Block) {
	f.SetOp(branch, ir.OpBr)
	f.SetArgs(branch)
	f.SetBlocks(branch, target)
}

// SetIncoming gives phi the operand x for pred, which need not be among its predecessors yet.
func SetIncoming(f *ir.Body, phi, x ir.Value, pred ir.Block) {
	if i := slices.Index(f.Blocks(phi), pred); i >= 0 {
		f.SetArg(phi, i, x)
	} else {
		f.AddIncoming(phi, x, pred)
	}
}

// SplitEdge puts a new block on the edge between two blocks, and returns it.
func SplitEdge(f *ir.Body, from, to ir.Block) ir.Block {
	edge := f.NewBlock()
	f.Before(f.Last(from)).In(edge).Br(to)
	Retarget(f, from, to, edge)
	f.RenamePred(to, from, edge)
	return edge
}
