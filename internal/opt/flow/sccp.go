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
	users  *analysis.Users

	state   []ir.Value // by Value; for a private slot, the state of all that is stored in it
	private []bool     // by Value: a slot that is only loaded and stored as a whole
	queued  []bool     // by Value
	reached []bool     // by Block
	exit    []ir.Block // by Block: the one successor that it takes, or anyExit
	pending []ir.Value
	fresh   []ir.Block // reached, but not yet visited
	args    []ir.Value
}

const anyExit = ^ir.Block(0)

// SCCP finds the values that are constant on every path that can run, and removes the other paths.
// It sees through stack slots that only ever hold one constant, as unoptimised IR keeps every variable in one.
func SCCP(w *pass.Worker, f *ir.Body) {
	if f.NumBlocks() == int(ir.Entry)+1 {
		return
	}
	p := pass.State[sccp](w)
	p.f, p.folder, p.users = f, fold.New(w.Layout, f), w.Users(f)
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
	p.state, p.private, p.queued = dense.Reset(p.state, n), dense.Reset(p.private, n), dense.Reset(p.queued, n)
	p.reached, p.exit = dense.Reset(p.reached, f.NumBlocks()), dense.Reset(p.exit, f.NumBlocks())
	for v := range f.Instrs(ir.Entry) {
		p.private[v] = f.Op(v) == ir.OpAlloca && p.isPrivate(v)
	}
	p.reached[ir.Entry], p.fresh = true, append(p.fresh, ir.Entry)
	// New blocks go first, so that a wide phi is visited once for many of its edges.
	for len(p.fresh)+len(p.pending) > 0 {
		if len(p.fresh) > 0 {
			for v := range f.Instrs(dense.Pop(&p.fresh)) {
				p.visit(v)
			}
			continue
		}
		v := dense.Pop(&p.pending)
		p.queued[v] = false
		p.visit(v)
	}
}

func (p *sccp) isPrivate(slot ir.Value) bool {
	f := p.f
	for _, user := range p.users.Of(slot) {
		accessed := user
		if f.Op(user) == ir.OpStore {
			accessed = f.Arg(user, 1)
		} else if f.Op(user) != ir.OpLoad {
			return false
		}
		if accessed == slot || f.Type(accessed) != f.ElemType(slot) || !f.IsPlain(user) {
			return false
		}
	}
	return true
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
	for _, user := range p.users.Of(v) {
		p.revisit(user)
	}
}

func (p *sccp) revisit(v ir.Value) {
	if p.reached[p.f.BlockOf(v)] && !p.queued[v] && p.state[v] != varying {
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
