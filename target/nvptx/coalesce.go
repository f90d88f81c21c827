package nvptx

import (
	"cmp"
	"slices"
	"sort"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// A coalescer gives both sides of a phi's move one register wherever they never hold different values at once.
// ptxas keeps many of the moves that it is given, in the hottest part of a loop.
type coalescer struct {
	e        *emitter
	ranges   []liveRange // of the involved registers, after an empty one for all others
	places   []int32     // by registerKey: an index into ranges
	involved []registerKey
	next     []int32       // by mention: the next one of its register, or 0
	liveIn   []registerKey // by Block: the last register found to be live on entry
	stack    []ir.Block
	order    []int32
	segments []segment // the storage of all ranges
	budget   int       // steps left; when they run out the moves stay, so no function takes quadratic time
}

type liveRange struct {
	segments    []segment   // sorted and disjoint
	parent      registerKey // the register that replaces it, or 0
	first, last int32       // mentions, plus one
	arrivals    int32       // moves into it at the ends of blocks
	value       registerKey
	writtenAt   instant
}

// A segment is a stretch of time in which a register holds one value.
type segment struct {
	interval
	value registerKey // the register that first held it; 0 for a constant, which equals nothing
}

func (c *coalescer) run(e *emitter) {
	const stepsPerMention = 16
	c.e, c.segments = e, c.segments[:0]
	allowance := stepsPerMention * (len(e.trace.mentions) + len(e.phis.moves) + e.f.NumBlocks())
	c.ranges = append(slices.Grow(c.ranges[:0], 2*len(e.phis.moves)+1), liveRange{})
	c.places = dense.Reset(c.places, int(slices.Max(e.registers[:])+1)*int(numClasses))
	c.liveIn = dense.Reset(c.liveIn, e.f.NumBlocks())
	c.budget = allowance
	c.linkMentions()
	for _, r := range c.involved {
		c.findRange(r)
	}
	c.budget = allowance
	moves := e.phis.moves
	c.order = c.order[:0]
	for i, m := range moves {
		if m.kind == sending {
			c.addArrival(m)
		}
		if m.from.kind == register {
			c.order = append(c.order, int32(i))
		}
	}
	for _, r := range c.involved {
		c.rangeOf(r).segments = tidy(c.rangeOf(r).segments)
	}
	slices.SortStableFunc(c.order, func(i, j int32) int { // the hottest first
		return cmp.Compare(e.loops.Depth(moves[j].block), e.loops.Depth(moves[i].block))
	})
	for _, i := range c.order {
		if c.budget >= 0 {
			c.join(c.find(moves[i].to.key()), c.find(moves[i].from.key()))
		}
	}
}

func (c *coalescer) rangeOf(r registerKey) *liveRange { return &c.ranges[c.places[r]] }

func (c *coalescer) linkMentions() {
	c.involved = c.involved[:0]
	involve := func(o operand) {
		if o.kind == register && c.places[o.key()] == 0 {
			c.places[o.key()] = int32(len(c.ranges))
			c.ranges, c.involved = append(c.ranges, liveRange{value: o.key()}), append(c.involved, o.key())
		}
	}
	for _, m := range c.e.phis.moves {
		involve(m.to)
		involve(m.from)
		switch m.kind {
		case sending:
			c.rangeOf(m.to.key()).arrivals++
		case receiving:
			c.rangeOf(m.from.key()).value = m.to.key()
		}
	}
	c.next = dense.Reset(c.next, len(c.e.trace.mentions))
	for i, m := range c.e.trace.mentions {
		switch r := c.rangeOf(m.register); {
		case c.places[m.register] == 0:
		case r.first == 0:
			r.first, r.last = int32(i+1), int32(i+1)
		default:
			c.next[r.last-1], r.last = int32(i), int32(i+1)
		}
	}
}

// findRange walks back from each use of r to its definition.
func (c *coalescer) findRange(r registerKey) {
	t, live, start := &c.e.trace, c.rangeOf(r), len(c.segments)
	add := func(from, to instant) { c.segments = append(c.segments, segment{interval{from, to}, live.value}) }
	def := t.mentions[live.first-1]
	born := def.time + 1
	if def.offset == arriving {
		born = def.time
	}
	add(born, born+1)
	reach := func(b ir.Block, until instant) {
		if b == def.block {
			add(born, until)
			return
		}
		if add(t.blocks[b].start, until); c.liveIn[b] != r {
			c.liveIn[b], c.stack = r, append(c.stack, b)
		}
	}
	for i := c.next[live.first-1]; i != 0; i = c.next[i] {
		reach(t.mentions[i].block, max(t.mentions[i].time+1, born+1))
	}
	if c.budget < 0 && len(c.stack) > 0 { // take it to be live for good
		c.stack, c.segments = c.stack[:0], c.segments[:start]
		add(0, t.now+1)
		c.segments[start].value = 0
	}
	for len(c.stack) > 0 {
		for _, pred := range c.e.cfg.Preds(dense.Pop(&c.stack)) {
			reach(pred, t.blocks[pred].end)
			c.budget--
		}
	}
	end := start + len(tidy(c.segments[start:]))
	c.segments = append(c.segments[:end], make([]segment, live.arrivals)...)
	live.segments = c.segments[start:end:len(c.segments)]
}

// addArrival notes that a register holds a phi's operand from the move to the end of the predecessor.
func (c *coalescer) addArrival(m move) {
	s := segment{interval: interval{m.time + 1, c.e.trace.blocks[m.block].end}}
	if m.from.kind == register {
		s.value = c.rangeOf(m.from.key()).value
	}
	to := c.rangeOf(m.to.key())
	to.segments = append(to.segments, s)
}

// tidy sorts segments, and joins those that overlap, or that touch and have one value.
func tidy(segments []segment) []segment {
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.start, b.start) })
	joined := segments[:0]
	for _, s := range segments {
		if last := len(joined) - 1; last >= 0 && (s.start < joined[last].end || s.start == joined[last].end && s.value == joined[last].value) {
			joined[last].end = max(joined[last].end, s.end)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// join makes a and b one register, unless they hold different values at some time.
func (c *coalescer) join(a, b registerKey) {
	if a == b {
		return
	}
	if len(c.rangeOf(a).segments) < len(c.rangeOf(b).segments) {
		a, b = b, a
	}
	many, few := c.rangeOf(a).segments, c.rangeOf(b).segments
	c.budget -= len(few)
	for _, s := range few {
		from, to := overlapping(many, s.interval)
		c.budget -= to - from
		if slices.ContainsFunc(many[from:to], func(other segment) bool { return other.value != s.value || s.value == 0 }) {
			return
		}
	}
	for _, s := range few {
		from, to := overlapping(many, s.interval)
		if from < to {
			s.start, s.end = min(s.start, many[from].start), max(s.end, many[to-1].end)
		}
		if to-from != 1 {
			const movedPerStep = 64
			c.budget -= (len(many) - to) / movedPerStep
		}
		many = slices.Replace(many, from, to, s)
	}
	c.rangeOf(a).segments, c.rangeOf(b).parent = many, a
}

// overlapping returns the span of the sorted segments that share an instant with i.
func overlapping(sorted []segment, i interval) (from, to int) {
	from = sort.Search(len(sorted), func(n int) bool { return sorted[n].end > i.start })
	for to = from; to < len(sorted) && sorted[to].start < i.end; {
		to++
	}
	return from, to
}

// find returns the register that stands for r.
func (c *coalescer) find(r registerKey) registerKey {
	for c.rangeOf(r).parent != 0 {
		if above := c.rangeOf(c.rangeOf(r).parent).parent; above != 0 {
			c.rangeOf(r).parent = above
		}
		r = c.rangeOf(r).parent
	}
	return r
}

func (c *coalescer) renamed(o operand) operand {
	if o.kind == register {
		o.id = c.find(o.key()).id()
	}
	return o
}
