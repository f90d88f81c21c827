package isel

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// ordering is how an access spells its memory ordering.
type ordering struct {
	mmio, semantics, scope ptx.Word
	after                  ptx.Word // the level of a membar that must follow, on GPUs without the memory model
	atomic                 bool
}

// hasMemoryModel reports whether accesses can carry an ordering. Before sm_70, barriers stand around them.
func (s *Selector) hasMemoryModel() bool { return s.Target.SM >= 70 }

func acquires(o ir.Ordering) bool { return o == ir.Acquire || o >= ir.AcqRel }
func releases(o ir.Ordering) bool { return o >= ir.Release }

func (s *Selector) scope(v ir.Value, scope ir.Scope) ptx.Word {
	switch {
	case scope == ir.SystemScope:
		return ptx.Sys
	case scope == ir.ClusterScope && s.Target.SM >= 90:
		s.require(v, "cluster scope", 90, 78)
		return ptx.Cluster
	case scope == ir.DeviceScope:
		return ptx.GPU
	}
	return ptx.CTA // also a cluster, where each block is one
}

// membarLevel returns the scope of a membar, which GPUs without the memory model have in place of fence.
func membarLevel(scope ir.Scope) ptx.Word {
	switch scope {
	case ir.SystemScope:
		return ptx.Sys
	case ir.DeviceScope:
		return ptx.GL
	}
	return ptx.CTA
}

func (s *Selector) fenceAfter(order ordering) {
	if order.after != 0 {
		s.emit(opcode{ptx.Membar, order.after})
	}
}

func (s *Selector) fence(v ir.Value, access ir.Access) {
	semantics := ptx.AcqRel
	switch {
	case access.Scope == ir.ThreadScope:
		return
	case !s.hasMemoryModel():
		s.emit(opcode{ptx.Membar, membarLevel(access.Scope)})
		return
	case access.Order == ir.SeqCst:
		semantics = ptx.SC
	case access.Order == ir.Acquire && s.Target.HasAlready(90, 86):
		semantics = ptx.Acquire
	case access.Order == ir.Release && s.Target.HasAlready(90, 86):
		semantics = ptx.Release
	}
	s.emit(opcode{ptx.Fence, semantics, s.scope(v, access.Scope)})
}

// orderAccess writes what must precede a load or a store, and returns how to spell it.
func (s *Selector) orderAccess(v ir.Value, space ir.Space) ordering {
	f := s.f
	if f.IsPlain(v) || space == arch.Local || space == arch.Const || space == arch.Param { // no other thread writes these
		return ordering{}
	}
	access := f.Access(v)
	if access.Order == ir.NotAtomic || access.Scope == ir.ThreadScope {
		return ordering{semantics: ptx.Volatile}
	}
	isLoad, volatile := f.Op(v) == ir.OpLoad, f.Flags(v).Has(ir.Volatile)
	if volatile { // anything may be watching
		access.Scope = ir.SystemScope
	}
	order := s.orderAtomic(v, access, isLoad && acquires(access.Order), !isLoad && releases(access.Order))
	switch {
	case !s.hasMemoryModel():
		order.semantics, order.scope = ptx.Volatile, 0
	case volatile && access.Order <= ir.Monotonic && space == arch.Global && s.Target.HasAlready(70, 82):
		order.semantics, order.scope = ptx.Relaxed, ptx.Sys
		order.mmio = ptx.MMIO
	case volatile && access.Order <= ir.Monotonic && s.bits(analysis.AccessedType(f, v)) <= 64:
		order.semantics, order.scope = ptx.Volatile, 0 // which is as strong as a relaxed access at system scope
	}
	return order
}

// orderAtomic follows the PTX ABI for atomics: a sequentially consistent access is a fence, then a weaker access.
func (s *Selector) orderAtomic(v ir.Value, access ir.Access, acquire, release bool) ordering {
	order := ordering{atomic: true}
	sequential := access.Order == ir.SeqCst || access.FailOrder == ir.SeqCst
	if access.Scope == ir.ThreadScope {
		acquire, release, sequential = false, false, false
	}
	if sequential || release && !s.hasMemoryModel() {
		s.fence(v, ir.Access{Order: ir.SeqCst, Scope: access.Scope})
	}
	if s.Target.SM >= 60 {
		order.scope = s.scope(v, access.Scope)
	}
	switch {
	case !s.hasMemoryModel() && acquire:
		order.after = membarLevel(access.Scope)
	case !s.hasMemoryModel():
	case acquire && release && !sequential:
		order.semantics = ptx.AcqRel
	case acquire:
		order.semantics = ptx.Acquire
	case release:
		order.semantics = ptx.Release
	default:
		order.semantics = ptx.Relaxed
	}
	return order
}

func (s *Selector) orderUpdate(v ir.Value) ordering {
	access := s.f.Access(v)
	return s.orderAtomic(v, access, acquires(access.Order) || acquires(access.FailOrder), releases(access.Order))
}

