package nvptx

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// A plan says how a value is written where that depends on its neighbours.
type plan struct {
	with      ir.Value // the operand that this instruction takes in, or the extension that a load performs
	wide      ir.Op    // OpSExt or OpZExt for a multiplication of two extended halves
	rectified bool     // a fused multiply-add that gives 0 for a negative result
	received  bool     // of a parameter
	wantsSign bool     // some user needs the narrow integer sign-extended
	fenced    bool     // it must be rounded before an addition reads it
	onBFloats bool     // a float operation that stands for one on bfloats
	bitsSeen  bool     // some user can tell one NaN from another
}

// plan walks users before their operands, and folds into each what one PTX instruction can do with it.
// A value whose uses were all folded is not written.
func (e *emitter) plan() {
	f := e.f
	e.uses = analysis.CountUses(f, e.uses)
	e.plans, e.hasTies = dense.Reset(e.plans, f.NumValues()), false
	e.sharedArrays = e.sharedArrays[:0]
	order := e.cfg.Order()
	for _, b := range order {
		for phi := range f.Phis(b) {
			e.exposeBits(phi)
		}
	}
	for i := len(order) - 1; i >= 0; i-- {
		for v := f.Last(order[i]); v != ir.None && f.Op(v) != ir.OpPhi; v = f.Prev(v) {
			if e.uses[v] > 0 || f.Effects(v)&ir.Stays != 0 {
				e.planInstruction(v)
				continue
			}
			for _, arg := range f.Args(v) {
				e.uses[arg]--
			}
		}
		for phi := range f.Phis(order[i]) {
			e.planFence(phi)
		}
	}
}

func (e *emitter) planInstruction(v ir.Value) {
	f := e.f
	if e.denormals != keepSubnormals {
		e.planBFloats(v)
	}
	e.planFence(v)
	switch op := f.Op(v); op {
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		base, _ := e.splitAddress(f.Arg(v, 0))
		e.useInstead(f.Arg(v, 0), base)
		e.exposeBits(v)
	case ir.OpFAdd, ir.OpFSub:
		e.planFusion(v)
	case ir.OpMul, ir.OpShl:
		e.planWideProduct(v)
	case ir.OpZExt, ir.OpSExt:
		e.planExtendingLoad(v)
	case ir.OpAddrSpaceCast:
		if _, ok := e.byValSymbol(f.Arg(v, 0)); ok {
			e.useInstead(f.Arg(v, 0))
		}
	case ir.OpICmp, ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpSMin, ir.OpSMax, ir.OpAbs, ir.OpSIToFP:
		for _, arg := range f.Args(v) {
			e.plans[arg].wantsSign = e.plans[arg].wantsSign || op != ir.OpICmp || f.Pred(v).IsSigned()
		}
	case ir.OpPtrAdd:
		if base := f.Arg(v, 0); f.Op(base) == ir.OpGlobal && f.Type(base).Space() == Shared && f.Op(f.Arg(v, 1)) != ir.OpConst {
			e.sharedArrays = append(e.sharedArrays, base)
		}
	case ir.OpOr:
		e.planJoin(v)
	case ir.OpFDiv:
		e.planReciprocalRoot(v)
	case ir.OpMaxNum:
		e.planRectifier(v, f.Arg(v, 0), f.Arg(v, 1))
	case ir.OpCopySign: // which turns the sign of a NaN into that of a number
		e.plans[f.Arg(v, 1)].bitsSeen = true
		fallthrough
	case ir.OpFNeg, ir.OpFAbs, ir.OpSelect, ir.OpFreeze, ir.OpBuild, ir.OpExtractValue:
		if e.plans[v].bitsSeen {
			e.exposeBits(v)
		}
	case ir.OpCall:
		e.planByValArguments(v)
		e.exposeBits(v)
	case ir.OpIntrinsic:
		if !f.Site(v).Attrs.Has(ir.Pure) || !f.Type(v).IsFloat() || f.Site(v).Attrs.Has(ir.Convergent) {
			e.exposeBits(v)
		}
	case ir.OpAsm:
		if declaresLikeUs(f.Site(v).Name) {
			e.sigil = "%_"
		}
		e.hasTies = e.hasTies || hasTiedOperands(f.Site(v))
		e.exposeBits(v)
	case ir.OpBitcast, ir.OpRet, ir.OpExtractElement:
		e.exposeBits(v)
	}
}

