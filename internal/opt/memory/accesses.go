package memory

import (
	"math/bits"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// maxProbes bounds the earlier accesses that are tried for one address.
const maxProbes = 16

// An accessTable finds the loads and stores that an earlier one of the same address makes redundant. It must be shown
// them in preorder of the dominator tree.
type accessTable struct {
	w      *pass.Worker
	f      *ir.Body
	cfg    *ir.CFG
	alias  *analysis.Alias
	memory *analysis.MemorySSA // nil until it is needed

	past    []pastAccess
	buckets []int32 // by the hash of an address: its latest access, from 1
}

type pastAccess struct {
	instr ir.Value
	older int32 // the next in its bucket

	// The location was last found unchanged in this block and version, so a walk from further down can stop there.
	checkedIn ir.Block
	checkedAt analysis.Version
}

func (t *accessTable) reset(w *pass.Worker, f *ir.Body, cfg *ir.CFG) {
	t.w, t.f, t.cfg, t.alias, t.memory, t.past = w, f, cfg, w.Alias(f), nil, t.past[:0]
	t.buckets = dense.Reset(t.buckets, 1<<bits.Len(uint(f.NumValues()/2)))
}

func (t *accessTable) memorySSA() *analysis.MemorySSA {
	if t.memory == nil {
		t.memory = t.w.MemorySSA(t.f)
	}
	return t.memory
}

// eliminate removes the plain access v and reports true if it is redundant, or else notes it.
func (t *accessTable) eliminate(v ir.Value) bool {
	f := t.f
	switch f.Op(v) {
	case ir.OpLoad:
		if earlier := t.available(v); earlier != ir.None {
			if f.Op(earlier) == ir.OpLoad {
				f.SetMeta(earlier, irmeta.Merge(f.Meta(earlier), f.Meta(v)))
			}
			f.Replace(v, f.Before(v).Convert(ir.OpBitcast, analysis.AccessedValue(f, earlier), f.Type(v)))
			return true
		}
	case ir.OpStore:
		if t.changesNothing(v) {
			f.Remove(v)
			return true
		}
	default:
		return false
	}
	bucket := t.bucket(f.Arg(v, 0))
	t.past = append(t.past, pastAccess{instr: v, older: *bucket})
	*bucket = int32(len(t.past))
	return false
}

func (t *accessTable) bucket(ptr ir.Value) *int32 {
	return &t.buckets[t.alias.Address(ptr).Hash()&uint32(len(t.buckets)-1)]
}

// closest returns the latest access at the address of v that dominates b and has a type that can stand for v's, or nil.
func (t *accessTable) closest(v ir.Value, b ir.Block) *pastAccess {
	f, ptr := t.f, t.f.Arg(v, 0)
	for i, probes := *t.bucket(ptr), 0; i != 0 && probes < maxProbes; i, probes = t.past[i-1].older, probes+1 {
		earlier := t.past[i-1].instr
		if distance, known := t.alias.Distance(f.Arg(earlier, 0), ptr); known && distance == 0 &&
			t.cfg.Dominates(f.BlockOf(earlier), b) &&
			isReinterpretable(analysis.AccessedType(f, earlier), analysis.AccessedType(f, v)) {
			return &t.past[i-1]
		}
	}
	return nil
}

// isReinterpretable reports whether a bitcast does what a store of one type and a load of the other do.
func isReinterpretable(from, to ir.Type) bool {
	return from == to || from.Bits() != 0 && from.Bits() == to.Bits()
}

// available returns an earlier access that has the value which load would find, or None.
func (t *accessTable) available(load ir.Value) ir.Value {
	f, b := t.f, t.f.BlockOf(load)
	past := t.closest(load, b)
	if past == nil {
		return ir.None
	}
	if f.Flags(load).Has(ir.Invariant) {
		return past.instr
	}
	memory := t.memorySSA()
	since, loc := memory.After(past.instr), t.alias.Location(load)
	// What the class or the scopes of one load rule out may still change another.
	isAlike := loc.Class == f.AliasClass(past.instr) && loc.Scopes == nil
	if isAlike && past.checkedIn != ir.NoBlock && t.cfg.Dominates(past.checkedIn, b) {
		since = past.checkedAt
	}
	if !memory.IsUnchanged(loc, since, memory.Before(load)) {
		return ir.None
	}
	if isAlike {
		past.checkedIn, past.checkedAt = b, memory.Before(load)
	}
	return past.instr
}

// changesNothing reports whether memory already holds what store writes.
func (t *accessTable) changesNothing(store ir.Value) bool {
	f := t.f
	past := t.closest(store, f.BlockOf(store))
	if past == nil || analysis.AccessedValue(f, past.instr) != f.Arg(store, 1) ||
		f.AliasClass(past.instr) != f.AliasClass(store) {
		return false
	}
	loc, memory := t.alias.Location(store), t.memorySSA()
	loc.Class = "" // a store may give the bytes a new type
	return memory.IsUnchanged(loc, memory.After(past.instr), memory.Before(store))
}
