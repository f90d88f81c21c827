package sroa

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// A slot needs no memory if nothing reads it, or if it is only a copy of a constant or of a parameter that never changes:
//
//	memcpy %slot, @table
//	load %slot[%i]          =>    load @table[%i]

// dropCopies removes the writes to slots that nothing reads, and to those whose original can be read in their place.
func (s *splitter) dropCopies() bool {
	f, changed := s.f, false
	isUnread := func(slot *stackSlot) bool { return !slot.read && slot.isTracked() && f.Op(slot.ptr) == ir.OpAlloca }
	var bounds []uint64 // by slot: the alignment of the original that replaces it
	for i := range s.slots {
		if align := s.originalAlign(&s.slots[i]); align != 0 {
			bounds = dense.Extend(bounds, len(s.slots))
			bounds[i] = align
		}
	}
	for _, v := range s.accesses {
		if slot := s.slotAt(f.Arg(v, 0)); f.Op(v) != ir.OpLoad && slot.needsMemory() && isUnread(slot) {
			f.Remove(v)
			changed = true
		} else if bounds != nil {
			s.limitAlignment(v, bounds)
		}
	}
	for _, v := range s.facts {
		if ptr := f.Arg(v, 0); bounds != nil && bounds[s.ref(ptr).slot] != 0 || isUnread(s.slotAt(ptr)) {
			f.Remove(v)
			changed = changed || s.slotAt(ptr).needsMemory()
		}
	}
	for i, bound := range bounds {
		if bound != 0 {
			s.readOriginal(&s.slots[i])
			changed = true
		}
	}
	return changed
}

// originalAlign returns the alignment of the memory that slot is a whole copy of, if that never changes. Else it is 0.
func (s *splitter) originalAlign(slot *stackSlot) uint64 {
	f, fill := s.f, slot.writer
	if slot.writes != 1 || !slot.isTracked() || !slot.read || f.Op(slot.ptr) != ir.OpAlloca ||
		f.Op(fill) != ir.OpMemCpy && f.Op(fill) != ir.OpMemMove {
		return 0
	}
	if length, _ := f.Uint(f.Arg(fill, 2)); int64(length) != slot.size || s.ref(f.Arg(fill, 0)).varies {
		return 0
	}
	base, offset := analysis.StripConstantOffsets(f, f.Arg(fill, 1))
	align := f.Access(fill).SourceAlign
	switch original := s.slotAt(base); {
	case f.Op(base) == ir.OpGlobal && fold.IsFixed(f.Global(base)):
		align = max(align, datalayout.AlignAt(max(f.Global(base).Align(), 1), uint64(offset)))
	case f.Op(base) != ir.OpParam || original.ptr != base || original.writes > 0 || !original.isTracked():
		return 0
	}
	if f.Type(slot.ptr) != ir.Ptr || slot.passed && align < f.Align(slot.ptr) {
		return 0
	}
	return align
}

func (s *splitter) limitAlignment(v ir.Value, bounds []uint64) {
	f, access := s.f, s.f.Access(v)
	if f.Op(v) == ir.OpLoad {
		if bound := bounds[s.ref(f.Arg(v, 0)).slot]; bound != 0 {
			f.SetAlign(v, min(access.Align, bound))
		}
	} else if bound := bounds[s.ref(f.Arg(v, 1)).slot]; bound != 0 {
		access.SourceAlign = min(access.SourceAlign, bound)
		f.SetAccess(v, access)
	}
}

func (s *splitter) readOriginal(slot *stackSlot) {
	f, b := s.f, s.f.Before(slot.ptr)
	base, offset := analysis.StripConstantOffsets(f, f.Arg(slot.writer, 1))
	f.Remove(slot.writer)
	f.Replace(slot.ptr, s.w.Offset(b, b.Convert(ir.OpAddrSpaceCast, base, ir.Ptr), offset))
}

// copyWrittenParams gives each byval parameter that is written a slot of its own, if that can become registers.
func (s *splitter) copyWrittenParams() bool {
	f := s.f
	var copies []ir.Value // by parameter
	for _, slot := range s.slots {
		if slot.isParam && slot.writes > 0 && !slot.isPinned() && !slot.chosen &&
			slot.size <= maxSpan && f.Type(slot.ptr) == ir.Ptr {
			param := f.Owner().Param(f.Index(slot.ptr))
			copies = dense.Extend(copies, f.NumParams())
			copies[f.Index(slot.ptr)] = edit.NewSlot(s.w, f, param.Pointee, max(param.Align, param.StackAlign))
		}
	}
	if copies == nil {
		return false
	}
	for v := range f.AllInstrs() {
		for i, arg := range f.Args(v) {
			if f.Op(arg) == ir.OpParam && copies[f.Index(arg)] != ir.None {
				f.SetArg(v, i, copies[f.Index(arg)])
			}
		}
	}
	edit.RenameParamsInRecords(f, copies)
	start := f.First(ir.Entry)
	for analysis.IsStaticAlloca(f, start) {
		start = f.Next(start)
	}
	for i, slot := range copies {
		if slot != ir.None {
			access := ir.Access{Align: f.Align(slot), SourceAlign: max(analysis.RootAlign(s.w.Layout, f, f.Param(i)), 1)}
			size := f.Const(s.w.Layout.IntPtr(ir.Ptr), s.w.Layout.Size(f.ElemType(slot)))
			f.Before(start).Memory(ir.OpMemCpy, ir.Void, access, 0, slot, f.Param(i), size)
		}
	}
	return true
}
