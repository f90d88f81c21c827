package loop

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/ir"
)

// A loopCopy is a new loop, entered from the preheader of the original, whose body is made of copies of the original's.
type loopCopy struct {
	original *analysis.Loop
	header   ir.Block // holds only the phis
}

// newLoopCopy adds the header, and readies c for the first copy of the body.
func newLoopCopy(f *ir.Body, c *edit.Cloner, loop *analysis.Loop) loopCopy {
	l := loopCopy{loop, f.NewBlock()}
	for phi := range f.Phis(loop.Header) {
		c.Set(phi, f.Before(phi).In(l.header).Phi(f.Type(phi), []ir.Value{f.Incoming(phi, loop.Entry)}, []ir.Block{loop.Entry}))
	}
	return l
}

// close gives the phis what c has entered for the next iteration, on the edge from latch.
func (l loopCopy) close(f *ir.Body, c *edit.Cloner, latch ir.Block) {
	copied := f.First(l.header)
	for phi := range f.Phis(l.original.Header) {
		f.AddIncoming(copied, c.Value(phi), latch)
		copied = f.Next(copied)
	}
}

// copyLoop returns the header of a loop whose body is count copies of that of loop. The caller adds the way in.
func copyLoop(f *ir.Body, c *edit.Cloner, loop *analysis.Loop, count int) ir.Block {
	l := newLoopCopy(f, c, loop)
	last := l.header
	f.Before(f.Last(loop.Latch)).In(last).Br(loop.Header)
	for range count {
		edit.Retarget(f, last, loop.Header, c.Copy(loop.Blocks...))
		last = c.Block(loop.Latch)
		c.Enter(loop.Header, loop.Latch)
	}
	edit.Retarget(f, last, loop.Header, l.header)
	l.close(f, c, last)
	return l.header
}
