package ir

import "github.com/ptxc/ptxc/internal/dense"

type dominators struct {
	ready    bool
	idom     []Block
	start    []int32 // by Block: its place in preorder
	size     []int32 // by Block: how many blocks it dominates
	preorder []Block

	semi, label, ancestor, closest, path []int32 // by depth-first number
}

// Idom returns the immediate dominator of a reachable block; NoBlock for the entry.
func (c *CFG) Idom(b Block) Block { return c.dominators().idom[b] }

// Dominates reports whether every path from the entry to the reachable block b passes a. A block dominates itself.
func (c *CFG) Dominates(a, b Block) bool {
	d := c.dominators()
	return uint32(d.start[b]-d.start[a]) < uint32(d.size[a])
}

// Dominated returns b and all that it dominates, in preorder of the dominator tree with siblings in Order.
// So each block comes after all its predecessors but those that loop back.
func (c *CFG) Dominated(b Block) []Block {
	d := c.dominators()
	return d.preorder[d.start[b]:][:d.size[b]]
}

func (c *CFG) dominators() *dominators {
	if !c.tree.ready {
		c.findIdoms()
		c.numberTree()
		c.tree.ready = true
	}
	return &c.tree
}

// findIdoms is the Semi-NCA algorithm.
func (c *CFG) findIdoms() {
	d, w := &c.tree, &c.walk
	n := int32(len(w.preorder))
	d.semi, d.label = d.semi[:0], d.label[:0]
	for i := range n {
		d.semi, d.label = append(d.semi, i), append(d.label, i)
	}
	d.ancestor, d.closest = append(d.ancestor[:0], w.parent...), append(d.closest[:0], w.parent...)
	for i := n - 1; i > 1; i-- {
		d.semi[i] = w.parent[i]
		for _, pred := range c.Preds(w.preorder[i]) {
			d.semi[i] = min(d.semi[i], d.semi[d.lowest(w.number[pred], i+1)])
		}
	}
	d.idom = dense.Reset(d.idom, len(w.number))
	for i := int32(2); i < n; i++ {
		for d.closest[i] > d.semi[i] {
			d.closest[i] = d.closest[d.closest[i]]
		}
		d.idom[w.preorder[i]] = w.preorder[d.closest[i]]
	}
}

// lowest returns the block with the least semidominator among v and its ancestors numbered from done up.
func (d *dominators) lowest(v, done int32) int32 {
	top := v
	for ; d.ancestor[top] >= done; top = d.ancestor[top] {
		d.path = append(d.path, top)
	}
	for len(d.path) > 0 {
		below := dense.Pop(&d.path)
		d.ancestor[below] = d.ancestor[top]
		if d.semi[d.label[top]] < d.semi[d.label[below]] {
			d.label[below] = d.label[top]
		}
		top = below
	}
	return d.label[v]
}

func (c *CFG) numberTree() {
	d := &c.tree
	d.size, d.start = dense.Reset(d.size, len(d.idom)), dense.Reset(d.start, len(d.idom))
	for i := len(c.order) - 1; i >= 0; i-- {
		b := c.order[i]
		d.size[b]++
		d.size[d.idom[b]] += d.size[b]
	}
	d.preorder = dense.Reset(d.preorder, len(c.order))
	d.path = dense.Reset(d.path, len(d.idom))
	free := d.path // by Block: where its next child starts
	for _, b := range c.order {
		d.start[b] = free[d.idom[b]]
		free[d.idom[b]] += d.size[b]
		free[b] = d.start[b] + 1
		d.preorder[d.start[b]] = b
	}
	d.path = d.path[:0]
}
