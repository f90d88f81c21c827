package legalize

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// apply repeats v on each of the parts, of type t, that split cuts its operands into. Like llc it starts with the
// last, so that ptxas makes the same code from both.
func (l *legalizer) apply(v ir.Value, t ir.Type, split func(ir.Value) []ir.Value) []ir.Value {
	var operands [3][]ir.Value
	var args [3]ir.Value
	n := l.f.NumArgs(v)
	for i := range n {
		operands[i] = split(l.f.Arg(v, i))
	}
	results := l.scratch(len(operands[0]))
	for part := range slices.Backward(results) {
		for i := range n {
			args[i] = operands[i][part]
		}
		results[part] = l.Like(v, t, args[:n]...)
	}
	return results
}

func (l *legalizer) byLane(v ir.Value) ir.Value {
	t := l.f.Type(v)
	return l.build(t, l.apply(v, t.Elem(), l.members)...)
}

// byPart works on packed registers where the operation allows it, and else on lanes.
func (l *legalizer) byPart(v ir.Value) ir.Value {
	op, t := l.f.Op(v), l.f.Type(v)
	if !isPackedRun(t) {
		return l.byLane(v)
	}
	switch part, _ := nvptx.Parts(t); {
	case op.IsConversion() && l.narrowsPairs(v):
		return l.joinParts(t, l.apply(v, part, func(x ir.Value) []ir.Value { return l.groups(x, 2) }))
	case op.IsArithmetic() && (l.hasPacked(op, part) || l.expandsPacked(op, part)):
		return l.joinParts(t, l.apply(v, part, l.parts))
	}
	return l.byLane(v)
}

// byRegister splits a freeze, or a select on a scalar condition, of any type.
func (l *legalizer) byRegister(v ir.Value) ir.Value {
	f := l.f
	if f.Op(v) == ir.OpFreeze {
		registers := l.flatten(f.Arg(v, 0))
		return l.assemble(f.Type(v), func(ir.Type) ir.Value { return l.Unary(ir.OpFreeze, shift(&registers)) })
	}
	cond, then, otherwise := f.Arg(v, 0), l.flatten(f.Arg(v, 1)), l.flatten(f.Arg(v, 2))
	return l.assemble(f.Type(v), func(ir.Type) ir.Value { return l.choose(cond, shift(&then), shift(&otherwise)) })
}

// shift removes the first value of a queue and returns it.
func shift(queue *[]ir.Value) ir.Value {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}

// memberIndex returns the member that an extraction or an insertion names, if that is a constant. It may be out of range.
func memberIndex(f *ir.Body, v ir.Value) (uint64, bool) {
	if op := f.Op(v); op == ir.OpExtractValue || op == ir.OpInsertValue {
		return uint64(f.Index(v)), true
	}
	return f.Uint(f.Arg(v, f.NumArgs(v)-1))
}

func (l *legalizer) isLegalExtract(v ir.Value) bool {
	x := l.f.Arg(v, 0)
	i, known := memberIndex(l.f, v)
	return known && i < uint64(l.f.Type(x).Len()) && !analysis.HasMembers(l.f.Op(x)) && !isPackedRun(l.f.Type(x))
}

func (l *legalizer) extract(v ir.Value) ir.Value {
	f := l.f
	x := f.Arg(v, 0)
	l.release(v, x)
	switch i, known := memberIndex(f, v); {
	case !known:
		return l.extractAt(x, l.zext(f.Arg(v, 1), ir.I32))
	case i < uint64(f.Type(x).Len()):
		return l.member(x, int(i))
	}
	return f.Undef(f.Type(v))
}

// release notes that v no longer uses x, and reports whether x may now be changed in place. That keeps a long chain
// of insertions linear.
func (l *legalizer) release(v, x ir.Value) bool {
	if int(v) >= len(l.uses) || int(x) >= len(l.edited) || l.edited[x] == 0 {
		return false
	}
	l.edited[x]--
	return l.edited[x] == 1
}

