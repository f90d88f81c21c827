package llir

import (
	"math"
	"math/big"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// value converts an operand.
func (c *converter) value(v value.Value) ir.Value {
	switch v := v.(type) {
	case *constant.Int:
		if v.X.IsInt64() {
			return c.f.SignedConst(c.typ(v.Typ), v.X.Int64())
		}
		return c.f.BigConst(c.typ(v.Typ), v.X)
	case *constant.Float:
		return c.float(v)
	case *constant.Null:
		return c.f.Zero(c.typ(v.Typ))
	case *constant.ZeroInitializer:
		return c.f.Zero(c.sizedType(v.Typ))
	case *constant.Undef:
		return c.f.Undef(c.typ(v.Typ))
	case *constant.Poison:
		return c.f.Undef(c.typ(v.Typ))
	case *constant.NoneToken:
		return c.f.Undef(ir.Token)
	case *ll.Func:
		return c.address(v, v.GlobalName)
	case *ll.Global:
		return c.address(v, v.GlobalName)
	case *ll.Alias:
		return c.address(v, v.GlobalName)
	case constant.Constant:
		return c.sharedConstant(v)
	case *ll.Param, ll.Instruction, ll.Terminator:
		return c.local(v)
	}
	panic(c.refuse("operand", v))
}

func (c *converter) local(v value.Value) ir.Value {
	converted, known := c.values[v]
	switch {
	case !known:
		panic(c.errorf("an operand (%T) is not part of this function, or some path gets here without defining it", v))
	case c.f.Type(converted) == ir.Void:
		panic(c.errorf("an operand is a call that gives no value"))
	}
	return converted
}

func (c *converter) address(from constant.Constant, name string) ir.Value {
	switch g := c.globals[from]; {
	case g != nil:
		return c.f.Addr(g)
	case intrinsic.IsName(name):
		panic(c.errorf("the intrinsic @%s has no address; it can only be called", name))
	}
	panic(c.errorf("@%s is not part of this module", name))
}

// sharedConstant converts a constant with parts once for each body, as sharing could make it exponentially large.
func (c *converter) sharedConstant(v constant.Constant) ir.Value {
	converted, known := c.values[v]
	if !known {
		c.descend()
		converted = c.compoundConstant(v)
		c.depth--
		c.values[v] = converted
	}
	return converted
}

func (c *converter) compoundConstant(v constant.Constant) ir.Value {
	switch v := v.(type) {
	case *constant.CharArray:
		return build.String(c.Types, c.f, string(v.X))
	case *constant.Array:
		return c.aggregate(v.Typ, v.Elems)
	case *constant.Vector:
		return c.aggregate(v.Typ, v.Elems)
	case *constant.Struct:
		return c.aggregate(v.Typ, v.Fields)
	case *constant.Index:
		return c.value(v.Constant)
	case *constant.DSOLocalEquivalent:
		return c.value(v.Func)
	case *constant.NoCFI:
		return c.value(v.Func)
	}
	return c.expression(v)
}

func (c *converter) aggregate(from types.Type, list []constant.Constant) ir.Value {
	t := c.sizedType(from)
	if len(list) != t.Len() {
		panic(c.errorf("%s needs %d members, not %d", t, t.Len(), len(list)))
	}
	members := build.NewAggregate(c.f, t, nil)
	for i, member := range list {
		v := c.value(member)
		if c.f.Type(v) != t.Member(i) {
			panic(c.errorf("member %d of %s cannot have type %s", i, t, c.f.Type(v)))
		}
		members.Add(v)
	}
	return c.checked(members.Finish())
}

// float rounds a number to its type. llir holds any precision, but no payload of a NaN.
func (c *converter) float(v *constant.Float) ir.Value {
	const beyondAnyFormat = 1 << 15
	t, negative := c.typ(v.Typ), v.X != nil && v.X.Signbit()
	if v.NaN {
		infinity := build.Infinity(negative, t)
		return c.f.BigConst(t, infinity.SetBit(infinity, build.FractionBits(t)-1, 1))
	}
	if double, accuracy := v.X.Float64(); accuracy == big.Exact && t != ir.FP128 {
		if bits, exact := build.NarrowDouble(math.Float64bits(double), t); exact {
			return c.f.Const(t, bits)
		}
	}
	if exponent := v.X.MantExp(nil); !v.X.IsInf() && exponent < beyondAnyFormat {
		magnitude := new(big.Rat)
		if exponent > -beyondAnyFormat {
			v.X.Rat(magnitude)
		}
		if bits, finite := build.RoundFloat(magnitude.Abs(magnitude), negative, t); finite {
			return c.f.BigConst(t, bits)
		}
	}
	return c.f.BigConst(t, build.Infinity(negative, t))
}
