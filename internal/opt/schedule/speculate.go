package schedule

import (
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

type speculator struct {
	w     *pass.Worker
	f     *ir.Body
	cfg   *ir.CFG
	alias *analysis.Alias

	witnesses []ir.Value // the latest loads from arrays
}

// SpeculateLoads moves a load of one field of an array's element up to an earlier load of another field, which shows
// that the element exists. The two can then be one load, and the branch between them may become a select.
//
//	if (a[i].key == k)          key = a[i].key; value = a[i].value
//	    use(a[i].value)   =>    if (key == k) use(value)
func SpeculateLoads(w *pass.Worker, f *ir.Body) (changed bool) {
	const maxWitnesses = 8
	if f.NumBlocks() == int(ir.Entry)+1 {
		return false
	}
	s := pass.State[speculator](w)
	s.w, s.f, s.cfg, s.alias, s.witnesses = w, f, w.CFG(f), w.Alias(f), s.witnesses[:0]
	loops := w.Loops(f)
	var memory *analysis.MemorySSA
	for _, b := range s.cfg.Order() {
		for v := range f.Instrs(b) {
			if f.Op(v) != ir.OpLoad || !f.IsPlain(v) || !s.isInArray(v) {
				continue
			}
			witness, distance := s.findWitness(v, loops)
			if witness != ir.None && memory == nil {
				memory = w.MemorySSA(f)
			}
			if witness != ir.None && memory.IsUnchanged(s.alias.Location(v), memory.Before(witness), memory.Before(v)) {
				f.Insert(v, f.BlockOf(witness), f.Next(witness))
				offset := f.SignedConst(w.Layout.IntPtr(f.Type(f.Arg(v, 0))), distance)
				f.SetArg(v, 0, f.Before(v).PtrAdd(f.Arg(witness, 0), offset, 0))
				edit.Speculate(f, v)
				changed = true
				continue
			}
			if len(s.witnesses) == maxWitnesses {
				s.witnesses = slices.Delete(s.witnesses, 0, 1)
			}
			s.witnesses = append(s.witnesses, v)
		}
	}
	return changed
}

func (s *speculator) isInArray(load ir.Value) bool {
	const maxSteps = 8
	base := s.f.Arg(load, 0)
	for steps := 0; steps < maxSteps && (s.f.Op(base) == ir.OpPtrAdd || s.f.Op(base) == ir.OpAddrSpaceCast); steps++ {
		base = s.f.Arg(base, 0)
	}
	return s.f.Op(base) == ir.OpAlloca || s.f.Op(base) == ir.OpGlobal
}

// findWitness returns an earlier load from the same element in another block, and how far load lies from it.
func (s *speculator) findWitness(load ir.Value, loops *analysis.Loops) (witness ir.Value, distance int64) {
	f, b := s.f, s.f.BlockOf(load)
	address := *s.alias.Address(f.Arg(load, 0))
	size, align := analysis.ExtentOf(s.w.Layout, f, address.Base)
	// The array is made of pieces of this size, and an index moves by whole pieces.
	piece := int64(datalayout.AlignAt(cost.WidestAccess, size|address.Stride()))
	start := address.Offset &^ (piece - 1)
	if size == 0 || address.Offset+int64(s.w.Layout.StoreSize(f.Type(load))) > start+piece ||
		datalayout.AlignAt(align, uint64(piece|address.Offset)) < f.Align(load) {
		return ir.None, 0
	}
	for _, witness := range slices.Backward(s.witnesses) {
		home, other := f.BlockOf(witness), s.alias.Address(f.Arg(witness, 0))
		readsSamePiece := other.Equals(&address.Sum) && other.Offset&^(piece-1) == start &&
			f.Type(f.Arg(witness, 0)) == f.Type(f.Arg(load, 0)) && s.w.Layout.StoreSize(f.Type(witness)) > 0
		if readsSamePiece && home != b && loops.Of(home) == loops.Of(b) && s.cfg.Dominates(home, b) {
			return witness, address.Offset - other.Offset
		}
	}
	return ir.None, 0
}
