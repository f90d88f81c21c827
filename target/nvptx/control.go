package nvptx

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// phiCopies holds, for each block, the moves that it makes for the phis of its successors.
//
// They stand ahead of the branch, so no edge is split. On a forward edge a phi's register is dead on the other
// edges, and can be written at once. A loop's phis may still be read, by one another too, so their values go to
// registers of their own, and the header moves them over.
type phiCopies struct {
	first    []int32 // by Block: an index into list, or 0
	list     []phiCopy
	incoming []span // by Value: where a phi of a loop header arrives
}

type phiCopy struct {
	to   span
	from ir.Value
	next int32
}

func (e *emitter) preparePhis() {
	f, c := e.f, &e.copies
	c.first, c.list = dense.Reset(c.first, f.NumBlocks()), append(c.list[:0], phiCopy{})
	c.incoming = dense.Extend(c.incoming, f.NumValues())
	for _, b := range e.cfg.Order() {
		isHeader := len(e.backEdges(b)) > 0
		for phi := f.Prev(f.FirstNonPhi(b)); phi != ir.None; phi = f.Prev(phi) {
			if e.uses[phi] == 0 {
				continue
			}
			e.defineAll(phi)
			c.incoming[phi] = e.spans[phi]
			if isHeader {
				e.defineAll(phi)
			}
			for i, from := range f.Blocks(phi) {
				c.list = append(c.list, phiCopy{c.incoming[phi], f.Arg(phi, i), c.first[from]})
				c.first[from] = int32(len(c.list) - 1)
			}
		}
	}
}

// backEdges returns the predecessors of b that do not come before it.
func (e *emitter) backEdges(b ir.Block) []ir.Block {
	preds := e.cfg.Preds(b)
	forward := len(preds)
	for forward > 0 && e.cfg.Rank(preds[forward-1]) >= e.cfg.Rank(b) {
		forward--
	}
	return preds[forward:]
}

func (e *emitter) enterBlock(b ir.Block) {
	f := e.f
	if b == ir.Entry {
		return
	}
	e.label(e.blockLabel(b))
	e.lastLoc = nil
	latches := e.backEdges(b)
	if len(latches) == 0 {
		return
	}
	for _, latch := range latches {
		if f.Unroll(f.Last(latch)) == ir.UnrollNever {
			e.write("\t.pragma \"nounroll\";\n")
			break
		}
	}
	for phi := range f.Phis(b) {
		if e.uses[phi] > 0 {
			s := e.copies.incoming[phi]
			e.moveAll(e.parts(phi), e.operands[s.start:s.end])
		}
	}
}

func (e *emitter) moveAll(to, from []operand) {
	for i, o := range from {
		if o.kind != undefined {
			e.move(to[i], o)
		}
	}
}

// A label is a block's place in the layout, or a number after those.
type label int

func (e *emitter) blockLabel(b ir.Block) label { return label(e.blockLayout.place[b]) }

func (e *emitter) newLabel() label {
	e.numLabels++
	return label(len(e.cfg.Order()) + e.numLabels)
}

func (e *emitter) writeLabel(l label) {
	e.write(e.localPrefix, "$L__BB")
	e.writeInt(int(l))
}

func (e *emitter) label(l label) {
	e.writeLabel(l)
	e.write(":\n")
}

func (e *emitter) jump(l label) {
	e.write("\tbra.uni \t")
	e.writeLabel(l)
	e.write(";\n")
}

// continueAt jumps to b unless it comes next.
func (e *emitter) continueAt(b ir.Block) {
	if b != e.next {
		e.jump(e.blockLabel(b))
	}
}

func (e *emitter) branchIf(cond operand, holds bool, l label) {
	e.write("\t@")
	if !holds {
		e.write("!")
	}
	e.writeOperand(cond)
	e.write(" bra \t")
	e.writeLabel(l)
	e.write(";\n")
}

func (e *emitter) terminator(v ir.Value) {
	f, c := e.f, &e.copies
	for i := c.first[f.BlockOf(v)]; i != 0; i = c.list[i].next {
		from, to := e.parts(c.list[i].from), c.list[i].to
		e.moveAll(e.operands[to.start:to.end], from)
	}
	switch targets := f.Blocks(v); f.Op(v) {
	case ir.OpBr:
		e.continueAt(targets[0])
	case ir.OpCondBr:
		e.branch(e.reg(f.Arg(v, 0)), targets[0], targets[1])
	case ir.OpSwitch:
		e.dispatch(v)
	case ir.OpRet:
		if f.NumArgs(v) > 0 {
			e.sendValue(operand{kind: resultSymbol}, &e.signature.result, f.Arg(v, 0))
		}
		e.write("\tret;\n")
	default:
		// Without an end here, ptxas would take the next block for a successor and could misplace a barrier.
		e.write("\texit;\n")
	}
}

func (e *emitter) branch(cond operand, then, otherwise ir.Block) {
	holds := then != e.next
	if !holds {
		then, otherwise = otherwise, then
	}
	e.branchIf(cond, holds, e.blockLabel(then))
	e.continueAt(otherwise)
}
