package sroa

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// A function such as std::max returns one of two references. The slots behind them can become registers only if the
// load that follows is done on each, and the choice is then between the values.

func isChoice(op ir.Op) bool { return op == ir.OpPhi || op == ir.OpSelect }

// maxAlternatives bounds the pointers that a load is repeated for, and the search for a write ahead of it.
const maxAlternatives = 32

func (s *splitter) noteChoice(load ir.Value) {
	f := s.f
	choice, _ := analysis.BaseOffset(f, f.Arg(load, 0))
	op := f.Op(choice)
	if f.IsPlain(load) && (op == ir.OpSelect || op == ir.OpPhi && f.NumArgs(choice) <= maxAlternatives && !analysis.ClosesCycle(s.cfg, f.BlockOf(choice))) {
		s.choices = append(s.choices, load)
	}
}

func (s *splitter) loadBeforeChoosing() bool {
	f, changed := s.f, false
	for _, load := range slices.Backward(s.choices) { // backwards, as splitting a block moves its end
		choice, offset := analysis.BaseOffset(f, f.Arg(load, 0))
		if !isChoice(f.Op(choice)) || !slices.ContainsFunc(f.Args(choice), s.mayBePromoted) {
			continue
		}
		if f.Op(choice) == ir.OpSelect {
			s.loadFromArms(load, choice, offset)
			changed = true
		} else if s.loadInPredecessors(load, choice, offset) {
			changed = true
		}
	}
	return changed
}

func (s *splitter) mayBePromoted(ptr ir.Value) bool {
	if s.f.Op(ptr) == ir.OpSelect {
		return slices.ContainsFunc(s.f.Args(ptr), func(arm ir.Value) bool { return s.ref(arm).slot != 0 })
	}
	return s.ref(ptr).slot != 0 && !s.ref(ptr).varies && !s.slotAt(ptr).inPlace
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
	head, arms := f.BlockOf(load), []ir.Block{f.NewBlock(), f.NewBlock()}
	tail := f.SplitBefore(load)
	b.In(head).CondBr(cond, arms[0], arms[1])
	values := []ir.Value{s.loadAt(b.In(arms[0]), load, then, offset), s.loadAt(b.In(arms[1]), load, otherwise, offset)}
	for _, arm := range arms {
		b.In(arm).Br(tail)
	}
	f.Replace(load, f.Before(load).Phi(f.Type(load), values, arms))
}

func (s *splitter) loadInPredecessors(load, phi ir.Value, offset int64) bool {
	f := s.f
	for v, steps := load, 0; v != phi; v, steps = f.Prev(v), steps+1 {
		if v == ir.None || steps > maxAlternatives || f.Effects(v)&ir.Stays != 0 {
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
