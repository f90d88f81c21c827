package analysis

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
)

// AccessedValue returns what a load gives or a store writes.
func AccessedValue(f *ir.Body, v ir.Value) ir.Value {
	if f.Op(v) == ir.OpStore {
		return f.Arg(v, 1)
	}
	return v
}

// AccessedType returns the type of what a load or a store moves.
func AccessedType(f *ir.Body, v ir.Value) ir.Type { return f.Type(AccessedValue(f, v)) }

// IsBulk reports whether op is a memcpy, a memmove or a memset.
func IsBulk(op ir.Op) bool { return op >= ir.OpMemCpy && op <= ir.OpMemSet }

// IsStaticAlloca reports whether v is a stack slot of fixed size that exists throughout the function.
func IsStaticAlloca(f *ir.Body, v ir.Value) bool {
	return f.Op(v) == ir.OpAlloca && f.BlockOf(v) == ir.Entry && f.Op(f.Arg(v, 0)) == ir.OpConst
}

// IsCopyable reports whether a pass may make further copies of v.
func IsCopyable(f *ir.Body, v ir.Value) bool {
	if f.Op(v).HasSite() && f.CallAttrs(v).Has(ir.NoDuplicate) {
		return false
	}
	return f.Op(v) != ir.OpAlloca && (f.Type(v) == ir.Void || f.Type(v).IsSized())
}

// IsBarrier reports whether v may wait for other threads, and show this one what they have written.
func IsBarrier(f *ir.Body, v ir.Value) bool {
	return f.Op(v).HasSite() && f.Effects(v)&(ir.Converges|ir.Writes) == ir.Converges|ir.Writes
}

// MayHalt reports whether the instruction after v may never run. Intrinsics return unless they say otherwise.
//
// A wait for the grid that was launched before counts too. That grid may still be writing what this one only reads,
// so not even a load of read-only memory may start ahead of the wait.
func MayHalt(f *ir.Body, v ir.Value) bool {
	switch f.Op(v) {
	case ir.OpCall:
		return !f.CallAttrs(v).Has(ir.WillReturn)
	case ir.OpAsm:
		return f.CallAttrs(v).Has(ir.SideEffect) && mayTransferControl(f.Site(v).Name)
	case ir.OpIntrinsic:
		return f.CallAttrs(v).Has(ir.NoReturn) || f.Site(v).Name == "llvm.nvvm.griddepcontrol.wait"
	}
	return false
}

// mayTransferControl reports whether the text of inline assembly may hold an instruction that does not fall through.
func mayTransferControl(text string) bool {
	for _, word := range [...]string{"exit", "trap", "ret", "bra", "brx", "brkpt", "call", "griddepcontrol.wait"} {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// IsSpeculatable reports whether v, which has no effects, is defined for all operands.
func IsSpeculatable(f *ir.Body, v ir.Value) bool {
	switch op := f.Op(v); {
	case op >= ir.OpUDiv && op <= ir.OpSRem:
		divisor, _ := f.Int(f.Arg(v, 1))
		return divisor != 0 && divisor != -1
	case op.HasSite():
		return f.CallAttrs(v).Has(ir.Speculatable)
	}
	return true
}

// SoleIncoming returns the one operand that phi has besides itself and ignored, or None.
func SoleIncoming(f *ir.Body, phi, ignored ir.Value) ir.Value {
	sole := ir.None
	for _, arg := range f.Args(phi) {
		switch {
		case arg == phi || arg == ignored || arg == sole:
		case sole != ir.None:
			return ir.None
		default:
			sole = arg
		}
	}
	return sole
}

// UseSite returns the instruction ahead of which v needs its operand i.
func UseSite(f *ir.Body, v ir.Value, i int) ir.Value {
	if f.Op(v) == ir.OpPhi {
		return f.Last(f.Blocks(v)[i])
	}
	return v
}

// TakenTarget returns where a conditional branch or a switch goes when its operand is x, if x tells.
func TakenTarget(f *ir.Body, branch, x ir.Value) ir.Block {
	targets := f.Blocks(branch)
	switch {
	case f.Op(x) != ir.OpConst:
		return ir.NoBlock
	case f.Op(branch) == ir.OpSwitch:
		return targets[slices.Index(f.Args(branch)[1:], x)+1]
	case f.IsZero(x):
		return targets[1]
	}
	return targets[0]
}

// IsNeverPoison reports whether v is sure to be no poison, judging by v alone.
func IsNeverPoison(f *ir.Body, v ir.Value) bool {
	op := f.Op(v)
	return op == ir.OpConst || op == ir.OpZero || op == ir.OpGlobal || op == ir.OpAlloca || op == ir.OpFreeze
}

// OtherOperand returns the operand of the binary instruction v that x is not, or None if x is neither.
func OtherOperand(f *ir.Body, v, x ir.Value) ir.Value {
	switch x {
	case f.Arg(v, 0):
		return f.Arg(v, 1)
	case f.Arg(v, 1):
		return f.Arg(v, 0)
	}
	return ir.None
}

// HasMembers reports whether [ir.Body.Member] knows the members of a vector or an aggregate that op makes.
func HasMembers(op ir.Op) bool { return op == ir.OpBuild || op.IsConstant() }

// IsFact reports whether v only states a fact: a lifetime, an assumption or the start of an alias scope.
func IsFact(f *ir.Body, v ir.Value) bool {
	return f.Op(v) == ir.OpIntrinsic && intrinsic.Of(f, v).ID.IsFact()
}

// IsLifetime reports whether v starts or ends the lifetime of a stack slot.
func IsLifetime(f *ir.Body, v ir.Value) bool {
	id := intrinsic.Of(f, v).ID
	return id == intrinsic.LifetimeStart || id == intrinsic.LifetimeEnd
}

// IsDroppableFact reports whether v is a fact that may be removed by itself. The start of a lifetime or of a scope is
// none, as other facts would then claim too much.
func IsDroppableFact(f *ir.Body, v ir.Value) bool {
	id := intrinsic.Of(f, v).ID
	return id == intrinsic.Assume || id == intrinsic.AssumePointer || id == intrinsic.LifetimeEnd
}
