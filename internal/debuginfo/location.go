package debuginfo

import (
	"cmp"
	"math"
	"slices"
)

// An Extent is a run of bits in a variable.
type Extent struct{ Offset, Size uint64 }

// End returns the first bit after x.
func (x Extent) End() uint64 { return x.Offset + x.Size }

// Overlaps reports whether two extents share a bit.
func (x Extent) Overlaps(other Extent) bool { return x.Offset < other.End() && other.Offset < x.End() }

// unknownSize is the size of a variable whose type does not give one.
const unknownSize = math.MaxInt64

// Extent returns all the bits of a variable.
func (n *Node) Extent() Extent {
	if t := n.Ref(Type); t != nil {
		return Extent{0, min(cmp.Or(t.SizeInBits(), unknownSize), unknownSize)}
	}
	return Extent{0, unknownSize}
}

// HasSize reports whether the size of a variable is known.
func (n *Node) HasSize() bool { return n.Extent().Size != unknownSize }

// Extent returns the bits of the variable that e describes.
func (e Expression) Extent(variable *Node) Extent {
	if fragment := e.Fragment(); fragment != nil {
		return Extent{fragment[1], fragment[2]}
	}
	return variable.Extent()
}

// WithoutFragment returns the operations of e that compute something.
func (e Expression) WithoutFragment() Expression { return slices.Clip(e[:len(e)-len(e.Fragment())]) }

// For returns e as the description of the given bits of a variable.
func (e Expression) For(variable *Node, bits Extent) Expression {
	if e = e.WithoutFragment(); bits == variable.Extent() {
		return e
	}
	return append(e, OpFragment, bits.Offset, bits.Size)
}

// Has reports whether one of the operations of e is op.
func (e Expression) Has(op uint64) bool {
	for code := range e.Operations() {
		if code == op {
			return true
		}
	}
	return false
}

// CutLast returns e without its fragment and its last operation, if that is op, which has no operands.
func (e Expression) CutLast(op uint64) (_ Expression, found bool) {
	e = e.WithoutFragment()
	for code := range e.Operations() {
		found = code == op
	}
	if found {
		return slices.Clip(e[:len(e)-1]), true
	}
	return e, false
}

// IsInMemory reports whether e, in the record of a value, ends by reading the variable through its one operand.
func (e Expression) IsInMemory() bool {
	_, found := e.CutLast(OpDeref)
	return found && !e.Has(OpArg)
}

// CutOffset returns the constant that e starts by adding to an address, and the operations after that. It also passes
// over the mark with which clang gives the address space, as the address has the final say.
func (e Expression) CutOffset() (offset int64, rest Expression) {
	for {
		switch {
		case len(e) >= 2 && e[0] == OpPlusUConst:
			offset, e = offset+int64(e[1]), e[2:]
		case len(e) >= 3 && e[0] == OpConstU && e[2] == OpMinus:
			offset, e = offset-int64(e[1]), e[3:]
		case len(e) >= 4 && e[0] == OpConstU && e[2] == OpSwap && e[3] == OpXDeref:
			e = e[4:]
		default:
			return offset, e
		}
	}
}

// AfterOffset returns the expression that adds a constant to its operand, and then goes on as e does.
func (e Expression) AfterOffset(offset int64) Expression {
	own, rest := e.CutOffset()
	switch offset += own; {
	case offset > 0:
		return append(Expression{OpPlusUConst, uint64(offset)}, rest...)
	case offset < 0:
		return append(Expression{OpConstU, uint64(-offset), OpMinus}, rest...)
	}
	return rest
}
