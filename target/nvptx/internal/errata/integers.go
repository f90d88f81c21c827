package errata

import (
	"slices"

	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

type opcode = ptx.Opcode

// wrappingAbs does without abs where the operand may be the least integer, whose absolute value is negative. ptxas
// takes the result of abs.s32 and abs.s64 to be never negative, and extends that of abs.s16 for -32768 to +32768.
// Seen in 13.0 and driver 580.
func (x *Fixer) wrappingAbs(i int) {
	in, operands := x.at(i)
	if in.Flags&ptx.MayWrap == 0 {
		return
	}
	f, d, source := x.f, operands[0], operands[1]
	c, zero := d.Class, ptx.Imm(d.Class, 0)
	const firstWithoutSad = 120 // where sad takes three instructions
	f.Replace(i, func() {
		switch {
		case c == ptx.Reg16:
			x.inWord(opcode{ptx.Abs, ptx.S32}, d, source)
		case c == ptx.Reg32 && x.SM < firstWithoutSad:
			f.Emit(opcode{ptx.Sad, ptx.S32}, d, source, zero, zero)
		case c == ptx.Reg32:
			f.Emit(opcode{ptx.Max, ptx.S32}, d, source, f.Compute(c, opcode{ptx.Neg, ptx.S32}, source))
		default:
			isNegative := f.Compute(ptx.RegPred, opcode{ptx.Setp, ptx.Lt, ptx.S64}, source, zero)
			f.Emit(opcode{ptx.Selp, ptx.B64}, d, f.Compute(c, opcode{ptx.Neg, ptx.S64}, source), source, isNegative)
		}
	})
}

// shortNegation computes 0 - x in 32 bits. In 16, ptxas extends the result for -32768 to +32768.
// Seen in 13.0 and driver 580.
func (x *Fixer) shortNegation(i int) {
	if in, operands := x.at(i); in.Flags&ptx.MayWrap != 0 && operands[0].Class == ptx.Reg16 {
		x.f.Replace(i, func() { x.inWord(opcode{ptx.Neg, ptx.S32}, operands[0], operands[2]) })
	}
}

// inWord applies the 32-bit abs or neg to a 16-bit source, and cuts the result down to d.
func (x *Fixer) inWord(op opcode, d, source ptx.Operand) {
	f, signed := x.f, op[0] == ptx.Abs
	if source.Kind == ptx.Register {
		source = f.Compute(ptx.Reg32, opcode{ptx.Cvt, ptx.Reg32.Integer(signed), ptx.Reg16.Integer(signed)}, source)
	}
	f.Emit(opcode{ptx.Cvt, ptx.U16, ptx.U32}, d, f.Compute(ptx.Reg32, op, source))
}

// shortIndex extends 8 or 16 bits to 64 in two steps. In one, ptxas takes an address p + zext(x + 1) for p + x + 1, as
// if nothing wrapped. Seen in 13.0 and driver 580.
func (x *Fixer) shortIndex(i int) {
	in, operands := x.at(i)
	if op := in.Opcode; op[1] != ptx.U64 || op[2] != ptx.U8 && op[2] != ptx.U16 {
		return
	}
	if f, source := x.f, operands[1]; x.defUse.Def(source.Reg()).Opcode[0] != ptx.Ld {
		f.Replace(i, func() {
			word := f.Compute(ptx.Reg32, opcode{ptx.Cvt, ptx.U32, in.Opcode[2]}, source)
			f.Emit(opcode{ptx.Cvt, ptx.U64, ptx.U32}, operands[0], word)
		})
	}
}

// signedByteParam reads a signed byte that a call passes or returns through 32 bits. After ld.param.s8 into 16 bits,
// ptxas leaves copies of the sign above those, and then takes them for zeros: the byte -3 does not equal -3.
// Seen in 13.0 and driver 580.
func (x *Fixer) signedByteParam(i int) {
	in, operands := x.at(i)
	if in.Opcode != (opcode{ptx.Ld, ptx.Param, ptx.S8}) || operands[0].Class != ptx.Reg16 {
		return
	}
	if f, slot := x.f, operands[1]; !x.IsKernel || slot.Kind == ptx.ReturnedSymbol {
		f.Replace(i, func() { f.Emit(opcode{ptx.Cvt, ptx.U16, ptx.U32}, operands[0], f.Compute(ptx.Reg32, in.Opcode, slot)) })
	}
}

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
