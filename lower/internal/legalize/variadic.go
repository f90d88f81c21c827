package legalize

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A caller packs the variable arguments into a buffer on its stack, each at its own alignment, and passes the generic
// address of the buffer after the fixed arguments. A va_list is a pointer into it.

// Variadics gives each variadic function its parameter for the buffer. [Intrinsics] then rewrites the calls.
func Variadics(u *pass.Unit) {
	for _, g := range u.Module.Globals() {
		if g.Type().Kind() != ir.FuncKind || !g.Type().IsVariadic() {
			continue
		}
		g.SetType(withBuffer(u.Types, g.Type()))
		g.SetAttrs(g.Attrs() &^ (ir.NoRead | ir.Speculatable)) // it now reads the buffer
		if g.Kind() == ir.Function && g.IsDefined() {
			g.SetBody(g.Body().Clone(g, nil))
			startLists(g.Body(), u.Layout)
		}
	}
}

func withBuffer(types *ir.TypeOwner, t ir.Type) ir.Type {
	return types.Func(t.Result(), append(slices.Clone(t.Params()), ir.Ptr), false)
}

func startLists(f *ir.Body, layout *datalayout.Layout) {
	for v := range f.AllInstrs() {
		if intrinsic.Of(f, v).ID == intrinsic.VAStart {
			f.Before(v).Store(f.Arg(v, 0), f.Param(f.NumParams()-1), layout.Align(ir.Ptr))
			f.Remove(v)
		}
	}
}

func (c *intrinsics) strayVAStart() ir.Value {
	panic(c.refuse("llvm.va_start is called in a function that is not variadic"))
}

func (c *intrinsics) vaCopy() ir.Value {
	align := c.layout.Align(ir.Ptr)
	c.Store(c.args[0], c.Load(ir.Ptr, c.args[1], align), align)
	return ir.None
}

func (c *intrinsics) vaArg(v ir.Value) ir.Value {
	list, t := c.f.Arg(v, 0), c.f.Type(v)
	align, listAlign := c.argumentAlign(t), c.layout.Align(ir.Ptr)
	next := c.Load(ir.Ptr, list, listAlign)
	if align > 1 {
		next = c.cast(c.imm(ir.OpAnd, c.imm(ir.OpAdd, c.asInt(next), int(align-1)), -int(align)), ir.Ptr)
	}
	c.Store(list, c.offset(next, c.layout.Size(t)), listAlign)
	return c.Load(t, next, align)
}

// argumentAlign returns the alignment of a variable argument. The driver's vprintf expects that of a 64-bit scalar to
// be its size, whatever the module's layout says.
func (c *intrinsics) argumentAlign(t ir.Type) uint64 {
	if t.IsScalar() && c.layout.Bits(t) == 64 {
		return c.layout.StoreSize(t)
	}
	return c.layout.Align(t)
}

func isVariadicCall(f *ir.Body, v ir.Value) bool {
	return f.Op(v) == ir.OpCall && f.Site(v).Type.IsVariadic()
}

// placeArguments calls place with the offset of each variable argument of a call. It returns the size and the
// alignment of the buffer.
func (c *intrinsics) placeArguments(v ir.Value, place func(i int, t ir.Type, offset uint64)) (size, align uint64) {
	site := c.f.Site(v)
	for i := len(site.Type.Params()); i < c.f.NumArgs(v)-1; i++ {
		t := c.f.Type(c.f.Arg(v, i))
		own := c.argumentAlign(t)
		if param := site.Param(i); param.Attrs.Has(ir.ByVal) { // only the call knows of an alignas in the source
			t, own = param.Pointee, cmp.Or(param.Align, c.layout.Align(param.Pointee))
		}
		size, align = datalayout.AlignUp(size, own), max(align, own)
		place(i, t, size)
		size += c.layout.Size(t)
	}
	return size, align
}

// reserveBuffer adds the one buffer that all the variadic calls of the function share.
func (c *intrinsics) reserveBuffer() {
	var size uint64
	c.buffer, c.bufferAlign = c.f.Zero(ir.Ptr), 8
	for _, v := range c.found {
		if isVariadicCall(c.f, v) {
			needed, align := c.placeArguments(v, func(int, ir.Type, uint64) {})
			size, c.bufferAlign = max(size, needed), max(c.bufferAlign, align)
		}
	}
	if size > 0 {
		c.buffer = c.slot(c.types.Array(size, ir.I8), c.bufferAlign)
	}
}

func (c *intrinsics) variadicCall(v ir.Value) ir.Value {
	f := c.f
	site := *f.Site(v)
	c.placeArguments(v, func(i int, t ir.Type, offset uint64) {
		dst, align := c.offset(c.buffer, offset), datalayout.AlignAt(c.bufferAlign, offset)
		if param := site.Param(i); param.Attrs.Has(ir.ByVal) {
			access := ir.Access{Align: align, SourceAlign: max(param.Align, 1)}
			c.Memory(ir.OpMemCpy, ir.Void, access, 0, dst, f.Arg(v, i), f.Const(ir.I64, c.layout.Size(t)))
		} else {
			c.Store(dst, f.Arg(v, i), align)
		}
	})
	fixed := len(site.Type.Params())
	site.Type, site.Params = withBuffer(c.types, site.Type), site.Params[:min(len(site.Params), fixed)]
	site.Attrs &^= ir.NoRead | ir.Speculatable
	f.SetArgs(v, append(slices.Clone(f.Args(v)[:fixed]), c.buffer, f.Arg(v, f.NumArgs(v)-1))...)
	f.SetSite(v, &site)
	return v
}
