package sroa

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// A choice is a phi or a select of pointers, such as the result of std::max. The slots behind it can become registers
// only if each access through it is made on the slots themselves:
//
//	%p = select %c, %a, %b
//	load %p                   =>    select %c, (load %a), (load %b)
//	store %x, %p                    if (%c) store %x, %a else store %x, %b

func isChoice(op ir.Op) bool { return op == ir.OpPhi || op == ir.OpSelect }

// maxAlternatives bounds the pointers that a load is repeated for, and the search for a write ahead of it.
const maxAlternatives = 32

func (s *splitter) noteChoice(access ir.Value) {
	if choice, _, _ := choiceOf(s.f, access); choice != ir.None && s.f.IsPlain(access) {
		s.choices = append(s.choices, access)
	}
}

// choiceOf returns a choice from which the given operand of access lies a constant offset away, or None.
func choiceOf(f *ir.Body, access ir.Value) (choice ir.Value, operand int, offset int64) {
	for i := range addressCount(f.Op(access)) {
		if base, offset := analysis.BaseOffset(f, f.Arg(access, i)); isChoice(f.Op(base)) {
			return base, i, offset
		}
	}
	return ir.None, 0, 0
}

// addressCount returns how many of the first operands of op are addresses that SROA can follow.
func addressCount(op ir.Op) int {
	switch op {
	case ir.OpMemCpy, ir.OpMemMove:
		return 2
	case ir.OpLoad, ir.OpStore, ir.OpMemSet:
		return 1
	}
	return 0
}

func (s *splitter) loadBeforeChoosing() bool {
	f, changed := s.f, false
	for _, load := range slices.Backward(s.choices) { // backwards, as splitting a block moves its end
		choice, _, offset := choiceOf(f, load)
		if f.Op(load) != ir.OpLoad || choice == ir.None || f.NumArgs(choice) > maxAlternatives ||
			!slices.ContainsFunc(f.Args(choice), s.mayBePromoted) {
			continue
		}
		if f.Op(choice) == ir.OpSelect {
			s.loadFromArms(load, choice, offset)
			changed = true
		} else if !s.mayStartCycle(f.BlockOf(choice)) && s.loadInPredecessors(load, choice, offset) {
			changed = true
		}
	}
	return changed
}

func (s *splitter) mayStartCycle(b ir.Block) bool {
	return b >= s.newBlocks || analysis.ClosesCycle(s.cfg, b)
}

func (s *splitter) mayBePromoted(ptr ir.Value) bool {
	if s.f.Op(ptr) == ir.OpSelect {
		return slices.ContainsFunc(s.f.Args(ptr), func(arm ir.Value) bool { return s.ref(arm).slot != 0 })
	}
	return s.ref(ptr).slot != 0 && !s.ref(ptr).varies && !s.slotAt(ptr).isPinned() && !s.slotAt(ptr).isParam
}

// canLoad reports whether load would be harmless at offset from ptr, even where the program does not ask for it.
func (s *splitter) canLoad(load, ptr ir.Value, offset int64) bool {
	f, ref, slot := s.f, s.ref(ptr), s.slotAt(ptr)
	offset += ref.offset
	return f.Op(slot.ptr) == ir.OpAlloca && !ref.varies && offset >= 0 &&
		offset+int64(s.w.Layout.StoreSize(f.Type(load))) <= slot.size &&
		f.Align(slot.ptr) >= f.Align(load) && uint64(offset)%f.Align(load) == 0
}

func (s *splitter) loadAt(b ir.Builder, load, ptr ir.Value, offset int64) ir.Value {
	return b.Like(load, s.f.Type(load), s.w.Offset(b, ptr, offset))
}

func (s *splitter) loadFromArms(load, choice ir.Value, offset int64) {
	f, b := s.f, s.f.Before(load)
	cond, then, otherwise := f.Arg(choice, 0), f.Arg(choice, 1), f.Arg(choice, 2)
	if s.canLoad(load, then, offset) && s.canLoad(load, otherwise, offset) {
		f.Replace(load, b.Select(cond, s.loadAt(b, load, then, offset), s.loadAt(b, load, otherwise, offset)))
		return
	}
	s.branchOnChoice(load)
}

// branchOnChoice replaces an access through a select with a branch, and an access on each side.
func (s *splitter) branchOnChoice(access ir.Value) {
	f, b := s.f, s.f.Before(access)
	choice, operand, offset := choiceOf(f, access)
	head, arms := f.BlockOf(access), []ir.Block{f.NewBlock(), f.NewBlock()}
	tail := f.SplitBefore(access)
	b.In(head).CondBr(f.Arg(choice, 0), arms[0], arms[1])
	args, copies := slices.Clone(f.Args(access)), make([]ir.Value, len(arms))
	for i, arm := range arms {
		args[operand] = s.w.Offset(b.In(arm), f.Arg(choice, i+1), offset)
		copies[i] = b.In(arm).Like(access, f.Type(access), args...)
		b.In(arm).Br(tail)
	}
	if f.Op(access) == ir.OpLoad {
		f.Replace(access, f.Before(access).Phi(f.Type(access), copies, arms))
	}
	f.Remove(access)
}

