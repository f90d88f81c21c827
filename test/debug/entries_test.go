package debug

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/filecheck"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

// outline spells the entries, one on a line, with the children of each in braces. It leaves out addresses.
func (tr *tree) outline(out *strings.Builder, n *node) {
	fmt.Fprintf(out, "%v %q", n.Tag, tr.name(n))
	for _, field := range n.Field {
		switch field.Attr {
		case dwarf.AttrName, dwarf.AttrAbstractOrigin, dwarf.AttrLowpc, dwarf.AttrHighpc, dwarf.AttrStmtList,
			dwarf.AttrDeclFile, dwarf.AttrDeclLine, dwarf.AttrCallFile, dwarf.AttrFrameBase, dwarf.AttrPrototyped:
		case dwarf.AttrLocation:
			if out.WriteString(" located"); attr[[]byte](n, field.Attr) == nil {
				out.WriteString(" by list")
			}
		default:
			if target, isReference := field.Val.(dwarf.Offset); isReference {
				field.Val = tr.spell(tr.byOffset[target])
			}
			fmt.Fprintf(out, " %v=%v", field.Attr, field.Val)
		}
	}
	if n.Children {
		out.WriteString(" {\n")
		for _, child := range n.children {
			tr.outline(out, child)
		}
		out.WriteString("}")
	}
	out.WriteString("\n")
}

// spell returns the name of an entry, or else its tag and its type.
func (tr *tree) spell(n *node) string {
	if n == nil {
		return "void"
	}
	if name := tr.name(n); name != "" {
		return name
	}
	return fmt.Sprintf("%v(%s)", n.Tag, tr.spell(tr.byOffset[attr[dwarf.Offset](n, dwarf.AttrType)]))
}

func (tr *tree) check(t *testing.T, checks []byte) {
	t.Helper()
	var out strings.Builder
	for _, n := range tr.all {
		if n.Tag == dwarf.TagCompileUnit {
			tr.outline(&out, n)
		}
	}
	if err := filecheck.Check(string(checks), out.String(), "CHECK"); err != nil {
		t.Errorf("%v\n%s", err, &out)
	}
}

// checkEntries matches check lines against the DWARF in some PTX, and against what ptxas makes of it.
func checkEntries(t *testing.T, ptx, checks []byte) {
	readTree(must(ptxsim.Load(ptx)).Section).check(t, checks)
	t.Run("ptxas", func(t *testing.T) {
		source, object := filepath.Join(t.TempDir(), "in.ptx"), filepath.Join(t.TempDir(), "out.cubin")
		if err := os.WriteFile(source, ptx, 0o666); err != nil {
			t.Fatal(err)
		}
		testtool.Run(t, nil, "ptxas", "-g", "-c", "-arch=sm_75", source, "-o", object)
		cubin := must(elf.Open(object))
		defer cubin.Close()
		readTree(func(name string) []byte { return must(cubin.Section(name).Data()) }).check(t, checks)
	})
}

var unoptimised = ptxc.Options{Level: ptxc.O0, Debug: true}

// TestCases links the files of each archive at -O0. The check lines with the prefix PTX are for the warnings and the PTX.
func TestCases(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.txtar")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive := must(txtar.ParseFile(path))
			var inputs []ptxc.Input
			for _, file := range archive.Files {
				inputs = append(inputs, ptxc.Source(file.Name, file.Data))
			}
			result := must(ptxc.Compile(t.Context(), unoptimised, inputs...))
			checkEntries(t, result.Code, archive.Comment)
			printed := fmt.Sprintf("%v\n%s", result.Warnings, result.Code)
			if err := filecheck.Check(string(archive.Comment), printed, "PTX"); err != nil {
				t.Errorf("%v\n%s", err, printed)
			}
		})
	}
}

func TestTypes(t *testing.T) {
	text := must(os.ReadFile("testdata/types.cu.ll"))
	ptx := compile(t, unoptimised, text)
	checkEntries(t, ptx, must(os.ReadFile("testdata/types.txt")))
	t.Run("bitcode", func(t *testing.T) {
		if got := compile(t, unoptimised, testtool.Run(t, text, "llvm-as-22")); string(got) != string(ptx) {
			t.Error("bitcode gives other PTX than text")
		}
	})
}
