// Package floats makes exact float arithmetic cheaper on a GPU. No pass in it changes a result.
package floats

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// Divisions returns a pass that expands correctly rounded divisions and square roots.
//
// ptxas gives each division its own reciprocal, even of a constant, and its own branch round the rare operands that
// need a subroutine. Nothing overlaps across those branches. Here a reciprocal is computed once, ahead of loops or at
// compile time, and divisions that do not depend on each other share one branch.
//
//	                         %r = 1 / %d
//	%x = fdiv %a, %d   =>    %x = quotient(%a, %d, %r)
//	%y = fdiv %b, %d         %y = quotient(%b, %d, %r)
//	                         if either is out of range { %x = fdiv %a, %d; %y = fdiv %b, %d }
func Divisions(target *nvptx.Target) func(*pass.Worker, *ir.Body) {
	return func(w *pass.Worker, f *ir.Body) {
		d := pass.State[divider](w)
		d.f, d.target = f, target
		if target.SM >= oldestExpanded && d.findDivisions() {
			d.run(w)
		}
	}
}

// oldestExpanded is the oldest SM for which ptxas is known to take the same steps from the same approximations.
const oldestExpanded = 75

type divider struct {
	f          *ir.Body
	target     *nvptx.Target
	cfg        *ir.CFG
	loops      *analysis.Loops
	estimates  *cost.Estimates
	groupWords int // the most that a group may have

	values  []valueState // by Value
	members []member
	groups  []group
	fusions fusions
}

type valueState struct {
	isExact           bool     // it is a division or a root that may be expanded
	divides           uint8    // how many of those it is the divisor of, up to two
	follows, precedes ir.Value // the first member of the latest group whose branch it must follow, or precede
	reciprocal        ir.Value // the latest
}

// A member is a division or a root, and its result where all of its group are in range.
type member struct{ instr, usual ir.Value }

// A group is a span of the members, which share a branch.
type group struct{ start, end int }

func (d *divider) findDivisions() (found bool) {
	f := d.f
	for v := range f.InstrsOf(ir.OpFDiv, ir.OpSqrt, ir.OpIntrinsic) {
		op := f.Op(v)
		if op == ir.OpIntrinsic {
			v = d.makePlain(v)
			op = f.Op(v)
		}
		if op != ir.OpFDiv && op != ir.OpSqrt || !d.isExact(op, f.Type(v), f.Flags(v)) || !d.isExpandable(v) {
			continue
		}
		if !found {
			d.values, found = dense.Reset(d.values, f.NumValues()), true
		}
		d.values = dense.Extend(d.values, f.NumValues())
		d.values[v].isExact = true
		if op == ir.OpFDiv {
			divisor := &d.values[f.Arg(v, 1)]
			divisor.divides = min(divisor.divides+1, 2)
		}
	}
	return found
}

// plainForms are the intrinsics that mean what an instruction does, in a function that flushes subnormals or not.
var plainForms = [...]struct {
	name    string
	op      ir.Op
	flushes bool
}{
	{"llvm.nvvm.div.rn.f", ir.OpFDiv, false}, {"llvm.nvvm.div.rn.ftz.f", ir.OpFDiv, true},
	{"llvm.nvvm.sqrt.rn.f", ir.OpSqrt, false}, {"llvm.nvvm.sqrt.rn.ftz.f", ir.OpSqrt, true},
}

// makePlain replaces the intrinsic v with the instruction that gives the same PTX. It returns that, or else v.
func (d *divider) makePlain(v ir.Value) ir.Value {
	f := d.f
	for _, form := range plainForms {
		if form.name == f.Site(v).Name && f.Type(v) == ir.Float && f.NumArgs(v) == form.op.Arity() &&
			form.flushes == nvptx.FlushesFloats(f.Owner()) && d.isExact(form.op, ir.Float, 0) {
			f.Replace(v, f.Before(v).Op(form.op, ir.Float, 0, f.Args(v)...))
			break
		}
	}
	return f.Resolve(v)
}

