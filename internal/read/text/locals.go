package text

import "github.com/ptxc/ptxc/ir"

// locals holds the names of one function. Values and blocks share them.
type locals struct {
	named      nameTable[localEntry]
	numbered   numberTable[localEntry]
	nextNumber uint64
	undefined  int // names that are used but not yet defined
}

type localEntry struct {
	value    ir.Value
	block    ir.Block
	firstUse ir.Pos // while it is not yet defined
}

func (e *localEntry) isDefined() bool { return e.firstUse == 0 && *e != localEntry{} }

// reset prepares for a body of the given size in bytes.
func (l *locals) reset(size int) {
	const bytesPerName, bytesPerNumber = 64, 8
	l.named.reset(size / bytesPerName)
	l.numbered.reset(size/bytesPerNumber + 64)
	l.nextNumber, l.undefined = 0, 0
}

func (l *locals) entry(name *token) *localEntry {
	if name.kind == localID || name.kind == labelID {
		return l.numbered.enter(name.num)
	}
	return l.named.enter(name.text)
}

func (p *parser) typedValue() ir.Value { return p.value(p.typ()) }

// value reads an operand of type t.
func (p *parser) value(t ir.Type) ir.Value {
	if p.kind != localID && p.kind != local {
		return p.constant(t)
	}
	e := p.locals.entry(&p.token)
	if e.value == ir.None || p.f.Type(e.value) != t {
		p.useAhead(e, t)
	}
	p.next()
	return e.value
}

// useAhead handles the first use of a value that is not defined yet, and refuses any other mismatch.
func (p *parser) useAhead(e *localEntry, t ir.Type) {
	switch {
	case e.block != ir.NoBlock:
		p.fail("%s is a label, but a value of type %s is expected", p.spelling(p.start), t)
	case e.isDefined():
		p.fail("%s has type %s, but %s is expected", p.spelling(p.start), p.f.Type(e.value), t)
	case e.value != ir.None:
		p.fail("%s is used with type %s here and with type %s above", p.spelling(p.start), t, p.f.Type(e.value))
	case !t.IsSized() && t != ir.Token:
		p.fail("an operand cannot have type %s", t)
	}
	e.value, e.firstUse = p.f.Placeholder(t), p.pos()
	p.locals.undefined++
}

func (p *parser) typedLabel() ir.Block {
	p.expectWord("label")
	return p.labelRef()
}

func (p *parser) labelRef() ir.Block {
	if p.kind != localID && p.kind != local {
		p.expected("the name of a block")
	}
	e := p.locals.entry(&p.token)
	if e.value != ir.None {
		p.fail("%s is a value, but a label is expected", p.spelling(p.start))
	}
	if e.block == ir.NoBlock {
		e.block, e.firstUse = p.f.NewBlock(), p.pos()
		p.locals.undefined++
	}
	p.next()
	return e.block
}

// implicitName returns the name of a value or a block that has none in the text.
func (p *parser) implicitName(start int) token {
	return token{kind: localID, start: start, num: p.locals.nextNumber}
}

// claimLocal returns the entry for a name that is being defined. Numbers must rise, and may leave gaps.
func (p *parser) claimLocal(name *token) *localEntry {
	if (name.kind == local || name.kind == label) && name.text == "" {
		*name = p.implicitName(name.start)
	}
	if name.kind == localID || name.kind == labelID {
		if name.num < p.locals.nextNumber {
			p.failAt(name.start, "%%%d is out of order: the next free number is %%%d", name.num, p.locals.nextNumber)
		}
		p.locals.nextNumber = name.num + 1
	}
	e := p.locals.entry(name)
	if e.isDefined() {
		p.failAt(name.start, "redefinition of %%%s", name.text)
	}
	return e
}

func (p *parser) defineValue(name *token, v ir.Value) {
	e := p.claimLocal(name)
	if use := int(e.firstUse) - 1; use >= 0 {
		switch {
		case e.block != ir.NoBlock:
			p.failAt(use, "%s is a value, but a label is expected", p.spelling(use))
		case p.f.Type(e.value) != p.f.Type(v):
			p.failAt(use, "%s has type %s, but %s is expected", p.spelling(use), p.f.Type(v), p.f.Type(e.value))
		case p.f.Resolve(v) == e.value:
			p.failAt(use, "%s is defined in terms of itself", p.spelling(use))
		}
		p.f.Replace(e.value, v)
		p.locals.undefined--
	}
	*e = localEntry{value: v}
}

func (p *parser) defineBlock(name *token) ir.Block {
	e := p.claimLocal(name)
	switch use := int(e.firstUse) - 1; {
	case use < 0:
		e.block = p.f.NewBlock()
	case e.value != ir.None:
		p.failAt(use, "%s is a label, but a value of type %s is expected", p.spelling(use), p.f.Type(e.value))
	default:
		e.firstUse = 0
		p.locals.undefined--
	}
	return e.block
}

// failUndefined refuses the first use of a name that the function does not define.
func (p *parser) failUndefined() {
	var first localEntry
	consider := func(e localEntry) {
		if e.firstUse != 0 && (first.firstUse == 0 || e.firstUse < first.firstUse) {
			first = e
		}
	}
	for _, named := range p.locals.named.entries {
		consider(named.entry)
	}
	for _, e := range p.locals.numbered.low {
		consider(e)
	}
	for _, e := range p.locals.numbered.high {
		consider(*e)
	}
	what, use := "value", int(first.firstUse)-1
	if first.block != ir.NoBlock {
		what = "label"
	}
	p.failAt(use, "use of undefined %s %s", what, p.spelling(use))
}
