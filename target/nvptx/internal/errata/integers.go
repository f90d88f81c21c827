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

// shortExtremum computes a 16-bit minimum or maximum with a constant in 32 bits, if the result may be compared with a
// constant. From sm_90 on ptxas uses the instruction for pairs, and answers that comparison from the wrong half.
// Seen in 13.0 and driver 580.
func (x *Fixer) shortExtremum(i int) {
	in, operands := x.at(i)
	typ := in.Opcode[1]
	if x.SM < 90 || typ != ptx.S16 && typ != ptx.U16 {
		return
	}
	if slices.ContainsFunc(operands, ptx.Operand.IsImmediate) && x.comparesShortWithConstant() {
		x.f.Replace(i, func() {
			x.inWord(opcode{in.Opcode[0], ptx.Reg32.Integer(typ == ptx.S16)}, operands[0], operands[1:]...)
		})
	}
}

func (x *Fixer) comparesShortWithConstant() bool {
	if !x.searched {
		x.searched = true
		x.comparesShorts = slices.ContainsFunc(x.f.Instrs, func(in ptx.Instr) bool {
			operands := x.f.Operands(&in)
			return in.Opcode[0] == ptx.Setp && operands[1].Class == ptx.Reg16 &&
				slices.ContainsFunc(operands, ptx.Operand.IsImmediate)
		})
	}
	return x.comparesShorts
}

// inWord applies a 32-bit operation to 16-bit sources, and cuts the result down to d.
func (x *Fixer) inWord(op opcode, d ptx.Operand, sources ...ptx.Operand) {
	f, signed := x.f, op[1] == ptx.S32 && op[0] != ptx.Neg
	words := append(make([]ptx.Operand, 0, 2), sources...)
	for i, source := range words {
		if source.Kind == ptx.Register {
			words[i] = f.Compute(ptx.Reg32, opcode{ptx.Cvt, ptx.Reg32.Integer(signed), ptx.Reg16.Integer(signed)}, source)
		}
	}
	f.Emit(opcode{ptx.Cvt, ptx.U16, ptx.U32}, d, f.Compute(ptx.Reg32, op, words...))
}

// selectOfUpperHalf takes the upper half of a word with a shift, where a select reads it. If mov splits the word and
// ptxas moves the select to the uniform registers, it may read the lower half. Seen in 13.0 and driver 580.
func (x *Fixer) selectOfUpperHalf(i int) {
	in, operands := x.at(i)
	if operands[0].Class != ptx.Reg16 {
		return
	}
	f, chosen := x.f, [4]ptx.Operand(operands)
	words := [...]ptx.Operand{x.wordOfUpperHalf(chosen[1]), x.wordOfUpperHalf(chosen[2])}
	if words == [2]ptx.Operand{} {
		return
	}
	f.Replace(i, func() {
		for j, word := range words {
			if word != (ptx.Operand{}) {
				upper := f.Compute(ptx.Reg32, opcode{ptx.Shr, ptx.U32}, word, ptx.Imm(ptx.Reg32, 16))
				chosen[1+j] = f.Compute(ptx.Reg16, opcode{ptx.Cvt, ptx.U16, ptx.U32}, upper)
			}
		}
		f.Emit(in.Opcode, chosen[:]...)
	})
}

// wordOfUpperHalf returns w if o is defined by mov.b32 {_, o}, w. Otherwise it returns the zero operand.
func (x *Fixer) wordOfUpperHalf(o ptx.Operand) (word ptx.Operand) {
	if o.Kind == ptx.Register {
		if def := x.defUse.Def(o.Reg()); def.Opcode == (opcode{ptx.Mov, ptx.B32}) && x.f.Operands(def)[1].ID == o.ID {
			return x.f.Operands(def)[2]
		}
	}
	return word
}
