package dwarf

import (
	"github.com/ptxc/ptxc/internal/debuginfo"
)

// tags has the tag of each kind of node that does not state one.
var tags = [...]tag{
	debuginfo.Namespace: tagNamespace, debuginfo.Module: tagModule, debuginfo.Subprogram: tagSubprogram,
	debuginfo.StringType: tagStringType, debuginfo.SubroutineType: tagSubroutineType,
	debuginfo.TemplateTypeParameter: tagTemplateTypeParameter,
}

func tagOf(node *debuginfo.Node) tag {
	if stated := node.Number(debuginfo.Tag); stated != 0 {
		return tag(stated)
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
		e.flag(attrExportSymbols, node.Number(debuginfo.ExportSymbols) != 0)
	case debuginfo.BasicType, debuginfo.StringType:
		e.nonzero(attrEncoding, node.Number(debuginfo.Encoding))
		if e.tag != tagUnspecifiedType {
			e.number(attrByteSize, byteSize(node))
		}
	case debuginfo.SubroutineType:
		if types := node.List(debuginfo.Types); len(types) > 0 {
			e.ref(attrType, u.entryOf(types[0]))
		}
		e.flag(attrPrototyped, true)
		u.parameterTypes(e, node)
	case debuginfo.DerivedType:
		u.derived(e, node)
	case debuginfo.CompositeType:
		u.composite(e, node)
	}
}

func byteSize(node *debuginfo.Node) uint64 { return (node.Number(debuginfo.Size) + 7) / 8 }

// addAccessibility says whether a member or a base is public, protected or private. LLVM counts them the other way
// round and leaves out the defaults of C++, which are not those of DWARF 2.
func addAccessibility(e *entry, node *debuginfo.Node) {
	const public, private = 1, 3
	switch stated := -node.Number(debuginfo.Flags) & 3; {
	case stated != 0:
		e.number(attrAccessibility, stated)
	case e.parent.tag == tagClassType:
		e.number(attrAccessibility, private)
	case e.tag == tagInheritance:
		e.number(attrAccessibility, public)
	}
}

func (u *unit) derived(e *entry, node *debuginfo.Node) {
	base := node.Ref(debuginfo.BaseType)
	if e.tag == tagFriend {
		e.ref(attrFriend, u.entryOf(base))
		return
	}
	e.ref(attrType, u.entryOf(base))
	switch e.tag {
	case tagPointerType, tagReferenceType, tagRvalueReferenceType:
		class, isStated := node.Field(debuginfo.AddressSpace)
		if !isStated || class.Number == 0 {
			class.Number = uint64(classGeneric)
		}
		e.number(attrAddressClass, class.Number)
	case tagPtrToMemberType:
		e.ref(attrContainingType, u.entryOf(node.Ref(debuginfo.ExtraData)))
	case tagMember, tagVariable, tagInheritance:
		u.member(e, node)
	}
}

func (u *unit) member(e *entry, node *debuginfo.Node) {
	offset := node.Number(debuginfo.Offset)
	var at fragment
	switch {
	case node.IsStaticMember():
		e.flag(attrExternal, true)
		e.flag(attrDeclaration, true)
		addConstant(e, attrConstValue, node, debuginfo.ExtraData, node.Ref(debuginfo.BaseType))
	case node.HasFlag(debuginfo.FlagBitField):
		e.number(attrBitSize, node.Number(debuginfo.Size))
		e.number(attrDataBitOffset, offset)
	case e.tag == tagInheritance && node.HasFlag(debuginfo.FlagVirtual):
		// The offset is that of an entry ahead of the virtual table, in bytes. The entry says where the base is.
		at.byte(debuginfo.OpDup, debuginfo.OpDeref, debuginfo.OpConstU)
		at.unsigned(offset)
		at.byte(debuginfo.OpMinus, debuginfo.OpDeref, debuginfo.OpPlus)
		e.block(attrMemberLocation, &at)
		e.number(attrVirtuality, 1)
	default:
		at.byte(debuginfo.OpPlusUConst)
		at.unsigned(offset / 8)
		e.block(attrMemberLocation, &at)
	}
	addAccessibility(e, node)
	e.flag(attrArtificial, node.HasFlag(debuginfo.FlagArtificial))
}

