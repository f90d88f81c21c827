package opt

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// The sizes, in instructions, up to which a callee is inlined. They are far above a CPU's: a call passes its operands
// through parameter memory, hides which address space a pointer is in, and pins every register that is live across it.
const (
	inlineTinySize = 12   // no more than the call itself
	inlineColdSize = 48   // the callee or the call is cold, or the program ends after it
	inlineSize     = 600  // any other call
	inlineSlotSize = 2400 // an argument points to a stack slot, which may then become registers
	inlineSoleSize = 4800 // this is the only use of a function that is then removed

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
	inlinable bool
	inferred  *inferred // nil unless the body is exact
}

// instrSize estimates how many machine instructions v takes.
func instrSize(f *ir.Body, v ir.Value) int {
	switch op := f.Op(v); {
	case op == ir.OpPhi, op == ir.OpBr, op == ir.OpTrunc, op == ir.OpBitcast, op == ir.OpAddrSpaceCast,
		op == ir.OpPtrAdd && f.Op(f.Arg(v, 1)) == ir.OpConst:
		return 0
	case op == ir.OpCall:
		return 4 + f.NumArgs(v)
	case op == ir.OpSwitch:
		return f.NumArgs(v)
	case isCostly(op) && f.Op(f.Arg(v, f.NumArgs(v)-1)) != ir.OpConst:
		return 4
	}
	return 1
}

func summarize(w *pass.Worker, f *ir.Body) (s summary) {
	g := f.Owner()
	s.inlinable = !g.Attrs().Has(ir.NoInline) && !g.Linkage().IsInterposable() && !readsVarArgs(f)
	for v := range f.AllInstrs() {
		s.size += instrSize(f, v)
		if !isCopyable(f, v) && !isStaticAlloca(f, v) || f.Callee(v) == g {
			s.inlinable = false
		}
	}
	// Much that is free is still work to copy.
	s.size = max(s.size, f.NumValues()/4)
	if hasExactBody(g) && !g.Attrs().Has(ir.Kernel) {
		s.inferred = inferAttrs(w, f)
	}
	return s
}

// inlineWorthwhile inlines the calls of f to functions that are optimised already, where the callee is small enough.
func (o *optimizer) inlineWorthwhile(w *pass.Worker, f *ir.Body) bool {
	older, grown := ir.Value(f.NumValues()), &o.grown[f.Owner().Index()]
	return inlineCalls(w, f, func(call ir.Value) bool {
		callee := f.Callee(call)
		s := &o.summaries[callee.Index()]
		// A call that came with a callee was turned down there. It is judged again once its arguments are folded.
		if call >= older || !s.inlinable || f.Site(call).Attrs.Has(ir.NoInline) || !meansTheSame(f.Owner(), callee) ||
			f.NumValues() > unrollCeiling || s.size > o.allowance(w, f, call) {
			return false
		}
		if s.size > inlineTinySize {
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
func (o *optimizer) allowance(w *pass.Worker, f *ir.Body, call ir.Value) int {
	callee := f.Callee(call)
	switch {
	case o.uses[callee.Index()] == 1 && isDiscardable(w.Unit, callee) && !f.CallAttrs(call).Has(ir.Cold):
		return inlineSoleSize
	case f.CallAttrs(call)&(ir.Cold|ir.NoReturn) != 0, f.Op(f.Next(call)) == ir.OpUnreachable:
		return inlineColdSize
	case slices.ContainsFunc(f.CallArgs(call), func(arg ir.Value) bool { return pointsToSlot(f, arg) }):
		return inlineSlotSize
	}
	return inlineSize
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
	return fold.MayFlush(caller, ir.Float) == fold.MayFlush(callee, ir.Float) && (caller.Attrs()^callee.Attrs())&ir.StrictFP == 0
}

// relaxCalls drops the convergent mark from calls to functions that have turned out not to be. clang gives it to all.
func relaxCalls(_ *pass.Worker, f *ir.Body) bool {
	for v := range f.AllInstrs() {
		if callee := f.Callee(v); callee != nil && callee.IsDefined() && f.Site(v).Attrs&^callee.Attrs()&ir.Convergent != 0 {
			site := *f.Site(v)
			site.Attrs &^= ir.Convergent
			f.SetSite(v, &site)
		}
	}
	return false
}
