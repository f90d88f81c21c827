package dwarf

import (
	"debug/dwarf"

	"github.com/ptxc/ptxc/internal/debuginfo"
)

// tags has the tag of each kind of node that does not state one.
var tags = [...]dwarf.Tag{
	debuginfo.Namespace: dwarf.TagNamespace, debuginfo.Module: dwarf.TagModule, debuginfo.Subprogram: dwarf.TagSubprogram,
	debuginfo.StringType: dwarf.TagStringType, debuginfo.SubroutineType: dwarf.TagSubroutineType,
	debuginfo.TemplateTypeParameter: dwarf.TagTemplateTypeParameter,
}

func tagOf(node *debuginfo.Node) dwarf.Tag {
	if tag := node.Number(debuginfo.Tag); tag != 0 {
		return dwarf.Tag(tag)
	}
	return tags[node.Kind]
}

// describe fills in an entry that [unit.entryOf] has made.
func (u *unit) describe(e *entry, node *debuginfo.Node) {
	if node.Kind == debuginfo.Subprogram {
		u.abstractSubprogram(e, node)
		return
	}
	u.declared(e, node)
	switch node.Kind {
	case debuginfo.Namespace:
		e.flag(dwarf.AttrExportSymbols, node.Number(debuginfo.ExportSymbols) != 0)
	case debuginfo.BasicType, debuginfo.StringType:
		e.nonzero(dwarf.AttrEncoding, node.Number(debuginfo.Encoding))
		if e.tag != dwarf.TagUnspecifiedType {
			e.number(dwarf.AttrByteSize, byteSize(node))
		}
	case debuginfo.SubroutineType:
		if types := node.List(debuginfo.Types); len(types) > 0 {
			e.ref(dwarf.AttrType, u.entryOf(types[0]))
		}
		e.flag(dwarf.AttrPrototyped, true)
		u.parameterTypes(e, node)
	case debuginfo.DerivedType:
		u.derived(e, node)
	case debuginfo.CompositeType:
		u.composite(e, node)
	}
}

func byteSize(node *debuginfo.Node) uint64 { return (node.Number(debuginfo.Size) + 7) / 8 }

// accessibility returns DWARF's number for public, protected or private, which LLVM counts the other way round.
func accessibility(node *debuginfo.Node) uint64 { return -node.Number(debuginfo.Flags) & 3 }

func (u *unit) derived(e *entry, node *debuginfo.Node) {
	base := node.Ref(debuginfo.BaseType)
	if e.tag == dwarf.TagFriend {
		e.ref(dwarf.AttrFriend, u.entryOf(base))
		return
	}
	e.ref(dwarf.AttrType, u.entryOf(base))
	switch e.tag {
	case dwarf.TagPointerType, dwarf.TagReferenceType, dwarf.TagRvalueReferenceType:
		class, isStated := node.Field(debuginfo.AddressSpace)
		if !isStated || class.Number == 0 {
			class.Number = uint64(classGeneric)
		}
		e.number(dwarf.AttrAddrClass, class.Number)
	case dwarf.TagPtrToMemberType:
		e.ref(dwarf.AttrContainingType, u.entryOf(node.Ref(debuginfo.ExtraData)))
	case dwarf.TagMember, dwarf.TagVariable, dwarf.TagInheritance:
		u.member(e, node)
	}
}

func (u *unit) member(e *entry, node *debuginfo.Node) {
	offset := node.Number(debuginfo.Offset)
	var at fragment
	switch {
	case node.IsStaticMember():
		e.flag(dwarf.AttrExternal, true)
		e.flag(dwarf.AttrDeclaration, true)
		addConstant(e, dwarf.AttrConstValue, node, debuginfo.ExtraData, node.Ref(debuginfo.BaseType))
	case node.HasFlag(debuginfo.FlagBitField):
		e.number(dwarf.AttrBitSize, node.Number(debuginfo.Size))
		e.number(dwarf.AttrDataBitOffset, offset)
	case e.tag == dwarf.TagInheritance && node.HasFlag(debuginfo.FlagVirtual):
		// The offset is that of an entry ahead of the virtual table, in bytes. The entry says where the base is.
		at.byte(debuginfo.OpDup, debuginfo.OpDeref, debuginfo.OpConstU)
		at.unsigned(offset)
		at.byte(debuginfo.OpMinus, debuginfo.OpDeref, debuginfo.OpPlus)
		e.block(dwarf.AttrDataMemberLoc, &at)
		e.number(dwarf.AttrVirtuality, 1)
	default:
		at.byte(debuginfo.OpPlusUConst)
		at.unsigned(offset / 8)
		e.block(dwarf.AttrDataMemberLoc, &at)
	}
	e.nonzero(dwarf.AttrAccessibility, accessibility(node))
	e.flag(dwarf.AttrArtificial, node.HasFlag(debuginfo.FlagArtificial))
}

// addConstant adds a field of a node if it is a number, which has the type t.
func addConstant(e *entry, attr dwarf.Attr, node *debuginfo.Node, key debuginfo.Key, t *debuginfo.Node) {
	field, _ := node.Field(key)
	if field.Bits == 0 {
		return
	}
	isSigned := t.IsSigned()
	if spare := 64 - min(field.Bits, 64); isSigned {
		field.Number = uint64(int64(field.Number<<spare) >> spare)
	}
	e.constant(attr, field.Number, isSigned)
}

