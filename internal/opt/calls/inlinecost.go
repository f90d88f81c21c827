package calls

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

const (
	// inlineGrowth is how many instructions one function may gain from callees that are not tiny.
	inlineGrowth = 1 << 15
	// inlineDepth is how many times over they may have been inlined. Each level optimises all below it again.
	inlineDepth = 48
)

// growth is what inlining has added to a function, tiny callees aside.
type growth struct{ size, depth int }

// A summary is what callers need to know of an optimised function.
type summary struct {
	size      int
	frame     uint64 // the bytes of its stack slots
	inlinable bool
	inferred  *inferred // nil unless the body is exact
}

func summarize(w *pass.Worker, f *ir.Body) (s summary) {
	if w.Level >= 3 { // below that, nothing is inlined by its size
		s.measure(w, f)
	}
	if g := f.Owner(); hasExactBody(g) && !g.Attrs().Has(ir.Kernel) {
		s.inferred = inferAttrs(w, f)
	}
	return s
}

func (s *summary) measure(w *pass.Worker, f *ir.Body) {
	g := f.Owner()
	s.inlinable = !g.Attrs().Has(ir.NoInline) && !g.Linkage().IsInterposable() && !readsVarArgs(f)
	for v := range f.AllInstrs() {
		s.size += cost.Size(f, v)
		if analysis.IsStaticAlloca(f, v) {
			s.frame += w.Layout.Size(f.ElemType(v))
		}
		if !analysis.IsCopyable(f, v) && !analysis.IsStaticAlloca(f, v) || f.Callee(v) == g {
			s.inlinable = false
		}
	}
	// Much that is free is still work to copy.
	s.size = max(s.size, f.NumValues()/4)
}

// Inline inlines the calls of f to functions that are optimised already, where the callee is small enough.
//
//	g(x): return x + 1
//	f(a): return g(a) * 2    =>    f(a): return (a + 1) * 2
func (o *BottomUp) Inline(w *pass.Worker, f *ir.Body) bool {
	older, grown := ir.Value(f.NumValues()), &o.grown[f.Owner().Index()]
	return inlineCalls(w, f, func(call ir.Value) bool {
		callee := f.Callee(call)
		s := &o.summaries[callee.Index()]
		// A call that came with a callee was turned down there. It is judged again once its arguments are folded.
		if call >= older || !s.inlinable || f.Site(call).Attrs.Has(ir.NoInline) || !meansTheSame(f.Owner(), callee) ||
			f.NumValues() > limit.GrowingFunction || s.size > o.allowance(w, f, call) {
			return false
		}
		if s.size > cost.InlineTiny {
			depth := o.grown[callee.Index()].depth + 1
			if grown.size+s.size > inlineGrowth || depth > inlineDepth {
				return false
			}
			*grown = growth{grown.size + s.size, max(grown.depth, depth)}
		}
		return true
	})
}

// allowance returns the size of the largest callee that is worth inlining at call.
func (o *BottomUp) allowance(w *pass.Worker, f *ir.Body, call ir.Value) int {
	callee := f.Callee(call)
	isCold := f.CallAttrs(call)&(ir.Cold|ir.NoReturn) != 0 || f.Op(f.Next(call)) == ir.OpUnreachable
	switch {
	case isCold && o.summaries[callee.Index()].frame > cost.InlineColdFrame:
		return 0
	case o.uses[callee.Index()] == 1 && isDiscardable(w.Unit, callee) && !f.CallAttrs(call).Has(ir.Cold):
		return cost.InlineSoleUse
	case isCold:
		return cost.InlineCold
	case o.summaries[callee.Index()].size*int(o.uses[callee.Index()]) > cost.InlineCopies:
		return cost.InlineMany
	case slices.ContainsFunc(f.CallArgs(call), func(arg ir.Value) bool { return pointsToSlot(f, arg) }):
		return cost.InlineForSlot
	}
	return cost.Inline
}

func pointsToSlot(f *ir.Body, v ir.Value) bool {
	base, _ := analysis.BaseOffset(f, v)
	return f.Op(base) == ir.OpAlloca
}

// meansTheSame reports whether the callee's arithmetic and library calls mean the same inside the caller.
func meansTheSame(caller, callee *ir.Global) bool {
	for _, p := range callee.Properties() {
		if strings.HasPrefix(p.Key, "no-builtin") && !slices.Contains(caller.Properties(), p) {
			return false
		}
	}
	return fold.MayFlush(caller, ir.Float) == fold.MayFlush(callee, ir.Float) &&
		caller.Attrs().Has(ir.StrictFP) == callee.Attrs().Has(ir.StrictFP)
}

// RelaxConvergence drops the convergent mark from calls to functions that have turned out not to be.
// clang marks every call so.
func RelaxConvergence(_ *pass.Worker, f *ir.Body) {
	for v := range f.InstrsOf(ir.OpCall) {
		callee := f.Callee(v)
		if callee != nil && callee.IsDefined() && f.Site(v).Attrs&^callee.Attrs()&ir.Convergent != 0 {
			site := *f.Site(v)
			site.Attrs &^= ir.Convergent
			f.SetSite(v, &site)
		}
	}
}
