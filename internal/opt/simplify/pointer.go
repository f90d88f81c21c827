package simplify

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

func (s *simplifier) offset(ptr, offset ir.Value, flags ir.Flags) ir.Value {
	return s.binary(ir.OpPtrAdd, flags, ptr, offset)
}

// ptrAdd gathers the constant offsets of a chain at its end, where an access absorbs them.
func (s *simplifier) ptrAdd(v, ptr, offset ir.Value) ir.Value {
	f := s.f
	if f.IsZero(offset) {
		return ptr
	}
	base, first, ok := s.match(ptr, ir.OpPtrAdd)
	switch {
	case !ok || f.Op(first) != ir.OpConst:
	case f.Op(offset) == ir.OpConst:
		return s.offset(base, s.binary(ir.OpAdd, 0, first, offset), f.Flags(v)&f.Flags(ptr))
	case !s.legal:
		flags := f.Flags(v) & f.Flags(ptr)
		if s.facts.Of(first).Min < 0 || s.facts.Of(offset).Min < 0 {
			flags = 0
		}
		return s.offset(s.offset(base, offset, flags), first, flags)
	}
	return ir.None
}

// intToPointer keeps a pointer that takes a constant step as an integer. With any other step it might reach another
// object, which an offset must not.
func (s *simplifier) intToPointer(x ir.Value, t ir.Type) ir.Value {
	f := s.f
	address, step, ok := s.match(x, ir.OpAdd)
	if ptr := s.source(address, ir.OpPtrToInt); ok && f.Type(ptr) == t &&
		f.Op(step) == ir.OpConst && f.Type(x) == s.w.Layout.IntPtr(t) {
		return s.offset(ptr, step, 0)
	}
	return ir.None
}

// offsetsFromOneBase returns the offsets of the scalar pointers p and q from a base that they share.
func (s *simplifier) offsetsFromOneBase(p, q ir.Value) (a, b ir.Value, ok bool) {
	pBase, a, _ := s.match(p, ir.OpPtrAdd)
	qBase, b, _ := s.match(q, ir.OpPtrAdd)
	switch {
	case pBase == q:
		b = s.f.Zero(s.f.Type(a))
	case qBase == p:
		a = s.f.Zero(s.f.Type(b))
	case pBase != qBase || pBase == ir.None:
		return ir.None, ir.None, false
	}
	return a, b, true
}

func (s *simplifier) comparePointers(p ir.Pred, x, y ir.Value) ir.Value {
	f := s.f
	if isEquality(p) && f.IsZero(y) && s.isNonNull(x) {
		return f.Bool(p == ir.NE)
	}
	a, b, ok := s.offsetsFromOneBase(x, y)
	inBounds := func(ptr, offset ir.Value) bool { return f.IsZero(offset) || f.Flags(ptr).Has(ir.InBounds) }
	if ok && !s.legal && (isEquality(p) || !p.IsSigned() && inBounds(x, a) && inBounds(y, b)) {
		return s.cmp(withSign(p, true), a, b)
	}
	return ir.None
}

// isNonNull reports whether ptr is the generic address of an object. In the other spaces an object may lie at zero.
func (s *simplifier) isNonNull(ptr ir.Value) bool {
	f := s.f
	if f.Type(ptr) != ir.Ptr {
		return false
	}
	if base, _, ok := s.matchConst(ptr, ir.OpPtrAdd); ok && f.Flags(ptr).Has(ir.InBounds) {
		ptr = base
	}
	if f.Op(ptr) == ir.OpAddrSpaceCast {
		ptr = f.Arg(ptr, 0)
	}
	return f.Op(ptr) == ir.OpAlloca || f.Op(ptr) == ir.OpGlobal && f.Global(ptr).Linkage() != ir.ExternWeak
}

func (s *simplifier) load(v, ptr ir.Value) ir.Value {
	f := s.f
	base, offset := analysis.StripConstantOffsets(f, ptr)
	if f.Op(base) != ir.OpGlobal || !f.IsPlain(v) || !fold.IsFixed(f.Global(base)) {
		return ir.None
	}
	return s.folder.Load(f.Global(base), offset, f.Type(v))
}

// dropIdleWrite removes a store, a copy or a fill after which memory may as well hold what it did.
func (s *simplifier) dropIdleWrite(v ir.Value) {
	f, args := s.f, s.f.Args(v)
	// What a store of undef overwrites may be poison, which a load must not be given. Lowered code forwards nothing.
	idle := f.Op(args[1]) == ir.OpUndef && s.legal
	if op := f.Op(v); op != ir.OpStore {
		idle = idle || f.IsZero(args[2]) || args[0] == args[1]
	}
	if idle && f.IsPlain(v) {
		s.release(v, ir.None)
		f.Remove(v)
	}
}
