package build

import (
	"math/bits"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
)

// AssumeBundle adds what an operand bundle of llvm.assume says about a pointer, if it is of a kind that ptxc keeps.
func AssumeBundle(b ir.Builder, tag string, operands []ir.Value) {
	f := b.Body()
	if len(operands) == 0 || !f.Type(operands[0]).IsPointer() {
		return
	}
	var numbers [2]uint64
	for i, operand := range operands[1:] {
		n, isConstant := f.Uint(operand)
		if !isConstant || i >= len(numbers) {
			return
		}
		numbers[i] = n
	}
	var fact irmeta.Pointer
	switch n, offset := numbers[0], numbers[1]; {
	case tag == "nonnull":
		fact.NonNull = true
	case tag == "dereferenceable":
		fact.Dereferenceable = n
	case tag == "align" && bits.OnesCount64(n) == 1: // it is the pointer less the offset that is aligned
		fact.Align = datalayout.AlignAt(min(n, maxAlign), offset)
	}
	if fact != (irmeta.Pointer{}) {
		intrinsic.AddPointerFact(b, operands[0], fact)
	}
}

// resolveLifetimes makes each marker name its alloca directly, which LLVM did not ask for before version 22.
func (s *Body) resolveLifetimes() {
	f, areKnown := &s.f, true
	for _, marker := range s.lifetimes {
		switch object := startOf(f, f.Arg(marker, 0)); f.Op(object) {
		case ir.OpAlloca:
			if f.Type(object) != f.Type(f.Arg(marker, 0)) {
				f.SetSite(marker, intrinsic.FactSite(intrinsic.Of(f, marker).ID, f.Type(object)))
			}
			f.SetArg(marker, 0, object)
		case ir.OpUndef, ir.OpParam, ir.OpGlobal:
			f.Remove(marker)
		default:
			areKnown = false
		}
	}
	// A marker that may mean any slot cannot go alone: without its start, a slot would seem dead after an earlier end.
	for i := 0; !areKnown && i < len(s.lifetimes); i++ {
		f.Remove(s.lifetimes[i])
	}
}

// startOf looks through the casts and the offsets of zero that lead to a pointer. The body is not yet verified.
func startOf(f *ir.Body, pointer ir.Value) ir.Value {
	for range limit.Nesting {
		if op := f.Op(pointer); op != ir.OpAddrSpaceCast && op != ir.OpGEP {
			break
		}
		for _, index := range f.Args(pointer)[1:] {
			if !f.IsZero(index) {
				return pointer
			}
		}
		pointer = f.Arg(pointer, 0)
	}
	return pointer
}
