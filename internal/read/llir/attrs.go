package llir

import (
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

func (c *converter) align(align ll.Align) uint64 {
	if align != 0 {
		c.check(build.CheckAlign(uint64(align)))
	}
	return uint64(align)
}

// paramAttrs converts the attributes of a parameter or a result. t is its type, for a byval that names none.
func paramAttrs[A interface{ String() string }](c *converter, list []A, t types.Type) (param ir.Param) {
	byVal := func(pointee types.Type) {
		if pointer, ok := t.(*types.PointerType); ok && pointee == nil {
			pointee = pointer.ElemType
		}
		param.Attrs, param.Pointee = param.Attrs|ir.ByVal, c.sizedType(pointee)
	}
	for _, attr := range list {
		switch attr := any(attr).(type) {
		case enum.ParamAttr:
			param.Attrs |= upgrade.Attr(attr.String())
		case enum.ReturnAttr:
			param.Attrs |= upgrade.Attr(attr.String())
		case ll.AttrString:
			param.Attrs |= upgrade.Attr(string(attr)) & ir.GridConstant
		case ll.Align:
			param.Align = c.align(attr)
		case ll.AlignStack:
			param.StackAlign = c.align(ll.Align(attr))
		case ll.Dereferenceable:
			if !attr.DerefOrNull {
				param.Dereferenceable = attr.N
			}
		case ll.ElementType:
			param.Pointee = c.typ(attr.Typ)
		case *ll.ElementType:
			param.Pointee = c.typ(attr.Typ)
		case ll.Byval:
			byVal(attr.Typ)
		case *ll.Byval:
			byVal(attr.Typ)
		}
	}
	return param
}

// funcAttrs are the attributes of a function or a call.
type funcAttrs struct {
	attrs      ir.Attr
	align      uint64
	properties []ir.Property
	inGroup    bool
}

func (c *converter) addFuncAttrs(to *funcAttrs, list []ll.FuncAttribute) {
	for _, attr := range list {
		var err error
		switch attr := attr.(type) {
		case enum.FuncAttr:
			to.attrs |= upgrade.Attr(attr.String())
		case ll.Align:
			to.align = max(to.align, c.align(attr))
		case ll.AttrString:
			to.properties, err = build.WithProperty(to.properties, ir.Property{Key: string(attr)})
		case ll.AttrPair:
			to.properties, err = build.WithProperty(to.properties, ir.Property(attr))
		case *ll.AttrGroupDef:
			if to.inGroup {
				panic(c.errorf("an attribute group cannot hold another"))
			}
			to.inGroup = true
			c.addFuncAttrs(to, attr.FuncAttrs)
			to.inGroup = false
		}
		c.check(err)
	}
}
