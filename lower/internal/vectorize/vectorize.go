// Package vectorize joins scalar instructions into the wide ones that the GPU has.
package vectorize

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

const (
	widestAccess = 16  // bytes
	maxRelatives = 48  // later accesses with the same base that are tried as partners
	maxReach     = 256 // instructions with an effect on memory that an access may move across
)

type vectorizer struct {
	w        *pass.Worker
	f        *ir.Body
	alias    *analysis.Alias
	aligns   analysis.Alignments
	accesses []access
	latest   []int32 // by Value: the last access whose address has this base, plus one
}

// An access is an instruction with an effect on memory. Only one that may be merged has a size.
type access struct {
	v        ir.Value
	size     int64
	offset   int64
	relative int32 // the next access with the same base, or 0
	exits    int32 // how many calls before it in the block may not return
}

// A run is what may become one access: for each lane, the place in accesses plus one, or 0 for a gap.
type run struct {
	lanes       []int32
	start       int64
	first, last int
}

// Accesses merges neighbouring loads, or stores, of one block into wide ones. A load moves up to the first of its
// partners and a store down to the last.
//
//	%x = load float, ptr %p, align 8   =>   %both = load <2 x i32>, ptr %p, align 8
//	%y = load float, ptr (%p + 4)           %x, %y = the lanes of %both
func Accesses(w *pass.Worker, f *ir.Body) {
	z := pass.State[vectorizer](w)
	z.w, z.f, z.latest = w, f, z.latest[:0]
	z.alias = w.Alias(f)
	z.aligns.Reset(f, w.Layout, &w.Cache)
	for b := range f.AllBlocks() {
		if z.collect(b) {
			for i := range z.accesses {
				z.mergeAround(i)
			}
		}
	}
}

// collect lists the accesses of b, and reports whether any two share a base.
func (z *vectorizer) collect(b ir.Block) (promising bool) {
	f, candidates, exits := z.f, 0, int32(0)
	z.accesses = z.accesses[:0]
	for v := range f.Instrs(b) {
		if f.Effects(v)&(ir.Reads|ir.Writes|ir.Stays) == 0 {
			continue
		}
		a := access{v: v, size: z.mergeableSize(v), exits: exits}
		if a.size > 0 {
			candidates++
		} else if analysis.MayHalt(f, v) {
			exits++
		}
		z.accesses = append(z.accesses, a)
	}
	if candidates < 2 {
		return false
	}
	z.latest = dense.Extend(z.latest, f.NumValues())
	for i := range z.accesses {
		a := &z.accesses[i]
		if a.size == 0 {
			continue
		}
		address := z.alias.Address(f.Arg(a.v, 0))
		a.offset = address.Offset
		if earlier := z.latest[address.Base]; earlier != 0 {
			z.accesses[earlier-1].relative, promising = int32(i), true
		}
		z.latest[address.Base] = int32(i + 1)
	}
	for _, a := range z.accesses {
		if a.size > 0 {
			z.latest[z.alias.Address(f.Arg(a.v, 0)).Base] = 0
		}
	}
	return promising
}

func (z *vectorizer) mergeableSize(v ir.Value) int64 {
	f := z.f
	if op := f.Op(v); op != ir.OpLoad && op != ir.OpStore || !f.IsPlain(v) {
		return 0
	}
	if t := analysis.AccessedType(f, v); nvptx.FitsRegister(t) || isWordPair(t) {
		return int64(z.w.Layout.StoreSize(t))
	}
	return 0
}

// mergeAround merges access i with the widest run of later partners that it is part of.
func (z *vectorizer) mergeAround(i int) {
	a := z.accesses[i]
	if a.size == 0 || a.relative == 0 {
		return
	}
	var window [2 * widestAccess]int32 // lanes on both sides of a, which is in the middle
	align, anchor, found := z.gather(i, &window)
	if !found {
		return
	}
	slot := z.stackSlot(a.v)
	for size := int64(widestAccess); size > a.size; size /= 2 {
		start := a.offset - (a.offset-anchor)&(size-1)
		if align < uint64(size) {
			if slot == ir.None || z.alias.Address(z.f.Arg(a.v, 0)).Stride()%uint64(size) != 0 {
				continue
			}
			start = a.offset &^ (size - 1)
		}
		r := run{lanes: window[widestAccess+(start-a.offset)/a.size:][:size/a.size], start: start, first: i}
		if (start-a.offset)%a.size != 0 || !z.isWorthMerging(&r) {
			continue
		}
		if align < uint64(size) {
			z.f.SetAlign(slot, max(z.f.Align(slot), uint64(size)))
		}
		z.merge(&r)
		return
	}
}

