package legalize

import "github.com/ptxc/ptxc/ir"

// pairsFloats reports whether the target does op on the vector type t two floats at a time. Later GPUs accept those
// instructions too, but ptxas splits them there.
func (l *legalizer) pairsFloats(op ir.Op, t ir.Type) bool {
	if sm := l.target.SM; sm < 100 || sm > 103 || !t.IsVector() || t.Elem() != ir.Float || t.Len()%2 != 0 {
		return false
	}
	return op == ir.OpFAdd || op == ir.OpFSub || op == ir.OpFMul || op == ir.OpFMA || op == ir.OpFMulAdd
}

func (l *legalizer) floatPairRule(op ir.Op, t ir.Type) rule {
	if t.Len() > 2 {
		return (*legalizer).byFloatPair
	}
	return ruleIf(op == ir.OpFMulAdd, (*legalizer).expandFloat)
}

func (l *legalizer) byFloatPair(v ir.Value) ir.Value {
	t := l.f.Type(v)
	lanes := l.scratch(t.Len())
	for i, pair := range l.apply(v, ir.Vector(2, ir.Float), func(x ir.Value) []ir.Value { return l.groups(x, 2) }) {
		copy(lanes[2*i:], l.members(pair))
	}
	return l.build(t, lanes...)
}
