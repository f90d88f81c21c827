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
	regions, landings := findIrreducible(cfg), make([]ir.Block, f.NumBlocks())
	for _, r := range regions {
		for _, entry := range r.entries {
			landings[entry] = f.NewBlock()
		}
	}
	for _, b := range cfg.Order() {
		for i, succ := range f.Succs(b) {
			if landings[succ] != ir.NoBlock && !cfg.Dominates(succ, b) {
				f.Succs(b)[i] = landings[succ]
			}
		}
	}
	for _, r := range regions {
		r.addHeader(f, cfg, landings)
	}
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

// addHeader leads the landing of each entry, where its edges from outside now end, to a switch over the entries.
func (r *irreducibleRegion) addHeader(f *ir.Body, cfg *ir.CFG, landings []ir.Block) {
	header := f.NewBlock()
	b := f.Before(f.Last(cfg.Idom(r.entries[0]))).In(header)
	preds, values := make([]ir.Block, len(r.entries)), make([]ir.Value, len(r.entries))
	for i, entry := range r.entries {
		preds[i] = landings[entry]
	}
	for _, shared := range r.sharePhis(f) {
		for i, phi := range shared.served {
			if values[i] = f.Undef(shared.t); phi != ir.None {
				values[i] = splitPhi(b.In(preds[i]), cfg, phi)
			}
		}
		merged := b.Phi(shared.t, values, preds)
		for _, phi := range shared.served {
			if phi != ir.None {
				f.AddIncoming(phi, merged, header)
			}
		}
	}
	for i, pred := range preds {
		values[i] = f.Const(ir.I32, uint64(i))
		b.In(pred).Br(header)
	}
	values[0] = b.Phi(ir.I32, values, preds) // the first entry is the default
	b.Switch(values, r.entries)
}

func (r *irreducibleRegion) sharePhis(f *ir.Body) (shared []sharedPhi) {
	for i, entry := range r.entries {
		for phi := range f.Phis(entry) {
			j := slices.IndexFunc(shared, func(s sharedPhi) bool { return s.t == f.Type(phi) && s.served[i] == ir.None })
			if j < 0 {
				j, shared = len(shared), append(shared, sharedPhi{f.Type(phi), make([]ir.Value, len(r.entries))})
			}
			shared[j].served[i] = phi
		}
	}
	return shared
}

// splitPhi leaves phi the operands of its back edges, and adds a phi of the others.
func splitPhi(b ir.Builder, cfg *ir.CFG, phi ir.Value) ir.Value {
	f := b.Body()
	var inner, outer []ir.Value
	var latches, entering []ir.Block
	for i, pred := range f.Blocks(phi) {
		if cfg.Dominates(f.BlockOf(phi), pred) {
			inner, latches = append(inner, f.Arg(phi, i)), append(latches, pred)
		} else {
			outer, entering = append(outer, f.Arg(phi, i)), append(entering, pred)
		}
	}
	f.SetArgs(phi, inner...)
	f.SetBlocks(phi, latches...)
	return b.Phi(f.Type(phi), outer, entering)
}
