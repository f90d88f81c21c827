package edit

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// NewSlot adds a stack slot for a value of type t.
func NewSlot(w *pass.Worker, f *ir.Body, t ir.Type, align uint64) ir.Value {
	return f.Before(f.First(ir.Entry)).Alloca(ir.Ptr, t, f.Const(ir.I32, 1), max(align, w.Layout.Align(t)))
}

// CheckedSize returns the size of t, which v uses, and refuses one beyond the limit.
func CheckedSize(layout *datalayout.Layout, f *ir.Body, v ir.Value, t ir.Type) uint64 {
	size := layout.Size(t)
	if size > limit.ObjectSize {
		panic(diag.AtValue(f, v, "type %s is larger than the limit of %d bytes", t, uint64(limit.ObjectSize)))
	}
	return size
}

// CanonicalizeAlloca gives the alloca v an alignment and, if its size is fixed, a count of one.
func CanonicalizeAlloca(u *pass.Unit, f *ir.Body, v ir.Value) {
	layout, elem := u.Layout, f.ElemType(v)
	CheckedSize(layout, f, v, elem)
	if f.Align(v) == 0 {
		f.SetAlign(v, layout.PreferredAlign(elem))
	}
	count := f.Arg(v, 0)
	if n, _ := f.Uint(count); n == 1 || f.Op(count) != ir.OpConst || f.BlockOf(v) != ir.Entry {
		return
	}
	n := f.Big(count)
	if !n.IsUint64() || n.Uint64() > limit.ObjectSize {
		panic(diag.AtValue(f, v, "alloca of %s elements is larger than the limit of %d bytes", n, uint64(limit.ObjectSize)))
	}
	array := u.Types.Array(n.Uint64(), elem)
	CheckedSize(layout, f, v, array)
	f.Replace(v, f.Before(v).Alloca(f.Type(v), array, f.Const(ir.I32, 1), f.Align(v)))
}
