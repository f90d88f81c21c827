package nvptx

import "github.com/ptxc/ptxc/ir"

func (e *emitter) convert(v ir.Value) {
	f := e.f
	x := f.Arg(v, 0)
	from, to := f.Type(x), f.Type(v)
	switch op := f.Op(v); {
	case op == ir.OpBitcast:
		e.bitcast(v)
	case op == ir.OpFPTrunc && to.IsVector():
		e.narrowPair(v)
	case from.IsInt() && to.IsInt() && min(from.Bits(), to.Bits()) > 64:
		e.resizeLimbs(v)
	case from.IsVector() || !FitsRegister(from) || !FitsRegister(to):
		e.notLowered(v)
	case op == ir.OpAddrSpaceCast:
		e.castSpace(v)
	case from.IsFloat() || to.IsFloat():
		e.convertFloat(v)
	case e.bits(to) < e.bits(from) && e.raw(x).isImmediate(): // an immediate has no junk
		e.bind(v, e.resize(e.raw(x), e.bits(to), e.class(to), true))
	case e.bits(to) < e.bits(from) && e.class(to) == e.class(from) && !f.Op(x).IsArithmetic():
		e.bind(v, e.asBits(e.value(x)))
	case e.bits(to) < e.bits(from):
		o := e.value(x)
		e.bind(v, e.resize(o, o.class.bits(), e.class(to), false).known(0))
	default:
		e.bind(v, e.resize(e.value(x), e.bits(from), e.class(to), op == ir.OpSExt))
	}
}

// resizeLimbs converts between two widths that take the same number of limbs.
func (e *emitter) resizeLimbs(v ir.Value) {
	f, x := e.f, e.f.Arg(v, 0)
	if e.countRegisters(f.Type(x)) != e.countRegisters(f.Type(v)) {
		e.notLowered(v)
	}
	limbs := e.parts(x)
	last := len(limbs) - 1
	top := limbs[last].known(0)
	if f.Op(v) != ir.OpTrunc {
		top = e.extended(top, f.Type(x).Bits()%64, f.Op(v) == ir.OpSExt)
	}
	e.bind(v, limbs...)
	e.parts(v)[last] = top
}

func (e *emitter) convertFloat(v ir.Value) {
	f, op, x := e.f, e.f.Op(v), e.f.Arg(v, 0)
	from, to := f.Type(x), f.Type(v)
	switch {
	case from == ir.BFloat && to == ir.Float && !e.may(80, 71):
		e.emit(opcode{"shl.b32"}, e.define(v), e.resize(e.reg(x), 16, b32, false), immediate(b32, 16))
		return
	case from == ir.Float && to == ir.BFloat:
		e.require(v, "rounding to bfloat", 80, 70)
	case to == ir.BFloat || from == ir.BFloat && to != ir.Float:
		e.require(v, "this bfloat conversion", 90, 78)
	}

	flush := ""
	if from == ir.Float && to == ir.Double || from == ir.Double && to == ir.Float {
		flush = e.flush(v, ir.Float)
	}
	switch signed := op == ir.OpSIToFP || op == ir.OpFPToSI || op == ir.OpFPToSISat; {
	case from.IsInt():
		c := e.class(from)
		if c == pred {
			c = b32
		}
		source := e.inRegister(e.resize(e.value(x), from.Bits(), c, signed))
		e.emit(opcode{"cvt.rn", floatType(to), c.integer(signed)}, e.define(v), source)
	case to.IsInt():
		c := max(e.class(to), b16)
		result := e.temp(c, opcode{"cvt.rzi", e.flush(v, from), c.integer(signed), floatType(from)}, e.reg(x))
		e.bind(v, e.resize(result, c.bits(), e.class(to), false).known(0))
	case op == ir.OpFPTrunc:
		e.emit(opcode{"cvt.rn", flush, floatType(to), floatType(from)}, e.define(v), e.reg(x))
	default:
		e.emit(opcode{"cvt", flush, floatType(to), floatType(from)}, e.define(v), e.inRegister(e.floatInput(v, x)))
	}
}

// narrowPair rounds two floats into one register.
func (e *emitter) narrowPair(v ir.Value) {
	x := e.f.Arg(v, 0)
	if e.f.Type(x) != ir.Vector(2, ir.Float) {
		e.notLowered(v)
	}
	e.require(v, "rounding two floats at once", 80, 70)
	lanes := e.parts(x)
	e.emit(opcode{"cvt.rn", floatType(e.f.Type(v)), ".f32"}, e.define(v), e.inRegister(lanes[1]), e.inRegister(lanes[0]))
}

func (e *emitter) castSpace(v ir.Value) {
	f, x := e.f, e.f.Arg(v, 0)
	from, to := f.Type(x).Space(), f.Type(v).Space()
	if symbol, ok := e.byValSymbol(x); ok {
		e.bind(v, e.paramAddress(v, symbol, to))
		return
	}
	e.bind(v, e.inSpace(v, e.raw(x), from, to))
}

// inSpace converts the pointer o for v, through the generic space if neither side is in it.
func (e *emitter) inSpace(v ir.Value, o operand, from, to ir.Space) operand {
	if from == to {
		return o
	}
	return e.fromGeneric(v, e.toGeneric(v, o, from), to)
}

func (e *emitter) toGeneric(v ir.Value, o operand, from ir.Space) operand {
	if from == Generic {
		return o
	}
	c := e.class(ir.Ptr)
	wide := e.inRegister(e.resize(e.usable(o), o.class.bits(), c, false))
	return e.temp(c, opcode{"cvta", e.castableSpace(v, from), c.integer(false)}, wide)
}

func (e *emitter) fromGeneric(v ir.Value, o operand, to ir.Space) operand {
	if to == Generic {
		return o
	}
	o = e.temp(o.class, opcode{"cvta.to", e.castableSpace(v, to), o.class.integer(false)}, e.inRegister(o))
	return e.resize(o, o.class.bits(), e.class(ir.Pointer(to)), false)
}

func (e *emitter) castableSpace(v ir.Value, space ir.Space) string {
	if space == Param {
		e.require(v, "a generic pointer to a kernel parameter", 70, 77)
	}
	return e.space(v, space)
}

// space returns the name of an address space that v uses.
func (e *emitter) space(v ir.Value, space ir.Space) string {
	name, ok := stateSpace(space)
	if !ok {
		e.fail(v, "PTX cannot load from, store to or convert address space %d", space)
	}
	if space == SharedCluster {
		e.require(v, "cluster shared memory", 90, 78)
	}
	return name
}
