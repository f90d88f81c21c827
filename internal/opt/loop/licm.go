package loop

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// maxPromotions bounds the stores of one loop that are tried for promotion, as each is held against all its accesses.
const maxPromotions = 64

type hoister struct {
	w      *pass.Worker
	f      *ir.Body
	loops  *forest
	alias  *analysis.Alias
	memory *analysis.MemorySSA
	stale  []bool     // by Loop.Index: it has gained blocks that the snapshot lacks
	slots  []ir.Value // the promoted locations, until the pass ends
	homes  []ir.Value // the addresses that those stand for

	// These describe the loop at hand.
	loop     *analysis.Loop
	accesses []ir.Value
	stores   []ir.Value
	exiting  []ir.Block
	mayHalt  bool
	bottom   ir.Block // the last block that dominates the latch and all exits
}

// LICM is loop-invariant code motion. It hoists what is the same in every iteration ahead of its loop, and promotes a
// location that the loop updates in place to a register.
//
//	do {                            k = *q; sum = *p
//	    *p += a[i] * *q       =>    do { sum += a[i] * k } while (++i < n)
//	} while (++i < n)               *p = sum
//
// It reports whether it moved an access, as arithmetic that has moved leaves nothing to clean up.
func LICM(w *pass.Worker, f *ir.Body) (changed bool) {
	loops := findLoops(w, f)
	if loops == nil {
		return false
	}
	h := pass.State[hoister](w)
	h.w, h.f, h.loops, h.stale = w, f, loops, dense.Reset(h.stale, len(loops.All()))
	h.alias, h.memory, h.slots, h.homes = w.Alias(f), w.MemorySSA(f), h.slots[:0], h.homes[:0]
	for loop := range loops.each {
		if !h.stale[loop.Index] && loops.isLow(loop) {
			h.survey(loop)
			hoisted := h.hoist()
			h.stale[loop.Index] = h.promote()
			changed = changed || hoisted || h.stale[loop.Index]
		}
		if h.stale[loop.Index] && loop.Parent != nil {
			h.stale[loop.Parent.Index] = true
		}
	}
	if len(h.slots) > 0 {
		edit.ForgetMemory(f, h.homes)
		edit.Promote(w, f, h.slots)
	}
	return changed
}

// survey makes loop the one at hand.
func (h *hoister) survey(loop *analysis.Loop) {
	f, cfg := h.f, h.loops.cfg
	h.loop, h.accesses, h.stores, h.exiting = loop, h.accesses[:0], h.stores[:0], h.exiting[:0]
	h.mayHalt, h.bottom = false, loop.Latch
	for _, b := range loop.Blocks {
		if h.loops.isExiting(loop, b) {
			h.exiting = append(h.exiting, b)
			for !cfg.Dominates(h.bottom, b) {
				h.bottom = cfg.Idom(h.bottom)
			}
		}
		for v := range f.Instrs(b) {
			effects := f.Effects(v)
			if effects&(ir.Reads|ir.Writes) != 0 {
				h.accesses = append(h.accesses, v)
			}
			if f.Op(v) == ir.OpStore {
				h.stores = append(h.stores, v)
			}
			h.mayHalt = h.mayHalt || analysis.MayHalt(f, v)
		}
	}
}

func (h *hoister) hoist() (changed bool) {
	f, preheader := h.f, h.loop.Entry
	halted := false
	for _, b := range h.loop.Blocks {
		if h.loops.Of(b) != h.loop { // what is left in an inner loop had to stay there
			halted = halted || h.mayHalt
			continue
		}
		for v := range f.Instrs(b) {
			if sure := !halted && h.loops.cfg.Dominates(b, h.bottom); h.canHoist(v, sure) {
				h.weaken(v, sure)
				f.Insert(v, preheader, f.Last(preheader))
				changed = changed || f.Op(v) == ir.OpLoad
			}
			halted = halted || analysis.MayHalt(f, v)
		}
	}
	return changed
}

// weaken drops those promises of v that do not hold ahead of the loop.
func (h *hoister) weaken(v ir.Value, sure bool) {
	loc := analysis.Location{Scopes: analysis.ScopesOf(h.f, v)}
	if !sure && h.f.Op(v) == ir.OpLoad {
		edit.Speculate(h.f, v)
	} else if !sure || h.alias.AcrossIterations(loc, h.loops.cfg, h.loop.Header).Scopes == nil {
		edit.DropScopes(h.f, v)
	}
}

// canHoist reports whether v may run once, ahead of the loop. sure says that the first iteration runs it.
func (h *hoister) canHoist(v ir.Value, sure bool) bool {
	f := h.f
	if f.Effects(v)&^ir.Reads != 0 || !h.loops.hasFixedOperands(h.loop, v) {
		return false
	}
	switch {
	case f.Op(v) == ir.OpLoad:
		return (sure || analysis.IsAlwaysLoadable(h.w.Layout, f, v)) && h.isUnchanged(v)
	case f.Effects(v) != 0:
		return false
	}
	return sure || analysis.IsSpeculatable(f, v)
}

func (h *hoister) isUnchanged(load ir.Value) bool {
	ahead, inside := h.memory.AtEnd(h.loop.Entry), h.memory.AtStart(h.loop.Header)
	return h.f.Flags(load).Has(ir.Invariant) || h.memory.IsUnchanged(h.alias.Location(load), ahead, inside)
}

