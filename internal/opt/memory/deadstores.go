package memory

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// maxKillers bounds the later writes that each instruction is held against.
const maxKillers = 32

// RemoveDeadStores removes a store if, on every path, its bytes are written again or freed before anything can read
// them. It walks backwards, and does not look around a loop.
//
//	store i32 1, ptr %p
//	br i1 %c, label %a, label %b    =>    the first store goes
//	a: store i32 2, ptr %p
//	b: store i32 3, ptr %p
func RemoveDeadStores(w *pass.Worker, f *ir.Body) bool {
	s := pass.State[storeSweeper](w)
	if s.f = f; !s.survey() {
		return false
	}
	s.w, s.cfg, s.alias = w, w.CFG(f), w.Alias(f)
	s.atStart, s.saved, s.removed = dense.Reset(s.atStart, f.NumBlocks()), s.saved[:0], s.removed[:0]
	for _, b := range slices.Backward(s.cfg.Order()) {
		s.meetSuccessors(b)
		for v, prev := f.Last(b), ir.None; v != ir.None; v = prev {
			prev = f.Prev(v)
			if s.isDead(v) {
				s.removed = append(s.removed, f.Arg(v, 0))
				f.Remove(v)
			}
		}
		s.saved = append(s.saved, s.killers...)
		s.atStart[b] = [2]int32{int32(len(s.saved) - len(s.killers)), int32(len(s.saved))}
	}
	edit.ForgetMemory(f, s.removed)
	return len(s.removed) > 0
}

// A killer is an instruction after which the old contents of some bytes are of no use: a plain write, or an
// alloca, which stands for a marker of its lifetime or the return.
type killer = ir.Value

type storeSweeper struct {
	w     *pass.Worker
	f     *ir.Body
	cfg   *ir.CFG
	alias *analysis.Alias

	slots   []killer   // those of a return
	killers []killer   // those that are sure to come, and with no read of their bytes before them
	atStart [][2]int32 // by Block: its killers, as a span of saved; empty until the block is done
	saved   []killer
	removed []ir.Value // the addresses of the dead stores
}

// survey finds the stack slots, and reports whether any store could be dead.
func (s *storeSweeper) survey() bool {
	writes := 0
	s.slots = s.slots[:0]
	for v := range s.f.AllInstrs() {
		if analysis.IsStaticAlloca(s.f, v) && len(s.slots) < maxKillers/2 {
			s.slots = append(s.slots, v)
		} else if isPlainWrite(s.f, v) {
			writes++
		}
	}
	return writes > 1 || writes == 1 && len(s.slots) > 0
}

// meetSuccessors starts on b with the killers that all its successors have.
func (s *storeSweeper) meetSuccessors(b ir.Block) {
	if s.killers = s.killers[:0]; s.f.Op(s.f.Last(b)) == ir.OpRet {
		s.killers = append(s.killers, s.slots...)
	}
	for i, succ := range s.f.Succs(b) {
		others := s.saved[s.atStart[succ][0]:s.atStart[succ][1]]
		if i == 0 {
			s.killers = append(s.killers, others...)
			continue
		}
		s.killers = slices.DeleteFunc(s.killers, func(k killer) bool {
			return !slices.Contains(others, k) && !s.isCovered(s.killed(k), others)
		})
	}
}

// killed returns the bytes that k kills. They have no class, as a dead store and its readers may have any type.
func (s *storeSweeper) killed(k killer) analysis.Location {
	if s.f.Op(k) == ir.OpAlloca {
		return analysis.Location{Ptr: k, Size: s.w.Layout.Size(s.f.ElemType(k))}
	}
	return analysis.Location{Ptr: s.f.Arg(k, 0), Size: s.alias.Location(k).Size}
}

// isDead judges v, or else notes what it reads and writes.
func (s *storeSweeper) isDead(v ir.Value) bool {
	switch f := s.f; {
	case isPlainWrite(f, v):
		loc := s.alias.Location(v)
		if s.isCovered(loc, s.killers) {
			return true
		}
		// A store of an aggregate may leave its padding as it was.
		if loc.Size != analysis.AnySize && !f.Type(f.Arg(v, 1)).IsAggregate() {
			s.addKiller(v)
		}
		s.noteReads(v)
	case analysis.IsLifetime(f, v):
		if slot := f.Arg(v, 0); analysis.IsStaticAlloca(f, slot) && !slices.Contains(s.killers, slot) {
			s.addKiller(slot)
		}
	case len(s.killers) == 0:
	case analysis.MayHalt(f, v), f.Effects(v)&(ir.Writes|ir.Reads) == ir.Writes:
		s.killers = s.killers[:0]
	default:
		s.noteReads(v)
	}
	return false
}

func (s *storeSweeper) noteReads(v ir.Value) {
	f := s.f
	if f.Effects(v)&ir.Reads == 0 || f.Op(v) == ir.OpLoad && f.IsPlain(v) && s.alias.IsConstant(f.Arg(v, 0)) {
		return
	}
	s.killers = slices.DeleteFunc(s.killers, func(k killer) bool { return s.alias.MayRead(v, s.killed(k)) })
}

func (s *storeSweeper) addKiller(k killer) {
	if len(s.killers) == maxKillers {
		s.killers = slices.Delete(s.killers, 0, 1)
	}
	s.killers = append(s.killers, k)
}

// isCovered reports whether one of killers kills all of loc.
func (s *storeSweeper) isCovered(loc analysis.Location, killers []killer) bool {
	return slices.ContainsFunc(killers, func(k killer) bool {
		if s.f.Op(k) == ir.OpAlloca {
			objects := s.alias.Objects(loc.Ptr)
			return len(objects) == 1 && objects[0] == k
		}
		distance, known := s.alias.Distance(s.f.Arg(k, 0), loc.Ptr)
		if !known {
			return false
		}
		size := s.killed(k).Size
		return uint64(distance) < size && loc.Size <= size-uint64(distance)
	})
}
