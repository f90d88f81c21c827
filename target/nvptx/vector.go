package nvptx

import "github.com/ptxc/ptxc/ir"

func (e *emitter) build(v ir.Value) {
	start := len(e.operands)
	e.appendMembers(v)
	e.bindFrom(v, start)
}

// pack puts two 16-bit lanes or four bytes in one register.
func (e *emitter) pack(lanes []operand) operand {
	width, word, constant := 32/len(lanes), int64(0), true
	for i, lane := range lanes {
		constant = constant && lane.isImmediate()
		word |= lane.n & (1<<width - 1) << (i * width)
	}
	if constant {
		return immediate(b32, int64(int32(word)))
	}
	if len(lanes) == 2 {
		return e.temp(b32, opcode{"mov.b32"}, e.inRegister(lanes[0]).first(), e.inRegister(lanes[1]).last())
	}
	const lowBytes, lowHalves = 0x3340, 0x5410
	for i, lane := range lanes {
		lanes[i] = e.resize(lane, 16, b32, false)
	}
	return e.permute(e.permute(lanes[0], lanes[1], lowBytes), e.permute(lanes[2], lanes[3], lowBytes), lowHalves)
}

func (e *emitter) extract(v ir.Value) {
	f, x := e.f, e.f.Arg(v, 0)
	t, parts := f.Type(x), e.parts(x)
	index := f.Index(v)
	if t.IsVector() {
		lane, constant := f.Uint(f.Arg(v, 1))
		if !constant {
			e.notLowered(v)
		}
		index = int(lane % uint64(t.Len())) // past the end, any lane will do
	}
	if part, _ := Parts(t); part.IsVector() {
		e.unpack(v, e.inRegister(parts[index/part.Len()]), part.Len(), index%part.Len())
		return
	}
	e.bind(v, parts[e.registersBefore(t, index):e.registersBefore(t, index+1)]...)
}

// unpack defines v as one lane of a register that holds count.
func (e *emitter) unpack(v ir.Value, word operand, count, lane int) {
	if count == 2 {
		halves := [...]operand{e.fresh(b16), e.fresh(b16)}
		e.emit(opcode{"mov.b32"}, halves[0].first(), halves[1].last(), word)
		e.bind(v, halves[lane])
		return
	}
	const zerosAbove, signsAbove, everyByte = 0x7770, 0x8880, 0x1111
	v, signed := e.widened(v)
	selector := zerosAbove + lane
	if signed {
		selector = signsAbove + everyByte*lane
	}
	word = e.permute(word, immediate(b32, 0), int64(selector))
	e.bind(v, e.resize(word, 32, e.class(e.f.Type(v)), false).known(extensionFor(signed)))
}

func (e *emitter) bitcast(v ir.Value) {
	f, x := e.f, e.f.Arg(v, 0)
	from, to := registerType(f.Type(x)), registerType(f.Type(v))
	fromBits, toBits := e.bits(from), e.bits(to)
	sources := e.parts(x)
	switch {
	case fromBits == toBits:
		e.bind(v, sources...)
	case fromBits == 2*toBits && toBits == e.class(to).bits() && toBits > 1:
		d := e.defineAll(v)
		for i, source := range sources {
			e.emit(opcode{"mov", source.class.untyped()}, d[2*i].first(), d[2*i+1].last(), e.inRegister(source))
		}
	case toBits == 2*fromBits && fromBits == e.class(from).bits() && fromBits > 1:
		for i, d := range e.defineAll(v) {
			e.emit(opcode{"mov", d.class.untyped()}, d, e.inRegister(sources[2*i]).first(), e.inRegister(sources[2*i+1]).last())
		}
	default:
		e.notLowered(v)
	}
}

// registerType returns the type of each register that holds a scalar or a vector.
func registerType(t ir.Type) ir.Type {
	for !FitsRegister(t) {
		t, _ = Parts(t)
	}
	return t
}
