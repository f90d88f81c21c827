package text

import (
	"strings"
	"sync/atomic"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// A file is the index of the top level. Once it is made, parsers share it and change only what is atomic.
type file struct {
	build.Input
	module *ir.Module

	types      nameTable[typeDef]
	typesLate  bool // some type was needed ahead of its definition
	typesKnown bool // all definitions have been seen

	symbols     nameTable[symbol]
	groups      numberTable[funcAttrs]
	nodes       numberTable[metadata.Node]
	definitions []definition
	paramNames  []uint32 // for each parameter of each defined function, the offset of its name or else 0

	splatLanes atomic.Int64 // in wide splats, whose cost is out of all proportion to their text
}

// A symbol is what a global name stands for.
type symbol struct {
	global *ir.Global // nil for an intrinsic
	attrs  ir.Attr    // of an intrinsic
	row    intrinsic.Number
	pos    ir.Pos
}

// A definition is a function body, an initialiser or the target of an alias that is yet to be read.
type definition struct {
	global     *ir.Global
	start, end int
	firstParam int // in paramNames
}

// A scanner reads the top level. It skips bodies, initialisers and metadata, which may all refer ahead.
type scanner struct {
	*parser
	bodies bodySkipper
	asm    strings.Builder

	// These wait for the end of the file.
	groupUses    []groupUse
	descriptions []description
	lists        []nodeList
}

type groupUse struct {
	name  string // of the function
	group uint64
}

// A description is the !dbg of a global.
type description struct {
	global *ir.Global
	start  int
}

// A nodeList is named metadata that has a meaning.
type nodeList struct {
	apply func(*metadata.Reader, *ir.Module, *metadata.Node)
	start int
}

// index reads the top level and declares all globals.
func (p *parser) index() {
	s := p.scan()
	late := p.file.typesLate
	if p.finishTypes(); late {
		s = p.scan()
	}
	m := p.file.module
	for _, named := range p.file.types.entries {
		if named.entry.typ.Kind() == ir.StructKind {
			m.NameType(named.name, named.entry.typ)
		}
	}
	m.SetAsm(s.asm.String())
	s.applyGroups()
	s.applyMetadata()
}

func (p *parser) scan() *scanner {
	const shortestEntry = 16 // bytes, so numbers that are in use stay well below the size of the text over this
	file := p.file
	file.module = ir.NewModule(file.Source)
	file.symbols.reset(0)
	file.groups.reset(len(p.src) / shortestEntry / 4)
	file.nodes.reset(len(p.src) / shortestEntry)
	file.definitions, file.paramNames = nil, nil
	s := &scanner{parser: p}
	for s.seek(0); s.kind != eof; {
		s.entity()
	}
	return s
}

func (s *scanner) entity() {
	switch s.kind {
	case metadataID:
		s.indexNode()
	case metadataName:
		s.namedMetadata()
	case global:
		s.variableOrAlias()
	case local, localID:
		s.defineType()
	case comdat:
		s.next()
		s.expect('=')
		s.expectWord("comdat")
		if !s.accept(word) {
			s.expected("a selection kind")
		}
	case summaryID:
		s.skipSummary()
	default:
		s.keywordEntity()
	}
}

func (s *scanner) keywordEntity() {
	switch {
	case s.is("define") || s.is("declare"):
		s.function()
	case s.is("attributes"):
		s.attributeGroup()
	case s.acceptWord("target"):
		s.target()
	case s.acceptWord("source_filename"):
		s.expect('=')
		s.stringLiteral()
	case s.acceptWord("module"):
		s.expectWord("asm")
		s.asm.WriteString(build.AsmLine(s.stringLiteral()))
	case s.acceptWord("deplibs"):
		s.expect('=')
		s.skipBracketed('[')
	case s.is("uselistorder") || s.is("uselistorder_bb"):
		s.skipUseListOrder()
	default:
		s.expected("a definition or a declaration")
	}
}

func isEntityWord(keyword string) bool {
	switch keyword {
	case "define", "declare", "attributes", "target", "source_filename", "module", "deplibs", "uselistorder", "uselistorder_bb":
		return true
	}
	return false
}

func (s *scanner) target() {
	set := s.file.module.SetTriple
	if s.acceptWord("datalayout") {
		set = s.file.module.SetLayout
	} else if !s.acceptWord("triple") {
		s.expected("'triple' or 'datalayout'")
	}
	s.expect('=')
	pos := s.pos()
	set(s.stringLiteral(), pos)
}

func (p *parser) skipBracketed(opener kind) {
	if p.kind != opener {
		p.expect(opener)
	}
	p.skipGroup()
}

// skipSummary steps over "^0 = module: (...)" or "^1 = flags: 8".
func (s *scanner) skipSummary() {
	s.next()
	s.expect('=')
	if !s.accept(label) {
		s.expected("the kind of summary")
	}
	if !s.accept(integer) {
		s.skipBracketed('(')
	}
}

// skipUseListOrder steps over a directive, which ends with a comma and indices in braces.
func (p *parser) skipUseListOrder() {
	for p.next(); ; {
		switch p.kind {
		case eof, '}':
			p.expected("the indices of a use-list order")
		case '(', '[', '{', '<':
			p.skipGroup()
		default:
			afterComma := p.kind == ','
			if p.next(); afterComma && p.kind == '{' {
				p.skipGroup()
				return
			}
		}
	}
}

// applyGroups gives functions the attributes of their groups. As in LLVM, a group that is not defined is empty.
func (s *scanner) applyGroups() {
	for _, use := range s.groupUses {
		group, symbol := s.file.groups.find(use.group), s.file.symbols.find(use.name)
		switch {
		case group == nil:
		case symbol.global == nil:
			symbol.attrs |= group.attrs
		default:
			s.check(int(symbol.pos)-1, build.AddFuncAttrs(symbol.global, group.attrs, group.align, group.properties))
		}
	}
}
