package metadata

import (
	"strconv"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

// Meaning returns what applies the named metadata, given as a tuple, to a module; or nil if it has no bearing.
func Meaning(name string) func(*Reader, *ir.Module, *Node) {
	switch name {
	case "nvvm.annotations":
		return (*Reader).annotations
	case "llvm.module.flags":
		return (*Reader).flags
	case "llvm.dbg.cu":
		return (*Reader).units
	}
	return nil
}

// each calls visit with the contents of each distinct node in a list.
func (r *Reader) each(list *Node, visit func(*contents)) {
	members := r.tuple(list)
	seen := map[*Node]bool{}
	for _, member := range members.operands {
		if !seen[member.Node] {
			seen[member.Node] = true
			c := r.tuple(member.Node)
			visit(c)
		}
	}
}

// annotations applies tuples of a global and then keys and values.
func (r *Reader) annotations(_ *ir.Module, list *Node) {
	r.each(list, func(c *contents) {
		g := c.at(0).Global
		for i := 1; g != nil && i+1 < len(c.operands); i += 2 {
			upgrade.Annotation(g, c.operands[i].Text, r.numbers(g, c.operands[i+1]))
		}
	})
}

// numbers returns an integer, or those in a tuple, which has at most one for each parameter of g.
func (r *Reader) numbers(g *ir.Global, operand Operand) (numbers []uint64) {
	if operand.Kind == Int {
		return []uint64{operand.Int}
	}
	if g.Kind() != ir.Function {
		return nil
	}
	members := r.tuple(operand.Node).operands
	for _, member := range members[:min(len(members), len(g.Type().Params()))] {
		if member.Kind == Int {
			numbers = append(numbers, member.Int)
		}
	}
	return numbers
}

// flags applies tuples of a rule for linking, a key and a value.
func (r *Reader) flags(m *ir.Module, list *Node) {
	r.each(list, func(c *contents) {
		if key, value := c.at(1), c.at(2); key.Kind == String && value.Kind == Int {
			m.SetFlag(key.Text, strconv.FormatUint(value.Int, 10))
		}
		if len(m.Flags()) > limit.Properties {
			panic(diag.At(r.Source, list.Pos, "the module has more flags than the limit of %d", limit.Properties))
		}
	})
}
