package nvptx

import "github.com/ptxc/ptxc/ir"

// extended returns the integer o of the given width without junk above its top bit.
func (e *emitter) extended(o operand, bits int, signed bool) operand {
	c, want := o.class, extensionFor(signed)
	spare := c.bits() - bits
	switch {
	case o.isImmediate() && signed:
		return immediate(c, o.n<<(64-bits)>>(64-bits))
	case o.isImmediate():
		return immediate(c, o.n&(1<<bits-1))
	case spare == 0 || o.ext&want != 0:
		return o
	case !signed:
		o = e.temp(c, opcode{"and", c.untyped()}, o, immediate(c, 1<<bits-1))
	case bits == 8:
		o = e.temp(c, opcode{"cvt.s16.s8"}, o)
	default:
		o = e.temp(c, opcode{"shl", c.untyped()}, o, immediate(b32, int64(spare)))
		o = e.temp(c, opcode{"shr", c.integer(true)}, o, immediate(b32, int64(spare)))
	}
	return o.known(want)
}

// exact returns the integer v without junk.
func (e *emitter) exact(v ir.Value, signed bool) operand {
	return e.extended(e.value(v), e.bits(e.f.Type(v)), signed)
}

// resize extends the integer o of the given width to fill a register of class to, or cuts it down to one.
func (e *emitter) resize(o operand, bits int, to class, signed bool) operand {
	switch {
	case to == pred:
		return e.lowBit(o)
	case o.isImmediate():
		o = e.extended(o, bits, signed)
		return e.extended(immediate(to, o.n), to.bits(), true)
	case o.class == pred && signed:
		o = e.temp(to, opcode{"selp", to.untyped()}, immediate(to, -1), immediate(to, 0), o)
	case o.class == pred:
		o = e.temp(to, opcode{"selp", to.untyped()}, immediate(to, 1), immediate(to, 0), o)
	case o.class == b16 && to == b64 && !signed && o.ext&zeroExtended == 0:
		// In one step, ptxas would take an address p + zext(x + 1) for p + x + 1, as if nothing wrapped.
		return e.resize(e.resize(o, bits, b32, false), 32, to, false)
	case bits == 8 && to != b16 && o.ext&extensionFor(signed) == 0:
		from := ".u8"
		if signed {
			from = ".s8"
		}
		o = e.temp(to, opcode{"cvt", to.integer(signed), from}, o)
	case bits > to.bits():
		return e.temp(to, opcode{"cvt", to.integer(false), o.class.integer(false)}, o)
	case o.class == to:
		o = e.extended(o, bits, signed)
	default:
		o = e.temp(to, opcode{"cvt", to.integer(signed), o.class.integer(signed)}, e.extended(o, bits, signed))
	}
	return o.known(extensionFor(signed))
}

func (e *emitter) lowBit(o operand) operand {
	c := o.class
	switch {
	case c == pred:
		return o
	case o.isImmediate():
		return immediate(pred, -(o.n & 1))
	}
	bit := e.temp(c, opcode{"and", c.untyped()}, o, immediate(c, 1))
	return e.temp(pred, opcode{"setp.ne", c.untyped()}, bit, immediate(c, 0))
}

// intOps are the operations that differ only in name and in how they read a narrow operand.
var intOps = [...]struct {
	name          string
	signed, exact bool // exact: junk in the operands would change the result
}{
	ir.OpAdd:    {"add", true, false},
	ir.OpSub:    {"sub", true, false},
	ir.OpMul:    {"mul.lo", true, false},
	ir.OpUDiv:   {"div", false, true},
	ir.OpSDiv:   {"div", true, true},
	ir.OpURem:   {"rem", false, true},
	ir.OpSRem:   {"rem", true, true},
	ir.OpAbs:    {"abs", true, true},
	ir.OpSMin:   {"min", true, true},
	ir.OpSMax:   {"max", true, true},
	ir.OpUMin:   {"min", false, true},
	ir.OpUMax:   {"max", false, true},
	ir.OpSMulHi: {"mul.hi", true, true},
	ir.OpUMulHi: {"mul.hi", false, true},
}

