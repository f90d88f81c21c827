package cost

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// Instruction is the cost of one machine instruction, in the unit that weighs instructions against registers.
const Instruction = 4

// IsFreeOffset reports whether an access adds offset to its address for nothing.
func IsFreeOffset(offset int64) bool { return -1<<23 < offset && offset < 1<<23 }

// IsOnChip reports whether a load from the space takes tens of cycles rather than hundreds.
func IsOnChip(space ir.Space) bool {
	return space == nvptx.Shared || space == nvptx.Const || space == nvptx.Param
}

// IsDeviceMemory reports whether a pointer into the space most likely leads to global memory.
func IsDeviceMemory(space ir.Space) bool { return space == nvptx.Global || space == nvptx.Generic }

// AddressBits returns the width in which the hardware computes an address of the space. The spaces that span less
// than 2 GiB need one word, however wide their pointers are.
func AddressBits(space ir.Space, pointerBits int) int {
	if IsOnChip(space) || space == nvptx.Local {
		return WordBits
	}
	return pointerBits
}

// IndexArithmetic returns the cost of v as a part of an address. An addition absorbs a shift or a product of words.
func IndexArithmetic(f *ir.Body, v ir.Value) int {
	t := f.Type(v)
	isWord := t.IsInt() && t.Bits() <= WordBits || t.IsPointer() && AddressBits(t.Space(), 2*WordBits) == WordBits
	switch op := f.Op(v); {
	case op == ir.OpPtrAdd && f.Op(f.Arg(v, 1)) == ir.OpConst, op == ir.OpShl, op.IsConversion(), isWordProduct(f, v):
		return 0
	case op == ir.OpMul && isWord:
		return Instruction / 2
	case op == ir.OpMul:
		return 3 * Instruction
	case isWord:
		return Instruction
	case isWordProduct(f, f.Arg(v, 1)), isWidenedWord(f, f.Arg(v, 1)):
		return WideningMultiplyAdd
	}
	return 2 * Instruction
}

func isWordProduct(f *ir.Body, v ir.Value) bool {
	op := f.Op(v)
	return (op == ir.OpMul || op == ir.OpShl) && isWidenedWord(f, f.Arg(v, 0)) &&
		(f.Op(f.Arg(v, 1)) == ir.OpConst || isWidenedWord(f, f.Arg(v, 1)))
}

func isWidenedWord(f *ir.Body, v ir.Value) bool {
	return (f.Op(v) == ir.OpSExt || f.Op(v) == ir.OpZExt) && f.Type(v).Bits() > WordBits
}
