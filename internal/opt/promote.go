package opt

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// promoter builds SSA form for stack slots that are only loaded and stored whole, and in one type.
type promoter struct {
	f        *ir.Body
	cfg      *ir.CFG
	frontier analysis.Frontier

	variables []variable
	numbers   []int32 // by Value: the variable, from 1, of a slot or of a phi that was made for one
	stores    []storeSite
	filled    []int32    // by Block: how many operands its new phis have been given
	visitor   []ir.Block // by Block: the predecessor that last gave one
	undo      []binding
	scopes    []renameScope
	blocks    []ir.Block
	operands  []ir.Value
}

type variable struct {
	typ       ir.Type
	current   ir.Value
	lastStore ir.Block
	home      ir.Block // the block of a store that dominates every other access, if there is one
	accessed  bool
	exposed   bool // some load does not follow a store in its own block
}

type storeSite struct {
	variable int32
	block    ir.Block
}

type binding struct {
	variable int32
	value    ir.Value
}

type renameScope struct {
	block ir.Block
	undo  int
}

// promote replaces the given slots, and their loads and stores, by values. w.CFG must be current, and reach every block.
func promote(w *pass.Worker, f *ir.Body, slots []ir.Value) {
	p := pass.State[promoter](w)
	p.f, p.cfg = f, &w.CFG
	p.numbers, p.variables = dense.Reset(p.numbers, f.NumValues()), dense.Reset(p.variables, len(slots)+1)
	for i, slot := range slots {
		p.numbers[slot] = int32(i + 1)
	}
	p.survey()
	p.placePhis()
	p.rename()
	for _, slot := range slots {
		f.Remove(slot)
	}
}

// accessedBy returns the variable that v loads or stores, or 0.
func (p *promoter) accessedBy(v ir.Value) int32 {
	if op := p.f.Op(v); op != ir.OpLoad && op != ir.OpStore {
		return 0
	}
	if slot := p.f.Arg(v, 0); p.f.Op(slot) == ir.OpAlloca {
		return p.numbers[slot]
	}
	return 0
}

// accessedValue returns what a load gives or a store writes.
func accessedValue(f *ir.Body, v ir.Value) ir.Value {
	if f.Op(v) == ir.OpStore {
		return f.Arg(v, 1)
	}
	return v
}

// accessedType returns the type of what a load or a store moves.
func accessedType(f *ir.Body, v ir.Value) ir.Type { return f.Type(accessedValue(f, v)) }

func (p *promoter) survey() {
	p.stores = p.stores[:0]
	for _, b := range p.cfg.Dominated(ir.Entry) {
		for v := range p.f.Instrs(b) {
			n := p.accessedBy(v)
			if n == 0 {
				continue
			}
			x, isStore := &p.variables[n], p.f.Op(v) == ir.OpStore
			if !x.accessed {
				x.accessed, x.typ, x.home = true, accessedType(p.f, v), either(isStore, b, ir.NoBlock)
			} else if !p.cfg.Dominates(x.home, b) {
				x.home = ir.NoBlock
			}
			if x.lastStore != b && isStore {
				x.lastStore, p.stores = b, append(p.stores, storeSite{n, b})
			}
			x.exposed = x.exposed || x.lastStore != b
		}
	}
}

// placePhis puts phis on the iterated dominance frontier of each variable's stores. Outside the part of the graph
// that its home dominates, a variable is dead and needs none.
func (p *promoter) placePhis() {
	f := p.f
	p.stores = slices.DeleteFunc(p.stores, func(s storeSite) bool {
		x := &p.variables[s.variable]
		return !x.exposed || s.block == x.home
	})
	if len(p.stores) == 0 {
		return
	}
	slices.SortStableFunc(p.stores, func(a, b storeSite) int { return cmp.Compare(a.variable, b.variable) })
	p.frontier.Compute(f, p.cfg)
	for rest := p.stores; len(rest) > 0; {
		n := rest[0].variable
		for p.blocks = p.blocks[:0]; len(rest) > 0 && rest[0].variable == n; rest = rest[1:] {
			p.blocks = append(p.blocks, rest[0].block)
		}
		for _, join := range p.frontier.Iterated(p.blocks, p.variables[n].home) {
			preds := p.cfg.Preds(join)
			p.operands = dense.Extend(p.operands, len(preds))
			phi := f.Before(f.First(join)).Phi(p.variables[n].typ, p.operands[:len(preds)], preds)
			p.numbers = dense.Extend(p.numbers, int(phi)+1)
			p.numbers[phi] = n
		}
	}
}

// phiVariable returns the variable that the phi v was made for, or 0.
func (p *promoter) phiVariable(v ir.Value) int32 {
	if p.f.Op(v) != ir.OpPhi {
		return 0
	}
	return p.numbers[v]
}

func (p *promoter) rename() {
	f := p.f
	p.filled, p.visitor = dense.Reset(p.filled, f.NumBlocks()), dense.Reset(p.visitor, f.NumBlocks())
	p.undo, p.scopes = p.undo[:0], p.scopes[:0]
	for _, b := range p.cfg.Dominated(ir.Entry) {
		p.enter(b)
		for v := range f.Instrs(b) {
			if n := p.phiVariable(v); n != 0 {
				p.bind(n, v)
			} else if n := p.accessedBy(v); n != 0 && f.Op(v) == ir.OpLoad {
				f.Replace(v, p.valueOf(n))
			} else if n != 0 {
				p.bind(n, f.Arg(v, 1))
				f.Remove(v)
			}
		}
		for _, succ := range f.Succs(b) {
			p.feedPhis(b, succ)
		}
	}
}

// enter forgets the values that were bound in blocks which do not dominate b.
func (p *promoter) enter(b ir.Block) {
	for len(p.scopes) > 0 && p.scopes[len(p.scopes)-1].block != p.cfg.Idom(b) {
		for left := dense.Pop(&p.scopes); len(p.undo) > left.undo; {
			old := dense.Pop(&p.undo)
			p.variables[old.variable].current = old.value
		}
	}
	p.scopes = append(p.scopes, renameScope{b, len(p.undo)})
}

func (p *promoter) bind(n int32, v ir.Value) {
	p.undo = append(p.undo, binding{n, p.variables[n].current})
	p.variables[n].current = v
}

func (p *promoter) valueOf(n int32) ir.Value {
	if v := p.variables[n].current; v != ir.None {
		return v
	}
	return p.f.Undef(p.variables[n].typ)
}

func (p *promoter) feedPhis(b, succ ir.Block) {
	if p.visitor[succ] == b {
		return
	}
	i := int(p.filled[succ])
	p.visitor[succ] = b
	p.filled[succ]++
	for phi := p.f.First(succ); p.phiVariable(phi) != 0; phi = p.f.Next(phi) {
		p.f.SetArg(phi, i, p.valueOf(p.numbers[phi]))
		p.f.Blocks(phi)[i] = b
	}
}
