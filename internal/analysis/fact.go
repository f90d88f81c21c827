package analysis

import (
	"math"
	"math/bits"

	"github.com/ptxc/ptxc/ir"
)

// A Fact is what is known of an integer of at most 64 bits: some of its bits, and a range. It need not hold of poison.
type Fact struct {
	Zero, One uint64 // the bits that are known to be so, within the width
	Min, Max  int64  // bounds on the signed value
	Width     int
}

// Unknown returns the fact that holds of every integer of the given width.
func Unknown(width int) Fact {
	return Fact{Min: math.MinInt64 >> (64 - width), Max: math.MaxInt64 >> (64 - width), Width: width}
}

// Exactly returns the fact of a constant.
func Exactly(width int, n int64) Fact {
	return Fact{^uint64(n) & LowBits(width), uint64(n) & LowBits(width), n, n, width}
}

// LowBits returns a mask of the n lowest bits.
func LowBits(n int) uint64 { return 1<<n - 1 }

func signExtend(n uint64, width int) int64 { return int64(n<<(64-width)) >> (64 - width) }

// MaybeOne returns the bits that are not known to be zero.
func (k Fact) MaybeOne() uint64 { return LowBits(k.Width) &^ k.Zero }

// UMin returns a lower bound on the unsigned value.
func (k Fact) UMin() uint64 {
	if k.Min >= 0 || k.Max < 0 {
		return uint64(k.Min) & LowBits(k.Width)
	}
	return k.One
}

// UMax returns an upper bound on the unsigned value.
func (k Fact) UMax() uint64 {
	if k.Min >= 0 || k.Max < 0 {
		return uint64(k.Max) & LowBits(k.Width)
	}
	return k.MaybeOne()
}

// FitsSigned reports whether the value is the sign extension of its lowest width bits.
func (k Fact) FitsSigned(width int) bool { return Unknown(width).contains(k.Min, k.Max) }

// FitsUnsigned reports whether the value is the zero extension of its lowest width bits.
func (k Fact) FitsUnsigned(width int) bool { return k.UMax() <= LowBits(width) }

// TrailingZeros returns how many of the lowest bits are known to be zero.
func (k Fact) TrailingZeros() int { return bits.TrailingZeros64(^k.Zero) }

func (k Fact) contains(low, high int64) bool { return k.Min <= low && high <= k.Max }

// Decide returns the outcome of comparing x with y, if the facts settle it.
func Decide(p ir.Pred, x, y Fact) (outcome, known bool) {
	switch p {
	case ir.EQ:
		if x.Zero&y.One|x.One&y.Zero != 0 || x.Max < y.Min || y.Max < x.Min {
			return false, true
		}
		return true, x.Min == x.Max && y.Min == y.Max
	case ir.ULT:
		return x.UMax() < y.UMin(), x.UMax() < y.UMin() || x.UMin() >= y.UMax()
	case ir.SLT:
		return x.Max < y.Min, x.Max < y.Min || x.Min >= y.Max
	case ir.UGT, ir.SGT:
		return Decide(p.Swapped(), y, x)
	}
	outcome, known = Decide(p.Negated(), x, y)
	return !outcome, known
}

// withBits returns the fact of the given bits alone.
func withBits(width int, zero, one uint64) Fact {
	k := Unknown(width)
	k.Zero, k.One = zero&LowBits(width), one&LowBits(width)
	return k
}

// within adds a signed range.
func (k Fact) within(low, high int64) Fact {
	k.Min, k.Max = max(k.Min, low), min(k.Max, high)
	return k
}

// atMost adds an unsigned bound.
func (k Fact) atMost(high uint64) Fact {
	if high > LowBits(k.Width-1) {
		return k
	}
	return k.within(0, int64(high))
}

func (k Fact) union(other Fact) Fact {
	return Fact{k.Zero & other.Zero, k.One & other.One, min(k.Min, other.Min), max(k.Max, other.Max), k.Width}
}

// tightened lets the bits and the range inform each other.
func (k Fact) tightened() Fact {
	sign := uint64(1) << (k.Width - 1)
	k = k.within(signExtend(k.One|sign&^k.Zero, k.Width), signExtend(k.MaybeOne()&^(sign&^k.One), k.Width))
	shared := LowBits(k.Width) &^ LowBits(bits.Len64(uint64(k.Min^k.Max)))
	k.Zero, k.One = k.Zero|shared&^uint64(k.Min), k.One|shared&uint64(k.Min)
	if k.Min > k.Max || k.Zero&k.One != 0 { // the value is always poison
		return Unknown(k.Width)
	}
	return k
}

// Saturating arithmetic keeps bounds true: one that reaches a limit of int64 is taken as overflow.

func saturatingAdd(x, y int64) int64 {
	sum := x + y
	if (sum^x)&(sum^y) < 0 {
		return math.MaxInt64 ^ x>>63
	}
	return sum
}

func saturatingSub(x, y int64) int64 {
	difference := x - y
	if (x^y)&(difference^x) < 0 {
		return math.MaxInt64 ^ x>>63
	}
	return difference
}

func saturatingMul(x, y int64) int64 {
	high, low := bits.Mul64(uint64(x), uint64(y))
	if int64(high)-x>>63&y-y>>63&x != int64(low)>>63 {
		return math.MaxInt64 ^ (x^y)>>63
	}
	return int64(low)
}

// exactRange bounds the unwrapped result of an addition, a subtraction or a multiplication.
func exactRange(op ir.Op, x, y Fact) (low, high int64, fits bool) {
	switch op {
	case ir.OpAdd:
		low, high = saturatingAdd(x.Min, y.Min), saturatingAdd(x.Max, y.Max)
	case ir.OpSub:
		low, high = saturatingSub(x.Min, y.Max), saturatingSub(x.Max, y.Min)
	default:
		a, b := saturatingMul(x.Min, y.Min), saturatingMul(x.Min, y.Max)
		c, d := saturatingMul(x.Max, y.Min), saturatingMul(x.Max, y.Max)
		low, high = min(a, b, c, d), max(a, b, c, d)
	}
	return low, high, low > math.MinInt64 && high < math.MaxInt64 && Unknown(x.Width).contains(low, high)
}

// NoWrap returns those of NSW and NUW that hold of an addition, a subtraction or a multiplication of x and y,
// given the flags that it has.
func NoWrap(op ir.Op, flags ir.Flags, x, y Fact) ir.Flags {
	low, _, fits := exactRange(op, x, y)
	if fits {
		flags |= ir.NSW
	}
	if flags.Has(ir.NSW) && x.Min >= 0 && y.Min >= 0 && low >= 0 {
		flags |= ir.NUW
	}
	return flags
}
