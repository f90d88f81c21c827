package nvptx

import (
	"path"
	"strings"

	"github.com/ptxc/ptxc/ir"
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

// collectLines returns nil if no function has a line.
func collectLines(functions []*ir.Global, target *Target) *lineTable {
	t := &lineTable{scopes: map[*ir.Subprogram]scopeNumbers{}, tracksInlines: target.Has(0, inliningPTX)}
	for _, g := range functions {
		t.add(g.Loc())
		for _, loc := range g.Body().Locs() {
			t.add(loc)
		}
	}
	if len(t.scopes) == 0 {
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
		numbers.file = t.files.number(filePath(loc.Scope))
		if needsName {
			numbers.name = t.names.number(loc.Scope.Name)
		}
		t.scopes[loc.Scope] = numbers
	}
}

func filePath(scope *ir.Subprogram) string {
	file := scope.File
	if hasDrive := len(file) > 1 && file[1] == ':'; path.IsAbs(file) || hasDrive || scope.Directory == "" {
		return file
	}
	return strings.TrimSuffix(scope.Directory, "/") + "/" + file
}

// markLine starts a new source line. ptxas wants to have met the place of a call before what was inlined there.
func (e *emitter) markLine(loc *ir.Loc) {
	if loc == nil || loc == e.lastLoc || e.lastLoc != nil && *loc == *e.lastLoc {
		return
	}
	chain := append(e.locChain[:0], loc)
	if e.lines.tracksInlines && (e.lastLoc == nil || e.lastLoc.InlinedAt != loc.InlinedAt) {
		for at := loc.InlinedAt; at != nil; at = at.InlinedAt {
			chain = append(chain, at)
		}
	}
	for i := len(chain) - 1; i >= 0; i-- {
		e.write("\t.loc\t")
		e.writePlace(chain[i])
		if caller := chain[i].InlinedAt; caller != nil && e.lines.tracksInlines {
			e.write(", function_name ", e.localPrefix, "$L__info_string")
			e.writeInt(e.lines.scopes[chain[i].Scope].name)
			e.write(", inlined_at ")
			e.writePlace(caller)
			e.minPTX = max(e.minPTX, inliningPTX)
		}
		e.write("\n")
	}
	e.lastLoc, e.locChain = loc, chain
}

func (e *emitter) writePlace(loc *ir.Loc) {
	e.writeInt(e.lines.scopes[loc.Scope].file)
	e.write(" ")
	e.writeInt(int(loc.Line))
	e.write(" ")
	e.writeInt(int(loc.Column))
}

func (m *moduleWriter) appendLineTable(out []byte) []byte {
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
		out = append(appendInt(appendAll(out, m.localPrefix, "$L__info_string"), int64(i+1)), ":\n.b8 "...)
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
