package spaces

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// spaceOfAddress returns the space that the integer n points into: Global for a kernel's parameter, and that of one
// pointer to which plain numbers were added. A loaded value, an argument or a call's result is no plain number, as it
// may be the distance to another space. What the host gives a kernel can only be a distance within global memory.
func (s *inference) spaceOfAddress(n ir.Value, inKernel bool) ir.Space {
	const maxTerms = 16
	f, space, usesHostValue := s.f, nvptx.Generic, false
	if f.Type(n) != s.w.Layout.IntPtr(ir.Ptr) {
		return nvptx.Generic
	}
	if f.Op(n) == ir.OpParam && inKernel {
		return nvptx.Global
	}
	// A pointer that is met through any arithmetic but sums and rounding leaves the space in doubt.
	type term struct {
		v     ir.Value
		added bool
	}
	terms := append(make([]term, 0, maxTerms+2), term{n, true})
	for i := 0; i < len(terms); i++ {
		switch t, op := terms[i], f.Op(terms[i].v); {
		case len(terms) > maxTerms, op == ir.OpPhi, op == ir.OpSelect:
			return nvptx.Generic
		case op == ir.OpPtrToInt:
			ptr, isSecond := s.baseOf(f.Arg(t.v, 0)), space != nvptx.Generic
			space = s.pointers[ptr].space
			if isSecond || !t.added || space != nvptx.Global && space != nvptx.Shared && space != nvptx.Local {
				return nvptx.Generic
			}
		case op.IsArithmetic() || op.IsConversion():
			for j, arg := range f.Args(t.v) {
				terms = append(terms, term{arg, t.added && (op == ir.OpAdd || j == 0 && movesNearby(f, t.v))})
			}
		case op == ir.OpConst, op == ir.OpIntrinsic && f.NumArgs(t.v) == 0: // such as the thread's index
		case inKernel && s.comesFromHost(t.v):
			usesHostValue = true
		default:
			return nvptx.Generic
		}
	}
	if usesHostValue && space != nvptx.Global {
		return nvptx.Generic
	}
	return space
}

// movesNearby reports whether v subtracts from its first operand, or changes only its low bits as aligning it does.
func movesNearby(f *ir.Body, v ir.Value) bool {
	const lowBits = 1<<12 - 1
	switch op := f.Op(v); op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		mask, constant := f.Int(f.Arg(v, 1))
		if op == ir.OpAnd {
			mask = ^mask
		}
		return constant && mask&^lowBits == 0
	default:
		return op == ir.OpSub
	}
}
