package upgrade

import (
	"strings"

	"github.com/ptxc/ptxc/internal/ascii"
)

// baseName cuts off the suffixes that spell the types of an overloaded intrinsic.
func baseName(name string) string {
	for i := range len(name) {
		if name[i] == '.' && startsWithType(name[i+1:]) {
			return name[:i]
		}
	}
	return name
}

func startsWithType(s string) bool {
	if len(s) < 2 {
		return false
	}
	switch s[0] {
	case 'i', 'f', 'p', 'v', 'a':
		return ascii.IsDigit(s[1])
	case 'b':
		return strings.HasPrefix(s, "bf16")
	case 's':
		return strings.HasPrefix(s, "s_") || strings.HasPrefix(s, "sl_")
	}
	return false
}

// opaqueName drops what typed pointers point to from the suffixes of name: p1f32 becomes p1, and v4p0i8 v4p0.
func opaqueName(name string) string {
	for i := 0; i < len(name); i++ {
		if name[i] != '.' {
			continue
		}
		start := i + 1 + pointerLen(name[i+1:])
		if start == i+1 || start == len(name) || name[start] == '.' {
			continue
		}
		name = name[:start] + name[start+pointeeLen(name[start:]):]
	}
	return name
}

// pointerLen returns the length of the "p3" or "v4p3" with which s starts, or 0.
func pointerLen(s string) int {
	lanes := numberedLen(s, 'v')
	if n := numberedLen(s[lanes:], 'p'); n > 0 {
		return lanes + n
	}
	return 0
}

func numberedLen(s string, letter byte) int {
	if len(s) < 2 || s[0] != letter || !ascii.IsDigit(s[1]) {
		return 0
	}
	n := 2
	for n < len(s) && ascii.IsDigit(s[n]) {
		n++
	}
	return n
}

// pointeeLen measures the pointee with which s starts. The name of a struct may hold dots, so it runs to the next type.
func pointeeLen(s string) int {
	first, _, _ := strings.Cut(s, ".")
	if strings.Contains(first, "s_") {
		return len(baseName(s))
	}
	return len(first)
}