// isExact reports whether a division or a root is rounded correctly, in a mode that fused multiply-adds have too.
func (d *divider) isExact(op ir.Op, t ir.Type, flags ir.Flags) bool {
	if t != ir.Float {
		return t == ir.Double
	}
	g, asked, exact := d.f.Owner(), d.target.DivPrecision, nvptx.DivExact
	if op == ir.OpSqrt {
		asked, exact = d.target.SqrtPrecision, nvptx.SqrtExact
	}
	if fold.MayFlush(g, t) && (!nvptx.FlushesFloats(g) || asked == nvptx.DivExactUnflushed) {
		return false
	}
	return asked >= exact || asked == nvptx.AsFlagged && !flags.Has(ir.ApproxFunc)
}

// isExpandable leaves out extreme constants, and what the writer may turn into an approximate reciprocal root.
func (d *divider) isExpandable(v ir.Value) bool {
	f, x := d.f, d.f.Arg(v, d.f.NumArgs(v)-1)
	switch {
	case f.Op(x).IsConstant():
		return isModerate(f, x)
	case f.Op(v) == ir.OpSqrt:
		return !f.Flags(v).Has(ir.ApproxFunc)
	case valueOf(f, f.Arg(v, 0)) != 1 && !f.Flags(v).Has(ir.AllowReciprocal):
		return true
	case f.Op(x) == ir.OpSqrt:
		return d.isExact(ir.OpSqrt, f.Type(x), f.Flags(x)) && !f.Flags(x).Has(ir.ApproxFunc)
	}
	return f.Op(x) != ir.OpIntrinsic || !strings.HasPrefix(f.Site(x).Name, "llvm.nvvm.sqrt.approx")
}

func (d *divider) run(w *pass.Worker) {
	f := d.f
	d.cfg, d.loops = w.CFG(f), w.Loops(f)
	d.values, d.estimates = dense.Extend(d.values, f.NumValues()), cost.Estimate(w, f)
	d.groupWords = min(max(d.estimates.Room()/cost.RegistersPerQuotient, 1), cost.DivisionGroup)
	d.members, d.groups = d.members[:0], d.groups[:0]
	d.fusions.reset(f, d.target.FuseAlways)
	for _, b := range d.cfg.Dominated(ir.Entry) {
		had := len(d.groups)
		if d.formGroups(b); len(d.groups) > had {
			d.fusions.note(b)
		}
	}
	for i := range d.members {
		d.expand(&d.members[i])
	}
	for _, g := range slices.Backward(d.groups) {
		d.addRarePaths(g)
	}
	d.fusions.restore()
	if len(d.groups) > 0 {
		edit.RemoveDead(w, f)
	}
}

// isCheap reports whether the reciprocal that v needs is a constant, or serves other divisions or iterations too.
func (d *divider) isCheap(v ir.Value) bool {
	if d.f.Op(v) == ir.OpSqrt {
		return false
	}
	divisor := d.f.Arg(v, 1)
	return d.f.Op(divisor) == ir.OpConst || d.values[divisor].divides > 1 || d.homeOfReciprocal(v) != d.f.BlockOf(v)
}

func (d *divider) homeOfReciprocal(v ir.Value) ir.Block {
	return analysis.AheadOfLoops(d.cfg, d.loops, d.f.BlockOf(v), d.f.BlockOf(d.f.Arg(v, 1)))
}

// reciprocalFor returns the reciprocal of the divisor of v, which it adds unless there is one that dominates v.
func (d *divider) reciprocalFor(v ir.Value) ir.Value {
	f, here, divisor := d.f, d.f.BlockOf(v), d.f.Arg(v, 1)
	known := &d.values[divisor].reciprocal
	switch {
	case f.Op(divisor) == ir.OpConst:
		return constant(f, f.Type(v), 1/valueOf(f, divisor))
	case *known != ir.None && d.cfg.Dominates(f.BlockOf(*known), here):
		return *known
	}
	b := f.Before(v)
	if ahead := d.homeOfReciprocal(v); ahead != here && d.estimates.TryHold(ahead, here, f.Type(v).Bits()/cost.WordBits) {
		b = f.Before(f.Last(ahead))
	}
	*known = reciprocal(b, divisor)
	return *known
}

// expand adds the usual path of m.
func (d *divider) expand(m *member) {
	f, b := d.f, d.f.Before(m.instr)
	if f.Op(m.instr) == ir.OpSqrt {
		m.usual = root(b, f.Arg(m.instr, 0))
	} else {
		m.usual = quotient(b, f.Arg(m.instr, 0), f.Arg(m.instr, 1), d.reciprocalFor(m.instr))
	}
}
