package dwarf

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// version is the one that ptxas reads. Debuggers take later tags, attributes and operations in it too.
const version = 2

// A tag says what an entry describes.
type tag uint16

const (
	tagArrayType              tag = 0x01
	tagClassType              tag = 0x02
	tagFormalParameter        tag = 0x05
	tagLexicalBlock           tag = 0x0b
	tagMember                 tag = 0x0d
	tagPointerType            tag = 0x0f
	tagReferenceType          tag = 0x10
	tagCompileUnit            tag = 0x11
	tagStringType             tag = 0x12
	tagSubroutineType         tag = 0x15
	tagUnspecifiedParameters  tag = 0x18
	tagVariant                tag = 0x19
	tagInheritance            tag = 0x1c
	tagInlinedSubroutine      tag = 0x1d
	tagModule                 tag = 0x1e
	tagPtrToMemberType        tag = 0x1f
	tagSubrangeType           tag = 0x21
	tagEnumerator             tag = 0x28
	tagFriend                 tag = 0x2a
	tagSubprogram             tag = 0x2e
	tagTemplateTypeParameter  tag = 0x2f
	tagTemplateValueParameter tag = 0x30
	tagVariantPart            tag = 0x33
	tagVariable               tag = 0x34
	tagNamespace              tag = 0x39
	tagUnspecifiedType        tag = 0x3b
	tagRvalueReferenceType    tag = 0x42
)

// An attribute names a property of an entry.
type attribute uint16

const (
	attrLocation       attribute = 0x02
	attrName           attribute = 0x03
	attrByteSize       attribute = 0x0b
	attrBitSize        attribute = 0x0d
	attrStmtList       attribute = 0x10
	attrLowPC          attribute = 0x11
	attrHighPC         attribute = 0x12
	attrLanguage       attribute = 0x13
	attrDiscr          attribute = 0x15
	attrDiscrValue     attribute = 0x16
	attrCompDir        attribute = 0x1b
	attrConstValue     attribute = 0x1c
	attrContainingType attribute = 0x1d
	attrInline         attribute = 0x20
	attrLowerBound     attribute = 0x22
	attrProducer       attribute = 0x25
	attrPrototyped     attribute = 0x27
	attrUpperBound     attribute = 0x2f
	attrAbstractOrigin attribute = 0x31
	attrAccessibility  attribute = 0x32
	attrAddressClass   attribute = 0x33
	attrArtificial     attribute = 0x34
	attrCount          attribute = 0x37
	attrMemberLocation attribute = 0x38
	attrDeclFile       attribute = 0x3a
	attrDeclLine       attribute = 0x3b
	attrDeclaration    attribute = 0x3c
	attrEncoding       attribute = 0x3e
	attrExternal       attribute = 0x3f
	attrFrameBase      attribute = 0x40
	attrFriend         attribute = 0x41
	attrSpecification  attribute = 0x47
	attrType           attribute = 0x49
	attrVirtuality     attribute = 0x4c
	attrVirtualIndex   attribute = 0x4d
	attrDataLocation   attribute = 0x50
	attrStride         attribute = 0x51
	attrCallFile       attribute = 0x58
	attrCallLine       attribute = 0x59
	attrDataBitOffset  attribute = 0x6b
	attrEnumClass      attribute = 0x6d
	attrExportSymbols  attribute = 0x89
	attrLinkageName    attribute = 0x2007 // as it was before DWARF 4
	attrVector         attribute = 0x2107
)

// A form is a way to encode an attribute.
type form uint8

const (
	formAddr   form = 0x01
	formBlock2 form = 0x03
	formData4  form = 0x06
	formString form = 0x08
	formBlock1 form = 0x0a
	formData1  form = 0x0b
	formFlag   form = 0x0c
	formSData  form = 0x0d
	formUData  form = 0x0f
	formRef4   form = 0x13
)

// An addressClass is NVIDIA's number for a kind of storage.
type addressClass uint8

const (
	noClass      addressClass = 0
	classReg     addressClass = 2
	classGeneric addressClass = 12
)

var addressClasses = [...]addressClass{
	arch.Const: 4, arch.Global: 5, arch.Local: 6, arch.Param: 7, arch.Shared: 8, arch.Generic: classGeneric,
}

func classOf(space ir.Space) addressClass {
	if int(space) < len(addressClasses) {
		return addressClasses[space]
	}
	return noClass
}
