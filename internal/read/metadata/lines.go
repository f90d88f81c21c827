package metadata

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
)

// FuncLoc returns the line at which a DISubprogram starts, or nil.
func (r *Reader) FuncLoc(subprogram *Node) *ir.Loc {
	scope := r.scope(subprogram)
	if scope == nil {
		return nil
	}
	c := r.open(subprogram)
	return &ir.Loc{Scope: scope, Line: uint32(c.field("line").Int)}
}

// Loc returns what a DILocation with these fields would say, or nil.
func (r *Reader) Loc(line, column uint32, scope, inlinedAt *Node) *ir.Loc {
	subprogram := r.scope(scope)
	if subprogram == nil {
		return nil
	}
	return &ir.Loc{Scope: subprogram, Line: line, Column: column, InlinedAt: r.loc(inlinedAt, 1)}
}

// noLoc is remembered for a node that is no valid DILocation.
var noLoc ir.Loc

// loc returns what a DILocation says, or nil. depth counts the locations that were inlined at it.
func (r *Reader) loc(node *Node, depth int) *ir.Loc {
	if node == nil {
		return nil
	}
	if known := node.loc.Load(); known != nil {
		if known == &noLoc {
			return nil
		}
		return known
	}
	name, c := r.load(node)
	loc := &ir.Loc{Line: uint32(c.get("line").Int), Column: uint32(c.get("column").Int)}
	scope, inlinedAt := c.get("scope").Node, c.get("inlinedAt").Node
	if loc.Scope = r.scope(scope); name != "DILocation" || loc.Scope == nil {
		node.loc.Store(&noLoc)
		return nil
	}
	if depth <= limit.Nesting {
		loc.InlinedAt = r.loc(inlinedAt, depth+1)
	}
	for outer := loc.InlinedAt; outer != nil; outer = outer.InlinedAt {
		depth++
	}
	if depth > limit.Nesting {
		panic(diag.At(r.Source, 0, "inlined locations are nested more deeply than the limit of %d levels", limit.Nesting))
	}
	return remember(&node.loc, loc)
}

// noScope is remembered for a node that leads to no DISubprogram.
var noScope ir.Subprogram

// scope returns the function that a scope belongs to, as seen in the scope's file, or nil.
func (r *Reader) scope(node *Node) *ir.Subprogram {
	// Every variable of a Rust function opens a block, so the chain can be as long as the input.
	type block struct{ node, file *Node }
	var blocks []block
	var scope *ir.Subprogram
	for scope == nil {
		// On a cycle the node halfway along the chain comes round again.
		if node == nil || len(blocks) > 0 && blocks[len(blocks)/2].node == node {
			scope = &noScope
		} else if scope = node.scope.Load(); scope == nil {
			c := r.open(node)
			if c.name == "DISubprogram" {
				named := &ir.Subprogram{Name: cmp.Or(c.text("linkageName"), c.text("name"))}
				scope = remember(&node.scope, r.narrow(named, node, c.field("file").Node))
			} else {
				blocks, node = append(blocks, block{node, c.field("file").Node}), c.field("scope").Node
			}
		}
	}
	for _, b := range slices.Backward(blocks) {
		scope = remember(&b.node.scope, r.narrow(scope, b.node, b.file))
	}
	if scope == &noScope {
		return nil
	}
	return scope
}

// narrow returns the scope for a node that lies in the given one, and may name another DIFile.
func (r *Reader) narrow(scope *ir.Subprogram, node, file *Node) *ir.Subprogram {
	if scope == &noScope {
		return scope
	}
	moved := *scope
	if moved.Debug = r.debugScope(node); file != nil {
		c := r.open(file)
		moved.Directory, moved.File = c.text("directory"), c.text("filename")
	}
	if moved == *scope {
		return scope
	}
	return new(moved)
}
