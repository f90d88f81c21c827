package loop

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

type pipeliner struct {
	f     *ir.Body
	loops *forest

	copies []ir.Value // by Value: its copy for the iteration that is being looked at
	copied []ir.Value
}

// A pipeline is the plan for one loop. Its loads are all in one block.
type pipeline struct {
	loop  *analysis.Loop
	loads []ir.Value
	at    ir.Value // the loads for the next iteration go ahead of this
}

// Pipeline starts the loads of a loop one iteration ahead of their use, so that a thread does not wait for them.
//
//	do {                        x = a[i]
//	    use(a[i])        =>     do {
//	} while (++i < n)               if (i+1 < n) next = a[i+1]
//	                                use(x); x = next
//	                            } while (++i < n)
func Pipeline(w *pass.Worker, f *ir.Body) {
	loops := findLoops(w, f)
	if loops == nil {
		return
	}
	p := pass.State[pipeliner](w)
	p.f, p.loops = f, loops
	var plans []pipeline
	for loop := range loops.each {
		if loops.isLow(loop) && p.isPredictable(loop) {
			if plan := p.plan(w, loop); plan.loads != nil {
				plans = append(plans, plan)
			}
		}
	}
	if plans == nil {
		return
	}
	// Splitting blocks outdates the loops, so the new code is first put in line, and then behind its branches.
	p.copies = dense.Reset(p.copies, f.NumValues())
	stages := make([]stage, len(plans))
	for i := range plans {
		stages[i] = p.addStage(&plans[i])
	}
	for _, s := range stages {
		s.guard(f)
	}
	edit.RemoveDead(w, f)
}

// isPredictable reports whether an iteration of loop can tell at its start if there will be another.
func (p *pipeliner) isPredictable(loop *analysis.Loop) bool {
	f, l, steps := p.f, p.loops, maxSlice
	counter, ok := l.evolution.Counter(loop, loop.Latch)
	return ok && counter.Step.IsConstant() && l.runsLong(loop, &counter) && l.exitsOnlyAtLatch(loop) &&
		l.followsCounters(loop, f.Arg(f.Last(loop.Latch), 0), false, &steps) &&
		l.all(loop, func(f *ir.Body, v ir.Value) bool { return !analysis.MayHalt(f, v) })
}

func (p *pipeliner) plan(w *pass.Worker, loop *analysis.Loop) (plan pipeline) {
	f, size, tally := p.f, p.loops.size(loop), loadTally{}
	if size < cost.PipelineSize && loop.IsInnermost && f.Unroll(f.Last(loop.Latch)) != ir.UnrollNever {
		return plan
	}
	plan.loop = loop
	for load := range p.loops.independentLoads(w, loop) {
		if (plan.loads == nil || f.BlockOf(load) == f.BlockOf(plan.loads[0])) && p.canLoadEarly(loop, load) &&
			p.missesCache(w, loop, f.Arg(load, 0)) {
			plan.loads = append(plan.loads, load)
			tally.add(w, f, load)
		}
	}
	if plan.loads == nil || tally.count > cost.LoadsInFlight || tally.count*cost.PipelinePerLoad > size ||
		tally.registers > cost.Estimate(w, f).Spare(loop) {
		return pipeline{}
	}
	plan.at = p.afterEarlyUses(w, plan.loads, size)
	return plan
}

// canLoadEarly reports whether every iteration runs load once, at an address that the one before can work out.
func (p *pipeliner) canLoadEarly(loop *analysis.Loop, load ir.Value) bool {
	l, b, steps := p.loops, p.f.BlockOf(load), cost.PipelineSlice
	return l.Of(b) == loop && l.cfg.Dominates(b, loop.Latch) && l.followsCounters(loop, p.f.Arg(load, 0), false, &steps)
}

// missesCache reports whether each iteration of loop is likely to find ptr in another line of global memory.
func (p *pipeliner) missesCache(w *pass.Worker, loop *analysis.Loop, ptr ir.Value) bool {
	address := p.loops.evolution.Polynomial(ptr, w.Layout.Bits(p.f.Type(ptr)), loop)
	step, isAffine := p.loops.evolution.Step(loop, &address)
	return cost.IsDeviceMemory(p.f.Type(ptr).Space()) &&
		(!isAffine || !step.IsConstant() || max(step.Offset, -step.Offset) >= int64(cost.PipelineStride))
}

