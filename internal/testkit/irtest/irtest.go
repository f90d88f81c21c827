// Package irtest lets tests spell modules as text.
package irtest

import (
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/ir"
)

// Parse reads text, which must be valid, as the file in.ll.
func Parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	return ParseFile(t, "in.ll", text)
}

// ParseFile is like Parse, for a file with the given name.
func ParseFile(t testing.TB, name, text string) *ir.Module {
	t.Helper()
	m, err := read.Module(name, []byte(text), read.Options{Reader: read.Native})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Print returns the text of m.
func Print(t testing.TB, m *ir.Module) string {
	t.Helper()
	var text strings.Builder
	if err := ir.Print(&text, m); err != nil {
		t.Fatal(err)
	}
	return text.String()
}
