package edit

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

type promoter struct {
	numbers []int32 // by Value: a slot's place in slots, from 1
	slots   []promoted
	exposed []ir.Value // the loads that follow no store in their own block
	stores  []slotStore
}

type promoted struct {
	typ       ir.Type
	variable  Variable
	stored    ir.Value
	lastStore ir.Block
	home      ir.Block // the block of a store that dominates every other access, if there is one
}

type slotStore struct {
	slot  int32
	block ir.Block
	value ir.Value
}

// Promote replaces the given stack slots by SSA values. Each must only be loaded and stored, whole and in one type,
// and every block must be reachable.
func Promote(w *pass.Worker, f *ir.Body, slots []ir.Value) {
	p := pass.State[promoter](w)
	p.numbers, p.slots = dense.Reset(p.numbers, f.NumValues()), dense.Reset(p.slots, len(slots)+1)
	for i, slot := range slots {
		p.numbers[slot] = int32(i + 1)
	}
	p.forwardWithinBlocks(f, w.CFG(f))
	if len(p.exposed) > 0 {
		p.forwardBetweenBlocks(f, NewSSA(w, f))
	}
	for _, slot := range slots {
		f.Remove(slot)
	}
}

func (p *promoter) forwardWithinBlocks(f *ir.Body, cfg *ir.CFG) {
	p.exposed, p.stores = p.exposed[:0], p.stores[:0]
	for _, b := range cfg.Dominated(ir.Entry) {
		for v := range f.Instrs(b) {
			op := f.Op(v)
			if op != ir.OpLoad && op != ir.OpStore || p.numbers[f.Arg(v, 0)] == 0 {
				continue
			}
			n := p.numbers[f.Arg(v, 0)]
			slot := &p.slots[n]
			if slot.typ == ir.Void && op == ir.OpStore {
				slot.home = b
			} else if !cfg.Dominates(slot.home, b) {
				slot.home = ir.NoBlock
			}
			switch slot.typ = analysis.AccessedType(f, v); {
			case op == ir.OpStore:
				slot.stored, slot.lastStore = f.Arg(v, 1), b
				p.stores = append(p.stores, slotStore{n, b, slot.stored})
				f.Remove(v)
			case slot.lastStore == b:
				f.Replace(v, slot.stored)
			default:
				p.exposed = append(p.exposed, v)
			}
		}
	}
}

func (p *promoter) forwardBetweenBlocks(f *ir.Body, ssa *SSA) {
	for i := 1; i < len(p.slots); i++ {
		p.slots[i].variable = ssa.NewVariable(p.slots[i].typ, p.slots[i].home != ir.NoBlock)
	}
	for _, store := range p.stores {
		ssa.Define(p.slots[store.slot].variable, store.block, store.value)
	}
	for _, load := range p.exposed {
		f.Replace(load, ssa.AtStart(p.slots[p.numbers[f.Arg(load, 0)]].variable, f.BlockOf(load)))
	}
	ssa.Finish()
}
