package lower

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

const (
	maxCursors     = 12 // for one loop, as each holds registers throughout
	maxAffineDepth = 8
	maxOffsets     = 48 // in a chain from a cursor
	maxCounters    = 16
)

// A strengthReducer gives each address that moves by a fixed step in every round of a loop a pointer of its own, a
// cursor. That takes the multiplications out, and when ptxas unrolls the loop the steps become free offsets.
type strengthReducer struct {
	w     *pass.Worker
	f     *ir.Body
	cfg   *ir.CFG
	loops *analysis.Loops

	loop         *analysis.Loop
	entry, latch ir.Block
	cursors      int
	inSmallSpace bool // of the address at hand
}

func reduceStrength(w *pass.Worker, f *ir.Body) {
	if f.NumBlocks() <= 2 {
		return
	}
	r := pass.State[strengthReducer](w)
	r.w, r.f, r.cfg, r.loops = w, f, w.CFG(f), w.Loops(f)
	for i := range r.loops.All() {
		r.loop = &r.loops.All()[i]
		if preds := r.cfg.Preds(r.loop.Header); len(preds) == 2 && r.loop.IsInnermost {
			r.entry, r.latch, r.cursors = preds[0], preds[1], 0
			r.reduceLoop()
			r.mergeCounters()
		}
	}
}

// increment returns the addition that makes the next value of a counter, or None if v is no counter of the loop.
func (r *strengthReducer) increment(v ir.Value) ir.Value {
	f := r.f
	if f.Op(v) != ir.OpPhi || f.BlockOf(v) != r.loop.Header {
		return ir.None
	}
	next := f.Incoming(v, r.latch)
	if op := f.Op(next); op != ir.OpAdd && op != ir.OpPtrAdd || f.Arg(next, 0) != v || !r.isInvariant(f.Arg(next, 1)) {
		return ir.None
	}
	return next
}

func (r *strengthReducer) isInvariant(v ir.Value) bool {
	return !r.loops.Contains(r.loop, r.f.BlockOf(v))
}

// mergeCounters keeps one of the counters that start and step alike, as an unrolled loop often has two.
func (r *strengthReducer) mergeCounters() {
	f := r.f
	counters := make([]ir.Value, 0, maxCounters)
	for phi := range f.Phis(r.loop.Header) {
		next := r.increment(phi)
		if next == ir.None {
			continue
		}
		twin := slices.IndexFunc(counters, func(other ir.Value) bool {
			return f.Incoming(other, r.entry) == f.Incoming(phi, r.entry) && f.Arg(r.increment(other), 1) == f.Arg(next, 1)
		})
		switch {
		case twin >= 0:
			kept := r.increment(counters[twin])
			f.SetFlags(kept, f.Flags(kept)&f.Flags(next))
			f.Replace(phi, counters[twin])
		case len(counters) < maxCounters:
			counters = append(counters, phi)
		}
	}
}

func (r *strengthReducer) reduceLoop() {
	f := r.f
	for _, b := range r.loop.Blocks {
		if !r.cfg.Dominates(b, r.latch) { // else a round might skip the access, and its address be poison
			continue
		}
		for v := range f.Instrs(b) {
			switch op := f.Op(v); {
			case op >= ir.OpLoad && op <= ir.OpCmpXchg:
				r.reduce(f.Arg(v, 0))
			case op == ir.OpIntrinsic && f.Effects(v)&(ir.Reads|ir.Writes) != 0:
				for i := range f.NumArgs(v) {
					r.reduce(f.Arg(v, i))
				}
			}
		}
	}
}

func (r *strengthReducer) reduce(ptr ir.Value) {
	f := r.f
	address, _ := analysis.BaseOffset(f, ptr)
	if f.Op(address) != ir.OpPtrAdd || r.cursors == maxCursors || r.isOneStepAway(address) {
		return
	}
	r.inSmallSpace = isSmall(f.Type(address).Space())
	if affine, moves := r.inspect(address, ir.OpInvalid, maxAffineDepth); !affine || !moves {
		return
	}
	before := f.Before(f.Last(r.entry))
	start, step := r.first(before, address), r.step(before, address, ir.OpInvalid, r.w.Layout.IntPtr(f.Type(address)))
	if r.inSmallSpace {
		step = before.Resize(ir.OpSExt, before.Resize(ir.OpSExt, step, ir.I32), f.Type(step))
	}
	cursor := f.Before(f.First(r.loop.Header)).Phi(f.Type(address), []ir.Value{start, start}, []ir.Block{r.entry, r.latch})
	f.SetArg(cursor, 1, f.Before(f.Last(r.latch)).Op(ir.OpPtrAdd, f.Type(address), 0, cursor, step))
	f.Replace(address, cursor)
	r.cursors++
}

