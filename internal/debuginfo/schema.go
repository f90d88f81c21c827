package debuginfo

import "math"

// A Kind says what a node is. Each but List is LLVM's specialised node of that name, with DI in front.
type Kind uint8

const (
	List Kind = iota
	Expr
	File
	CompileUnit
	Namespace
	Module
	CommonBlock
	Subprogram
	LexicalBlock
	LexicalBlockFile
	BasicType
	StringType
	DerivedType
	CompositeType
	SubroutineType
	Subrange
	Enumerator
	TemplateTypeParameter
	TemplateValueParameter
	LocalVariable
	GlobalVariable
	GlobalVariableExpression
	numKinds
)

// Kinds is a set of kinds.
type Kinds uint32

// Has reports whether the set has k.
func (set Kinds) Has(k Kind) bool { return set&(1<<k) != 0 }

const (
	types       Kinds = 1<<BasicType | 1<<StringType | 1<<DerivedType | 1<<CompositeType | 1<<SubroutineType
	LocalScopes Kinds = 1<<Subprogram | 1<<LexicalBlock | 1<<LexicalBlockFile
	scopes            = LocalScopes | types | 1<<File | 1<<CompileUnit | 1<<Namespace | 1<<Module | 1<<CommonBlock
	computed    Kinds = 1<<Expr | 1<<LocalVariable | 1<<GlobalVariable // what is known only at run time
	templates   Kinds = 1<<TemplateTypeParameter | 1<<TemplateValueParameter
)

// A Key names a field. Each is LLVM's field of that name; sizes, alignments and offsets are in bits.
type Key uint8

const (
	Tag Key = iota
	Name
	LinkageName
	Filename
	Directory
	Producer
	Identifier
	Language
	EmissionKind
	Scope
	InFile
	Line
	Column
	ScopeLine
	BlockDiscriminator
	Type
	BaseType
	Size
	Align
	Offset
	Encoding
	AddressSpace
	Flags
	SubprogramFlags
	VirtualIndex
	Argument
	IsLocal
	IsDefined
	IsOptimized
	IsUnsigned
	ExportSymbols
	Unit
	Declaration
	ContainingType
	Discriminator
	DataLocation
	ExtraData
	Count
	LowerBound
	UpperBound
	Stride
	EnumValue
	TemplateValue
	Variable
	Location
	Elements
	Types
	TemplateParams
	RetainedNodes
	Enums
	RetainedTypes
	Globals
)

// A Form says what a field holds.
type Form uint8

const (
	TextForm     Form = iota
	NumberForm        // unsigned, and absent if it is zero
	FlagForm          // true or false
	OptionalForm      // unsigned, where zero is not the same as absent
	SignedForm        // a signed number, or a node
	ConstantForm      // an integer constant of the IR, or a node; any other constant is left out
	RefForm
	ListForm
)

// A KeyInfo says what a field may hold.
type KeyInfo struct {
	Name  string
	Form  Form
	Max   uint64 // of an unsigned number
	Kinds Kinds  // of the node, or of the members of the list
}

// Info returns what a field with the key may hold.
func (key Key) Info() *KeyInfo { return &keys[key] }

var keys = [...]KeyInfo{
	Tag:                {"tag", NumberForm, math.MaxUint16, 0},
	Name:               {"name", TextForm, 0, 0},
	LinkageName:        {"linkageName", TextForm, 0, 0},
	Filename:           {"filename", TextForm, 0, 0},
	Directory:          {"directory", TextForm, 0, 0},
	Producer:           {"producer", TextForm, 0, 0},
	Identifier:         {"identifier", TextForm, 0, 0},
	Language:           {"language", NumberForm, math.MaxUint16, 0},
	EmissionKind:       {"emissionKind", NumberForm, 3, 0},
	Scope:              {"scope", RefForm, 0, scopes},
	InFile:             {"file", RefForm, 0, 1 << File},
	Line:               {"line", NumberForm, math.MaxUint32, 0},
	Column:             {"column", NumberForm, math.MaxUint16, 0},
	ScopeLine:          {"scopeLine", NumberForm, math.MaxUint32, 0},
	BlockDiscriminator: {"discriminator", NumberForm, math.MaxUint32, 0},
	Type:               {"type", RefForm, 0, types},
	BaseType:           {"baseType", RefForm, 0, types},
	Size:               {"size", NumberForm, math.MaxUint64, 0},
	Align:              {"align", NumberForm, math.MaxUint32, 0},
	Offset:             {"offset", NumberForm, math.MaxUint64, 0},
	Encoding:           {"encoding", NumberForm, math.MaxUint8, 0},
	AddressSpace:       {"dwarfAddressSpace", OptionalForm, math.MaxUint32 - 1, 0},
	Flags:              {"flags", NumberForm, math.MaxUint32, 0},
	SubprogramFlags:    {"spFlags", NumberForm, math.MaxUint32, 0},
	VirtualIndex:       {"virtualIndex", NumberForm, math.MaxUint32, 0},
	Argument:           {"arg", NumberForm, math.MaxUint16, 0},
	IsLocal:            {"isLocal", FlagForm, 1, 0},
	IsDefined:          {"isDefinition", FlagForm, 1, 0},
	IsOptimized:        {"isOptimized", FlagForm, 1, 0},
	IsUnsigned:         {"isUnsigned", FlagForm, 1, 0},
	ExportSymbols:      {"exportSymbols", FlagForm, 1, 0},
	Unit:               {"unit", RefForm, 0, 1 << CompileUnit},
	Declaration:        {"declaration", RefForm, 0, 1<<Subprogram | 1<<DerivedType},
	ContainingType:     {"containingType", RefForm, 0, types},
	Discriminator:      {"discriminator", RefForm, 0, 1 << DerivedType},
	DataLocation:       {"dataLocation", RefForm, 0, computed},
	ExtraData:          {"extraData", ConstantForm, 0, types},
	Count:              {"count", SignedForm, 0, computed},
	LowerBound:         {"lowerBound", SignedForm, 0, computed},
	UpperBound:         {"upperBound", SignedForm, 0, computed},
	Stride:             {"stride", SignedForm, 0, computed},
	EnumValue:          {"value", SignedForm, 0, 0},
	TemplateValue:      {"value", ConstantForm, 0, templates}, // a list, for a pack
	Variable:           {"var", RefForm, 0, 1 << GlobalVariable},
	Location:           {"expr", RefForm, 0, 1 << Expr},
	Elements:           {"elements", ListForm, 0, types | 1<<Subprogram | 1<<Subrange | 1<<Enumerator},
	Types:              {"types", ListForm, 0, types},
	TemplateParams:     {"templateParams", ListForm, 0, templates},
	RetainedNodes:      {"retainedNodes", ListForm, 0, 1 << LocalVariable},
	Enums:              {"enums", ListForm, 0, 1 << CompositeType},
	RetainedTypes:      {"retainedTypes", ListForm, 0, types | 1<<Subprogram},
	Globals:            {"globals", ListForm, 0, 1 << GlobalVariableExpression},
}

