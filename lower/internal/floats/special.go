package floats

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// SpecialCases returns a pass that takes the special cases of inlined maths functions out of the way. Such a function
// is a long chain of dependent steps and a branch for extreme numbers, and ptxas overlaps nothing across the branch.
// So special cases that follow each other go behind one branch:
//
//	%x = usual(%a)                       %x = usual(%a)
//	if extreme(%a) { %x = ... }          %y = usual(%b)
//	%u = use(%x)                   =>    if extreme(%a) or extreme(%b) {
//	%y = usual(%b)                           if extreme(%a) { %x = ... }
//	if extreme(%b) { %y = ... }              if extreme(%b) { %y = ... }
//	                                     }
//	                                     %u = use(%x)
func SpecialCases(target *nvptx.Target) func(*pass.Worker, *ir.Body) {
	return func(w *pass.Worker, f *ir.Body) {
		s := pass.State[specialCases](w)
		s.f, s.folder = f, fold.New(w.Layout, f)
		if !s.hasAny() {
			return
		}
		s.fusions.reset(f, target.FuseAlways)
		s.cfg = w.CFG(f)
		for _, b := range s.cfg.Order() {
			s.joinTests(b)
		}
		s.cfg, s.needed = w.CFG(f), dense.Reset(s.needed, f.NumValues())
		most := min(cost.Estimate(w, f).Room()/cost.RegistersPerDetour, cost.DetourGroup)
		s.isTaken = dense.Reset(s.isTaken, f.NumBlocks())
		for _, b := range s.cfg.Order() {
			if !s.isTaken[b] {
				s.gather(b, most)
			}
		}
		s.fusions.restore()
		edit.RemoveDead(w, f)
	}
}

type specialCases struct {
	f       *ir.Body
	cfg     *ir.CFG
	folder  fold.Folder
	fusions fusions
	copies  []ir.Value // by Value: what stands for it on the usual path
	isTaken []bool     // by Block: it is behind a shared branch
	needed  []bool     // by Value: it must come ahead of the shared branch
}

func (s *specialCases) hasAny() bool {
	for b := range s.f.AllBlocks() {
		if _, ok := usualSide(s.folder, s.f, s.f.Last(b)); ok {
			return true
		}
	}
	return false
}

// skip adds a branch from the head of first to the join of second, for the case that both take their usual side.
// The condition of second must be ready there. It returns the block to which the branch of first has moved,
// and leaves the phis of the join to the caller.
func (s *specialCases) skip(first, second detour) (guarded ir.Block) {
	f, branch := s.f, s.f.Last(first.head)
	b, guarded := f.Before(branch), f.NewBlock()
	isUsual := func(d detour) ir.Value {
		cond := f.Arg(f.Last(d.head), 0)
		if d.usual == 1 {
			return b.Binary(ir.OpXor, cond, f.Bool(true))
		}
		return cond
	}
	bothUsual := b.Binary(ir.OpAnd, isUsual(first), b.Unary(ir.OpFreeze, isUsual(second)))
	f.Insert(branch, guarded, ir.None)
	edit.Bypass(f, b.In(first.head).CondBr(bothUsual, second.join, guarded), second.head)
	for _, succ := range f.Succs(guarded) {
		f.RenamePred(succ, first.head, guarded)
	}
	return guarded
}

// A detour is a branch at the end of head that ordinary numbers take straight to join, and others through blocks.
type detour struct {
	head, join ir.Block
	usual      int // the side of the branch
	blocks     []ir.Block
	effects    ir.Effects // of the blocks, which write only to local memory
	mayHalt    bool
}

func (s *specialCases) detourAt(head ir.Block) (d detour, ok bool) {
	f := s.f
	if d.usual, ok = usualSide(s.folder, f, f.Last(head)); !ok {
		return d, false
	}
	first := f.Succs(head)[1-d.usual]
	d.head, d.join, d.blocks = head, f.Succs(head)[d.usual], s.cfg.Dominated(first)
	isOutside := func(b ir.Block) bool { return !s.cfg.Dominates(first, b) }
	if len(s.cfg.Preds(first)) != 1 || first == d.join || len(d.blocks) > cost.DetourBlocks ||
		slices.ContainsFunc(s.cfg.Preds(d.join), func(b ir.Block) bool { return b != head && isOutside(b) }) {
		return d, false
	}
	for _, b := range d.blocks {
		leaves := func(to ir.Block) bool { return to != d.join && isOutside(to) }
		if len(f.Succs(b)) == 0 || slices.ContainsFunc(f.Succs(b), leaves) {
			return d, false
		}
		for v := f.First(b); v != f.Last(b); v = f.Next(v) {
			switch op, effects := f.Op(v), f.Effects(v); {
			case effects == 0, op == ir.OpAsm && effects == ir.Stays && !analysis.MayHalt(f, v):
			case op == ir.OpCall && effects&ir.Writes == 0:
				d.effects, d.mayHalt = d.effects|effects, d.mayHalt || analysis.MayHalt(f, v)
			case op == ir.OpLoad && f.IsPlain(v),
				op == ir.OpStore && f.IsPlain(v) && f.Type(f.Arg(v, 0)).Space() == nvptx.Local:
				d.effects |= effects
			default:
				return d, false
			}
		}
	}
	return d, true
}

