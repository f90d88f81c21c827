package spaces

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// MarkReadOnly finds the loads of global memory that nothing writes during the kernel. They become
// ld.global.nc, which ptxas may move across any store.
func MarkReadOnly(w *pass.Worker, f *ir.Body) {
	var escapes *analysis.Escapes
	isReadOnly := func(object ir.Value) bool {
		if f.Op(object) == ir.OpGlobal {
			return f.Global(object).Attrs().Has(ir.Constant)
		}
		if f.Op(object) != ir.OpParam || !isKernel(f.Owner()) {
			return false
		}
		attrs := f.Owner().Param(f.Index(object)).Attrs
		if !attrs.Has(ir.NoAlias) || attrs.Has(ir.NoWrite) {
			return attrs.Has(ir.NoAlias)
		}
		if escapes == nil {
			escapes = w.Escapes(f)
		}
		return escapes.Attrs(object).Has(ir.NoWrite)
	}
	for v := range f.AllInstrs() {
		if f.Op(v) != ir.OpLoad || !f.IsPlain(v) || f.Type(f.Arg(v, 0)).Space() != nvptx.Global {
			continue
		}
		objects := analysis.ObjectsOf(f, f.Arg(v, 0))
		readOnly := len(objects.All()) > 0
		for _, object := range objects.All() {
			readOnly = readOnly && isReadOnly(object)
		}
		if readOnly {
			f.SetFlags(v, f.Flags(v)|ir.Invariant)
		}
	}
}
