// Package cost says what NVIDIA's GPUs and ptxas find cheap. A transform asks here for every threshold that bears on
// the speed of a kernel, and keeps to itself only those that bound its own time.
package cost

import (
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
)

// WordBits is the width at which a GPU computes. Wider integers take two instructions or, to divide, many more.
const WordBits = 32

// WidestAccess is the most bytes that one load or store can move on every GPU.
const WidestAccess = 16

// FitsRegister reports whether t surely fits one PTX register.
func FitsRegister(t ir.Type) bool {
	return t.IsScalar() && t.Bits() <= 64 || t.IsVector() && t.Len() > 1 && t.Len() <= 4 && t.Len()*t.Elem().Bits() == WordBits
}

// IsExpensive reports whether op takes many machine instructions.
func IsExpensive(op ir.Op) bool {
	switch op {
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpFDiv, ir.OpFRem, ir.OpSqrt, ir.OpCall:
		return true
	}
	return false
}

// Size estimates how many machine instructions v adds to the code.
func Size(f *ir.Body, v ir.Value) int {
	switch op := f.Op(v); {
	case op == ir.OpPhi, op == ir.OpBr, op == ir.OpTrunc, op == ir.OpBitcast, op == ir.OpAddrSpaceCast,
		op == ir.OpFreeze, op == ir.OpPtrAdd && f.Op(f.Arg(v, 1)) == ir.OpConst, onlyStatesFact(f, v):
		return 0
	case op == ir.OpCall:
		return 4 + f.NumArgs(v)
	case op == ir.OpSwitch:
		return f.NumArgs(v)
	case IsExpensive(op) && f.Op(f.Arg(v, f.NumArgs(v)-1)) != ir.OpConst:
		return 4
	}
	return 1
}

// onlyStatesFact reports whether v is a fact, or the comparison that the next instruction assumes.
func onlyStatesFact(f *ir.Body, v ir.Value) bool {
	if next := f.Next(v); f.Op(v) == ir.OpICmp && intrinsic.Of(f, next).ID == intrinsic.Assume {
		return f.Arg(next, 0) == v
	}
	return f.Op(v) == ir.OpIntrinsic && intrinsic.Of(f, v).ID.IsFact()
}

// Unspeculable is the cost of what must not run unless the program asks for it.
const Unspeculable = SpeculationBudget + 1

// Speculation is roughly the number of machine instructions that are wasted if v runs in vain.
func Speculation(f *ir.Body, v ir.Value) int {
	op, t := f.Op(v), f.Type(v)
	isWide := !t.IsScalar() || t.Bits() > 64 || f.NumArgs(v) > 0 && f.Type(f.Arg(v, 0)).Bits() > 64
	switch {
	case op == ir.OpBuild, op == ir.OpBitcast, op == ir.OpFreeze:
		return 0
	case isWide:
		return Unspeculable
	}
	switch op {
	case ir.OpTrunc, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpExtractValue:
		return 0
	case ir.OpICmp, ir.OpFCmp, ir.OpSelect, ir.OpPtrAdd:
		return 1
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		if n, _ := f.Int(f.Arg(v, 1)); n > 0 {
			return 4
		}
	case ir.OpIntrinsic:
		if f.Site(v).Attrs.Has(ir.Speculatable) && f.Effects(v) == 0 {
			return 2
		}
	default:
		if (op.IsArithmetic() || op.IsConversion()) && !IsExpensive(op) {
			if t == ir.Double {
				return 2
			}
			return 1
		}
	}
	return Unspeculable
}

// HasBranches reports whether the machine code of v is more than one block.
func HasBranches(f *ir.Body, v ir.Value) bool {
	switch op := f.Op(v); {
	case op == ir.OpFDiv, op == ir.OpSqrt:
		return !f.Flags(v).Has(ir.ApproxFunc)
	case IsExpensive(op):
		return op == ir.OpCall || op == ir.OpFRem || f.Type(v).Bits() > WordBits && f.Op(f.Arg(v, 1)) != ir.OpConst
	}
	return false
}
