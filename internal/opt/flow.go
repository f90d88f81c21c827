package opt

import (
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// flow simplifies control flow in steps. Each step works from one snapshot of the graph, and leaves the phis for
// the next refresh to prune, so that no edit pays for the width of a phi or a switch.
type flow struct {
	w   *pass.Worker
	f   *ir.Body
	cfg *ir.CFG

	standIn []ir.Block // by Block: the block that took its place in this step
	edited  []bool     // by Block: the snapshot no longer describes it
	place   []int32    // by Block: its place from 1 among the predecessors at hand; zero between uses
	values  []ir.Value
	blocks  []ir.Block

	outside []bool     // by Value: used beyond its own block and the edges out of it
	slots   []ir.Value // by Value: where a phi is kept while its block is threaded
}

// maxFlowSteps keeps the pass linear. Only deeply nested conditions need more, and what is left is still right.
const maxFlowSteps = 32

// SimplifyCFG folds branches whose way is known, and removes the blocks that are unreachable, empty or merely
// continue another. It copies no instruction, and moves none with an effect across a branch.
func SimplifyCFG(w *pass.Worker, f *ir.Body) { simplifyFlow(w, f, false) }

// FlattenCFG is [SimplifyCFG], but also trades branches around a few cheap instructions for selects.
func FlattenCFG(w *pass.Worker, f *ir.Body) { simplifyFlow(w, f, true) }

func simplifyFlow(w *pass.Worker, f *ir.Body, flatten bool) {
	if f.NumBlocks() == int(ir.Entry)+1 {
		return
	}
	s := newFlow(w, f)
	s.foldBranches()
	s.refresh()
	for range maxFlowSteps {
		changed := s.foldBranches() || s.mergeChains() || s.threadJumps() || s.bypassEmptyBlocks() || flatten && s.flatten()
		if !changed {
			break
		}
		s.refresh()
	}
}

func newFlow(w *pass.Worker, f *ir.Body) *flow {
	s := pass.State[flow](w)
	s.w, s.f, s.cfg = w, f, &w.CFG
	return s
}

// refresh takes a snapshot, drops unreachable blocks and trivial phis, and lists the operands of the other phis in
// the order of the snapshot's predecessors.
func (s *flow) refresh() {
	f := s.f
	s.cfg.Compute(f)
	n := f.NumBlocks()
	s.standIn, s.edited, s.place = dense.Reset(s.standIn, n), dense.Reset(s.edited, n), dense.Reset(s.place, n)
	for b := range f.AllBlocks() {
		if !s.cfg.IsReachable(b) {
			f.RemoveBlock(b)
		}
	}
	for _, b := range s.cfg.Order() {
		for phi := range f.Phis(b) {
			s.alignPhi(phi, s.cfg.Preds(b))
			if x := soleIncoming(f, phi, ir.None); x != ir.None {
				f.Replace(phi, x)
			}
		}
	}
}

func (s *flow) alignPhi(phi ir.Value, preds []ir.Block) {
	f := s.f
	had := f.Blocks(phi)
	if slices.Equal(had, preds) {
		return
	}
	for i, pred := range had {
		s.place[pred] = int32(i + 1)
	}
	s.values = s.values[:0]
	for _, pred := range preds {
		s.values = append(s.values, f.Arg(phi, int(s.place[pred]-1)))
	}
	for _, pred := range had {
		s.place[pred] = 0
	}
	f.SetArgs(phi, s.values...)
	f.SetBlocks(phi, preds...)
}

// soleIncoming returns the one operand that phi has besides itself and ignored, or None.
func soleIncoming(f *ir.Body, phi, ignored ir.Value) ir.Value {
	sole := ir.None
	for _, arg := range f.Args(phi) {
		switch {
		case arg == phi || arg == ignored || arg == sole:
		case sole != ir.None:
			return ir.None
		default:
			sole = arg
		}
	}
	return sole
}

// closesCycle reports whether a later block branches back to b.
func closesCycle(cfg *ir.CFG, b ir.Block) bool {
	preds := cfg.Preds(b)
	return len(preds) > 0 && cfg.Rank(preds[len(preds)-1]) >= cfg.Rank(b)
}

// mergeChains appends to each block the successor that only it leads to.
func (s *flow) mergeChains() bool {
	f, changed := s.f, false
	for _, head := range s.cfg.Order() {
		for f.Op(f.Last(head)) == ir.OpBr && len(s.cfg.Preds(f.Succs(head)[0])) == 1 {
			tail := f.Succs(head)[0]
			f.Remove(f.Last(head))
			for v := range f.Instrs(tail) {
				f.Insert(v, head, ir.None)
				if f.Op(v) == ir.OpAlloca {
					canonicalizeAlloca(s.w.Layout, f, v)
				}
			}
			f.RemoveBlock(tail)
			s.standIn[tail], changed = head, true
		}
	}
	if changed {
		for b := range f.AllBlocks() {
			for phi := range f.Phis(b) {
				s.useStandIns(phi)
			}
		}
	}
	return changed
}

func (s *flow) useStandIns(v ir.Value) {
	blocks := s.f.Blocks(v)
	for i := range blocks {
		for s.standIn[blocks[i]] != ir.NoBlock {
			blocks[i] = s.standIn[blocks[i]]
		}
	}
}
