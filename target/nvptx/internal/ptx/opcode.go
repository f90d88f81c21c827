package ptx

import (
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// An Opcode is an operation and its modifiers: {Ld, Global, B32} is ld.global.b32. Selection may leave gaps between
// the words. In the list there are none, so passes can compare opcodes with ==.
type Opcode [8]Word

func (op Opcode) compact() (dense Opcode) {
	n := 0
	for _, w := range op {
		if w != 0 {
			dense[n] = w
			n++
		}
	}
	return dense
}

// Has reports whether w is one of the words of op.
func (op Opcode) Has(w Word) bool { return slices.Contains(op[:], w) }

// LastWord returns the last word of op, which for most instructions is the type of their operands.
func (op Opcode) LastWord() Word {
	last := len(op) - 1
	for last > 0 && op[last] == 0 {
		last--
	}
	return op[last]
}

// A Word is what stands between the dots of an opcode. The zero word stands for nothing.
type Word uint8

func (w Word) String() string { return spellings[w] }

func (w Word) hasResult() bool { return Abs <= w && w <= Xor }

// IsInteger reports whether w is a signed, unsigned or untyped scalar of up to 64 bits.
func (w Word) IsInteger() bool { return B8 <= w && w <= U64 }

// Bits returns the width of a type for which [Word.IsInteger] holds.
func (w Word) Bits() int { return 8 << ((w - B8) / (B16 - B8)) }

// Untyped returns the type that moves 1, 2, 4 or 8 bytes.
func Untyped(size uint64) Word { return [...]Word{B8, B16, B32, B64}[bits.TrailingZeros64(size)] }

// Signed returns the signed integer type of 1, 2, 4 or 8 bytes.
func Signed(size uint64) Word { return [...]Word{S8, S16, S32, S64}[bits.TrailingZeros64(size)] }

// Unsigned returns the unsigned integer type of 1, 2, 4 or 8 bytes.
func Unsigned(size uint64) Word { return [...]Word{U8, U16, U32, U64}[bits.TrailingZeros64(size)] }

// FloatType returns PTX's name for a float type, or for a pair of floats of up to 32 bits.
func FloatType(t ir.Type) Word {
	var one, pair Word
	switch t.Scalar() {
	case ir.Half:
		one, pair = F16, F16x2
	case ir.BFloat:
		one, pair = BF16, BF16x2
	case ir.Float:
		one, pair = F32, F32x2
	case ir.Double:
		one = F64
	}
	if t.IsVector() {
		one = pair
	}
	if one == 0 {
		panic("an operation on " + t.String() + " was not lowered")
	}
	return one
}
