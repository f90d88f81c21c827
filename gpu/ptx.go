package gpu

import (
	"strconv"
	"strings"
	"text/scanner"
	"unicode"
)

// A parameter is what a kernel's declaration says of one argument.
type parameter struct {
	kind kind
	size int
}

func (p parameter) String() string {
	bits := strconv.Itoa(8 * p.size)
	switch p.kind {
	case integerKind:
		return "i" + bits
	case floatKind:
		return "f" + bits
	case pointerKind:
		return "pointer"
	case localKind:
		return "local-memory"
	case opaqueKind:
		return "texture-or-sampler"
	}
	return strconv.Itoa(p.size) + "-byte"
}

// parseEntries returns the parameters of each kernel in PTX that a driver has accepted.
func parseEntries(ptx string) map[string][]parameter {
	var s scanner.Scanner
	s.Init(strings.NewReader(ptx))
	s.Mode = scanner.ScanIdents | scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	s.Error = func(*scanner.Scanner, string) {} // PTX's strings are not quite Go's
	s.IsIdentRune = func(r rune, i int) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' || i == 0 && (r == '.' || r == '%')
	}
	next := func() string {
		s.Scan()
		return s.TokenText() // empty at the end
	}

	entries := map[string][]parameter{}
	for word := next(); word != ""; word = next() {
		if word != ".entry" {
			continue
		}
		name := next()
		entries[name] = nil
		if next() == "(" {
			entries[name] = parseParameters(next)
		}
	}
	return entries
}

// parseParameters reads a list such as ".param .u64 .ptr .global .align 4 a, .param .align 8 .b8 b[24] )".
func parseParameters(next func() string) []parameter {
	var params []parameter
	var p parameter
	for {
		switch word := next(); word {
		case ",", ")", "":
			if p != (parameter{}) {
				params = append(params, p)
			}
			if p = (parameter{}); word != "," {
				return params
			}
		case ".ptr":
			p.kind = pointerKind
		case ".shared":
			p.kind = localKind
		case ".texref", ".surfref", ".samplerref":
			p.kind = opaqueKind
		case "[":
			length, _ := strconv.ParseInt(next(), 0, 0)
			p.kind, p.size = bitsKind, p.size*int(length)
		default:
			if scalar, ok := parseType(word); ok {
				p = scalar
			}
		}
	}
}

// parseType reads a scalar type such as ".u32".
func parseType(word string) (parameter, bool) {
	if len(word) < 3 || word[0] != '.' {
		return parameter{}, false
	}
	bits, err := strconv.Atoi(word[2:])
	if err != nil {
		return parameter{}, false
	}
	switch p := (parameter{size: bits / 8}); word[1] {
	case 'u', 's':
		p.kind = integerKind
		return p, true
	case 'f':
		if bits > 16 { // Go has no half, so its bits are passed
			p.kind = floatKind
		}
		return p, true
	default:
		return p, word[1] == 'b'
	}
}
