package loop

import (
	"iter"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

const (
	maxSlice  = 48  // instructions that are followed back from an address or a condition
	maxWrites = 128 // instructions that a load is held against
)

// independentLoads yields the loads of loop that need not wait for the iteration before: the loop does not write what
// they read, and their addresses come from induction variables, perhaps by way of other such loads.
func (l *forest) independentLoads(w *pass.Worker, loop *analysis.Loop) iter.Seq[ir.Value] {
	return func(yield func(ir.Value) bool) {
		for _, b := range loop.Blocks {
			for v := range l.f.Instrs(b) {
				steps := maxSlice
				if l.f.Op(v) == ir.OpLoad && l.f.IsPlain(v) && l.followsCounters(loop, l.f.Arg(v, 0), true, &steps) &&
					l.isUnchangedIn(w, loop, v) && !yield(v) {
					return
				}
			}
		}
	}
}

// A loadTally counts loads as the machine will see them, with neighbours merged into wide ones.
type loadTally struct {
	count, registers int

	base  ir.Value // of the latest
	start int64
}

func (t *loadTally) add(w *pass.Worker, f *ir.Body, load ir.Value) {
	base, offset := analysis.BaseOffset(f, f.Arg(load, 0))
	if base != t.base || offset < t.start || offset-t.start >= cost.WidestAccess {
		t.count, t.base, t.start = t.count+1, base, offset
	}
	t.registers += cost.RegistersFor(w.Layout.StoreSize(f.Type(load)))
}

// isUnchangedIn reports whether no iteration of loop writes what load reads in any.
func (l *forest) isUnchangedIn(w *pass.Worker, loop *analysis.Loop, load ir.Value) bool {
	if l.f.Flags(load).Has(ir.Invariant) {
		return true
	}
	if l.alias == nil {
		l.alias = w.Alias(l.f)
	}
	if l.writesOf != loop {
		l.writesOf, l.writes = loop, l.appendWrites(l.writes[:0], loop.Blocks)
	}
	loc := l.alias.AcrossIterations(l.alias.Location(load), l.cfg, loop.Header)
	loc.Size = analysis.AnySize
	if l.alias.IsConstant(loc.Ptr) {
		return true
	}
	if slices.ContainsFunc(l.writes, func(v ir.Value) bool { return isBlockBarrier(l.f, v) }) {
		return l.isUnwrittenAtBarriers(loc)
	}
	return l.spares(l.writes, loc)
}

// appendWrites adds the instructions of blocks that may write, but stops when there are too many to check.
func (l *forest) appendWrites(writes []ir.Value, blocks []ir.Block) []ir.Value {
	for _, b := range blocks {
		for v := l.f.First(b); v != ir.None && len(writes) <= maxWrites; v = l.f.Next(v) {
			if l.f.Effects(v)&ir.Writes != 0 {
				writes = append(writes, v)
			}
		}
	}
	return writes
}

// spares reports whether none of writes, barriers aside, may change loc.
func (l *forest) spares(writes []ir.Value, loc analysis.Location) bool {
	return len(writes) <= maxWrites &&
		!slices.ContainsFunc(writes, func(v ir.Value) bool { return !isBlockBarrier(l.f, v) && l.alias.MayWrite(v, loc) })
}

// isBlockBarrier reports whether v does nothing but wait for other threads of its block.
func isBlockBarrier(f *ir.Body, v ir.Value) bool {
	return f.Op(v) == ir.OpIntrinsic && strings.HasPrefix(f.Site(v).Name, "llvm.nvvm.barrier.cta.sync")
}

// isUnwrittenAtBarriers reports whether no thread can have written loc, or learnt of a write to it, when it comes to a
// barrier. Then no barrier changes loc. All threads of a block run the same kernel, so it is enough to look at all
// of its code from which another thread can be met.
func (l *forest) isUnwrittenAtBarriers(loc analysis.Location) bool {
	f, order := l.f, l.Order()
	if !f.Owner().Attrs().Has(ir.Kernel) {
		return false
	}
	if l.early == nil {
		end := 0
		for i, b := range order {
			for v := range f.Instrs(b) {
				if analysis.IsBarrier(f, v) {
					end = i + 1
				}
			}
		}
		l.early = l.appendWrites([]ir.Value{}, l.reaching(order[:end]))
	}
	loc.Scopes = nil // they say nothing of other threads
	return l.spares(l.early, loc)
}

// reaching returns blocks and all those from which one of them can be reached.
func (l *forest) reaching(blocks []ir.Block) []ir.Block {
	found, isFound := slices.Clone(blocks), make([]bool, l.f.NumBlocks())
	for _, b := range found {
		isFound[b] = true
	}
	for i := 0; i < len(found); i++ {
		for _, pred := range l.cfg.Preds(found[i]) {
			if !isFound[pred] {
				isFound[pred], found = true, append(found, pred)
			}
		}
	}
	return found
}

// followsCounters reports whether v is computed, without effects, from invariants and the induction variables of loop.
func (l *forest) followsCounters(loop *analysis.Loop, v ir.Value, throughLoads bool, steps *int) bool {
	f := l.f
	if !l.defines(loop, v) {
		return true
	}
	switch *steps--; {
	case *steps < 0:
		return false
	case f.Op(v) == ir.OpPhi:
		return l.evolution.IsInduction(loop, v)
	case f.Op(v) == ir.OpLoad && throughLoads:
	case f.Effects(v) != 0 || f.Op(v) == ir.OpAlloca || f.Op(v) == ir.OpFreeze:
		return false
	}
	return !slices.ContainsFunc(f.Args(v), func(arg ir.Value) bool {
		return !l.followsCounters(loop, arg, throughLoads, steps)
	})
}

// strideOf returns how many bytes, up or down, ptr moves in each iteration of loop, if that is a constant.
func (l *forest) strideOf(w *pass.Worker, loop *analysis.Loop, ptr ir.Value) (bytes int64, ok bool) {
	address := l.evolution.Polynomial(ptr, w.Layout.Bits(l.f.Type(ptr)), loop)
	step, isAffine := l.evolution.Step(loop, &address)
	return max(step.Offset, -step.Offset), isAffine && step.IsConstant()
}
