package legalize

import "github.com/ptxc/ptxc/ir"

// A rule adds code ahead of an instruction, and returns the value that replaces it, or None if it has no result.
type rule func(*legalizer, ir.Value) ir.Value

// ruleFor returns the next step towards making v legal, or nil if it is legal.
func (l *legalizer) ruleFor(v ir.Value) rule {
	f := l.f
	switch op, t := f.Op(v), f.Type(v); op {
	case ir.OpLoad:
		return ruleIf(!l.isLegalAccess(v, t), (*legalizer).splitLoad)
	case ir.OpStore:
		return ruleIf(!l.isLegalAccess(v, f.Type(f.Arg(v, 1))), (*legalizer).splitStore)
	case ir.OpPhi, ir.OpFreeze:
		return ruleIf(!isRegister(t), (*legalizer).byRegister)
	case ir.OpSelect:
		if f.Type(f.Arg(v, 0)).IsVector() {
			return (*legalizer).byLane
		}
		return ruleIf(!isRegister(t), (*legalizer).byRegister)
	case ir.OpPtrAdd:
		return ruleIf(t.IsVector(), (*legalizer).byLane)
	case ir.OpExtractElement, ir.OpExtractValue:
		return ruleIf(!l.isLegalExtract(v), (*legalizer).extract)
	case ir.OpInsertElement, ir.OpInsertValue:
		return (*legalizer).insert
	case ir.OpShuffle:
		return (*legalizer).shuffle
	case ir.OpBuild: // the walk leaves it to its users to pack these lanes
		return ruleIf(isPackedRun(t), (*legalizer).inRegisters)
	case ir.OpBitcast:
		return ruleIf(!l.isLegalBitcast(v), (*legalizer).repack)
	case ir.OpSwitch:
		t = f.Type(f.Arg(v, 0))
		return ruleIf(t == ir.I1 || isWide(t), (*legalizer).narrowSwitch)
	case ir.OpAlloca:
		return ruleIf(isWide(f.Type(f.Arg(v, 0))), (*legalizer).narrowAlloca)
	case ir.OpICmp, ir.OpFCmp:
		return l.computationRule(v, f.Type(f.Arg(v, 0)))
	case ir.OpSAddOverflow, ir.OpUAddOverflow, ir.OpSSubOverflow, ir.OpUSubOverflow, ir.OpSMulOverflow, ir.OpUMulOverflow:
		return (*legalizer).withOverflow
	default:
		if op.IsConversion() {
			return l.conversionRule(v)
		}
		if op.IsArithmetic() {
			return l.computationRule(v, t)
		}
		return nil
	}
}

func ruleIf(needed bool, r rule) rule {
	if needed {
		return r
	}
	return nil
}

// computationRule is ruleFor for arithmetic on, and comparisons of, values of type t.
func (l *legalizer) computationRule(v ir.Value, t ir.Type) rule {
	switch op := l.f.Op(v); {
	case t.IsInt() && t.Bits() <= 64:
		return ruleIf(!hasInteger(op, t), (*legalizer).expandInteger)
	case t.IsInt():
		whole := (op == ir.OpAdd || op == ir.OpSub) && t.Bits()%64 == 0 // the writer makes a carry chain
		return ruleIf(!whole, (*legalizer).splitWide)
	case t.IsFloat():
		return ruleIf(!l.hasFloat(op, t), (*legalizer).expandFloat)
	case l.pairsFloats(op, t):
		return l.floatPairRule(op, t)
	case t.IsPointer(), isRegister(t) && l.hasPacked(op, t):
		return nil
	case isRegister(t) && l.expandsPacked(op, t):
		return (*legalizer).expandFloat
	}
	return (*legalizer).byPart
}

func hasInteger(op ir.Op, t ir.Type) bool {
	switch op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return true
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr,
		ir.OpICmp, ir.OpAbs, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		return t != ir.I1
	case ir.OpCtpop, ir.OpCtlz, ir.OpBitReverse:
		return t == ir.I32 || t == ir.I64
	case ir.OpSMulHi, ir.OpUMulHi:
		return t == ir.I16 || t == ir.I32 || t == ir.I64
	case ir.OpFShl, ir.OpFShr, ir.OpBSwap: // not the saturating sums, in which ptxas cancels terms as if they wrapped
		return t == ir.I32
	}
	return false
}

