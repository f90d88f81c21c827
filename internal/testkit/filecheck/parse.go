// Package filecheck matches text against check lines in the style of LLVM's FileCheck. docs/contributing/testing.md has the rules.
package filecheck

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A directive is what follows the prefix on a check line.
type directive string

const (
	plain directive = ""
	next  directive = "-NEXT"
	same  directive = "-SAME"
	not   directive = "-NOT"
	dag   directive = "-DAG"
	label directive = "-LABEL"
)

// A check is one check line.
type check struct {
	directive directive
	pieces    []piece
	line      int
	text      string
}

// A piece is part of a pattern: a regular expression, which defines a variable if it has a name, or else a use of
// the named variable.
type piece struct {
	regexp string
	name   string
}

// parse returns the check lines of script that have one of the prefixes.
func parse(script string, prefixes []string) ([]check, error) {
	quoted := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		quoted[i] = regexp.QuoteMeta(prefix)
	}
	marker := regexp.MustCompile(`(?:^|[^\w-])((` + strings.Join(quoted, "|") + `)(-[\w-]+)?:(.*))`)

	var checks []check
	unused := slices.Clone(prefixes)
	for i, line := range strings.Split(script, "\n") {
		m := marker.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		c := check{line: i + 1, text: strings.TrimSpace(m[1])}
		count, err := c.parse(m[3], m[4], len(checks) == 0)
		if err != nil {
			return nil, fmt.Errorf("line %d: %s: %w", c.line, c.text, err)
		}
		checks = append(checks, slices.Repeat([]check{c}, count)...)
		unused = slices.DeleteFunc(unused, func(prefix string) bool { return prefix == m[2] })
	}
	if len(unused) > 0 {
		return nil, fmt.Errorf("no check line has the prefix %s", unused[0])
	}
	return checks, nil
}

// parse fills in c, and returns how many times it must match.
func (c *check) parse(suffix, pattern string, first bool) (count int, err error) {
	c.directive, count = directive(suffix), 1
	if number, ok := strings.CutPrefix(suffix, "-COUNT-"); ok {
		if count, err = strconv.Atoi(number); err != nil || count < 1 {
			return 0, errors.New("the count must be a positive number")
		}
		c.directive = plain
	}
	pattern = squeeze(strings.TrimSpace(pattern))
	switch {
	case !slices.Contains([]directive{plain, next, same, not, dag, label}, c.directive):
		return 0, errors.New("unknown directive")
	case first && (c.directive == next || c.directive == same):
		return 0, errors.New("no check comes before it")
	case pattern == "":
		return 0, errors.New("the pattern is empty")
	}
	c.pieces, err = parsePattern(pattern)
	if c.directive == label && slices.ContainsFunc(c.pieces, func(p piece) bool { return p.name != "" }) {
		return 0, errors.New("a label cannot have variables")
	}
	return count, err
}

var (
	blanks = regexp.MustCompile(`[ \t]+`)
	// Where three brackets meet, the first is PTX's own.
	opening  = regexp.MustCompile(`\{\{[^{]|\[\[[^\[]`)
	variable = regexp.MustCompile(`^(\w+)(?::(.+))?$`)
)

// squeeze makes each run of blanks one space.
func squeeze(text string) string { return blanks.ReplaceAllString(text, " ") }

func parsePattern(pattern string) ([]piece, error) {
	var pieces []piece
	for {
		at := opening.FindStringIndex(pattern)
		if at == nil {
			return append(pieces, piece{regexp: regexp.QuoteMeta(pattern)}), nil
		}
		open := pattern[at[0]]
		inside, rest, ok := cutBracketed(pattern[at[0]+2:], open)
		if !ok {
			return nil, fmt.Errorf("%c%c is not closed", open, open)
		}
		p := piece{regexp: inside}
		if open == '[' {
			m := variable.FindStringSubmatch(inside)
			if m == nil {
				return nil, fmt.Errorf("[[%s]] is not a variable", inside)
			}
			p = piece{name: m[1], regexp: m[2]}
		}
		if _, err := regexp.Compile(p.regexp); err != nil {
			return nil, err
		}
		pieces = append(pieces, piece{regexp: regexp.QuoteMeta(pattern[:at[0]])}, p)
		pattern = rest
	}
}

// cutBracketed splits text at the doubled bracket that closes a doubled open.
func cutBracketed(text string, open byte) (inside, rest string, ok bool) {
	closing := byte('}')
	if open == '[' {
		closing = ']'
	}
	for i, depth := 0, 0; i+1 < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == open:
			depth++
		case c == closing && depth > 0:
			depth--
		case c == closing && text[i+1] == closing:
			return text[:i], text[i+2:], true
		}
	}
	return "", "", false
}
