package errata

import (
	"slices"

	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// narrowStore copies a register that may hold the result of a float instruction, ahead of a store that is narrower
// than the register. Without the copy ptxas stores the float's value, rounded to an integer, and not its low bits.
// Seen in 13.0 and driver 580.
func (x *Fixer) narrowStore(i int) {
	in, operands := x.at(i)
	width := in.Opcode.LastWord()
	isAtRisk := func(o ptx.Operand) bool {
		return o.Kind == ptx.Register && o.Class.Bits() > width.Bits() && x.mayHoldFloat(o)
	}
	if !width.IsInteger() || !slices.ContainsFunc(operands[1:], isAtRisk) {
		return
	}
	f := x.f
	f.Replace(i, func() {
		safe := append(make([]ptx.Operand, 0, 9), operands...)
		for j, o := range safe {
			if j > 0 && isAtRisk(o) {
				safe[j] = f.Compute(o.Class, opcode{ptx.Mov, o.Class.Untyped()}, o.Bare()).With(o.Marks)
			}
		}
		f.Emit(in.Opcode, safe...)
	})
}

// mayHoldFloat reports whether ptxas may trace the register o back to a float instruction.
func (x *Fixer) mayHoldFloat(o ptx.Operand) bool {
	def := x.defUse.Def(o.Reg())
	switch op := def.Opcode; op[0] {
	case ptx.Cvt:
		return !op[1].IsInteger() && !op[2].IsInteger()
	case ptx.Ld: // from a store to the same place
		return op.LastWord().Bits() == o.Class.Bits()
	case ptx.Selp:
		choices := x.f.Operands(def)[1:3]
		return !choices[0].IsImmediate() || !choices[1].IsImmediate()
	case ptx.Mov:
		return x.f.Operands(def)[0].Marks&ptx.OpensVector != 0
	default:
		return !op.LastWord().IsInteger()
	}
}
