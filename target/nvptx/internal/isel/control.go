package isel

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// backEdges returns the predecessors of b that do not come before it.
func (s *Selector) backEdges(b ir.Block) []ir.Block {
	preds := s.cfg.Preds(b)
	forward := len(preds)
	for forward > 0 && s.cfg.Rank(preds[forward-1]) >= s.cfg.Rank(b) {
		forward--
	}
	return preds[forward:]
}

func (s *Selector) enterBlock(b ir.Block) {
	f := s.f
	s.code.MoveTo(nil)
	s.code.AddBlock(s.loops.Depth(b))
	for _, from := range s.cfg.Preds(b) {
		s.code.AddPred(s.blockLabel(from).ID)
	}
	forbidsUnrolling := func(latch ir.Block) bool { return f.Unroll(f.Last(latch)) == ir.UnrollNever }
	if slices.ContainsFunc(s.backEdges(b), forbidsUnrolling) {
		s.emit(opcode{ptx.NoUnroll})
	}
	s.receivePhis(b)
}

func (s *Selector) blockLabel(b ir.Block) operand { return ptx.LabelOf(uint32(s.blockLayout.place[b])) }

func (s *Selector) newLabel() operand {
	s.numLabels++
	return ptx.LabelOf(uint32(len(s.cfg.Order())) + s.numLabels)
}

func (s *Selector) jump(label operand) { s.emit(opcode{ptx.Bra, ptx.Uni}, label) }

// continueAt jumps to b unless it comes next.
func (s *Selector) continueAt(b ir.Block) {
	if b != s.next {
		s.jump(s.blockLabel(b))
	}
}

func (s *Selector) branchIf(cond, label operand) *ptx.Instr {
	branch := s.emit(opcode{ptx.Bra}, label)
	branch.Guard = cond.Reg()
	return branch
}

func (s *Selector) terminator(v ir.Value) {
	f := s.f
	s.sendPhis(f.BlockOf(v))
	if s.servesDebugger() && len(f.Blocks(v)) == 0 {
		s.leaveForDebugger(f.BlockOf(v))
	}
	switch targets := f.Blocks(v); f.Op(v) {
	case ir.OpBr:
		if s.servesDebugger() && f.Loc(v) != nil { // a line such as "break" has no other instruction to stop at
			s.next = ir.NoBlock
		}
		s.continueAt(targets[0])
	case ir.OpCondBr:
		s.branch(s.reg(f.Arg(v, 0)), targets[0], targets[1])
	case ir.OpSwitch:
		s.dispatch(v)
	case ir.OpRet:
		if f.NumArgs(v) > 0 {
			s.sendValue(operand{Kind: ptx.ResultSymbol}, &s.signature.Result, f.Arg(v, 0))
		}
		s.emit(opcode{ptx.Ret})
	default:
		// Without an end here, ptxas would take the next block for a successor and could misplace a barrier.
		s.emit(opcode{ptx.Exit})
	}
}

func (s *Selector) branch(cond operand, then, otherwise ir.Block) {
	if then == s.next {
		s.branchIf(cond, s.blockLabel(otherwise)).Flags |= ptx.GuardNegated
		return
	}
	s.branchIf(cond, s.blockLabel(then))
	s.continueAt(otherwise)
}
