package legalize

import (
	"encoding/binary"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// This file takes values apart and puts them together. The glue for an aggregate or a vector is an OpBuild of its
// members. That for a wide scalar, or for a run of packed registers, is a bitcast from a vector of its registers,
// which is called its carrier.

func isRegister(t ir.Type) bool { return nvptx.FitsRegister(t) }

func isWide(t ir.Type) bool { return t.Bits() > 64 }

// padded returns the integer type that fills all the limbs of t.
func padded(t ir.Type) ir.Type { return ir.Int((t.Bits() + 63) &^ 63) }

// isPackedRun reports whether t is a vector that takes several registers of several lanes each.
func isPackedRun(t ir.Type) bool {
	if !t.IsVector() {
		return false
	}
	part, count := nvptx.Parts(t)
	return part.IsVector() && count > 1
}

// carrier returns the type of the carrier of t, or Void if it has none.
func carrier(t ir.Type) ir.Type {
	switch _, count := nvptx.Parts(t); {
	case isWide(t):
		return ir.Vector(count, ir.I64)
	case isPackedRun(t):
		return ir.Vector(count, ir.I32)
	}
	return ir.Void
}

// isOpaque reports whether x is neither a constant nor glue, so that only the writer knows its registers.
func isOpaque(f *ir.Body, x ir.Value) bool {
	return !analysis.HasMembers(f.Op(x)) && f.Op(x) != ir.OpBitcast && f.Op(x) != ir.OpTrunc
}

// carrierOf returns the registers of x, which is no constant or OpBuild, as a vector.
func (l *legalizer) carrierOf(x ir.Value) ir.Value {
	f := l.f
	t := f.Type(x)
	if f.Op(x) == ir.OpTrunc && f.Type(f.Arg(x, 0)) == padded(t) {
		return l.carrierOf(f.Arg(x, 0))
	}
	if f.Op(x) == ir.OpBitcast && f.Type(f.Arg(x, 0)) == carrier(t) {
		return f.Arg(x, 0)
	}
	if l.views = dense.Extend(l.views, int(x)+1); l.views[x] == ir.None {
		next, whole := f.Next(x), x
		if f.BlockOf(x) == ir.NoBlock {
			next = f.First(ir.Entry)
		}
		if t.IsInt() {
			whole = f.Before(next).Convert(ir.OpZExt, x, padded(t))
		}
		l.views[x] = f.Before(next).Convert(ir.OpBitcast, whole, carrier(t))
	}
	return f.Resolve(l.views[x])
}

// member returns lane, element or field i of x.
func (l *legalizer) member(x ir.Value, i int) ir.Value {
	f := l.f
	switch t := f.Type(x); {
	case analysis.HasMembers(f.Op(x)):
		return f.Member(x, i)
	case isPackedRun(t):
		part, _ := nvptx.Parts(t)
		return l.member(l.cast(l.member(l.carrierOf(x), i/part.Len()), part), i%part.Len())
	case f.Op(x) == ir.OpBitcast && isRegister(t):
		source := f.Arg(x, 0)
		if from := f.Type(source); from.IsVector() && from.Len() == t.Len() && analysis.HasMembers(f.Op(source)) {
			return l.cast(f.Member(source, i), t.Elem())
		}
	}
	return l.Extract(x, i)
}

// members returns all lanes, elements or fields of x.
func (l *legalizer) members(x ir.Value) []ir.Value {
	t := l.f.Type(x)
	members := l.scratch(t.Len())
	if isPackedRun(t) && !analysis.HasMembers(l.f.Op(x)) {
		parts := l.parts(x)
		lanes := len(members) / len(parts)
		for i := range members {
			members[i] = l.member(parts[i/lanes], i%lanes)
		}
		return members
	}
	for i := range members {
		members[i] = l.member(x, i)
	}
	return members
}

// parts is like members, but leaves the lanes of a run of packed registers packed.
func (l *legalizer) parts(x ir.Value) []ir.Value {
	t := l.f.Type(x)
	if !isPackedRun(t) {
		return l.members(x)
	}
	part, count := nvptx.Parts(t)
	if analysis.HasMembers(l.f.Op(x)) {
		return l.groups(x, part.Len())
	}
	parts, words := l.scratch(count), l.carrierOf(x)
	for i := range parts {
		parts[i] = l.cast(l.member(words, i), part)
	}
	return parts
}

// groups cuts the vector x into vectors of n lanes.
func (l *legalizer) groups(x ir.Value, n int) []ir.Value {
	lanes := l.members(x)
	groups, t := l.scratch(len(lanes)/n), ir.Vector(n, l.f.Type(x).Elem())
	for i := range groups {
		groups[i] = l.build(t, lanes[i*n:][:n]...)
	}
	return groups
}

// joinParts undoes parts. It may overwrite the slice.
func (l *legalizer) joinParts(t ir.Type, parts []ir.Value) ir.Value {
	if !isPackedRun(t) {
		return l.build(t, parts...)
	}
	for i, part := range parts {
		parts[i] = l.cast(part, ir.I32)
	}
	return l.cast(l.build(carrier(t), parts...), t)
}

// limbs returns the wide scalar x as i64 values, from the lowest. The last has junk above the top bit.
func (l *legalizer) limbs(x ir.Value) []ir.Value {
	f := l.f
	_, count := nvptx.Parts(f.Type(x))
	switch f.Op(x) {
	case ir.OpUndef:
		return l.members(f.Undef(ir.Vector(count, ir.I64)))
	case ir.OpConst:
		limbs, image := l.scratch(count), f.Big(x).FillBytes(make([]byte, 8*count))
		for i := range limbs {
			limbs[i] = f.Const(ir.I64, binary.BigEndian.Uint64(image[8*(count-1-i):]))
		}
		return limbs
	}
	return l.members(l.carrierOf(x))
}

// cleanLimbs is like limbs, but fills the last one with extend, which is OpZExt or OpSExt.
func (l *legalizer) cleanLimbs(extend ir.Op, x ir.Value) []ir.Value {
	limbs := l.limbs(x)
	top := &limbs[len(limbs)-1]
	*top = l.resize(extend, l.zext(*top, topLimb(l.f.Type(x))), ir.I64)
	return limbs
}

// topLimb returns the integer type of the bits of t that its last limb holds.
func topLimb(t ir.Type) ir.Type { return ir.Int((t.Bits()-1)%64 + 1) }

// joinLimbs undoes limbs. The result may be as narrow as one limb, and limbs that it has no room for are dropped.
func (l *legalizer) joinLimbs(t ir.Type, limbs []ir.Value) ir.Value {
	if !isWide(t) {
		return l.zext(limbs[0], t)
	}
	registers := l.build(carrier(t), limbs[:carrier(t).Len()]...)
	if t == ir.FP128 {
		return l.cast(registers, t)
	}
	return l.Convert(ir.OpTrunc, l.cast(registers, padded(t)), t)
}

// flatten returns all the registers of x, which between them have just the bits of its scalars.
func (l *legalizer) flatten(x ir.Value) []ir.Value {
	return l.appendRegisters(l.scratch(int(l.f.Type(x).Weight()))[:0], x)
}

func (l *legalizer) appendRegisters(registers []ir.Value, x ir.Value) []ir.Value {
	switch t := l.f.Type(x); {
	case isRegister(t):
		return append(registers, x)
	case isWide(t):
		limbs := l.limbs(x)
		limbs[len(limbs)-1] = l.zext(limbs[len(limbs)-1], topLimb(t))
		return append(registers, limbs...)
	}
	for _, part := range l.parts(x) {
		registers = l.appendRegisters(registers, part)
	}
	return registers
}

// assemble undoes flatten: it makes a value of type t from the registers that next gives.
func (l *legalizer) assemble(t ir.Type, next func(ir.Type) ir.Value) ir.Value {
	if isRegister(t) {
		return next(t)
	}
	part, count := nvptx.Parts(t)
	if t.IsAggregate() {
		count = t.Len()
	}
	parts := l.scratch(count)
	if isWide(t) {
		for i := range count - 1 {
			parts[i] = next(ir.I64)
		}
		parts[count-1] = l.zext(next(topLimb(t)), ir.I64)
		return l.joinLimbs(t, parts)
	}
	for i := range parts {
		if t.IsAggregate() {
			part = t.Member(i)
		}
		parts[i] = l.assemble(part, next)
	}
	return l.joinParts(t, parts)
}

// inRegisters returns x with the lanes of every run of packed registers in it packed.
func (l *legalizer) inRegisters(x ir.Value) ir.Value {
	t := l.f.Type(x)
	switch {
	case l.f.Op(x) != ir.OpBuild:
		return x
	case isPackedRun(t):
		return l.joinParts(t, l.parts(x))
	}
	members, changed := l.members(x), false
	for i, member := range members {
		members[i] = l.inRegisters(member)
		changed = changed || members[i] != member
	}
	if !changed {
		return x
	}
	return l.build(t, members...)
}
