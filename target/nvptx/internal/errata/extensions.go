package errata

import "github.com/ptxc/ptxc/target/nvptx/internal/ptx"

// shortIndex extends 8 or 16 bits to 64 in two steps. In one, ptxas takes an address p + zext(x + 1) for p + x + 1, as
// if nothing wrapped. Seen in 13.0 and driver 580.
func (x *Fixer) shortIndex(i int) {
	in, operands := x.at(i)
	if f, source := x.f, operands[1]; x.defUse.Def(source.Reg()).Opcode[0] != ptx.Ld {
		f.Replace(i, func() {
			word := f.Compute(ptx.Reg32, opcode{ptx.Cvt, ptx.U32, in.Opcode[2]}, source)
			f.Emit(opcode{ptx.Cvt, ptx.U64, ptx.U32}, operands[0], word)
		})
	}
}

// signedByte extends a byte to 16 bits by way of 32. ptxas drops cvt.s16.s8 if a caller has extended the byte to 32
// bits, and then takes the copies of the sign above bit 15 for zeros: the byte -3 does not equal -3.
// Seen in 13.0 and driver 580.
func (x *Fixer) signedByte(i int) {
	_, operands := x.at(i)
	x.f.Replace(i, func() { x.signExtend(operands[0], operands[1], ptx.S8) })
}

// signedParam extends a narrow argument or result of a call after loading it. If ld.param does that, ptxas again leaves
// copies of the sign above a 16-bit register, and converts a 32-bit one to a float as signed though cvt says unsigned.
// Seen in 13.0 and driver 580.
func (x *Fixer) signedParam(i int) {
	in, operands := x.at(i)
	typ := in.Opcode[2]
	if in.Opcode[1] != ptx.Param || typ != ptx.S8 && typ != ptx.S16 || operands[0].Class == ptx.Reg64 {
		return
	}
	if f, slot := x.f, operands[1]; !x.IsKernel || slot.Kind == ptx.ReturnedSymbol {
		f.Replace(i, func() {
			load := opcode{ptx.Ld, ptx.Param, ptx.Untyped(uint64(typ.Bits() / 8))}
			x.signExtend(operands[0], f.Compute(ptx.Reg16, load, slot), typ)
		})
	}
}

// signExtend fills the 16- or 32-bit register d from a source of the signed type from.
func (x *Fixer) signExtend(d, source ptx.Operand, from ptx.Word) {
	f, extend := x.f, opcode{ptx.Cvt, ptx.S32, from}
	if d.Class == ptx.Reg32 {
		f.Emit(extend, d, source)
	} else {
		f.Emit(opcode{ptx.Cvt, ptx.U16, ptx.U32}, d, f.Compute(ptx.Reg32, extend, source))
	}
}
