package llir

import (
	"github.com/llir/llvm/ir/types"

	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

type convertedType struct {
	typ     ir.Type
	members int // when it is spelled out
}

func (c *converter) typ(t types.Type) ir.Type { return c.convertType(t).typ }

func (c *converter) sizedType(t types.Type) ir.Type {
	sized := c.typ(t)
	if !sized.IsSized() {
		panic(c.errorf("the type %s has no size", sized))
	}
	return sized
}

// space returns the address space of a global or an alloca, which programs set in the field or in the cached type.
func (c *converter) space(field types.AddrSpace, cached *types.PointerType) ir.Space {
	if field == 0 && cached != nil {
		field = cached.AddrSpace
	}
	space, err := build.Space(uint64(field))
	c.check(err)
	return space
}

func (c *converter) convertType(t types.Type) convertedType {
	if simple, ok := c.simpleType(t); ok {
		return convertedType{simple, 1}
	}
	converted, known := c.types[t]
	if !known {
		c.descend()
		converted = c.compositeType(t)
		c.depth--
		c.types[t] = converted
	}
	return converted
}

func (c *converter) simpleType(t types.Type) (ir.Type, bool) {
	switch t := t.(type) {
	case *types.IntType:
		c.check(build.CheckWidth(t.BitSize))
		return ir.Int(int(t.BitSize)), true
	case *types.PointerType:
		return ir.Pointer(c.space(t.AddrSpace, nil)), true
	case *types.FloatType:
		for _, float := range [...]ir.Type{ir.Float, ir.Double, ir.Half, ir.BFloat, ir.FP128} {
			if float.String() == t.Kind.String() {
				return float, true
			}
		}
		panic(c.errorf("the type %s does not exist on this target", t.Kind))
	case *types.VoidType:
		return ir.Void, true
	case *types.LabelType:
		return ir.Label, true
	case *types.TokenType:
		return ir.Token, true
	case *types.MetadataType:
		return ir.Metadata, true
	case *types.StructType:
		return ir.Opaque, t.Opaque
	case *types.VectorType, *types.ArrayType, *types.FuncType:
		return ir.Void, false
	}
	panic(c.refuse("type", t))
}

func (c *converter) compositeType(t types.Type) convertedType {
	count := 1
	member := func(t types.Type) ir.Type {
		converted := c.convertType(t)
		count += converted.members
		c.check(build.CheckMembers(count))
		return converted.typ
	}
	members := func(list []types.Type) []ir.Type {
		converted := make([]ir.Type, len(list))
		for i, t := range list {
			converted[i] = member(t)
		}
		return converted
	}
	var converted ir.Type
	var err error
	switch t := t.(type) {
	case *types.VectorType:
		if t.Scalable {
			panic(c.errorf("scalable vectors do not exist on this target"))
		}
		converted, err = build.VectorType(t.Len, member(t.ElemType))
	case *types.ArrayType:
		converted, err = build.ArrayType(c.Types, t.Len, member(t.ElemType))
	case *types.StructType:
		converted, err = build.StructType(c.Types, t.Packed, members(t.Fields))
	case *types.FuncType:
		converted, err = build.FuncType(c.Types, member(t.RetType), members(t.Params), t.Variadic)
	}
	c.check(err)
	return convertedType{converted, count}
}
