package randomir

import (
	"fmt"
	"slices"
)

// A phi gathers its entries while its predecessors are written, and is then put on the line that was kept for it.
type phi struct {
	value
	line    int
	entries []string
}

func (g *generator) newPhi(t typ) *phi { return &phi{value: value{g.name("%v"), t}} }

// enter makes v the value of p on the edge from the current block.
func (g *generator) enter(p *phi, v value) {
	p.entries = append(p.entries, fmt.Sprintf("[ %s, %%%s ]", v.name, g.label))
}

func (g *generator) place(phis ...*phi) {
	for _, p := range phis {
		p.line = len(g.lines)
		g.emit("")
	}
}

func (g *generator) settle(phis ...*phi) {
	for _, p := range phis {
		g.lines[p.line] = fmt.Sprintf("  %s = phi %v %s", p.name, p.typ, list(p.entries))
	}
}

// newPhis returns a few phis, mostly of one type so that they can swap.
func (g *generator) newPhis() (phis []*phi) {
	t := g.anyType()
	for range g.IntN(4) {
		if g.oneIn(3) {
			t = oneOf(g, g.anyType(), g.anyType(), g.pointer(false).typ)
		}
		phis = append(phis, g.newPhi(t))
	}
	return phis
}

// feed gives each phi a value from the current block. Round a loop that is often another of them.
func (g *generator) feed(phis []*phi, isLoop bool) {
	for _, p := range phis {
		if other := oneOf(g, phis...); isLoop && other.equals(p.typ) && g.oneIn(2) {
			g.enter(p, other.value)
		} else {
			g.enter(p, g.operand(p.typ))
		}
	}
}

// A node is a part of a tangle. Its first successor comes later in the order, and the others may be anywhere.
type node struct {
	label      string
	succs      []int
	dominators uint
	fuel       *phi
	phis       []*phi
	scope      []value // at its end
}

// graph returns nodes of which the first reaches all, and all reach the last.
func (g *generator) graph() []node {
	nodes := make([]node, 3+g.IntN(5))
	last, hasLoops := len(nodes)-1, !g.oneIn(3)
	for i := range nodes {
		nodes[i] = node{label: g.name("b"), dominators: ^uint(0), fuel: g.newPhi(i32)}
		if i == last {
			break
		}
		later := func() int { return i + 1 + g.IntN(last-i) }
		nodes[i].succs = []int{later()}
		for range oneOf(g, 0, 0, 1, 1, 1, 1, 3) {
			if hasLoops && g.oneIn(2) {
				nodes[i].succs = append(nodes[i].succs, 1+g.IntN(min(i+1, last)))
			} else {
				nodes[i].succs = append(nodes[i].succs, later())
			}
		}
	}
	for i := 1; i <= last; i++ {
		if !slices.ContainsFunc(nodes[:i], func(n node) bool { return slices.Contains(n.succs, i) }) {
			from := &nodes[g.IntN(i)]
			from.succs = append(from.succs, i)
		}
	}
	nodes[0].dominators = 1
	for range nodes {
		for _, n := range nodes {
			for _, s := range n.succs {
				nodes[s].dominators &= n.dominators | 1<<s
			}
		}
	}
	return nodes
}

// tangle writes a random graph of blocks, which may be irreducible. Going back takes fuel, so every path ends.
func (g *generator) tangle() {
	nodes, wasUniform := g.graph(), g.isUniform
	g.isUniform = false
	for i := 1; i < len(nodes); i++ {
		nodes[i].phis = g.newPhis()
	}
	for i := range nodes {
		n, fuel := &nodes[i], splat(i32, 2+g.IntN(5))
		if i > 0 {
			g.startNode(nodes, i)
			fuel = n.fuel.value
		}
		if len(n.succs) > 0 {
			g.finishNode(nodes, i, fuel)
		}
	}
	for _, n := range nodes[1:] {
		g.settle(append(n.phis, n.fuel)...)
	}
	g.isUniform = wasUniform
}

func (g *generator) startNode(nodes []node, i int) {
	n, dominator := &nodes[i], i-1
	for n.dominators&(1<<dominator) == 0 {
		dominator--
	}
	g.scope = slices.Clone(nodes[dominator].scope)
	g.start(n.label)
	g.place(append(n.phis, n.fuel)...)
	for _, p := range n.phis {
		g.offer(p.value)
	}
	switch g.IntN(4) {
	case 0:
		g.statement()
		g.observeUnused()
	case 1, 2:
		g.operation()
	}
}