// A Schema says which fields a kind of node has.
type Schema struct {
	Name     string
	Keys     []Key
	Required []Key // without one of these the node means nothing
	Spelled  []Key // LLVM's text must have these, even if they are absent
}

// Schema returns the fields of a kind.
func (k Kind) Schema() *Schema { return &schemas[k] }

// KindNamed returns the kind that LLVM has the given name for.
func KindNamed(name string) (Kind, bool) {
	for k := range numKinds {
		if schemas[k].Name == name {
			return k, true
		}
	}
	return 0, false
}

var schemas = [numKinds]Schema{
	Expr: {Name: "DIExpression"},
	File: {Name: "DIFile", Keys: []Key{Filename, Directory}, Spelled: []Key{Filename, Directory}},
	CompileUnit: {
		Name:     "DICompileUnit",
		Keys:     []Key{Language, InFile, Producer, IsOptimized, EmissionKind, Enums, RetainedTypes, Globals},
		Required: []Key{InFile},
	},
	Namespace:   {Name: "DINamespace", Keys: []Key{Name, Scope, ExportSymbols}, Spelled: []Key{Scope}},
	Module:      {Name: "DIModule", Keys: []Key{Scope, Name}, Spelled: []Key{Scope, Name}},
	CommonBlock: {Name: "DICommonBlock", Keys: []Key{Scope, Name, InFile, Line}, Spelled: []Key{Scope}},
	Subprogram: {
		Name: "DISubprogram",
		Keys: []Key{
			Name, LinkageName, Scope, InFile, Line, Type, ScopeLine, ContainingType, VirtualIndex, Flags,
			SubprogramFlags, Unit, TemplateParams, Declaration, RetainedNodes,
		},
		Spelled: []Key{SubprogramFlags},
	},
	LexicalBlock: {Name: "DILexicalBlock", Keys: []Key{Scope, InFile, Line, Column}, Required: []Key{Scope}},
	LexicalBlockFile: {
		Name: "DILexicalBlockFile", Keys: []Key{Scope, InFile, BlockDiscriminator},
		Required: []Key{Scope}, Spelled: []Key{BlockDiscriminator},
	},
	BasicType:  {Name: "DIBasicType", Keys: []Key{Tag, Name, Size, Align, Encoding, Flags}},
	StringType: {Name: "DIStringType", Keys: []Key{Name, Size, Align}},
	DerivedType: {
		Name:     "DIDerivedType",
		Keys:     []Key{Tag, Name, Scope, InFile, Line, BaseType, Size, Align, Offset, Flags, ExtraData, AddressSpace},
		Required: []Key{Tag}, Spelled: []Key{BaseType},
	},
	CompositeType: {
		Name: "DICompositeType",
		Keys: []Key{
			Tag, Name, Scope, InFile, Line, BaseType, Size, Align, Offset, Flags, Elements, TemplateParams,
			Identifier, Discriminator, DataLocation,
		},
		Required: []Key{Tag},
	},
	SubroutineType: {Name: "DISubroutineType", Keys: []Key{Flags, Types}, Spelled: []Key{Types}},
	Subrange:       {Name: "DISubrange", Keys: []Key{Count, LowerBound, UpperBound, Stride}},
	Enumerator: {
		Name: "DIEnumerator", Keys: []Key{Name, EnumValue, IsUnsigned},
		Required: []Key{EnumValue}, Spelled: []Key{Name},
	},
	TemplateTypeParameter: {Name: "DITemplateTypeParameter", Keys: []Key{Name, Type}, Spelled: []Key{Type}},
	TemplateValueParameter: {
		Name: "DITemplateValueParameter", Keys: []Key{Tag, Name, Type, TemplateValue}, Spelled: []Key{TemplateValue},
	},
	LocalVariable: {
		Name: "DILocalVariable", Keys: []Key{Name, Argument, Scope, InFile, Line, Type, Flags, Align},
		Required: []Key{Scope},
	},
	GlobalVariable: {
		Name: "DIGlobalVariable",
		Keys: []Key{
			Name, LinkageName, Scope, InFile, Line, Type, IsLocal, IsDefined, Declaration, TemplateParams, Align,
		},
		Required: []Key{Type}, Spelled: []Key{IsDefined},
	},
	GlobalVariableExpression: {
		Name: "DIGlobalVariableExpression", Keys: []Key{Variable, Location}, Required: []Key{Variable, Location},
	},
}