func (u *unit) composite(e *entry, node *debuginfo.Node) {
	const attrVector dwarf.Attr = 0x2107
	e.ref(dwarf.AttrType, u.entryOf(node.Ref(debuginfo.BaseType)))
	switch {
	case node.HasFlag(debuginfo.FlagForward):
		e.flag(dwarf.AttrDeclaration, true)
	case e.tag == dwarf.TagArrayType && !node.HasFlag(debuginfo.FlagVector):
	default:
		e.number(dwarf.AttrByteSize, byteSize(node))
	}
	e.flag(attrVector, node.HasFlag(debuginfo.FlagVector))
	e.flag(dwarf.AttrEnumClass, node.HasFlag(debuginfo.FlagEnumClass))
	u.addComputed(e, dwarf.AttrDataLocation, node.Ref(debuginfo.DataLocation))
	if e.tag == dwarf.TagVariantPart {
		u.variants(e, node)
		return
	}
	u.templateParams(e, node.List(debuginfo.TemplateParams))
	for _, element := range node.List(debuginfo.Elements) {
		switch {
		case element.Kind == debuginfo.Enumerator:
			enumerator := e.child(dwarf.TagEnumerator)
			enumerator.text(dwarf.AttrName, element.Text(debuginfo.Name))
			enumerator.constant(dwarf.AttrConstValue, element.Number(debuginfo.EnumValue), element.Number(debuginfo.IsUnsigned) == 0)
		case element.Kind == debuginfo.Subrange:
			u.subrange(e.child(dwarf.TagSubrangeType), element)
		case element.Kind == debuginfo.DerivedType && !element.IsStaticMember():
			u.field(e, element)
		case tagOf(element) == dwarf.TagVariantPart && u.entries[element] == nil: // Numba's has no scope
			u.entries[element], u.pending = e.child(dwarf.TagVariantPart), append(u.pending, element)
		default:
			u.entryOf(element)
		}
	}
}

// field adds a member or a base. It needs no scope, and so may serve several types.
func (u *unit) field(parent *entry, node *debuginfo.Node) *entry {
	e := parent.child(tagOf(node))
	u.describe(e, node)
	if u.entries[node] == nil {
		u.entries[node] = e
	}
	return e
}

// variants describes the part of a Rust enum that depends on its discriminant. A variant with no value is the default.
func (u *unit) variants(e *entry, node *debuginfo.Node) {
	var tagType *debuginfo.Node
	if tag := node.Ref(debuginfo.Discriminator); tag != nil {
		described := u.entries[tag]
		if tagType = tag.Ref(debuginfo.BaseType); described == nil || described.parent != e.parent {
			described = u.field(e, tag)
		}
		e.ref(dwarf.AttrDiscr, described)
	}
	for _, element := range node.List(debuginfo.Elements) {
		if element.Kind == debuginfo.DerivedType {
			variant := e.child(dwarf.TagVariant)
			addConstant(variant, dwarf.AttrDiscrValue, element, debuginfo.ExtraData, tagType)
			u.field(variant, element)
		}
	}
}

func (u *unit) subrange(e *entry, node *debuginfo.Node) {
	attrs := [...]struct {
		attr dwarf.Attr
		key  debuginfo.Key
	}{
		{dwarf.AttrLowerBound, debuginfo.LowerBound}, {dwarf.AttrCount, debuginfo.Count},
		{dwarf.AttrUpperBound, debuginfo.UpperBound}, {dwarf.AttrStride, debuginfo.Stride},
	}
	for _, each := range attrs {
		switch field, isStated := node.Field(each.key); {
		case field.Node != nil:
			u.addComputed(e, each.attr, field.Node)
		case isStated && (each.key != debuginfo.Count || int64(field.Number) >= 0): // -1 stands for no bound
			e.constant(each.attr, field.Number, true)
		}
	}
}

// addComputed adds what an expression works out from the descriptor of an array. Any other node is left out.
func (u *unit) addComputed(e *entry, attr dwarf.Attr, node *debuginfo.Node) {
	var expression fragment
	if node != nil && len(node.Ops) > 0 && u.operations(&expression, node.Ops, nil, true) && len(expression.bytes) <= maxExpression {
		e.block(attr, &expression)
	}
}

// templateParams describes the arguments of a template. Those of a pack are only in its name.
func (u *unit) templateParams(parent *entry, params []*debuginfo.Node) {
	for _, param := range params {
		if tag := tagOf(param); tag == dwarf.TagTemplateTypeParameter || tag == dwarf.TagTemplateValueParameter {
			e := parent.child(tag)
			e.text(dwarf.AttrName, param.Text(debuginfo.Name))
			e.ref(dwarf.AttrType, u.entryOf(param.Ref(debuginfo.Type)))
			addConstant(e, dwarf.AttrConstValue, param, debuginfo.TemplateValue, param.Ref(debuginfo.Type))
		}
	}
}
