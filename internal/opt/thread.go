package opt

import (
	"slices"

	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

const (
	maxThreaded     = 6  // instructions that are copied for one edge
	maxThreadedEdge = 32 // edges into or out of a block that is threaded, or out of its predecessor
)

// threadJumps takes each edge that decides the next branch straight to where that branch would go. Front ends leave
// such flags for && and ||, and for a break or a return that leaves a scope.
func threadJumps(w *pass.Worker, f *ir.Body) bool {
	if f.NumBlocks() == int(ir.Entry)+1 {
		return false
	}
	s, c := newFlow(w, f), newCloner(w, f)
	s.refresh()
	inRegion := func(b ir.Block) bool { return c.region[b] != ir.NoBlock }
	var edges [][2]ir.Block
	for _, b := range s.cfg.Order() {
		// Threading a header would give its loop a second entry.
		preds := s.cfg.Preds(b)
		if f.Op(f.First(b)) != ir.OpPhi || max(len(preds), len(f.Succs(b))) > maxThreadedEdge || len(f.Succs(b)) < 2 ||
			closesCycle(s.cfg, b) || !isSmallAndLocal(f, b, maxThreaded) ||
			slices.ContainsFunc(preds, inRegion) || slices.ContainsFunc(f.Succs(b), inRegion) {
			continue
		}
		for _, pred := range preds {
			if len(f.Succs(pred)) <= maxThreadedEdge && decidesBranch(fold.New(w.Layout, f), f, pred, b) {
				c.addRegion(b)
				edges = append(edges, [2]ir.Block{pred, b})
			}
		}
	}
	if edges == nil {
		return false
	}
	c.isolate()
	for _, edge := range edges {
		c.duplicate(edge[1], edge[0])
	}
	return true
}

// decidesBranch reports whether the branch that ends b has a constant operand when b is entered from pred.
func decidesBranch(folder fold.Folder, f *ir.Body, pred, b ir.Block) bool {
	through := func(v ir.Value) ir.Value {
		if f.Op(v) == ir.OpPhi && f.BlockOf(v) == b {
			return f.Incoming(v, pred)
		}
		return v
	}
	x := f.Arg(f.Last(b), 0)
	if f.Op(x) == ir.OpICmp && f.BlockOf(x) == b {
		x = folder.Eval(x, []ir.Value{through(f.Arg(x, 0)), through(f.Arg(x, 1))})
	}
	return f.Op(through(x)) == ir.OpConst
}