// promote keeps in a slot each location that the loop stores to, and that nothing else in it can touch. A store is
// added at each exit, so the thread must be sure to write the location anyway.
func (h *hoister) promote() (changed bool) {
	const maxExits = 4
	f := h.f
	if h.mayHalt || len(h.exiting) == 0 || len(h.exiting) > maxExits ||
		slices.ContainsFunc(h.exiting, func(b ir.Block) bool { return f.Op(f.Last(b)) != ir.OpCondBr }) {
		return false
	}
	var exits []ir.Block
	candidates := slices.DeleteFunc(h.stores, func(store ir.Value) bool {
		return h.loops.defines(h.loop, f.Arg(store, 0)) ||
			!h.loops.cfg.Dominates(f.BlockOf(store), h.bottom) && !h.isStoredAhead(store)
	})
	for _, store := range candidates[:min(len(candidates), maxPromotions)] {
		if !slices.Contains(h.accesses, store) || !h.ownsLocation(store) { // an earlier store may have taken it along
			continue
		}
		if exits == nil {
			exits = h.splitExits()
		}
		h.keepInSlot(store, exits)
	}
	return exits != nil
}

// isStoredAhead reports whether the thread writes the location of store just before the loop, and lets no other thread
// see that in between. As store may never run, what it promises about aliasing counts only if that write does so too.
func (h *hoister) isStoredAhead(store ir.Value) bool {
	const maxSteps = 64
	f, b := h.f, h.loop.Entry
	for v, steps := f.Last(b), 0; steps < maxSteps; v, steps = f.Prev(v), steps+1 {
		if v == ir.None {
			if len(h.loops.cfg.Preds(b)) != 1 {
				return false
			}
			b = h.loops.cfg.Preds(b)[0]
			v = f.Last(b)
		}
		if f.Op(v) == ir.OpStore && h.isLike(v, store) {
			return f.Align(v) >= f.Align(store) && promisesAsMuch(f, v, store)
		}
		if f.Effects(v)&ir.Writes != 0 && (f.Op(v) != ir.OpStore || !f.IsPlain(v)) {
			return false
		}
	}
	return false
}

// promisesAsMuch reports whether the access v has the type and the alias scopes, if any, that other has.
func promisesAsMuch(f *ir.Body, v, other ir.Value) bool {
	has, wanted := analysis.ScopesOf(f, v), analysis.ScopesOf(f, other)
	return f.AliasClass(v) == f.AliasClass(other) && (wanted == nil ||
		has != nil && slices.Equal(has.Scopes, wanted.Scopes) && slices.Equal(has.NoAlias, wanted.NoAlias))
}

// isLike reports whether v is a plain load or store of just what store writes.
func (h *hoister) isLike(v, store ir.Value) bool {
	f := h.f
	if op := f.Op(v); op != ir.OpLoad && op != ir.OpStore || !f.IsPlain(v) {
		return false
	}
	distance, known := h.alias.Distance(f.Arg(v, 0), f.Arg(store, 0))
	return known && distance == 0 && analysis.AccessedType(f, v) == analysis.AccessedType(f, store)
}

// ownsLocation reports whether the loop reaches what store writes only by plain accesses to all of it.
func (h *hoister) ownsLocation(store ir.Value) bool {
	loc := h.alias.AcrossIterations(h.alias.Location(store), h.loops.cfg, h.loop.Header)
	return h.f.IsPlain(store) && !slices.ContainsFunc(h.accesses, func(v ir.Value) bool {
		if h.isLike(v, store) {
			return h.f.AliasClass(v) != loc.Class
		}
		return h.alias.MayRead(v, loc) || h.alias.MayWrite(v, loc)
	})
}

// splitExits puts a block on each edge that leaves the loop.
func (h *hoister) splitExits() (exits []ir.Block) {
	f := h.f
	for _, b := range h.exiting {
		target := f.Succs(b)[0]
		if h.loops.Contains(h.loop, target) {
			target = f.Succs(b)[1]
		}
		exits = append(exits, edit.SplitEdge(f, b, target))
	}
	return exits
}

// keepInSlot redirects the accesses to the location of store to a new stack slot, which is written back at the exits.
func (h *hoister) keepInSlot(store ir.Value, exits []ir.Block) {
	f := h.f
	ptr, t := f.Arg(store, 0), f.Type(f.Arg(store, 1))
	slot := edit.NewSlot(h.w, f, t, 1)
	h.slots, h.homes = append(h.slots, slot), append(h.homes, ptr)
	b := f.Before(f.Last(h.loop.Entry))
	first := b.Load(t, ptr, f.Align(store))
	f.SetAliasClass(first, f.AliasClass(store))
	b.Store(slot, first, f.Align(slot))
	for _, exit := range exits {
		b = f.Before(f.Last(exit))
		b.Like(store, ir.Void, ptr, b.Load(t, slot, f.Align(slot)))
	}
	var like []ir.Value
	h.accesses = slices.DeleteFunc(h.accesses, func(v ir.Value) bool {
		if h.isLike(v, store) {
			like = append(like, v)
			return true
		}
		return false
	})
	for _, v := range like {
		f.SetArg(v, 0, slot)
		f.SetAlign(v, f.Align(slot))
		f.SetFlags(v, 0)
		f.SetMeta(v, nil)
	}
}
