package legalize

import (
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// Intrinsics expands the target-independent intrinsics that have no Op, apart from the maths functions, and passes
// the arguments of variadic calls in memory. What it adds may have any type, and may need library routines.
func Intrinsics(w *pass.Worker, f *ir.Body) {
	c := pass.State[intrinsics](w)
	if c.find(w, f, isGeneric) {
		c.reserveBuffer()
		c.rewrite(c.expand)
	}
}

type intrinsics struct {
	rewriter
	buffer      ir.Value // for variable arguments
	bufferAlign uint64

	// These describe the current call.
	row    *intrinsic.Info
	site   *ir.Site
	args   []ir.Value
	result ir.Type
	flags  ir.Flags
}

func isGeneric(f *ir.Body, v ir.Value) bool {
	switch f.Op(v) {
	case ir.OpIntrinsic:
		return intrinsic.Of(f, v).ID != intrinsic.NVVM
	case ir.OpFPToSISat, ir.OpFPToUISat:
		return isWide(f.Type(v).Scalar()) || isWide(f.Type(f.Arg(v, 0)).Scalar())
	}
	return f.Op(v) == ir.OpVAArg || isVariadicCall(f, v)
}

func (c *intrinsics) expand(v ir.Value) ir.Value {
	f := c.f
	switch f.Op(v) {
	case ir.OpVAArg:
		return c.vaArg(v)
	case ir.OpCall:
		return c.variadicCall(v)
	case ir.OpFPToSISat, ir.OpFPToUISat:
		return c.saturateWide(v)
	}
	c.site, c.args, c.result, c.flags = f.Site(v), append(c.args[:0], f.Args(v)...), f.Type(v), f.Flags(v)
	switch c.row = intrinsic.Of(f, v); {
	case c.row.ID == intrinsic.Constrained:
		return c.constrained(c.wrappedName())
	case c.row.ID == intrinsic.Predicated:
		return c.predicated(c.wrappedName())
	case expansions[c.row.ID] != nil:
		return expansions[c.row.ID](c)
	}
	return v
}

// require refuses the current call unless it is well formed.
func (c *intrinsics) require(wellFormed bool) {
	if !wellFormed {
		panic(c.refuse("%s cannot be called as %v, or with these constants", c.site.Name, c.site.Type))
	}
}

// constant returns argument i, which the signature says is a constant.
func (c *intrinsics) constant(i int) int {
	n, _ := c.f.Int(c.args[i])
	return int(n)
}
