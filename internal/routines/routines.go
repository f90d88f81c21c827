// Package routines holds, as LLVM IR, the operations that PTX lacks: wide division, fp128 arithmetic, frem and the
// elementary functions.
//
// Each file in the directory ll is a template that serves several types. It may begin with a line "; needs: ...",
// which lists all the other files that it calls into. These placeholders stand for the type and its constants:
//
//	$F, $I                        the float type, and the integer type of its width
//	$name                         a constant of the format, from layout.go or from the generated constants.go
//	${2^n}                        a power of two
//	${%q = polynomial name %x}    instructions that evaluate a polynomial of constants.go at %x
//
// A routine may be inlined into a function that fuses, flushes or divides approximately. So no fmul whose rounding
// matters feeds an fadd, a float fdiv is only ever a first guess, and no step that matters is subnormal.
package routines

//go:generate go run ./derive -o constants.go

import (
	"embed"
	"os"
	"strings"

	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/ir"
)

//go:embed ll
var files embed.FS

// A Library is one file of routines, for one type.
type Library struct {
	File string
	Type ir.Type
}

// Open returns the routines of l. Their bodies are read when they are loaded.
func (l Library) Open() (*ir.Module, error) {
	text, err := files.ReadFile("ll/" + l.File + ".ll")
	if err != nil {
		return nil, err
	}
	first, _, _ := strings.Cut(string(text), "\n")
	if needs, found := strings.CutPrefix(first, "; needs: "); found {
		for name := range strings.FieldsSeq(needs) {
			needed, err := files.ReadFile("ll/" + name + ".ll")
			if err != nil {
				return nil, err
			}
			text = append(text, needed...)
		}
	}
	expanded := os.Expand(string(text), func(placeholder string) string { return expand(placeholder, l.Type) })
	return read.Module("<"+l.File+" routines>", []byte(expanded), read.Options{Lazy: true})
}
