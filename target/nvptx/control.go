package nvptx

import "github.com/ptxc/ptxc/ir"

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
	e.trace.enter(b)
	e.label(e.blockLabel(b))
	e.lastLoc = nil
	for _, latch := range e.backEdges(b) {
		if f.Unroll(f.Last(latch)) == ir.UnrollNever {
			e.write("\t.pragma \"nounroll\";\n")
			break
		}
	}
	e.receivePhis(b)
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
	e.trace.tick()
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
	f := e.f
	e.sendPhis(f.BlockOf(v))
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
