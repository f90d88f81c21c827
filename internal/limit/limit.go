// Package limit holds the bounds past which ptxc refuses an input. docs/limits.md lists them for users.
package limit

const (
	FileSize     = 1 << 30 // bytes in one input
	Nesting      = 256     // depth of types, constants and metadata
	IntBits      = 1 << 13 // width of an integer type
	VectorLanes  = 1 << 16 // length of a vector type
	ObjectSize   = 1 << 40 // bytes in a type
	ValueScalars = 1 << 16 // scalars in one SSA value
	ParamSize    = 1 << 20 // bytes in a parameter or a result
	SmallCopy    = 4       // accesses up to which the copy of a parameter or a result does not count towards ParamCopies
	ParamCopies  = 1 << 20 // accesses with which all calls and returns of a module copy them
	ImageSize    = 1 << 28 // bytes of all initialisers that the PTX of a module must spell out
	FunctionSize = 1 << 22 // values in a function after inlining, unrolling and splitting

	GrowingFunction = FunctionSize / 4 // values in a function past which nothing is inlined or unrolled by choice

	TypeMembers     = 1 << 20 // members of a named type, with the named types in it spelled out
	SplatLanes      = 1 << 24 // lanes of all wide splats in one text
	Unpacked        = 1 << 22 // values that bitcode may unpack to, beyond UnpackedPerByte for each of its bytes
	UnpackedPerByte = 64
	NumeralLength   = 1 << 14 // characters in a number
	AliasScopes     = 1 << 8  // in one list; a longer one is ignored
	Properties      = 1 << 10 // string attributes of one function, and flags of one module
)
