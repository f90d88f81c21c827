package nvptx

import (
	"math/big"

	"github.com/ptxc/ptxc/ir"
)

// span locates the operands of a value. The zero span means that it has none yet.
type span struct{ start, end uint32 }

func (e *emitter) bits(t ir.Type) int    { return e.layout.Bits(t) }
func (e *emitter) class(t ir.Type) class { return classFor(e.bits(t)) }

func (e *emitter) fresh(c class) operand {
	e.registers[c]++
	return operand{class: c, id: e.registers[c]}
}

// bind makes operands stand for v. That is all the code that most casts and extractions need.
func (e *emitter) bind(v ir.Value, operands ...operand) {
	start := len(e.operands)
	e.operands = append(e.operands, operands...)
	e.bindFrom(v, start)
}

func (e *emitter) bindFrom(v ir.Value, start int) {
	e.spans[v] = span{uint32(start), uint32(len(e.operands))}
}

// define returns a new register for v, which must fit one.
func (e *emitter) define(v ir.Value) operand { return e.defineKnown(v, 0) }

func (e *emitter) defineKnown(v ir.Value, ext extension) operand {
	d := e.fresh(e.class(e.f.Type(v))).known(ext)
	e.bind(v, d)
	return d
}

// defineAll returns new registers for v, of any type.
func (e *emitter) defineAll(v ir.Value) []operand {
	start := len(e.operands)
	e.appendFresh(e.f.Type(v))
	e.bindFrom(v, start)
	return e.parts(v)
}

func (e *emitter) appendFresh(t ir.Type) {
	eachRegister(t, func(part ir.Type) { e.operands = append(e.operands, e.fresh(e.class(part))) })
}

// eachRegister visits the type of each register that holds a value of type t.
func eachRegister(t ir.Type, visit func(ir.Type)) {
	switch {
	case FitsRegister(t):
		visit(t)
	case t.IsAggregate():
		for i := range t.Len() {
			eachRegister(t.Member(i), visit)
		}
	case t.IsSized():
		part, count := Parts(t)
		for range count {
			eachRegister(part, visit)
		}
	}
}

func (e *emitter) countRegisters(t ir.Type) int {
	switch {
	case FitsRegister(t):
		return 1
	case t.IsAggregate():
		return e.registersBefore(t, t.Len())
	}
	part, count := Parts(t)
	return count * e.countRegisters(part)
}

// registersBefore counts the registers of the members of t ahead of member i.
func (e *emitter) registersBefore(t ir.Type, i int) int {
	if t.Kind() != ir.StructKind {
		return i * e.countRegisters(t.Elem())
	}
	starts, known := e.fieldStarts[t]
	if !known {
		starts = make([]int, t.Len()+1)
		for field, member := range t.Fields() {
			starts[field+1] = starts[field] + e.countRegisters(member)
		}
		if e.fieldStarts == nil {
			e.fieldStarts = map[ir.Type][]int{}
		}
		e.fieldStarts[t] = starts
	}
	return starts[i]
}

// parts returns the operands of v, one for each register. The caller must not change them.
func (e *emitter) parts(v ir.Value) []operand {
	if e.spans[v] == (span{}) {
		start := len(e.operands)
		e.appendConstant(v)
		e.bindFrom(v, start)
	}
	s := e.spans[v]
	return e.operands[s.start:s.end:s.end]
}

// raw returns the one operand of v, which may be a symbol.
func (e *emitter) raw(v ir.Value) operand { return e.parts(v)[0] }

// value returns v as a register or an immediate.
func (e *emitter) value(v ir.Value) operand { return e.usable(e.raw(v)).as(e.f.Type(v)) }

// reg returns v in a register.
func (e *emitter) reg(v ir.Value) operand { return e.inRegister(e.raw(v).as(e.f.Type(v))) }

// usable moves o to a register unless arithmetic can name it.
func (e *emitter) usable(o operand) operand {
	if o.isSymbol() || o.class == pred {
		return e.inRegister(o)
	}
	return o
}

func (e *emitter) inRegister(o operand) operand {
	if o.kind == register {
		return o
	}
	d := e.fresh(o.class)
	e.move(d, o)
	return d.known(o.ext)
}

func (e *emitter) move(d, o operand) {
	if o.isSymbol() && o.n != 0 {
		base := o
		base.n = 0
		e.emit(opcode{"add", d.class.integer(true)}, d, e.inRegister(base), immediate(d.class, o.n))
		return
	}
	typ := d.class.untyped()
	if o.kind == paramSymbol { // which may be an image, whose handle ptxas moves only as a number
		typ = d.class.integer(false)
	}
	e.emit(opcode{"mov", typ}, d, o)
}

// temp writes an instruction whose result is a new register.
func (e *emitter) temp(c class, name opcode, sources ...operand) operand {
	var buf [4]operand
	d := e.fresh(c)
	e.emit(name, append(append(buf[:0], d), sources...)...)
	return d
}

func (e *emitter) appendConstant(v ir.Value) {
	f := e.f
	switch t, op := f.Type(v), f.Op(v); {
	case op == ir.OpGlobal:
		e.operands = append(e.operands, e.symbolOf(v))
	case op == ir.OpUndef || op == ir.OpZero:
		kind := integer
		if op == ir.OpUndef {
			kind = undefined
		}
		eachRegister(t, func(part ir.Type) { e.operands = append(e.operands, operand{kind: kind, class: e.class(part)}) })
	case op == ir.OpConst && t.Bits() <= 64:
		n, _ := f.Int(v)
		e.operands = append(e.operands, immediate(e.class(t), n))
	case op == ir.OpConst:
		e.appendLimbs(f.Big(v), t)
	case op == ir.OpAggregate:
		e.appendMembers(v)
	default:
		panic("the " + op.String() + " of type " + t.String() + " has no register")
	}
}

// symbolOf returns the name of the global whose address v is.
func (e *emitter) symbolOf(v ir.Value) operand {
	return operand{kind: globalSymbol, class: e.class(e.f.Type(v)), id: uint32(e.f.Global(v).Index())}
}

func (e *emitter) appendLimbs(n *big.Int, t ir.Type) {
	_, count := Parts(t)
	for range count {
		e.operands = append(e.operands, immediate(b64, int64(n.Uint64())))
		n.Rsh(n, 64)
	}
}

// appendMembers appends the operands of a vector or an aggregate whose members are the operands of v.
func (e *emitter) appendMembers(v ir.Value) {
	members := e.f.Args(v)
	if part, _ := Parts(e.f.Type(v)); part.IsVector() {
		for ; len(members) > 0; members = members[part.Len():] {
			var lanes [4]operand
			for i, lane := range members[:part.Len()] {
				lanes[i] = e.scalar(lane)
			}
			e.operands = append(e.operands, e.pack(lanes[:part.Len()]))
		}
		return
	}
	for _, member := range members {
		if s := e.spans[member]; s != (span{}) {
			e.operands = append(e.operands, e.operands[s.start:s.end]...)
		} else {
			e.appendConstant(member)
		}
	}
}

// scalar is raw without any lasting effect on the list of operands.
func (e *emitter) scalar(v ir.Value) operand {
	if s := e.spans[v]; s != (span{}) {
		return e.operands[s.start]
	}
	e.appendConstant(v)
	last := len(e.operands) - 1
	o := e.operands[last]
	e.operands = e.operands[:last]
	return o
}
