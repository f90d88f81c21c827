package flow

import (
	"math/bits"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/ir"
)

// flattenSwitch computes the result of a switch that only picks values for the phis of one block.
func (s *flow) flattenSwitch(branch ir.Value) bool {
	f, head := s.f, s.f.BlockOf(branch)
	join := s.sharedJoin(branch)
	if join == ir.NoBlock || analysis.ClosesCycle(s.cfg, join) || len(s.cfg.Preds(join)) > maxEdges {
		return false
	}
	choices := func(phi ir.Value) []ir.Value {
		s.values = s.values[:0]
		for _, target := range f.Blocks(branch) {
			if target == join {
				target = head
			}
			s.values = append(s.values, f.Incoming(phi, target))
		}
		return s.values
	}
	total := 0
	for phi := range f.Phis(join) {
		if _, ok := packTable(f, branch, choices(phi)); ok {
			total += tableCost
		} else {
			total += 2 * (f.NumArgs(branch) - 1) * int(f.Type(phi).Weight())
		}
		if total > cost.SpeculationBudget {
			return false
		}
	}
	for phi := range f.Phis(join) {
		edit.SetIncoming(f, phi, chooseByCase(f, branch, choices(phi)), head)
	}
	edit.JumpInstead(f, branch, join)
	s.edited[head] = true
	return true
}

// sharedJoin returns the block that every case of a switch goes to, at once or through an empty block.
func (s *flow) sharedJoin(branch ir.Value) ir.Block {
	f, join := s.f, ir.NoBlock
	if f.NumArgs(branch) > 64 {
		return ir.NoBlock
	}
	for _, target := range f.Blocks(branch) {
		if f.Op(f.First(target)) == ir.OpBr && !s.edited[target] {
			target = s.jumpTarget(target)
		}
		if join != ir.NoBlock && join != target {
			return ir.NoBlock
		}
		join = target
	}
	return join
}

// A packedTable holds the results of a switch over consecutive cases in one integer, each in a field of equal width.
type packedTable struct {
	bits         uint64
	first, count int64
	width        int
}

const tableCost = 4

// packTable packs choices, which are the results for the default and for each case, if they are small constants.
func packTable(f *ir.Body, branch ir.Value, choices []ir.Value) (table packedTable, ok bool) {
	cases := f.Args(branch)
	if from := f.Type(cases[0]); !analysis.Tracks(from) || from.Bits() < 8 || !analysis.Tracks(f.Type(choices[0])) {
		return table, false
	}
	table.first, _ = f.Int(cases[1])
	last := table.first
	for i, choice := range choices {
		n, isConst := f.Uint(choice)
		if !isConst {
			return table, false
		}
		if table.width = max(table.width, bits.Len64(n), 1); i > 0 {
			at, _ := f.Int(cases[i])
			table.first, last = min(table.first, at), max(last, at)
		}
	}
	if uint64(last-table.first) >= uint64(64/table.width) {
		return table, false
	}
	table.count = last - table.first + 1
	fallback, _ := f.Uint(choices[0])
	for i := range int(table.count) {
		table.bits |= fallback << (i * table.width)
	}
	for i := 1; i < len(cases); i++ {
		at, _ := f.Int(cases[i])
		n, _ := f.Uint(choices[i])
		table.bits ^= (n ^ fallback) << (int(at-table.first) * table.width)
	}
	return table, len(cases) > 3
}

func chooseByCase(f *ir.Body, branch ir.Value, choices []ir.Value) ir.Value {
	b, cases, result := f.Before(branch), f.Args(branch), choices[0]
	if table, ok := packTable(f, branch, choices); ok {
		word := ir.I32
		if int(table.count)*table.width > cost.WordBits {
			word = ir.I64
		}
		index := b.BinaryConst(ir.OpSub, cases[0], table.first)
		packed := f.Const(word, table.bits)
		shift := b.BinaryConst(ir.OpMul, b.Resize(ir.OpZExt, index, word), int64(table.width))
		field := b.Binary(ir.OpAnd, b.Binary(ir.OpLShr, packed, shift), f.Const(word, analysis.LowBits(table.width)))
		field = b.Resize(ir.OpZExt, field, f.Type(result))
		return b.Select(b.Cmp(ir.ULT, index, f.SignedConst(f.Type(index), table.count)), field, result)
	}
	for i := 1; i < len(cases); i++ {
		if choices[i] != choices[0] {
			result = b.Select(equalsConstant(b, cases[0], cases[i]), choices[i], result)
		}
	}
	return result
}
