package metadata

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

// Attach applies an attachment, such as !dbg, to what one instruction of the input became: the instructions of one
// block from the value first up to last. There may be none.
func (r *Reader) Attach(f *ir.Body, first, last ir.Value, name string, node *Node) {
	if last < first {
		return
	}
	switch op := f.Op(last); {
	case name == "dbg":
		loc := r.loc(node, 0)
		for v := last; v >= first; v = f.Prev(v) {
			f.SetLoc(v, loc)
		}
	case name == "tbaa" && op.HasAccess():
		f.SetAliasClass(last, r.aliasClass(node))
	case name == "llvm.loop" && op.IsTerminator():
		f.SetUnroll(last, r.unroll(node))
	case name == "invariant.load" && op == ir.OpLoad:
		f.SetFlags(last, f.Flags(last)|ir.Invariant)
	case name == "nontemporal" && (op == ir.OpLoad || op == ir.OpStore):
		f.SetFlags(last, f.Flags(last)|ir.NonTemporal)
	case name == "callalign" && op == ir.OpCall:
		f.SetSite(last, r.alignedSite(*f.Site(last), node))
	default:
		r.attachFact(f, last, name, node)
	}
}

func (r *Reader) unroll(loop *Node) ir.Unroll {
	hints := r.tuple(loop)
	if known := hints.unroll.Load(); known != 0 {
		return ir.Unroll(known - 1)
	}
	request := ir.UnrollDefault
	for _, operand := range hints.operands {
		if operand.Node != nil && operand.Node != loop {
			hint := r.tuple(operand.Node)
			request = upgrade.LoopHint(request, hint.at(0).Text, hint.at(1).Int)
		}
	}
	hints.unroll.Store(uint32(request) + 1)
	return request
}

// aliasClass returns the class of the type that a TBAA tag says is accessed, or "" if that is no plain scalar.
func (r *Reader) aliasClass(tag *Node) string {
	c := r.tuple(tag)
	if known := c.class.Load(); known != nil {
		return *known
	}
	accessed := tag // the oldest form of a tag is the type itself
	if c.at(0).Kind != String {
		accessed = c.at(1).Node
	}
	return *remember(&c.class, new(r.typeClass(accessed)))
}

func (r *Reader) typeClass(t *Node) string {
	const longest = 4096
	var names []string
	for length := 0; t != nil; {
		c := r.tuple(t)
		name, parent, isScalar := c.at(0), c.at(1), len(c.operands) <= 3
		if name.Kind == Reference { // the form that has sizes
			name, parent = c.at(2), c.at(0)
		}
		length += len(name.Text)
		if !isScalar || name.Kind != String || strings.Contains(name.Text, "\x00") ||
			length > longest || len(names) == limit.Nesting {
			return ""
		}
		names, t = append(names, name.Text+"\x00"), parent.Node
	}
	slices.Reverse(names)
	return strings.Join(names, "")
}

// alignedSite applies !callalign. Each member is an alignment in its low 16 bits, and above them 0 for the result or
// the number of an argument.
func (r *Reader) alignedSite(site ir.Site, node *Node) *ir.Site {
	site.Params = dense.Extend(slices.Clone(site.Params), len(site.Type.Params()))
	c := r.tuple(node)
	for _, operand := range c.operands[:min(len(c.operands), 1+len(site.Params))] {
		switch index, align := operand.Int>>16, operand.Int&0xFFFF; {
		case bits.OnesCount64(align) != 1:
		case index == 0:
			site.Result.StackAlign = align
		case index <= uint64(len(site.Params)):
			site.Params[index-1].StackAlign = align
		}
	}
	return &site
}
