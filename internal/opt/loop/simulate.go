package loop

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A simulation runs a loop at compile time, as far as its values are known. That gives the trip count of any loop that
// constants control, whatever its counter does, and the size that it would have once unrolled and folded.
type simulation struct {
	w     *pass.Worker
	f     *ir.Body
	loops *forest
	loop  *analysis.Loop

	facts   []simulated // by Value
	entered []int32     // by Block: the last iteration in which a branch may lead to it
	taken   []ir.Block  // by Block: where its branch went, or NoBlock if that is not known
	clock   int32       // counts iterations, over all loops
	args    []ir.Value
	phis    []simulated

	outcome
}

// An outcome is what a simulation found.
type outcome struct {
	trips       int  // runs of the header
	size        int  // instructions that would be left
	indexesSlot bool // the iteration picks the element of a small array on the stack
	steersInner bool // constants alone decide when an inner loop ends
	decisions   []decision
}

// A decision is where a branch that may leave the loop goes in one iteration.
type decision struct {
	trip     int
	from, to ir.Block
}

// simulated is what is known of a value in the current iteration.
type simulated struct {
	base   ir.Value // if not None, the value is offset more than this; constants have no offset
	offset int64
	exact  ir.Flags // NSW or NUW, if the sum does not wrap in that sense
	varies variation
	static bool // it is computed from constants alone, if not yet folded. This only guides choices.
}

type variation uint8

const (
	fixed    variation = iota // the same in every iteration
	counted                   // computed from fixed values and the number of the iteration
	unsteady                  // anything else
)

func (r *simulation) reset(w *pass.Worker, loops *forest) {
	f := loops.f
	r.w, r.f, r.loops, r.clock = w, f, loops, 0
	r.facts = dense.Reset(r.facts, f.NumValues())
	r.entered, r.taken = dense.Reset(r.entered, f.NumBlocks()), dense.Reset(r.taken, f.NumBlocks())
}

// run simulates loop while goOn allows, and reports whether it came to an end.
func (r *simulation) run(loop *analysis.Loop, goOn func(*outcome) bool) bool {
	r.loop, r.outcome = loop, outcome{}
	for pred := r.loops.preheader(loop); ; pred = r.loops.latch(loop) {
		r.enter(pred)
		r.trips++
		decided := len(r.decisions)
		for _, b := range loop.Blocks {
			if r.entered[b] == r.clock && (!r.block(b) || !goOn(&r.outcome)) {
				return false
			}
		}
		if !r.flows(r.loops.latch(loop), loop.Header) {
			return true
		}
		if len(r.decisions) == decided {
			return false
		}
	}
}

func (r *simulation) enter(pred ir.Block) {
	f, header := r.f, r.loop.Header
	r.clock++
	r.entered[header], r.phis = r.clock, r.phis[:0]
	for phi := range f.Phis(header) {
		fact := r.factOf(f.Incoming(phi, pred))
		if fact.varies = counted; fact.base == ir.None && !fact.static || f.Op(fact.base) == ir.OpUndef {
			fact = simulated{varies: unsteady}
		}
		r.phis = append(r.phis, fact)
	}
	phi := f.First(header)
	for _, fact := range r.phis {
		r.facts[phi], phi = fact, f.Next(phi)
	}
}

func (r *simulation) flows(from, to ir.Block) bool {
	return r.entered[from] == r.clock && (r.taken[from] == ir.NoBlock || r.taken[from] == to)
}

// block runs b, and reports false if it is part of a cycle with several entries.
func (r *simulation) block(b ir.Block) bool {
	f, cfg := r.f, r.loops.cfg
	for v := range f.Instrs(b) {
		switch {
		case f.Op(v).IsTerminator():
			r.branch(b, v)
		case f.Op(v) != ir.OpPhi:
			r.instr(v)
		case b != r.loop.Header:
			r.facts[v] = r.join(v)
		}
	}
	return !slices.ContainsFunc(f.Succs(b), func(succ ir.Block) bool {
		return cfg.Rank(succ) <= cfg.Rank(b) && !cfg.Dominates(succ, b)
	})
}

func (r *simulation) branch(b ir.Block, branch ir.Value) {
	f := r.f
	r.taken[b] = ir.NoBlock
	if f.NumArgs(branch) > 0 {
		x := r.factOf(f.Arg(branch, 0))
		if x.offset == 0 {
			r.taken[b] = analysis.TakenTarget(f, branch, x.base)
		}
		if inner := r.loops.Of(b); r.taken[b] == ir.NoBlock {
			r.steersInner = r.steersInner || x.static && inner != r.loop && r.loops.isExiting(inner, b)
			r.size += f.NumArgs(branch)
		} else if r.loops.isExiting(r.loop, b) {
			r.decisions = append(r.decisions, decision{r.trips - 1, b, r.taken[b]})
		}
	}
	for _, succ := range f.Succs(b) {
		if r.flows(b, succ) && r.loops.Contains(r.loop, succ) {
			r.entered[succ] = r.clock
		}
	}
}

