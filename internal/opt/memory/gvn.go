package memory

import (
	"math"
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

const (
	maxClobbers     = 256 // writes between two accesses that are checked one by one
	maxDetourInstrs = 512 // instructions between a join and its dominator that are searched for writes
	maxProbes       = 8   // earlier accesses that are tried for one address
)

// A gvn walks down the dominator tree with two stacks: the loads and stores that have run, and all the writes
// that may have.
type gvn struct {
	f      *ir.Body
	cfg    *ir.CFG
	values valueTable
	alias  *analysis.Alias

	accesses []pastAccess
	buckets  []int32       // by the hash of an address: its latest access, from 1
	writes   []ir.Value    // None stands for writes to anything
	depths   [][2]int32    // by Block: the heights of both stacks at its end
	implied  [][2]ir.Block // by Value: a block below which the condition is true, and one below which it is false
	visited  []ir.Block    // by Block: the join from which it was last searched
	pending  []ir.Block
	changed  bool
}

type pastAccess struct {
	instr         ir.Value
	bucket, older int32
	writes        int32 // the height of the stack of writes just after it
}

// GVN merges equal computations, gives a load the value that an earlier load or store had, drops stores that
// change nothing, and uses what a branch has shown about its condition. It reports whether it did more than merge.
func GVN(w *pass.Worker, f *ir.Body) bool {
	n := pass.State[gvn](w)
	n.f, n.cfg, n.alias, n.changed = f, w.CFG(f), w.Alias(f), false
	n.values.reset(f, n.cfg, math.MaxInt32, w.Loops(f))
	n.accesses, n.writes = n.accesses[:0], n.writes[:0]
	n.buckets, n.implied = dense.Reset(n.buckets, 1<<bits.Len(uint(f.NumValues()/2))), dense.Reset(n.implied, f.NumValues())
	n.depths, n.visited = dense.Reset(n.depths, f.NumBlocks()), dense.Reset(n.visited, f.NumBlocks())
	for _, b := range n.cfg.Dominated(ir.Entry) {
		n.enter(b)
		for v := range f.Instrs(b) {
			n.instr(v)
		}
		n.depths[b] = [2]int32{int32(len(n.accesses)), int32(len(n.writes))}
	}
	return n.changed
}

func (n *gvn) enter(b ir.Block) {
	f, idom := n.f, n.cfg.Idom(b)
	for len(n.accesses) > int(n.depths[idom][0]) {
		gone := dense.Pop(&n.accesses)
		n.buckets[gone.bucket] = gone.older
	}
	n.writes = n.writes[:n.depths[idom][1]]
	if len(n.cfg.Preds(b)) > 1 {
		if len(n.accesses) > 0 {
			n.noteDetours(b, idom)
		}
		return
	}
	if branch := f.Last(idom); f.Op(branch) == ir.OpCondBr && f.Blocks(branch)[0] != f.Blocks(branch)[1] {
		if cond := f.Arg(branch, 0); int(cond) < len(n.implied) && !f.Op(cond).IsConstant() {
			n.implied[cond][slices.Index(f.Blocks(branch), b)] = b
		}
	}
}

// noteDetours notes the writes on all paths from idom to the join, those around a loop too.
func (n *gvn) noteDetours(join, idom ir.Block) {
	f, budget := n.f, maxDetourInstrs
	n.pending = append(n.pending[:0], n.cfg.Preds(join)...)
	for len(n.pending) > 0 {
		b := dense.Pop(&n.pending)
		if b == idom || n.visited[b] == join {
			continue
		}
		n.visited[b] = join
		budget -= len(n.cfg.Preds(b))
		for v := range f.Instrs(b) {
			if budget--; budget < 0 {
				n.writes = append(n.writes, ir.None)
				return
			}
			if f.Effects(v)&ir.Writes != 0 {
				n.writes = append(n.writes, v)
			}
		}
		n.pending = append(n.pending, n.cfg.Preds(b)...)
	}
}

func (n *gvn) instr(v ir.Value) {
	f := n.f
	if f.Op(v) != ir.OpPhi {
		n.useImplied(v)
	}
	switch op := f.Op(v); {
	case (op == ir.OpLoad || op == ir.OpStore) && f.IsPlain(v):
		n.access(v)
	case f.Effects(v)&ir.Writes != 0:
		n.writes = append(n.writes, v)
	default:
		n.values.merge(v)
	}
}

func (n *gvn) useImplied(v ir.Value) {
	f := n.f
	for i, arg := range f.Args(v) {
		if f.Type(arg) != ir.I1 || int(arg) >= len(n.implied) {
			continue
		}
		for side, below := range n.implied[arg] {
			if below != ir.NoBlock && n.cfg.Dominates(below, f.BlockOf(v)) {
				f.SetArg(v, i, f.Bool(side == 0))
				n.changed = true
			}
		}
	}
}

func (n *gvn) access(v ir.Value) {
	f := n.f
	bucket := int32(n.alias.Address(f.Arg(v, 0)).Hash() & uint32(len(n.buckets)-1))
	if earlier := n.find(v, bucket); earlier != ir.None {
		if f.Op(v) == ir.OpStore {
			f.Remove(v)
		} else {
			f.Replace(v, f.Before(v).Convert(ir.OpBitcast, analysis.AccessedValue(f, earlier), f.Type(v)))
		}
		n.changed = true
		return
	}
	if f.Op(v) == ir.OpStore {
		n.writes = append(n.writes, v)
	}
	n.accesses = append(n.accesses, pastAccess{v, bucket, n.buckets[bucket], int32(len(n.writes))})
	n.buckets[bucket] = int32(len(n.accesses))
}

// find returns an earlier access that makes v needless, or None.
func (n *gvn) find(v ir.Value, bucket int32) ir.Value {
	f := n.f
	for i, probes := n.buckets[bucket], 0; i != 0 && probes < maxProbes; i, probes = n.accesses[i-1].older, probes+1 {
		past := n.accesses[i-1]
		if distance, known := n.alias.Distance(f.Arg(past.instr, 0), f.Arg(v, 0)); !known || distance != 0 {
			continue
		}
		held := analysis.AccessedValue(f, past.instr)
		if f.Op(v) == ir.OpStore && (held != f.Arg(v, 1) || f.AliasClass(v) != f.AliasClass(past.instr)) {
			return ir.None
		}
		if f.Op(v) == ir.OpStore || isReinterpretable(f.Type(held), f.Type(v)) {
			if n.isClobbered(v, n.writes[past.writes:]) {
				return ir.None
			}
			return past.instr
		}
	}
	return ir.None
}

// isReinterpretable reports whether a bitcast does what a store of one type and a load of the other do.
func isReinterpretable(from, to ir.Type) bool {
	return from == to || from.Bits() != 0 && from.Bits() == to.Bits()
}

func (n *gvn) isClobbered(v ir.Value, writes []ir.Value) bool {
	loc := n.alias.Location(v)
	if n.f.Op(v) == ir.OpStore {
		loc.Class = "" // a store may give the bytes a new type
	} else if len(writes) == 0 || n.f.Flags(v).Has(ir.Invariant) || n.alias.IsConstant(loc.Ptr) {
		return false
	}
	return len(writes) > maxClobbers || slices.ContainsFunc(writes, func(write ir.Value) bool {
		return write == ir.None || n.alias.MayWrite(write, loc)
	})
}