// gather puts the partners of access i in the window. It returns the best alignment that is known, and an offset that
// has it.
func (z *vectorizer) gather(i int, window *[2 * widestAccess]int32) (align uint64, anchor int64, found bool) {
	f, a := z.f, z.accesses[i]
	ptr := f.Arg(a.v, 0)
	window[widestAccess] = int32(i + 1)
	learn := func(b access) {
		if f.Align(b.v) > align && b.exits == a.exits { // an access that may never run promises nothing
			align, anchor = f.Align(b.v), b.offset
		}
	}
	learn(a)
	j := int(a.relative)
	for tries := 0; j != 0 && j-i < maxReach && tries < maxRelatives; j, tries = int(z.accesses[j].relative), tries+1 {
		b := z.accesses[j]
		distance := b.offset - a.offset
		if b.size != a.size || distance <= -widestAccess || distance >= widestAccess || distance%a.size != 0 ||
			f.Op(b.v) != f.Op(a.v) || f.Flags(b.v) != f.Flags(a.v) || f.Type(f.Arg(b.v, 0)) != f.Type(ptr) {
			continue
		}
		actual, related := z.alias.Distance(ptr, f.Arg(b.v, 0))
		if lane := &window[widestAccess+distance/a.size]; related && actual == distance && *lane == 0 {
			*lane, found = int32(j+1), true
			learn(b)
		}
	}
	if found && align < widestAccess {
		if known := z.aligns.Of(ptr, align); uint64(known.Modulus) > align {
			align, anchor = uint64(known.Modulus), a.offset-int64(known.Offset)
		}
	}
	return align, anchor, found && z.alias.Address(ptr).Offset == a.offset
}

// stackSlot returns the alloca that v accesses, whose alignment can be raised, or None.
func (z *vectorizer) stackSlot(v ir.Value) ir.Value {
	if base := z.alias.Address(z.f.Arg(v, 0)).Base; z.f.Op(base) == ir.OpAlloca {
		return base
	}
	return ir.None
}

// isWorthMerging reports whether enough lanes of r can move. A load may have a few gaps: the bytes lie in the same
// aligned word as others that are read, so they exist.
func (z *vectorizer) isWorthMerging(r *run) bool {
	filled := 0
	for _, lane := range r.lanes {
		if lane != 0 {
			filled++
			r.last = max(r.last, int(lane-1))
		}
	}
	leader := z.accesses[r.first].v
	isLoad := z.f.Op(leader) == ir.OpLoad
	mayHaveGaps := isLoad && z.f.Type(z.f.Arg(leader, 0)).Space() != nvptx.Param
	if filled < len(r.lanes) && (!mayHaveGaps || 4*filled < 3*len(r.lanes)) {
		return false
	}
	for _, lane := range r.lanes {
		if lane != 0 && (isLoad && !z.canRise(int(lane-1), r.first) || !isLoad && !z.canSink(int(lane-1), r.last)) {
			return false
		}
	}
	return true
}

func (z *vectorizer) canRise(from, to int) bool {
	if z.f.Flags(z.accesses[from].v).Has(ir.Invariant) {
		return true
	}
	loc := z.alias.Location(z.accesses[from].v)
	for _, between := range z.accesses[to:from] {
		if between.v != ir.None && z.alias.MayWrite(between.v, loc) {
			return false
		}
	}
	return true
}

func (z *vectorizer) canSink(from, to int) bool {
	f, loc := z.f, z.alias.Location(z.accesses[from].v)
	for _, between := range z.accesses[from+1 : to+1] {
		v := between.v
		if v == ir.None {
			continue
		}
		if analysis.MayHalt(f, v) || z.alias.MayWrite(v, loc) || z.alias.MayRead(v, loc) {
			return false
		}
	}
	return true
}
