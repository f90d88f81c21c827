package debuginfo

import (
	"slices"
	"strconv"
	"strings"
)

// A vocabulary has the names that LLVM's text gives to the numbers of one field.
type vocabulary struct {
	prefix string
	words  []word
	isSet  bool // the number is a sum of several
}

type word struct {
	name   string
	number uint64
}

// The numbers that the readers have to fill in.
const (
	TagPointerToMember = 0x1f
	TagBaseType        = 0x24
	TagTemplateValue   = 0x30
	LanguageC99        = 0x0c

	SubprogramLocal      = 1 << 2
	SubprogramDefinition = 1 << 3
	SubprogramOptimized  = 1 << 4
)

// The flags that a debugger is told of.
const (
	FlagForward      = 1 << 2
	FlagVirtual      = 1 << 5
	FlagArtificial   = 1 << 6
	FlagPrototyped   = 1 << 8
	FlagVector       = 1 << 11
	FlagStaticMember = 1 << 12
	FlagBitField     = 1 << 19
	FlagEnumClass    = 1 << 24
)

const (
	languageRust       = 0x1c
	tagPointerType     = 0x0f
	tagReferenceType   = 0x10
	tagVariantPart     = 0x33
	fullDebug          = 1
	lineTablesOnly     = 2
	encodingSigned     = 0x05
	encodingSignedChar = 0x06
)

// IsSignedEncoding reports whether a DW_ATE number is that of a signed integer.
func IsSignedEncoding(n uint64) bool { return n == encodingSigned || n == encodingSignedChar }

var tags = vocabulary{prefix: "DW_TAG_", words: []word{
	{"array_type", 0x01}, {"class_type", 0x02}, {"enumeration_type", 0x04}, {"member", 0x0d}, {"pointer_type", 0x0f},
	{"reference_type", 0x10}, {"string_type", 0x12}, {"structure_type", 0x13}, {"typedef", 0x16}, {"union_type", 0x17},
	{"variant", 0x19}, {"inheritance", 0x1c}, {"ptr_to_member_type", TagPointerToMember}, {"set_type", 0x20},
	{"base_type", TagBaseType}, {"const_type", 0x26}, {"friend", 0x2a}, {"namelist", 0x2b},
	{"template_value_parameter", TagTemplateValue}, {"variant_part", 0x33}, {"variable", 0x34}, {"volatile_type", 0x35},
	{"restrict_type", 0x37}, {"unspecified_type", 0x3b}, {"rvalue_reference_type", 0x42}, {"template_alias", 0x43},
	{"atomic_type", 0x47}, {"immutable_type", 0x4b}, {"GNU_template_template_param", 0x4106},
	{"GNU_template_parameter_pack", 0x4107},
}}

var encodings = vocabulary{prefix: "DW_ATE_", words: []word{
	{"address", 0x01}, {"boolean", 0x02}, {"complex_float", 0x03}, {"float", 0x04}, {"signed", encodingSigned},
	{"signed_char", encodingSignedChar}, {"unsigned", 0x07}, {"unsigned_char", 0x08}, {"imaginary_float", 0x09},
	{"signed_fixed", 0x0d}, {"unsigned_fixed", 0x0e}, {"decimal_float", 0x0f}, {"UTF", 0x10}, {"UCS", 0x11},
	{"ASCII", 0x12}, {"lo_user", 0x80},
}}

var languages = vocabulary{prefix: "DW_LANG_", words: []word{
	{"C89", 0x01}, {"C", 0x02}, {"C_plus_plus", 0x04}, {"Fortran77", 0x07}, {"Fortran90", 0x08}, {"C99", LanguageC99},
	{"Ada95", 0x0d}, {"Fortran95", 0x0e}, {"D", 0x13}, {"Python", 0x14}, {"OpenCL", 0x15}, {"Go", 0x16},
	{"Haskell", 0x18}, {"C_plus_plus_03", 0x19}, {"C_plus_plus_11", 0x1a}, {"OCaml", 0x1b}, {"Rust", 0x1c},
	{"C11", 0x1d}, {"Swift", 0x1e}, {"Julia", 0x1f}, {"C_plus_plus_14", 0x21}, {"Fortran03", 0x22},
	{"Fortran08", 0x23}, {"Zig", 0x27}, {"C_plus_plus_17", 0x2a}, {"C_plus_plus_20", 0x2b}, {"C17", 0x2c},
	{"Fortran18", 0x2d}, {"HIP", 0x30}, {"Mojo", 0x33},
}}

