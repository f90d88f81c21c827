package bitcode

import (
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// instruction adds what the current record stands for, and returns its result.
func (d *decoder) instruction() slot {
	switch d.r.code {
	case instCall:
		return d.call()
	case instInvoke:
		return d.invoke()
	case instPhi:
		return d.phi()
	case instCast:
		return d.cast()
	case instSelect:
		then := d.slot()
		otherwise := d.operandOfType(d.f.Type(then.value))
		v := d.b.Select(d.operand(), then.value, otherwise)
		return slot{d.flagged(v, floatFlags(d.r.optional())), then.pointee}
	case instFreeze:
		x := d.slot()
		return slot{d.b.Unary(ir.OpFreeze, x.value), x.pointee}
	case instAlloca:
		return d.alloca()
	case instLoad, instAtomicLoad:
		return d.loadValue()
	case instVAArg:
		list, typeID := d.operandOfType(d.typ(d.r.next())), d.r.next()
		return slot{d.b.Op(ir.OpVAArg, d.typ(typeID), 0, list), d.pointee(typeID)}
	}
	return slot{value: d.plainInstruction()}
}

// plainInstruction adds an instruction whose record does not say what its result points to.
func (d *decoder) plainInstruction() ir.Value {
	switch d.r.code {
	case instBinary:
		x, y := d.twoOperands()
		op := binaryOp(d.r.next(), d.f.Type(x))
		return d.b.Op(op, d.f.Type(x), binaryFlags(op, d.r.optional()), x, y)
	case instUnary:
		x := d.operand()
		d.r.next() // the operator, of which there is one
		return d.b.Op(ir.OpFNeg, d.f.Type(x), floatFlags(d.r.optional()), x)
	case instCompare, instOldCompare:
		x, y := d.twoOperands()
		p := predicate(d.r.next())
		return d.flagged(d.b.Cmp(p, x, y), build.When(p.IsFloat(), floatFlags(d.r.optional())))
	case instGEP:
		return d.gep()
	case instExtractElement, instInsertElement:
		return d.laneInstruction()
	case instShuffle:
		x, y := d.twoOperands()
		return must(build.Shuffle(d.b, x, y, d.operand()))
	case instExtractValue:
		x := d.operand()
		return must(build.ExtractValue(d.b, x, d.r.operands))
	case instInsertValue:
		x, member := d.operand(), d.operand()
		return must(build.InsertValue(d.b, x, member, d.r.operands))
	case instStore, instAtomicStore:
		return d.store()
	case instCmpXchg:
		return d.cmpXchg()
	case instAtomicRMW, instOldAtomicRMW:
		return d.atomicRMW()
	case instFence:
		return d.b.Memory(ir.OpFence, ir.Void, d.atomically(ir.Access{}), 0)
	case instBr:
		return d.branch()
	case instSwitch:
		return d.multiwayBranch()
	case instRet:
		return d.ret()
	case instUnreachable, instResume:
		return d.b.Op(ir.OpUnreachable, ir.Void, 0)
	case instLandingPad:
		return build.LandingPad(d.b, d.typ(d.r.next()))
	}
	panic(unsupported(d.r.code))
}

func unsupported(code uint64) fault {
	switch {
	case code == instIndirectBr:
		return "indirectbr is not supported on a GPU"
	case code == instCallBr:
		return "callbr is not supported on a GPU"
	case instCleanupRet <= code && code <= instCatchSwitch:
		return "exception handling with funclets is not supported on a GPU"
	}
	return refuse("an instruction has the unknown code %d: the bitcode is damaged, or not of LLVM 3.8 to 22", code)
}

func (d *decoder) flagged(v ir.Value, flags ir.Flags) ir.Value {
	d.f.SetFlags(v, flags)
	return v
}

// twoOperands takes two operands of one type.
func (d *decoder) twoOperands() (x, y ir.Value) {
	x = d.operand()
	return x, d.operandOfType(d.f.Type(x))
}

func (d *decoder) cast() slot {
	x, typeID, op := d.operand(), d.r.next(), castOp(d.r.next())
	return slot{build.Convert(d.b, op, castFlags(op, d.r.optional()), x, d.typ(typeID)), d.pointee(typeID)}
}

func (d *decoder) gep() ir.Value {
	flags, elem := gepFlags(d.r.next()), d.typ(d.r.next())
	d.args = append(d.args[:0], d.operand())
	for len(d.r.operands) > 0 {
		d.args = append(d.args, d.operand())
	}
	return must(build.GEP(d.b, elem, flags, d.args))
}

func (d *decoder) laneInstruction() ir.Value {
	x := d.operand()
	t := d.f.Type(x)
	if d.r.code == instExtractElement {
		return d.b.Op(ir.OpExtractElement, t.Scalar(), 0, x, d.operand())
	}
	return d.b.Op(ir.OpInsertElement, t, 0, x, d.operandOfType(t.Scalar()), d.operand())
}
