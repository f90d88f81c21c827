package analysis

import (
	"math"
	"math/bits"

	"github.com/ptxc/ptxc/ir"
)

// A Fact is what is known of an integer of at most 64 bits: some of its bits, and a range. It need not hold of poison.
type Fact struct {
	Min, Max int64 // bounds on the signed value
	// The bits that are known to be so. Those beyond the width are set in both, which spares a field: Go keeps a
	// struct of four words in registers.
	zero, one uint64
}

// Width returns the width of the integer.
func (k Fact) Width() int { return bits.TrailingZeros64(k.zero & k.one) }

// Zero returns the bits that are known to be zero.
func (k Fact) Zero() uint64 { return k.zero &^ k.one }

// One returns the bits that are known to be one.
func (k Fact) One() uint64 { return k.one &^ k.zero }

func (k Fact) mask() uint64 { return ^(k.zero & k.one) }

// Unknown returns the fact that holds of every integer of the given width.
func Unknown(width int) Fact { return withBits(width, 0, 0) }

// Exactly returns the fact of a constant.
func Exactly(width int, n int64) Fact {
	return withBits(width, ^uint64(n), uint64(n)).within(n, n)
}

// LowBits returns a mask of the n lowest bits.
func LowBits(n int) uint64 { return 1<<uint(n) - 1 }

func signExtend(n uint64, width int) int64 { return int64(n<<(-width&63)) >> (-width & 63) }

// MaybeOne returns the bits that are not known to be zero.
func (k Fact) MaybeOne() uint64 { return ^k.zero }

// UMin returns a lower bound on the unsigned value.
func (k Fact) UMin() uint64 {
	if k.Min >= 0 || k.Max < 0 {
		return uint64(k.Min) & k.mask()
	}
	return k.One()
}

// UMax returns an upper bound on the unsigned value.
func (k Fact) UMax() uint64 {
	if k.Min >= 0 || k.Max < 0 {
		return uint64(k.Max) & k.mask()
	}
	return k.MaybeOne()
}

// FitsSigned reports whether the value is the sign extension of its lowest width bits.
func (k Fact) FitsSigned(width int) bool { return Unknown(width).contains(k.Min, k.Max) }

// FitsUnsigned reports whether the value is the zero extension of its lowest width bits.
func (k Fact) FitsUnsigned(width int) bool { return k.UMax() <= LowBits(width) }

// TrailingZeros returns how many of the lowest bits are known to be zero.
func (k Fact) TrailingZeros() int { return bits.TrailingZeros64(^k.Zero()) }

func (k Fact) contains(low, high int64) bool { return k.Min <= low && high <= k.Max }

// Decide returns the outcome of comparing x with y, if the facts settle it.
func Decide(p ir.Pred, x, y Fact) (outcome, known bool) {
	switch p {
	case ir.EQ:
		if x.Zero()&y.One()|x.One()&y.Zero() != 0 || x.Max < y.Min || y.Max < x.Min {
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
	least := int64(-1) << ((width - 1) & 63)
	return Fact{least, ^least, zero | uint64(least)<<1, one | uint64(least)<<1}
}

// within adds a signed range.
func (k Fact) within(low, high int64) Fact {
	k.Min, k.Max = max(k.Min, low), min(k.Max, high)
	return k
}

// atMost adds an unsigned bound.
func (k Fact) atMost(high uint64) Fact {
	if high > k.mask()>>1 {
		return k
	}
	return k.within(0, int64(high))
}

func (k Fact) union(other Fact) Fact {
	return Fact{min(k.Min, other.Min), max(k.Max, other.Max), k.zero & other.zero, k.one & other.one}
}

// tightened lets the bits and the range inform each other.
func (k Fact) tightened() Fact {
	width, mask := k.Width(), k.mask()
	sign := mask ^ mask>>1
	k = k.within(signExtend(k.one|sign&^k.zero, width), signExtend(^k.zero&^(sign&^k.one), width))
	shared := ^LowBits(bits.Len64(uint64(k.Min ^ k.Max)))
	k.zero, k.one = k.zero|shared&^uint64(k.Min), k.one|shared&uint64(k.Min)
	if k.Min > k.Max || k.mask() != mask { // the value is always poison
		return Unknown(width)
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
	return low, high, low > math.MinInt64 && high < math.MaxInt64 && Unknown(x.Width()).contains(low, high)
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
