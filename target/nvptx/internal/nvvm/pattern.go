package nvvm

import "strings"

const maxGroups = 10 // each has a digit

// mayMatch is a quick test that rules out most patterns.
func mayMatch(pattern, name string) bool {
	return pattern[0] == '{' || name != "" && pattern[0] == name[0]
}

// match calls found for each way in which name fits pattern, with the values of the pattern's groups.
//
// A group {a|b=c|} stands for one of its choices. The value of a choice is what follows "=", or else its own text.
// A pattern may end with a group <a|b=c>, which makes the intrinsic overloaded. As in LLVM, the type suffixes in the
// name then count for nothing: every choice fits, and the type of the call decides among them. Its value is followed
// by a further one, the choice's own text.
func match(pattern, name string, groups []string, found func(groups []string)) {
	i := 0
	for i < len(pattern) && i < len(name) && pattern[i] == name[i] && pattern[i] != '{' && pattern[i] != '<' {
		i++
	}
	pattern, name = pattern[i:], name[i:]
	switch {
	case pattern == "":
		if name == "" {
			found(groups)
		}
	case pattern[0] == '{':
		choices, rest, _ := strings.Cut(pattern[1:], "}")
		for choice := range strings.SplitSeq(choices, "|") {
			text, value := splitChoice(choice)
			if tail, ok := strings.CutPrefix(name, text); ok {
				match(rest, tail, append(groups, value), found)
			}
		}
	case pattern[0] == '<' && isMangling(name):
		for choice := range strings.SplitSeq(pattern[1:len(pattern)-1], "|") {
			text, value := splitChoice(choice)
			found(append(groups, value, text))
		}
	}
}

func splitChoice(choice string) (text, value string) {
	text, value, renamed := strings.Cut(choice, "=")
	if !renamed {
		value = text
	}
	return text, value
}

// isMangling reports whether s is a list of suffixes that spell types, such as ".i32.p0".
func isMangling(s string) bool {
	if s == "" {
		return true
	}
	if s[0] != '.' {
		return false
	}
	for suffix := range strings.SplitSeq(s[1:], ".") {
		if _, ok := parseType(suffix); !ok {
			return false
		}
	}
	return true
}

// substitute replaces each #N in text with the value of group N.
func substitute(text string, groups []string) string {
	if !strings.Contains(text, "#") {
		return text
	}
	var out strings.Builder
	out.Grow(2 * len(text))
	for {
		before, after, more := strings.Cut(text, "#")
		out.WriteString(before)
		if !more {
			return out.String()
		}
		out.WriteString(groups[after[0]-'0'])
		text = after[1:]
	}
}
