package edit

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A Variable names something that has different values at different places, while an [SSA] is in use. IDs start at 1.
type Variable int32

// An SSA tells which value a variable has at a block, and adds the phis which that takes. All definitions must be
// given before the first question. It adds no phi that is not asked for, so a variable costs nothing where it is dead.
type SSA struct {
	f        *ir.Body
	cfg      *ir.CFG
	frontier *analysis.Frontier

	variables []variable
	defined   []definedAt
	reaches   []reach
	spans     []span
	pending   []pendingPhi
	open      []int32
	blocks    []ir.Block
	operands  []ir.Value
	phiSize   int // the operands of the phis that were added
}

type variable struct {
	typ         ir.Type
	strict      bool  // a definition comes before each use on every path
	latest      int32 // its last entry of defined, from 1
	first, last int32 // its spans, once they are worked out
}

type definedAt struct {
	block   ir.Block
	value   ir.Value
	earlier int32
}

// A reach is a block where a variable takes a new value: at its start by a phi, by its end from a definition, or both.
type reach struct {
	block      ir.Block
	isJoin     bool
	phi, atEnd ir.Value
}

// A span is a run of blocks in preorder of the dominator tree, up to the next span, whose nearest reach is the same.
type span struct {
	from  int32
	reach int32 // 0 for none
}

type pendingPhi struct {
	phi      ir.Value
	variable Variable
}

// NewSSA starts on f, whose control flow must not change until [SSA.Finish].
func NewSSA(w *pass.Worker, f *ir.Body) *SSA {
	s := pass.State[SSA](w)
	s.f, s.cfg, s.frontier = f, w.CFG(f), w.Frontier(f)
	s.variables, s.defined = append(s.variables[:0], variable{}), append(s.defined[:0], definedAt{})
	s.reaches, s.spans, s.phiSize = append(s.reaches[:0], reach{}), s.spans[:0], 0
	return s
}

// NewVariable adds a variable that is undef where no definition reaches. strict says that no use is such a place.
func (s *SSA) NewVariable(t ir.Type, strict bool) Variable {
	s.variables = append(s.variables, variable{typ: t, strict: strict})
	return Variable(len(s.variables) - 1)
}

// Define says which value x has at the end of b. Of several definitions in one block the last counts.
func (s *SSA) Define(x Variable, b ir.Block, value ir.Value) {
	if s.cfg.IsReachable(b) {
		s.defined = append(s.defined, definedAt{b, value, s.variables[x].latest})
		s.variables[x].latest = int32(len(s.defined) - 1)
	}
}

// AtStart returns the value of x as the reachable block b is entered.
func (s *SSA) AtStart(x Variable, b ir.Block) ir.Value {
	switch r := s.nearest(x, b); {
	case r.block != b:
		return s.valueAfter(x, r)
	case r.isJoin:
		return s.phiOf(x, r)
	case b == ir.Entry:
		return s.f.Undef(s.variables[x].typ)
	}
	return s.AtEnd(x, s.cfg.Idom(b))
}

// AtEnd returns the value of x as the reachable block b is left.
func (s *SSA) AtEnd(x Variable, b ir.Block) ir.Value { return s.valueAfter(x, s.nearest(x, b)) }

// Finish gives the new phis their operands.
func (s *SSA) Finish() {
	for len(s.pending) > 0 {
		p := dense.Pop(&s.pending)
		for i, pred := range s.cfg.Preds(s.f.BlockOf(p.phi)) {
			s.f.SetArg(p.phi, i, s.AtEnd(p.variable, pred))
		}
	}
}

// phisOf returns the phis that have been added for x.
func (s *SSA) phisOf(x Variable) (phis []ir.Value) {
	v := &s.variables[x]
	for _, span := range s.spans[v.first:v.last] {
		if r := &s.reaches[span.reach]; r.phi != ir.None && span.from == s.frontier.Rank(r.block) {
			phis = append(phis, r.phi)
		}
	}
	return slices.Compact(phis)
}

// size measures the work done so far.
func (s *SSA) size() int { return s.phiSize + len(s.reaches) }

