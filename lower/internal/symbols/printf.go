package symbols

import (
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// DefinePrintf gives a declared printf a body that calls vprintf, the only one that the driver has. The buffer in
// which variadic arguments travel is laid out as vprintf wants it.
func DefinePrintf(u *pass.Unit) {
	g := u.Module.Lookup("printf")
	if g == nil || g.Kind() != ir.Function || g.IsDefined() {
		return
	}
	if t := g.Type(); !t.IsVariadic() || t.Result() != ir.I32 || len(t.Params()) != 1 || !t.Params()[0].IsPointer() {
		return
	}
	site := &ir.Site{Type: ir.Func(ir.I32, []ir.Type{ir.Ptr, ir.Ptr}, false)}
	vprintf := u.Module.Lookup("vprintf")
	if vprintf == nil {
		vprintf = u.Module.Add(ir.Function, "vprintf", site.Type, nvptx.Generic)
	}
	f, size := ir.NewBody(g), u.Layout.Size(ir.Ptr)
	b := f.AtEnd(f.NewBlock())
	list := b.Alloca(ir.Ptr, ir.Ptr, f.Const(ir.I32, 1), size)
	b.Intrinsic("llvm.va_start.p0", ir.Void, ir.WillReturn, list)
	format := b.Convert(ir.OpAddrSpaceCast, f.Param(0), ir.Ptr)
	b.Op(ir.OpRet, ir.Void, 0, b.Call(ir.OpCall, site, format, b.Load(ir.Ptr, list, size), f.Addr(vprintf)))
	g.SetBody(f)
	g.SetLinkage(ir.Internal)
	g.SetAttrs(ir.AlwaysInline)
}