var emissionKinds = vocabulary{words: []word{
	{"NoDebug", 0}, {"FullDebug", fullDebug}, {"LineTablesOnly", lineTablesOnly}, {"DebugDirectivesOnly", 3},
}}

// In a set, a word that covers several bits comes ahead of those that cover a part of them.
var flags = vocabulary{prefix: "DIFlag", isSet: true, words: []word{
	{"Public", 3}, {"Private", 1}, {"Protected", 2}, {"IndirectVirtualBase", 1<<2 | 1<<5}, {"FwdDecl", FlagForward},
	{"Virtual", FlagVirtual}, {"Artificial", FlagArtificial}, {"Explicit", 1 << 7}, {"Prototyped", FlagPrototyped},
	{"ObjectPointer", 1 << 10}, {"Vector", FlagVector}, {"StaticMember", FlagStaticMember}, {"LValueReference", 1 << 13},
	{"RValueReference", 1 << 14}, {"ExportSymbols", 1 << 15}, {"VirtualInheritance", 3 << 16},
	{"SingleInheritance", 1 << 16}, {"MultipleInheritance", 2 << 16}, {"IntroducedVirtual", 1 << 18},
	{"BitField", FlagBitField}, {"NoReturn", 1 << 20}, {"TypePassByValue", 1 << 22}, {"TypePassByReference", 1 << 23},
	{"EnumClass", FlagEnumClass}, {"Thunk", 1 << 25}, {"NonTrivial", 1 << 26}, {"BigEndian", 1 << 27},
	{"LittleEndian", 1 << 28}, {"AllCallsDescribed", 1 << 29},
}}

var subprogramFlags = vocabulary{prefix: "DISPFlag", isSet: true, words: []word{
	{"Virtual", 1 << 0}, {"PureVirtual", 1 << 1}, {"LocalToUnit", SubprogramLocal},
	{"Definition", SubprogramDefinition}, {"Optimized", SubprogramOptimized}, {"Pure", 1 << 5}, {"Elemental", 1 << 6},
	{"Recursive", 1 << 7}, {"MainSubprogram", 1 << 8}, {"Deleted", 1 << 9},
}}

var truths = vocabulary{words: []word{{"false", 0}, {"true", 1}}}

var noWords vocabulary

func vocabularyOf(key Key) *vocabulary {
	switch key {
	case Tag:
		return &tags
	case Encoding:
		return &encodings
	case Language:
		return &languages
	case EmissionKind:
		return &emissionKinds
	case Flags:
		return &flags
	case SubprogramFlags:
		return &subprogramFlags
	}
	if keys[key].Form == FlagForm {
		return &truths
	}
	return &noWords
}

// ParseNumber reads the number of a field as LLVM's text spells it. A flag or a language that is not known counts as 0,
// as a debugger can do without it.
func ParseNumber(key Key, text string) (sum uint64, ok bool) {
	v := vocabularyOf(key)
	for part := range strings.SplitSeq(text, "|") {
		n, known := v.parse(strings.TrimSpace(part))
		if !known && !v.isSet && key != Language {
			return 0, false
		}
		sum |= n
	}
	return sum, true
}

func (v *vocabulary) parse(text string) (uint64, bool) {
	if name, ok := strings.CutPrefix(text, v.prefix); ok {
		if i := slices.IndexFunc(v.words, func(w word) bool { return w.name == name }); i >= 0 {
			return v.words[i].number, true
		}
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return uint64(n), true
	}
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return n, true
	}
	return 0, false
}

func (v *vocabulary) spell(n uint64) string {
	var parts []string
	for _, w := range v.words {
		if n == w.number || v.isSet && n&w.number == w.number {
			if parts, n = append(parts, v.prefix+w.name), n&^w.number; n == 0 {
				return strings.Join(parts, " | ")
			}
		}
	}
	return strings.Join(append(parts, strconv.FormatUint(n, 10)), " | ")
}
