package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// typeState is what reading a type leaves behind besides the type.
type typeState struct {
	pointee  ir.Type   // of the last typed pointer, for a byval that names no type
	members  int       // the types read so far, with named ones spelled out and without those behind a pointer
	defining bool      // within the definition of a named type
	waiting  []typeUse // names in the definition that are not resolved yet, without those behind a pointer
	guessed  bool      // the definition has some name that is not resolved yet
}

// A typeDef is the definition of a named type.
type typeDef struct {
	typ     ir.Type
	members int
	start   int // of the text after "type"
	needs   []typeUse
	state   resolution
}

type resolution uint8

const (
	unseen resolution = iota
	unresolved
	resolving
	resolved
)

type typeUse struct {
	name  string
	start int
}

// standIn takes the place of a named type that is not known yet. It is valid wherever any type is.
const standIn = ir.I8

// typ reads any type.
func (p *parser) typ() ir.Type {
	start, members, waiting := p.start, p.members, len(p.waiting)
	p.members++
	t := p.baseType()
	for {
		switch {
		case p.kind == '*' || p.is("addrspace") && p.isTypedSpace():
			t = p.typedPointer(t)
			p.members, p.waiting = members+1, p.waiting[:waiting]
		case p.kind == '(':
			t = p.funcType(start, t)
		default:
			return t
		}
	}
}

// isTypedSpace reports whether the current "addrspace" is followed by a number in brackets and a star.
func (p *parser) isTypedSpace() bool {
	ahead := p.lexer
	for range len("(0)*") {
		ahead.next()
	}
	return ahead.kind == '*'
}

func (p *parser) typedPointer(pointee ir.Type) ir.Type {
	if pointee == ir.Void || pointee == ir.Label {
		p.fail("there are no pointers to %s; use ptr", pointee)
	}
	p.pointee, p.dialect.TypedPointers = pointee, true
	t := ir.Pointer(p.space())
	p.expect('*')
	return t
}

func (p *parser) baseType() ir.Type {
	switch p.kind {
	case intType:
		if p.num-1 >= limit.IntBits {
			p.check(p.start, build.CheckWidth(p.num))
		}
		t := ir.Int(int(p.num))
		p.next()
		return t
	case word:
		if p.text == "ptr" {
			p.dialect.OpaquePointers = true
			p.next()
			return ir.Pointer(p.space())
		}
		if t, ok := simpleType(p.text); ok {
			p.next()
			return t
		}
		if isForeignType(p.text) {
			p.fail("the type %s does not exist on this target", p.text)
		}
	case local, localID:
		return p.namedType()
	case '<', '[', '{':
		return p.compositeType()
	}
	p.expected("a type")
	return ir.Void
}

func simpleType(keyword string) (ir.Type, bool) {
	switch keyword {
	case "void":
		return ir.Void, true
	case "half":
		return ir.Half, true
	case "bfloat":
		return ir.BFloat, true
	case "float":
		return ir.Float, true
	case "double":
		return ir.Double, true
	case "fp128":
		return ir.FP128, true
	case "label":
		return ir.Label, true
	case "token":
		return ir.Token, true
	case "metadata":
		return ir.Metadata, true
	}
	return ir.Void, false
}

func isForeignType(keyword string) bool {
	switch keyword {
	case "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx", "target":
		return true
	}
	return false
}

func isTypeWord(keyword string) bool {
	_, simple := simpleType(keyword)
	return simple || keyword == "ptr" || isForeignType(keyword)
}

// space reads an optional address space.
func (p *parser) space() ir.Space {
	if !p.acceptWord("addrspace") {
		return 0
	}
	p.expect('(')
	start, n := p.start, uint64(0)
	if p.kind == quoted && (p.text == "A" || p.text == "G" || p.text == "P") { // the layout's defaults
		p.next()
	} else {
		n = p.unsigned()
	}
	space, err := build.Space(n)
	p.check(start, err)
	p.expect(')')
	return space
}

func (p *parser) compositeType() (t ir.Type) {
	start, opener := p.start, p.kind
	p.descend()
	p.next()
	var err error
	switch {
	case opener == '{':
		t, err = p.structType(false)
	case opener == '[':
		n, elem := p.lengthAndElem()
		t, err = build.ArrayType(p.file.Types, n, elem)
		p.expect(']')
	case p.accept('{'):
		t, err = p.structType(true)
		p.expect('>')
	case p.is("vscale"):
		p.fail("scalable vectors do not exist on this target")
	default:
		t, err = build.VectorType(p.lengthAndElem())
		p.expect('>')
	}
	p.check(start, err)
	p.depth--
	return t
}

