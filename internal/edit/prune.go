package edit

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

type pruner struct {
	place  []int32 // by Block: its place from 1 among the predecessors of the phi at hand; zero between uses
	values []ir.Value
}

// Prune removes unreachable blocks and trivial phis, and returns the control flow that is left. The other phis lose
// the operands of edges that are gone, and list the rest in the order of [ir.CFG.Preds].
func Prune(w *pass.Worker, f *ir.Body) *ir.CFG {
	cfg := w.CFG(f)
	if f.HasDebugRecords() {
		settleRecords(f, cfg)
	}
	for b := range f.AllBlocks() {
		if !cfg.IsReachable(b) {
			f.RemoveBlock(b)
		}
	}
	p := pass.State[pruner](w)
	p.place = dense.Extend(p.place, f.NumBlocks())
	for _, b := range cfg.Order() {
		for phi := range f.Phis(b) {
			p.align(f, phi, cfg.Preds(b))
			if x := analysis.SoleIncoming(f, phi, ir.None); x != ir.None {
				f.Replace(phi, x)
			}
		}
	}
	return cfg
}

func (p *pruner) align(f *ir.Body, phi ir.Value, preds []ir.Block) {
	had := f.Blocks(phi)
	if slices.Equal(had, preds) {
		return
	}
	for i, pred := range had {
		p.place[pred] = int32(i + 1)
	}
	p.values = p.values[:0]
	for _, pred := range preds {
		p.values = append(p.values, f.Arg(phi, int(p.place[pred]-1)))
	}
	for _, pred := range had {
		p.place[pred] = 0
	}
	f.SetArgs(phi, p.values...)
	f.SetBlocks(phi, preds...)
}
