package edit

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/ir"
)

// DropScopes takes the alias scopes from the access or call v.
func DropScopes(f *ir.Body, v ir.Value) {
	if meta := analysis.ScopesOf(f, v); meta != nil {
		f.SetMeta(v, &irmeta.Instr{Range: meta.Range, Pointer: meta.Pointer})
	}
}

// Speculate readies the load v to run where it would not have. What it promised about aliasing and invariance held
// only where it did run, and another load that takes its value would inherit that.
func Speculate(f *ir.Body, v ir.Value) {
	DropScopes(f, v)
	f.SetAliasClass(v, "")
	f.SetFlags(v, f.Flags(v)&^ir.Invariant)
}

// MergeInto weakens the flags and the metadata of kept so that it can stand for the equal instruction other.
func MergeInto(f *ir.Body, kept, other ir.Value) {
	f.SetFlags(kept, f.Flags(kept)&f.Flags(other))
	f.SetMeta(kept, irmeta.Merge(f.Meta(kept), f.Meta(other)))
}

// confineScopes keeps each scope that a region declares within that region. Each copy is going to have its own, and
// an access outside could not tell which of them it belongs to.
func (c *Cloner) confineScopes() {
	f := c.f
	var homes map[*irmeta.Scope]ir.Block
	for b := range f.AllBlocks() {
		for v := f.First(b); v != ir.None && c.region[b] != ir.NoBlock; v = f.Next(v) {
			if scope := analysis.DeclaredScope(f, v); scope != nil {
				if homes == nil {
					homes = map[*irmeta.Scope]ir.Block{}
				}
				homes[scope] = c.region[b]
			}
		}
	}
	if c.hasScopes = homes != nil; !c.hasScopes {
		return
	}
	for v := range f.AllInstrs() {
		isForeign := func(scope *irmeta.Scope) bool {
			return homes[scope] != ir.NoBlock && homes[scope] != c.region[f.BlockOf(v)]
		}
		if analysis.DeclaredScope(f, v) == nil && analysis.AnyScope(f.Meta(v), isForeign) {
			DropScopes(f, v)
		}
	}
}

// renameScopes gives the latest copy of blocks new scopes for those that it declares.
func (c *Cloner) renameScopes(blocks []ir.Block) {
	f := c.f
	var renaming irmeta.Renaming
	for _, b := range blocks {
		for v := range f.Instrs(c.blocks[b]) {
			if analysis.DeclaredScope(f, v) != nil {
				renaming.Add(f.Meta(v).Scopes)
			}
		}
	}
	for _, b := range blocks {
		for v := range f.Instrs(c.blocks[b]) {
			f.SetMeta(v, renaming.Apply(f.Meta(v)))
		}
	}
}
