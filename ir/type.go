package ir

import (
	"strconv"
	"strings"
)

// A Type is a small handle. Two types are the same exactly when their handles are equal, in any module.
// The order of handles means nothing and varies from run to run.
type Type uint32

// Kind is the family of a type.
type Kind uint8

// The kinds of type.
const (
	VoidKind Kind = iota
	IntKind
	HalfKind
	BFloatKind
	FloatKind
	DoubleKind
	FP128Kind
	PointerKind
	VectorKind
	ArrayKind
	StructKind
	FuncKind
	OpaqueKind // a struct without a body
	TokenKind
	MetadataKind
	LabelKind
)

const kindBits = 4

// The types that need no constructor.
const (
	Void     = Type(VoidKind)
	I1       = Type(IntKind) | 1<<kindBits
	I8       = Type(IntKind) | 8<<kindBits
	I16      = Type(IntKind) | 16<<kindBits
	I32      = Type(IntKind) | 32<<kindBits
	I64      = Type(IntKind) | 64<<kindBits
	I128     = Type(IntKind) | 128<<kindBits
	Half     = Type(HalfKind) | 16<<kindBits
	BFloat   = Type(BFloatKind) | 16<<kindBits
	Float    = Type(FloatKind) | 32<<kindBits
	Double   = Type(DoubleKind) | 64<<kindBits
	FP128    = Type(FP128Kind) | 128<<kindBits
	Ptr      = Type(PointerKind)
	Opaque   = Type(OpaqueKind)
	Token    = Type(TokenKind)
	Metadata = Type(MetadataKind)
	Label    = Type(LabelKind)
)

// Space is an address space. It has 24 bits, and the target gives it its meaning.
type Space uint32

// Int returns the integer type of the given width.
func Int(bits int) Type { return Type(IntKind) | Type(bits)<<kindBits }

// Pointer returns the type of pointers into space.
func Pointer(space Space) Type { return Ptr | Type(space)<<kindBits }

// An everyday vector type is spelled out in its handle, so making one takes no lock.
const (
	inlineVector   = 1 << 31
	inlineElemBits = 14
	inlineLenBits  = 13
)

// Vector returns the type of n lanes of elem.
func Vector(n int, elem Type) Type {
	if elem < 1<<inlineElemBits && n < 1<<inlineLenBits {
		return inlineVector | Type(n)<<(kindBits+inlineElemBits) | elem<<kindBits | Type(VectorKind)
	}
	return permanentTypes.intern(VectorKind, uint64(n), false, []Type{elem})
}

// Array returns the type of n elements of elem.
func Array(n uint64, elem Type) Type { return permanentTypes.Array(n, elem) }

// Struct returns the struct type with the given fields.
func Struct(packed bool, fields ...Type) Type { return permanentTypes.Struct(packed, fields...) }

// Func returns a function type.
func Func(result Type, params []Type, variadic bool) Type {
	return permanentTypes.Func(result, params, variadic)
}

// Kind returns the family of t.
func (t Type) Kind() Kind { return Kind(t & (1<<kindBits - 1)) }

// IsInt reports whether t is a scalar integer.
func (t Type) IsInt() bool { return t.Kind() == IntKind }

// IsFloat reports whether t is a scalar of any floating-point format.
func (t Type) IsFloat() bool { return HalfKind <= t.Kind() && t.Kind() <= FP128Kind }

// IsPointer reports whether t is a scalar pointer.
func (t Type) IsPointer() bool { return t.Kind() == PointerKind }

// IsScalar reports whether t is an integer, a float or a pointer.
func (t Type) IsScalar() bool { return IntKind <= t.Kind() && t.Kind() <= PointerKind }

// IsVector reports whether t is a vector.
func (t Type) IsVector() bool { return t.Kind() == VectorKind }

// IsAggregate reports whether t is an array or a struct.
func (t Type) IsAggregate() bool { return t.Kind() == ArrayKind || t.Kind() == StructKind }

// IsSized reports whether values of type t can be kept in memory.
func (t Type) IsSized() bool {
	return t.IsScalar() || t.IsVector() || t.IsAggregate() && t.composite().sized
}

// Bits returns the width of an integer or float type, and 0 for any other.
func (t Type) Bits() int {
	if t.Kind() > FP128Kind {
		return 0
	}
	return int(t >> kindBits)
}

