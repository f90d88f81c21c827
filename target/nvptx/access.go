package nvptx

import (
	"math/bits"

	"github.com/ptxc/ptxc/ir"
)

var memoryTypes = [...][2]string{{".b8", ".s8"}, {".b16", ".s16"}, {".b32", ".s32"}, {".b64", ".s64"}}

// memoryType names an access of size bytes. A load into a wider register extends as signed says.
func memoryType(size uint64, signed bool) string {
	if signed {
		return memoryTypes[bits.TrailingZeros64(size)][1]
	}
	return memoryTypes[bits.TrailingZeros64(size)][0]
}

var vectorSuffixes = [...]string{2: ".v2", 4: ".v4", 8: ".v8"}

func (e *emitter) offsetPointer(v ir.Value) {
	f := e.f
	e.mustFit(v, f.Type(v))
	base, offset := e.raw(f.Arg(v, 0)), e.value(f.Arg(v, 1))
	if sum := base.n + offset.n; base.isSymbol() && offset.isImmediate() && sum == int64(int32(sum)) {
		base.n = sum
		e.bind(v, base)
		return
	}
	e.emit(opcode{"add", base.class.integer(true)}, e.define(v), e.usable(base), offset)
}

// address returns the memory operand for ptr, whose constant offset was planned to be folded.
func (e *emitter) address(ptr ir.Value) operand {
	base, offset := e.splitAddress(ptr)
	return e.addressAt(base, offset)
}

func (e *emitter) addressAt(ptr ir.Value, offset int64) operand {
	o := e.raw(ptr)
	sum := o.n + offset
	// The name of a function, unlike that of a variable, is no address in brackets.
	if o.isImmediate() || sum != int64(int32(sum)) || o.isSymbol() && e.f.Type(ptr).Space() == Generic {
		o = e.inRegister(o)
	}
	return o.at(offset)
}

// accessShape returns the size of each register's share of a load or store of type t, and how many there are.
func (e *emitter) accessShape(v ir.Value, t ir.Type) (size uint64, count int) {
	if t.IsAggregate() {
		e.notLowered(v)
	}
	part, count := Parts(t)
	width := e.bits(part)
	if width < 8 || width > 64 || width&(width-1) != 0 || count > 8 || count&(count-1) != 0 || e.f.Align(v) < uint64(count*width/8) {
		panic("an access to " + t.String() + " was not lowered")
	}
	if count*width > 128 {
		e.require(v, "a 256-bit access", 100, 88)
	}
	return uint64(width / 8), count
}

func (e *emitter) load(v ir.Value) {
	f, t := e.f, e.f.Type(v)
	ptr := f.Arg(v, 0)
	space := f.Type(ptr).Space()
	address := e.address(ptr)
	order := e.orderAccess(v, space)
	if t.Bits() == 128 && order.atomic {
		e.accessQuadword(v, opcode{"ld", order.semantics, order.scope, e.space(v, space), ".b128"}, address)
		return
	}
	size, count := e.accessShape(v, t)
	name := opcode{"ld", order.semantics, order.scope, e.space(v, space), "", vectorSuffixes[count], memoryType(size, false)}
	if space == Global && f.Flags(v).Has(ir.Invariant) && f.IsPlain(v) {
		name[4] = ".nc"
	}
	if count == 1 {
		d, signed := e.loadTarget(v)
		name[6] = memoryType(size, signed)
		e.emit(name, d, address)
	} else {
		var buf [9]operand
		e.emit(name, append(braced(append(buf[:0], e.defineAll(v)...)), address)...)
	}
	e.write(order.after)
}

// loadTarget defines the register that the load of v fills, which is that of its extension if one was planned.
func (e *emitter) loadTarget(v ir.Value) (d operand, signed bool) {
	v, signed = e.widened(v)
	return e.defineKnown(v, extensionFor(signed)), signed
}

// widened returns the value that reading v defines, which may be its extension, and how to fill the bits above v.
func (e *emitter) widened(v ir.Value) (_ ir.Value, signed bool) {
	if extension := e.plans[v].with; extension != ir.None {
		return extension, e.f.Op(extension) == ir.OpSExt
	}
	return v, e.plans[v].wantsSign && e.f.Type(v) == ir.I8
}

func (e *emitter) store(v ir.Value) {
	f := e.f
	ptr, x := f.Arg(v, 0), f.Arg(v, 1)
	space := f.Type(ptr).Space()
	if space == Const || space == Param {
		e.fail(v, "PTX cannot store to constant memory or to a kernel parameter")
	}
	address := e.address(ptr)
	order := e.orderAccess(v, space)
	if f.Type(x).Bits() == 128 && order.atomic {
		e.accessQuadword(v, opcode{"st", order.semantics, order.scope, e.space(v, space), ".b128"}, address)
		return
	}
	size, count := e.accessShape(v, f.Type(x))
	var buf [9]operand
	operands := append(buf[:0], address)
	for _, part := range e.parts(x) {
		operands = append(operands, e.usable(part))
	}
	braced(operands[1:])
	e.emit(opcode{"st", order.semantics, order.scope, e.space(v, space), vectorSuffixes[count], memoryType(size, false)}, operands...)
}
