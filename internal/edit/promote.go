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
	stores  []ir.Value
	phiSize int // the operands of the phis that the function has already
}

type promoted struct {
	typ       ir.Type
	variable  Variable
	stored    ir.Value
	lastStore ir.Block
	stores    int
	stays     bool     // in memory
	home      ir.Block // the block of a store that dominates every other access, if there is one
}

// Many variables that are all live where many edges meet need phis of quadratic size. They could never fit in
// registers, so once a function's phis are this large its other slots stay in memory.
const (
	phiBudget         = 1 << 16
	phiBudgetPerValue = 8
)

// Promote replaces the given stack slots by SSA values. Each must only be loaded and stored, whole and in one type,
// and every block must be reachable. It reports whether any slot is gone.
func Promote(w *pass.Worker, f *ir.Body, slots []ir.Value) (changed bool) {
	p := pass.State[promoter](w)
	p.numbers, p.slots = dense.Reset(p.numbers, f.NumValues()), dense.Reset(p.slots, len(slots)+1)
	for i, slot := range slots {
		p.numbers[slot] = int32(i + 1)
	}
	p.forwardWithinBlocks(f, w.CFG(f))
	var ssa *SSA
	if len(p.exposed) > 0 {
		ssa = NewSSA(w, f)
		p.forwardBetweenBlocks(f, ssa)
	}
	if f.HasDebugRecords() {
		p.describePromoted(f, ssa)
	}
	for _, store := range p.stores {
		if !p.slotOf(f, store).stays {
			f.Remove(store)
		}
	}
	for i, slot := range slots {
		if !p.slots[i+1].stays {
			f.Remove(slot)
			changed = true
		}
	}
	return changed
}

func (p *promoter) slotOf(f *ir.Body, access ir.Value) *promoted {
	return &p.slots[p.numbers[f.Arg(access, 0)]]
}

func (p *promoter) forwardWithinBlocks(f *ir.Body, cfg *ir.CFG) {
	p.exposed, p.stores, p.phiSize = p.exposed[:0], p.stores[:0], 0
	for _, b := range cfg.Dominated(ir.Entry) {
		for v := range f.Instrs(b) {
			op := f.Op(v)
			if op == ir.OpPhi {
				p.phiSize += f.NumArgs(v)
			}
			if op != ir.OpLoad && op != ir.OpStore || p.numbers[f.Arg(v, 0)] == 0 {
				continue
			}
			slot := p.slotOf(f, v)
			if slot.typ == ir.Void && op == ir.OpStore {
				slot.home = b
			} else if !cfg.Dominates(slot.home, b) {
				slot.home = ir.NoBlock
			}
			switch slot.typ = analysis.AccessedType(f, v); {
			case op == ir.OpStore:
				slot.stored, slot.lastStore, slot.stores = f.Arg(v, 1), b, slot.stores+1
				p.stores = append(p.stores, v)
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
		ssa.Define(p.slotOf(f, store).variable, f.BlockOf(store), f.Arg(store, 1))
	}
	budget := phiBudget + phiBudgetPerValue*f.NumValues() - p.phiSize
	for _, load := range p.exposed {
		slot := p.slotOf(f, load)
		if needsPhis := slot.stores > 1 || slot.home == ir.NoBlock; needsPhis && ssa.size() > budget {
			slot.stays = true
		} else {
			f.Replace(load, ssa.AtStart(slot.variable, f.BlockOf(load)))
		}
		ssa.Finish() // the operands of a phi may need more phis, which count too
	}
}