func (l *legalizer) insert(v ir.Value) ir.Value {
	f := l.f
	x, member, t := f.Arg(v, 0), f.Arg(v, 1), f.Type(v)
	i, known := memberIndex(f, v)
	switch {
	case !known:
		return l.insertAt(x, member, l.zext(f.Arg(v, 2), ir.I32))
	case i >= uint64(t.Len()):
		return f.Undef(t)
	case l.release(v, x):
		f.SetArg(x, int(i), member)
		f.Insert(x, f.BlockOf(v), v)
		l.spill.holds = ir.None
		return x
	}
	members := l.members(x)
	members[i] = member
	built := l.Build(t, members...)
	// A packed register is no glue: operations on its lanes come to use it without being counted.
	if int(v) < len(l.uses) && !isRegister(t) {
		l.edited = dense.Extend(l.edited, int(built)+1)
		l.edited[built] = 1
	}
	return built
}

// insertAt takes a comparison and a select for each lane, which is less than a round trip through memory would.
func (l *legalizer) insertAt(x, lane, index ir.Value) ir.Value {
	lanes := l.members(x)
	for i := range lanes {
		lanes[i] = l.choose(l.test(ir.EQ, index, i), lane, lanes[i])
	}
	return l.build(l.f.Type(x), lanes...)
}

// mostSelected is the number of lanes up to which choosing among registers beats indexing local memory.
const mostSelected = 16

func (l *legalizer) extractAt(x, index ir.Value) ir.Value {
	t := l.f.Type(x)
	if t.Len() > mostSelected {
		return l.extractSpilled(x, index)
	}
	if part, _ := nvptx.Parts(t); part == ir.Vector(4, ir.I8) {
		words := []ir.Value{x}
		if part != t {
			words = l.parts(x)
		}
		word := l.cast(l.pick(words, l.imm(ir.OpLShr, index, 2)), ir.I32)
		return l.zext(l.bin(ir.OpLShr, word, l.imm(ir.OpShl, l.imm(ir.OpAnd, index, 3), 3)), ir.I8)
	}
	return l.pick(l.members(x), index)
}

// pick returns choices[index], by a tree of selects on the bits of index. It overwrites choices.
func (l *legalizer) pick(choices []ir.Value, index ir.Value) ir.Value {
	if len(choices) == 2 {
		return l.choose(l.test(ir.EQ, index, 0), choices[0], choices[1])
	}
	for bit := 1; len(choices) > 1; bit *= 2 {
		odd, halved := l.test(ir.NE, l.imm(ir.OpAnd, index, bit), 0), choices[:0]
		for pair := range slices.Chunk(choices, 2) {
			halved = append(halved, l.choose(odd, pair[len(pair)-1], pair[0]))
		}
		choices = halved
	}
	return choices[0]
}

// A spillSlot is the local memory through which long vectors are indexed.
type spillSlot struct {
	address ir.Value
	size    uint64
	holds   ir.Value // the vector that was last stored there
	block   ir.Block // and where
}

func (l *legalizer) extractSpilled(x, index ir.Value) ir.Value {
	const align = 16
	t, spill := l.f.Type(x), &l.spill
	stride := l.layout.Size(t.Elem())
	if size := stride * uint64(t.Len()); size > spill.size {
		*spill = spillSlot{address: l.localSlot(l.types.Array(size, ir.I8), align), size: size}
	}
	if spill.holds != x || spill.block != l.Block() {
		spill.holds, spill.block = x, l.Block()
		if uint64(l.layout.Bits(t.Elem())) == 8*stride {
			l.Store(spill.address, x, align)
		} else { // as a vector, these lanes would not have addresses
			l.Store(spill.address, l.build(l.types.Array(uint64(t.Len()), t.Elem()), l.members(x)...), align)
		}
	}
	offset := l.imm(ir.OpMul, l.imm(ir.OpUMin, index, t.Len()-1), int(stride))
	return l.Load(t.Elem(), l.at(spill.address, offset), min(stride&-stride, align))
}

func (l *legalizer) shuffle(v ir.Value) ir.Value {
	f := l.f
	t, mask, n := f.Type(v), f.Arg(v, 2), f.Type(f.Arg(v, 0)).Len()
	lanes := l.scratch(t.Len())
	var sources [2][]ir.Value
	for i := range lanes {
		index, defined := f.Uint(f.Member(mask, i))
		if !defined || index >= 2*uint64(n) {
			lanes[i] = f.Undef(t.Elem())
			continue
		}
		side, lane := int(index)/n, int(index)%n
		if n > 4*len(lanes) { // too few are wanted to take all
			lanes[i] = l.member(f.Arg(v, side), lane)
			continue
		}
		if sources[side] == nil {
			sources[side] = l.members(f.Arg(v, side))
		}
		lanes[i] = sources[side][lane]
	}
	return l.build(t, lanes...)
}
