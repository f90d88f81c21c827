package legalize

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// Operations returns the pass that splits the values that no register holds, and expands the operations that the
// target lacks. It changes nothing in a function that is legal already.
//
//	xor i128 %x, %y   =>   xor i64 %x.low, %y.low; xor i64 %x.high, %y.high
//
// It walks the instructions once, definitions first. Each illegal one is rewritten by one step, and the walk goes on
// with what that step added: a vector becomes lanes, a saturating addition of a lane becomes an addition and a
// comparison, and a wide comparison becomes limbs. A value that was split is replaced by glue that puts it together
// again. Its users look through the glue, so most of it is dead at the end.
func Operations(target *nvptx.Target) func(*pass.Worker, *ir.Body) {
	return func(w *pass.Worker, f *ir.Body) {
		l := pass.State[legalizer](w)
		l.target, l.f, l.layout, l.types = target, f, w.Layout, w.Types
		if l.hasWork() {
			l.run(w)
		}
	}
}

type legalizer struct {
	builder
	target *nvptx.Target

	uses    []int32      // by Value of the input: at least the number of uses that are still to be rewritten
	edited  []int32      // by Value: one more than that, for an OpBuild that an insertion made; else 0
	views   []ir.Value   // by Value: the vector of its registers
	loaded  [][]ir.Value // by Value: the pieces of a misaligned load
	phis    []splitPhi
	pieces  []piece
	spill   spillSlot
	arena   []ir.Value
	handled int // members taken so far
}

// A splitPhi waits for its operands, which may come later in the walk.
type splitPhi struct {
	operands  []ir.Value
	registers []ir.Value // the phis that took its place
}

func (l *legalizer) hasWork() bool {
	for v := range l.f.AllInstrs() {
		if l.ruleFor(v) != nil {
			return true
		}
	}
	return false
}

func (l *legalizer) run(w *pass.Worker) {
	f, cfg := l.f, w.CFG(l.f)
	for b := range f.AllBlocks() {
		if !cfg.IsReachable(b) {
			f.Compact()
			cfg = w.CFG(f)
			break
		}
	}
	l.uses = analysis.CountUses(f, l.uses)
	l.edited, l.views, l.loaded, l.phis = l.edited[:0], l.views[:0], l.loaded[:0], l.phis[:0]
	l.spill, l.handled = spillSlot{}, 0
	for _, b := range cfg.Order() {
		l.walk(b)
	}
	for _, phi := range l.phis {
		l.fillPhi(phi)
	}
	edit.RenameInRecords(f, func(v ir.Value) ir.Value {
		if int(v) < len(l.edited) && l.edited[v] != 0 { // a later insertion may have changed it in place
			return ir.None
		}
		return v
	})
	l.sweep(cfg.Order(), w.Level)
}

func (l *legalizer) walk(b ir.Block) {
	f := l.f
	body := f.FirstNonPhi(b)
	for phi := range f.Phis(b) {
		if !isRegister(f.Type(phi)) {
			l.startAt(body)
			l.splitPhi(phi)
		}
	}
	for v := f.FirstNonPhi(b); v != ir.None; {
		rewrite := l.ruleFor(v)
		if rewrite == nil || f.Op(v) == ir.OpBuild {
			l.keep(v)
			v = f.Next(v)
			continue
		}
		done := f.Prev(v)
		l.startAt(v)
		l.replace(v, rewrite(l, v))
		if v = f.First(b); done != ir.None {
			v = f.Next(done)
		}
	}
}

func (l *legalizer) startAt(v ir.Value) {
	l.builder.startAt(v)
	l.arena = l.arena[:0]
	l.checkGrowth()
}

func (l *legalizer) replace(v, with ir.Value) {
	switch {
	case int(with) >= len(l.edited) || l.edited[with] == 0:
	case int(v) < len(l.uses):
		l.edited[with] += l.uses[v]
	default: // its uses can no longer be counted
		l.edited[with] = 0
	}
	l.finish(with)
}

// keep puts the operands of a legal instruction in a form that the writer takes.
func (l *legalizer) keep(v ir.Value) {
	f := l.f
	if op := f.Op(v); !op.HasSite() && op != ir.OpRet {
		return
	}
	for i := range f.NumArgs(v) {
		if arg := f.Arg(v, i); f.Op(arg) == ir.OpBuild {
			l.startAt(v)
			f.SetArg(v, i, l.inRegisters(arg))
		}
	}
}

func (l *legalizer) splitPhi(phi ir.Value) {
	f := l.f
	l.current = phi
	split := splitPhi{operands: slices.Clone(f.Args(phi))}
	whole := l.assemble(f.Type(phi), func(t ir.Type) ir.Value {
		register := f.Before(phi).Phi(t, split.operands, f.Blocks(phi))
		split.registers = append(split.registers, register)
		l.charge(len(split.operands))
		return register
	})
	if len(split.registers) > 0 {
		l.phis = append(l.phis, split)
	}
	f.Replace(phi, whole)
}

func (l *legalizer) fillPhi(phi splitPhi) {
	f := l.f
	for i, operand := range phi.operands {
		l.startAt(f.Last(f.Blocks(phi.registers[0])[i]))
		for j, register := range l.flatten(f.Resolve(operand)) {
			f.SetArg(phi.registers[j], i, register)
		}
	}
}

// sweep removes the glue, and the parts of values, that nothing uses.
func (l *legalizer) sweep(order []ir.Block, level int) {
	f := l.f
	l.uses = analysis.CountUses(f, l.uses)
	if level == 0 { // a debugger can then read every variable
		for address := range analysis.VariableAddresses(f) {
			l.uses[address]++
		}
	}
	for _, b := range slices.Backward(order) {
		for v := f.Last(b); v != ir.None; {
			prev := f.Prev(v)
			if l.uses[v] == 0 && f.Effects(v)&^ir.Reads == 0 {
				for _, arg := range f.Args(v) {
					l.uses[arg]--
				}
				f.Remove(v)
			}
			v = prev
		}
	}
}

// scratch returns n values that last until the next instruction is started.
func (l *legalizer) scratch(n int) []ir.Value {
	l.charge(n)
	if len(l.arena)+n > cap(l.arena) {
		l.arena = make([]ir.Value, 0, 2*cap(l.arena)+n)
	}
	start := len(l.arena)
	l.arena = dense.Extend(l.arena, start+n)
	return l.arena[start : start+n : start+n]
}

// charge accounts for handling n members, which costs time and memory even where it adds no instruction.
func (l *legalizer) charge(n int) {
	const membersPerValue = 16
	if l.handled += n; l.handled > membersPerValue*limit.FunctionSize {
		panic(l.tooLarge())
	}
	l.checkGrowth()
}
