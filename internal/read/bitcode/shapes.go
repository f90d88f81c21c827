package bitcode

import (
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/read/metadata"
)

// A shape says which field each operand of a specialised node is, after the first, which holds flags and a version.
// A field is a reference to metadata unless it is marked:
//
//	#line   a number
//	+space  a number plus one, where 0 is none
//	~value  a number with its sign in the lowest bit
//	=scope  a reference that cannot be null, and so has no one added
//	$size   a number, or a reference to one if the flags have the shape's bit for that
//	-       not needed
type shape struct {
	name, fields string
	sizeFlag     uint64
}

// shapes are those of LLVM 22. Older versions end sooner, or are in olderFields.
var shapes = [...]shape{
	metaLocation:   {"DILocation", "#line #column =scope inlinedAt", 0},
	metaSubrange:   {"DISubrange", "count lowerBound upperBound stride", 0},
	metaEnumerator: {"DIEnumerator", "- name ~value", 0},
	metaBasicType:  {"DIBasicType", "#tag name $size #align #encoding #flags", 1 << 1},
	metaFile:       {"DIFile", "filename directory", 0},
	metaDerivedType: {
		"DIDerivedType",
		"#tag name file #line scope baseType $size #align $offset #flags extraData +dwarfAddressSpace", 1 << 1,
	},
	metaCompositeType: {
		"DICompositeType",
		"#tag name file #line scope baseType $size #align $offset #flags elements - - templateParams identifier " +
			"discriminator dataLocation", 1 << 2,
	},
	metaSubroutineType: {"DISubroutineType", "#flags types", 0},
	metaCompileUnit: {
		"DICompileUnit", "#language file producer #isOptimized - - - #emissionKind enums retainedTypes - globals", 0,
	},
	metaSubprogram: {
		"DISubprogram",
		"scope name linkageName file #line type #scopeLine containingType #spFlags #virtualIndex #flags unit " +
			"templateParams declaration retainedNodes", 0,
	},
	metaLexicalBlock:  {"DILexicalBlock", "scope file #line #column", 0},
	metaLexicalFile:   {"DILexicalBlockFile", "scope file #discriminator", 0},
	metaNamespace:     {"DINamespace", "scope name", 0},
	metaTemplateType:  {"DITemplateTypeParameter", "name type", 0},
	metaTemplateValue: {"DITemplateValueParameter", "#tag name type - value", 0},
	metaGlobalVariable: {
		"DIGlobalVariable",
		"scope name linkageName file #line type #isLocal #isDefinition declaration templateParams #align", 0,
	},
	metaLocalVariable:    {"DILocalVariable", "scope name file #line type #arg #flags #align", 0},
	metaExpression:       {"DIExpression", "", 0},
	metaImportedEntity:   {"DIImportedEntity", "", 0},
	metaModule:           {"DIModule", "- scope name", 0},
	metaGlobalExpression: {"DIGlobalVariableExpression", "var expr", 0},
	metaLabel:            {"DILabel", "", 0},
	metaStringType:       {"DIStringType", "- name - - - $size #align", 1 << 1},
	metaCommonBlock:      {"DICommonBlock", "scope - name file #line", 0},
}

// The flags in the first operand that some kinds of node have. Others have a version there.
const (
	enumeratorIsUnsigned    = 1 << 1
	enumeratorHasWidth      = 1 << 2
	namespaceExportsSymbols = 1 << 1
	subprogramHasUnit       = 1 << 1
	subprogramHasFlags      = 1 << 2
)

// olderFields returns the fields of a node that an older LLVM wrote in another order, or else "".
func olderFields(n *node) string {
	switch flags, version, length := n.at(0), n.at(0)>>1, len(n.operands); {
	case n.code == metaSubprogram && flags&subprogramHasUnit == 0:
		return "scope name linkageName file #line"
	case n.code == metaSubprogram && flags&subprogramHasFlags == 0:
		return "scope name linkageName file #line type #isLocal - #scopeLine containingType #spFlags #virtualIndex " +
			"#flags #isOptimized unit templateParams declaration retainedNodes"
	case n.code == metaSubrange && version == 0:
		return "#count ~lowerBound"
	case n.code == metaSubrange && version == 1:
		return "count ~lowerBound"
	case n.code == metaEnumerator && flags&enumeratorHasWidth == 0:
		return "~value name"
	case n.code == metaNamespace && length == 5:
		return "scope - name"
	case n.code == metaTemplateValue && length == 5:
		return "#tag name type value"
	case n.code == metaGlobalVariable && version < 2:
		return "scope name linkageName file #line type #isLocal #isDefinition - declaration #align"
	case n.code == metaModule && length < 8:
		return "scope name"
	case n.code == metaStringType && length < 9:
		return "- name - - #size #align"
	}
	return ""
}

// specialised appends the fields of a node that is no tuple, and returns its name.
func (l metadataLoader) specialised(n *node, list []metadata.Operand) (string, []metadata.Operand) {
	if n.code >= uint64(len(shapes)) || shapes[n.code].name == "" {
		return "node of kind " + strconv.FormatUint(n.code, 10), list
	}
	s, rest := &shapes[n.code], n.operands
	flags, fields := rest.optional(), s.fields
	if older := olderFields(n); older != "" {
		fields = older
	}
	for fields != "" && len(rest) > 0 {
		var field string
		field, fields, _ = strings.Cut(fields, " ")
		if x := rest.next(); field != "-" {
			list = append(list, l.field(field, x, flags&s.sizeFlag != 0))
		}
	}
	switch n.code {
	case metaExpression:
		for _, op := range rest {
			list = append(list, number("", op))
		}
	case metaNamespace:
		list = append(list, number("exportSymbols", min(flags&namespaceExportsSymbols, 1)))
	case metaEnumerator:
		if width := n.at(1); flags&enumeratorHasWidth != 0 && flags&enumeratorIsUnsigned == 0 && len(list) == 2 {
			list[1].Bits = uint8(min(width, 64))
		}
		list = append(list, number("isUnsigned", min(flags&enumeratorIsUnsigned, 1)))
	}
	return s.name, list
}

func number(field string, n uint64) metadata.Operand {
	return metadata.Operand{Field: field, Kind: metadata.Int, Int: n}
}

func (l metadataLoader) field(marked string, x uint64, sizeIsReference bool) (operand metadata.Operand) {
	switch mark, name := marked[0], marked[1:]; {
	case mark == '#', mark == '$' && !sizeIsReference:
		return number(name, x)
	case mark == '+' && x == 0:
		return operand
	case mark == '+':
		return number(name, x-1)
	case mark == '~':
		return number(name, uint64(signed(x)))
	case mark == '=':
		marked, x = name, x+1
	case mark == '$':
		marked = name
	}
	operand = l.operand(x)
	operand.Field = marked
	return operand
}
