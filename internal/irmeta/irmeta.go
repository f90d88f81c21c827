// Package irmeta holds the metadata of an instruction: what the front end knew, and no analysis could find again.
//
// Metadata may always be dropped. It never changes once it is attached, so instructions, functions and goroutines
// may share it; to change it, attach a changed copy.
package irmeta

// Instr is the metadata of one instruction. The zero value says nothing.
type Instr struct {
	// Scopes and NoAlias are !alias.scope and !noalias, on an access or a call; see [MayAlias].
	// On a declaration of a scope, Scopes holds that one scope.
	Scopes, NoAlias []*Scope
	// Range holds the integer result of a load or a call, which is poison otherwise.
	Range Range
	// Pointer describes the result of a load, which is poison otherwise, or the operand of an assumption.
	Pointer Pointer
	// Weights says how often a branch or a switch takes each of its targets, relative to the others.
	Weights []uint32
}

// A Range is the integers from Low up to but without High, wrapping round at the width of their type, which is at most
// 64 bits. Equal bounds, as in the zero value, mean that nothing is known.
type Range struct{ Low, High uint64 }

// NewRange returns the range with the given bounds, cut to a width.
func NewRange(low, high uint64, bits int) Range {
	mask := uint64(1)<<bits - 1
	if bits > 64 || low&mask == high&mask {
		return Range{}
	}
	return Range{low & mask, high & mask}
}

// IsKnown reports whether r excludes any integer.
func (r Range) IsKnown() bool { return r.Low != r.High }

// Fits reports whether r can describe integers of the given width.
func (r Range) Fits(bits int) bool { return bits <= 64 && (r.Low|r.High)>>bits == 0 }

// Pointer is what is known about an address. The zero value says nothing.
type Pointer struct {
	Align           uint64 // a power of two, or 0
	Dereferenceable uint64 // bytes
	NonNull         bool
}

// Merge returns what holds for one instruction that stands for two, as after value numbering, hoisting or
// vectorising. Either may be nil, and so may the result.
func Merge(a, b *Instr) *Instr {
	if a == b {
		return a
	}
	if a == nil || b == nil {
		return nil
	}
	merged := &Instr{
		Scopes:  mergeScopes(a.Scopes, b.Scopes),
		NoAlias: intersect(a.NoAlias, b.NoAlias),
		Pointer: Pointer{
			Align:           min(a.Pointer.Align, b.Pointer.Align),
			Dereferenceable: min(a.Pointer.Dereferenceable, b.Pointer.Dereferenceable),
			NonNull:         a.Pointer.NonNull && b.Pointer.NonNull,
		},
	}
	if a.Range == b.Range {
		merged.Range = a.Range
	}
	return merged
}
