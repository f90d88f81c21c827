package analysis

import (
	"iter"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/ir"
)

// DebugRecords yields each debug record of f, with the instruction that follows it.
func DebugRecords(f *ir.Body) iter.Seq2[ir.Value, ir.DebugRecord] {
	return func(yield func(ir.Value, ir.DebugRecord) bool) {
		if !f.HasDebugRecords() {
			return
		}
		for v := range f.AllInstrs() {
			for r := range f.DebugRecords(v) {
				if !yield(v, r) {
					return
				}
			}
		}
	}
}

// VariableAddresses yields the operand of each debug record that gives the address of a variable.
func VariableAddresses(f *ir.Body) iter.Seq[ir.Value] {
	return func(yield func(ir.Value) bool) {
		for _, r := range DebugRecords(f) {
			if address, ok := AddressIn(r); ok && !yield(address.Base) {
				return
			}
		}
	}
}

// A DebugAddress says where in memory a variable is: at Base plus Offset, or where Rest leads from there.
type DebugAddress struct {
	Base   ir.Value
	Offset int64
	Rest   debuginfo.Expression
}

// AddressIn returns the address that r gives, if it says that its variable is in memory.
func AddressIn(r ir.DebugRecord) (address DebugAddress, ok bool) {
	if len(r.Operands) != 1 || r.Operands[0].Value == ir.None || !r.Operands[0].Type.IsPointer() {
		return address, false
	}
	ops := r.Expression.WithoutFragment()
	switch {
	case r.IsAddress && (ops.Has(debuginfo.OpArg) || ops.Has(debuginfo.OpStackValue)):
		return address, false
	case r.IsAddress:
	case ops.IsInMemory():
		ops, _ = ops.CutLast(debuginfo.OpDeref)
	default:
		return address, false
	}
	address.Base = r.Operands[0].Value
	address.Offset, address.Rest = ops.CutOffset()
	return address, true
}

// Stripped returns the same address in terms of what its base was made from by casts and constant offsets.
func (a DebugAddress) Stripped(f *ir.Body) DebugAddress {
	for range maxSteps {
		base, offset := BaseOffset(f, a.Base)
		if a.Base, a.Offset = base, a.Offset+offset; f.Op(base) != ir.OpAddrSpaceCast {
			break
		}
		a.Base = f.Arg(base, 0)
	}
	return a
}

// A DebugInstance is a variable or a scope of the user's program in one inlined copy of its function.
type DebugInstance struct {
	Node *debuginfo.Node
	Call *ir.Loc // where the function was inlined, or nil
}

// InstanceIn returns the variable that r describes.
func InstanceIn(r ir.DebugRecord) DebugInstance { return DebugInstance{r.Variable, r.Loc.InlinedAt} }
