package loop

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// maxRotated bounds the instructions of a header that rotation copies.
const maxRotated = 32

// Rotate turns "while (c) body" into "if (c) do body while (c)". The body is then known to run once the loop is
// entered, which lets its loads be hoisted, and an iteration takes one branch instead of two.
func Rotate(w *pass.Worker, f *ir.Body) bool {
	loops := findLoops(w, f)
	if loops == nil {
		return false
	}
	c := edit.NewCloner(w, f)
	var chosen []*analysis.Loop
	for loop := range loops.each {
		if loops.testsAtTop(loop) && isRotatable(f, loop.Header) {
			loops.hoistFromHeader(loop)
			c.AddRegion(loop.Header)
			chosen = append(chosen, loop)
		}
	}
	if chosen == nil {
		return false
	}
	c.Begin()
	for _, loop := range chosen {
		preheader := loop.Entry
		c.Enter(loop.Header, preheader)
		edit.Retarget(f, preheader, loop.Header, c.Copy(loop.Header))
		f.RemovePred(loop.Header, preheader)
		oldLatch := f.Last(loop.Latch)
		f.SetUnroll(f.Last(loop.Header), f.Unroll(oldLatch))
		f.SetUnroll(oldLatch, ir.UnrollDefault)
	}
	c.Finish()
	return true
}

func (l *forest) testsAtTop(loop *analysis.Loop) bool {
	return l.f.Op(l.f.Last(loop.Header)) == ir.OpCondBr && l.isExiting(loop, loop.Header) && !l.isExiting(loop, loop.Latch)
}

// hoistFromHeader moves out what the header computes from fixed values. A phi of two copies would hide that it is fixed.
func (l *forest) hoistFromHeader(loop *analysis.Loop) {
	f, preheader := l.f, loop.Entry
	for v := range f.Instrs(loop.Header) {
		if f.Effects(v) == 0 && l.hasFixedOperands(loop, v) && analysis.IsSpeculatable(f, v) {
			f.Insert(v, preheader, f.Last(preheader))
		}
	}
}

// isRotatable reports whether header is small, and threads may run separate copies of it.
func isRotatable(f *ir.Body, header ir.Block) bool {
	limit := maxRotated
	for v := range f.Instrs(header) {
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
	return f.Effects(v)&ir.Converges == 0 && analysis.IsCopyable(f, v)
}
