// Package facts removes lifetime markers, assumptions and alias scopes, once no later pass has a use for them.
//
// Lifetimes and assumptions are calls, which stand in the way of passes that do not know them. So they go as soon as
// the optimiser has turned them into shared stack slots, alignments and simpler code. Metadata stays to the end.
package facts

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// DropMarkers removes lifetimes and assumptions, and the declarations of alias scopes that make no difference.
// It reports whether there were any.
func DropMarkers(w *pass.Worker, f *ir.Body) (changed bool) {
	declares := false
	for v := range f.InstrsOf(ir.OpIntrinsic) {
		if analysis.DeclaredScope(f, v) != nil {
			declares = true
		} else if analysis.IsFact(f, v) {
			f.Remove(v)
			changed = true
		}
	}
	return declares && PruneScopes(w, f) || changed
}

// PruneScopes removes the declaration of an alias scope if that runs at most once, or if the scope separates no
// accesses. It reports whether it removed any.
func PruneScopes(w *pass.Worker, f *ir.Body) (changed bool) {
	var declarations []ir.Value
	for v := range f.InstrsOf(ir.OpIntrinsic) {
		if analysis.DeclaredScope(f, v) != nil {
			declarations = append(declarations, v)
		}
	}
	if declarations == nil {
		return false
	}
	repeats, uses := mayRepeat(f, w.CFG(f)), usesOfScopes(f)
	for _, v := range declarations {
		use := uses[analysis.DeclaredScope(f, v)]
		if !repeats[f.BlockOf(v)] && use.declared == 1 || !use.entered || !use.excluded {
			f.Remove(v)
			changed = true
		}
	}
	return changed
}

type scopeUse struct {
	declared          int
	entered, excluded bool
}

func usesOfScopes(f *ir.Body) map[*irmeta.Scope]scopeUse {
	uses := map[*irmeta.Scope]scopeUse{}
	for v := range f.AllInstrs() {
		meta := analysis.ScopesOf(f, v)
		if meta == nil {
			continue
		}
		for _, scope := range meta.Scopes {
			use := uses[scope]
			if intrinsic.Of(f, v).ID == intrinsic.DeclareScope {
				use.declared++
			} else {
				use.entered = true
			}
			uses[scope] = use
		}
		for _, scope := range meta.NoAlias {
			use := uses[scope]
			use.excluded = true
			uses[scope] = use
		}
	}
	return uses
}

// mayRepeat tells by Block whether it may be in a cycle, which needs an edge that leads back over it in the order.
func mayRepeat(f *ir.Body, cfg *ir.CFG) []bool {
	repeats, furthest := make([]bool, f.NumBlocks()), -1
	for rank, b := range cfg.Order() {
		if preds := cfg.Preds(b); len(preds) > 0 {
			furthest = max(furthest, cfg.Rank(preds[len(preds)-1]))
		}
		repeats[b] = furthest >= rank
	}
	return repeats
}

// DropAll removes every fact: the calls that state one, and the metadata of instructions. It removes dead code too.
func DropAll(w *pass.Worker, f *ir.Body) {
	for v := range f.AllInstrs() {
		if f.SetMeta(v, nil); analysis.IsFact(f, v) {
			f.Remove(v)
		}
	}
	edit.RemoveDead(w, f)
}