// join returns the operand of phi if only one edge can have led to it.
func (r *simulation) join(phi ir.Value) simulated {
	f, cfg, b := r.f, r.loops.cfg, r.f.BlockOf(phi)
	sole := ir.None
	for i, pred := range f.Blocks(phi) {
		if cfg.Rank(pred) < cfg.Rank(b) && r.flows(pred, b) {
			if sole != ir.None {
				return simulated{varies: unsteady}
			}
			sole = f.Arg(phi, i)
		}
	}
	fact := r.factOf(sole)
	if analysis.ClosesCycle(cfg, b) { // an inner loop is not run, but one that starts from a constant is likely a counter
		if fact.static {
			return simulated{varies: counted, static: true}
		}
		return simulated{varies: unsteady}
	}
	fact.varies = max(fact.varies, counted)
	return fact
}

func (r *simulation) factOf(v ir.Value) simulated {
	if r.loops.defines(r.loop, v) {
		return r.facts[v]
	}
	if r.f.Op(v) == ir.OpAdd || r.f.Op(v) == ir.OpPtrAdd { // so that x and x+4 can be compared
		if sum := r.sum(v, r.plainly(r.f.Arg(v, 0)), r.plainly(r.f.Arg(v, 1))); sum.base != ir.None {
			return sum
		}
	}
	return r.plainly(v)
}

func (r *simulation) plainly(v ir.Value) simulated {
	return simulated{base: v, exact: ir.NSW | ir.NUW, static: r.f.Op(v) == ir.OpConst}
}

func (r *simulation) instr(v ir.Value) {
	f := r.f
	varies, static := fixed, f.Effects(v) == 0 && !f.Op(v).HasSite()
	r.args = r.args[:0]
	for _, arg := range f.Args(v) {
		x := r.factOf(arg)
		if varies, static = max(varies, x.varies), static && x.static; x.offset != 0 {
			x.base = ir.None
		}
		r.args = append(r.args, x.base)
	}
	fact := r.evaluate(v)
	if op := f.Op(v); op == ir.OpLoad || op == ir.OpStore {
		r.indexesSlot = r.indexesSlot || r.factOf(f.Arg(v, 0)).varies == counted && r.isSmallSlot(f.Arg(v, 0))
	}
	if f.Effects(v) != 0 && fact.base == ir.None {
		varies = unsteady
	}
	// A constant step becomes part of an address, and the copies of a fixed value merge.
	if fact.base == ir.None && (varies != fixed || r.trips == 1) {
		r.size += cost.Size(f, v)
	}
	fact.varies, fact.static = varies, fact.static || static
	r.facts[v] = fact
}

func (r *simulation) isSmallSlot(ptr ir.Value) bool {
	objects := analysis.ObjectsOf(r.f, ptr)
	all := objects.All()
	return len(all) == 1 && analysis.IsStaticAlloca(r.f, all[0]) && r.w.Layout.Size(r.f.ElemType(all[0])) <= cost.RegisterBytes
}

func (r *simulation) evaluate(v ir.Value) simulated {
	f, folder := r.f, fold.New(r.w.Layout, r.f)
	// Later passes may choose another value for undef than the folder would.
	if slices.ContainsFunc(r.args, func(arg ir.Value) bool { return f.Op(arg) == ir.OpUndef || f.Type(arg).IsVector() }) {
		return simulated{}
	}
	if c := folder.Eval(v, r.args); f.Op(c) == ir.OpConst {
		return r.plainly(c)
	}
	switch f.Op(v) {
	case ir.OpAdd, ir.OpPtrAdd:
		x, y := r.factOf(f.Arg(v, 0)), r.factOf(f.Arg(v, 1))
		if f.Op(v) == ir.OpAdd && f.Op(x.base) == ir.OpConst {
			x, y = y, x
		}
		return r.sum(v, x, y)
	case ir.OpICmp:
		return r.compare(v, r.factOf(f.Arg(v, 0)), r.factOf(f.Arg(v, 1)))
	}
	return simulated{}
}

// sum returns what the addition v gives for x and y. Offsets stay too small to wrap around in any type that gets one.
func (r *simulation) sum(v ir.Value, x, y simulated) simulated {
	const maxOffset = 1 << 28
	f := r.f
	step, ok := f.Int(y.base)
	if !ok || x.base == ir.None || f.Op(x.base) == ir.OpConst || f.Type(y.base).Bits() < 32 ||
		step > maxOffset || step < -maxOffset || max(x.offset+step, -x.offset-step) > maxOffset {
		return simulated{}
	}
	exact := f.Flags(v) & ir.NSW
	if f.Flags(v).Has(ir.InBounds) || f.Flags(v).Has(ir.NUW) && step >= 0 {
		exact |= ir.NUW
	}
	return simulated{base: x.base, offset: x.offset + step, exact: x.exact & exact}
}

func (r *simulation) compare(v ir.Value, x, y simulated) simulated {
	pred, needed := r.f.Pred(v), ir.NUW
	if pred == ir.EQ || pred == ir.NE {
		needed = 0
	} else if pred.IsSigned() {
		needed = ir.NSW
	}
	if x.base == ir.None || x.base != y.base || !(x.exact & y.exact).Has(needed) {
		return simulated{}
	}
	return r.plainly(r.f.Bool(fold.Holds(pred, cmp.Compare(x.offset, y.offset))))
}