// planFence finds the products that reach a freeze, which is what llvm.arithmetic.fence becomes. It is no instruction,
// so ptxas would fuse across it.
func (e *emitter) planFence(v ir.Value) {
	switch e.f.Op(v) {
	case ir.OpFNeg, ir.OpFAbs, ir.OpSelect, ir.OpPhi, ir.OpBitcast, ir.OpBuild, ir.OpExtractValue, ir.OpExtractElement:
		if !e.plans[v].fenced {
			return
		}
		fallthrough
	case ir.OpFreeze:
		for _, arg := range e.f.Args(v) {
			e.plans[arg].fenced = true
		}
	}
}

func (e *emitter) exposeBits(user ir.Value) {
	for _, arg := range e.f.Args(user) {
		e.plans[arg].bitsSeen = true
	}
}

// useInstead notes that a user reads the sources in place of the operand that was made from them.
func (e *emitter) useInstead(folded ir.Value, sources ...ir.Value) {
	e.uses[folded]--
	for _, source := range sources {
		e.uses[source]++
	}
}

// splitAddress returns the base and the constant offset of a memory operand.
func (e *emitter) splitAddress(ptr ir.Value) (ir.Value, int64) {
	if e.f.Op(ptr) == ir.OpPtrAdd {
		if offset, ok := e.f.Int(e.f.Arg(ptr, 1)); ok && offset == int64(int32(offset)) {
			return e.f.Arg(ptr, 0), offset
		}
	}
	return ptr, 0
}

func (e *emitter) mayContract(v ir.Value) bool {
	return !e.target.FuseNever && (e.target.FuseAlways || e.f.Flags(v).Has(ir.AllowContract))
}

// planFusion picks the product with the fewest other uses for a fused multiply-add.
func (e *emitter) planFusion(v ir.Value) {
	f, best := e.f, ir.None
	if !e.mayContract(v) || e.unit.Level == 0 {
		return
	}
	for _, arg := range f.Args(v) {
		if f.Op(arg) == ir.OpFMul && f.BlockOf(arg) == f.BlockOf(v) && e.mayContract(arg) && (best == ir.None || e.uses[arg] < e.uses[best]) {
			best = arg
		}
	}
	if best != ir.None {
		e.plans[v].with = best
		e.useInstead(best, f.Args(best)...)
	}
}

// planReciprocalRoot finds 1/sqrt(x) where both may be approximate.
func (e *emitter) planReciprocalRoot(v ir.Value) {
	f, root := e.f, e.f.Arg(v, 1)
	if f.Op(root) == ir.OpSqrt && e.isReciprocal(v) && e.rootPrecision(root) == ".approx" && e.quotientPrecision(v) != ".rn" {
		e.plans[v].with = root
		e.useInstead(root, f.Arg(root, 0))
	}
}

// planRectifier finds max(x, 0) of a 16-bit fused multiply-add, which fma.relu gives unless x is a NaN.
func (e *emitter) planRectifier(v, x, zero ir.Value) {
	f := e.f
	if f.Type(v).Scalar().Bits() != 16 || !f.IsZero(zero) || e.uses[x] != 1 || !e.may(80, 70) || !(f.Flags(v) | f.Flags(x)).Has(ir.NoNaNs) {
		return
	}
	if f.Op(x) == ir.OpFAdd && e.mayContract(x) {
		product := f.Arg(x, 0)
		e.plans[x].rectified = f.Op(product) == ir.OpFMul && f.BlockOf(product) == f.BlockOf(x) && e.mayContract(product) && e.unit.Level > 0
	} else {
		e.plans[x].rectified = f.Op(x) == ir.OpFMA
	}
	if e.plans[x].rectified {
		e.plans[v].with = x
	}
}

