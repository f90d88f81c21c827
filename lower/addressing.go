package lower

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

const (
	maxFreeOffset = 1 << 23 // the hardware adds an offset below this for nothing
	maxPeelDepth  = 8
	maxRecent     = 8
	shareReach    = 1024 // instructions across which an address is kept for a later access
)

// addressing rewrites each address as a register plus a constant, with as few different registers as it can.
type addressing struct {
	w       *pass.Worker
	f       *ir.Body
	cfg     *ir.CFG
	leaders map[analysis.Sum]leader
	peeled  []peeling // by Value
	recent  []leader  // the last few, for an address that is a multiple of one value away
}

// A leader is an address that later ones with the same sum can be reckoned from.
type leader struct {
	ptr     ir.Value
	block   ir.Block
	address analysis.Address
	clock   int
}

// A peeling is a value split into the rest and a constant.
type peeling struct {
	rest     ir.Value
	constant int64
}

func foldOffsets(w *pass.Worker, f *ir.Body) {
	a := pass.State[addressing](w)
	a.w, a.f, a.peeled = w, f, dense.Reset(a.peeled, f.NumValues())
	if a.leaders == nil || len(a.leaders) > 64 { // clearing a large map for each later function would be quadratic
		a.leaders = map[analysis.Sum]leader{}
	}
	clear(a.leaders)
	a.recent = a.recent[:0]
	a.cfg = w.CFG(f)
	clock := 0
	for _, b := range a.cfg.Order() {
		for v := range f.Instrs(b) {
			clock++
			if op := f.Op(v); op >= ir.OpLoad && op <= ir.OpCmpXchg && f.Op(f.Arg(v, 0)) == ir.OpPtrAdd {
				a.rewrite(v, clock)
			}
		}
	}
}

func (a *addressing) rewrite(v ir.Value, clock int) {
	f, ptr := a.f, a.f.Arg(v, 0)
	base, offset := analysis.BaseOffset(f, ptr)
	if f.Op(base) == ir.OpPtrAdd {
		base, offset = a.share(v, clock)
	}
	isSettled := offset == 0 && base == ptr || f.Arg(ptr, 0) == base && f.Op(f.Arg(ptr, 1)) == ir.OpConst
	if !isSettled && isFree(offset) {
		f.SetArg(v, 0, f.Before(v).PtrAdd(base, f.SignedConst(a.w.Layout.IntPtr(f.Type(ptr)), offset), 0))
	}
}

// share returns the address of v as an offset from an earlier one if it can, and else makes it one for those to come.
func (a *addressing) share(v ir.Value, clock int) (base ir.Value, offset int64) {
	f, ptr := a.f, a.f.Arg(v, 0)
	addressOf := analysis.AddressOf
	if isSmall(f.Type(ptr).Space()) {
		addressOf = analysis.SmallAddressOf
	}
	address := addressOf(f, a.w.Layout, ptr)
	isAtHand := func(l *leader) bool {
		distance := address.Offset - l.address.Offset
		return clock-l.clock < shareReach && f.Type(l.ptr) == f.Type(ptr) && isFree(distance) &&
			(l.block == f.BlockOf(v) || a.cfg.Dominates(l.block, f.BlockOf(v)))
	}
	l, known := a.leaders[address.Sum]
	if !known || !isAtHand(&l) {
		l = a.lead(v, &address, isAtHand)
		if len(a.recent) == maxRecent {
			a.recent = slices.Delete(a.recent, 0, 1)
		}
		l.clock = clock
		a.recent = append(a.recent, l)
	}
	l.clock = clock
	a.leaders[address.Sum] = l
	return l.ptr, address.Offset - l.address.Offset
}

// isSmall reports whether all of a space spans less than 2 GiB.
func isSmall(space ir.Space) bool { return isOnChip(space) || space == nvptx.Local }

func isFree(offset int64) bool { return -maxFreeOffset < offset && offset < maxFreeOffset }

