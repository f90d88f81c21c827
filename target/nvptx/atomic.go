package nvptx

import "github.com/ptxc/ptxc/ir"

// ordering is how an access spells its memory ordering.
type ordering struct {
	semantics, scope string
	after            string // a barrier that must follow, on GPUs without the memory model
	atomic           bool
}

// hasMemoryModel reports whether accesses can carry an ordering. Before sm_70, barriers stand around them.
func (e *emitter) hasMemoryModel() bool { return e.target.SM >= 70 }

func acquires(o ir.Ordering) bool { return o == ir.Acquire || o >= ir.AcqRel }
func releases(o ir.Ordering) bool { return o >= ir.Release }

func (e *emitter) scope(v ir.Value, scope ir.Scope) string {
	switch {
	case scope == ir.SystemScope:
		return ".sys"
	case scope == ir.ClusterScope && e.target.SM >= 90:
		e.require(v, "cluster scope", 90, 78)
		return ".cluster"
	case scope == ir.DeviceScope:
		return ".gpu"
	}
	return ".cta" // also a cluster, where each block is one
}

func membar(scope ir.Scope) string {
	switch scope {
	case ir.SystemScope:
		return "\tmembar.sys;\n"
	case ir.DeviceScope:
		return "\tmembar.gl;\n"
	}
	return "\tmembar.cta;\n"
}

func (e *emitter) fence(v ir.Value, access ir.Access) {
	semantics := ".acq_rel"
	switch {
	case access.Scope == ir.ThreadScope:
		return
	case !e.hasMemoryModel():
		e.write(membar(access.Scope))
		return
	case access.Order == ir.SeqCst:
		semantics = ".sc"
	case access.Order == ir.Acquire && e.may(90, 86):
		semantics = ".acquire"
	case access.Order == ir.Release && e.may(90, 86):
		semantics = ".release"
	}
	e.emit(opcode{"fence", semantics, e.scope(v, access.Scope)})
}

// orderAccess writes what must precede a load or a store, and returns how to spell it.
func (e *emitter) orderAccess(v ir.Value, space ir.Space) ordering {
	f := e.f
	if f.IsPlain(v) || space == Local || space == Const || space == Param { // no other thread writes these
		return ordering{}
	}
	access := f.Access(v)
	if access.Order == ir.NotAtomic || access.Scope == ir.ThreadScope {
		return ordering{semantics: ".volatile"}
	}
	isLoad, volatile := f.Op(v) == ir.OpLoad, f.Flags(v).Has(ir.Volatile)
	if volatile { // anything may be watching
		access.Scope = ir.SystemScope
	}
	order := e.orderAtomic(v, access, isLoad && acquires(access.Order), !isLoad && releases(access.Order))
	switch {
	case !e.hasMemoryModel():
		order.semantics, order.scope = ".volatile", ""
	case volatile && access.Order <= ir.Monotonic && space == Global && e.may(70, 82):
		order.semantics, order.scope = ".mmio.relaxed", ".sys"
	case f.Flags(v).Has(ir.Volatile) && access.Order <= ir.Monotonic && e.bits(f.Type(f.Arg(v, f.NumArgs(v)-1))) <= 64 && f.Type(v).Bits() <= 64:
		order.semantics, order.scope = ".volatile", "" // which is as strong as a relaxed access at system scope
	case f.Flags(v).Has(ir.Volatile):
		order.scope = ".sys"
	}
	return order
}

// orderAtomic follows the PTX ABI for atomics: a sequentially consistent access is a fence, then a weaker access.
func (e *emitter) orderAtomic(v ir.Value, access ir.Access, acquire, release bool) ordering {
	order := ordering{atomic: true}
	sequential := access.Order == ir.SeqCst || access.FailOrder == ir.SeqCst
	if access.Scope == ir.ThreadScope {
		acquire, release, sequential = false, false, false
	}
	if sequential || release && !e.hasMemoryModel() {
		e.fence(v, ir.Access{Order: ir.SeqCst, Scope: access.Scope})
	}
	if e.target.SM >= 60 {
		order.scope = e.scope(v, access.Scope)
	}
	switch {
	case !e.hasMemoryModel() && acquire:
		order.after = membar(access.Scope)
	case !e.hasMemoryModel():
	case acquire && release && !sequential:
		order.semantics = ".acq_rel"
	case acquire:
		order.semantics = ".acquire"
	case release:
		order.semantics = ".release"
	default:
		order.semantics = ".relaxed"
	}
	return order
}

func (e *emitter) orderUpdate(v ir.Value) ordering {
	access := e.f.Access(v)
	return e.orderAtomic(v, access, acquires(access.Order) || acquires(access.FailOrder), releases(access.Order))
}

