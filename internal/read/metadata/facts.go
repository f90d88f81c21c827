package metadata

import (
	"math/bits"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
)

// attachFact applies an attachment that ends up in [ir.Body.Meta].
func (r *Reader) attachFact(f *ir.Body, v ir.Value, name string, node *Node) {
	op, t := f.Op(v), f.Type(v)
	mayTouchMemory := op.HasAccess() || op.HasSite() && !intrinsic.Of(f, v).ID.IsFact()
	loadsPointer := op == ir.OpLoad && t.IsPointer()
	switch {
	case name == "alias.scope" && mayTouchMemory:
		r.ownMeta(f, v).Scopes = r.aliasScopes(node)
	case name == "noalias" && mayTouchMemory:
		r.ownMeta(f, v).NoAlias = r.aliasScopes(node)
	case name == "range" && (op == ir.OpLoad || op.HasSite()) && t.Scalar().IsInt():
		r.ownMeta(f, v).Range = r.valueRange(node, t.Scalar().Bits())
	case name == "nonnull" && loadsPointer:
		r.ownMeta(f, v).Pointer.NonNull = true
	case name == "dereferenceable" && loadsPointer:
		r.ownMeta(f, v).Pointer.Dereferenceable = r.tuple(node).at(0).Int
	case name == "align" && loadsPointer:
		if align := r.tuple(node).at(0).Int; bits.OnesCount64(align) == 1 && align <= 1<<32 {
			r.ownMeta(f, v).Pointer.Align = align
		}
	case name == "prof" && (op == ir.OpCondBr || op == ir.OpSwitch):
		r.ownMeta(f, v).Weights = r.weights(node, len(f.Blocks(v)))
	}
}

// ownMeta returns the metadata of an instruction that is being read, which nothing shares yet.
func (r *Reader) ownMeta(f *ir.Body, v ir.Value) *irmeta.Instr {
	if f.Meta(v) == nil {
		const atOnce = 16 // in Rust's output most accesses have some
		if len(r.spareMeta) == 0 {
			r.spareMeta = make([]irmeta.Instr, atOnce)
		}
		f.SetMeta(v, &r.spareMeta[0])
		r.spareMeta = r.spareMeta[1:]
	}
	return f.Meta(v)
}

// valueRange returns one range that covers all the pairs of bounds in a tuple, which are in order.
func (r *Reader) valueRange(node *Node, width int) irmeta.Range {
	c := r.tuple(node)
	n := len(c.operands)
	if n == 0 || n%2 != 0 || c.at(0).Kind != Int || c.at(n-1).Kind != Int {
		return irmeta.Range{}
	}
	return irmeta.NewRange(c.at(0).Int, c.at(n-1).Int, width)
}

// weights returns the branch weights in a tuple, if there is one for each target.
func (r *Reader) weights(node *Node, targets int) []uint32 {
	c, first := r.tuple(node), 1
	if c.at(first).Kind == String { // where they came from
		first++
	}
	if c.at(0).Text != "branch_weights" || len(c.operands) != first+targets {
		return nil
	}
	weights := make([]uint32, targets)
	for i := range weights {
		weights[i] = uint32(c.operands[first+i].Int)
	}
	return weights
}

// DeclareScopes adds what llvm.experimental.noalias.scope.decl says with the given operand.
func (r *Reader) DeclareScopes(b ir.Builder, list *Node) {
	if scopes := r.aliasScopes(list); len(scopes) == 1 { // LLVM allows no other number
		intrinsic.AddScopeDeclaration(b, scopes[0])
	}
}

// aliasScopes returns the scopes in a list. Part of a list may promise more than the whole, so it is all or none.
func (r *Reader) aliasScopes(list *Node) []*irmeta.Scope {
	c := r.tuple(list)
	if len(c.operands) == 0 || len(c.operands) > limit.AliasScopes {
		return nil
	}
	if known := c.scopeList.Load(); known != nil {
		return *known
	}
	scopes := make([]*irmeta.Scope, len(c.operands))
	for i, member := range c.operands {
		if scopes[i] = r.aliasScope(member.Node); scopes[i] == nil {
			scopes = nil
			break
		}
	}
	return *remember(&c.scopeList, &scopes)
}

// aliasScope reads a tuple of an identity, a domain and perhaps a name. A domain is an identity and perhaps a name.
func (r *Reader) aliasScope(node *Node) *irmeta.Scope {
	c := r.tuple(node)
	domain := r.tuple(c.at(1).Node)
	if len(domain.operands) == 0 {
		return nil
	}
	if known := c.aliasScope.Load(); known != nil {
		return known
	}
	return remember(&c.aliasScope, &irmeta.Scope{
		Domain: remember(&domain.aliasDomain, &irmeta.Domain{Name: domain.at(1).Text}),
		Name:   c.at(2).Text,
	})
}
