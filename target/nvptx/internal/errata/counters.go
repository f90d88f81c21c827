package errata

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// GuardCounters keeps ptxas from unrolling a loop that ends when a 32-bit counter equals a bound, if the counter may
// soon cross 2^31. ptxas would compare it as a signed number, and overrun the bound. Seen in 13.0 and driver 580.
//
// Only the IR says whether a counter wraps, so this remedy runs ahead of selection.
func GuardCounters(w *pass.Worker, f *ir.Body) {
	loops, evolution := w.Loops(f), w.Evolution(f)
	for _, b := range loops.Order() {
		if loop := loops.Of(b); loop != nil && loop.Latch != ir.NoBlock && mayOverrun(f, evolution, loop, b) {
			f.SetUnroll(f.Last(loop.Latch), ir.UnrollNever)
		}
	}
}

// mayOverrun reports whether b leaves the loop by such a counter.
func mayOverrun(f *ir.Body, evolution analysis.Evolution, loop *analysis.Loop, b ir.Block) bool {
	branch := f.Last(b)
	if f.Op(branch) != ir.OpCondBr || f.Op(f.Arg(branch, 0)) != ir.OpICmp {
		return false
	}
	if test := f.Arg(branch, 0); f.Pred(test) != ir.EQ && f.Pred(test) != ir.NE || f.Type(f.Arg(test, 0)) != ir.I32 {
		return false
	}
	counter, ok := evolution.Counter(loop, b)
	if !ok {
		return false
	}
	const near = 1 << 30
	start, known := f.Int(f.Incoming(counter.Phi, loop.Entry))
	return (!known || start < -near || start > near) && evolution.MayWrap(loop, &counter, ir.OpSExt)
}
