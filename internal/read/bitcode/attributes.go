package bitcode

import (
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

// An attrList holds the attributes of a function or a call. Those that use it share its slices.
type attrList struct {
	attrs      ir.Attr
	properties []ir.Property
	result     ir.Param
	params     []attrGroup
}

// An attrGroup holds the attributes of a function, its result or one of its parameters.
type attrGroup struct {
	position uint64
	ir.Param
	properties []ir.Property
}

// The positions of a group. Parameters follow the result.
const (
	resultPosition   = 0
	functionPosition = 1<<32 - 1
)

// The forms of an attribute.
const (
	formFlag      = 0
	formNumber    = 1
	formKey       = 3
	formKeyValue  = 4
	formNoType    = 5
	formType      = 6
	formRange     = 7
	formRangeList = 8
)

// The attributes that have a value that matters.
const (
	attrAlign           = 1
	attrByVal           = 3
	attrStackAlign      = 25
	attrDereferenceable = 41
	attrElementType     = 77
	attrRange           = 92
	attrMemory          = 86
	attrCaptures        = 102
)

// attrKeywords spells, by their numbers, the attributes without a value that package upgrade knows.
var attrKeywords = [...]string{
	2: "alwaysinline", attrByVal: "byval", 4: "inlinehint", 9: "noalias", 10: "nobuiltin", 11: "nocapture",
	12: "noduplicate", 14: "noinline", 17: "noreturn", 20: "readnone", 21: "readonly", 24: "signext", 34: "zeroext",
	36: "cold", 37: "optnone", 43: "convergent", 45: "argmemonly", 52: "writeonly", 53: "speculatable", 54: "strictfp",
	61: "willreturn",
}

func (f *file) readAttributes() {
	const listRecord, groupRecord = 2, 3
	groups := map[uint64]attrGroup{}
	for r := range f.blocks[attrGroupBlock].records(&f.record) {
		if r.code != groupRecord {
			continue
		}
		id, group := r.next(), attrGroup{position: r.next()}
		for len(r.operands) > 0 {
			f.readAttribute(&group, &r.operands)
		}
		groups[id] = group
	}
	f.attrLists = []attrList{{}}
	for r := range f.blocks[attrListBlock].records(&f.record) {
		if r.code != listRecord {
			panic(damaged("a list of attributes has the code %d", r.code))
		}
		var list attrList
		for _, id := range r.operands {
			list.add(groups[id])
		}
		f.attrLists = append(f.attrLists, list)
	}
}

func (f *file) readAttribute(g *attrGroup, o *operands) {
	switch form := o.next(); form {
	case formFlag, formNoType:
		if key := o.next(); key < uint64(len(attrKeywords)) {
			g.Attrs |= upgrade.Attr(attrKeywords[key])
		}
	case formNumber:
		g.setNumber(o.next(), o.next())
	case formKey, formKeyValue:
		property := ir.Property{Key: o.terminatedText()}
		if form == formKeyValue {
			property.Value = o.terminatedText()
		}
		g.properties = must(build.WithProperty(g.properties, property))
		g.Attrs |= upgrade.Attr(property.Key) & ir.GridConstant
	case formType:
		if key, id := o.next(), o.next(); key == attrByVal {
			g.Attrs, g.Pointee = g.Attrs|ir.ByVal, f.typ(id)
		} else if key == attrElementType {
			g.Pointee = f.typ(id)
		}
	case formRange:
		if key, width := o.next(), o.next(); key == attrRange && width <= 64 {
			g.Range = irmeta.NewRange(uint64(signed(o.next())), uint64(signed(o.next())), int(width))
		} else {
			o.skipRange(width)
		}
	case formRangeList:
		o.next()
		count, width := o.next(), o.next()
		for range count {
			o.skipRange(width)
		}
	default:
		panic(damaged("an attribute has the unknown form %d", form))
	}
}

func (g *attrGroup) setNumber(key, n uint64) {
	if key == attrAlign || key == attrStackAlign {
		check(build.CheckAlign(n))
	}
	switch key {
	case attrAlign:
		g.Align = n
	case attrStackAlign:
		g.StackAlign = n
	case attrDereferenceable:
		g.Dereferenceable = n
	case attrMemory:
		g.Attrs |= memoryAttrs(n)
	case attrCaptures:
		if n == 0 {
			g.Attrs |= ir.NoCapture
		}
	}
}

// memoryAttrs decodes memory(...). Each kind of memory has a bit for reading and one for writing, and that of the
// arguments comes first. The top byte is a version.
func memoryAttrs(effects uint64) ir.Attr {
	const reads, writes, arguments = 0x55_5555_5555_5555, 0xAA_AAAA_AAAA_AAAA, 3
	var attrs ir.Attr
	if effects&reads == 0 {
		attrs |= ir.NoRead
	}
	if effects&writes == 0 {
		attrs |= ir.NoWrite
	}
	if effects &= reads | writes; effects != 0 && effects&^arguments == 0 {
		attrs |= ir.ArgMemOnly
	}
	return attrs
}

func (l *attrList) add(g attrGroup) {
	switch g.position {
	case functionPosition:
		l.attrs, l.properties = g.Attrs&^ir.GridConstant, slices.Clip(g.properties)
	case resultPosition:
		l.result = g.Param
	default:
		if g.Param != (ir.Param{}) {
			l.params = append(l.params, g)
		}
	}
}

// forParams returns the attributes of n parameters. Before LLVM 9 byval had no type, which pointee then supplies.
func (l *attrList) forParams(n int, pointee func(i int) ir.Type) []ir.Param {
	var params []ir.Param
	for _, g := range l.params {
		if g.position > uint64(n) {
			continue
		}
		i := int(g.position - 1)
		params = dense.Extend(params, i+1)
		if params[i] = g.Param; g.Attrs.Has(ir.ByVal) && g.Pointee == ir.Void {
			params[i].Pointee = pointee(i)
		}
	}
	return params
}

// alignment decodes a logarithm plus one, where 0 stands for no alignment.
func alignment(code uint64) uint64 {
	const maxAlignLog = 32
	if code > maxAlignLog+1 {
		panic(damaged("an alignment is above 2^%d", maxAlignLog))
	}
	return 1 << code >> 1
}
