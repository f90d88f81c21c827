package text

import (
	"math"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

func (p *parser) typedConstant() ir.Value { return p.constant(p.typ()) }

// constant reads a constant of type t.
func (p *parser) constant(t ir.Type) (v ir.Value) {
	start := p.start
	switch p.kind {
	case integer:
		if !t.IsInt() {
			p.notOfType("an integer", t)
		}
		v = p.f.SignedConst(t, int64(p.num))
		p.next()
		return v
	case number:
		return p.numeral(t)
	case global:
		v = p.f.Addr(p.globalRef())
	case word:
		v = p.keywordConstant(t)
	case '[', '{', '<':
		p.descend()
		v = p.aggregate(t)
		p.depth--
	case local, localID:
		p.fail("a constant cannot use the local value %s", p.spelling(start))
	default:
		p.expected("a value")
	}
	if p.f.Type(v) != t {
		p.failAt(start, "this constant has type %s, but %s is expected", p.f.Type(v), t)
	}
	return v
}

// notOfType refuses the constant that starts with the current token.
func (p *parser) notOfType(what string, t ir.Type) { p.fail("%s is not a value of type %s", what, t) }

func (p *parser) globalRef() *ir.Global {
	symbol := p.file.symbols.find(p.text)
	switch {
	case symbol != nil && symbol.global != nil:
	case intrinsic.IsName(p.text):
		p.fail("the intrinsic %s has no address; it can only be called", p.spelling(p.start))
	default:
		p.fail("use of undefined global %s", p.spelling(p.start))
	}
	p.next()
	return symbol.global
}

func (p *parser) keywordConstant(t ir.Type) (v ir.Value) {
	switch keyword := p.text; keyword {
	case "true", "false":
		v = p.f.Bool(keyword == "true")
	case "null":
		if !t.IsPointer() {
			p.notOfType(keyword, t)
		}
		v = p.f.Zero(t)
	case "none":
		v = p.f.Undef(ir.Token)
	case "undef", "poison", "zeroinitializer":
		switch {
		case !t.IsSized() && t != ir.Token:
			p.notOfType(keyword, t)
		case keyword == "zeroinitializer" && t != ir.Token:
			v = p.f.Zero(t)
		default:
			v = p.f.Undef(t)
		}
	default:
		p.descend()
		v = p.compoundConstant(t)
		p.depth--
		return v
	}
	p.next()
	return v
}

func (p *parser) compoundConstant(t ir.Type) ir.Value {
	switch p.text {
	case "c":
		p.next()
		return build.String(p.file.Types, p.f, p.stringLiteral())
	case "splat":
		return p.splat(t)
	case "dso_local_equivalent", "no_cfi":
		if p.next(); p.kind != global {
			p.expected("the name of a function")
		}
		return p.f.Addr(p.globalRef())
	case "blockaddress", "ptrauth":
		p.fail("%s does not exist on this target", p.text)
	}
	if isNumeralWord(p.text) {
		return p.numeral(t)
	}
	return p.expression()
}

// isConstantWord reports whether a constant can start with the keyword.
func isConstantWord(keyword string) bool {
	switch keyword {
	case "noundef", "align":
		return false
	case "true", "false", "null", "none", "undef", "poison", "zeroinitializer", "c", "splat", "dso_local_equivalent",
		"no_cfi", "blockaddress", "ptrauth":
		return true
	}
	return isNumeralWord(keyword) || isComputation(opcode(keyword))
}

func (p *parser) splat(t ir.Type) ir.Value {
	const wide = 64
	if !t.IsVector() {
		p.notOfType("a splat", t)
	}
	if t.Len() > wide && p.file.splatLanes.Add(int64(t.Len())) > limit.SplatLanes {
		// Which splat goes past the limit depends on the order in which bodies are read, so none is named.
		panic(diag.At(p.source, 0, "the splats of more than %d lanes add up to more than the limit of %d lanes",
			wide, limit.SplatLanes))
	}
	p.next()
	p.expect('(')
	p.memberType(t.Elem())
	lane := p.constant(t.Elem())
	p.expect(')')
	if !p.f.Op(lane).IsConstant() { // an expression would be copied for every lane
		b := p.f.ConstExpr()
		mask := p.f.Zero(t.WithScalar(ir.I32))
		return b.Op(ir.OpShuffle, t, 0, b.Insert(p.f.Undef(t), lane, 0), p.f.Undef(t), mask)
	}
	return p.f.Splat(t, lane)
}

func (p *parser) memberType(want ir.Type) {
	start := p.start
	if t := p.typ(); t != want {
		p.failAt(start, "this member has type %s, but %s is expected", t, want)
	}
}

// aggregate reads a vector, an array or a struct.
func (p *parser) aggregate(t ir.Type) ir.Value {
	start := p.start
	closers := p.openAggregate(t)
	members := build.NewAggregate(p.f, t, p.values)
	for n := 0; p.more(kind(closers[0]), n == 0); n++ {
		if n == t.Len() {
			p.fail("too many members for %s", t)
		}
		want := t.Member(n)
		p.memberType(want)
		if bits, ok := p.smallLiteral(want); ok {
			members.AddBits(bits)
		} else {
			p.values = members.Stack
			member := p.constant(want)
			members.Add(member)
		}
	}
	if len(closers) > 1 {
		p.expect(kind(closers[1]))
	}
	v, err := members.Finish()
	p.check(start, err)
	p.values = members.Stack
	return v
}

// openAggregate takes the brackets that open a constant of type t, and returns those that close it.
func (p *parser) openAggregate(t ir.Type) string {
	isStruct := t.Kind() == ir.StructKind
	switch {
	case t.IsVector() && p.accept('<'):
		return ">"
	case t.Kind() == ir.ArrayKind && p.accept('['):
		return "]"
	case isStruct && !t.IsPacked() && p.accept('{'):
		return "}"
	case isStruct && t.IsPacked() && p.accept('<'):
		p.expect('{')
		return "}>"
	}
	p.notOfType("a list in '"+p.spelling(p.start)+"'", t)
	return ""
}

// smallLiteral reads a number of at most 64 bits without making it a value, if one comes next.
func (p *parser) smallLiteral(t ir.Type) (bits uint64, ok bool) {
	switch {
	case t.Bits() > 64:
	case p.kind == integer && t.IsInt():
		bits = p.num & (math.MaxUint64 >> (64 - t.Bits()))
		p.next()
		return bits, true
	case p.kind == number && t.IsFloat():
		return p.float(t).low, true
	}
	return 0, false
}

// expression reads a constant expression. It is spelled as the instruction is, with brackets round the operands.
func (p *parser) expression() ir.Value {
	op := opcode(p.text)
	if !isComputation(op) {
		p.expected("a value")
	}
	b := p.f.ConstExpr().At(p.pos())
	p.next()
	return p.computation(b, op)
}

// skipConstant steps over a constant without its type.
func (p *parser) skipConstant() {
	switch {
	case p.kind == '[' || p.kind == '{' || p.kind == '<':
		p.skipGroup()
	case p.accept(integer) || p.accept(global):
	case p.kind == number || p.kind == word && isNumeralWord(p.text):
		if p.next(); p.kind == '(' { // the payload of a NaN
			p.skipGroup()
		}
	case p.kind != word || !isConstantWord(p.text):
		p.expected("a constant")
	case p.acceptWord("c"):
		if !p.accept(quoted) {
			p.expected("a string")
		}
	case p.acceptWord("dso_local_equivalent") || p.acceptWord("no_cfi"):
		p.next()
	case isComputation(opcode(p.text)) || p.is("splat") || p.is("blockaddress") || p.is("ptrauth"):
		p.skipExpressionHead()
		p.skipBracketed('(')
	default:
		p.next()
	}
}

// skipExpressionHead steps over the opcode, the flags and the predicate of a constant expression.
func (p *parser) skipExpressionHead() {
	for p.kind == word {
		isRange := p.text == "inrange"
		if p.next(); isRange {
			p.skipBracketed('(')
		}
	}
}
