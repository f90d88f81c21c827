package text

import (
	"strings"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
)

// skipGroup steps over the bracket that is the current token and all up to its partner, without making tokens.
func (l *lexer) skipGroup() {
	src, depth := l.src, 0
	for i := l.start; i < len(src); i++ {
		if isNameByte(src[i]) {
			continue
		}
		switch src[i] {
		case '(', '[', '{', '<':
			if depth++; depth > 2*limit.Nesting { // a packed struct opens with two
				l.failAt(i, "%v", build.TooDeep())
			}
		case ')', ']', '}', '>':
			if depth--; depth == 0 {
				l.seek(i + 1)
				return
			}
		case '"', ';', '/':
			i = l.inertEnd(i) - 1
		}
	}
	l.fail("this %q is never closed", src[l.start])
}

// inertEnd returns the offset after the string or comment that starts at i, or i+1 if none does.
func (l *lexer) inertEnd(i int) int {
	switch c := l.src[i]; {
	case c == '"':
		return l.stringEnd(i)
	case c == ';':
		return lineEnd(l.src, i)
	case c == '/' && l.byteAt(i+1) == '*':
		return l.commentEnd(i)
	}
	return i + 1
}

// landmarks are the only bytes that bear on where a function ends, apart from the semicolon of a comment. They are
// rare, so searching for each with vector instructions is many times faster than looking at every byte.
const landmarks = `{}"/`

// A bodySkipper finds the ends of function bodies, which it must be given in the order of the text.
type bodySkipper struct {
	next [len(landmarks)]int // where each landmark was last found, or the end of the text
}

// skip steps over the body that the current token opens, and returns the offset after it, or -1 if it is not closed.
func (s *bodySkipper) skip(l *lexer) int {
	for from, depth := l.end, 1; ; {
		at := s.nearest(l.src, from)
		if at == len(l.src) {
			return -1
		}
		switch {
		case inComment(l.src[from:at]):
			from = lineEnd(l.src, at)
			continue
		case l.src[at] == '{':
			depth++
		case l.src[at] == '}':
			depth--
		}
		if from = l.inertEnd(at); depth == 0 {
			l.seek(from)
			return from
		}
	}
}

func (s *bodySkipper) nearest(src string, from int) int {
	nearest := len(src)
	for i := range s.next {
		if s.next[i] < from {
			s.next[i] = len(src)
			if n := strings.IndexByte(src[from:], landmarks[i]); n >= 0 {
				s.next[i] = from + n
			}
		}
		nearest = min(nearest, s.next[i])
	}
	return nearest
}

// inComment reports whether text, which holds no landmark, ends within a comment.
func inComment(text string) bool {
	for i := len(text) - 1; i >= 0 && text[i] != '\n' && text[i] != '\r'; i-- {
		if text[i] == ';' {
			return true
		}
	}
	return false
}
