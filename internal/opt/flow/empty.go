package flow

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// bypassEmptyBlocks sends the predecessors of a block that only jumps straight to its target.
func (s *flow) bypassEmptyBlocks() bool {
	changed := false
	for _, b := range slices.Backward(s.cfg.Order()) {
		if s.standIn[b] == ir.NoBlock && slices.ContainsFunc(s.cfg.Preds(b), s.onlyJumps) && s.bypassInto(b) {
			s.edited[b], changed = true, true
		}
	}
	if changed {
		for b := range s.f.AllBlocks() {
			s.useStandIns(s.f.Last(b))
		}
	}
	return changed
}

func (s *flow) onlyJumps(b ir.Block) bool {
	return b != ir.Entry && !s.edited[b] && s.f.Op(s.f.FirstNonPhi(b)) == ir.OpBr && !analysis.ClosesCycle(s.cfg, b)
}

// bypassInto removes empty blocks ahead of join. It keeps join's phis as a table with a row of operands in s.values
// for each predecessor in s.blocks, to which the predecessors of each removed block are added.
func (s *flow) bypassInto(join ir.Block) bool {
	f, changed := s.f, false
	s.blocks, s.values = append(s.blocks[:0], s.cfg.Preds(join)...), s.values[:0]
	for i, pred := range s.blocks {
		s.place[pred] = int32(i + 1)
		for phi := range f.Phis(join) {
			s.values = append(s.values, f.Arg(phi, i))
		}
	}
	width := len(s.values) / len(s.blocks)
	for row := 0; row < len(s.blocks); row++ {
		empty := s.blocks[row]
		if s.onlyJumps(empty) && s.keepsLoopShape(empty, join) && s.addRows(empty, s.values[row*width:][:width]) {
			if hint := f.Unroll(f.Last(empty)); hint != ir.UnrollDefault && analysis.ClosesCycle(s.cfg, join) {
				f.SetUnroll(f.Last(s.cfg.Preds(empty)[0]), hint)
			}
			s.standIn[empty], changed = join, true
		}
	}
	for _, pred := range s.blocks {
		s.place[pred] = 0
	}
	if changed {
		s.rewritePhis(join, width)
	}
	return changed
}

// keepsLoopShape reports whether a loop at join keeps its entries and latches without the block empty. Threads then
// still meet before each iteration, and an unrolling hint still belongs to one loop.
func (s *flow) keepsLoopShape(empty, join ir.Block) bool {
	if !analysis.ClosesCycle(s.cfg, join) {
		return true
	}
	preds := s.cfg.Preds(empty)
	if len(preds) > 1 || s.f.Op(s.f.Last(preds[0])) == ir.OpSwitch {
		return false
	}
	return !slices.ContainsFunc(s.f.Succs(preds[0]), func(other ir.Block) bool {
		return s.standIn[other] != ir.NoBlock || s.cfg.Rank(other) <= s.cfg.Rank(preds[0])
	})
}

// addRows adds the predecessors of empty, whose own row is given, unless one is there already with other operands.
func (s *flow) addRows(empty ir.Block, row []ir.Value) bool {
	through := func(x ir.Value, pred int) ir.Value {
		if s.f.BlockOf(x) == empty {
			return s.f.Arg(x, pred)
		}
		return x
	}
	preds := s.cfg.Preds(empty)
	for i, pred := range preds {
		if s.place[pred] == 0 {
			continue
		}
		for column, has := range s.values[int(s.place[pred]-1)*len(row):][:len(row)] {
			if has != through(row[column], i) {
				return false
			}
		}
	}
	for i, pred := range preds {
		if s.place[pred] == 0 {
			s.blocks = append(s.blocks, pred)
			s.place[pred] = int32(len(s.blocks))
			for _, x := range row {
				s.values = append(s.values, through(x, i))
			}
		}
	}
	return true
}

// rewritePhis fills join's phis from the table. The rows of removed blocks go with the next refresh.
func (s *flow) rewritePhis(join ir.Block, width int) {
	table, column := len(s.values), 0
	for phi := range s.f.Phis(join) {
		for i := column; i < table; i += width {
			s.values = append(s.values, s.values[i])
		}
		s.f.SetArgs(phi, s.values[table:]...)
		s.f.SetBlocks(phi, s.blocks...)
		s.values, column = s.values[:table], column+1
	}
}