// firstSM holds the first SM that has an operation for half, bfloat, float and double; 0 if none has.
type firstSM [4]uint8

var floatOps = [...]firstSM{
	ir.OpFAdd:     {53, 90, 1, 1},
	ir.OpFSub:     {53, 90, 1, 1},
	ir.OpFMul:     {53, 90, 1, 1},
	ir.OpFCmp:     {53, 90, 1, 1},
	ir.OpFMA:      {53, 80, 1, 1},
	ir.OpFNeg:     {1, 1, 1, 1},
	ir.OpFAbs:     {1, 1, 1, 1},
	ir.OpFDiv:     {0, 0, 1, 1},
	ir.OpSqrt:     {0, 0, 1, 1},
	ir.OpCopySign: {0, 0, 1, 1},
	ir.OpMinNum:   {80, 80, 1, 1},
	ir.OpMaxNum:   {80, 80, 1, 1},
	ir.OpMinimum:  {80, 80, 80, 0},
	ir.OpMaximum:  {80, 80, 80, 0},
	ir.OpFloor:    {1, 90, 1, 1},
	ir.OpCeil:     {1, 90, 1, 1},
	ir.OpFTrunc:   {1, 90, 1, 1},
	ir.OpRint:     {1, 90, 1, 1},
}

func (l *legalizer) hasFloat(op ir.Op, t ir.Type) bool {
	if t == ir.FP128 || int(op) >= len(floatOps) {
		return false
	}
	first := floatOps[op][t.Kind()-ir.HalfKind]
	return first != 0 && l.target.SM >= int(first)
}

// hasPacked reports whether one instruction does op on all lanes of a register of type t.
func (l *legalizer) hasPacked(op ir.Op, t ir.Type) bool {
	switch op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return true
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax: // ptxas may drop a constant operand of add.s16x2
		return t.Elem() == ir.I16 && l.target.Has(90, 80)
	case ir.OpFCmp, ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpRint:
		return false
	}
	return t.Elem().IsFloat() && l.hasFloat(op, t.Elem())
}

// expandsPacked reports whether the expansion of op works on a pair of floats as it does on one.
func (l *legalizer) expandsPacked(op ir.Op, t ir.Type) bool {
	switch op {
	case ir.OpFMulAdd, ir.OpMinimumNum, ir.OpMaximumNum, ir.OpCopySign, ir.OpCanonicalize:
		return true
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		return l.hasFloat(ir.OpFMA, t.Elem())
	case ir.OpFDiv, ir.OpSqrt, ir.OpRound: // both results are rounded at once
		return true
	}
	return false
}

func (l *legalizer) conversionRule(v ir.Value) rule {
	f := l.f
	op, x, to := f.Op(v), f.Arg(v, 0), f.Type(v)
	switch from := f.Type(x); {
	case to.IsVector():
		return ruleIf(!isRegister(to) || !l.narrowsPairs(v), (*legalizer).byPart)
	case isWide(from) || isWide(to):
		pads := op == ir.OpZExt && to == padded(from) && isOpaque(f, x)
		return ruleIf(!pads && (op != ir.OpTrunc || from != padded(to)), (*legalizer).convertWide)
	case op == ir.OpFPToSISat || op == ir.OpFPToUISat:
		return ruleIf(!l.isLegalSaturation(v), (*legalizer).saturate)
	case from == ir.BFloat:
		return ruleIf(to != ir.Float && l.target.SM < 90, (*legalizer).fromBFloat)
	case to == ir.BFloat:
		return ruleIf(l.target.SM < 80 || from != ir.Float && l.target.SM < 90, (*legalizer).toBFloat)
	}
	return nil
}

// narrowsPairs reports whether the conversion v of a vector can round two lanes at a time.
func (l *legalizer) narrowsPairs(v ir.Value) bool {
	return l.f.Op(v) == ir.OpFPTrunc && l.f.Type(l.f.Arg(v, 0)).Elem() == ir.Float && l.target.SM >= 80
}

// needsRoutine refuses an operation that only a library routine can do, and that was left.
func (l *legalizer) needsRoutine(v ir.Value) ir.Value {
	panic(l.refuse("%v from %v to %v is not supported", l.f.Op(v), l.f.Type(l.f.Arg(v, 0)), l.f.Type(v)))
}