func (s *splitter) loadInPredecessors(load, phi ir.Value, offset int64) bool {
	f := s.f
	for v, steps := load, 0; v != phi; v, steps = f.Prev(v), steps+1 {
		if v == ir.None || steps > maxAlternatives || f.Effects(v)&ir.Stays != 0 && !analysis.IsDroppableFact(f, v) {
			return false
		}
	}
	preds, values := slices.Clone(f.Blocks(phi)), slices.Clone(f.Args(phi))
	for i, pred := range preds {
		if len(f.Succs(pred)) > 1 && !s.canLoad(load, values[i], offset) {
			return false
		}
	}
	for i, pred := range preds {
		values[i] = s.loadAt(f.Before(f.Last(pred)), load, values[i], offset)
	}
	f.Replace(load, f.Before(phi).Phi(f.Type(load), values, preds))
	return true
}

// maxWrittenAlternatives bounds the operands of a phi that is written through.
const maxWrittenAlternatives = 4

// accessEachChoice undoes the choices that are left, if they are only accessed. It takes a phi two rounds, as that
// first becomes selects.
func (s *splitter) accessEachChoice() (changed bool) {
	f := s.f
	s.merges = slices.DeleteFunc(s.merges, func(choice ir.Value) bool {
		return !slices.ContainsFunc(f.Args(choice), s.mayBePromoted) || !s.isOnlyAccessed(choice)
	})
	slices.Sort(s.merges)
	for _, phi := range s.merges {
		changed = f.Op(phi) == ir.OpPhi && s.selectInstead(phi) || changed
	}
	for _, access := range slices.Backward(s.choices) {
		choice, _, _ := choiceOf(f, access)
		if _, found := slices.BinarySearch(s.merges, choice); found && f.Op(choice) == ir.OpSelect {
			s.branchOnChoice(access)
			changed = true
		}
	}
	return changed
}

// isOnlyAccessed reports whether ptr, perhaps with a constant offset, is only the address of accesses of a fixed size.
func (s *splitter) isOnlyAccessed(ptr ir.Value) bool {
	f, users := s.f, s.w.Users(s.f)
	needsMemory := func(v, address ir.Value) bool {
		switch op := f.Op(v); {
		case addressCount(op) == 0 || !f.IsPlain(v):
			return true
		case analysis.IsBulk(op):
			length, isFixed := f.Uint(f.Arg(v, 2))
			return !isFixed || length > maxSpan
		}
		return analysis.AccessedValue(f, v) == address
	}
	return !slices.ContainsFunc(users.Of(ptr), func(v ir.Value) bool {
		if f.Op(v) == ir.OpPtrAdd && f.Op(f.Arg(v, 1)) == ir.OpConst {
			return slices.ContainsFunc(users.Of(v), func(user ir.Value) bool { return needsMemory(user, v) })
		}
		return needsMemory(v, ptr)
	})
}

// selectInstead turns a phi of pointers into a phi of their numbers and selects, if all of them can be had in its block.
func (s *splitter) selectInstead(phi ir.Value) bool {
	f, home := s.f, s.f.BlockOf(phi)
	isSlot := func(ptr ir.Value) bool {
		return s.ref(ptr).slot != 0 && !s.ref(ptr).varies && f.Type(s.slotAt(ptr).ptr) == f.Type(phi)
	}
	arms := slices.Clone(f.Args(phi))
	if len(arms) > maxWrittenAlternatives || slices.ContainsFunc(arms, func(ptr ir.Value) bool {
		b := f.BlockOf(ptr)
		return !isSlot(ptr) && b != ir.NoBlock && (b == home || !s.cfg.Dominates(b, home))
	}) {
		return false
	}
	b, numbers := f.Before(f.FirstNonPhi(home)), make([]ir.Value, len(arms))
	for i, ptr := range arms {
		if numbers[i] = f.Const(ir.I32, uint64(i)); isSlot(ptr) {
			arms[i] = s.w.Offset(b, s.slotAt(ptr).ptr, s.ref(ptr).offset)
		}
	}
	number, chosen := f.Before(phi).Phi(ir.I32, numbers, slices.Clone(f.Blocks(phi))), arms[0]
	for i := 1; i < len(arms); i++ {
		chosen = b.Select(b.Cmp(ir.EQ, number, numbers[i]), arms[i], chosen)
	}
	f.Replace(phi, chosen)
	return true
}