var atomicOps = [...]struct {
	name            string
	signed, bitwise bool
}{
	ir.RMWXchg:     {".exch", false, true},
	ir.RMWAdd:      {".add", false, false},
	ir.RMWAnd:      {".and", false, true},
	ir.RMWOr:       {".or", false, true},
	ir.RMWXor:      {".xor", false, true},
	ir.RMWMax:      {".max", true, false},
	ir.RMWMin:      {".min", true, false},
	ir.RMWUMax:     {".max", false, false},
	ir.RMWUMin:     {".min", false, false},
	ir.RMWFAdd:     {".add", false, false},
	ir.RMWUIncWrap: {".inc", false, false},
	ir.RMWUDecWrap: {".dec", false, false},
}

func (e *emitter) atomicSpace(v ir.Value) string {
	space := e.f.Type(e.f.Arg(v, 0)).Space()
	if space == Const || space == Param {
		e.fail(v, "PTX has no atomic operations on constant memory or on a kernel parameter")
	}
	return e.space(v, space)
}

func (e *emitter) atomicRMW(v ir.Value) {
	f, t, op := e.f, e.f.Type(v), e.f.RMW(v)
	if int(op) >= len(atomicOps) || atomicOps[op].name == "" {
		e.notLowered(v)
	}
	address, row := e.address(f.Arg(v, 0)), &atomicOps[op]
	var order ordering
	if !e.target.RelaxedAtomics || t.Bits() == 128 {
		order = e.orderUpdate(v)
	}
	name := opcode{"atom", order.semantics, order.scope, e.atomicSpace(v), row.name}
	switch {
	case t.Bits() == 128:
		name[6] = ".b128"
		e.accessQuadword(v, name, address)
		return
	case op == ir.RMWFAdd:
		name[5], name[6] = e.floatAtomicModifier(v), floatType(t)
	case row.bitwise:
		name[6] = e.class(t).untyped()
	default:
		name[6] = e.class(t).integer(row.signed)
	}
	e.emit(name, e.define(v), address, e.floatValue(f.Arg(v, 1)))
	e.write(order.after)
}

func (e *emitter) floatAtomicModifier(v ir.Value) string {
	switch e.f.Type(v).Scalar() {
	case ir.Half:
		e.require(v, "atomic half addition", 70, 63)
		return ".noftz"
	case ir.BFloat:
		e.require(v, "atomic bfloat addition", 90, 78)
		return ".noftz"
	case ir.Double:
		e.require(v, "atomic double addition", 60, 50)
	}
	return ""
}

func (e *emitter) compareExchange(v ir.Value) {
	f := e.f
	expected, address := f.Arg(v, 1), e.address(f.Arg(v, 0))
	order := e.orderUpdate(v)
	name := opcode{"atom", order.semantics, order.scope, e.atomicSpace(v), ".cas", ".b128"}
	if f.Type(expected).Bits() == 128 {
		e.accessQuadword(v, name, address)
		d, want := e.parts(v), e.parts(expected)
		low := e.temp(pred, opcode{"setp.eq.b64"}, d[0], e.usable(want[0]))
		e.emit(opcode{"setp.eq.and.b64"}, d[2], d[1], e.usable(want[1]), low)
		return
	}
	want, d := e.value(expected), e.defineAll(v)
	name[5] = want.class.untyped()
	e.emit(name, d[0], address, want, e.value(f.Arg(v, 2)))
	e.write(order.after)
	e.emit(opcode{"setp.eq", want.class.untyped()}, d[1], d[0], want)
}

// accessQuadword writes a 128-bit atomic access, whose operands are single registers.
func (e *emitter) accessQuadword(v ir.Value, name opcode, address operand) {
	ptx := 83
	if e.f.Access(v).Scope == ir.SystemScope {
		ptx = 84
	}
	e.require(v, "a 128-bit atomic access", 90, ptx)
	operands := []operand{address}
	for _, arg := range e.f.Args(v)[1:] {
		operands = append(operands, e.quadword(e.parts(arg)))
	}
	if e.f.Op(v) == ir.OpStore {
		e.emit(name, operands...)
		return
	}
	old, d := e.temp(b128, name, operands...), e.defineAll(v)
	e.emit(opcode{"mov.b128"}, d[0].first(), d[1].last(), old)
}

func (e *emitter) quadword(limbs []operand) operand {
	return e.temp(b128, opcode{"mov.b128"}, e.inRegister(limbs[0]).first(), e.inRegister(limbs[1]).last())
}
