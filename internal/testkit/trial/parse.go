package trial

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	token  = regexp.MustCompile(`<<<|>>>|->|[(){}<>\[\],=]|[^\s(){}<>\[\],=]+`)
	marker = regexp.MustCompile(`(?m)(?:^|[^\w-])RUN: *((?:.*\\\n)*.*)`)
	joint  = regexp.MustCompile(`\\\n[\s;]*`)
)

// Lines returns what follows each "RUN:" in text. A line that ends with a backslash goes on in the next.
func Lines(text string) (lines []string) {
	for _, match := range marker.FindAllStringSubmatch(text, -1) {
		lines = append(lines, joint.ReplaceAllString(match[1], " "))
	}
	return lines
}

// A parser keeps its first error, and then finds no more tokens.
type parser struct {
	tokens []string
	err    error
}

// Parse reads the line of a trial.
func Parse(line string) (*Trial, error) {
	p := &parser{tokens: token.FindAllString(line, -1)}
	t := &Trial{Name: p.next()}
	if p.accept("<<<") {
		t.Config.Grid = p.extents()
		p.expect(",")
		if t.Config.Block = p.extents(); p.accept(",") {
			t.Config.Shared = p.count(p.next())
		}
		p.expect(">>>")
	}
	p.expect("(")
	p.list(")", func() { t.args = append(t.args, p.argument()) })
	if p.accept("=") {
		t.result = new(p.value())
	}
	if len(p.tokens) > 0 {
		p.fail(fmt.Errorf("%q follows the end", p.tokens[0]))
	}
	if t.result == nil && !slices.ContainsFunc(t.args, func(a argument) bool { return a.after != nil }) {
		p.fail(errors.New("it states no result and no buffer"))
	}
	return t, p.err
}

func (p *parser) fail(err error) {
	if err != nil {
		p.err, p.tokens = cmp.Or(p.err, err), nil
	}
}

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		p.fail(errors.New("the line ends early"))
		return "?"
	}
	first := p.tokens[0]
	p.tokens = p.tokens[1:]
	return first
}

func (p *parser) sees(i int, token string) bool { return i < len(p.tokens) && p.tokens[i] == token }

func (p *parser) accept(token string) bool { return p.sees(0, token) && p.next() != "" }

func (p *parser) expect(token string) {
	if found := p.next(); found != token {
		p.fail(fmt.Errorf("expected %q, found %q", token, found))
	}
}

func (p *parser) list(closing string, item func()) {
	for more := !p.sees(0, closing); more; more = p.accept(",") {
		item()
	}
	p.expect(closing)
}

func (p *parser) count(text string) int {
	n, err := strconv.Atoi(text)
	p.fail(err)
	return n
}

// extents reads such as 4 or 4x2.
func (p *parser) extents() (extents [3]int) {
	for i, text := range strings.SplitN(p.next(), "x", len(extents)) {
		extents[i] = p.count(text)
	}
	return extents
}

func (p *parser) element() element {
	e, err := parseElement(p.next())
	p.fail(err)
	return e
}

func (p *parser) argument() argument {
	if !p.sees(1, "[") {
		return argument{data: p.value()}
	}
	e := p.element()
	p.next()
	before := p.numbers(e)
	after := before
	if p.accept("->") {
		after = p.numbers(e)
	}
	p.expect("]")
	if before.bytes == nil {
		before.bytes = slices.Repeat([]byte{unset}, len(after.bytes))
	}
	if len(before.bytes) != len(after.bytes) || len(after.bytes) == 0 {
		p.fail(fmt.Errorf("a buffer has %d bytes before and %d after", len(before.bytes), len(after.bytes)))
	}
	return argument{before, &after}
}

// value reads a number, a vector or a struct.
func (p *parser) value() (d data) {
	if d.align = 1; p.accept("{") {
		p.list("}", func() { d.appendData(p.value()) })
		d.pad(d.align)
		return d
	}
	e := p.element()
	if !p.accept("<") {
		p.fail(d.appendNumber(e, p.next()))
		return d
	}
	d = p.numbers(e)
	p.expect(">")
	d.pad(element{bits: 8 * len(d.bytes)}.size())
	return d
}

// numbers reads words such as 7, 7*3 for three sevens, and 0..3 for four numbers.
func (p *parser) numbers(e element) (d data) {
	for p.err == nil && !p.sees(0, "]") && !p.sees(0, "->") && !p.sees(0, ">") {
		text, times, repeats := strings.Cut(p.next(), "*")
		words := []string{text}
		if first, last, isRange := strings.Cut(text, ".."); isRange {
			from, to := p.count(first), p.count(last)
			for words = []string{first}; from != to; words = append(words, strconv.Itoa(from)) {
				from += cmp.Compare(to, from)
			}
		}
		if repeats {
			words = slices.Repeat(words, max(p.count(times), 0))
		}
		for _, word := range words {
			p.fail(d.appendNumber(e, word))
		}
	}
	return d
}
