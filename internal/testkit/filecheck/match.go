package filecheck

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Check returns an error unless text satisfies the check lines of script that have one of the prefixes.
// Each prefix must have at least one line.
func Check(script, text string, prefixes ...string) error {
	checks, err := parse(script, prefixes)
	if err != nil {
		return err
	}
	m := &matcher{text: squeeze(text), variables: map[string]string{}}
	for len(checks) > 0 {
		// A label bounds the checks before it, so it is found first.
		n := slices.IndexFunc(checks, func(c check) bool { return c.directive == label })
		if n < 0 {
			return m.matchSection(checks, len(m.text))
		}
		found, err := m.expect(checks[n], span{m.at, len(m.text)})
		if err == nil {
			err = m.matchSection(checks[:n], found.start)
		}
		if err != nil {
			return err
		}
		m.at, checks = found.end, checks[n+1:]
	}
	return nil
}

// A span is a stretch of the text.
type span struct{ start, end int }

// A matcher walks through a text.
type matcher struct {
	text      string
	at        int // where the last match ended
	variables map[string]string
}

// matchSection matches checks, none of them a label, against the text from m.at to end.
func (m *matcher) matchSection(checks []check, end int) error {
	var forbidden []check
	for len(checks) > 0 {
		if checks[0].directive == not {
			forbidden, checks = append(forbidden, checks[0]), checks[1:]
			continue
		}
		n := 1
		for checks[0].directive == dag && n < len(checks) && checks[n].directive == dag {
			n++
		}
		found, err := m.matchGroup(checks[:n], end)
		if err == nil {
			err = m.forbid(forbidden, span{m.at, found.start})
		}
		if err != nil {
			return err
		}
		m.at, forbidden, checks = found.end, nil, checks[n:]
	}
	return m.forbid(forbidden, span{m.at, end})
}

// matchGroup matches checks in any order and without overlap, and returns the span that they cover.
func (m *matcher) matchGroup(group []check, end int) (span, error) {
	var taken []span
	all := span{end, m.at}
	for _, c := range group {
		found, err := m.expect(c, span{m.at, end}, taken...)
		if err != nil {
			return span{}, err
		}
		switch lines := strings.Count(m.text[m.at:found.start], "\n"); {
		case c.directive == next && lines != 1:
			return span{}, m.failure(c, "is not on the next line, but at", found.start)
		case c.directive == same && lines != 0:
			return span{}, m.failure(c, "is not on the same line, but at", found.start)
		}
		taken = append(taken, found)
		all = span{min(all.start, found.start), max(all.end, found.end)}
	}
	return all, nil
}

func (m *matcher) forbid(checks []check, within span) error {
	for _, c := range checks {
		found, _, err := m.find(c, within, nil)
		if err != nil {
			return err
		}
		if found != nil {
			return m.failure(c, "is found at", found.start)
		}
	}
	return nil
}

// expect finds c, and sets the variables that it defines.
func (m *matcher) expect(c check, within span, taken ...span) (span, error) {
	found, defined, err := m.find(c, within, taken)
	if err != nil {
		return span{}, err
	}
	if found == nil {
		return span{}, m.failure(c, "is not found from", within.start)
	}
	maps.Copy(m.variables, defined)
	return *found, nil
}

// find returns the first match of c that overlaps nothing taken, or nil, and the variables that it defines.
func (m *matcher) find(c check, within span, taken []span) (*span, map[string]string, error) {
	re, err := m.compile(c)
	if err != nil {
		return nil, nil, err
	}
	for from := within.start; from <= within.end; {
		text := m.text[from:within.end]
		groups := re.FindStringSubmatchIndex(text)
		if groups == nil {
			break
		}
		found := span{from + groups[0], from + groups[1]}
		if i := slices.IndexFunc(taken, func(s span) bool { return s.start < found.end && found.start < s.end }); i >= 0 {
			from = taken[i].end
		} else if defined, ok := definitions(re, text, groups); ok {
			return &found, defined, nil
		} else {
			from = found.start + 1
		}
	}
	return nil, nil, nil
}

// compile turns c into one regular expression. Those have no back references, so a use of a variable that c itself
// defines repeats the definition, and the two are compared after the match.
func (m *matcher) compile(c check) (*regexp.Regexp, error) {
	expression, local := "(?m)", map[string]string{}
	for _, p := range c.pieces {
		if p.name != "" && p.regexp != "" {
			local[p.name] = p.regexp
		}
		switch value, known := m.variables[p.name]; {
		case p.name == "":
			expression += "(?:" + p.regexp + ")"
		case local[p.name] != "":
			expression += "(?P<" + p.name + ">" + local[p.name] + ")"
		case known:
			expression += regexp.QuoteMeta(value)
		default:
			return nil, fmt.Errorf("line %d: %s: %s is not defined", c.line, c.text, p.name)
		}
	}
	return regexp.Compile(expression)
}

// definitions returns what the named groups of a match hold, if those of one name agree.
func definitions(re *regexp.Regexp, text string, groups []int) (map[string]string, bool) {
	defined := map[string]string{}
	for i, name := range re.SubexpNames() {
		if name == "" || groups[2*i] < 0 {
			continue
		}
		value := text[groups[2*i]:groups[2*i+1]]
		if earlier, ok := defined[name]; ok && earlier != value {
			return nil, false
		}
		defined[name] = value
	}
	return defined, true
}

func (m *matcher) failure(c check, what string, at int) error {
	start := strings.LastIndexByte(m.text[:at], '\n') + 1
	line, _, _ := strings.Cut(m.text[start:], "\n")
	message := fmt.Sprintf("line %d: %s\n%s line %d of the text: %s", c.line, c.text, what, strings.Count(m.text[:at], "\n")+1, line)
	for _, p := range c.pieces {
		if value, ok := m.variables[p.name]; ok && p.regexp == "" {
			message += fmt.Sprintf("\nwith %s = %s", p.name, value)
		}
	}
	return errors.New(message)
}