// lead returns a new leader for the address of v. Rows of a matrix, such as an unrolled loop visits, are reached from
// one another with one multiply-add.
func (a *addressing) lead(v ir.Value, address *analysis.Address, isAtHand func(*leader) bool) leader {
	f, ptr := a.f, a.f.Arg(v, 0)
	l := leader{block: f.BlockOf(v), address: *address}
	for i := len(a.recent) - 1; i >= 0 && address.HasProduct(); i-- {
		from := &a.recent[i]
		if value, extend, scale := address.StepFrom(&from.address); value != ir.None && from.block == l.block && isAtHand(from) {
			b := f.Before(v)
			step := b.BinaryConst(ir.OpMul, b.Convert(extend, value, a.w.Layout.IntPtr(f.Type(ptr))), scale)
			l.ptr, l.address.Offset = b.PtrAdd(from.ptr, step, 0), from.address.Offset
			return l
		}
	}
	p := a.peel(ptr, ir.OpInvalid, maxPeelDepth)
	if !isFree(p.constant) {
		p = peeling{rest: ptr}
	}
	l.ptr, l.address.Offset = p.rest, address.Offset-p.constant
	return l
}

// peel takes the constant out of a pointer or an offset. If v is going to be widened with extend, the two parts add
// up to it after widening.
func (a *addressing) peel(v ir.Value, extend ir.Op, depth int) peeling {
	if extend != ir.OpInvalid || int(v) >= len(a.peeled) {
		return a.split(v, extend, depth)
	}
	if a.peeled[v].rest == ir.None {
		a.peeled[v] = a.split(v, extend, depth)
	}
	return a.peeled[v]
}

func (a *addressing) split(v ir.Value, extend ir.Op, depth int) peeling {
	f, op, whole := a.f, a.f.Op(v), peeling{rest: v}
	switch {
	case depth == 0:
	case (op == ir.OpPtrAdd || op == ir.OpAdd || op == ir.OpOr) && analysis.KeepsWhenWidened(f, v, extend):
		return a.splitSum(v, extend, depth-1)
	case (op == ir.OpMul || op == ir.OpShl) && extend == ir.OpInvalid:
		factor, constant := f.Int(f.Arg(v, 1))
		if op == ir.OpShl {
			factor = 1 << (factor & 63)
		}
		if x := a.peel(f.Arg(v, 0), extend, depth-1); constant && x.constant != 0 {
			return peeling{f.Before(v).Binary(op, x.rest, f.Arg(v, 1)), a.wrap(v, x.constant*factor)}
		}
	case (op == ir.OpSExt || op == ir.OpZExt) && extend == ir.OpInvalid:
		op = widening(f, v)
		if x := a.peel(f.Arg(v, 0), op, depth-1); x.constant != 0 {
			return peeling{f.Before(v).Convert(op, x.rest, f.Type(v)), x.constant}
		}
	}
	return whole
}

func (a *addressing) splitSum(v ir.Value, extend ir.Op, depth int) peeling {
	f := a.f
	if n, constant := f.Int(f.Arg(v, 1)); constant {
		if extend == ir.OpZExt {
			bits, _ := f.Uint(f.Arg(v, 1))
			n = int64(bits)
		}
		x := a.peel(f.Arg(v, 0), extend, depth)
		if extend == ir.OpInvalid {
			return peeling{x.rest, a.wrap(v, x.constant+n)}
		}
		return peeling{x.rest, x.constant + n}
	}
	if extend != ir.OpInvalid { // without its constant, the narrow sum might wrap
		return peeling{rest: v}
	}
	x, y := a.peel(f.Arg(v, 0), extend, depth), a.peel(f.Arg(v, 1), extend, depth)
	if x.constant == 0 && y.constant == 0 {
		return peeling{rest: v}
	}
	op := ir.OpAdd
	if f.Op(v) == ir.OpPtrAdd {
		op = ir.OpPtrAdd
	}
	return peeling{f.Before(v).Binary(op, x.rest, y.rest), a.wrap(v, x.constant+y.constant)}
}

// wrap cuts n to the width of v.
func (a *addressing) wrap(v ir.Value, n int64) int64 {
	spare := 64 - min(a.w.Layout.Bits(a.f.Type(v)), 64)
	return n << spare >> spare
}