func (g *generator) finishNode(nodes []node, i int, fuel value) {
	n, goesBack := &nodes[i], slices.Min(nodes[i].succs) <= i
	var selector value
	switch len(n.succs) {
	case 1:
	case 2:
		selector = g.condition()
	default:
		t := oneOf(g, i8, i32, i32, i64, integer(5+g.IntN(90)))
		selector = g.binary("and", g.variable(t), splat(t, oneOf(g, 7, 15, -13)))
	}
	if goesBack {
		selector = g.choose(g.compare("icmp sgt", fuel, splat(i32, 0)), selector, splat(selector.typ, 0))
		fuel = g.binary("add nsw", fuel, splat(i32, -1))
	}
	for k, s := range n.succs {
		phis := append(nodes[s].phis, nodes[s].fuel)
		if slices.Index(n.succs, s) == k {
			g.feed(nodes[s].phis, n.dominators&(1<<s) != 0)
			g.enter(nodes[s].fuel, fuel)
			continue
		}
		for _, p := range phis { // each edge needs an entry, and they must agree
			p.entries = append(p.entries, p.entries[len(p.entries)-1])
		}
	}
	n.scope = g.scope
	g.branch(nodes, n.succs, selector)
}

// branch goes to the first successor if selector is 0.
func (g *generator) branch(nodes []node, succs []int, selector value) {
	switch first := nodes[succs[0]].label; len(succs) {
	case 1:
		g.emit("br label %%%s", first)
	case 2:
		g.emit("br %v, label %%%s, label %%%s", selector, nodes[succs[1]].label, first)
	default:
		cases, numbers := "", g.Perm(max(7, len(succs)))
		for k, s := range succs[1:] {
			cases += fmt.Sprintf(" %v, label %%%s", splat(selector.typ, oneOf(g, 1, 1, 1, -1)*(1+numbers[k])), nodes[s].label)
		}
		g.emit("switch %v, label %%%s [%s ]", selector, first, cases)
	}
}

// walk writes a counted loop that may step through memory, and may have other exits.
func (g *generator) walk() {
	label, exit, wasUniform := g.name("loop"), g.name("b"), g.isUniform
	c, phis, sum, result := g.newCounter(), g.newPhis(), g.newPhi(i64), g.newPhi(i64)
	exits := oneOf(g, 0, 0, 1, 2)
	g.isUniform = wasUniform && c.rounds[0] == c.rounds[1] && exits == 0
	g.feed(phis, false)
	g.enter(sum, splat(i64, 0))
	g.emit("br label %%%s", label)

	g.start(label)
	all, outer, total := append([]*phi{c.phi, sum}, phis...), len(g.scope), sum.value
	g.place(all...)
	g.keep(c.value)
	for _, p := range phis {
		g.offer(p.value)
	}
	if g.oneIn(4) {
		g.assume(c.series)
	}
	dominating := g.scope
	for range exits {
		g.accesses(c.series, c.invariants, g.oneIn(2))
		sought := g.hidden(c.typ, [2]int64{oneOf(g, c.samples...), g.edge(c.typ)})
		leaves, next := g.compare("icmp eq", c.value, sought), g.name("b")
		leaves = oneOf(g, leaves, g.binary("and", g.condition(), g.condition()))
		total = g.mix(append([]value{total}, g.digestUnused(outer)...))
		g.enter(result, total)
		g.emit("br %v, label %%%s, label %%%s", leaves, exit, next)
		g.start(next)
	}
	g.accesses(c.series, c.invariants, g.oneIn(2))
	if g.oneIn(4) {
		g.statement()
	}
	g.feed(phis, true)
	total = g.mix(append([]value{total}, g.digestUnused(outer)...))
	g.enter(sum, total)
	g.enter(result, total)
	g.emit("br %v, label %%%s, label %%%s%s", g.advance(c), label, exit, g.unrollHint())

	g.start(exit)
	g.place(result)
	g.settle(append(all, result)...)
	if exits > 0 {
		g.scope = slices.Clone(dominating)
	}
	g.offer(result.value)
	g.offer(oneOf(g, all...).value) // a phi is overwritten on the way round, but not on the way out
	g.isUniform = wasUniform
}

// exchange has the threads meet, add to a common word, and read each other's memory.
func (g *generator) exchange() {
	if !g.isUniform {
		return
	}
	barrier := func() { g.emit("call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)") }
	all := oneOf(g, value{"@shared", pointer(shared, span)}, value{"@shared", pointer(shared, span)}, value{"@global", pointer(global, span)})
	if g.oneIn(2) {
		t := oneOf(g, i8, i16, i32, i64)
		x, word := g.variable(t), g.offset(all, t.bits/8*g.IntN(4))
		barrier()
		g.emit("atomicrmw %s %v, %v monotonic", oneOf(g, "add", "sub", "xor", "max", "umin"), word, x)
	} else {
		g.emit("store %v, %v", g.variable(i64), g.slice(all, g.tid))
	}
	barrier()
	other := g.slice(all, g.binary("urem", g.binary("add", g.tid, splat(i32, 1+g.IntN(maxThreads))), splat(i32, g.threads)))
	for i := range 1 + g.IntN(4) {
		g.offer(g.let(i32, "load i32, %v, align %d", g.offset(other, 4*i), alignment(int64(4*i))))
	}
	barrier()
}
