package legalize

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
)

// This file expands the families that wrap an ordinary operation in further operands.

// wrappedName returns what follows the name of the family.
func (c *intrinsics) wrappedName() string {
	return strings.TrimPrefix(c.site.Name, intrinsic.Prefix+c.row.Name+".")
}

// constrained drops the rounding mode and the exception behaviour. They only say what the caller may have set up, and
// a GPU always rounds to nearest and has no exceptions.
func (c *intrinsics) constrained(name string) ir.Value {
	c.args = slices.DeleteFunc(c.args, c.isMetadata)
	return c.plain(strings.Replace(name, "fcmps", "fcmp", 1))
}

func (c *intrinsics) isMetadata(x ir.Value) bool { return c.f.Type(x) == ir.Metadata }

// predicated computes all lanes, as those that are switched off may hold anything.
func (c *intrinsics) predicated(name string) ir.Value {
	n := len(c.args)
	c.require(n > 2 && intrinsic.Signature("V(mi)").Accepts(c.f, c.result, c.args[n-2:]))
	mask, count := c.args[n-2], c.args[n-1]
	c.args = slices.DeleteFunc(c.args[:n-2], c.isMetadata)
	if op := instruction(name); ir.OpUDiv <= op && op <= ir.OpSRem {
		c.require(intrinsic.Signature("I(II)").Accepts(c.f, c.result, c.args))
		c.args[1] = c.Select(c.limitMask(mask, count), c.args[1], c.like(c.args[1], 1))
	}
	return c.plain(strings.Replace(name, "roundtozero", "trunc", 1))
}

// instruction returns the instruction that an intrinsic's name starts with, or OpInvalid.
func instruction(name string) ir.Op {
	name, _, _ = strings.Cut(name, ".")
	for op := ir.OpAdd; op <= ir.OpFCmp; op++ {
		if op.String() == name {
			return op
		}
	}
	return ir.OpInvalid
}

// plain does the instruction or the intrinsic of the given name on the arguments that are left.
func (c *intrinsics) plain(name string) ir.Value {
	f := c.f
	c.require(len(c.args) > 0)
	op, from := instruction(name), f.Type(c.args[0])
	switch {
	case op == ir.OpInvalid || op == ir.OpTrunc && from.Scalar().IsFloat():
		return c.plainIntrinsic(intrinsic.Prefix + name)
	case op == ir.OpICmp || op == ir.OpFCmp:
		return c.compare(op)
	}
	c.require(signatureOf(op).Accepts(f, c.result, c.args))
	switch from, to := from.Scalar().Bits(), c.result.Scalar().Bits(); op {
	case ir.OpTrunc, ir.OpFPTrunc:
		c.require(from > to)
	case ir.OpZExt, ir.OpSExt, ir.OpFPExt:
		c.require(from < to)
	}
	return c.Op(op, c.result, c.flags, c.args...)
}

// signatureOf returns the signature of an instruction that can be wrapped, and else one that nothing has.
func signatureOf(op ir.Op) intrinsic.Signature {
	switch {
	case op <= ir.OpXor:
		return "I(II)"
	case op <= ir.OpFRem:
		return "F(FF)"
	}
	return [ir.OpFCmp]intrinsic.Signature{
		ir.OpFNeg: "F(F)", ir.OpTrunc: "n(I)", ir.OpZExt: "n(I)", ir.OpSExt: "n(I)",
		ir.OpFPTrunc: "f(F)", ir.OpFPExt: "f(F)",
		ir.OpFPToUI: "n(F)", ir.OpFPToSI: "n(F)", ir.OpUIToFP: "f(I)", ir.OpSIToFP: "f(I)",
		ir.OpPtrToInt: "n(P)", ir.OpIntToPtr: "q(I)",
	}[op]
}

func (c *intrinsics) plainIntrinsic(name string) ir.Value {
	params := make([]ir.Type, len(c.args))
	for i, arg := range c.args {
		params[i] = c.f.Type(arg)
	}
	v, ok := intrinsic.Call(c.Builder, &ir.Site{Name: name, Type: ir.Func(c.result, params, false)}, c.flags, c.args)
	c.require(ok && c.result != ir.Void)
	if c.f.Op(v) == ir.OpIntrinsic {
		if expanded := c.expand(v); expanded != v {
			c.f.Replace(v, expanded)
			return expanded
		}
	}
	return v
}

func (c *intrinsics) compare(op ir.Op) ir.Value {
	first, last, shape := ir.EQ, ir.SLE, intrinsic.Signature("m(II)")
	if op == ir.OpFCmp {
		first, last, shape = ir.FFalse, ir.FTrue, "m(FF)"
	}
	c.require(shape.Accepts(c.f, c.result, c.args))
	for p := first; p <= last; p++ {
		if p.String() == c.site.Metadata {
			return c.Cmp(p, c.args[0], c.args[1])
		}
	}
	panic(c.refuse("%s has no predicate %q", c.site.Name, c.site.Metadata))
}

// limitMask clears the lanes of mask from count on.
func (b *builder) limitMask(mask, count ir.Value) ir.Value {
	return b.and(mask, b.firstLanes(b.f.Type(mask), count))
}

// alignByDefault gives argument i the alignment of t, unless it has one.
func (c *intrinsics) alignByDefault(i int, t ir.Type) {
	if c.f.Type(c.args[i]).IsVector() {
		t = t.Elem()
	}
	if c.site.Param(i).Align == 0 {
		site := *c.site
		site.Params = append(make([]ir.Param, i), ir.Param{Align: c.layout.Align(t)})
		c.site = &site
	}
}

func (c *intrinsics) predicatedLoad() ir.Value {
	c.alignByDefault(0, c.result)
	c.args[1], c.args[2] = c.limitMask(c.args[1], c.args[2]), c.f.Undef(c.result)
	return c.maskedLoad()
}

func (c *intrinsics) predicatedStore() ir.Value {
	c.alignByDefault(1, c.f.Type(c.args[0]))
	c.args[2] = c.limitMask(c.args[2], c.args[3])
	return c.maskedStore()
}

func (c *intrinsics) predicatedSelect() ir.Value {
	return c.Select(c.limitMask(c.args[0], c.args[3]), c.args[1], c.args[2])
}

func (c *intrinsics) predicatedReduce() ir.Value {
	total, x, mask := c.args[0], c.args[1], c.limitMask(c.args[2], c.args[3])
	for i := range c.length(x) {
		total = c.choose(c.lane(mask, i), c.combine(total, c.lane(x, i)), total)
	}
	return total
}
