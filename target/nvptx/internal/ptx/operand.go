package ptx

import "github.com/ptxc/ptxc/ir"

// A Reg numbers the registers of all classes densely, from 1.
type Reg uint32

// A Class is a kind of register. Registers are untyped, so a bitcast costs nothing.
type Class uint8

// The classes.
const (
	RegPred Class = iota
	Reg16
	Reg32
	Reg64
	Reg128
	NumClasses
)

var classes = [NumClasses]struct {
	bits                      int
	untyped, signed, unsigned Word
}{
	RegPred: {1, Pred, 0, 0},
	Reg16:   {16, B16, S16, U16},
	Reg32:   {32, B32, S32, U32},
	Reg64:   {64, B64, S64, U64},
	Reg128:  {128, B128, 0, 0},
}

// ClassFor returns the narrowest class that holds a value of up to 64 bits.
func ClassFor(bits int) Class {
	switch {
	case bits == 1:
		return RegPred
	case bits <= 16:
		return Reg16
	case bits <= 32:
		return Reg32
	}
	return Reg64
}

// Bits returns the width of a register of class c.
func (c Class) Bits() int { return classes[c].bits }

// Untyped returns the type of c's width that says nothing of what the bits mean.
func (c Class) Untyped() Word { return classes[c].untyped }

// Integer returns the signed or unsigned type of c's width.
func (c Class) Integer(signed bool) Word {
	if signed {
		return classes[c].signed
	}
	return classes[c].unsigned
}

// A Kind says what an operand is.
type Kind uint8

// The kinds of operands.
const (
	Register Kind = iota
	Label         // ID is the number of a block, or a number after those
	Text          // ID indexes [Func.Texts]

	Integer
	Undefined // any bits will do
	Float32Bits
	Float64Bits

	// The rest are addresses, which only a memory operand or a mov can name.
	GlobalSymbol // ID is the global's index
	FrameSymbol
	ParamSymbol // ID is the parameter's number in the PTX
	ResultSymbol
	ArgumentSymbol // of the call that it stands in
	ReturnedSymbol
)

// An Extension says what is known of the bits above a narrow integer's top bit.
type Extension uint8

// The extensions.
const (
	ZeroExtended Extension = 1 << iota
	SignExtended
)

// ExtensionFor returns the extension that keeps the value of a signed or an unsigned integer.
func ExtensionFor(signed bool) Extension {
	if signed {
		return SignExtended
	}
	return ZeroExtended
}

// Marks say what part an operand has in its instruction.
type Marks uint8

// The marks.
const (
	Defined   Marks = 1 << iota // the instruction writes the register; without this mark it reads it
	Implicit                    // not printed
	Bracketed                   // the memory at this address
	OpensVector
	ClosesVector
)

// An Operand is one register, constant, address or label.
type Operand struct {
	N     int64 // an immediate, sign-extended from its type, or the offset of an address
	ID    uint32
	Kind  Kind
	Class Class
	Ext   Extension
	Marks Marks
}

// Imm returns an integer constant.
func Imm(c Class, n int64) Operand { return Operand{Kind: Integer, Class: c, N: n} }

// LabelOf returns label n.
func LabelOf(n uint32) Operand { return Operand{Kind: Label, ID: n} }

// Reg returns the register of an operand of kind [Register].
func (o Operand) Reg() Reg { return Reg(o.ID) }

// IsImmediate reports whether o is a constant.
func (o Operand) IsImmediate() bool { return Integer <= o.Kind && o.Kind <= Float64Bits }

// IsSymbol reports whether o is the name of some memory or of a function.
func (o Operand) IsSymbol() bool { return o.Kind >= GlobalSymbol }

// IsDefined reports whether o's instruction writes it.
func (o Operand) IsDefined() bool { return o.Marks&Defined != 0 }

// At returns the memory operand offset bytes after the address o.
func (o Operand) At(offset int64) Operand {
	o.N += offset
	o.Marks = Bracketed
	return o
}

// Known returns o with what is known of its upper bits.
func (o Operand) Known(ext Extension) Operand {
	o.Ext = ext
	return o
}

// As makes an immediate read as a constant of type t.
func (o Operand) As(t ir.Type) Operand {
	switch {
	case o.IsImmediate() && t == ir.Float:
		o.Kind = Float32Bits
	case o.IsImmediate() && t == ir.Double:
		o.Kind = Float64Bits
	}
	return o
}

// With returns o with further marks.
func (o Operand) With(marks Marks) Operand {
	o.Marks |= marks
	return o
}

// First returns o as the first of a vector.
func (o Operand) First() Operand { return o.With(OpensVector) }

// Last returns o as the last of a vector.
func (o Operand) Last() Operand { return o.With(ClosesVector) }

// Bare returns o without marks, for use in another instruction.
func (o Operand) Bare() Operand {
	o.Marks = 0
	return o
}

// Braced marks operands as one vector, if they are several.
func Braced(operands []Operand) []Operand {
	if len(operands) > 1 {
		operands[0].Marks |= OpensVector
		operands[len(operands)-1].Marks |= ClosesVector
	}
	return operands
}
