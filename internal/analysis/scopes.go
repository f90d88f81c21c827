package analysis

import (
	"slices"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/ir"
)

// What an alias scope promises holds from one execution of its declaration to the next, and so not between the
// iterations of a loop around that. A scope with no declaration holds for one call of the function.

// maxScopes bounds the scopes of an access that are heeded, as comparing two lists takes quadratic time.
const maxScopes = 64

// DeclaredScope returns the alias scope that v declares, or nil.
func DeclaredScope(f *ir.Body, v ir.Value) *irmeta.Scope {
	if f.Op(v) != ir.OpIntrinsic || intrinsic.Of(f, v).ID != intrinsic.DeclareScope {
		return nil
	}
	return f.Meta(v).Scopes[0]
}

// ScopesOf returns the metadata of v if that names any alias scope, or else nil.
func ScopesOf(f *ir.Body, v ir.Value) *irmeta.Instr {
	if meta := f.Meta(v); meta != nil && len(meta.Scopes)+len(meta.NoAlias) > 0 {
		return meta
	}
	return nil
}

// AnyScope reports whether the test holds for a scope that meta, which may be nil, is in or excludes.
func AnyScope(meta *irmeta.Instr, test func(*irmeta.Scope) bool) bool {
	return meta != nil && (slices.ContainsFunc(meta.Scopes, test) || slices.ContainsFunc(meta.NoAlias, test))
}

func (a *Alias) scopesOf(v ir.Value) *irmeta.Instr {
	if meta := ScopesOf(a.f, v); meta != nil && len(meta.Scopes) <= maxScopes {
		return meta
	}
	return nil
}

// AcrossIterations returns loc without its scopes if one is declared in header or further down. The result may be
// compared with the accesses of other iterations of a loop that starts there.
func (a *Alias) AcrossIterations(loc Location, cfg *ir.CFG, header ir.Block) Location {
	if loc.Scopes == nil {
		return loc
	}
	if a.declarations == nil {
		a.declarations = map[*irmeta.Scope][]ir.Block{}
		for v := range a.f.AllInstrs() {
			if scope := DeclaredScope(a.f, v); scope != nil {
				a.declarations[scope] = append(a.declarations[scope], a.f.BlockOf(v))
			}
		}
	}
	if AnyScope(loc.Scopes, func(scope *irmeta.Scope) bool {
		blocks := a.declarations[scope]
		return len(blocks) > 1 || len(blocks) == 1 && cfg.Dominates(header, blocks[0])
	}) {
		loc.Scopes = nil
	}
	return loc
}
