package llir

import (
	"maps"
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	md "github.com/llir/llvm/ir/metadata"

	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

func (c *converter) namedMetadata(m *ll.Module) {
	c.start(metadata.Holder())
	for _, name := range slices.Sorted(maps.Keys(m.NamedMetadataDefs)) {
		apply := metadata.Meaning(name)
		if apply == nil {
			continue
		}
		c.within = "!" + name
		list := new(md.Tuple)
		for _, node := range m.NamedMetadataDefs[name].Nodes {
			if field, ok := node.(md.Field); ok {
				list.Fields = append(list.Fields, field)
			}
		}
		apply(&c.metadata, c.module, c.node(list))
	}
}

// node returns the one Node that stands for a node of llir's.
func (c *converter) node(from md.MDNode) *metadata.Node {
	node := c.nodes[from]
	if node == nil {
		node = &metadata.Node{Pos: ir.Pos(len(c.nodeSources))}
		c.nodes[from], c.nodeSources = node, append(c.nodeSources, from)
	}
	return node
}

func (c *converter) loadNode(node *metadata.Node, operands []metadata.Operand) (string, []metadata.Operand) {
	number := func(name string, n int64) metadata.Operand {
		return metadata.Operand{Field: name, Kind: metadata.Int, Int: uint64(n)}
	}
	switch n := c.nodeSources[node.Pos].(type) {
	case *md.Tuple:
		for _, field := range n.Fields {
			operands = append(operands, c.operand("", field))
		}
		return "", operands
	case *md.DILocation:
		operands = append(operands, number("line", n.Line), number("column", n.Column), c.operand("scope", n.Scope))
		return "DILocation", append(operands, c.operand("inlinedAt", n.InlinedAt))
	default:
		return c.specialised(n, operands)
	}
}

func (c *converter) operand(name string, field md.Field) (operand metadata.Operand) {
	if wrapped, ok := field.(*md.Value); ok {
		field = wrapped.Value
	}
	switch x := field.(type) {
	case *md.String:
		operand = metadata.Operand{Kind: metadata.String, Text: x.Value}
	case md.IntLit:
		operand = metadata.Operand{Kind: metadata.Int, Int: uint64(x)}
	case md.UintLit:
		operand = metadata.Operand{Kind: metadata.Int, Int: uint64(x)}
	case constant.Constant:
		operand = metadata.Constant(c.f, c.value(x))
	case *md.NullLit:
	case md.Definition:
		if field != (*md.DILocation)(nil) && field != (*md.DIFile)(nil) { // optional fields have these types
			operand = metadata.Operand{Kind: metadata.Reference, Node: c.node(x)}
		}
	}
	operand.Field = name
	return operand
}
