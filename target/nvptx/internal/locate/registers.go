package locate

import (
	"iter"
	"sort"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// A registerTable tells where a register holds the value that selection gave it. That is after its definition on every
// path, until something writes another of the registers with which the coalescer joins it.
type registerTable struct {
	l      *Locator
	writes [][]write          // by the name that a register is going to have
	isLost map[ptx.Reg][]bool // by block: the register may not hold its value at the start
	succs  [][]int            // by block, once they were needed
}

type write struct {
	instr  int
	reg    ptx.Reg
	isNoOp bool // a copy that the coalescer has made needless
}

func (t *registerTable) nameOf(r ptx.Reg) ptx.Reg {
	if t.l.Names == nil {
		return r
	}
	return t.l.Names[r]
}

func (t *registerTable) reset(l *Locator) {
	t.l, t.writes, t.isLost, t.succs = l, t.writes[:0], nil, nil
}

func (t *registerTable) findWrites() {
	code := t.l.Code
	t.writes, t.isLost = dense.Reset(t.writes, code.NumRegs()), map[ptx.Reg][]bool{}
	for i := range code.Instrs {
		in := &code.Instrs[i]
		operands := code.Operands(in)
		for j, o := range operands {
			if o.Kind != ptx.Register || !o.IsDefined() {
				continue
			}
			w, name := write{instr: i, reg: o.Reg()}, t.nameOf(o.Reg())
			if in.Opcode[0] == ptx.Copy || in.Opcode[0] == ptx.PhiCopy {
				w.isNoOp = operands[j+1].Kind == ptx.Register && t.nameOf(operands[j+1].Reg()) == name
			}
			t.writes[name] = append(t.writes[name], w)
		}
	}
}

// holding yields the parts of a range in which all the registers of some pieces hold their values.
func (t *registerTable) holding(pieces []Piece, r Range) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		if r.From >= r.To {
			return
		}
		parts := []Range{r}
		for _, piece := range pieces {
			for _, o := range piece.Operands {
				if o.Kind == ptx.Register {
					parts = t.restrict(parts, o.Reg())
				}
			}
		}
		for _, part := range parts {
			if !yield(part) {
				return
			}
		}
	}
}

func (t *registerTable) restrict(parts []Range, reg ptx.Reg) (kept []Range) {
	if len(t.writes) == 0 {
		t.findWrites()
	}
	l := t.l
	for _, part := range parts {
		for block := l.blockAt(part.From); l.starts[block] < part.To && l.budget >= 0; block++ {
			t.eachStretch(reg, block, t.holdsAtStart(reg, block), func(r Range) {
				if r = (Range{max(r.From, part.From), min(r.To, part.To)}); r.From < r.To {
					kept = append(kept, r)
				}
			})
		}
	}
	return kept
}

// eachStretch visits the ranges of a block in which reg holds its value, and reports whether it does at the end.
func (t *registerTable) eachStretch(reg ptx.Reg, block int, holds bool, visit func(Range)) bool {
	from, end, writes := t.l.starts[block], t.l.starts[block+1], t.writes[t.nameOf(reg)]
	writes = writes[sort.Search(len(writes), func(i int) bool { return writes[i].instr >= from }):]
	for t.l.budget--; len(writes) > 0 && writes[0].instr < end; t.l.budget-- {
		instr, isDefined, isOverwritten := writes[0].instr, false, false
		for ; len(writes) > 0 && writes[0].instr == instr; writes = writes[1:] {
			isDefined, isOverwritten = isDefined || writes[0].reg == reg, isOverwritten || !writes[0].isNoOp
		}
		switch {
		case isDefined && !holds:
			from, holds = instr+1, true
		case !isDefined && isOverwritten && holds:
			visit(Range{from, instr}) // one instruction early, as it may become several
			holds = false
		}
	}
	if holds {
		visit(Range{from, end})
	}
	return holds
}

func (t *registerTable) holdsAtStart(reg ptx.Reg, block int) bool {
	l, writes := t.l, t.writes[t.nameOf(reg)]
	if len(writes) == 1 {
		home := l.blockAt(writes[0].instr)
		return writes[0].reg == reg && home != block && l.CFG.Dominates(l.order[home], l.order[block])
	}
	if t.isLost[reg] == nil {
		t.isLost[reg] = t.findLost(reg)
	}
	return !t.isLost[reg][block]
}

// findLost spreads forwards from the entry, and from each block that overwrites reg.
func (t *registerTable) findLost(reg ptx.Reg) []bool {
	l := t.l
	if t.succs == nil {
		t.succs = make([][]int, len(l.order))
		for block := range l.order {
			for _, pred := range l.Code.Preds(uint32(block)) {
				t.succs[pred] = append(t.succs[pred], block)
			}
		}
	}
	isLost, pending := make([]bool, len(l.order)), []int{0}
	isLost[0] = true
	for _, w := range t.writes[t.nameOf(reg)] {
		if block := l.blockAt(w.instr); block != pending[len(pending)-1] {
			pending = append(pending, block)
		}
	}
	for len(pending) > 0 {
		block := dense.Pop(&pending)
		if t.eachStretch(reg, block, !isLost[block], func(Range) {}) {
			continue
		}
		for _, succ := range t.succs[block] {
			if l.budget--; !isLost[succ] {
				isLost[succ], pending = true, append(pending, succ)
			}
		}
	}
	return isLost
}