// isOneStepAway reports whether address is reckoned from a cursor, which costs no more than a cursor of its own.
func (r *strengthReducer) isOneStepAway(address ir.Value) bool {
	for steps := 0; steps < maxOffsets && r.f.Op(address) == ir.OpPtrAdd; steps++ {
		address = r.f.Arg(address, 0)
	}
	return r.increment(address) != ir.None
}

// widening returns how the extension v can be taken to widen its operand, which for one that is not negative
// is whichever way its arithmetic allows.
func widening(f *ir.Body, v ir.Value) ir.Op {
	if f.Flags(v).Has(ir.NonNeg) && f.Flags(f.Arg(v, 0))&(ir.NSW|ir.NUW) == ir.NSW {
		return ir.OpSExt
	}
	return f.Op(v)
}

// inspect reports whether v, widened with extend, changes by the same amount in every round, and whether it changes.
func (r *strengthReducer) inspect(v ir.Value, extend ir.Op, depth int) (affine, moves bool) {
	f := r.f
	if r.isInvariant(v) {
		return true, false
	}
	switch op := f.Op(v); {
	case depth == 0:
	case op == ir.OpPhi:
		next := r.increment(v)
		return next != ir.None && analysis.KeepsWhenWidened(f, next, extend), true
	case (op == ir.OpSExt || op == ir.OpZExt) && extend == ir.OpInvalid:
		return r.inspect(f.Arg(v, 0), r.counterWidening(v), depth-1)
	case (op == ir.OpPtrAdd || op == ir.OpAdd || op == ir.OpSub || op == ir.OpOr || op == ir.OpMul || op == ir.OpShl) && analysis.KeepsWhenWidened(f, v, extend):
		xAffine, xMoves := r.inspect(f.Arg(v, 0), extend, depth-1)
		yAffine, yMoves := r.inspect(f.Arg(v, 1), extend, depth-1)
		isLinear := op != ir.OpShl && (op != ir.OpMul || !xMoves || !yMoves) || op == ir.OpShl && f.Op(f.Arg(v, 1)) == ir.OpConst
		return xAffine && yAffine && isLinear, xMoves || yMoves
	}
	return false, false
}

// counterWidening is widening, but looks at a counter's increment for the flags.
func (r *strengthReducer) counterWidening(v ir.Value) ir.Op {
	f := r.f
	if r.inSmallSpace && f.Type(f.Arg(v, 0)) == ir.I32 {
		return analysis.Modulo
	}
	if next := r.increment(f.Arg(v, 0)); next != ir.None && f.Flags(v).Has(ir.NonNeg) && f.Flags(next).Has(ir.NSW) {
		return ir.OpSExt
	}
	return widening(f, v)
}

// first returns the value of the affine v in the first round.
func (r *strengthReducer) first(b ir.Builder, v ir.Value) ir.Value {
	switch f := r.f; {
	case r.isInvariant(v):
		return v
	case f.Op(v) == ir.OpPhi:
		return f.Incoming(v, r.entry)
	case f.NumArgs(v) == 1:
		return b.Like(v, f.Type(v), r.first(b, f.Arg(v, 0)))
	default:
		return b.Like(v, f.Type(v), r.first(b, f.Arg(v, 0)), r.first(b, f.Arg(v, 1)))
	}
}

// step returns how much the affine v, widened with extend to t, grows in each round; None for nothing.
func (r *strengthReducer) step(b ir.Builder, v ir.Value, extend ir.Op, t ir.Type) ir.Value {
	f, op := r.f, r.f.Op(v)
	if extend == analysis.Modulo {
		extend = ir.OpSExt
	}
	switch {
	case r.isInvariant(v):
		return ir.None
	case op == ir.OpPhi:
		return b.Convert(extend, f.Arg(r.increment(v), 1), t)
	case op == ir.OpSExt || op == ir.OpZExt:
		return r.step(b, f.Arg(v, 0), r.counterWidening(v), t)
	}
	x, y := r.step(b, f.Arg(v, 0), extend, t), r.step(b, f.Arg(v, 1), extend, t)
	switch {
	case x == ir.None && y == ir.None:
		return ir.None
	case op == ir.OpShl:
		return b.Binary(op, x, b.Convert(ir.OpZExt, f.Arg(v, 1), t))
	case op == ir.OpMul && y == ir.None:
		return b.Binary(op, b.Convert(extend, r.first(b, f.Arg(v, 1)), t), x)
	case op == ir.OpMul:
		return b.Binary(op, b.Convert(extend, r.first(b, f.Arg(v, 0)), t), y)
	case y == ir.None:
		return x
	case op == ir.OpSub && x == ir.None:
		return b.Binary(op, f.Zero(t), y)
	case op == ir.OpSub:
		return b.Binary(op, x, y)
	case x == ir.None:
		return y
	}
	return b.Binary(ir.OpAdd, x, y)
}
