package analysis

import (
	"math"
	"math/bits"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// Facts holds a [Fact] for each integer value, and the alignment of each pointer. It learns in one walk in reverse
// postorder, each value from its operands, so a pass can keep it up to date while it rewrites.
type Facts struct {
	f       *ir.Body
	known   []Fact
	learned []bool

	layout    *datalayout.Layout // nil unless pointers are tracked
	addresses []Congruence       // by Value
	assumed   []assumed          // each dominates the next
}

// Tracks reports whether values of type t have facts.
func Tracks(t ir.Type) bool { return t.IsInt() && t.Bits() <= 64 }

// Reset forgets everything, and turns to f.
func (a *Facts) Reset(f *ir.Body) {
	a.f, a.learned, a.assumed = f, dense.Reset(a.learned, f.NumValues()), a.assumed[:0]
	a.layout = nil
	a.learnParams()
}

// Of returns what is known of v, whose type must be one that [Tracks] accepts.
func (a *Facts) Of(v ir.Value) Fact {
	if a.hasLearned(v) {
		return a.known[v]
	}
	if n, ok := a.f.Int(v); ok {
		return Exactly(a.f.Type(v).Bits(), n)
	}
	return Unknown(a.f.Type(v).Bits())
}

func (a *Facts) hasLearned(v ir.Value) bool { return int(v) < len(a.learned) && a.learned[v] }

// Learn works out what is known of the instruction v, if it gives an integer or a pointer.
func (a *Facts) Learn(v ir.Value) {
	if t := a.f.Type(v); Tracks(t) {
		a.set(v, a.derive(v, t.Bits()).tightened())
	} else if a.layout != nil && t.IsPointer() {
		a.setAddress(v, a.deriveAddress(v))
	}
}

// LearnAll learns the integers and the pointers of all of f, for a pass that changes neither.
func (a *Facts) LearnAll(f *ir.Body, layout *datalayout.Layout, cfg *ir.CFG) {
	a.Reset(f)
	a.TrackPointers(layout)
	for _, b := range cfg.Order() {
		for v := range f.Instrs(b) {
			a.Learn(v)
		}
	}
}

func (a *Facts) set(v ir.Value, k Fact) {
	if int(v) >= min(len(a.known), len(a.learned)) {
		a.known, a.learned = dense.Extend(a.known, a.f.NumValues()), dense.Extend(a.learned, a.f.NumValues())
	}
	a.known[v], a.learned[v] = k, true
}

func (a *Facts) derive(v ir.Value, width int) Fact {
	f := a.f
	switch op := f.Op(v); op {
	case ir.OpPhi:
		return a.ofPhi(v)
	case ir.OpSelect:
		return a.Of(f.Arg(v, 1)).union(a.Of(f.Arg(v, 2)))
	case ir.OpIntrinsic:
		return a.statedRange(v, Unknown(width).atMost(f.Site(v).Bound-1))
	case ir.OpLoad, ir.OpCall:
		return a.statedRange(v, Unknown(width))
	case ir.OpCtpop, ir.OpCtlz, ir.OpCttz:
		return Unknown(width).atMost(uint64(width))
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpAbs:
		if x := f.Arg(v, 0); Tracks(f.Type(x)) {
			return ofUnary(op, a.Of(x), width)
		}
	default:
		if op.IsArithmetic() && op.Arity() == 2 {
			return ofBinary(op, f.Flags(v), a.Of(f.Arg(v, 0)), a.Of(f.Arg(v, 1)))
		}
	}
	return Unknown(width)
}

func ofUnary(op ir.Op, x Fact, width int) Fact {
	switch op {
	case ir.OpZExt:
		return withBits(width, ^x.MaybeOne(), x.One()).within(int64(x.UMin()), int64(x.UMax()))
	case ir.OpSExt:
		zero, one := signExtend(x.Zero(), x.Width()), signExtend(x.One(), x.Width())
		return withBits(width, uint64(zero), uint64(one)).within(x.Min, x.Max)
	case ir.OpTrunc:
		if x.FitsSigned(width) {
			return withBits(width, x.Zero(), x.One()).within(x.Min, x.Max)
		}
		return withBits(width, x.Zero(), x.One())
	}
	return Unknown(width).atMost(max(uint64(max(x.Max, 0)), -uint64(min(x.Min, 0))))
}

func ofBinary(op ir.Op, flags ir.Flags, x, y Fact) Fact {
	width := x.Width()
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return ofArithmetic(op, flags, x, y)
	case ir.OpAnd:
		return withBits(width, x.Zero()|y.Zero(), x.One()&y.One()).atMost(min(x.UMax(), y.UMax()))
	case ir.OpOr:
		k := withBits(width, x.Zero()&y.Zero(), x.One()|y.One())
		if x.Min >= 0 && y.Min >= 0 {
			return k.within(max(x.Min, y.Min), saturatingAdd(x.Max, y.Max))
		}
		return k
	case ir.OpXor:
		return withBits(width, x.Zero()&y.Zero()|x.One()&y.One(), x.Zero()&y.One()|x.One()&y.Zero())
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return ofShift(op, flags, x, y)
	case ir.OpUDiv:
		return Unknown(width).atMost(x.UMax() / max(y.UMin(), 1))
	case ir.OpURem:
		return Unknown(width).atMost(min(x.UMax(), y.UMax()-1))
	case ir.OpSDiv:
		if y.Min >= 0 {
			return Unknown(width).within(min(x.Min/max(y.Min, 1), 0), max(x.Max/max(y.Min, 1), 0))
		}
	case ir.OpSRem:
		limit := max(y.Max, saturatingSub(0, y.Min), 1) - 1
		if y.Min == math.MinInt64 {
			limit = math.MaxInt64
		}
		return Unknown(width).within(min(x.Min, 0), max(x.Max, 0)).within(-limit, limit)
	case ir.OpSMin:
		return x.union(y).within(math.MinInt64, min(x.Max, y.Max))
	case ir.OpSMax:
		return x.union(y).within(max(x.Min, y.Min), math.MaxInt64)
	case ir.OpUMin:
		return x.union(y).atMost(min(x.UMax(), y.UMax()))
	case ir.OpUMax:
		return x.union(y)
	case ir.OpUSubSat:
		return Unknown(width).atMost(x.UMax())
	case ir.OpUMulHi:
		high, low := bits.Mul64(x.UMax(), y.UMax())
		return Unknown(width).atMost(high<<(64-width) | low>>width)
	}
	return Unknown(width)
}

