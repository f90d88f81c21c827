package analysis

import (
	"math"
	"math/bits"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// A residue is an address modulo a power of two. The zero value says nothing.
type residue struct {
	known uint8 // a mask of the lowest bits
	value uint8 // their value
}

func alignedTo(align uint64) residue {
	return residue{known: uint8(min(max(align, 1)-1, math.MaxUint8))}
}

func exactResidue(n int64) residue { return residue{math.MaxUint8, uint8(n)} }

func (r residue) plus(s residue) residue {
	known := r.known & s.known
	return residue{known, (r.value + s.value) & known}
}

// union returns what holds of both r and s.
func (r residue) union(s residue) residue {
	known := r.known & s.known & uint8(LowBits(bits.TrailingZeros8(r.value^s.value)))
	return residue{known, r.value & known}
}

// Alignment returns a power of two that divides the pointer v. It follows from the alignment of objects and
// parameters, from assumptions, and from the known bits of offsets.
func (a *Facts) Alignment(v ir.Value) uint64 {
	base, offset := BaseOffset(a.f, v) // an assumption about base may be newer than v
	r := a.address(base).plus(exactResidue(offset))
	return 1 << bits.TrailingZeros8(r.value|^r.known)
}

func (a *Facts) address(v ir.Value) residue {
	switch {
	case a.f.Op(v) == ir.OpGlobal && a.f.Global(v).Kind() == ir.Variable:
		return alignedTo(a.f.Global(v).Align())
	case int(v) < len(a.addresses):
		return a.addresses[v]
	}
	return residue{}
}

func (a *Facts) setAddress(v ir.Value, r residue) {
	a.addresses = dense.Extend(a.addresses, a.f.NumValues())
	a.addresses[v] = r
}

func (a *Facts) residueOf(integer ir.Value) residue {
	if !Tracks(a.f.Type(integer)) {
		return residue{}
	}
	k := a.Of(integer)
	known := uint8(LowBits(bits.TrailingZeros64(^(k.Zero() | k.One()))))
	return residue{known, uint8(k.One()) & known}
}

func (a *Facts) deriveAddress(v ir.Value) residue {
	switch f := a.f; f.Op(v) {
	case ir.OpAlloca:
		return alignedTo(f.Align(v))
	case ir.OpPtrAdd:
		if base := a.address(f.Arg(v, 0)); base.known != 0 {
			return base.plus(a.residueOf(f.Arg(v, 1)))
		}
	case ir.OpAddrSpaceCast:
		return a.address(f.Arg(v, 0))
	case ir.OpIntToPtr:
		return a.residueOf(f.Arg(v, 0))
	case ir.OpSelect:
		return a.address(f.Arg(v, 1)).union(a.address(f.Arg(v, 2)))
	case ir.OpPhi:
		return a.addressOfPhi(v)
	case ir.OpLoad:
		if meta := f.Meta(v); meta != nil {
			return alignedTo(meta.Pointer.Align)
		}
	case ir.OpCall:
		align := f.Site(v).Result.Align
		if callee := f.Callee(v); callee != nil {
			align = max(align, callee.Result().Align)
		}
		return alignedTo(align)
	}
	return residue{}
}

// addressOfPhi joins the addresses that phi starts from. A step from phi itself keeps the bits below its own.
func (a *Facts) addressOfPhi(phi ir.Value) residue {
	f, joined, isFirst, kept := a.f, residue{}, true, uint8(math.MaxUint8)
	for _, x := range f.Args(phi) {
		switch base, offset := BaseOffset(f, x); {
		case base == phi:
			kept &= exactResidue(offset).union(exactResidue(0)).known
		case f.Op(x) == ir.OpPtrAdd && f.Arg(x, 0) == phi:
			kept &= a.residueOf(f.Arg(x, 1)).union(exactResidue(0)).known
		case isFirst:
			joined, isFirst = a.address(x), false
		default:
			joined = joined.union(a.address(x))
		}
	}
	return joined.plus(residue{known: kept})
}
