// Package floats makes exact float arithmetic cheaper on a GPU. No pass in it changes a result.
package floats

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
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
//	                         if any of them is out of range { %x = fdiv %a, %d; %y = fdiv %b, %d }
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
	f      *ir.Body
	target *nvptx.Target
	cfg    *ir.CFG
	loops  *analysis.Loops

	values  []valueState // by Value
	hoisted []uint8      // by Block: how many reciprocals were moved there
	members []member
	groups  []group
	waiting []ir.Value
	fusions []ir.Value
}

type valueState struct {
	isExact    bool     // it is a division or a root that may be expanded
	divides    uint8    // how many of those it is the divisor of, up to two
	waitsFor   int32    // the number of the latest group that it belongs to or must follow
	reciprocal ir.Value // the latest
}

// A member is a division or a root, and its result where all of its group are in range.
type member struct{ instr, usual ir.Value }

// A group is a span of the members, which share a branch.
type group struct {
	start, end int
	inRange    ir.Value
}

func (d *divider) findDivisions() (found bool) {
	f := d.f
	for v := range f.AllInstrs() {
		op := f.Op(v)
		if op == ir.OpIntrinsic {
			v = d.makePlain(v)
			op = f.Op(v)
		}
		if op != ir.OpFDiv && op != ir.OpSqrt || !d.isExact(op, f.Type(v), f.Flags(v)) || !isExpandable(f, v) {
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
func isExpandable(f *ir.Body, v ir.Value) bool {
	x := f.Arg(v, f.NumArgs(v)-1)
	if f.Op(x).IsConstant() {
		return isModerate(f, x)
	}
	return !f.Flags(v).Has(ir.ApproxFunc) || f.Op(v) == ir.OpFDiv && f.Op(x) != ir.OpSqrt
}

func (d *divider) run(w *pass.Worker) {
	f := d.f
	d.cfg, d.loops = w.CFG(f), w.Loops(f)
	d.values, d.hoisted = dense.Extend(d.values, f.NumValues()), dense.Reset(d.hoisted, f.NumBlocks())
	d.members, d.groups, d.fusions = d.members[:0], d.groups[:0], d.fusions[:0]
	for _, b := range d.cfg.Dominated(ir.Entry) {
		had := len(d.groups)
		if d.formGroups(b); len(d.groups) > had {
			d.noteFusions(b)
		}
	}
	for i := range d.groups {
		d.expand(&d.groups[i])
	}
	for _, g := range slices.Backward(d.groups) {
		d.addRarePath(g)
	}
	d.keepFusions()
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
	if ahead := d.homeOfReciprocal(v); ahead != here && int(d.hoisted[ahead]) < cost.HoistedReciprocals {
		d.hoisted[ahead]++
		b = f.Before(f.Last(ahead))
	}
	*known = reciprocal(b, divisor)
	return *known
}

func (d *divider) expand(g *group) {
	f := d.f
	for i := range d.members[g.start:g.end] {
		m := &d.members[g.start+i]
		e := expansion{Builder: f.Before(m.instr), format: formatOf(f, f.Type(m.instr)), inRange: g.inRange}
		if f.Op(m.instr) == ir.OpSqrt {
			m.usual = e.root(f.Arg(m.instr, 0))
		} else {
			m.usual = e.quotient(f.Arg(m.instr, 0), f.Arg(m.instr, 1), d.reciprocalFor(m.instr))
		}
		g.inRange = e.inRange
	}
}

// addRarePath branches, after the last member of g, to the divisions themselves.
func (d *divider) addRarePath(g group) {
	f, members := d.f, d.members[g.start:g.end]
	last := members[len(members)-1].instr
	head, b := f.BlockOf(last), f.Before(last)
	rare, join := f.NewBlock(), f.SplitBefore(f.Next(last))
	b.In(head).CondBr(b.In(head).Unary(ir.OpFreeze, g.inRange), join, rare)
	for _, m := range members {
		exact := rarePath(f.Before(m.instr).In(rare), m.instr)
		f.Replace(m.instr, f.Before(f.First(join)).Phi(f.Type(exact), []ir.Value{m.usual, exact}, []ir.Block{head, rare}))
	}
	b.In(rare).Br(join)
}

// noteFusions finds the sums in b that can be fused with a product, which the writer does only within a block.
func (d *divider) noteFusions(b ir.Block) {
	for v := range d.f.Instrs(b) {
		if product := d.productOf(v); product != ir.None {
			d.fusions = append(d.fusions, v, product)
		}
	}
}

// productOf returns an operand of v that is in its block and can be fused with it, or None.
func (d *divider) productOf(v ir.Value) ir.Value {
	f := d.f
	contracts := func(v ir.Value) bool { return d.target.FuseAlways || f.Flags(v).Has(ir.AllowContract) }
	if op := f.Op(v); (op == ir.OpFAdd || op == ir.OpFSub) && contracts(v) {
		for _, x := range f.Args(v) {
			if f.Op(x) == ir.OpFMul && f.BlockOf(x) == f.BlockOf(v) && contracts(x) {
				return x
			}
		}
	}
	return ir.None
}

// keepFusions copies each product that a branch has parted from its sum.
func (d *divider) keepFusions() {
	f := d.f
	for pair := range slices.Chunk(d.fusions, 2) {
		if sum, product := pair[0], pair[1]; d.productOf(sum) == ir.None {
			copied := f.Before(sum).Like(product, f.Type(product), f.Args(product)...)
			f.SetArg(sum, slices.Index(f.Args(sum), product), copied)
		}
	}
}
