package ir

import (
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
)

// depthFirst walks the blocks that the entry reaches, without recursion.
type depthFirst struct {
	number    []int32 // by Block: the place in preorder from 1, or 0 if unreachable
	preorder  []Block // by number
	parent    []int32 // by number
	postorder []Block
	stack     []walkFrame
}

type walkFrame struct {
	block Block
	left  []Block // successors still to visit
}

// reversePostorder visits successors from the last to the first, so the first comes first in the result.
func (w *depthFirst) reversePostorder(f *Body) []Block {
	w.number = dense.Reset(w.number, f.NumBlocks())
	w.preorder, w.parent, w.postorder = append(w.preorder[:0], NoBlock), append(w.parent[:0], 0), w.postorder[:0]
	enter := func(b Block, parent int32) {
		w.number[b] = int32(len(w.preorder))
		w.preorder, w.parent = append(w.preorder, b), append(w.parent, parent)
		w.stack = append(w.stack, walkFrame{b, f.Succs(b)})
	}
	enter(Entry, 0)
	for len(w.stack) > 0 {
		top := &w.stack[len(w.stack)-1]
		if len(top.left) == 0 {
			w.postorder = append(w.postorder, dense.Pop(&w.stack).block)
			continue
		}
		if succ := dense.Pop(&top.left); w.number[succ] == 0 {
			enter(succ, w.number[top.block])
		}
	}
	slices.Reverse(w.postorder)
	return w.postorder
}

// A CFG is a snapshot of the reachable control flow of a function: order, predecessors and dominators.
// The zero value is ready, and reuses its storage from one [CFG.Compute] to the next.
type CFG struct {
	walk      depthFirst
	order     []Block
	rank      []int32
	predStart []int32
	preds     []Block
	lastPred  []Block
	edges     []edge
	tree      dominators
}

type edge struct{ from, to Block }

// Compute takes the snapshot. Dominators are worked out when first asked for.
func (c *CFG) Compute(f *Body) {
	n := f.NumBlocks()
	c.order, c.tree.ready = c.walk.reversePostorder(f), false
	c.rank, c.predStart = dense.Reset(c.rank, n), dense.Reset(c.predStart, n+2)
	c.lastPred, c.edges = dense.Reset(c.lastPred, n), c.edges[:0]
	for i, from := range c.order {
		c.rank[from] = int32(i)
		for _, to := range f.Succs(from) {
			if c.lastPred[to] != from {
				c.lastPred[to], c.edges = from, append(c.edges, edge{from, to})
				c.predStart[to+2]++ // two places up, so that filling moves each start into its place
			}
		}
	}
	for b := range n + 1 {
		c.predStart[b+1] += c.predStart[b]
	}
	c.preds = dense.Reset(c.preds, len(c.edges))
	for _, e := range c.edges {
		c.preds[c.predStart[e.to+1]] = e.from
		c.predStart[e.to+1]++
	}
}

// Order returns the reachable blocks in reverse postorder: each comes after its dominators.
func (c *CFG) Order() []Block { return c.order }

// Rank returns the place of a reachable block in Order.
func (c *CFG) Rank(b Block) int { return int(c.rank[b]) }

// IsReachable reports whether the entry reaches b.
func (c *CFG) IsReachable(b Block) bool { return c.walk.number[b] != 0 }

// Preds returns the distinct reachable predecessors of b, in Order.
func (c *CFG) Preds(b Block) []Block { return c.preds[c.predStart[b]:c.predStart[b+1]] }
