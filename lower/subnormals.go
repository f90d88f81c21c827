package lower

import (
	"math"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// flushingTwins pairs approximations that scale a subnormal operand first with those that do not. None of them gives
// a subnormal result for a normal operand.
var flushingTwins = [...]struct{ careful, flushing string }{
	{"llvm.nvvm.rsqrt.approx.f", "llvm.nvvm.rsqrt.approx.ftz.f"},
	{"llvm.nvvm.sqrt.approx.f", "llvm.nvvm.sqrt.approx.ftz.f"},
	{"llvm.nvvm.lg2.approx.f", "llvm.nvvm.lg2.approx.ftz.f"},
}

// skipSubnormalTests makes an approximation one instruction instead of four where its operand cannot be subnormal,
// as in rsqrt(x*x + y*y + epsilon).
func skipSubnormalTests(_ *pass.Worker, f *ir.Body) {
	const depth = 6
	for v := range f.AllInstrs() {
		if f.Op(v) != ir.OpIntrinsic || f.Type(v) != ir.Float || f.NumArgs(v) != 1 {
			continue
		}
		for _, twin := range flushingTwins {
			if twin.careful == f.Site(v).Name && leastOf(f, f.Arg(v, 0), depth) == atLeastNormal {
				site := *f.Site(v)
				site.Name = twin.flushing
				f.SetSite(v, &site)
			}
		}
	}
}

// A floor is what a float is known to be if it is not a NaN.
type floor uint8

const (
	unbounded floor = iota
	atLeastZero
	atLeastNormal
)

func leastOf(f *ir.Body, v ir.Value, depth int) floor {
	const smallestNormal = 0x1p-126
	if depth == 0 || f.Type(v) != ir.Float {
		return unbounded
	}
	arg := func(i int) floor { return leastOf(f, f.Arg(v, i), depth-1) }
	product := func() floor {
		if f.Arg(v, 0) == f.Arg(v, 1) {
			return atLeastZero
		}
		return min(arg(0), arg(1), atLeastZero)
	}
	sum := func(x, y floor) floor {
		if min(x, y) == unbounded {
			return unbounded
		}
		return max(x, y)
	}
	switch f.Op(v) {
	case ir.OpConst:
		bits, _ := f.Uint(v)
		if x := math.Float32frombits(uint32(bits)); x >= smallestNormal {
			return atLeastNormal
		} else if x >= 0 {
			return atLeastZero
		}
	case ir.OpFAbs, ir.OpUIToFP:
		return atLeastZero
	case ir.OpFMul:
		return product()
	case ir.OpFAdd:
		return sum(arg(0), arg(1))
	case ir.OpFMA:
		return sum(product(), arg(2))
	case ir.OpSelect:
		return min(arg(1), arg(2))
	}
	return unbounded
}
