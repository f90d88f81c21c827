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

// Alignments knows the low bits of each pointer, from the alignment of its object and the [Facts] of its offsets.
// It walks the function only at the first question that needs it.
type Alignments struct {
	f      *ir.Body
	layout *datalayout.Layout
	cache  *Cache
	facts  Facts
	known  []Congruence // by Value; empty until the walk
}

// Reset starts on f, whose control flow must stay as it is.
func (a *Alignments) Reset(f *ir.Body, layout *datalayout.Layout, cache *Cache) {
	a.f, a.layout, a.cache, a.known = f, layout, cache, a.known[:0]
}

// Of returns what is known of ptr. It may know nothing if the modulus would be at most have.
func (a *Alignments) Of(ptr ir.Value, have uint64) Congruence {
	objects := ObjectsOf(a.f, ptr)
	isPoor := func(object ir.Value) bool { return a.rootAlign(object) <= have }
	if len(objects.All()) == 0 || slices.ContainsFunc(objects.All(), isPoor) {
		return congruence(1, 0)
	}
	if len(a.known) == 0 {
		a.compute()
	}
	return a.of(ptr)
}

func (a *Alignments) compute() {
	f := a.f
	a.known = dense.Reset(a.known, f.NumValues())
	a.facts.Reset(f)
	for _, b := range a.cache.CFG(f).Order() {
		for v := range f.Instrs(b) {
			if a.facts.Learn(v); f.Type(v).IsPointer() {
				a.known[v] = a.derive(v)
			}
		}
	}
}

func (a *Alignments) isKnown(v ir.Value) bool {
	return int(v) < len(a.known) && a.known[v].Modulus != 0
}

func (a *Alignments) of(ptr ir.Value) Congruence {
	if a.isKnown(ptr) {
		return a.known[ptr]
	}
	return congruence(a.rootAlign(ptr), 0)
}

func (a *Alignments) ofInteger(n ir.Value) Congruence {
	if !Tracks(a.f.Type(n)) {
		return congruence(1, 0)
	}
	k := a.facts.Of(n)
	return congruence(datalayout.AlignAt(MaxAlign, ^(k.Zero()|k.One())), k.One())
}

func (a *Alignments) derive(v ir.Value) Congruence {
	switch f := a.f; f.Op(v) {
	case ir.OpPtrAdd:
		return a.of(f.Arg(v, 0)).plus(a.ofInteger(f.Arg(v, 1)))
	case ir.OpAddrSpaceCast:
		return a.of(f.Arg(v, 0))
	case ir.OpSelect:
		return a.of(f.Arg(v, 1)).union(a.of(f.Arg(v, 2)))
	case ir.OpPhi:
		return a.ofPhi(v)
	}
	return a.of(v)
}

// ofPhi takes an operand that comes round a loop to be phi plus some steps, and keeps the bits that no step changes.
func (a *Alignments) ofPhi(phi ir.Value) Congruence {
	f, modulus := a.f, uint64(MaxAlign)
	var start Congruence
	for _, ptr := range f.Args(phi) {
		step := congruence(MaxAlign, 0)
		for n := 0; n < maxSteps && f.Op(ptr) == ir.OpPtrAdd && !a.isKnown(ptr); n++ {
			ptr, step = f.Arg(ptr, 0), step.plus(a.ofInteger(f.Arg(ptr, 1)))
		}
		if ptr == phi {
			modulus = min(modulus, step.Align())
		} else {
			start = start.union(a.of(ptr).plus(step))
		}
	}
	return congruence(min(modulus, uint64(start.Modulus)), uint64(start.Offset))
}

// rootAlign returns the alignment that v has by itself, or 0.
func (a *Alignments) rootAlign(v ir.Value) uint64 {
	switch f := a.f; f.Op(v) {
	case ir.OpAlloca:
		return f.Align(v)
	case ir.OpCall:
		return f.Site(v).Result.Align
	case ir.OpParam:
		param := f.Owner().Param(f.Index(v))
		if param.Attrs.Has(ir.ByVal) { // it lies in its slot, which the calling convention aligns
			return cmp.Or(param.StackAlign, max(param.Align, a.layout.Align(param.Pointee)))
		}
		return param.Align
	case ir.OpGlobal:
		if g := f.Global(v); g.Kind() == ir.Variable && g.IsDefined() && !g.Linkage().IsInterposable() {
			return VariableAlign(a.layout, g)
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
