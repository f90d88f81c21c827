package vectorize

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// RaiseAlignment gives each access that would be cut into pieces the alignment that its address is known to have.
//
//	%slot = alloca [4 x i64], align 8
//	load i64, ptr (%slot + 8*%i), align 1   =>   load i64, ptr (%slot + 8*%i), align 8
func RaiseAlignment(w *pass.Worker, f *ir.Body) {
	known := pass.State[analysis.Alignments](w)
	known.Reset(f, w.Layout, &w.Cache)
	raise := func(align *uint64, ptr ir.Value, wanted uint64) {
		if *align < min(wanted, analysis.MaxAlign) {
			*align = max(*align, known.Of(ptr, *align).Align())
		}
	}
	for v := range f.AllInstrs() {
		op := f.Op(v)
		if op != ir.OpLoad && op != ir.OpStore && !analysis.IsBulk(op) || f.Flags(v).Has(ir.Volatile) {
			continue
		}
		access := f.Access(v)
		if analysis.IsBulk(op) {
			raise(&access.Align, f.Arg(v, 0), widestAccess)
		} else {
			raise(&access.Align, f.Arg(v, 0), w.Layout.StoreSize(analysis.AccessedType(f, v)))
		}
		if op == ir.OpMemCpy || op == ir.OpMemMove {
			raise(&access.SourceAlign, f.Arg(v, 1), widestAccess)
		}
		if access != f.Access(v) {
			f.SetAccess(v, access)
		}
	}
}
