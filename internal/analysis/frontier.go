package analysis

import (
	"math"
	"math/bits"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// A Frontier finds where definitions meet. It keeps no frontier sets, which can be quadratic in size. An edge leaves
// the frontier of b when it starts in b's dominator subtree and the dominator of its target comes before b in
// preorder. With the edges sorted by their start, a tree of minima over those ranks finds just the edges that do.
// Of the edges from one subtree to one target it finds only the first.
type Frontier struct {
	cfg     *ir.CFG
	rank    []int32    // by Block: its place in preorder
	first   []int32    // by rank: its first edge
	targets []ir.Block // by edge
	keys    []int32    // by edge: the rank of the last block whose frontier it adds nothing to
	latest  []int32    // by Block: the rank of the start of the latest edge to it
	least   []int32    // a heap-ordered tree whose leaves are the edges
	taken   []int32    // the edges that the query at hand has found, and hidden in the tree
	found   []bool     // by Block
	joins   []ir.Block
}

const hiddenEdge = math.MaxInt32

// Compute prepares for queries about f, whose snapshot is cfg.
func (a *Frontier) Compute(f *ir.Body, cfg *ir.CFG) {
	a.cfg, a.first, a.targets, a.keys = cfg, a.first[:0], a.targets[:0], a.keys[:0]
	a.latest = dense.Reset(a.latest, f.NumBlocks())
	a.rank, a.found = dense.Reset(a.rank, f.NumBlocks()), dense.Reset(a.found, f.NumBlocks())
	for i, b := range cfg.Dominated(ir.Entry) {
		a.rank[b], a.first = int32(i), append(a.first, int32(len(a.targets)))
		for _, succ := range f.Succs(b) {
			if cfg.Idom(succ) != b {
				a.targets, a.keys = append(a.targets, succ), append(a.keys, max(a.rank[cfg.Idom(succ)], a.latest[succ]))
				a.latest[succ] = int32(i)
			}
		}
	}
	a.first = append(a.first, int32(len(a.targets)))
	a.least = dense.Reset(a.least, 2<<bits.Len(uint(len(a.targets))))
	for i := range a.least {
		a.least[i] = hiddenEdge
	}
	for edge := range a.targets {
		a.show(int32(edge))
	}
}

// Rank returns the place of a reachable block in preorder of the dominator tree.
func (a *Frontier) Rank(b ir.Block) int32 { return a.rank[b] }

func (a *Frontier) show(edge int32) {
	key := a.keys[edge]
	for node := len(a.least)/2 + int(edge); node > 0 && a.least[node] > key; node /= 2 {
		a.least[node] = key
	}
}

// Iterated returns the iterated dominance frontier of blocks, which is valid until the next call. If within is a
// block, the search keeps to the blocks that it strictly dominates.
func (a *Frontier) Iterated(blocks []ir.Block, within ir.Block) []ir.Block {
	a.joins, a.taken = a.joins[:0], a.taken[:0]
	for _, b := range blocks {
		a.addFrontier(b, within)
	}
	for i := 0; i < len(a.joins); i++ {
		a.addFrontier(a.joins[i], within)
	}
	for _, edge := range a.taken {
		a.show(edge)
	}
	for _, join := range a.joins {
		a.found[join] = false
	}
	return a.joins
}

func (a *Frontier) addFrontier(b, within ir.Block) {
	rank, had := a.rank[b], len(a.taken)
	a.take(1, 0, int32(len(a.least)/2), a.first[rank], a.first[int(rank)+len(a.cfg.Dominated(b))], rank)
	for _, edge := range a.taken[had:] {
		join := a.targets[edge]
		if !a.found[join] && (within == ir.NoBlock || join != within && a.cfg.Dominates(within, join)) {
			a.found[join], a.joins = true, append(a.joins, join)
		}
	}
}

// take hides and notes the edges from..to whose key is below bound, under the node that spans the edges low..high.
func (a *Frontier) take(node int, low, high, from, to, bound int32) {
	switch {
	case a.least[node] >= bound || high <= from || to <= low:
	case high-low == 1:
		a.least[node], a.taken = hiddenEdge, append(a.taken, low)
	default:
		a.take(2*node, low, (low+high)/2, from, to, bound)
		a.take(2*node+1, (low+high)/2, high, from, to, bound)
		a.least[node] = min(a.least[2*node], a.least[2*node+1])
	}
}
