package simplify

import (
	"math"
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// A junction holds the conditions that a tree of "and", or one of "or", joins.
type junction struct {
	op      ir.Op
	parts   []ir.Value
	isChain bool // no right operand is a junction itself
}

// junction joins conditions one at a time, since a comparison takes in one more condition for nothing. It also checks
// both ends of a range at once. The new bound is mostly invariant, or shared with other checks.
//
//	(a | b) | (c | d)    =>   ((a | b) | c) | d
//	x < 0 | x >= n       =>   x >=u max(n, 0)
func (s *simplifier) junction(op ir.Op, x, y ir.Value) ir.Value {
	var room [8]ir.Value
	j := junction{op: op, parts: room[:0], isChain: true}
	if !s.gather(&j, x, y, cap(room)) || !s.joinRanges(&j) && j.isChain {
		return ir.None
	}
	joined := j.parts[0]
	for _, part := range j.parts[1:] {
		joined = s.binary(op, 0, joined, part)
	}
	return joined
}

// gather adds the conditions in x and y to j, and reports whether it holds no more than most.
func (s *simplifier) gather(j *junction, x, y ir.Value, most int) bool {
	for i, v := range [...]ir.Value{x, y} {
		room := most - 1 + i // x leaves room for y
		if a, b, ok := s.match(v, j.op); ok && s.hasOneUse(v) && s.f.BlockOf(v) == s.b.Block() {
			j.isChain = j.isChain && i == 0
			if room < 2 || !s.gather(j, a, b, room) {
				return false
			}
		} else if j.parts = append(j.parts, v); len(j.parts) > room {
			return false
		}
	}
	return true
}

// joinRanges replaces one test of signs in j, if each number that it tests is also held against an upper bound.
func (s *simplifier) joinRanges(j *junction) bool {
	for i, part := range j.parts {
		p, tested, limit := s.failure(j.op, part)
		if n, ok := s.f.Int(limit); !ok || (p != ir.SLT || n != 0) && (p != ir.SLE || n != -1) {
			continue
		}
		numbers := []ir.Value{tested}
		if x, y, ok := s.match(tested, ir.OpOr); ok && s.upperCheck(j, tested) < 0 { // opt tests two signs at once
			numbers = []ir.Value{x, y}
		}
		if slices.ContainsFunc(numbers, func(x ir.Value) bool { return s.upperCheck(j, x) < 0 }) {
			continue
		}
		for _, x := range slices.Compact(numbers) {
			k := s.upperCheck(j, x)
			bound := s.withConst(ir.OpSMax, 0, s.upperBound(j.op, j.parts[k], x), 0)
			j.parts[k] = s.cmp(either(j.op == ir.OpOr, ir.UGE, ir.ULT), x, bound)
		}
		j.parts = slices.Delete(j.parts, i, i+1)
		return true
	}
	return false
}

// failure returns the comparison of words by which the condition v decides a junction of op, if it is one.
func (s *simplifier) failure(op ir.Op, v ir.Value) (p ir.Pred, x, y ir.Value) {
	x, y, ok := s.match(v, ir.OpICmp)
	if !ok || s.f.Type(x) != ir.I32 {
		return ir.EQ, ir.None, ir.None
	}
	return either(op == ir.OpOr, s.f.Pred(v), s.f.Pred(v).Negated()), x, y
}

func (s *simplifier) upperCheck(j *junction, x ir.Value) int {
	return slices.IndexFunc(j.parts, func(part ir.Value) bool { return s.upperBound(j.op, part, x) != ir.None })
}

// upperBound returns n if the condition v decides a junction of op just when x >= n.
func (s *simplifier) upperBound(op ir.Op, v, x ir.Value) ir.Value {
	p, a, b := s.failure(op, v)
	if b == x {
		p, a, b = p.Swapped(), b, a
	}
	if n, ok := s.f.Int(b); ok && a == x && p == ir.SGT && n < math.MaxInt32 {
		return s.f.SignedConst(ir.I32, n+1)
	}
	return when(a == x && p == ir.SGE, b)
}
