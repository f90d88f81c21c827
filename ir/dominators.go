package ir

import "github.com/ptxc/ptxc/internal/dense"

type dominators struct {
	ready    bool
	idom     []Block
	start    []int32 // by Block: its place in preorder
	size     []int32 // by Block: how many blocks it dominates
	preorder []Block

	nodes []semiNode // by depth-first number
	path  []int32
}

// A semiNode is what the Semi-NCA algorithm keeps for a block. Its fields are depth-first numbers.
type semiNode struct{ semi, label, ancestor, closest int32 }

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
		c.findDominators()
	}
	return &c.tree
}

func (c *CFG) findDominators() {
	c.findIdoms()
	c.numberTree()
	c.tree.ready = true
}

// findIdoms is the Semi-NCA algorithm.
func (c *CFG) findIdoms() {
	d, number, visits := &c.tree, c.walk.number, c.walk.visits
	d.nodes = dense.Reset(d.nodes, len(visits))
	nodes := d.nodes
	for i := range nodes {
		parent := visits[i].parent
		nodes[i] = semiNode{semi: int32(i), label: int32(i), ancestor: parent, closest: parent}
	}
	for i := int32(len(nodes)) - 1; i > 1; i-- {
		semi := visits[i].parent
		for _, pred := range c.Preds(visits[i].block) {
			if p := number[pred]; p > i {
				semi = min(semi, nodes[d.lowest(p, i+1)].semi)
			} else {
				semi = min(semi, p)
			}
		}
		nodes[i].semi = semi
	}
	d.idom = dense.Reset(d.idom, len(number))
	for i := 2; i < len(nodes); i++ {
		n := &nodes[i]
		for n.closest > n.semi {
			n.closest = nodes[n.closest].closest
		}
		d.idom[visits[i].block] = visits[n.closest].block
	}
}

// lowest returns the block with the least semidominator among v and its ancestors numbered from done up.
func (d *dominators) lowest(v, done int32) int32 {
	nodes, top := d.nodes, v
	for ; nodes[top].ancestor >= done; top = nodes[top].ancestor {
		d.path = append(d.path, top)
	}
	for above := &nodes[top]; len(d.path) > 0; {
		below := &nodes[dense.Pop(&d.path)]
		below.ancestor = above.ancestor
		if nodes[above.label].semi < nodes[below.label].semi {
			below.label = above.label
		}
		above = below
	}
	return nodes[v].label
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
