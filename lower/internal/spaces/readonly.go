package spaces

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// MarkReadOnly finds the loads of global memory that nothing writes during the kernel. They become ld.global.nc,
// which ptxas may move across any store.
func MarkReadOnly(w *pass.Worker, f *ir.Body) {
	r := readOnlyTest{w: w, f: f}
	for v := range f.InstrsOf(ir.OpLoad) {
		if f.IsPlain(v) && f.Type(f.Arg(v, 0)).Space() == nvptx.Global && r.holds(f.Arg(v, 0)) {
			f.SetFlags(v, f.Flags(v)|ir.Invariant)
		}
	}
}

// readOnlyParam is what [Specialize] gives a parameter whose memory nothing writes during the kernel.
const readOnlyParam = ir.Constant | ir.NoAlias | ir.NoWrite

type readOnlyTest struct {
	w       *pass.Worker
	f       *ir.Body
	escapes *analysis.Escapes // once it is needed
}

// holds reports whether nothing writes what ptr points to while the kernel runs.
func (r *readOnlyTest) holds(ptr ir.Value) bool {
	objects := analysis.ObjectsOf(r.f, ptr)
	return len(objects.All()) > 0 && !slices.ContainsFunc(objects.All(), r.mayChange)
}

func (r *readOnlyTest) mayChange(object ir.Value) bool {
	f := r.f
	if f.Op(object) != ir.OpParam {
		return f.Op(object) != ir.OpGlobal || !f.Global(object).Attrs().Has(ir.Constant)
	}
	// All threads run the kernel's code, so if that does not write through a noalias pointer, nothing does.
	attrs := f.Owner().Param(f.Index(object)).Attrs
	switch {
	case !isKernel(f.Owner()):
		return !attrs.Has(readOnlyParam)
	case !attrs.Has(ir.NoAlias) || attrs.Has(ir.NoWrite):
		return !attrs.Has(ir.NoAlias)
	case r.escapes == nil:
		r.escapes = r.w.Escapes(f)
	}
	return !r.escapes.Attrs(object).Has(ir.NoWrite)
}
