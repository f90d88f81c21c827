package calls

import (
	"slices"
	"sync/atomic"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// inferred holds the attributes that the body of a function shows it to have.
type inferred struct {
	function ir.Attr
	params   []ir.Attr
	isUnused []bool // by parameter
}

// inferAttrs finds what callers may assume of f. It changes nothing, as other goroutines may be reading attributes.
func inferAttrs(w *pass.Worker, f *ir.Body) *inferred {
	found := &inferred{function: ir.Pure | ir.ArgMemOnly, params: make([]ir.Attr, f.NumParams())}
	cfg := w.CFG(f)
	for _, b := range cfg.Order() {
		if slices.ContainsFunc(f.Succs(b), func(succ ir.Block) bool { return cfg.Rank(succ) <= cfg.Rank(b) }) {
			found.function &^= ir.WillReturn
		}
		for v := range f.Instrs(b) {
			if !analysis.IsFact(f, v) {
				found.note(f, v)
			}
		}
	}
	found.isUnused = make([]bool, f.NumParams())
	for i := range found.params {
		found.isUnused[i] = w.Level >= 3 && len(w.Users(f).Of(f.Param(i))) == 0 &&
			!f.Owner().Param(i).Attrs.Has(ir.ByVal)
		if f.Type(f.Param(i)).IsPointer() {
			found.params[i] = w.Escapes(f).Attrs(f.Param(i))
		}
	}
	return found
}

func (found *inferred) note(f *ir.Body, v ir.Value) {
	effects := f.Effects(v)
	if f.Op(v).HasSite() {
		if !f.CallAttrs(v).Has(ir.WillReturn) || f.CallAttrs(v)&(ir.SideEffect|ir.NoReturn) != 0 {
			found.function &^= ir.WillReturn
		}
		if effects&ir.Converges != 0 {
			found.function |= ir.Convergent
		}
	}
	if effects&(ir.Reads|ir.Writes) == 0 || found.function&(ir.NoRead|ir.NoWrite|ir.ArgMemOnly) == 0 {
		return
	}
	onlyFrom := func(ops ...ir.Op) bool {
		return !analysis.ReachesAnywhere(f, v) && !slices.ContainsFunc(addresses(f, v), func(ptr ir.Value) bool {
			if !f.Type(ptr).IsPointer() {
				return false
			}
			objects := analysis.ObjectsOf(f, ptr)
			isOther := func(object ir.Value) bool { return !slices.Contains(ops, f.Op(object)) }
			return len(objects.All()) == 0 || slices.ContainsFunc(objects.All(), isOther)
		})
	}
	if onlyFrom(ir.OpAlloca) {
		return
	}
	if effects&ir.Reads != 0 {
		found.function &^= ir.NoRead
	}
	if effects&ir.Writes != 0 {
		found.function &^= ir.NoWrite
	}
	if !onlyFrom(ir.OpAlloca, ir.OpParam) {
		found.function &^= ir.ArgMemOnly
	}
}

// addresses returns the operands of v through which it may touch memory, among others that are no pointers.
func addresses(f *ir.Body, v ir.Value) []ir.Value {
	switch op := f.Op(v); {
	case op.HasSite():
		return f.CallArgs(v)
	case op == ir.OpMemCpy, op == ir.OpMemMove:
		return f.Args(v)
	}
	return f.Args(v)[:1]
}

// hasExactBody reports whether the body of g is the one that runs. A linker may pick another module's copy of a
// linkonce_odr function, which means the same but may still make the accesses that were optimised out of this one.
func hasExactBody(g *ir.Global) bool { return g.Linkage() == ir.External || g.Linkage().IsLocal() }

func (found *inferred) applyTo(g *ir.Global) {
	g.SetAttrs(g.Attrs()&^ir.Convergent | found.function)
	for i, attrs := range found.params {
		param := g.Param(i)
		if param.Attrs |= attrs; found.isUnused[i] {
			param = forUndef(param)
		}
		if param != g.Param(i) {
			g.SetParam(i, param)
		}
	}
}

// forUndef returns param without the promises that an undef argument would break.
func forUndef(param ir.Param) ir.Param {
	return ir.Param{Attrs: param.Attrs, StackAlign: param.StackAlign}
}

// DropUnusedArguments passes undef for each parameter that the callee does not use, and reports whether it did.
// What only served that argument is then dead, such as the text of a panic that just traps.
func (o *BottomUp) DropUnusedArguments(_ *pass.Worker, f *ir.Body) (changed bool) {
	for v := range f.InstrsOf(ir.OpCall) {
		callee := f.Callee(v)
		if callee == nil || o.summaries[callee.Index()].inferred == nil || callee.Type() != f.Site(v).Type {
			continue
		}
		for i, isUnused := range o.summaries[callee.Index()].inferred.isUnused {
			if arg := f.Arg(v, i); isUnused && f.Op(arg) != ir.OpUndef && !f.Site(v).Param(i).Attrs.Has(ir.ByVal) {
				site := *f.Site(v)
				if site.Params = slices.Clone(site.Params); i < len(site.Params) {
					site.Params[i] = forUndef(site.Params[i])
				}
				f.SetSite(v, &site)
				f.SetArg(v, i, f.Undef(f.Type(arg)))
				changed = true
			}
		}
	}
	return changed
}

// FreezeGlobals marks as constant the internal variables that nothing writes, so that loads from them fold.
func FreezeGlobals(u *pass.Unit) {
	isCandidate := func(g *ir.Global) bool {
		return g.Kind() == ir.Variable && g.Linkage().IsLocal() && g.Body() != nil &&
			g.Body().Op(g.Body().Root()) != ir.OpUndef &&
			g.Attrs()&(ir.Constant|ir.ExternallyInitialized|ir.Used) == 0 && len(g.Properties()) == 0
	}
	written := make([]atomic.Bool, u.Module.NumIndices())
	users := slices.DeleteFunc(slices.Clone(u.Module.Globals()), func(g *ir.Global) bool {
		return g.Body() == nil || !slices.ContainsFunc(g.Body().Globals(), isCandidate)
	})
	u.Each(users, func(w *pass.Worker, user *ir.Global) {
		f := user.Body()
		escapes := w.Escapes(f)
		for _, g := range f.Globals() {
			if isCandidate(g) && (user.Kind() != ir.Function || !escapes.Attrs(f.Addr(g)).Has(ir.NoWrite)) {
				written[g.Index()].Store(true)
			}
		}
	})
	for _, g := range u.Module.Globals() {
		if isCandidate(g) && !written[g.Index()].Load() {
			g.SetAttrs(g.Attrs() | ir.Constant)
		}
	}
}
