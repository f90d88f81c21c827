package ptxsim

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A lexer has one token in view: a word, a directive, a number, a string or a mark. At the end it is empty.
type lexer struct {
	text       string
	token      string
	start, end int
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || isDigit(c) || c == '_' || c == '$' || c == '%'
}

// next returns the token in view, and moves to the following one.
func (l *lexer) next() string {
	previous := l.token
	l.skipBlanks()
	l.start = l.end
	switch rest := l.text[l.end:]; {
	case rest == "":
	case rest[0] == '"':
		l.end += strings.IndexByte(rest[1:], '"') + 2
	case rest[0] == '.' || isWordByte(rest[0]):
		l.end += wordLength(rest)
	default:
		l.end++
	}
	l.token = l.text[l.start:l.end]
	return previous
}

// wordLength measures the word that starts text. A directive ends at the next dot, and any other word goes on.
func wordLength(text string) int {
	n := 1
	for n < len(text) {
		switch c := text[n]; {
		case isWordByte(c), c == '.' && text[0] != '.':
			n++
		case c == ':' && strings.HasPrefix(text[n:], "::"):
			n += 2
		case (c == '-' || c == '+') && text[n-1] == 'e' && isDigit(text[0]) && strings.Contains(text[:n], "."):
			n++
		default:
			return n
		}
	}
	return n
}

func (l *lexer) skipBlanks() {
	for l.end < len(l.text) {
		switch rest := l.text[l.end:]; {
		case rest[0] <= ' ':
			l.end++
		case strings.HasPrefix(rest, "//"):
			l.skipPast("\n")
		case strings.HasPrefix(rest, "/*"):
			l.skipPast("*/")
		default:
			return
		}
	}
}

func (l *lexer) skipPast(mark string) {
	_, rest, _ := strings.Cut(l.text[l.end:], mark)
	l.end = len(l.text) - len(rest)
}

// skip drops the token in view, and the text up to and with mark.
func (l *lexer) skip(mark string) {
	if l.token != mark {
		l.skipPast(mark)
	}
	l.next()
}

func (l *lexer) accept(token string) bool {
	if l.token != token {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(token string) {
	if !l.accept(token) {
		failf("expected %q, found %q", token, l.token)
	}
}

// list reads items with commas between them, and then the closing mark.
func (l *lexer) list(closing string, item func()) {
	for more := l.token != closing; more; more = l.accept(",") {
		item()
	}
	l.expect(closing)
}

func (l *lexer) atNumber() bool { return l.token == "-" || l.token != "" && isDigit(l.token[0]) }

// A literal is an integer, or the bits of a float of the given format.
type literal struct {
	bits   uint64
	format *format
}

func (l *lexer) literal() literal {
	negative := l.accept("-")
	text := l.next()
	var n literal
	var err error
	switch prefix := strings.ToLower(text[:min(2, len(text))]); {
	case prefix == "0f":
		n.format = single
		n.bits, err = strconv.ParseUint(text[2:], 16, 32)
	case prefix == "0d":
		n.format = double
		n.bits, err = strconv.ParseUint(text[2:], 16, 64)
	case strings.Contains(text, "."):
		var x float64
		x, err = strconv.ParseFloat(text, 64)
		n = literal{math.Float64bits(x), double}
	default:
		n.bits, err = strconv.ParseUint(strings.TrimSuffix(text, "U"), 0, 64)
	}
	switch {
	case err != nil:
		failf("expected a number, found %q", text)
	case negative && n.format != nil:
		n.bits ^= n.format.sign()
	case negative:
		n.bits = -n.bits
	}
	return n
}

func (l *lexer) integer() int { return int(l.literal().bits) }

// displacement reads any terms such as +8 or -4.
func (l *lexer) displacement() (sum uint64) {
	for l.accept("+") || l.token == "-" {
		sum += l.literal().bits
	}
	return sum
}

// as returns the bits of n as an operand of type t.
func (n literal) as(t scalar) uint64 {
	switch {
	case t == pred:
		return truth(n.bits != 0)
	case n.format == nil && t.format != nil:
		failf("an integer stands for a float")
	case n.format != nil && t.format != nil && n.format != t.format:
		return t.format.round(exactly(n.format.decode(n.bits)), nearest)
	case n.format != nil && n.format.bits() != t.bits:
		failf("a float of %d bits stands for an operand of %d", n.format.bits(), t.bits)
	}
	return n.bits & t.mask()
}

// describe gives the number and the text of the line that has the offset.
func (m *Module) describe(offset int) string {
	before := m.text[:offset]
	line, _, _ := strings.Cut(m.text[strings.LastIndexByte(before, '\n')+1:], "\n")
	return fmt.Sprintf("line %d, `%s`", strings.Count(before, "\n")+1, strings.Join(strings.Fields(line), " "))
}
