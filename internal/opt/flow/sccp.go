package flow

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// varying is the state of a value that is not one constant. None is that of a value which has not been computed yet.
const varying = ^ir.Value(0)

// sccp is sparse conditional constant propagation, after Wegman and Zadeck.
type sccp struct {
	f      *ir.Body
	folder fold.Folder

	state   []ir.Value // by Value; for a private slot, the state of all that is stored in it
	private []bool     // by Value: a slot that is only loaded and stored as a whole
	queued  []bool     // by Value
	reached []bool     // by Block
	exit    []ir.Block // by Block: the one successor that it takes, or anyExit
	pending []ir.Value
	fresh   []ir.Block // reached, but not yet visited
	args    []ir.Value

	// Most values vary from the start, so it is noted only of the others who uses them.
	lastUse []int32 // by Value: an index into uses, or 0
	uses    []use   // after an empty one
}

type use struct {
	user    ir.Value
	earlier int32
}

const anyExit = ^ir.Block(0)

// SCCP is sparse conditional constant propagation. It finds the values that are constant on every path that can run,
// and removes the other paths.
//
// It sees through stack slots that only ever hold one constant, as unoptimised IR keeps every variable in one.
func SCCP(w *pass.Worker, f *ir.Body) {
	if f.NumBlocks() == int(ir.Entry)+1 {
		return
	}
	p := pass.State[sccp](w)
	p.f, p.folder = f, fold.New(w.Layout, f)
	p.findPrivateSlots()
	p.solve()
	pruned := false
	for v := range f.AllInstrs() {
		if b := f.BlockOf(v); f.Op(v).IsTerminator() && f.Op(v) != ir.OpBr && p.exit[b] != ir.NoBlock && p.exit[b] != anyExit {
			edit.JumpInstead(f, v, p.exit[b])
			pruned = true
		} else if c := p.state[v]; c != ir.None && c != varying && !p.private[v] {
			f.Replace(v, c)
		}
	}
	for v := range f.Instrs(ir.Entry) {
		if f.Op(v) == ir.OpAlloca {
			edit.CanonicalizeAlloca(w.Unit, f, v)
		}
	}
	if pruned {
		edit.Prune(w, f)
	}
}

func (p *sccp) solve() {
	f, n := p.f, p.f.NumValues()
	p.state, p.queued = dense.Reset(p.state, n), dense.Reset(p.queued, n)
	p.lastUse, p.uses = dense.Reset(p.lastUse, n), append(p.uses[:0], use{})
	p.reached, p.exit = dense.Reset(p.reached, f.NumBlocks()), dense.Reset(p.exit, f.NumBlocks())
	p.reached[ir.Entry], p.fresh = true, append(p.fresh, ir.Entry)
	// New blocks go first, so that a wide phi is visited once for many of its edges.
	for len(p.fresh)+len(p.pending) > 0 {
		if len(p.fresh) > 0 {
			for v := range f.Instrs(dense.Pop(&p.fresh)) {
				if p.visit(v); p.state[v] != varying {
					p.noteUses(v)
				}
			}
			continue
		}
		v := dense.Pop(&p.pending)
		p.queued[v] = false
		p.visit(v)
	}
}

func (p *sccp) findPrivateSlots() {
	f, found := p.f, false
	p.private = dense.Reset(p.private, f.NumValues())
	for v := range f.Instrs(ir.Entry) {
		if f.Op(v) == ir.OpAlloca {
			p.private[v], found = true, true
		}
	}
	if !found {
		return
	}
	for v := range f.AllInstrs() {
		for _, arg := range f.Args(v) {
			if p.private[arg] && !accessesWhole(f, v, arg) {
				p.private[arg] = false
			}
		}
	}
}

func accessesWhole(f *ir.Body, v, slot ir.Value) bool {
	if f.Op(v) != ir.OpLoad && f.Op(v) != ir.OpStore {
		return false
	}
	accessed := analysis.AccessedValue(f, v)
	return accessed != slot && f.Type(accessed) == f.ElemType(slot) && f.IsPlain(v)
}

