package isel

import (
	"math/bits"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// loadType names a load of size bytes. Into a wider register it extends as signed says.
func loadType(size uint64, signed bool) ptx.Word {
	if signed {
		return ptx.Signed(size)
	}
	return ptx.Untyped(size)
}

var vectorSuffixes = [...]ptx.Word{2: ptx.V2, 4: ptx.V4, 8: ptx.V8}

func (s *Selector) offsetPointer(v ir.Value) {
	f := s.f
	s.mustFit(v, f.Type(v))
	if offset := s.plans[v].with; offset != ir.None {
		s.addScaledIndex(v, offset)
		return
	}
	base, offset := s.raw(f.Arg(v, 0)), s.value(f.Arg(v, 1))
	if sum := base.N + offset.N; base.IsSymbol() && offset.IsImmediate() && sum == int64(int32(sum)) {
		base.N = sum
		s.bind(v, base)
		return
	}
	s.emit(opcode{ptx.Add, base.Class.Integer(true)}, s.define(v), s.usable(base), offset)
}

// address returns the memory operand for ptr, whose constant offset was planned to be folded.
func (s *Selector) address(ptr ir.Value) operand {
	base, offset := s.splitAddress(ptr)
	return s.addressAt(base, offset)
}

func (s *Selector) addressAt(ptr ir.Value, offset int64) operand {
	o := s.raw(ptr)
	sum := o.N + offset
	// The name of a function, unlike that of a variable, is no address in brackets.
	if o.IsImmediate() || sum != int64(int32(sum)) || o.IsSymbol() && s.f.Type(ptr).Space() == arch.Generic {
		o = s.inRegister(o)
	}
	return o.At(offset)
}

// accessShape returns the size of each register's share of a load or store of type t, and how many there are.
func (s *Selector) accessShape(v ir.Value, t ir.Type) (size uint64, count int) {
	if t.IsAggregate() {
		s.notLowered(v)
	}
	part, count := arch.Parts(t)
	width := s.bits(part)
	isPowerOfTwo := bits.OnesCount(uint(count*width)) == 1
	if width < 8 || width > 64 || count > 8 || !isPowerOfTwo || s.f.Align(v) < uint64(count*width/8) {
		panic("an access to " + t.String() + " was not lowered")
	}
	if count*width > 128 {
		s.require(v, "a 256-bit access", 100, 88)
	}
	return uint64(width / 8), count
}

func (s *Selector) load(v ir.Value) {
	f, t := s.f, s.f.Type(v)
	ptr := f.Arg(v, 0)
	space := f.Type(ptr).Space()
	address := s.address(ptr)
	order := s.orderAccess(v, space)
	if t.Bits() == 128 && order.atomic {
		s.accessQuadword(v, opcode{ptx.Ld, order.mmio, order.semantics, order.scope, s.space(v, space), ptx.B128}, address)
		return
	}
	size, count := s.accessShape(v, t)
	coherence := ptx.Word(0)
	if space == arch.Global && f.Flags(v).Has(ir.Invariant) && f.IsPlain(v) {
		coherence = ptx.NC
	}
	name := func(signed bool) opcode {
		shape, typ := vectorSuffixes[count], loadType(size, signed)
		return opcode{ptx.Ld, order.mmio, order.semantics, order.scope, s.space(v, space), coherence, shape, typ}
	}
	if count == 1 {
		d, signed := s.loadTarget(v)
		s.emit(name(signed), d, address)
	} else {
		var buf [9]operand
		s.emit(name(false), append(ptx.Braced(append(buf[:0], s.defineAll(v)...)), address)...)
	}
	s.fenceAfter(order)
}

// loadTarget defines the register that the load of v fills, which is that of its extension if one was planned.
func (s *Selector) loadTarget(v ir.Value) (d operand, signed bool) {
	v, signed = s.widened(v)
	return s.defineKnown(v, ptx.ExtensionFor(signed)), signed
}

// widened returns the value that reading v defines, which may be its extension, and how to fill the bits above v.
func (s *Selector) widened(v ir.Value) (_ ir.Value, signed bool) {
	if extension := s.plans[v].with; extension != ir.None {
		return extension, s.f.Op(extension) == ir.OpSExt
	}
	return v, s.plans[v].wantsSign && s.f.Type(v) == ir.I8
}

func (s *Selector) store(v ir.Value) {
	f := s.f
	ptr, x := f.Arg(v, 0), f.Arg(v, 1)
	space := f.Type(ptr).Space()
	if space == arch.Const || space == arch.Param {
		s.fail(v, "PTX cannot store to constant memory or to a kernel parameter")
	}
	address := s.address(ptr)
	order := s.orderAccess(v, space)
	if f.Type(x).Bits() == 128 && order.atomic {
		s.accessQuadword(v, opcode{ptx.St, order.mmio, order.semantics, order.scope, s.space(v, space), ptx.B128}, address)
		return
	}
	size, count := s.accessShape(v, f.Type(x))
	var buf [9]operand
	operands := append(buf[:0], address)
	for _, part := range s.parts(x) {
		operands = append(operands, s.usable(part))
	}
	ptx.Braced(operands[1:])
	shape, typ := vectorSuffixes[count], ptx.Untyped(size)
	s.emit(opcode{ptx.St, order.mmio, order.semantics, order.scope, s.space(v, space), shape, typ}, operands...)
}