func (e *emitter) intOperation(v ir.Value) {
	f, t := e.f, e.f.Type(v)
	if int(f.Op(v)) >= len(intOps) || intOps[f.Op(v)].name == "" || t == ir.I1 || !FitsRegister(t) {
		e.notLowered(v)
	}
	if e.plans[v].wide != ir.OpInvalid {
		e.wideProduct(v)
		return
	}
	if f.Op(v) == ir.OpMul && t == ir.I64 && e.isHot(v) && e.raw(f.Arg(v, 1)).kind == register {
		e.multiplyHalves(v)
		return
	}
	if t == ir.I16 && (f.Op(v) == ir.OpAbs || f.Op(v) == ir.OpSub && f.IsZero(f.Arg(v, 0)) && !f.Flags(v).Has(ir.NSW)) {
		e.negateShort(v)
		return
	}
	if f.Op(v) == ir.OpAbs && (t == ir.I32 || t == ir.I64) && !f.Flags(v).Has(ir.NSW) {
		e.wrappingAbs(v)
		return
	}
	row := &intOps[f.Op(v)]
	name := opcode{row.name, e.class(t.Scalar()).integer(row.signed)}
	var sources [2]operand
	for i, arg := range f.Args(v) {
		switch {
		case t.IsVector():
			e.require(v, "arithmetic on pairs of i16", 90, 80)
			sources[i], name[2] = e.reg(arg), "x2"
		case row.exact:
			sources[i] = e.exact(arg, row.signed)
		default:
			sources[i] = e.value(arg)
		}
	}
	e.bind(v, e.temp(e.class(t), name, sources[:f.NumArgs(v)]...))
}

// negateShort writes abs or 0 - x in 32 bits. In 16, ptxas extends the result for -32768 to +32768.
func (e *emitter) negateShort(v ir.Value) {
	f, name := e.f, "neg.s32"
	if f.Op(v) == ir.OpAbs {
		name = "abs.s32"
	}
	x := e.resize(e.value(f.Arg(v, f.NumArgs(v)-1)), 16, b32, f.Op(v) == ir.OpAbs)
	e.bind(v, e.resize(e.temp(b32, opcode{name}, x), 32, b16, false))
}

// wrappingAbs does without abs, whose result ptxas takes to be never negative. That of the least integer is.
func (e *emitter) wrappingAbs(v ir.Value) {
	x := e.reg(e.f.Arg(v, 0))
	if x.class == b32 {
		e.emit(opcode{"sad.s32"}, e.define(v), x, immediate(b32, 0), immediate(b32, 0))
		return
	}
	isNegative := e.temp(pred, opcode{"setp.lt.s64"}, x, immediate(b64, 0))
	e.emit(opcode{"selp.b64"}, e.define(v), e.temp(b64, opcode{"neg.s64"}, x), x, isNegative)
}

// asBits copies o, which may hold the result of a float instruction, ahead of a store that is narrower than the
// register. Without the copy ptxas stores the float's value, rounded to an integer, and not its low bits.
func (e *emitter) asBits(o operand) operand {
	return e.temp(o.class, opcode{"mov", o.class.untyped()}, o)
}

func (e *emitter) wideProduct(v ir.Value) {
	f, signed := e.f, e.plans[v].wide == ir.OpSExt
	x := e.reg(f.Arg(f.Arg(v, 0), 0))
	factor, constant := e.constantFactor(v)
	y := immediate(x.class, factor)
	if !constant {
		y = e.value(f.Arg(f.Arg(v, 1), 0))
	}
	e.emit(opcode{"mul.wide", x.class.integer(signed)}, e.define(v), x, y)
}

func (e *emitter) isHot(v ir.Value) bool {
	return e.unit.Level > 0 && e.loops.Depth(e.f.BlockOf(v)) > 0
}

