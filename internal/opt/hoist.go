package opt

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// maxLoopAccesses bounds the accesses of a loop that each candidate for hoisting or promotion is held against.
const maxLoopAccesses = 128

type hoister struct {
	w     *pass.Worker
	f     *ir.Body
	loops *loopForest
	alias analysis.Alias
	stale []bool // by Loop.Index: it has gained blocks that the snapshot lacks

	// These describe the loop at hand.
	loop     *analysis.Loop
	accesses []ir.Value
	writers  []ir.Value
	exiting  []ir.Block
	mayHalt  bool
	bottom   ir.Block // the last block that dominates the latch and all exits
}

// hoistInvariants moves what is the same in every iteration ahead of its loop. A location that a loop updates in
// place is kept in a register meanwhile.
func hoistInvariants(w *pass.Worker, f *ir.Body) (changed bool) {
	loops := findLoops(w, f)
	if loops == nil {
		return false
	}
	h := pass.State[hoister](w)
	h.w, h.f, h.loops, h.stale = w, f, loops, dense.Reset(h.stale, len(loops.All()))
	h.alias.Reset(f, w.Layout, w.Spaces)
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
	return changed
}

func (h *hoister) survey(loop *analysis.Loop) {
	f, cfg := h.f, h.loops.cfg
	h.loop, h.accesses, h.writers, h.exiting = loop, h.accesses[:0], h.writers[:0], h.exiting[:0]
	h.mayHalt, h.bottom = false, h.loops.latch(loop)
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
			if effects&ir.Writes != 0 {
				h.writers = append(h.writers, v)
			}
			h.mayHalt = h.mayHalt || mayHalt(f, v)
		}
	}
}

// mayHalt reports whether the instruction after v may never run. Intrinsics return unless they say otherwise.
func mayHalt(f *ir.Body, v ir.Value) bool {
	switch f.Op(v) {
	case ir.OpCall:
		return !f.CallAttrs(v).Has(ir.WillReturn)
	case ir.OpAsm:
		return f.CallAttrs(v).Has(ir.SideEffect)
	}
	return f.Op(v) == ir.OpIntrinsic && f.CallAttrs(v).Has(ir.NoReturn)
}

func (h *hoister) hoist() (changed bool) {
	f, preheader := h.f, h.loops.preheader(h.loop)
	halted := false
	for _, b := range h.loop.Blocks {
		if h.loops.Of(b) != h.loop { // what is left in an inner loop had to stay there
			halted = halted || h.mayHalt
			continue
		}
		for v := range f.Instrs(b) {
			if h.canHoist(v, !halted && h.loops.cfg.Dominates(b, h.bottom)) {
				f.Insert(v, preheader, f.Last(preheader))
				changed = true
			}
			halted = halted || mayHalt(f, v)
		}
	}
	return changed
}

// canHoist reports whether v may run once, ahead of the loop. sure says that the first iteration runs it.
func (h *hoister) canHoist(v ir.Value, sure bool) bool {
	f := h.f
	if f.Effects(v)&^ir.Reads != 0 || !h.loops.hasFixedOperands(h.loop, v) {
		return false
	}
	switch {
	case f.Op(v) == ir.OpLoad:
		return (sure || isAlwaysLoadable(h.w.Layout, f, v)) && h.isUnchanged(v)
	case f.Effects(v) != 0:
		return false
	}
	return sure || isSpeculatable(f, v)
}

func (h *hoister) isUnchanged(load ir.Value) bool {
	loc := h.alias.Location(load)
	if h.f.Flags(load).Has(ir.Invariant) || len(h.writers) == 0 || h.alias.IsConstant(loc.Ptr) {
		return true
	}
	return len(h.writers) <= maxLoopAccesses && !slices.ContainsFunc(h.writers, func(v ir.Value) bool { return h.alias.MayWrite(v, loc) })
}

