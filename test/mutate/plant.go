//go:build mutate

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/packages"
)

const faultPackage = "github.com/ptxc/ptxc/test/mutate/fault"

// texts holds the files that have been read, by name.
var texts = map[string]string{}

// source returns the text of a span.
func source(pkg *packages.Package, from, to token.Pos) string {
	file := pkg.Fset.File(from)
	if texts[file.Name()] == "" {
		texts[file.Name()] = string(must(os.ReadFile(file.Name())))
	}
	return texts[file.Name()][file.Offset(from):file.Offset(to)]
}

func (m *mutant) file() *ast.File {
	holds := func(f *ast.File) bool { return f.FileStart <= m.from && m.from < f.FileEnd }
	return m.pkg.Syntax[slices.IndexFunc(m.pkg.Syntax, holds)]
}

// within returns the text of a span around the mutant, with the fault in it.
func (m *mutant) within(from, to token.Pos) string {
	return source(m.pkg, from, m.from) + m.text + source(m.pkg, m.to, to)
}

func (m *mutant) String() string {
	place := m.pkg.Fset.Position(m.from)
	before := strings.Join(strings.Fields(source(m.pkg, m.from, m.to)), " ")
	path := must(filepath.Rel(m.pkg.Module.Dir, place.Filename))
	return fmt.Sprintf("%s  %s:%d:%d: %.70q -> %.70q", m.id, path, place.Line, place.Column, before, m.text)
}

// Import makes a mutant the importer for its own package.
func (m *mutant) Import(path string) (*types.Package, error) { return m.pkg.Imports[path].Types, nil }

// compiles reports whether the package is still valid Go with the fault in it.
func (m *mutant) compiles() bool {
	file, files := m.file(), slices.Clone(m.pkg.Syntax)
	changed, err := parser.ParseFile(m.pkg.Fset, "", m.within(file.FileStart, file.FileEnd), 0)
	if err == nil {
		files[slices.Index(files, file)] = changed
		_, err = (&types.Config{Importer: m}).Check(m.pkg.PkgPath, m.pkg.Fset, files, nil)
	}
	return err == nil
}

// An insertion adds text to a file.
type insertion struct {
	at   token.Pos
	text string
}

// insertions returns what puts a faulty copy of the mutant's function or table beside the right one.
func (m *mutant) insertions() []insertion {
	f, ok := host(m.at).(*ast.FuncDecl)
	if !ok {
		table := host(m.at)
		pick := fmt.Sprintf("planted.Pick(%q, %s, ", m.id, m.within(table.Pos(), table.End()))
		return []insertion{{table.Pos(), pick}, {table.End(), ")"}}
	}
	call := "func() " + m.within(f.Type.Params.End(), f.End()) + "()"
	if f.Type.Results == nil {
		call += "; return"
	} else {
		call = "return " + call
	}
	all := []insertion{{f.Body.Lbrace + 1, fmt.Sprintf("if planted.On(%q) { %s };", m.id, call)}}
	for c := range m.at.Enclosing() {
		if _, isClause := c.Node().(*ast.CaseClause); !isClause && startsStatement[c.ParentEdgeKind()] {
			return append(all, insertion{c.Node().Pos(), fmt.Sprintf("planted.Reach(%q);", m.id)})
		}
	}
	return all
}

var startsStatement = map[edge.Kind]bool{edge.BlockStmt_List: true, edge.CaseClause_Body: true}

// plant writes the changed files into dir, and returns the path of an overlay with which the go command uses them.
func plant(mutants []*mutant, dir string) string {
	byFile := map[*ast.File][]*mutant{}
	for _, m := range mutants {
		byFile[m.file()] = append(byFile[m.file()], m)
	}
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{}
	for file, mutants := range byFile {
		pkg := mutants[0].pkg
		all := []insertion{{file.Name.End(), fmt.Sprintf("; import planted %q", faultPackage)}}
		for _, m := range mutants {
			all = append(all, m.insertions()...)
		}
		slices.SortStableFunc(all, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
		text, done := "", file.FileStart
		for _, next := range append(all, insertion{at: file.FileEnd}) {
			text, done = text+source(pkg, done, next.at)+next.text, next.at
		}
		path := filepath.Join(dir, mutants[0].id+".go")
		check(os.WriteFile(path, []byte(text), 0o666))
		overlay.Replace[pkg.Fset.File(file.Pos()).Name()] = path
	}
	path := filepath.Join(dir, "overlay.json")
	check(os.WriteFile(path, must(json.Marshal(overlay)), 0o666))
	return path
}