var atomicOps = [...]struct {
	name            ptx.Word
	signed, bitwise bool
}{
	ir.RMWXchg:     {ptx.Exch, false, true},
	ir.RMWAdd:      {ptx.Add, false, false},
	ir.RMWAnd:      {ptx.And, false, true},
	ir.RMWOr:       {ptx.Or, false, true},
	ir.RMWXor:      {ptx.Xor, false, true},
	ir.RMWMax:      {ptx.Max, true, false},
	ir.RMWMin:      {ptx.Min, true, false},
	ir.RMWUMax:     {ptx.Max, false, false},
	ir.RMWUMin:     {ptx.Min, false, false},
	ir.RMWFAdd:     {ptx.Add, false, false},
	ir.RMWUIncWrap: {ptx.Inc, false, false},
	ir.RMWUDecWrap: {ptx.Dec, false, false},
}

func (s *Selector) atomicSpace(v ir.Value) ptx.Word {
	space := s.f.Type(s.f.Arg(v, 0)).Space()
	if space == arch.Const || space == arch.Param {
		s.fail(v, "PTX has no atomic operations on constant memory or on a kernel parameter")
	}
	return s.space(v, space)
}

func (s *Selector) atomicRMW(v ir.Value) {
	f, t, op := s.f, s.f.Type(v), s.f.RMW(v)
	if int(op) >= len(atomicOps) || atomicOps[op].name == 0 {
		s.notLowered(v)
	}
	address, row := s.address(f.Arg(v, 0)), &atomicOps[op]
	var order ordering
	if relaxed := s.RelaxedAtomics || s.NativeAtomics && f.Access(v).Order == ir.Monotonic; !relaxed || t.Bits() == 128 {
		order = s.orderUpdate(v)
	}
	name := func(modifier, typ ptx.Word) opcode {
		return opcode{ptx.Atom, order.semantics, order.scope, s.atomicSpace(v), row.name, modifier, typ}
	}
	modifier, typ := ptx.Word(0), s.class(t).Integer(row.signed)
	switch {
	case t.Bits() == 128:
		s.accessQuadword(v, name(0, ptx.B128), address)
		return
	case op == ir.RMWFAdd:
		modifier, typ = s.floatAtomicModifier(v), ptx.FloatType(t)
	case row.bitwise:
		typ = s.class(t).Untyped()
	}
	s.emit(name(modifier, typ), s.define(v), address, s.floatValue(f.Arg(v, 1)))
	s.fenceAfter(order)
}

func (s *Selector) floatAtomicModifier(v ir.Value) ptx.Word {
	switch s.f.Type(v).Scalar() {
	case ir.Half:
		s.require(v, "atomic half addition", 70, 63)
		return ptx.NoFTZ
	case ir.BFloat:
		s.require(v, "atomic bfloat addition", 90, 78)
		return ptx.NoFTZ
	case ir.Double:
		s.require(v, "atomic double addition", 60, 50)
	}
	return 0
}

func (s *Selector) compareExchange(v ir.Value) {
	f := s.f
	expected, address := f.Arg(v, 1), s.address(f.Arg(v, 0))
	order := s.orderUpdate(v)
	name := func(typ ptx.Word) opcode {
		return opcode{ptx.Atom, order.semantics, order.scope, s.atomicSpace(v), ptx.CAS, typ}
	}
	if f.Type(expected).Bits() == 128 {
		s.accessQuadword(v, name(ptx.B128), address)
		d, want := s.parts(v), s.parts(expected)
		low := s.compute(pred, opcode{ptx.Setp, ptx.Eq, ptx.B64}, d[0], s.usable(want[0]))
		s.emit(opcode{ptx.Setp, ptx.Eq, ptx.And, ptx.B64}, d[2], d[1], s.usable(want[1]), low)
		return
	}
	want, d := s.value(expected), s.defineAll(v)
	s.emit(name(want.Class.Untyped()), d[0], address, want, s.value(f.Arg(v, 2)))
	s.fenceAfter(order)
	s.emit(opcode{ptx.Setp, ptx.Eq, want.Class.Untyped()}, d[1], d[0], want)
}

// accessQuadword writes a 128-bit atomic access, whose operands are single registers.
func (s *Selector) accessQuadword(v ir.Value, name opcode, address operand) {
	version := 83
	if s.f.Access(v).Scope == ir.SystemScope {
		version = 84
	}
	s.require(v, "a 128-bit atomic access", 90, version)
	operands := []operand{address}
	for _, arg := range s.f.Args(v)[1:] {
		operands = append(operands, s.quadword(s.parts(arg)))
	}
	if s.f.Op(v) == ir.OpStore {
		s.emit(name, operands...)
		return
	}
	old, d := s.compute(b128, name, operands...), s.defineAll(v)
	s.emit(opcode{ptx.Mov, ptx.B128}, d[0].First(), d[1].Last(), old)
}

func (s *Selector) quadword(limbs []operand) operand {
	return s.compute(b128, opcode{ptx.Mov, ptx.B128}, s.inRegister(limbs[0]).First(), s.inRegister(limbs[1]).Last())
}
