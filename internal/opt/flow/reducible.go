package flow

import (
	"slices"

	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// MakeReducible gives each cycle with several entries a header, which is told by a phi where to go on.
//
//	    if (c) goto b                 next = c ? 1 : 0
//	a:  x()                     head: if (next == 1) goto b
//	b:  y()               =>    a:    x(); next = 1; goto head
//	    if (d) goto a           b:    y(); if (d) { next = 0; goto head }
//
// The entries of such a cycle have one immediate dominator, and each still dominates what it did. So only their phis
// need mending, and one round is enough however the cycles nest.
func MakeReducible(w *pass.Worker, f *ir.Body) {
	if f.NumBlocks() <= int(ir.Entry)+2 || findIrreducible(w.CFG(f)) == nil {
		return
	}
	cfg := edit.Prune(w, f)
	regions := findIrreducible(cfg)
	r := reduction{f: f, cfg: cfg, preorder: make([]int, f.NumBlocks()), landings: make([]landings, f.NumBlocks())}
	for i, b := range cfg.Dominated(ir.Entry) {
		r.preorder[b] = i
	}
	for _, region := range regions {
		for _, entry := range region.entries {
			r.landings[entry].first = region.entries[0]
		}
	}
	for _, b := range cfg.Order() {
		for i, succ := range f.Succs(b) {
			f.Succs(b)[i] = r.landing(b, succ)
		}
	}
	for _, region := range regions {
		r.addHeader(region.entries)
	}
}

type reduction struct {
	f        *ir.Body
	cfg      *ir.CFG
	preorder []int      // by Block: its place in the dominator tree, where the entries of a region follow each other
	landings []landings // by Block
}

// The landings of an entry take its edges from outside the region, and those from the other entries. One block for both
// would be a new entry.
type landings struct {
	first  ir.Block // of the region's entries; NoBlock for a block that is none
	blocks [2]ir.Block
}

// landing returns where the edge between two blocks is to end.
func (r *reduction) landing(from, to ir.Block) ir.Block {
	l, side := &r.landings[to], 0
	if l.first == ir.NoBlock || r.cfg.Dominates(to, from) {
		return to
	}
	if r.preorder[from] >= r.preorder[l.first] {
		side = 1
	}
	if l.blocks[side] == ir.NoBlock {
		l.blocks[side] = r.f.NewBlock()
	}
	return l.blocks[side]
}

// An irreducibleRegion has the entries of overlapping cycles, and those of their siblings that lie between them in the
// order.
type irreducibleRegion struct {
	entries []ir.Block
	reach   int // the rank of the last block that branches back to one
}

func findIrreducible(cfg *ir.CFG) (regions []*irreducibleRegion) {
	latest := map[ir.Block]*irreducibleRegion{} // by immediate dominator
	for rank, b := range cfg.Order() {
		reach := 0
		for _, pred := range cfg.Preds(b) {
			if cfg.Rank(pred) > rank && !cfg.Dominates(b, pred) {
				reach = cfg.Rank(pred)
			}
		}
		if reach == 0 && regions == nil {
			continue
		}
		if r := latest[cfg.Idom(b)]; r != nil && rank <= r.reach {
			r.entries, r.reach = append(r.entries, b), max(r.reach, reach)
		} else if reach > 0 {
			r = &irreducibleRegion{[]ir.Block{b}, reach}
			regions, latest[cfg.Idom(b)] = append(regions, r), r
		}
	}
	return regions
}

// A sharedPhi is a phi of the new header. It serves one phi of each entry, so that many entries do not need many phis.
type sharedPhi struct {
	t      ir.Type
	served []ir.Value // by entry
}

// addHeader leads the landings of the entries to a switch over them.
func (r *reduction) addHeader(entries []ir.Block) {
	f, header := r.f, r.f.NewBlock()
	b := f.Before(f.Last(r.cfg.Idom(entries[0]))).In(header)
	var preds []ir.Block
	var choices, numbers []ir.Value
	var served []int // by predecessor: the place of its entry
	for i, entry := range entries {
		numbers = append(numbers, f.Const(ir.I32, uint64(i)))
		for _, landing := range r.landings[entry].blocks {
			if landing != ir.NoBlock {
				preds, choices, served = append(preds, landing), append(choices, numbers[i]), append(served, i)
			}
		}
	}
	values := make([]ir.Value, len(preds))
	for _, shared := range sharePhis(f, entries) {
		for i, landing := range preds {
			if values[i] = f.Undef(shared.t); shared.served[served[i]] != ir.None {
				values[i] = r.splitPhi(b.In(landing), shared.served[served[i]])
			}
		}
		merged := b.Phi(shared.t, values, preds)
		for _, phi := range shared.served {
			if phi != ir.None {
				f.AddIncoming(phi, merged, header)
			}
		}
	}
	for _, landing := range preds {
		b.In(landing).Br(header)
	}
	numbers[0] = b.Phi(ir.I32, choices, preds) // the first entry is the default
	b.Switch(numbers, entries)
}

func sharePhis(f *ir.Body, entries []ir.Block) (shared []sharedPhi) {
	for i, entry := range entries {
		for phi := range f.Phis(entry) {
			j := slices.IndexFunc(shared, func(s sharedPhi) bool { return s.t == f.Type(phi) && s.served[i] == ir.None })
			if j < 0 {
				j, shared = len(shared), append(shared, sharedPhi{f.Type(phi), make([]ir.Value, len(entries))})
			}
			shared[j].served[i] = phi
		}
	}
	return shared
}

// splitPhi moves to a new phi those operands of phi whose edges now end in the block of b.
func (r *reduction) splitPhi(b ir.Builder, phi ir.Value) ir.Value {
	f := r.f
	var kept, moved []ir.Value
	var keptPreds, movedPreds []ir.Block
	for i, pred := range f.Blocks(phi) {
		if r.landing(pred, f.BlockOf(phi)) == b.Block() {
			moved, movedPreds = append(moved, f.Arg(phi, i)), append(movedPreds, pred)
		} else {
			kept, keptPreds = append(kept, f.Arg(phi, i)), append(keptPreds, pred)
		}
	}
	f.SetArgs(phi, kept...)
	f.SetBlocks(phi, keptPreds...)
	return b.Phi(f.Type(phi), moved, movedPreds)
}