// noteUses has v visited again whenever the state of one of its operands changes.
func (p *sccp) noteUses(v ir.Value) {
	for _, arg := range p.f.Args(v) {
		if p.f.BlockOf(arg) != ir.NoBlock && p.state[arg] != varying {
			p.uses = append(p.uses, use{v, p.lastUse[arg]})
			p.lastUse[arg] = int32(len(p.uses) - 1)
		}
	}
}

func (p *sccp) stateOf(v ir.Value) ir.Value {
	switch op := p.f.Op(v); {
	case op.IsConstant():
		return v
	case op == ir.OpParam || op == ir.OpAlloca:
		return varying
	}
	return p.state[v]
}

func (p *sccp) visit(v ir.Value) {
	f := p.f
	switch op := f.Op(v); {
	case p.state[v] == varying || op == ir.OpAlloca:
	case op.IsTerminator():
		p.visitBranch(v)
	case op == ir.OpPhi:
		for i, pred := range f.Blocks(v) {
			if exit := p.exit[pred]; exit == anyExit || exit == f.BlockOf(v) {
				p.meet(v, p.stateOf(f.Arg(v, i)))
			}
		}
	case op == ir.OpStore && p.private[f.Arg(v, 0)]:
		p.meet(f.Arg(v, 0), p.stateOf(f.Arg(v, 1)))
	case op == ir.OpLoad && p.private[f.Arg(v, 0)] && p.state[f.Arg(v, 0)] != ir.None:
		p.meet(v, p.state[f.Arg(v, 0)])
	default:
		p.meet(v, p.evaluate(v))
	}
}

func (p *sccp) evaluate(v ir.Value) ir.Value {
	f := p.f
	p.args = p.args[:0]
	if f.Op(v) == ir.OpSelect {
		if cond := p.stateOf(f.Arg(v, 0)); cond == f.Bool(true) {
			return p.stateOf(f.Arg(v, 1))
		} else if cond == f.Bool(false) {
			return p.stateOf(f.Arg(v, 2))
		}
	}
	for _, arg := range f.Args(v) {
		state := p.stateOf(arg)
		if state == varying {
			return p.absorbed(v)
		}
		p.args = append(p.args, state)
	}
	if c := p.folder.Eval(v, p.args); c != ir.None {
		return c
	}
	return varying
}

// absorbed returns the state of v, which has a varying operand: the other one may still decide a condition.
func (p *sccp) absorbed(v ir.Value) ir.Value {
	f := p.f
	if op := f.Op(v); f.Type(v) == ir.I1 && (op == ir.OpAnd || op == ir.OpOr) {
		if decisive := f.Bool(op == ir.OpOr); p.stateOf(f.Arg(v, 0)) == decisive || p.stateOf(f.Arg(v, 1)) == decisive {
			return decisive
		}
	}
	return varying
}

// meet notes that v can have the given state.
func (p *sccp) meet(v, state ir.Value) {
	switch p.state[v] {
	case state, varying:
		return
	case ir.None:
		p.state[v] = state
	default:
		p.state[v] = varying
	}
	for i := p.lastUse[v]; i != 0; i = p.uses[i].earlier {
		p.revisit(p.uses[i].user)
	}
}

func (p *sccp) revisit(v ir.Value) {
	if !p.queued[v] && p.state[v] != varying {
		p.queued[v], p.pending = true, append(p.pending, v)
	}
}

func (p *sccp) visitBranch(branch ir.Value) {
	f := p.f
	b, targets, exit := f.BlockOf(branch), f.Blocks(branch), anyExit
	if len(targets) > 1 {
		if x := p.stateOf(f.Arg(branch, 0)); x != varying && f.Op(x) == ir.OpConst {
			exit = analysis.TakenTarget(f, branch, x)
			targets = []ir.Block{exit}
		}
	}
	if p.exit[b] == exit {
		return
	}
	p.exit[b] = exit
	for _, target := range targets {
		if !p.reached[target] {
			p.reached[target], p.fresh = true, append(p.fresh, target)
			continue
		}
		for phi := range f.Phis(target) {
			p.revisit(phi)
		}
	}
}