// isSpeculatable reports whether v, which has no effects, is defined for all operands.
func isSpeculatable(f *ir.Body, v ir.Value) bool {
	switch op := f.Op(v); {
	case op >= ir.OpUDiv && op <= ir.OpSRem:
		divisor, _ := f.Int(f.Arg(v, 1))
		return divisor != 0 && divisor != -1
	case op.HasSite():
		return f.CallAttrs(v).Has(ir.Speculatable)
	}
	return true
}

// isAlwaysLoadable reports whether the address of load is valid and aligned wherever in the function it runs.
func isAlwaysLoadable(layout *datalayout.Layout, f *ir.Body, load ir.Value) bool {
	base, offset := analysis.BaseOffset(f, f.Arg(load, 0))
	if f.Op(base) == ir.OpAddrSpaceCast && f.Type(base) == ir.Ptr {
		base = f.Arg(base, 0)
	}
	size, align := extentOf(layout, f, base)
	return uint64(offset) < size && layout.StoreSize(f.Type(load)) <= size-uint64(offset) &&
		datalayout.AlignAt(align, uint64(offset)) >= f.Align(load)
}

// extentOf returns how many bytes are known to be valid at the pointer v throughout the function, and their alignment.
func extentOf(layout *datalayout.Layout, f *ir.Body, v ir.Value) (size, align uint64) {
	switch {
	case isStaticAlloca(f, v):
		return layout.Size(f.ElemType(v)), f.Align(v)
	case f.Op(v) == ir.OpParam:
		param := f.Owner().Param(f.Index(v))
		if param.Attrs.Has(ir.ByVal) {
			return layout.Size(param.Pointee), max(param.Align, 1)
		}
		return param.Dereferenceable, max(param.Align, 1)
	case f.Op(v) == ir.OpGlobal:
		if g := f.Global(v); g.Kind() == ir.Variable && g.IsDefined() && !g.Linkage().IsInterposable() {
			return layout.Size(g.Type()), cmp.Or(g.Align(), layout.Align(g.Type()))
		}
	}
	return 0, 1
}

// promote keeps in a slot each location that every iteration stores to, and that nothing else in the loop can touch.
func (h *hoister) promote() (changed bool) {
	const maxExits = 4
	f := h.f
	if h.mayHalt || len(h.accesses) > maxLoopAccesses || len(h.exiting) == 0 || len(h.exiting) > maxExits ||
		slices.ContainsFunc(h.exiting, func(b ir.Block) bool { return f.Op(f.Last(b)) != ir.OpCondBr }) {
		return false
	}
	var exits []ir.Block
	for _, store := range h.writers {
		if f.Op(store) != ir.OpStore || !slices.Contains(h.accesses, store) || h.loops.defines(h.loop, f.Arg(store, 0)) ||
			!h.loops.cfg.Dominates(f.BlockOf(store), h.bottom) || !h.ownsLocation(store) {
			continue
		}
		if exits == nil {
			exits = h.splitExits()
		}
		h.keepInSlot(store, exits)
	}
	return exits != nil
}

// isLike reports whether v is a plain load or store of just what store writes.
func (h *hoister) isLike(v, store ir.Value) bool {
	f := h.f
	if op := f.Op(v); op != ir.OpLoad && op != ir.OpStore || !f.IsPlain(v) {
		return false
	}
	distance, known := h.alias.Distance(f.Arg(v, 0), f.Arg(store, 0))
	return known && distance == 0 && accessedType(f, v) == accessedType(f, store)
}

func (h *hoister) ownsLocation(store ir.Value) bool {
	loc := h.alias.Location(store)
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
		exit := f.NewBlock()
		f.Before(f.Last(b)).In(exit).Br(target)
		retarget(f, b, target, exit)
		f.RenamePred(target, b, exit)
		exits = append(exits, exit)
	}
	return exits
}

func (h *hoister) keepInSlot(store ir.Value, exits []ir.Block) {
	f := h.f
	ptr, t := f.Arg(store, 0), f.Type(f.Arg(store, 1))
	slot := newSlot(h.w, f, t, 1)
	b := f.Before(f.Last(h.loops.preheader(h.loop)))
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
	}
}
