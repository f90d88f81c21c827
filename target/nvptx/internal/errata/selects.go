package errata

import (
	"slices"

	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// ptxas applies some instructions to both constants of a select that feeds them. The remedies here hide the select.

// floatOfBit hides a select of 0 and 1 from a conversion that reads it as a float. ptxas converts the integers
// instead, so that the least subnormal becomes 1.0. Seen in 13.0 and driver 580.
func (x *Fixer) floatOfBit(i int) {
	in, operands := x.at(i)
	if from := in.Opcode.LastWord(); len(operands) != 2 || from != ptx.F16 && from != ptx.BF16 && from != ptx.F32 {
		return
	}
	if a, b, ok := x.selectedConstants(operands[1]); ok && a|b == 1 {
		x.f.Replace(i, func() { x.f.Emit(in.Opcode, operands[0], x.hidden(operands[1])) })
	}
}

// misalignedConstant hides a select of offsets from a load of constant memory, if one of them is misaligned and so
// is never used. ptxas reads the table at both while it compiles. Driver 580 then crashes.
func (x *Fixer) misalignedConstant(i int) {
	in, operands := x.at(i)
	address, width := operands[len(operands)-1], in.Opcode.LastWord()
	if address.Kind != ptx.Register || !width.IsInteger() {
		return
	}
	size, sum := int64((len(operands)-1)*width.Bits()/8), x.defUse.Def(address.Reg())
	isMisaligned := func(offset ptx.Operand) bool {
		a, b, ok := x.selectedConstants(offset)
		return ok && (a-b)%size != 0
	}
	if sum.Opcode[0] == ptx.Add && slices.ContainsFunc(x.f.Operands(sum)[1:], isMisaligned) {
		x.f.Replace(i, func() {
			safe, base := slices.Clone(operands), address.Bare()
			base.N = 0
			safe[len(safe)-1] = x.hidden(base).At(address.N)
			x.f.Emit(in.Opcode, safe...)
		})
	}
}

// selectedConstants returns the choices of the select that o may come from, by way of copies and changes of width.
func (x *Fixer) selectedConstants(o ptx.Operand) (a, b int64, ok bool) {
	const maxSteps = 4
	for steps := 0; steps < maxSteps && o.Kind == ptx.Register; steps++ {
		def := x.defUse.Def(o.Reg())
		switch op, operands := def.Opcode, x.f.Operands(def); {
		case op[0] == ptx.Selp:
			return operands[1].N, operands[2].N, operands[1].IsImmediate() && operands[2].IsImmediate()
		case op[0] == ptx.Mov, op[0] == ptx.Cvt && op[1].IsInteger() && op[2].IsInteger():
			o = operands[len(operands)-1]
		default:
			return 0, 0, false
		}
	}
	return 0, 0, false
}

// hidden returns a copy of the register o whose origin ptxas cannot see: its bits are reversed twice.
func (x *Fixer) hidden(o ptx.Operand) ptx.Operand {
	f, c := x.f, o.Class
	if c == ptx.Reg16 {
		word := f.Compute(ptx.Reg32, opcode{ptx.Cvt, ptx.U32, ptx.U16}, o)
		return f.Compute(c, opcode{ptx.Cvt, ptx.U16, ptx.U32}, x.hidden(word))
	}
	reverse := opcode{ptx.Brev, c.Untyped()}
	return f.Compute(c, reverse, f.Compute(c, reverse, o))
}