// Space returns the address space of a pointer type.
func (t Type) Space() Space { return Space(t >> kindBits) }

// Elem returns the element type of a vector or an array.
func (t Type) Elem() Type {
	if t&inlineVector != 0 {
		return t >> kindBits & (1<<inlineElemBits - 1)
	}
	return t.composite().members[0]
}

// Len returns the number of lanes, elements or fields of a vector, an array or a struct.
func (t Type) Len() int {
	if t&inlineVector != 0 {
		return int(t >> (kindBits + inlineElemBits) & (1<<inlineLenBits - 1))
	}
	return int(t.composite().length)
}

// Member returns the type of lane, element or field i.
func (t Type) Member(i int) Type {
	if t.Kind() == StructKind {
		return t.composite().members[i]
	}
	return t.Elem()
}

// Scalar returns the lane type of a vector, and any other type itself.
func (t Type) Scalar() Type {
	if t.IsVector() {
		return t.Elem()
	}
	return t
}

// WithScalar returns scalar, or a vector of it as long as t if t is a vector.
func (t Type) WithScalar(scalar Type) Type {
	if t.IsVector() {
		return Vector(t.Len(), scalar)
	}
	return scalar
}

// Fields returns the fields of a struct. The caller must not change them.
func (t Type) Fields() []Type { return t.composite().members }

// IsPacked reports whether a struct has no padding.
func (t Type) IsPacked() bool { return t.composite().marked }

// Result returns the result type of a function type.
func (t Type) Result() Type { return t.composite().members[0] }

// Params returns the fixed parameters of a function type. The caller must not change them.
func (t Type) Params() []Type { return t.composite().members[1:] }

// IsVariadic reports whether a function type takes further arguments.
func (t Type) IsVariadic() bool { return t.composite().marked }

// Depth returns how deeply arrays, structs and function types nest in t.
func (t Type) Depth() int {
	if !t.IsAggregate() && t.Kind() != FuncKind {
		return 0
	}
	return t.composite().depth
}

// Weight counts the scalars in a value of type t, an empty member as one. It saturates at 2^62.
func (t Type) Weight() uint64 {
	switch {
	case t.IsVector():
		return uint64(t.Len())
	case t.IsAggregate():
		return t.composite().weight
	}
	return 1
}

var kindNames = [...]string{
	VoidKind: "void", HalfKind: "half", BFloatKind: "bfloat", FloatKind: "float", DoubleKind: "double",
	FP128Kind: "fp128", OpaqueKind: "opaque", TokenKind: "token", MetadataKind: "metadata", LabelKind: "label",
}

// String spells t as LLVM does. A very long type is cut short.
func (t Type) String() string {
	var s strings.Builder
	t.spell(&s)
	return s.String()
}

func (t Type) spell(s *strings.Builder) {
	const longest = 400
	list := func(open string, members []Type, end string) {
		s.WriteString(open)
		for i, member := range members {
			if i > 0 {
				s.WriteString(", ")
			}
			if s.Len() > longest {
				s.WriteString("...")
				break
			}
			member.spell(s)
		}
		s.WriteString(end)
	}
	switch kind := t.Kind(); {
	case kind == IntKind:
		s.WriteString("i" + strconv.Itoa(t.Bits()))
	case t == Ptr:
		s.WriteString("ptr")
	case kind == PointerKind:
		s.WriteString("ptr addrspace(" + strconv.Itoa(int(t.Space())) + ")")
	case kind == VectorKind:
		list("<"+strconv.Itoa(t.Len())+" x ", []Type{t.Elem()}, ">")
	case kind == ArrayKind:
		list("["+strconv.Itoa(t.Len())+" x ", []Type{t.Elem()}, "]")
	case kind == StructKind && t.IsPacked():
		list("<{ ", t.Fields(), " }>")
	case kind == StructKind && t.Len() == 0:
		s.WriteString("{}")
	case kind == StructKind:
		list("{ ", t.Fields(), " }")
	case kind == FuncKind:
		t.Result().spell(s)
		switch {
		case !t.IsVariadic():
			list(" (", t.Params(), ")")
		case len(t.Params()) == 0:
			s.WriteString(" (...)")
		default:
			list(" (", t.Params(), ", ...)")
		}
	default:
		s.WriteString(kindNames[kind])
	}
}
