package simplify

import (
	"math/bits"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/ir"
)

// statedFact puts an assumption in force. It removes one that is of no use, which would only keep its operands alive.
func (s *simplifier) statedFact(v ir.Value) {
	f, isUseful := s.f, true
	switch intrinsic.Of(f, v).ID {
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		isUseful = f.Op(f.Arg(v, 0)) == ir.OpAlloca
	case intrinsic.Assume:
		// A condition that is passed in may be a comparison once the function is inlined. Below -O3, opt has already
		// drawn its conclusions about integers, and llc would draw no more.
		isUseful = f.Op(f.Arg(v, 0)) == ir.OpParam || !s.restateAssumption(v) && s.w.Level >= 3 && s.assume(v)
	case intrinsic.AssumePointer:
		isUseful = s.assume(v)
	}
	if !isUseful {
		s.release(v, ir.None)
		f.Remove(v)
	}
}

// assume reports whether v says something new about a value that other code uses.
func (s *simplifier) assume(v ir.Value) bool {
	subject := s.facts.Assume(v)
	return subject != ir.None && (s.f.Op(subject) == ir.OpParam || !s.hasOneUse(subject))
}

// restateAssumption reports whether it has said what v does in a plainer way.
//
//	assume(a && b)                     =>    assume(a); assume(b)
//	assume(ptrtoint(p) & 15 == 0)      =>    assume(p is aligned to 16), which does not capture p
func (s *simplifier) restateAssumption(v ir.Value) bool {
	f, cond := s.f, s.f.Arg(v, 0)
	if f.Op(cond) == ir.OpAnd || f.Op(cond) == ir.OpSelect && f.IsZero(f.Arg(cond, 2)) {
		s.emit(intrinsic.AddFact(s.b, intrinsic.Assume, f.Arg(cond, 0)))
		s.emit(intrinsic.AddFact(s.b, intrinsic.Assume, f.Arg(cond, 1)))
		return true
	}
	low, zero, ok := s.match(cond, ir.OpICmp)
	if !ok || f.Pred(cond) != ir.EQ || !f.IsZero(zero) {
		return false
	}
	address, mask, ok := s.matchConst(low, ir.OpAnd)
	if f.Op(address) == ir.OpTrunc {
		address = f.Arg(address, 0)
	}
	if !ok || f.Op(address) != ir.OpPtrToInt {
		return false
	}
	known := min(bits.TrailingZeros64(^uint64(mask)), f.Type(low).Bits(), bits.TrailingZeros(analysis.MaxAlign))
	s.emit(intrinsic.AddPointerFact(s.b, f.Arg(address, 0), irmeta.Pointer{Align: 1 << known}))
	return true
}

// raiseAlignment gives the access v the alignment that its addresses are known to have.
func (s *simplifier) raiseAlignment(v ir.Value) {
	f := s.f
	known := func(i int) uint64 { return s.facts.Address(f.Arg(v, i)).Align() }
	access := f.Access(v)
	if access.Align != 0 {
		access.Align = max(access.Align, known(0))
	}
	if analysis.IsBulk(f.Op(v)) && access.SourceAlign != 0 {
		access.SourceAlign = max(access.SourceAlign, known(1))
	}
	f.SetAccess(v, access)
}
