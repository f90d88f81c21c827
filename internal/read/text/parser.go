package text

import (
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// A parser reads any part of one file. Each goroutine has its own, and reuses its storage from body to body.
// It refuses bad input by panicking with a diagnostic.
type parser struct {
	lexer
	file    *file
	dialect Dialect
	depth   int
	skipped skippedWord

	typeState
	metadata metadata.Reader

	scratch   build.Body
	f         *ir.Body
	b         ir.Builder // at the end of the current block
	locals    locals
	tookComma bool         // the instruction has read the comma that leads to its metadata
	sites     [64]*ir.Site // recent ones, for calls that are alike to share

	// Stacks for the parts of whatever is being read.
	values []ir.Value
	types  []ir.Type
	blocks []ir.Block
	params []ir.Param
	path   []uint64

	metadataArgs []int          // offsets of those arguments of a call that are metadata
	lastCallee   intrinsic.ID   // of the current instruction
	lastLocation *metadata.Node // likewise

	expressions map[string]*metadata.Node // by their text
}

// skippedWord is the last word that was taken for an attribute without meaning.
type skippedWord struct {
	text             string
	start, nextStart int
}

func newParser(file *file) *parser {
	p := &parser{file: file, lexer: lexer{src: file.Source.Text, source: file.Source}}
	p.metadata = metadata.Reader{Source: file.Source, Debug: file.Debug, Load: p.loadNode}
	return p
}

// expected refuses the current token. If it follows a word that only passed for an attribute, that is the likelier fault.
func (p *parser) expected(what string) {
	switch {
	case p.skipped.nextStart == p.start && p.skipped.text != "" && !isAttribute(p.skipped.text):
		p.failAt(p.skipped.start, "expected %s, found '%s'", what, p.spelling(p.skipped.start))
	case p.kind == eof:
		p.fail("expected %s, found the end of the file", what)
	}
	p.fail("expected %s, found '%s'", what, p.spelling(p.start))
}

func (p *parser) accept(k kind) bool {
	if p.kind != k {
		return false
	}
	p.next()
	return true
}

// expect takes a punctuation mark.
func (p *parser) expect(mark kind) {
	if p.kind != mark {
		p.expected("'" + string(rune(mark)) + "'")
	}
	p.next()
}

func (p *parser) is(keyword string) bool { return p.kind == word && p.text == keyword }

func (p *parser) acceptWord(keyword string) bool {
	if !p.is(keyword) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expectWord(keyword string) {
	if !p.acceptWord(keyword) {
		p.expected("'" + keyword + "'")
	}
}

// more steps through a list: it takes the closing mark and returns false, or else the comma ahead of all items
// but the first.
func (p *parser) more(closer kind, first bool) bool {
	switch {
	case p.kind == closer:
		p.next()
		return false
	case first:
	case p.kind == ',':
		p.next()
	default:
		p.expected("',' or '" + string(rune(closer)) + "'")
	}
	return true
}

func (p *parser) stringLiteral() string {
	if p.kind != quoted {
		p.expected("a string")
	}
	s := unescape(p.text)
	p.next()
	return s
}

// descend counts a level of nesting. The caller takes it off p.depth again.
func (p *parser) descend() {
	if p.depth++; p.depth > limit.Nesting {
		p.fail("%v", build.TooDeep())
	}
}

// check refuses the input at an offset if err is not nil.
func (p *parser) check(start int, err error) {
	if err != nil {
		p.failAt(start, "%v", err)
	}
}