func ofArithmetic(op ir.Op, flags ir.Flags, x, y Fact) Fact {
	var k Fact
	switch op {
	case ir.OpAdd:
		k = sumBits(x, y, 0)
	case ir.OpSub:
		k = sumBits(x, withBits(y.Width(), y.One(), y.Zero()), 1)
	default:
		k = withBits(x.Width(), LowBits(x.TrailingZeros()+y.TrailingZeros()), 0)
	}
	if low, high, fits := exactRange(op, x, y); fits || flags.Has(ir.NSW) {
		k = k.within(low, high)
	}
	if op == ir.OpSub && flags.Has(ir.NUW) {
		k = k.atMost(x.UMax())
	}
	return k
}

// sumBits knows a bit where both operands do, and the carry is the same for their least and their greatest values.
func sumBits(x, y Fact, carry uint64) Fact {
	least, greatest := x.One()+y.One()+carry, x.MaybeOne()+y.MaybeOne()+carry
	known := (x.Zero() | x.One()) & (y.Zero() | y.One()) &^ (least ^ greatest)
	return withBits(x.Width(), known&^least, known&least)
}

func ofShift(op ir.Op, flags ir.Flags, x, y Fact) Fact {
	width := x.Width()
	least, most := int(min(y.UMin(), uint64(width-1))), int(min(y.UMax(), uint64(width-1)))
	k := Unknown(width)
	switch op {
	case ir.OpShl:
		if k.zero |= LowBits(x.TrailingZeros() + least); least == most {
			k = withBits(width, x.Zero()<<least|LowBits(least), x.One()<<least)
		}
		if most < 63 {
			low, high, fits := exactRange(ir.OpMul, x, Fact{Min: 1 << least, Max: 1 << most})
			if fits || flags.Has(ir.NSW) {
				k = k.within(low, high)
			}
		}
		return k
	case ir.OpLShr:
		if least == most {
			k = withBits(width, ^(x.MaybeOne() >> least), x.One()>>least)
		}
		return k.atMost(x.UMax() >> least)
	}
	if least == most {
		k = withBits(width, uint64(signExtend(x.Zero(), width)>>least), uint64(signExtend(x.One(), width)>>least))
	}
	return k.within(min(x.Min>>least, x.Min>>most), max(x.Max>>least, x.Max>>most))
}
