package text

import (
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// definition reads, verifies and compacts the body of a global.
func (p *parser) definition(def *definition) *ir.Body {
	g := def.global
	p.f = p.scratch.Start(g)
	switch g.Kind() {
	case ir.Function:
		p.functionBody(def)
	case ir.Variable:
		p.seek(def.start)
		p.f.SetRoot(p.constant(g.Type()))
	case ir.Alias:
		p.seek(def.start)
		p.f.SetRoot(p.constant(ir.Pointer(g.Space())))
	}
	return p.scratch.Finish()
}

func (p *parser) functionBody(def *definition) {
	const bytesPerValue = 40
	p.f.Reserve((def.end - def.start) / bytesPerValue)
	p.locals.reset(def.end - def.start)
	for i, start := range p.file.paramNames[def.firstParam:][:p.f.NumParams()] {
		name := p.implicitName(def.start)
		if start != 0 {
			p.seek(int(start))
			name = p.token
		}
		p.defineValue(&name, p.f.Param(i))
	}
	if p.seek(def.start + 1); p.kind == '}' {
		p.fail("a function needs at least one block")
	}
	for p.block(); p.kind != '}' && !p.is("uselistorder"); {
		p.block()
	}
	for p.is("uselistorder") {
		p.skipUseListOrder()
	}
	if p.end != def.end {
		p.expected("the end of the function")
	}
	if p.locals.undefined > 0 {
		p.failUndefined()
	}
}

func (p *parser) block() {
	name := p.token
	if !p.accept(label) && !p.accept(labelID) {
		name = p.implicitName(p.start)
	}
	block := p.defineBlock(&name)
	p.b = p.f.AtEnd(block)
	for !p.f.Op(p.f.Last(block)).IsTerminator() {
		switch p.kind {
		case record:
			p.debugRecord()
		case label, labelID, '}':
			p.fail("the block above does not end with a terminator, such as br or ret")
		default:
			p.statement()
		}
	}
}

// statement reads an instruction with its name and its metadata.
func (p *parser) statement() {
	name, named := p.token, p.kind == localID || p.kind == local
	if named {
		p.next()
		p.expect('=')
	}
	first := ir.Value(p.f.NumValues())
	v := p.instruction()
	if p.accept(',') || p.tookComma {
		p.tookComma = false
		p.attachments(first)
	}
	if p.metadata.Debug != nil {
		p.debugCall(name.start)
	}
	switch {
	case p.f.Type(v) != ir.Void && named:
		p.defineValue(&name, v)
	case p.f.Type(v) != ir.Void:
		name = p.implicitName(name.start)
		p.defineValue(&name, v)
	case named:
		p.failAt(name.start, "this instruction gives no value, so it cannot have a name")
	}
}

// moreOperands takes a comma and reports whether an operand follows it, as opposed to metadata.
func (p *parser) moreOperands() bool {
	if !p.accept(',') {
		return false
	}
	p.tookComma = p.kind == metadataName
	return !p.tookComma
}

// instruction returns the result, which is None or of type void if there is none.
func (p *parser) instruction() ir.Value {
	if p.kind != word {
		p.expected("an instruction")
	}
	keyword, op := p.text, opcode(p.text)
	if op == ir.OpInvalid {
		p.refuseInstruction()
	}
	p.b = p.b.At(p.pos())
	p.next()
	switch op {
	case ir.OpLoad:
		return p.load()
	case ir.OpStore:
		return p.store()
	case ir.OpCall:
		return p.anyCall(keyword)
	case ir.OpPhi:
		return p.phi()
	case ir.OpBr:
		return p.branch()
	case ir.OpRet:
		return p.ret()
	case ir.OpSwitch:
		return p.switchInstr()
	case ir.OpAlloca:
		return p.alloca()
	case ir.OpAtomicRMW:
		return p.atomicRMW()
	case ir.OpCmpXchg:
		return p.cmpXchg()
	case ir.OpFence:
		return p.b.Memory(op, ir.Void, p.ordering(), 0)
	case ir.OpVAArg:
		list := p.typedValue()
		p.expect(',')
		return p.b.Op(op, p.sizedType(), 0, list)
	case ir.OpUndef:
		return p.landingPad()
	case ir.OpUnreachable:
		if keyword == "resume" {
			p.typedValue()
		}
		return p.b.Op(op, ir.Void, 0)
	}
	return p.computation(p.b, op)
}

func (p *parser) refuseInstruction() {
	switch p.text {
	case "indirectbr", "callbr", "catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret":
		p.fail("%s does not exist on this target", p.text)
	}
	p.fail("unknown instruction '%s'", p.spelling(p.start))
}

func (p *parser) phi() ir.Value {
	start := p.start
	flags := p.flags(ir.OpPhi)
	t := p.typ()
	p.values, p.blocks = p.values[:0], p.blocks[:0]
	for more := p.kind == '['; more; more = p.moreOperands() {
		p.expect('[')
		v := p.value(t)
		p.expect(',')
		p.values, p.blocks = append(p.values, v), append(p.blocks, p.labelRef())
		p.expect(']')
	}
	phi, err := p.scratch.Phi(p.b, t, p.values, p.blocks)
	p.check(start, err)
	p.f.SetFlags(phi, flags)
	return phi
}

func (p *parser) branch() ir.Value {
	if p.acceptWord("label") {
		return p.b.Br(p.labelRef())
	}
	cond := p.typedValue()
	p.expect(',')
	then := p.typedLabel()
	p.expect(',')
	return p.b.CondBr(cond, then, p.typedLabel())
}

func (p *parser) ret() ir.Value {
	if t := p.typ(); t != ir.Void {
		return p.b.Op(ir.OpRet, ir.Void, 0, p.value(t))
	}
	return p.b.Op(ir.OpRet, ir.Void, 0)
}

func (p *parser) switchInstr() ir.Value {
	x := p.typedValue()
	p.expect(',')
	p.values, p.blocks = append(p.values[:0], x), append(p.blocks[:0], p.typedLabel())
	p.expect('[')
	for !p.accept(']') {
		value := p.typedConstant()
		p.expect(',')
		p.values, p.blocks = append(p.values, value), append(p.blocks, p.typedLabel())
	}
	return p.b.Switch(p.values, p.blocks)
}

func (p *parser) landingPad() ir.Value {
	t := p.sizedType()
	p.acceptWord("cleanup")
	for p.acceptWord("catch") || p.acceptWord("filter") {
		p.typedConstant()
	}
	return build.LandingPad(p.b, t)
}

func (p *parser) sizedType() ir.Type {
	start := p.start
	t := p.typ()
	if !t.IsSized() {
		p.failAt(start, "the type %s has no size", t)
	}
	return t
}
