package simplify

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// fewMembers is the most that one instruction's rewrite may spell out or search, which keeps the pass linear.
const fewMembers = 64

// position returns the member that an insertion or an extraction names, if that is a constant within bounds.
func position(f *ir.Body, v ir.Value) (int, bool) {
	switch f.Op(v) {
	case ir.OpExtractValue, ir.OpInsertValue:
		return f.Index(v), true
	case ir.OpExtractElement, ir.OpInsertElement:
		i, ok := f.Uint(f.Arg(v, f.NumArgs(v)-1))
		return int(i), ok && i < uint64(f.Type(f.Arg(v, 0)).Len())
	}
	return 0, false
}

func isInsertion(op ir.Op) bool { return op == ir.OpInsertElement || op == ir.OpInsertValue }

func (s *simplifier) member(x ir.Value, i int) ir.Value {
	if m := s.f.Member(x, i); m != ir.None {
		return m
	}
	return s.emit(s.b.Extract(x, i))
}

func (s *simplifier) extract(v, x ir.Value) ir.Value {
	f := s.f
	i, ok := position(f, v)
	if !ok {
		return ir.None
	}
	from := x
	for range fewMembers {
		at, ok := position(f, from)
		if !ok || !isInsertion(f.Op(from)) {
			break
		}
		if at == i {
			return f.Arg(from, 1)
		}
		from = f.Arg(from, 0)
	}
	switch op := f.Op(from); {
	case analysis.HasMembers(op) || from != x && !isInsertion(op):
		return s.member(from, i)
	case op == ir.OpShuffle:
		return s.shuffled(from, i)
	case op == ir.OpBitcast:
		return s.laneOfBitcast(f.Arg(from, 0), f.Type(from), i)
	case op >= ir.OpSAddOverflow && op <= ir.OpUMulOverflow && i == 0 && s.hasOneUse(x):
		plain := [...]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul}[(op-ir.OpSAddOverflow)/2]
		return s.binary(plain, 0, f.Arg(x, 0), f.Arg(x, 1))
	}
	return ir.None
}

// shuffled returns lane i of a shuffle.
func (s *simplifier) shuffled(shuffle ir.Value, i int) ir.Value {
	f := s.f
	from := f.Type(f.Arg(shuffle, 0))
	lane, ok := f.Uint(f.Member(f.Arg(shuffle, 2), i))
	if !ok || lane >= uint64(2*from.Len()) {
		return f.Undef(from.Elem())
	}
	return s.member(f.Arg(shuffle, int(lane)/from.Len()), int(lane)%from.Len())
}

// laneOfBitcast returns lane i of x seen as a vector of type t, if it lies within one member that x was built from.
func (s *simplifier) laneOfBitcast(x ir.Value, t ir.Type, i int) ir.Value {
	f := s.f
	from := f.Type(x)
	if f.Op(x) != ir.OpBuild || t.Len()%from.Len() != 0 || t.Elem().IsPointer() {
		return ir.None
	}
	perMember := t.Len() / from.Len()
	whole := f.Arg(x, i/perMember)
	switch {
	case perMember == 1:
		return s.convert(ir.OpBitcast, whole, t.Elem())
	case s.legal:
		return ir.None
	}
	return s.member(s.convert(ir.OpBitcast, whole, ir.Vector(perMember, t.Elem())), i%perMember)
}

// laneOfBits returns the low bits of x as the type t, if x is a built vector seen as an integer and shifted by lanes.
func (s *simplifier) laneOfBits(x ir.Value, t ir.Type) ir.Value {
	f, shift := s.f, int64(0)
	if whole, amount, ok := s.match(x, ir.OpLShr); ok {
		if shift, ok = s.folder.SmallInt(amount); !ok || shift < 0 || shift >= int64(f.Type(x).Bits()) {
			return ir.None
		}
		x = whole
	}
	vector := s.source(x, ir.OpBitcast)
	if f.Op(vector) != ir.OpBuild || f.Type(vector).Elem().Bits() != t.Bits() || int(shift)%t.Bits() != 0 {
		return ir.None
	}
	return s.convert(ir.OpBitcast, f.Arg(vector, int(shift)/t.Bits()), t)
}

// insert makes one OpBuild of a chain of insertions, at its last link.
func (s *simplifier) insert(v ir.Value) ir.Value {
	f, t := s.f, s.f.Type(v)
	if int(v) < len(s.extended) && s.extended[v] && (s.hasOneUse(v) || t.Len() > fewMembers) {
		return ir.None
	}
	base, links := v, 0
	for ; isInsertion(f.Op(base)) && links < 2*t.Len(); links++ {
		if _, ok := position(f, base); !ok {
			break
		}
		base = f.Arg(base, 0)
	}
	if links == 0 || t.Len() > fewMembers*links || links < t.Len() && !analysis.HasMembers(f.Op(base)) {
		return ir.None
	}
	members := make([]ir.Value, t.Len())
	for link := v; link != base; link = f.Arg(link, 0) {
		if i, _ := position(f, link); members[i] == ir.None {
			members[i] = f.Arg(link, 1)
		}
	}
	for i, m := range members {
		if m == ir.None {
			members[i] = s.member(base, i)
		}
	}
	return s.emit(s.b.Build(t, members...))
}

func (s *simplifier) shuffle(v, x, y, mask ir.Value) ir.Value {
	f, t := s.f, s.f.Type(v)
	if !analysis.HasMembers(f.Op(x)) || !analysis.HasMembers(f.Op(y)) {
		for i := range t.Len() {
			if lane, ok := f.Uint(f.Member(mask, i)); ok && lane != uint64(i) {
				return ir.None
			}
		}
		return when(f.Type(x) == t, x)
	}
	members := make([]ir.Value, t.Len())
	for i := range members {
		members[i] = s.shuffled(v, i)
	}
	return s.emit(s.b.Build(t, members...))
}

// build finds the value that v puts together again from its own members.
func (s *simplifier) build(v ir.Value) ir.Value {
	f, members := s.f, s.f.Args(v)
	first := slices.IndexFunc(members, func(m ir.Value) bool { return f.Op(m) != ir.OpUndef })
	if first < 0 || f.NumArgs(members[first]) == 0 {
		return ir.None
	}
	whole := f.Arg(members[first], 0)
	for i, m := range members {
		if at, ok := position(f, m); f.Op(m) != ir.OpUndef && (!ok || at != i || isInsertion(f.Op(m)) || f.Arg(m, 0) != whole) {
			return ir.None
		}
	}
	if f.Type(whole) != f.Type(v) {
		return ir.None
	}
	if slices.ContainsFunc(members, func(m ir.Value) bool { return f.Op(m) == ir.OpUndef }) && !s.legal {
		return s.forUndef(whole)
	}
	return whole
}
