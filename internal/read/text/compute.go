package text

import (
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// The operations here are instructions if the builder stands in a block, and constant expressions if not. Only what
// is needed to work out the type of the result is checked. The verifier checks the rest.

func isExpression(b ir.Builder) bool { return b.Block() == ir.NoBlock }

// computation reads what follows the opcode.
func (p *parser) computation(b ir.Builder, op ir.Op) ir.Value {
	flags := p.flags(op)
	var pred ir.Pred
	switch op {
	case ir.OpICmp:
		pred = keywordIn(p, ir.EQ, ir.SLE, "an integer predicate, such as eq or slt")
	case ir.OpFCmp:
		pred = keywordIn(p, ir.FFalse, ir.FTrue, "a float predicate, such as oeq or ult")
	}
	if !isExpression(b) {
		return p.operands(b, op, flags, pred)
	}
	if op == ir.OpGEP && p.acceptWord("inrange") {
		p.skipBracketed('(')
	}
	p.expect('(')
	v := p.operands(b, op, flags, pred)
	if p.tookComma {
		p.expected("an operand")
	}
	p.expect(')')
	return v
}

func (p *parser) operand(b ir.Builder) ir.Value {
	t := p.typ()
	if isExpression(b) {
		return p.constant(t)
	}
	return p.value(t)
}

func (p *parser) nextOperand(b ir.Builder) ir.Value {
	p.expect(',')
	return p.operand(b)
}

// rightOperand reads the second of two operands of one type, which only an expression repeats.
func (p *parser) rightOperand(b ir.Builder, t ir.Type) ir.Value {
	if isExpression(b) {
		return p.nextOperand(b)
	}
	p.expect(',')
	return p.value(t)
}

func (p *parser) operands(b ir.Builder, op ir.Op, flags ir.Flags, pred ir.Pred) (v ir.Value) {
	if op == ir.OpGEP {
		return p.gep(b, flags)
	}
	start := p.start
	x := p.operand(b)
	t := p.f.Type(x)
	var err error
	switch {
	case op <= ir.OpFRem:
		return b.Op(op, t, flags, x, p.rightOperand(b, t))
	case op.IsConversion():
		p.expectWord("to")
		return build.Convert(b, op, flags, x, p.sizedType())
	case op == ir.OpICmp || op == ir.OpFCmp:
		v = b.Cmp(pred, x, p.rightOperand(b, t))
		p.f.SetFlags(v, flags)
	case op == ir.OpSelect:
		then := p.nextOperand(b)
		v = b.Op(op, p.f.Type(then), flags, x, then, p.nextOperand(b))
	case op == ir.OpExtractElement:
		v = b.Op(op, t.Scalar(), 0, x, p.nextOperand(b))
	case op == ir.OpInsertElement:
		v = b.Op(op, t, 0, x, p.nextOperand(b), p.nextOperand(b))
	case op == ir.OpShuffle:
		v, err = build.Shuffle(b, x, p.nextOperand(b), p.nextOperand(b))
	case op == ir.OpExtractValue:
		v, err = build.ExtractValue(b, x, p.indices())
	case op == ir.OpInsertValue:
		v, err = build.InsertValue(b, x, p.nextOperand(b), p.indices())
	default:
		v = b.Op(op, t, flags, x)
	}
	p.check(start, err)
	return v
}

// indices reads the path to a member of an aggregate. It holds until the next call.
func (p *parser) indices() []uint64 {
	p.expect(',')
	p.path = append(p.path[:0], p.unsigned())
	for p.moreOperands() {
		p.path = append(p.path, p.unsigned())
	}
	return p.path
}

func (p *parser) gep(b ir.Builder, flags ir.Flags) ir.Value {
	elem, base := p.typ(), len(p.values)
	p.expect(',')
	start := p.start
	pointer := p.operand(b)
	p.values = append(p.values, pointer)
	for p.moreOperands() {
		p.acceptWord("inrange")
		index := p.operand(b)
		p.values = append(p.values, index)
	}
	v, err := build.GEP(b, elem, flags, p.values[base:])
	p.check(start, err)
	if indices := p.values[base+1:]; len(indices) > 1 && p.stepsIntoVector(elem, indices[1:]) {
		p.dialect.LaneAddresses = true
	}
	p.values = p.values[:base]
	return v
}

func (p *parser) stepsIntoVector(t ir.Type, indices []ir.Value) bool {
	for _, index := range indices {
		if !t.IsAggregate() {
			return t.IsVector()
		}
		if p.f.Op(index) == ir.OpAggregate { // the same field in every lane
			index = p.f.Arg(index, 0)
		}
		field, _ := p.f.Uint(index)
		if t.Kind() == ir.StructKind && field >= uint64(t.Len()) {
			break
		}
		t = t.Member(int(field))
	}
	return false
}
