package floats

import (
	"math"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

const (
	exponential         = "llvm.nvvm.ex2.approx.f32"
	flushingExponential = "llvm.nvvm.ex2.approx.ftz.f32"
)

// flushingTwins pairs approximations that scale a subnormal operand first with those that do not. None of them gives
// a subnormal result for a normal operand.
var flushingTwins = [...]struct{ careful, flushing string }{
	{"llvm.nvvm.rsqrt.approx.f", "llvm.nvvm.rsqrt.approx.ftz.f"},
	{"llvm.nvvm.sqrt.approx.f", "llvm.nvvm.sqrt.approx.ftz.f"},
	{"llvm.nvvm.lg2.approx.f", "llvm.nvvm.lg2.approx.ftz.f"},
}

// SkipSubnormalTests drops the care for subnormals where none can occur or be seen. That makes an approximation one
// instruction instead of four, and decides the tests with which library functions begin.
//
//	rsqrt(%x + 1e-5)           =>   rsqrt.ftz(%x + 1e-5)
//	1 + ex2(%x)                =>   1 + ex2.ftz(%x)
//	maxnum(%x, 1e-9) < 1e-38   =>   false
func SkipSubnormalTests(w *pass.Worker, f *ir.Body) {
	s := pass.State[subnormalSkipper](w)
	s.exponentials = s.exponentials[:0]
	for v := range f.InstrsOf(ir.OpFCmp, ir.OpIntrinsic) {
		switch op := f.Op(v); {
		case op == ir.OpFCmp && isAbove(f, f.Arg(v, 0), valueOf(f, f.Arg(v, 1))):
			switch p := f.Pred(v); p {
			case ir.FOLT, ir.FOLE, ir.FOEQ, ir.FUGE, ir.FUGT, ir.FUNE: // for which a NaN does as a greater number does
				f.Replace(v, f.Bool(p&ir.FUNO != 0))
			}
		case op != ir.OpIntrinsic || f.Type(v) != ir.Float || f.NumArgs(v) != 1:
		case f.Site(v).Name == exponential:
			s.exponentials = append(s.exponentials, v)
		default:
			for _, twin := range flushingTwins {
				if twin.careful == f.Site(v).Name && boundOf(f, f.Arg(v, 0), boundDepth).least > 0 {
					rename(f, v, twin.flushing)
				}
			}
		}
	}
	if len(s.exponentials) == 0 {
		return
	}
	users := w.Users(f)
	for _, v := range s.exponentials {
		if !slices.ContainsFunc(users.Of(v), func(user ir.Value) bool { return seesSubnormal(f, user, v) }) {
			rename(f, v, flushingExponential)
		}
	}
}

type subnormalSkipper struct{ exponentials []ir.Value }

func rename(f *ir.Body, intrinsic ir.Value, name string) {
	site := *f.Site(intrinsic)
	site.Name = name
	f.SetSite(intrinsic, &site)
}

// isAbove reports whether limit is tiny, and x is known to be greater unless it is a NaN.
func isAbove(f *ir.Body, x ir.Value, limit float64) bool {
	const tiny = 0x1p-100
	if math.IsNaN(limit) || limit > tiny {
		return false
	}
	b := boundOf(f, x, boundDepth)
	return b.nonNegative && b.lower() > max(limit, 0)
}

// seesSubnormal reports whether user may give another result for a subnormal float x than for zero.
func seesSubnormal(f *ir.Body, user, x ir.Value) bool {
	const absorbing = 0x1p-100 // a quarter of its ulp is no less than any subnormal
	switch f.Op(user) {
	case ir.OpFPTrunc:
		return f.Type(user) != ir.Half
	case ir.OpFAdd, ir.OpFSub:
		return boundOf(f, analysis.OtherOperand(f, user, x), boundDepth).lower() < absorbing
	}
	return true
}
