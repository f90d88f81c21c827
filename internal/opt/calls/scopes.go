package calls

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/ir"
)

// What a callee promises about aliasing holds for one call. Inlined, it becomes scopes that are declared where the
// call was:
//
//	f(ptr noalias %p, ptr %q)            declare scope P
//	    load %p                    =>    load %a, in P
//	    store %q                         store %b, not aliasing P

const (
	maxScopedParams = 16 // of one callee
	maxScopes       = 32 // that one access gains from the calls that it is inlined through
)

// carryScopes gives the copies of the callee's accesses their scopes, and declares the new ones with b.
func (in *inliner) carryScopes(b ir.Builder) {
	f, callee := in.f, in.callee
	if in.hasScopes {
		in.renameScopes(b)
	}
	outer, params := analysis.ScopesOf(f, in.call), in.scopedParams()
	if outer == nil && params == nil {
		return
	}
	domain, scopes := new(irmeta.Domain), make([]*irmeta.Scope, len(params))
	for i := range scopes {
		scopes[i] = &irmeta.Scope{Domain: domain}
		intrinsic.AddScopeDeclaration(b, scopes[i])
	}
	for v := range callee.AllInstrs() {
		if callee.Effects(v)&(ir.Reads|ir.Writes) == 0 || analysis.IsFact(callee, v) || callee.Op(v) == ir.OpVAArg {
			continue
		}
		within, outside := in.classify(v, params, scopes)
		if outer != nil {
			within, outside = append(within, outer.Scopes...), append(outside, outer.NoAlias...)
		}
		addScopes(f, in.values[v], within, outside)
	}
}

// renameScopes gives this copy of the callee scopes of its own, and declares those that held for the whole call.
func (in *inliner) renameScopes(b ir.Builder) {
	f, callee := in.f, in.callee
	var renaming irmeta.Renaming
	var named []*irmeta.Scope
	isDeclared := map[*irmeta.Scope]bool{}
	for v := range callee.AllInstrs() {
		meta := analysis.ScopesOf(callee, v)
		if meta == nil {
			continue
		}
		renaming.Add(meta.Scopes)
		renaming.Add(meta.NoAlias)
		renamed := renaming.Apply(meta)
		f.SetMeta(in.values[v], renamed)
		if named = append(named, renamed.Scopes...); analysis.DeclaredScope(callee, v) != nil {
			isDeclared[renamed.Scopes[0]] = true
		}
	}
	for _, scope := range named {
		if !isDeclared[scope] {
			isDeclared[scope] = true
			intrinsic.AddScopeDeclaration(b, scope)
		}
	}
}

// scopedParams returns the callee's noalias parameters, but for those whose argument is plainly a stack slot.
func (in *inliner) scopedParams() (params []ir.Value) {
	for i := 0; i < in.callee.NumParams() && len(params) < maxScopedParams && in.w.Level > 0; i++ {
		attrs := in.callee.Owner().Param(i).Attrs
		if attrs&(ir.NoAlias|ir.ByVal) == ir.NoAlias && !pointsToSlot(in.f, in.f.Arg(in.call, i)) {
			params = append(params, in.callee.Param(i))
		}
	}
	if params != nil {
		in.escapes.Compute(in.callee)
	}
	return params
}

// classify returns the scopes of the parameters that the callee's instruction v goes through, if it goes through
// nothing else, and of those that it surely does not go through.
func (in *inliner) classify(v ir.Value, params []ir.Value, scopes []*irmeta.Scope) (within, outside []*irmeta.Scope) {
	callee := in.callee
	if len(params) == 0 || analysis.ReachesAnywhere(callee, v) {
		return nil, nil
	}
	var used [maxScopedParams]bool
	usesOther, usesUnknown := false, false
	for _, ptr := range addresses(callee, v) {
		if !callee.Type(ptr).IsPointer() {
			continue
		}
		objects := analysis.ObjectsOf(callee, ptr)
		if len(objects.All()) == 0 {
			return nil, nil
		}
		for _, object := range objects.All() {
			if i := slices.Index(params, object); i >= 0 {
				used[i] = true
				continue
			}
			op := callee.Op(object)
			usesOther, usesUnknown = true, usesUnknown || op != ir.OpParam && op != ir.OpAlloca && op != ir.OpGlobal
		}
	}
	for i, scope := range scopes {
		if used[i] && !usesOther {
			within = append(within, scope)
		} else if !used[i] && !(usesUnknown && in.escapes.IsCaptured(params[i])) {
			outside = append(outside, scope)
		}
	}
	return within, outside
}

func addScopes(f *ir.Body, v ir.Value, within, outside []*irmeta.Scope) {
	var meta irmeta.Instr
	if had := f.Meta(v); had != nil {
		meta = *had
	}
	if added := len(within) + len(outside); added > 0 && added+len(meta.Scopes)+len(meta.NoAlias) <= maxScopes {
		meta.Scopes, meta.NoAlias = append(within, meta.Scopes...), append(outside, meta.NoAlias...)
		f.SetMeta(v, new(meta))
	}
}
