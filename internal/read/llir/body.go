package llir

import (
	ll "github.com/llir/llvm/ir"
	md "github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/value"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

type blockState struct {
	first     ir.Pos
	converted ir.Block // NoBlock until something branches to it
}

type pendingPhi struct {
	from *ll.InstPhi
	stub ir.Value
}

// body converts the blocks that can be reached, each after some block that branches to it, and so after all that
// dominate it. Only a phi can then use a value ahead of its definition, and no operand's type has to be asked for.
func (c *converter) body(from *ll.Func) {
	c.blocks, c.phis = make(map[*ll.Block]blockState, len(from.Blocks)), c.phis[:0]
	for i, p := range from.Params {
		c.values[p] = c.f.Param(i)
	}
	for i, b := range from.Blocks {
		c.blocks[b] = blockState{first: c.places.add(c.within, i, b)}
		if b.Term == nil {
			c.pos = c.places.count
			panic(c.errorf("the block has no terminator, such as br or ret"))
		}
	}
	for _, attachment := range from.Metadata {
		if attachment.Name == "dbg" {
			c.f.Owner().SetLoc(c.metadata.FuncLoc(c.node(attachment.Node)))
		}
	}
	c.target(from.Blocks[0])
	for len(c.reached) > 0 {
		c.block(dense.Pop(&c.reached))
	}
	for _, phi := range c.phis {
		c.completePhi(phi)
	}
	c.pos = 0
}

func (c *converter) blockOf(v value.Value) (*ll.Block, blockState) {
	b, _ := v.(*ll.Block)
	state, known := c.blocks[b]
	if !known {
		panic(c.errorf("a label is nil, or no block of this function"))
	}
	return b, state
}

// target returns the block that a branch goes to.
func (c *converter) target(v value.Value) ir.Block {
	b, state := c.blockOf(v)
	if state.converted == ir.NoBlock {
		state.converted = c.f.NewBlock()
		c.blocks[b], c.reached = state, append(c.reached, b)
	}
	return state.converted
}

func (c *converter) block(from *ll.Block) {
	state := c.blocks[from]
	b := c.f.AtEnd(state.converted)
	c.pos = state.first
	for _, instr := range from.Insts {
		first := ir.Value(c.f.NumValues())
		c.finishInstr(instr, c.instruction(b.At(c.pos), instr), first, b.Block())
	}
	first := ir.Value(c.f.NumValues())
	c.finishInstr(from.Term, c.terminator(b.At(c.pos), from.Term), first, b.Block())
}

// finishInstr notes the result of an instruction, and applies its metadata to the values from first up.
func (c *converter) finishInstr(instr ll.LLStringer, result, first ir.Value, b ir.Block) {
	if v, ok := instr.(value.Value); ok {
		if _, twice := c.values[v]; twice {
			panic(c.errorf("this instruction is in the function twice"))
		}
		c.values[v] = result
	}
	if annotated, ok := instr.(interface{ MDAttachments() []*md.Attachment }); ok {
		for _, attachment := range annotated.MDAttachments() {
			c.metadata.Attach(c.f, first, c.f.Last(b), attachment.Name, c.node(attachment.Node))
		}
	}
	c.pos++
}

func (c *converter) terminator(b ir.Builder, term ll.Terminator) ir.Value {
	switch x := term.(type) {
	case *ll.TermRet:
		if x.X == nil {
			return b.Op(ir.OpRet, ir.Void, 0)
		}
		return b.Op(ir.OpRet, ir.Void, 0, c.value(x.X))
	case *ll.TermBr:
		return b.Br(c.target(x.Target))
	case *ll.TermCondBr:
		return b.CondBr(c.value(x.Cond), c.target(x.TargetTrue), c.target(x.TargetFalse))
	case *ll.TermSwitch:
		operands, targets := []ir.Value{c.value(x.X)}, []ir.Block{c.target(x.TargetDefault)}
		for _, arm := range x.Cases {
			operands, targets = append(operands, c.value(arm.X)), append(targets, c.target(arm.Target))
		}
		return b.Switch(operands, targets)
	case *ll.TermInvoke:
		result := c.call(b, &ll.InstCall{
			Callee: x.Invokee, Args: x.Args, Typ: x.Typ, ReturnAttrs: x.ReturnAttrs, FuncAttrs: x.FuncAttrs,
		})
		b.Br(c.target(x.NormalRetTarget))
		return result
	case *ll.TermUnreachable, *ll.TermResume:
		return b.Op(ir.OpUnreachable, ir.Void, 0)
	}
	panic(c.refuse("terminator", term))
}

// startPhi adds a phi without entries. It has the type of the value from a block that is converted already.
func (c *converter) startPhi(b ir.Builder, from *ll.InstPhi) ir.Value {
	for _, entry := range from.Incs {
		if _, pred := c.blockOf(entry.Pred); c.f.Op(c.f.Last(pred.converted)).IsTerminator() {
			stub := b.Phi(c.f.Type(c.value(entry.X)), nil, nil)
			c.phis = append(c.phis, pendingPhi{from, stub})
			return stub
		}
	}
	panic(c.errorf("the phi needs an entry for each block that branches here"))
}

func (c *converter) completePhi(phi pendingPhi) {
	c.pos = c.f.Pos(phi.stub)
	var values []ir.Value
	var preds []ir.Block
	for _, entry := range phi.from.Incs {
		if _, pred := c.blockOf(entry.Pred); pred.converted != ir.NoBlock {
			values, preds = append(values, c.value(entry.X)), append(preds, pred.converted)
		}
	}
	complete := c.checked(c.scratch.Phi(c.f.Before(phi.stub), c.f.Type(phi.stub), values, preds))
	c.f.Replace(phi.stub, c.flagged(complete, flags(phi.from.FastMathFlags)))
}