// afterEarlyUses returns the place after the last use of loads, if that is early in an iteration of the given size:
// from there the next values can take the same registers. Else it returns the place of the first load.
func (p *pipeliner) afterEarlyUses(w *pass.Worker, loads []ir.Value, size int) ir.Value {
	f, users, left := p.f, w.Users(p.f), 0
	for _, load := range loads {
		left += len(users.Of(load))
	}
	for v, passed := loads[0], 0; !f.Op(v).IsTerminator() && passed < size/4; v = f.Next(v) {
		for _, arg := range f.Args(v) {
			if slices.Contains(loads, arg) {
				left--
			}
		}
		if passed += cost.Size(f, v); left == 0 && f.Op(f.Next(v)) != ir.OpLoad {
			return f.Next(v)
		}
	}
	return loads[0]
}

// A stage is the code that loads for the next iteration, from first to last.
type stage struct {
	goesOn      ir.Value
	first, last ir.Value
	phis, loads []ir.Value
}

func (p *pipeliner) addStage(plan *pipeline) (s stage) {
	f, loop := p.f, plan.loop
	ahead := f.Before(f.Last(loop.Entry))
	for _, load := range plan.loads {
		first := p.copyFor(ahead, loop, load, func(phi ir.Value) ir.Value { return f.Incoming(phi, loop.Entry) })
		s.phis = append(s.phis, f.Before(f.First(loop.Header)).Phi(f.Type(load), []ir.Value{first, first}, []ir.Block{loop.Entry, loop.Latch}))
	}
	p.forget()

	b, now := f.Before(plan.at), func(phi ir.Value) ir.Value { return phi }
	branch := f.Last(loop.Latch)
	if s.goesOn = p.copyFor(b, loop, f.Arg(branch, 0), now); f.Blocks(branch)[0] != loop.Header {
		s.goesOn = b.Binary(ir.OpXor, s.goesOn, f.Bool(true))
	}
	var phis, nexts []ir.Value
	for phi := range f.Phis(loop.Header) {
		if !slices.Contains(s.phis, phi) && p.loops.evolution.IsInduction(loop, phi) {
			phis, nexts = append(phis, phi), append(nexts, p.copyFor(b, loop, f.Incoming(phi, loop.Latch), now))
		}
	}
	p.forget()

	s.first = f.Prev(plan.at)
	for _, load := range plan.loads {
		s.last = p.copyFor(b, loop, load, func(phi ir.Value) ir.Value { return nexts[slices.Index(phis, phi)] })
		s.loads = append(s.loads, s.last)
	}
	s.first = f.Next(s.first)
	p.forget()
	for i, load := range plan.loads {
		f.Replace(load, s.phis[i])
	}
	return s
}

// copyFor copies what loop computes v from, with the values that enter gives for the phis of its header.
func (p *pipeliner) copyFor(b ir.Builder, loop *analysis.Loop, v ir.Value, enter func(phi ir.Value) ir.Value) ir.Value {
	f := p.f
	switch p.copies = dense.Extend(p.copies, f.NumValues()); {
	case !p.loops.defines(loop, v):
		return v
	case f.Op(v) == ir.OpPhi:
		return enter(v)
	case p.copies[v] == ir.None:
		args := slices.Clone(f.Args(v))
		for i, arg := range args {
			args[i] = p.copyFor(b, loop, arg, enter)
		}
		p.copies[v], p.copied = b.Like(v, f.Type(v), args...), append(p.copied, v)
	}
	return p.copies[v]
}

func (p *pipeliner) forget() {
	for len(p.copied) > 0 {
		p.copies[dense.Pop(&p.copied)] = ir.None
	}
}

// guard puts the stage behind its branch, and hands what it loads to the next iteration.
func (s *stage) guard(f *ir.Body) {
	b, head := f.Before(s.last), f.BlockOf(s.last)
	tail := f.SplitBefore(f.Next(s.last))
	arm := f.SplitBefore(s.first)
	b.In(head).CondBr(s.goesOn, arm, tail)
	b.In(arm).Br(tail)
	for i, load := range s.loads {
		t := f.Type(load)
		f.SetArg(s.phis[i], 1, f.Before(f.First(tail)).Phi(t, []ir.Value{load, s.phis[i]}, []ir.Block{arm, head}))
	}
}
