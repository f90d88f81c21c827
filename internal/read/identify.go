package read

import (
	"errors"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// A lookalike is a kind of file that people hand to the compiler in place of IR.
type lookalike struct {
	what, hint string
	starts     []string // of the first line that is no comment
}

var lookalikes = [...]lookalike{
	{"PTX", "PTX is what ptxc writes; ptxas or the driver takes it from there", []string{".version", ".target"}},
	{"C or C++ source", "make IR of it first, as with clang -S -emit-llvm", []string{
		"#include", "#define", "#if", "#pragma", "__global__", "__device__", "__kernel", "kernel ", "extern ", "static ",
		"typedef ", "template", "struct ", "using ", "namespace ", "void ", "int ", "float ", "double ", "unsigned ", "const ",
	}},
	{"Rust source", "make IR of it first, as with rustc --emit=llvm-ir", []string{"#![", "#[", "fn ", "pub ", "use "}},
	{"MLIR", "make IR of it first, as with mlir-translate --mlir-to-llvmir", []string{
		"module {", "module attributes", "module @", "#loc", "func.func",
	}},
	{"an ELF file, such as a cubin or an object", "", []string{"\x7FELF"}},
	{"an archive", "", []string{"!<arch>", "PK\x03\x04", "\x1F\x8B"}},
	{"SPIR-V", "", []string{"\x03\x02\x23\x07"}},
}

// notIR returns an error that says what a text is, if it is empty, or if reading it failed and it is something else.
func notIR(source *ir.Source, failure error) error {
	if source.Text == "" {
		return diag.At(source, 0, "the input is empty")
	}
	if _, refused := errors.AsType[*diag.Diagnostic](failure); !refused {
		return nil
	}
	code := skipCComments(source.Text)
	pos := ir.Pos(len(source.Text) - len(code) + 1)
	for _, kind := range lookalikes {
		for _, start := range kind.starts {
			if strings.HasPrefix(code, start) {
				return diag.At(source, pos, "this is %s, not LLVM IR", kind.what).WithHint("%s", kind.hint)
			}
		}
	}
	const sample = 64
	if strings.Contains(code[:min(len(code), sample)], "\x00") {
		return diag.At(source, 0, "this is a binary file, not LLVM IR or bitcode")
	}
	return nil
}

func skipCComments(text string) string {
	for {
		switch text = strings.TrimLeft(text, " \t\r\n"); {
		case strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text, "*/")
		default:
			return text
		}
	}
}