// addConstant adds a field of a node if it is a number, which has the type t.
func addConstant(e *entry, attr attribute, node *debuginfo.Node, key debuginfo.Key, t *debuginfo.Node) {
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
	e.ref(attrType, u.entryOf(node.Ref(debuginfo.BaseType)))
	switch {
	case node.HasFlag(debuginfo.FlagForward):
		e.flag(attrDeclaration, true)
	case e.tag == tagArrayType && !node.HasFlag(debuginfo.FlagVector):
	default:
		e.number(attrByteSize, byteSize(node))
	}
	e.flag(attrVector, node.HasFlag(debuginfo.FlagVector))
	e.flag(attrEnumClass, node.HasFlag(debuginfo.FlagEnumClass))
	u.addComputed(e, attrDataLocation, node.Ref(debuginfo.DataLocation))
	if e.tag == tagVariantPart {
		u.variants(e, node)
		return
	}
	u.templateParams(e, node.List(debuginfo.TemplateParams))
	for _, element := range node.List(debuginfo.Elements) {
		switch {
		case element.Kind == debuginfo.Enumerator:
			enumerator := e.child(tagEnumerator)
			enumerator.text(attrName, element.Text(debuginfo.Name))
			enumerator.constant(attrConstValue, element.Number(debuginfo.EnumValue), element.Number(debuginfo.IsUnsigned) == 0)
		case element.Kind == debuginfo.Subrange:
			u.subrange(e.child(tagSubrangeType), element)
		case element.Kind == debuginfo.DerivedType && !element.IsStaticMember():
			u.field(e, element)
		case tagOf(element) == tagVariantPart && u.entries[element] == nil: // Numba's has no scope
			u.entries[element], u.pending = e.child(tagVariantPart), append(u.pending, element)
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
	var t *debuginfo.Node // of the discriminant
	if discriminant := node.Ref(debuginfo.Discriminator); discriminant != nil {
		described := u.entries[discriminant]
		if t = discriminant.Ref(debuginfo.BaseType); described == nil || described.parent != e.parent {
			described = u.field(e, discriminant)
		}
		e.ref(attrDiscr, described)
	}
	for _, element := range node.List(debuginfo.Elements) {
		if element.Kind == debuginfo.DerivedType {
			variant := e.child(tagVariant)
			addConstant(variant, attrDiscrValue, element, debuginfo.ExtraData, t)
			u.field(variant, element)
		}
	}
}

func (u *unit) subrange(e *entry, node *debuginfo.Node) {
	attrs := [...]struct {
		attr attribute
		key  debuginfo.Key
	}{
		{attrLowerBound, debuginfo.LowerBound}, {attrCount, debuginfo.Count},
		{attrUpperBound, debuginfo.UpperBound}, {attrStride, debuginfo.Stride},
	}
	for _, each := range attrs {
		switch field, isStated := node.Field(each.key); {
		case field.Node != nil:
			u.addComputed(e, each.attr, field.Node)
		case isStated && int64(field.Number) >= 0:
			e.number(each.attr, field.Number)
		case isStated && each.key != debuginfo.Count: // whose -1 stands for no bound
			e.constant(each.attr, field.Number, true)
		}
	}
}

// addComputed adds what an expression works out from the descriptor of an array. Any other node is left out.
func (u *unit) addComputed(e *entry, attr attribute, node *debuginfo.Node) {
	var expression fragment
	if node != nil && len(node.Ops) > 0 && u.operations(&expression, node.Ops, nil, true) &&
		len(expression.bytes) <= maxExpression {
		e.block(attr, &expression)
	}
}

// templateParams describes the arguments of a template. Those of a pack are only in its name.
func (u *unit) templateParams(parent *entry, params []*debuginfo.Node) {
	for _, param := range params {
		if t := tagOf(param); t == tagTemplateTypeParameter || t == tagTemplateValueParameter {
			e := parent.child(t)
			e.text(attrName, param.Text(debuginfo.Name))
			e.ref(attrType, u.entryOf(param.Ref(debuginfo.Type)))
			addConstant(e, attrConstValue, param, debuginfo.TemplateValue, param.Ref(debuginfo.Type))
		}
	}
}