// multiplyHalves gives a 64-bit product in three instructions, where ptxas takes four, and a square with two multiplications.
func (e *emitter) multiplyHalves(v ir.Value) {
	halves := func(o operand) (low, high operand) {
		low, high = e.fresh(b32), e.fresh(b32)
		e.emit(opcode{"mov.b64"}, low.first(), high.last(), o)
		return low, high
	}
	x, y := e.f.Arg(v, 0), e.f.Arg(v, 1)
	xLow, xHigh := halves(e.reg(x))
	yLow, yHigh := xLow, xHigh
	if x != y {
		yLow, yHigh = halves(e.reg(y))
	}
	low, high := halves(e.temp(b64, opcode{"mul.wide.u32"}, xLow, yLow))
	if x == y {
		yHigh = e.shifted(xHigh, 1)
	} else {
		high = e.temp(b32, opcode{"mad.lo.s32"}, xHigh, yLow, high)
	}
	high = e.temp(b32, opcode{"mad.lo.s32"}, xLow, yHigh, high)
	e.emit(opcode{"mov.b64"}, e.define(v), low.first(), high.last())
}

func (e *emitter) addOrSub(v ir.Value) {
	f := e.f
	if f.Type(v).Bits() <= 64 {
		e.intOperation(v)
		return
	}
	x, y, d := e.parts(f.Arg(v, 0)), e.parts(f.Arg(v, 1)), e.defineAll(v)
	for i := range d {
		name := opcode{intOps[f.Op(v)].name, "c", ".cc", ".s64"}
		if i == 0 {
			name[1] = ""
		}
		if i == len(d)-1 {
			name[2] = ""
		}
		e.emit(name, d[i], e.usable(x[i]), e.usable(y[i]))
	}
}

func (e *emitter) logic(v ir.Value) {
	f, op := e.f, e.f.Op(v)
	e.mustFit(v, f.Type(v))
	if high := e.plans[v].with; high != ir.None {
		low := f.Arg(v, 0) ^ f.Arg(v, 1) ^ high // the other one
		e.emit(opcode{"mov.b64"}, e.define(v), e.reg(f.Arg(low, 0)).first(), e.reg(f.Arg(f.Arg(high, 0), 0)).last())
		return
	}
	x, y := e.value(f.Arg(v, 0)), e.raw(f.Arg(v, 1))
	if op == ir.OpXor && y.isImmediate() && y.n == -1 {
		e.emit(opcode{"not", x.class.untyped()}, e.define(v), e.inRegister(x))
		return
	}
	if y.isImmediate() && y.n >= 0 {
		y.ext = zeroExtended
	}
	ext := x.ext & y.ext
	if op == ir.OpAnd {
		ext |= (x.ext | y.ext) & zeroExtended
	}
	e.emit(opcode{op.String(), x.class.untyped()}, e.defineKnown(v, ext), x, e.usable(y))
}

// shiftAmount returns an amount as the 32 bits that every shift takes.
func (e *emitter) shiftAmount(v ir.Value) operand {
	return e.resize(e.value(v), e.bits(e.f.Type(v)), b32, false)
}

func (e *emitter) shift(v ir.Value) {
	f, t := e.f, e.f.Type(v)
	if !t.IsInt() || t == ir.I1 || !FitsRegister(t) {
		e.notLowered(v)
	}
	switch x, c := f.Arg(v, 0), e.class(t); {
	case e.plans[v].wide != ir.OpInvalid:
		e.wideProduct(v)
	case f.Op(v) == ir.OpShl:
		e.emit(opcode{"shl", c.untyped()}, e.define(v), e.value(x), e.shiftAmount(f.Arg(v, 1)))
	default:
		signed := f.Op(v) == ir.OpAShr
		e.emit(opcode{"shr", c.integer(signed)}, e.defineKnown(v, extensionFor(signed)), e.exact(x, signed), e.shiftAmount(f.Arg(v, 1)))
	}
}

func (e *emitter) funnelShift(v ir.Value) {
	f, name := e.f, "shf.l.wrap.b32"
	if f.Type(v) != ir.I32 {
		e.notLowered(v)
	}
	if f.Op(v) == ir.OpFShr {
		name = "shf.r.wrap.b32"
	}
	e.emit(opcode{name}, e.define(v), e.value(f.Arg(v, 1)), e.value(f.Arg(v, 0)), e.value(f.Arg(v, 2)))
}

