package analysis

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// A Loop is a natural loop: a header, and the blocks from which a branch back to it can be reached without it.
type Loop struct {
	Header      ir.Block
	Parent      *Loop      // nil for an outermost loop
	Blocks      []ir.Block // with those of inner loops; a span of [Loops.Order], so the header comes first
	Index       int        // the place in [Loops.All]
	Depth       int        // 1 for an outermost loop
	IsInnermost bool
	// Entry and Latch are the predecessors of the header, outside the loop and inside, if it has just these two.
	Entry, Latch ir.Block

	start, size, filled int32
	outermost           *Loop // while loops are found: some enclosing loop, for union-find
}

// Loops is a snapshot of the natural loops of a function. A cycle with several entries is no loop.
// The zero value is ready, and reuses its storage.
type Loops struct {
	loops []Loop
	of    []*Loop
	order []ir.Block
	place []int32 // by Block: the place in order, plus one
	stack []ir.Block
}

// Compute takes the snapshot from a current cfg, in near-linear time however deep the loops nest.
func (l *Loops) Compute(f *ir.Body, cfg *ir.CFG) {
	l.loops, l.of = l.loops[:0], dense.Reset(l.of, f.NumBlocks())
	order := cfg.Order()
	for i := len(order) - 1; i >= 0; i-- {
		for _, pred := range cfg.Preds(order[i]) {
			if isBackEdge(cfg, pred, order[i]) {
				l.loops = append(l.loops, Loop{Header: order[i], Index: len(l.loops), IsInnermost: true})
				break
			}
		}
	}
	for i := range l.loops {
		l.claimBlocks(cfg, &l.loops[i])
	}
	l.arrange(order)
}

func isBackEdge(cfg *ir.CFG, from, to ir.Block) bool {
	return cfg.Rank(from) >= cfg.Rank(to) && cfg.Dominates(to, from)
}

// claimBlocks walks back from the latches. Inner loops are complete already, and each is crossed in one step.
func (l *Loops) claimBlocks(cfg *ir.CFG, loop *Loop) {
	l.of[loop.Header], loop.size = loop, 1
	if preds := cfg.Preds(loop.Header); len(preds) == 2 {
		loop.Entry, loop.Latch = preds[0], preds[1]
	}
	for _, pred := range cfg.Preds(loop.Header) {
		if isBackEdge(cfg, pred, loop.Header) {
			l.stack = append(l.stack, pred)
		}
	}
	for len(l.stack) > 0 {
		b := dense.Pop(&l.stack)
		if l.of[b] == nil {
			l.of[b] = loop
			loop.size++
			l.stack = append(l.stack, cfg.Preds(b)...)
		} else if inner := l.of[b].root(); inner != loop {
			inner.Parent, inner.outermost = loop, loop
			loop.size += inner.size
			loop.IsInnermost = false
			l.stack = append(l.stack, cfg.Preds(inner.Header)...)
		}
	}
}

func (loop *Loop) root() *Loop {
	for loop.outermost != nil {
		if above := loop.outermost.outermost; above != nil {
			loop.outermost = above
		}
		loop = loop.outermost
	}
	return loop
}

// arrange gives each loop a span of the order, at the place of its header.
func (l *Loops) arrange(order []ir.Block) {
	l.order, l.place = dense.Reset(l.order, len(order)), dense.Reset(l.place, len(l.of))
	var function Loop
	orFunction := func(loop *Loop) *Loop {
		if loop == nil {
			return &function
		}
		return loop
	}
	for _, b := range order {
		loop := orFunction(l.of[b])
		if loop.Header == b {
			parent := orFunction(loop.Parent)
			loop.start, loop.Depth = parent.start+parent.filled, parent.Depth+1
			loop.Blocks = l.order[loop.start:][:loop.size:loop.size]
			parent.filled += loop.size
		}
		l.order[loop.start+loop.filled] = b
		loop.filled++
		l.place[b] = loop.start + loop.filled
	}
}

// All returns the loops, each ahead of the loop that holds it. The caller must not change them.
func (l *Loops) All() []Loop { return l.loops }

// Order returns the reachable blocks in reverse postorder, but with the blocks of each loop together.
func (l *Loops) Order() []ir.Block { return l.order }

// Of returns the innermost loop that holds b, or nil. A block newer than the snapshot is in no loop.
func (l *Loops) Of(b ir.Block) *Loop {
	if int(b) >= len(l.of) {
		return nil
	}
	return l.of[b]
}

// Depth returns how many loops hold b.
func (l *Loops) Depth(b ir.Block) int {
	if loop := l.Of(b); loop != nil {
		return loop.Depth
	}
	return 0
}

// Contains reports, in constant time, whether b is in loop or in a loop inside it. NoBlock is in none.
func (l *Loops) Contains(loop *Loop, b ir.Block) bool {
	return int(b) < len(l.place) && uint32(l.place[b]-1-loop.start) < uint32(loop.size)
}

// ClosesCycle reports whether a later block branches back to b.
func ClosesCycle(cfg *ir.CFG, b ir.Block) bool {
	preds := cfg.Preds(b)
	return len(preds) > 0 && cfg.Rank(preds[len(preds)-1]) >= cfg.Rank(b)
}

// AheadOfLoops returns the block at whose end to compute, for a use in the block use, something that depends only on
// a value of the block definition. That is ahead of the loops that hold the one and not the other, or else use itself.
func AheadOfLoops(cfg *ir.CFG, loops *Loops, use, definition ir.Block) ir.Block {
	const deepest = 8 // keeps the pass linear; leaving that many loops has saved all that matters
	loop := loops.Of(use)
	for range deepest {
		if loop == nil || loops.Contains(loop, definition) {
			break
		}
		if ahead := cfg.Idom(loop.Header); loops.Of(ahead) == loop.Parent { // else it is in an earlier loop
			use = ahead
		}
		loop = loop.Parent
	}
	return use
}
