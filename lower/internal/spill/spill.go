// Package spill keeps the variables of unoptimised code in memory, where a debugger can read them throughout their scope.
package spill

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// largestSlot bounds the bytes that one variable is given.
const largestSlot = 256

// Variables gives a stack slot to each variable that is described only by its values, as Numba's are. A register would
// lose it wherever two paths that assign it meet. It does nothing above -O0, where -g may not change the code.
//
//	#dbg_value(i32 %a, "x")    =>    #dbg_declare(ptr %slot, "x")
//	                                 store i32 %a, ptr %slot
func Variables(w *pass.Worker, f *ir.Body) {
	if w.Level > 0 || !f.HasDebugRecords() {
		return
	}
	loadAddresses(w, f)
	cfg, sizes, stays := w.CFG(f), map[analysis.DebugInstance]uint64{}, map[analysis.DebugInstance]bool{}
	isDefined := make([]bool, f.NumValues())
	for _, b := range cfg.Order() {
		for phi := range f.Phis(b) {
			isDefined[phi] = true
		}
		isReady := func(v ir.Value) bool {
			return f.BlockOf(v) == ir.NoBlock || isDefined[v] && cfg.Dominates(f.BlockOf(v), b)
		}
		for v := range f.Instrs(b) {
			for r := range f.DebugRecords(v) {
				variable := analysis.InstanceIn(r)
				if size, ok := slotSize(w, r); ok && isReady(r.Operands[0].Value) {
					sizes[variable] = max(sizes[variable], size)
				} else {
					stays[variable] = true
				}
			}
			isDefined[v] = true
		}
	}

	type assignment struct {
		ir.DebugRecord
		next ir.Value
	}
	var assignments []assignment
	edit.ExpandRecords(f, func(out []ir.DebugRecord, next ir.Value, r ir.DebugRecord) []ir.DebugRecord {
		if stays[analysis.InstanceIn(r)] || !cfg.IsReachable(f.BlockOf(next)) {
			return append(out, r)
		}
		assignments = append(assignments, assignment{r, next})
		return out
	})
	slots := map[analysis.DebugInstance]ir.Value{}
	for _, a := range assignments {
		variable := analysis.InstanceIn(a.DebugRecord)
		if slots[variable] == ir.None {
			const align = 8
			slots[variable] = edit.NewSlot(w, f, w.Types.Array(sizes[variable], ir.I8), align)
			f.Before(f.Next(slots[variable])).DebugRecord(ir.DebugRecord{
				Variable: a.Variable, Loc: a.Loc, IsAddress: true, Operands: []ir.DebugOperand{{Value: slots[variable]}},
			})
		}
		store(w, f, a.DebugRecord, a.next, slots[variable])
	}
}

// slotSize returns how large a slot must be for r, if a store can stand for it.
func slotSize(w *pass.Worker, r ir.DebugRecord) (size uint64, ok bool) {
	bits := r.Expression.Extent(r.Variable)
	if r.IsAddress || len(r.Operands) != 1 || len(r.Expression.WithoutFragment()) > 0 || !r.Operands[0].Type.IsSized() {
		return 0, false
	}
	stored := w.Layout.StoreSize(r.Operands[0].Type)
	isWhole := bits == r.Variable.Extent() && stored <= largestSlot && 8*stored >= bits.Size
	size = max(r.Variable.Extent().Size/8, stored)
	return size, size <= largestSlot && (isWhole || bits.Offset%8 == 0 && 8*stored == bits.Size)
}

func store(w *pass.Worker, f *ir.Body, r ir.DebugRecord, next, slot ir.Value) {
	if f.Op(next) == ir.OpPhi {
		next = f.FirstNonPhi(f.BlockOf(next))
	}
	b, operand, offset := f.Before(next), r.Operands[0], r.Expression.Extent(r.Variable).Offset/8
	if operand.Value == ir.None {
		operand.Value = f.Const(operand.Type, operand.Bits)
	}
	ptr := w.Offset(b, slot, int64(offset))
	stored := b.Store(ptr, operand.Value, datalayout.AlignAt(f.Align(slot), offset))
	// The line of next would stop a debugger ahead of the store.
	if f.SetLoc(stored, r.Loc); ptr != slot {
		f.SetLoc(ptr, r.Loc)
	}
}
