package loop

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

const (
	// unrollSlack is how many times more than the allowed size may be copied, before folding.
	unrollSlack = 8
	// unrollGrowth is how many instructions may be copied in one function for loops that do not ask for it.
	unrollGrowth = 1 << 16
)

type unroller struct {
	simulation
	slots    slotFinder
	pinsSlot []bool // by Loop.Index
	plans    []unrollPlan
	blocked  []bool // by Loop.Index: a loop inside it is being unrolled
	copied   int    // instructions, in all rounds on the function
	room     int
}

type unrollPlan struct {
	loop *analysis.Loop
	outcome
}

// Unroll replaces small loops whose trip count is known with a copy of the body for each iteration.
// It takes one level of a nest at a time, so that the next is judged by its size after folding.
func Unroll(w *pass.Worker, f *ir.Body) bool {
	loops := findLoops(w, f)
	if loops == nil {
		return false
	}
	u, c := pass.State[unroller](w), edit.NewCloner(w, f)
	if u.f != f {
		u.copied = 0
	}
	u.reset(w, loops)
	u.pinsSlot = u.slots.find(w, loops)
	u.plans, u.blocked = u.plans[:0], dense.Reset(u.blocked, len(loops.All()))
	u.room = limit.GrowingFunction - f.NumValues()
	for loop := range loops.each {
		if !u.blocked[loop.Index] && loops.isLow(loop) && u.isWorthUnrolling(loop) {
			c.AddRegion(loop.Blocks...)
			u.plans, u.blocked[loop.Index] = append(u.plans, unrollPlan{loop, u.outcome}), true
		}
		if u.blocked[loop.Index] && loop.Parent != nil {
			u.blocked[loop.Parent.Index] = true
		}
	}
	if len(u.plans) == 0 {
		return false
	}
	u.releaseLeftovers()
	c.Begin()
	for _, plan := range u.plans {
		u.unroll(c, plan)
	}
	c.Finish()
	return true
}

// releaseLeftovers lifts LLVM's ban on unrolling from the inner loops whose trip counts are about to be constants.
func (u *unroller) releaseLeftovers() {
	for _, plan := range u.plans {
		for _, inner := range plan.steered {
			if u.loops.takesLeftovers(inner) {
				u.f.SetUnroll(u.f.Last(inner.Latch), ir.UnrollDefault)
			}
		}
	}
}

// isWorthUnrolling simulates loop, and charges its copies to the function.
func (u *unroller) isWorthUnrolling(loop *analysis.Loop) bool {
	hint, length := u.f.Unroll(u.f.Last(loop.Latch)), u.loops.length(loop)
	fits := func(o *outcome) bool {
		allowed := u.allowedSize(loop, hint, o)
		return o.trips <= 1 || o.size <= allowed && o.trips*length <= unrollSlack*allowed
	}
	if hint == ir.UnrollNever || !u.loops.all(loop, analysis.IsCopyable) || !u.run(loop, fits) {
		return false
	}
	copies := u.trips * length
	if copies > u.room || hint == ir.UnrollDefault && u.copied+copies > unrollGrowth {
		return false
	}
	u.copied, u.room = u.copied+copies, u.room-copies
	return true
}

// allowedSize returns how large loop may become, given what its simulation has shown so far.
func (u *unroller) allowedSize(loop *analysis.Loop, hint ir.Unroll, o *outcome) int {
	switch {
	case isCount(hint) && o.trips > int(hint)+1: // it is left to UnrollRuntime; the last trip may only test
		return 0
	case hint != ir.UnrollDefault:
		return cost.UnrollAsked
	case u.pinsSlot[loop.Index]:
		return cost.UnrollForSlot
	case loop.IsInnermost, o.steered != nil:
		return cost.Unroll
	}
	return 0
}

func (u *unroller) unroll(c *edit.Cloner, plan unrollPlan) {
	f, header, latch := u.f, plan.loop.Header, plan.loop.Latch
	pred := plan.loop.Entry
	from, decisions := pred, plan.decisions
	f.SetUnroll(f.Last(latch), ir.UnrollDefault)
	for trip := range plan.trips {
		c.Enter(header, pred)
		edit.Retarget(f, from, header, c.Copy(plan.loop.Blocks...))
		for ; len(decisions) > 0 && decisions[0].trip == trip; decisions = decisions[1:] {
			decide(f, c, decisions[0].from, decisions[0].to)
		}
		pred, from = latch, c.Block(latch)
	}
	end := f.NewBlock()
	f.AtEnd(end).Op(ir.OpUnreachable, ir.Void, 0)
	edit.Retarget(f, from, header, end)
	for _, b := range plan.loop.Blocks {
		f.RemoveBlock(b)
	}
}

// decide makes the latest copy of the two-way branch that ends from always go where the original goes to reach to.
func decide(f *ir.Body, c *edit.Cloner, from, to ir.Block) {
	if f.Op(f.Last(from)) == ir.OpCondBr {
		f.SetArg(f.Last(c.Block(from)), 0, f.Bool(f.Succs(from)[0] == to))
	}
}
