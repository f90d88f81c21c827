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
	if f.NumBlocks() <= int(ir.Entry)+2 || findTangles(w.CFG(f)) == nil {
		return
	}
	cfg := edit.Prune(w, f)
	for _, t := range findTangles(cfg) {
		t.addHeader(f, cfg)
	}
}

// A tangle holds the entries of overlapping cycles, and any of their siblings that lie between them in the order.
type tangle struct {
	entries []ir.Block
	reach   int // the rank of the last block that branches back to one
}

func findTangles(cfg *ir.CFG) (tangles []*tangle) {
	var latest map[ir.Block]*tangle // by immediate dominator
	for rank, b := range cfg.Order() {
		reach := 0
		for _, pred := range cfg.Preds(b) {
			if cfg.Rank(pred) > rank && !cfg.Dominates(b, pred) {
				reach = cfg.Rank(pred)
			}
		}
		if reach == 0 && tangles == nil {
			continue
		}
		if t := latest[cfg.Idom(b)]; t != nil && rank <= t.reach {
			t.entries, t.reach = append(t.entries, b), max(t.reach, reach)
		} else if reach > 0 {
			if tangles = append(tangles, &tangle{[]ir.Block{b}, reach}); latest == nil {
				latest = map[ir.Block]*tangle{}
			}
			latest[cfg.Idom(b)] = tangles[len(tangles)-1]
		}
	}
	return tangles
}

// A carrier is a phi of the new header. It serves one phi of each entry, so that many entries do not need many phis.
type carrier struct {
	t      ir.Type
	phis   []ir.Value // by entry
	values []ir.Value // by edge
}

func (t *tangle) addHeader(f *ir.Body, cfg *ir.CFG) {
	header, carriers := f.NewBlock(), t.carriers(f)
	b := f.Before(f.Last(cfg.Idom(t.entries[0]))).In(header)
	var edges []ir.Block
	var numbers, choices []ir.Value
	for i, entry := range t.entries {
		numbers = append(numbers, f.Const(ir.I32, uint64(i)))
		for _, pred := range cfg.Preds(entry) {
			if cfg.Dominates(entry, pred) {
				continue
			}
			for j := range carriers {
				c := &carriers[j]
				if c.phis[i] != ir.None {
					c.values = append(c.values, f.Incoming(c.phis[i], pred))
				} else {
					c.values = append(c.values, f.Undef(c.t))
				}
			}
			edge := f.NewBlock()
			f.Before(f.Last(pred)).In(edge).Br(header)
			edit.Retarget(f, pred, entry, edge)
			f.RemovePred(entry, pred)
			edges, choices = append(edges, edge), append(choices, numbers[i])
		}
	}
	for _, c := range carriers {
		carried := b.Phi(c.t, c.values, edges)
		for _, phi := range c.phis {
			if phi != ir.None {
				f.AddIncoming(phi, carried, header)
			}
		}
	}
	numbers[0] = b.Phi(ir.I32, choices, edges) // the first entry is the default
	b.Switch(numbers, t.entries)
}

func (t *tangle) carriers(f *ir.Body) (carriers []carrier) {
	for i, entry := range t.entries {
		for phi := range f.Phis(entry) {
			j := slices.IndexFunc(carriers, func(c carrier) bool { return c.t == f.Type(phi) && c.phis[i] == ir.None })
			if j < 0 {
				j, carriers = len(carriers), append(carriers, carrier{t: f.Type(phi), phis: make([]ir.Value, len(t.entries))})
			}
			carriers[j].phis[i] = phi
		}
	}
	return carriers
}