// planJoin finds a 64-bit value that is made of two halves.
func (e *emitter) planJoin(v ir.Value) {
	f := e.f
	isHalf := func(x ir.Value) bool { return f.Op(x) == ir.OpZExt && f.Type(f.Arg(x, 0)) == ir.I32 }
	for i, low := range f.Args(v) {
		high := f.Arg(v, 1-i)
		if f.Type(v) != ir.I64 || !isHalf(low) || f.Op(high) != ir.OpShl || !isHalf(f.Arg(high, 0)) {
			continue
		}
		if amount, _ := f.Uint(f.Arg(high, 1)); amount == 32 {
			e.plans[v].with = high
			e.useInstead(low, f.Arg(low, 0))
			e.useInstead(high, f.Arg(f.Arg(high, 0), 0))
		}
	}
}

// planWideProduct finds a product of two values of half the width, which mul.wide gives in one step.
func (e *emitter) planWideProduct(v ir.Value) {
	f, t := e.f, e.f.Type(v)
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	extend := f.Op(x)
	if t != ir.I64 && t != ir.I32 || extend != ir.OpSExt && extend != ir.OpZExt {
		return
	}
	half := ir.Int(t.Bits() / 2)
	if f.Type(f.Arg(x, 0)) != half {
		return
	}
	if factor, constant := e.constantFactor(v); constant {
		least, most := int64(0), int64(1)<<half.Bits()-1
		if extend == ir.OpSExt {
			least, most = -most>>1, most>>1
		}
		if factor < least || factor > most {
			return
		}
	} else if f.Op(v) == ir.OpMul && f.Op(y) == extend && f.Type(f.Arg(y, 0)) == half {
		e.useInstead(y, f.Arg(y, 0))
	} else {
		return
	}
	e.useInstead(x, f.Arg(x, 0))
	e.plans[v].wide = extend
}

// constantFactor returns what a mul or a shl by a constant multiplies by.
func (e *emitter) constantFactor(v ir.Value) (int64, bool) {
	n, ok := e.f.Int(e.f.Arg(v, 1))
	if ok && e.f.Op(v) == ir.OpShl {
		return 1 << (n & 63), uint64(n) < 32
	}
	return n, ok
}

// planExtendingLoad lets a load, or a byte taken from a word, that only feeds an extension fill the wider register itself.
func (e *emitter) planExtendingLoad(v ir.Value) {
	f, x := e.f, e.f.Arg(v, 0)
	from, to := f.Type(x), f.Type(v)
	if e.uses[x] != 1 || from != ir.I8 && from != ir.I16 && from != ir.I32 || !to.IsInt() || to.Bits() > 64 {
		return
	}
	isRead := f.Op(x) == ir.OpLoad || f.Op(x) == ir.OpExtractElement && from == ir.I8 && to.Bits() <= 32
	if isRead && f.BlockOf(x) == f.BlockOf(v) || f.Op(x) == ir.OpParam && f.BlockOf(v) == ir.Entry {
		e.plans[x].with = v
	}
}

// planByValArguments lets the copy of an argument read its memory in the space that it is known to be in.
func (e *emitter) planByValArguments(v ir.Value) {
	for i, arg := range e.f.CallArgs(v) {
		if e.argumentAttrs(v, i).Attrs.Has(ir.ByVal) {
			e.useInstead(arg, e.specificPointer(arg))
		}
	}
}

func (e *emitter) specificPointer(ptr ir.Value) ir.Value {
	if e.f.Op(ptr) == ir.OpAddrSpaceCast && e.f.Type(ptr).Space() == Generic {
		return e.f.Arg(ptr, 0)
	}
	return ptr
}