func (p *parser) lengthAndElem() (uint64, ir.Type) {
	if p.kind == number && strings.HasSuffix(p.text, "x") { // as in <2x i32>: the number ends where its digits do
		p.text, p.end = p.text[:len(p.text)-1], p.end-1
	}
	n := p.unsigned()
	p.expectWord("x")
	return n, p.typ()
}

func (p *parser) structType(packed bool) (ir.Type, error) {
	base := len(p.types)
	for p.more('}', len(p.types) == base) {
		field := p.typ()
		p.types = append(p.types, field)
	}
	fields := p.types[base:]
	p.types = p.types[:base]
	return build.StructType(p.file.Types, packed, fields)
}

func (p *parser) funcType(start int, result ir.Type) ir.Type {
	p.descend()
	p.next()
	base, variadic := len(p.types), false
	for p.more(')', len(p.types) == base) {
		if variadic = p.accept(ellipsis); variadic {
			p.expect(')')
			break
		}
		param := p.typ()
		p.types = append(p.types, param)
	}
	t, err := build.FuncType(p.file.Types, result, p.types[base:], variadic)
	p.check(start, err)
	p.types = p.types[:base]
	p.depth--
	return t
}

// typeName returns the name of the type that is the current token.
func (p *parser) typeName() string {
	if p.kind == localID {
		return strconv.FormatUint(p.num, 10)
	}
	return p.text
}

func (p *parser) namedType() ir.Type {
	use := typeUse{p.typeName(), p.start}
	p.next()
	def := p.file.types.find(use.name)
	switch {
	case def != nil && def.state == resolved:
	case p.defining && (def != nil || !p.file.typesKnown):
		p.waiting, p.guessed = append(p.waiting, use), true
		return standIn
	default:
		if def = p.resolveType(use); def == nil {
			return standIn
		}
	}
	p.members += def.members
	return def.typ
}

// defineType reads "%name = type ...". A definition that names types yet to come is read again once they are known.
func (p *parser) defineType() {
	name, start := p.typeName(), p.start
	p.next()
	p.expect('=')
	p.expectWord("type")
	def := p.typeBody()
	if p.file.typesKnown {
		return
	}
	entry := p.file.types.enter(name)
	if entry.state != unseen {
		p.failAt(start, "redefinition of type %s", p.spelling(start))
	}
	*entry = def
}

func (p *parser) typeBody() typeDef {
	def := typeDef{typ: ir.Opaque, start: p.start, state: resolved}
	if p.acceptWord("opaque") {
		return def
	}
	outer := p.typeState
	p.typeState = typeState{defining: true}
	def.typ = p.typ()
	def.members = p.members
	p.check(def.start, build.CheckMembers(def.members))
	if p.guessed {
		def.state, def.needs = unresolved, slices.Clip(p.waiting)
	}
	p.typeState = outer
	return def
}

// resolveType returns the finished definition of a type. If that needs one that is further down in the file, it
// returns nil and notes that the top level must be read a second time.
func (p *parser) resolveType(use typeUse) *typeDef {
	def := p.file.types.find(use.name)
	switch {
	case def == nil && p.file.typesKnown:
		p.failAt(use.start, "use of undefined type %s", p.spelling(use.start))
	case def == nil || p.file.typesLate && def.state != resolved:
		p.file.typesLate = true
		return nil
	case def.state == resolved:
		return def
	case def.state == resolving:
		p.failAt(use.start, "the type %s contains itself", p.spelling(use.start))
	}
	resume := p.lexer
	p.seek(use.start)
	p.descend()
	def.state = resolving
	complete := !slices.ContainsFunc(def.needs, func(need typeUse) bool { return p.resolveType(need) == nil })
	p.depth--
	if !complete {
		def.state, p.lexer = unresolved, resume
		return nil
	}
	p.seek(def.start)
	again := p.typeBody() // what it still has to guess is behind a pointer
	def.typ, def.members, def.state = again.typ, again.members, resolved
	p.lexer = resume
	return def
}

// finishTypes resolves every named type, once all have been seen.
func (p *parser) finishTypes() {
	p.file.typesKnown, p.file.typesLate = true, false
	for i := range p.file.types.entries {
		named := &p.file.types.entries[i]
		p.resolveType(typeUse{named.name, named.entry.start})
	}
}
