package spill

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// loadAddresses follows the pointers that lead to a variable, such as one that a closure captures, since cuda-gdb
// cannot. It does so only where the first of them has just been stored, as they may be invalid anywhere else.
//
//	store ptr %closure, ptr %slot                  store ptr %closure, ptr %slot
//	#dbg_declare(ptr %slot, "x", deref)      =>    #dbg_declare(ptr %closure, "x")
func loadAddresses(w *pass.Worker, f *ir.Body) {
	for _, store := range slices.Collect(f.Instrs(ir.Entry)) {
		if f.Op(store) != ir.OpStore || f.Type(f.Arg(store, 1)) != ir.Ptr {
			continue
		}
		next := f.Next(store)
		records := slices.Collect(f.DebugRecords(next))
		f.SetDebugRecords(next, nil)
		for i, r := range records {
			if address, ok := analysis.AddressIn(r); ok && r.IsAddress && address.Base == f.Arg(store, 0) && address.Offset == 0 {
				records[i] = followed(w, f.Before(next), r, f.Arg(store, 1), address.Rest)
			}
		}
		f.SetDebugRecords(next, records)
	}
}

// followed returns r in terms of ptr, if ops start by reading that. It loads at most one further pointer.
func followed(w *pass.Worker, b ir.Builder, r ir.DebugRecord, ptr ir.Value, ops debuginfo.Expression) ir.DebugRecord {
	startsByReading := func(e debuginfo.Expression) bool { return len(e) > 0 && e[0] == debuginfo.OpDeref }
	if !startsByReading(ops) {
		return r
	}
	ops = ops[1:]
	if offset, rest := ops.CutOffset(); startsByReading(rest) {
		ptr, ops = b.Load(ir.Ptr, w.Offset(b, ptr, offset), 1), rest[1:]
	}
	r.Operands, r.Expression = []ir.DebugOperand{{Value: ptr}}, ops.For(r.Variable, r.Expression.Extent(r.Variable))
	return r
}
