package printer

import (
	"path"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
)

// inliningPTX is the version that lets .loc say where a line was inlined.
const inliningPTX = 72

// lineTable numbers the files and the inlined functions that .loc directives name.
type lineTable struct {
	scopes        map[*ir.Subprogram]scopeNumbers
	files, names  numbering
	tracksInlines bool
}

type scopeNumbers struct{ file, name int }

// numbering gives each distinct string a number from 1.
type numbering struct {
	list    []string
	numbers map[string]int
}

func (n *numbering) number(s string) int {
	if n.numbers[s] == 0 {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		n.list = append(n.list, s)
		n.numbers[s] = len(n.list)
	}
	return n.numbers[s]
}

// collectLines returns nil if nothing is going to name a file.
func collectLines(functions []*ir.Global, module *abi.Module) *lineTable {
	tracksInlines := module.Target.Has(0, inliningPTX) && !module.HasDWARF // which has its own way to say it
	t := &lineTable{scopes: map[*ir.Subprogram]scopeNumbers{}, tracksInlines: tracksInlines}
	for _, g := range functions {
		t.add(g.Loc())
		for _, loc := range g.Body().Locs() {
			t.add(loc)
		}
	}
	if len(t.scopes) == 0 && !module.HasDWARF {
		return nil
	}
	return t
}

func (t *lineTable) add(loc *ir.Loc) {
	for ; loc != nil; loc = loc.InlinedAt {
		numbers := t.scopes[loc.Scope]
		needsName := loc.InlinedAt != nil && t.tracksInlines
		if numbers.file != 0 && (numbers.name != 0 || !needsName) {
			continue
		}
		numbers.file = t.files.number(filePath(loc.Scope.Directory, loc.Scope.File))
		if needsName {
			numbers.name = t.names.number(loc.Scope.Name)
		}
		t.scopes[loc.Scope] = numbers
	}
}

// FileNumber returns the number of a source file, for a module that has DWARF. It adds the file if no line is in it.
func (m *Printer) FileNumber(directory, file string) int {
	return m.lines.files.number(filePath(directory, file))
}

func filePath(directory, file string) string {
	if hasDrive := len(file) > 1 && file[1] == ':'; path.IsAbs(file) || hasDrive || directory == "" {
		return file
	}
	return strings.TrimSuffix(directory, "/") + "/" + file
}

// markLine starts a new source line. ptxas wants to have met the place of a call before what was inlined there.
func (p *FuncPrinter) markLine(loc *ir.Loc) {
	if loc == p.lastLoc || p.lastLoc != nil && *loc == *p.lastLoc {
		return
	}
	chain := append(p.locChain[:0], loc)
	if p.lines.tracksInlines && (p.lastLoc == nil || p.lastLoc.InlinedAt != loc.InlinedAt) {
		for at := loc.InlinedAt; at != nil; at = at.InlinedAt {
			chain = append(chain, at)
		}
	}
	for _, at := range slices.Backward(chain) {
		p.write("\t.loc\t")
		p.place(at)
		if at.InlinedAt != nil && p.lines.tracksInlines {
			p.write(", function_name ", p.LocalPrefix, "$L__info_string")
			p.number(p.lines.scopes[at.Scope].name)
			p.write(", inlined_at ")
			p.place(at.InlinedAt)
		}
		p.write("\n")
	}
	p.lastLoc, p.locChain = loc, chain
}

func (p *FuncPrinter) place(loc *ir.Loc) {
	p.number(p.lines.scopes[loc.Scope].file)
	p.write(" ")
	p.number(int(loc.Line))
	p.write(" ")
	p.number(int(loc.Column))
}

func (m *Printer) appendLineTable(out []byte) []byte {
	if m.lines == nil {
		return out
	}
	out = append(out, '\n')
	for i, file := range m.lines.files.list {
		out = append(appendQuoted(append(appendInt(append(out, ".file\t"...), int64(i+1)), ' '), file), '\n')
	}
	if len(m.lines.names.list) == 0 {
		return out
	}
	out = append(out, ".section\t.debug_str\n{\n"...)
	for i, name := range m.lines.names.list {
		out = append(appendInt(appendAll(out, m.LocalPrefix, "$L__info_string"), int64(i+1)), ":\n.b8 "...)
		for _, c := range []byte(name) {
			out = append(appendInt(out, int64(c)), ',')
		}
		out = append(out, "0\n"...)
	}
	return append(out, "}\n"...)
}

// appendQuoted writes a string of printable ASCII, with octal escapes for all that could end or break it.
func appendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = append(out, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		} else {
			out = append(out, c)
		}
	}
	return append(out, '"')
}
