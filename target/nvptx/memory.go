package nvptx

import "github.com/ptxc/ptxc/ir"

// Memory tells alias analysis what the address spaces of NVPTX mean.
type Memory struct{}

// MayOverlap reports whether a byte can be in both spaces.
func (Memory) MayOverlap(a, b ir.Space) bool {
	a, b = storage(a), storage(b)
	return a == b || a == Generic || b == Generic
}

// storage returns the widest space that shares bytes with space, short of Generic unless space is unknown.
func storage(space ir.Space) ir.Space {
	switch space {
	case Shared, SharedCluster:
		return SharedCluster
	case Global, Param: // the generic address of a kernel's parameter lies in the global window
		return Global
	case Const, Local, Tensor:
		return space
	}
	return Generic
}

// IsReadOnly reports whether nothing writes to the space while a kernel runs.
func (Memory) IsReadOnly(space ir.Space) bool { return space == Const }

// SpaceOf returns the space of the pointer v's type, or Global for a generic pointer that the host gives a kernel.
func (Memory) SpaceOf(f *ir.Body, v ir.Value) ir.Space {
	space, owner := f.Type(v).Space(), f.Owner()
	if space == Generic && f.Op(v) == ir.OpParam && owner.Attrs().Has(ir.Kernel) &&
		!owner.Param(f.Index(v)).Attrs.Has(ir.ByVal) {
		return Global
	}
	return space
}
