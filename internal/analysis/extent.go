package analysis

import (
	"cmp"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// IsAlwaysLoadable reports whether the address of load is valid and aligned wherever in the function it runs.
func IsAlwaysLoadable(layout *datalayout.Layout, f *ir.Body, load ir.Value) bool {
	base, offset := BaseOffset(f, f.Arg(load, 0))
	if f.Op(base) == ir.OpAddrSpaceCast && f.Type(base) == ir.Ptr {
		base = f.Arg(base, 0)
	}
	size, align := ExtentOf(layout, f, base)
	return uint64(offset) < size && layout.StoreSize(f.Type(load)) <= size-uint64(offset) &&
		datalayout.AlignAt(align, uint64(offset)) >= f.Align(load)
}

// ExtentOf returns how many bytes are known to be valid at the pointer v throughout the function, and their alignment.
func ExtentOf(layout *datalayout.Layout, f *ir.Body, v ir.Value) (size, align uint64) {
	switch {
	case IsStaticAlloca(f, v):
		return layout.Size(f.ElemType(v)), f.Align(v)
	case f.Op(v) == ir.OpParam:
		param := f.Owner().Param(f.Index(v))
		if param.Attrs.Has(ir.ByVal) {
			return layout.Size(param.Pointee), max(param.Align, 1)
		}
		return param.Dereferenceable, max(param.Align, 1)
	case f.Op(v) == ir.OpGlobal:
		if g := f.Global(v); g.Kind() == ir.Variable && g.IsDefined() && !g.Linkage().IsInterposable() {
			return layout.Size(g.Type()), cmp.Or(g.Align(), layout.Align(g.Type()))
		}
	}
	return 0, 1
}