func (s *SSA) valueAfter(x Variable, r *reach) ir.Value {
	switch {
	case r.atEnd != ir.None:
		return r.atEnd
	case r.isJoin:
		return s.phiOf(x, r)
	}
	return s.f.Undef(s.variables[x].typ)
}

func (s *SSA) phiOf(x Variable, r *reach) ir.Value {
	if r.phi == ir.None {
		preds := s.cfg.Preds(r.block)
		s.operands, s.phiSize = dense.Extend(s.operands, len(preds)), s.phiSize+len(preds)
		r.phi = s.f.Before(s.f.First(r.block)).Phi(s.variables[x].typ, s.operands[:len(preds)], preds)
		s.pending = append(s.pending, pendingPhi{r.phi, x})
	}
	return r.phi
}

// nearest returns the closest reach of x that dominates b.
func (s *SSA) nearest(x Variable, b ir.Block) *reach {
	v := &s.variables[x]
	if v.last == 0 {
		s.findSpans(v, s.findReaches(v))
	}
	spans, rank := s.spans[v.first:v.last], s.frontier.Rank(b)
	return &s.reaches[spans[sort.Search(len(spans), func(i int) bool { return spans[i].from > rank })-1].reach]
}

// findReaches adds the definitions of v and their iterated dominance frontier to s.reaches, in preorder, and returns
// the place of the first.
func (s *SSA) findReaches(v *variable) int32 {
	first := len(s.reaches)
	s.blocks = s.blocks[:0]
	for i := v.latest; i != 0; i = s.defined[i].earlier {
		d := s.defined[i]
		s.reaches, s.blocks = append(s.reaches, reach{block: d.block, atEnd: d.value}), append(s.blocks, d.block)
	}
	within := ir.NoBlock
	if v.strict && len(s.blocks) > 0 { // it is dead outside what the common dominator of its definitions dominates
		within = s.commonDominator(s.blocks)
		s.blocks = slices.DeleteFunc(s.blocks, func(b ir.Block) bool { return b == within })
	}
	for _, join := range s.frontier.Iterated(s.blocks, within) {
		s.reaches = append(s.reaches, reach{block: join, isJoin: true})
	}
	found := s.reaches[first:]
	slices.SortStableFunc(found, func(a, b reach) int {
		return cmp.Compare(s.frontier.Rank(a.block), s.frontier.Rank(b.block))
	})
	s.reaches = s.reaches[:first]
	for _, r := range found {
		if last := len(s.reaches) - 1; last >= first && s.reaches[last].block == r.block {
			s.reaches[last].isJoin = s.reaches[last].isJoin || r.isJoin
		} else {
			s.reaches = append(s.reaches, r)
		}
	}
	return int32(first)
}

func (s *SSA) commonDominator(blocks []ir.Block) ir.Block {
	byRank := func(a, b ir.Block) int { return cmp.Compare(s.frontier.Rank(a), s.frontier.Rank(b)) }
	top, last := slices.MinFunc(blocks, byRank), slices.MaxFunc(blocks, byRank)
	for !s.cfg.Dominates(top, last) {
		top = s.cfg.Idom(top)
	}
	return top
}

// findSpans cuts the preorder wherever the subtree of one of v's reaches starts or ends.
func (s *SSA) findSpans(v *variable, firstReach int32) {
	v.first = int32(len(s.spans))
	s.spans, s.open = append(s.spans, span{}), append(s.open[:0], 0)
	closeUpTo := func(rank int32) {
		for len(s.open) > 1 {
			b := s.reaches[s.open[len(s.open)-1]].block
			end := s.frontier.Rank(b) + int32(len(s.cfg.Dominated(b)))
			if end > rank {
				return
			}
			dense.Pop(&s.open)
			s.spans = append(s.spans, span{end, s.open[len(s.open)-1]})
		}
	}
	for i := firstReach; int(i) < len(s.reaches); i++ {
		rank := s.frontier.Rank(s.reaches[i].block)
		closeUpTo(rank)
		s.spans, s.open = append(s.spans, span{rank, i}), append(s.open, i)
	}
	closeUpTo(math.MaxInt32)
	v.last = int32(len(s.spans))
}
