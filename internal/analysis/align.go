package analysis

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// MaxAlign is the most alignment that is tracked, and that any access can use.
const MaxAlign = 32

// A Congruence says that a number is Offset more than a multiple of Modulus, which is a power of two.
type Congruence struct{ Modulus, Offset uint8 }

func congruence(modulus, offset uint64) Congruence {
	modulus = min(max(modulus, 1), MaxAlign)
	return Congruence{uint8(modulus), uint8(offset & (modulus - 1))}
}

// Align returns the largest power of two that is known to divide the number.
func (c Congruence) Align() uint64 { return datalayout.AlignAt(uint64(c.Modulus), uint64(c.Offset)) }

func (c Congruence) plus(d Congruence) Congruence {
	return congruence(uint64(min(c.Modulus, d.Modulus)), uint64(c.Offset+d.Offset))
}

// union returns what holds of both. The zero Congruence stands for no number yet.
func (c Congruence) union(d Congruence) Congruence {
	if c.Modulus == 0 {
		return d
	}
	modulus := datalayout.AlignAt(uint64(min(c.Modulus, d.Modulus)), uint64(c.Offset-d.Offset))
	return congruence(modulus, uint64(c.Offset))
}

// TrackPointers makes a learn the low bits of pointers too, until the next Reset. They follow from the alignment of
// objects and parameters, from assumptions, and from the known bits of offsets.
func (a *Facts) TrackPointers(layout *datalayout.Layout) {
	a.layout, a.addresses = layout, dense.Reset(a.addresses, a.f.NumValues())
}

// Address returns what is known of the low bits of ptr.
func (a *Facts) Address(ptr ir.Value) Congruence {
	base, offset := BaseOffset(a.f, ptr) // an assumption about base may be newer than ptr
	return a.address(base).plus(congruence(MaxAlign, uint64(offset)))
}

func (a *Facts) hasAddress(v ir.Value) bool {
	return int(v) < len(a.addresses) && a.addresses[v].Modulus != 0
}

func (a *Facts) address(ptr ir.Value) Congruence {
	if a.hasAddress(ptr) {
		return a.addresses[ptr]
	}
	return congruence(RootAlign(a.layout, a.f, ptr), 0)
}

func (a *Facts) setAddress(v ir.Value, c Congruence) {
	a.addresses = dense.Extend(a.addresses, a.f.NumValues())
	a.addresses[v] = c
}

func (a *Facts) lowBitsOf(n ir.Value) Congruence {
	if !Tracks(a.f.Type(n)) {
		return congruence(1, 0)
	}
	k := a.Of(n)
	return congruence(datalayout.AlignAt(MaxAlign, ^(k.Zero()|k.One())), k.One())
}

func (a *Facts) deriveAddress(v ir.Value) Congruence {
	switch f := a.f; f.Op(v) {
	case ir.OpPtrAdd:
		return a.address(f.Arg(v, 0)).plus(a.lowBitsOf(f.Arg(v, 1)))
	case ir.OpAddrSpaceCast:
		return a.address(f.Arg(v, 0))
	case ir.OpIntToPtr:
		return a.lowBitsOf(f.Arg(v, 0))
	case ir.OpSelect:
		return a.address(f.Arg(v, 1)).union(a.address(f.Arg(v, 2)))
	case ir.OpPhi:
		return a.addressOfPhi(v)
	}
	return a.address(v)
}

// addressOfPhi takes an operand that comes round a loop to be phi plus some steps, and keeps the bits that no
// step changes.
func (a *Facts) addressOfPhi(phi ir.Value) Congruence {
	f, modulus := a.f, uint64(MaxAlign)
	var start Congruence
	for _, ptr := range f.Args(phi) {
		step := congruence(MaxAlign, 0)
		for n := 0; n < maxSteps && f.Op(ptr) == ir.OpPtrAdd && !a.hasAddress(ptr); n++ {
			ptr, step = f.Arg(ptr, 0), step.plus(a.lowBitsOf(f.Arg(ptr, 1)))
		}
		if ptr == phi {
			modulus = min(modulus, step.Align())
		} else {
			start = start.union(a.address(ptr).plus(step))
		}
	}
	return congruence(min(modulus, uint64(start.Modulus)), uint64(start.Offset))
}

// RootAlign returns the alignment that v has by itself, or 0.
func RootAlign(layout *datalayout.Layout, f *ir.Body, v ir.Value) uint64 {
	switch f.Op(v) {
	case ir.OpAlloca:
		return f.Align(v)
	case ir.OpCall:
		if callee := f.Callee(v); callee != nil {
			return max(f.Site(v).Result.Align, callee.Result().Align)
		}
		return f.Site(v).Result.Align
	case ir.OpLoad:
		if meta := f.Meta(v); meta != nil {
			return meta.Pointer.Align
		}
	case ir.OpParam:
		param := f.Owner().Param(f.Index(v))
		if param.Attrs.Has(ir.ByVal) { // it lies in its slot, which the calling convention aligns
			return cmp.Or(param.StackAlign, max(param.Align, layout.Align(param.Pointee)))
		}
		return param.Align
	case ir.OpGlobal:
		if g := f.Global(v); g.Kind() == ir.Variable && g.IsDefined() && !g.Linkage().IsInterposable() {
			return VariableAlign(layout, g)
		}
		return f.Global(v).Align()
	}
	return 0
}

// VariableAlign returns the alignment with which g is declared. It follows LLVM, whose optimiser counts on what a
// variable with no align of its own will get.
func VariableAlign(layout *datalayout.Layout, g *ir.Global) uint64 {
	const large = 16
	switch t := g.Type(); {
	case g.Align() != 0 || !t.IsSized():
		return max(g.Align(), 1)
	case g.IsDefined() && layout.Size(t) > large:
		return max(layout.PreferredAlign(t), large)
	default:
		return layout.PreferredAlign(t)
	}
}

// Alignments is [Facts.Address] for a pass that asks about few pointers. It walks the function only at the first
// question that needs it.
type Alignments struct {
	f      *ir.Body
	layout *datalayout.Layout
	cache  *Cache
	walked bool
}

// Reset starts on f, whose control flow must stay as it is.
func (a *Alignments) Reset(f *ir.Body, layout *datalayout.Layout, cache *Cache) {
	a.f, a.layout, a.cache, a.walked = f, layout, cache, false
}

// Of returns what is known of ptr. It may know nothing if the modulus would be at most have.
func (a *Alignments) Of(ptr ir.Value, have uint64) Congruence {
	objects := ObjectsOf(a.f, ptr)
	isPoor := func(object ir.Value) bool { return RootAlign(a.layout, a.f, object) <= have }
	if len(objects.All()) == 0 || slices.ContainsFunc(objects.All(), isPoor) {
		return congruence(1, 0)
	}
	if !a.walked {
		a.cache.Facts.LearnAll(a.f, a.layout, a.cache.CFG(a.f))
		a.walked = true
	}
	return a.cache.Facts.Address(ptr)
}
