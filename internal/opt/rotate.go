package opt

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// maxRotated bounds the instructions of a header that rotation copies.
const maxRotated = 32

// rotateLoops turns "while (c) body" into "if (c) do body while (c)". The body is then known to run once the loop is
// entered, which lets its loads be hoisted, and an iteration takes one branch instead of two.
func rotateLoops(w *pass.Worker, f *ir.Body) bool {
	loops := findLoops(w, f)
	if loops == nil {
		return false
	}
	c := newCloner(w, f)
	var chosen []*analysis.Loop
	for loop := range loops.each {
		if loops.testsAtTop(loop) && isSmallAndLocal(f, loop.Header, maxRotated) {
			c.addRegion(loop.Header)
			chosen = append(chosen, loop)
		}
	}
	if chosen == nil {
		return false
	}
	c.isolate()
	for _, loop := range chosen {
		c.duplicate(loop.Header, loops.preheader(loop))
		oldLatch := f.Last(loops.latch(loop))
		f.SetUnroll(f.Last(loop.Header), f.Unroll(oldLatch))
		f.SetUnroll(oldLatch, ir.UnrollDefault)
	}
	return true
}

func (l *loopForest) testsAtTop(loop *analysis.Loop) bool {
	return l.f.Op(l.f.Last(loop.Header)) == ir.OpCondBr && l.isExiting(loop, loop.Header) && !l.isExiting(loop, l.latch(loop))
}

// isSmallAndLocal reports whether b has at most limit instructions besides phis, and threads may run separate copies.
func isSmallAndLocal(f *ir.Body, b ir.Block, limit int) bool {
	for v := range f.Instrs(b) {
		if f.Op(v) != ir.OpPhi {
			limit--
		}
		if limit < 0 || !isLocalAndCopyable(f, v) {
			return false
		}
	}
	return true
}

func isLocalAndCopyable(f *ir.Body, v ir.Value) bool {
	return f.Effects(v)&ir.Converges == 0 && isCopyable(f, v)
}
