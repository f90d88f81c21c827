package debug

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/irsim"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/internal/testkit/randomir"
	"github.com/ptxc/ptxc/ir"
)

// A describer adds debug information to printed IR, line by line.
type describer struct {
	*rand.Rand
	text, metadata    strings.Builder
	nodes             int
	file, unit, scope string
	earlier           map[ir.Type]string // the latest variable of each type in the function
}

// node adds metadata, with a number beyond those that a program has.
func (d *describer) node(format string, args ...any) string {
	d.nodes++
	name := fmt.Sprint("!", 1_000_000+d.nodes)
	fmt.Fprintf(&d.metadata, "%s = %s\n", name, fmt.Sprintf(format, args...))
	return name
}

// variable returns one for a value of type t. One value in three goes to an earlier variable of its type, so that paths
// meet with different values.
func (d *describer) variable(t ir.Type) string {
	if d.earlier[t] == "" || d.IntN(3) > 0 {
		basic := d.node(`!DIBasicType(name: %q, size: %d, encoding: DW_ATE_unsigned)`, t, 8*irsim.NVPTX64().Size(t))
		d.earlier[t] = d.node(`!DILocalVariable(name: "v%d", scope: %s, type: %s)`, d.nodes, d.scope, basic)
	}
	return d.earlier[t]
}

// withVariables gives a program a line for each instruction, a variable for each value that is no pointer, and some stops.
func withVariables(t *testing.T, p randomir.Program) []byte {
	module := irtest.Parse(t, p.IR)
	var types []ir.Type // of the results, as they are printed
	for _, g := range module.Globals() {
		if f := g.Body(); g.Kind() == ir.Function && f != nil {
			for v := range f.AllInstrs() {
				if f.Type(v) != ir.Void {
					types = append(types, f.Type(v))
				}
			}
		}
	}
	d := &describer{Rand: rand.New(rand.NewPCG(p.Seed, 0))}
	d.file = d.node(`!DIFile(filename: "random.c", directory: "/")`)
	d.unit = d.node(`distinct !DICompileUnit(language: DW_LANG_C11, file: %s, emissionKind: FullDebug)`, d.file)
	records := "" // those of phis wait for the last one
	for i, line := range strings.Split(irtest.Print(t, module), "\n") {
		if head, ok := strings.CutSuffix(line, " {"); ok && strings.HasPrefix(line, "define") {
			d.scope = d.node(`distinct !DISubprogram(name: "f%d", file: %s, line: %[1]d, type: !DISubroutineType(types: !{}), `+
				`spFlags: DISPFlagDefinition, unit: %[3]s)`, i, d.file, d.unit)
			line, d.earlier = head+" !dbg "+d.scope+" {", map[ir.Type]string{}
		}
		if !strings.HasPrefix(line, "  ") || line[2] == ' ' { // such as a label, or a case of a switch
			d.text.WriteString(line + "\n")
			continue
		}
		words, place := strings.Fields(line), d.node(`!DILocation(line: %d, scope: %s)`, i, d.scope)
		if !strings.Contains(line, " = phi ") {
			d.text.WriteString(records)
			records = ""
		}
		if (words[0] == "store" || words[0] == "call") && d.IntN(3) == 0 {
			fmt.Fprintln(&d.text, `  call void asm sideeffect "brkpt;", ""(), !dbg`, place)
		}
		if !strings.HasSuffix(line, "[") {
			line += ", !dbg " + place
		}
		d.text.WriteString(line + "\n")
		if line[2] == '%' {
			if result := types[0]; !strings.Contains(result.String(), "ptr") {
				records += fmt.Sprintf("  #dbg_value(%v %s, %s, !DIExpression(), %s)\n", result, words[0], d.variable(result), place)
			}
			types = types[1:]
		}
	}
	version := d.node(`!{i32 2, !"Debug Info Version", i32 3}`)
	return fmt.Appendf(nil, "%s%s!llvm.dbg.cu = !{%s}\n!llvm.module.flags = !{%s}\n", &d.text, &d.metadata, d.unit, version)
}