func (e *emitter) bitOperation(v ir.Value) {
	f, t := e.f, e.f.Type(v)
	if t != ir.I32 && (t != ir.I64 || f.Op(v) == ir.OpBSwap) {
		e.notLowered(v)
	}
	switch x := e.value(f.Arg(v, 0)); f.Op(v) {
	case ir.OpBSwap:
		e.bind(v, e.permute(x, immediate(b32, 0), 0x0123))
	case ir.OpBitReverse:
		e.emit(opcode{"brev", x.class.untyped()}, e.define(v), x)
	case ir.OpCtpop:
		e.bind(v, e.resize(e.temp(b32, opcode{"popc", x.class.untyped()}, x), 32, x.class, false))
	default:
		e.bind(v, e.resize(e.temp(b32, opcode{"clz", x.class.untyped()}, x), 32, x.class, false))
	}
}

// permute picks four of the eight bytes of x and y, as the nibbles of selector say.
func (e *emitter) permute(x, y operand, selector int64) operand {
	return e.temp(b32, opcode{"prmt.b32"}, x, y, immediate(b32, selector))
}

var intComparisons = [...]string{
	ir.EQ: "setp.eq", ir.NE: "setp.ne",
	ir.UGT: "setp.gt", ir.UGE: "setp.ge", ir.ULT: "setp.lt", ir.ULE: "setp.le",
	ir.SGT: "setp.gt", ir.SGE: "setp.ge", ir.SLT: "setp.lt", ir.SLE: "setp.le",
}

func (e *emitter) compareInts(v ir.Value) {
	f, p := e.f, e.f.Pred(v)
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	if t := f.Type(x); t == ir.I1 || t.IsVector() || !FitsRegister(t) {
		e.notLowered(v)
	}
	signed, c := p.IsSigned(), e.class(f.Type(x))
	suffix := c.integer(signed)
	if p == ir.EQ || p == ir.NE {
		signed, suffix = e.raw(x).ext == signExtended || e.bits(f.Type(x)) == c.bits(), c.untyped()
	}
	e.emit(opcode{intComparisons[p], suffix}, e.define(v), e.exact(x, signed), e.exact(y, signed))
}

func (e *emitter) choose(v ir.Value) {
	f := e.f
	if f.Type(f.Arg(v, 0)) != ir.I1 {
		e.notLowered(v)
	}
	e.mustFit(v, f.Type(v))
	cond, x, y := e.reg(f.Arg(v, 0)), e.raw(f.Arg(v, 1)), e.raw(f.Arg(v, 2))
	switch t := f.Type(v); {
	case t == ir.Float:
		e.emit(opcode{"selp.f32"}, e.define(v), x.as(t), y.as(t), cond)
	case t == ir.Double:
		e.emit(opcode{"selp.f64"}, e.define(v), x.as(t), y.as(t), cond)
	case t != ir.I1:
		e.emit(opcode{"selp", x.class.untyped()}, e.defineKnown(v, x.ext&y.ext), e.usable(x), e.usable(y), cond)
	case y.isImmediate() && y.n == 0:
		e.emit(opcode{"and.pred"}, e.define(v), cond, e.usable(x))
	case x.isImmediate() && x.n != 0:
		e.emit(opcode{"or.pred"}, e.define(v), cond, e.usable(y))
	default:
		then := e.temp(pred, opcode{"and.pred"}, cond, e.usable(x))
		otherwise := e.temp(pred, opcode{"and.pred"}, e.temp(pred, opcode{"not.pred"}, cond), e.usable(y))
		e.emit(opcode{"or.pred"}, e.define(v), then, otherwise)
	}
}

// freeze needs no code: a register holds one value, and undefined parts become zero.
func (e *emitter) freeze(v ir.Value) {
	e.bind(v, e.parts(e.f.Arg(v, 0))...)
	parts := e.parts(v)
	for i := range parts {
		if parts[i].kind == undefined {
			parts[i].kind = integer
		}
	}
}
