package text

import (
	"strings"

	"github.com/ptxc/ptxc/internal/ascii"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// qualifiers are the words that lead the declaration of any global.
type qualifiers struct {
	linkage  ir.Linkage
	external bool // the linkage is spelled out and says that the definition is elsewhere
	attrs    ir.Attr
	space    ir.Space
}

func (s *scanner) qualifiers() (q qualifiers) {
	for s.kind == word {
		switch s.text {
		case "dso_local", "dso_preemptable", "default", "hidden", "protected", "dllimport", "dllexport", "local_unnamed_addr":
		case "unnamed_addr":
			q.attrs |= ir.UnnamedAddr
		case "externally_initialized":
			q.attrs |= ir.ExternallyInitialized
		case "thread_local":
			q.attrs |= ir.ThreadLocal | s.plainAttr()
			continue
		case "addrspace":
			q.space = s.space()
			continue
		default:
			linkage, ok := build.Linkage(s.text)
			if !ok {
				return q
			}
			q.linkage, q.external = linkage, linkage == ir.External || linkage == ir.ExternWeak
		}
		s.next()
	}
	return q
}

// claim enters a global name.
func (s *scanner) claim(name token) *symbol {
	if name.text == "" {
		s.failAt(name.start, "a global needs a name or a number")
	}
	symbol := s.file.symbols.enter(name.text)
	if symbol.pos != 0 {
		s.failAt(name.start, "redefinition of %s", s.spelling(name.start))
	}
	symbol.pos = name.pos()
	return symbol
}

func (s *scanner) declare(kind ir.GlobalKind, name token, t ir.Type, q qualifiers) *ir.Global {
	symbol, spelled := s.claim(name), name.text
	if ascii.IsDigit(s.src[name.start+1]) {
		spelled = strings.TrimPrefix(spelled, "@")
	}
	g := s.file.module.Add(kind, spelled, t, q.space)
	g.SetLinkage(q.linkage)
	g.SetAttrs(q.attrs)
	g.SetSource(s.source, name.pos())
	symbol.global = g
	return g
}

func (s *scanner) variableOrAlias() {
	name := s.token
	s.next()
	s.expect('=')
	q := s.qualifiers()
	var g *ir.Global
	switch {
	case s.acceptWord("global"):
		g = s.variable(name, q)
	case s.acceptWord("constant"):
		q.attrs |= ir.Constant
		g = s.variable(name, q)
	case s.acceptWord("alias"):
		g = s.alias(name, q)
	case s.is("ifunc"):
		s.fail("an ifunc needs a dynamic linker, which this target lacks")
	default:
		s.expected("'global', 'constant' or 'alias'")
	}
	for s.accept(',') {
		s.variableOption(g)
	}
	for s.kind == groupID || s.atFuncAttr(isEntityWord) { // as in LLVM, even an align here has no effect
		if !s.accept(groupID) {
			s.funcAttr(new(funcAttrs))
		}
	}
}

func (s *scanner) variable(name token, q qualifiers) *ir.Global {
	start := s.start
	t := s.typ()
	s.check(start, build.CheckVariable(t, !q.external))
	g := s.declare(ir.Variable, name, t, q)
	if !q.external {
		s.deferConstant(g, s.start)
	}
	return g
}

func (s *scanner) alias(name token, q qualifiers) *ir.Global {
	t := s.typ()
	s.expect(',')
	start := s.start
	pointer := s.aliaseeType()
	if !pointer.IsPointer() {
		s.failAt(start, "the target of an alias must be a pointer, not %s", pointer)
	}
	q.space = pointer.Space()
	g := s.declare(ir.Alias, name, t, q)
	s.deferConstant(g, s.start)
	return g
}

// aliaseeType reads the type of an alias's target. An expression has none in front, and must be looked into.
func (s *scanner) aliaseeType() ir.Type {
	if s.kind != word || isTypeWord(s.text) {
		return s.typ()
	}
	resume, isGEP := s.lexer, s.is("getelementptr")
	s.skipExpressionHead()
	s.expect('(')
	if s.typ(); isGEP {
		s.expect(',')
	} else {
		s.skipConstant()
		s.expectWord("to")
	}
	t := s.typ()
	s.lexer = resume
	return t
}

func (s *scanner) deferConstant(g *ir.Global, start int) {
	s.skipConstant()
	s.file.definitions = append(s.file.definitions, definition{global: g, start: start, end: s.start})
}

func (s *scanner) variableOption(g *ir.Global) {
	switch {
	case s.is("align"):
		g.SetAlign(s.alignAttr())
	case s.kind == metadataName:
		s.attachment(g)
	case s.kind == word: // section, partition, comdat, code_model, or a sanitiser's mark
		s.plainAttr()
		s.accept(quoted)
	default:
		s.expected("a property of a global")
	}
}

func (s *scanner) function() {
	defined := s.is("define")
	s.next()
	for s.accept(metadataName) {
		s.skipNode()
	}
	q := s.qualifiers()
	result, convention, _ := s.resultAttrs()
	resultStart := s.start
	resultType := s.typ()
	name := s.token
	if !s.accept(global) {
		s.expected("the name of a function")
	}
	firstParam := len(s.file.paramNames)
	t := s.signature(resultStart, resultType, defined)
	attrs := s.functionOptions(name.text, &q)
	if intrinsic.IsName(name.text) {
		if defined {
			s.failAt(name.start, "the intrinsic %s cannot be defined", s.spelling(name.start))
		}
		symbol := s.claim(name)
		symbol.attrs, symbol.row = attrs.attrs, intrinsic.Lookup(name.text)
		return
	}
	s.check(name.start, build.CheckFuncLinkage(q.linkage, defined))
	g := s.declare(ir.Function, name, t, q)
	g.SetResult(result)
	for i := len(s.params) - 1; i >= 0; i-- {
		if s.params[i] != (ir.Param{}) {
			g.SetParam(i, s.params[i])
		}
	}
	s.check(name.start, build.AddFuncAttrs(g, attrs.attrs|convention, attrs.align, attrs.properties))
	if defined {
		s.deferBody(g, firstParam)
	}
}

// signature reads the parameters. It leaves their attributes in s.params.
func (s *scanner) signature(start int, result ir.Type, defined bool) ir.Type {
	variadic := false
	s.types, s.params = s.types[:0], s.params[:0]
	s.expect('(')
	for s.more(')', len(s.types) == 0) {
		if variadic = s.accept(ellipsis); variadic {
			s.expect(')')
			break
		}
		t := s.typ()
		s.types = append(s.types, t)
		s.params = append(s.params, s.paramAttrs())
		nameStart := 0
		if s.kind == local || s.kind == localID {
			nameStart = s.start
			s.next()
		}
		if defined {
			s.file.paramNames = append(s.file.paramNames, uint32(nameStart))
		}
	}
	t, err := build.FuncType(s.file.Types, result, s.types, variadic)
	s.check(start, err)
	s.types = s.types[:0]
	return t
}

// functionOptions reads all that follows the parameters but for metadata and the body.
func (s *scanner) functionOptions(name string, q *qualifiers) (attrs funcAttrs) {
	for {
		switch {
		case s.kind == groupID:
			s.groupUses = append(s.groupUses, groupUse{name, s.num})
			s.next()
		case s.acceptWord("local_unnamed_addr"):
		case s.acceptWord("unnamed_addr"):
			q.attrs |= ir.UnnamedAddr
		case s.is("addrspace"):
			q.space = s.space()
		case s.acceptWord("section") || s.acceptWord("partition") || s.acceptWord("gc"):
			s.stringLiteral()
		case s.is("comdat"):
			s.plainAttr()
		case s.is("prefix") || s.is("prologue"):
			s.fail("%s data cannot be placed in PTX", s.text)
		case s.acceptWord("personality"):
			s.typ()
			s.skipConstant()
		case s.atFuncAttr(isEntityWord):
			s.funcAttr(&attrs)
		default:
			s.skipped = skippedWord{}
			return attrs
		}
	}
}

// attachment steps over metadata of a global, and notes where its !dbg is.
func (s *scanner) attachment(g *ir.Global) {
	isWanted := s.text == "dbg" && (g.Kind() == ir.Function || s.file.Debug != nil)
	if s.next(); isWanted {
		s.descriptions = append(s.descriptions, description{g, s.start})
	}
	s.skipNode()
}

func (s *scanner) deferBody(g *ir.Global, firstParam int) {
	for s.kind == metadataName {
		s.attachment(g)
	}
	if s.kind != '{' {
		s.expected("'{'")
	}
	start := s.start
	end := s.bodies.skip(&s.lexer)
	if end < 0 {
		s.fail("the body of @%s is never closed", g.Name())
	}
	s.file.definitions = append(s.file.definitions, definition{g, start, end, firstParam})
}