// gather puts the detours that follow the one at head behind its branch, so many in all at most.
func (s *specialCases) gather(head ir.Block, most int) {
	d, ok := s.detourAt(head)
	for size := 1; ok && size < most; size++ {
		next, follows := s.detourAt(d.join)
		if !follows || !s.canMerge(d, next) {
			break
		}
		d = s.merge(d, next)
	}
}

// canMerge reports whether each instruction between two detours can move ahead of the first or behind the second.
// It marks those that the second needs.
func (s *specialCases) canMerge(first, second detour) bool {
	f, between := s.f, first.join
	need := func(v ir.Value) {
		for _, x := range f.Args(v) {
			if f.BlockOf(x) == between {
				s.needed[x] = true
			}
		}
	}
	s.needed = dense.Extend(s.needed, f.NumValues())
	for v := range f.Instrs(between) {
		s.needed[v] = false
	}
	need(f.Last(between))
	for phi := range f.Phis(second.join) {
		need(phi)
	}
	for _, b := range second.blocks {
		for v := range f.Instrs(b) {
			need(v)
		}
	}
	size, loadsEarly := 0, false
	for v := f.Prev(f.Last(between)); v != ir.None; v = f.Prev(v) {
		isPlain := isPlainAccess(f, v)
		switch {
		case !s.needed[v] && f.Effects(v) == 0:
		case !s.needed[v]:
			if !isPlain || !commutes(f, v, second) || f.Op(v) == ir.OpStore && loadsEarly {
				return false
			}
		case onlyComputes(f, v), isPlain && commutes(f, v, first) && !first.mayHalt:
			size, loadsEarly = size+1, loadsEarly || isPlain && !f.Flags(v).Has(ir.Invariant)
			need(v)
		default:
			return false
		}
	}
	return size <= cost.DivisionWindow
}

// onlyComputes reports whether v may run earlier than it does.
func onlyComputes(f *ir.Body, v ir.Value) bool {
	op := f.Op(v)
	return f.Effects(v) == 0 && op != ir.OpPhi && op != ir.OpAlloca && (op == ir.OpIntrinsic || analysis.IsSpeculatable(f, v))
}

// commutes reports whether the plain load or store v may pass d.
func commutes(f *ir.Body, v ir.Value, d detour) bool {
	if f.Op(v) == ir.OpStore {
		return d.effects == 0
	}
	space := f.Type(f.Arg(v, 0)).Space()
	return d.effects&ir.Writes == 0 || !(nvptx.Memory{}).MayOverlap(space, nvptx.Local)
}

// merge returns one detour that holds two.
func (s *specialCases) merge(first, second detour) detour {
	f, head, between, join := s.f, first.head, first.join, second.join
	s.fusions.note(between)
	branch, rest := f.Last(head), f.FirstNonPhi(join)
	for v := f.FirstNonPhi(between); v != f.Last(between); v = f.FirstNonPhi(between) {
		if s.needed[v] {
			f.Insert(v, head, branch)
		} else {
			f.Insert(v, join, rest)
		}
	}

	guarded := s.skip(first, second)
	for phi := range f.Phis(join) {
		f.AddIncoming(phi, f.Incoming(phi, between), head)
	}
	for phi := range f.Phis(between) { // its users are now in or behind join
		inner := f.Before(phi).Phi(f.Type(phi), f.Args(phi), f.Blocks(phi))
		outer := f.Before(f.First(join)).Phi(f.Type(phi), []ir.Value{f.Incoming(phi, guarded)}, []ir.Block{head})
		for _, pred := range s.cfg.Preds(join) {
			f.AddIncoming(outer, inner, pred)
		}
		f.Replace(phi, outer)
	}
	s.isTaken[between] = true
	return detour{head: head, join: join, effects: first.effects | second.effects, mayHalt: first.mayHalt || second.mayHalt}
}
