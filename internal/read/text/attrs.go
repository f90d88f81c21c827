package text

import (
	"math"
	"math/big"

	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

// Any word in the place of an attribute is taken for one, so that IR from a later LLVM still reads. A list of
// attributes therefore ends at the first word that can start what comes after it.

// funcAttrs are the attributes of a function, a call or an attribute group.
type funcAttrs struct {
	attrs      ir.Attr
	align      uint64
	properties []ir.Property
}

// resultAttrs reads the calling convention and the attributes of a result, up to its type.
func (p *parser) resultAttrs() (result ir.Param, convention ir.Attr, space ir.Space) {
	const kernelConvention = 71
	for {
		switch {
		case p.kind == quoted:
			p.stringAttr()
		case p.kind != word || isTypeWord(p.text):
			return result, convention, space
		case p.text == "addrspace":
			space = p.space()
		case p.text == "ptx_kernel" || p.text == "cc71":
			convention = ir.Kernel
			p.next()
		case p.acceptWord("cc"):
			if p.unsigned() == kernelConvention {
				convention = ir.Kernel
			}
		default:
			p.paramAttr(&result)
		}
	}
}

// paramAttrs reads the attributes between the type of a parameter and its name or value.
func (p *parser) paramAttrs() (param ir.Param) {
	for {
		switch {
		case p.kind == word && !isConstantWord(p.text):
			p.paramAttr(&param)
		case p.kind == quoted:
			param.Attrs |= upgrade.Attr(p.stringAttr().Key) & ir.GridConstant
		default:
			return param
		}
	}
}

func (p *parser) paramAttr(param *ir.Param) {
	switch p.text {
	case "noundef": // by far the most common
		p.next()
	case "align":
		param.Align = p.alignAttr()
	case "alignstack":
		param.StackAlign = p.alignAttr()
	case "dereferenceable":
		p.next()
		p.expect('(')
		param.Dereferenceable = p.unsigned()
		p.expect(')')
	case "byval":
		param.Attrs |= ir.ByVal
		param.Pointee = p.byValType()
	case "elementtype":
		p.next()
		p.expect('(')
		param.Pointee = p.typ()
		p.expect(')')
	case "range":
		param.Range = p.rangeAttr()
	case "captures":
		if p.next(); p.kind != '(' {
			p.expected("'('")
		}
		if p.capturesNothing() {
			param.Attrs |= ir.NoCapture
		}
		p.skipGroup()
	default:
		param.Attrs |= p.plainAttr()
	}
}

// rangeAttr reads range(i32 0, 1024).
func (p *parser) rangeAttr() irmeta.Range {
	p.next()
	p.expect('(')
	start := p.start
	t := p.typ()
	if !t.IsInt() {
		p.failAt(start, "range needs an integer type, not %s", t)
	}
	low := p.bound(t)
	p.expect(',')
	high := p.bound(t)
	p.expect(')')
	return irmeta.NewRange(low, high, t.Bits())
}

// bound reads an integer of type t, and returns its lowest 64 bits.
func (p *parser) bound(t ir.Type) uint64 {
	if p.kind == number {
		n := p.bigInteger(t)
		return n.And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	}
	n := p.num
	if !p.accept(integer) {
		p.expected("an integer")
	}
	return n
}

func (p *parser) capturesNothing() bool {
	ahead := p.lexer
	ahead.next()
	return ahead.kind == word && ahead.text == "none" && ahead.peek().kind == ')'
}

func (p *parser) byValType() ir.Type {
	start, t := p.start, p.pointee
	if p.next(); p.accept('(') {
		t = p.typ()
		p.expect(')')
	} else if !p.dialect.TypedPointers {
		p.expected("'(' and the type that is passed by value")
	}
	if !t.IsSized() {
		p.failAt(start, "byval needs a type with a size, not %s", t)
	}
	return t
}

// plainAttr reads a keyword, and skips any arguments.
func (p *parser) plainAttr() ir.Attr {
	keyword, start := p.text, p.start
	if p.next(); p.kind == '(' {
		p.skipGroup()
	}
	p.skipped = skippedWord{keyword, start, p.start}
	return upgrade.Attr(keyword)
}

// alignAttr reads a keyword and then 8, (8) or =8.
func (p *parser) alignAttr() uint64 {
	if p.next(); !p.accept('(') {
		p.accept('=')
		return p.alignment()
	}
	align := p.alignment()
	p.expect(')')
	return align
}

func (p *parser) alignment() uint64 {
	start := p.start
	align := p.unsigned()
	p.check(start, build.CheckAlign(align))
	return align
}

func (p *parser) stringAttr() ir.Property {
	property := ir.Property{Key: p.stringLiteral()}
	if p.accept('=') {
		property.Value = p.stringLiteral()
	}
	return property
}

// atFuncAttr reports whether the current token is a function attribute other than a group. ends tells the keywords
// that can follow the list. An unknown word at the start of a line is more likely a mistyped one of those.
func (p *parser) atFuncAttr(ends func(string) bool) bool {
	return p.kind == quoted || p.kind == word && !ends(p.text) && (!p.startsLine() || isAttribute(p.text))
}

func (p *parser) funcAttr(into *funcAttrs) {
	switch start := p.start; {
	case p.kind == quoted:
		var err error
		into.properties, err = build.WithProperty(into.properties, p.stringAttr())
		p.check(start, err)
	case p.text == "align":
		into.align = p.alignAttr()
	case p.text == "memory":
		into.attrs |= p.memoryAttr()
	default:
		if into.attrs |= p.plainAttr(); p.accept('=') {
			p.unsigned()
		}
	}
}

// memoryAttr reads memory(read, argmem: readwrite) and the like.
func (p *parser) memoryAttr() ir.Attr {
	const untouched = ir.NoRead | ir.NoWrite
	args, others := untouched, untouched
	p.next()
	p.expect('(')
	for first := true; p.more(')', first); first = false {
		switch location := p.text; {
		case !p.accept(label):
			args = p.memoryAccess()
			others = args
		case location == "argmem":
			args = p.memoryAccess()
		default:
			others &= p.memoryAccess()
		}
	}
	if others == untouched && args != untouched {
		return args | ir.ArgMemOnly
	}
	return args & others
}

func (p *parser) memoryAccess() ir.Attr {
	switch {
	case p.acceptWord("none"):
		return ir.NoRead | ir.NoWrite
	case p.acceptWord("read"):
		return ir.NoWrite
	case p.acceptWord("write"):
		return ir.NoRead
	case !p.acceptWord("readwrite"):
		p.expected("none, read, write or readwrite")
	}
	return 0
}

// attributeGroup reads "attributes #0 = { ... }". A second definition adds to the first.
func (p *parser) attributeGroup() {
	if p.next(); p.kind != groupID {
		p.expected("the number of an attribute group")
	}
	group := p.file.groups.enter(p.num)
	p.next()
	p.expect('=')
	p.expect('{')
	for p.kind == word || p.kind == quoted {
		p.funcAttr(group)
	}
	p.skipped = skippedWord{}
	p.expect('}')
}

// isAttribute knows the attributes and calling conventions of today. It serves to tell them from typing errors.
func isAttribute(keyword string) bool {
	switch keyword {
	case "addrspace", "align", "alignstack", "allocalign", "allockind", "allocptr", "allocsize", "builtin", "byref",
		"ccc", "coldcc", "dead_on_return", "dead_on_unwind", "dereferenceable_or_null", "elementtype", "fastcc", "hot",
		"immarg", "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "initializes", "inreg", "local_unnamed_addr",
		"memory", "minsize", "mustprogress", "naked", "nest", "nocallback", "nofpclass", "nofree", "noimplicitfloat",
		"nomerge", "nonlazybind", "nonnull", "norecurse", "noredzone", "nosync", "nounwind", "optsize", "ptx_device",
		"range", "returned", "returns_twice", "spir_func", "spir_kernel", "sret", "ssp", "sspreq", "sspstrong",
		"unnamed_addr", "uwtable", "vscale_range", "writable":
		return true
	}
	return upgrade.Attr(keyword) != 0
}
