//go:build mutate

package main

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
)

// A mutant replaces one span of the source.
type mutant struct {
	id       string
	pkg      *packages.Package
	at       inspector.Cursor
	from, to token.Pos
	text     string
}

// The kinds of fault, which are drawn equally often.
const (
	swapOperator = iota
	changeCondition
	changeLiteral
	swapConstant
	dropStatement
	numKinds
)

var swaps = map[token.Token]token.Token{
	token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR,
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LAND: token.LOR, token.LOR: token.LAND,
	token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.QUO,
	token.SHL: token.SHR, token.SHR: token.SHL,
	token.AND: token.OR, token.OR: token.AND, token.XOR: token.OR, token.AND_NOT: token.AND,
}

// sites holds every possible mutant, by kind.
type sites [numKinds][]*mutant

func (s *sites) collect(pkg *packages.Package) {
	seen := map[string]int{}
	for at := range inspector.New(pkg.Syntax).Root().Preorder() {
		if host(at) == nil {
			continue
		}
		add := func(kind int, from, to token.Pos, text string) {
			m := &mutant{pkg: pkg, at: at, from: from, to: to, text: text}
			key := m.key()
			seen[key]++
			m.id = fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, key, seen[key])))
			s[kind] = append(s[kind], m)
		}
		switch n := at.Node().(type) {
		case *ast.BinaryExpr:
			if op, ok := swaps[n.Op]; ok {
				add(swapOperator, n.OpPos, n.OpPos+token.Pos(len(n.Op.String())), op.String())
			}
			if n.Op == token.LAND || n.Op == token.LOR {
				add(changeCondition, n.X.Pos(), n.Y.Pos(), "")
				add(changeCondition, n.X.End(), n.Y.End(), "")
			}
		case *ast.IfStmt:
			add(changeCondition, n.Cond.Pos(), n.Cond.End(), "!("+source(pkg, n.Cond.Pos(), n.Cond.End())+")")
		case *ast.BasicLit:
			if i, err := strconv.ParseInt(n.Value, 0, 64); err == nil {
				add(changeLiteral, n.Pos(), n.End(), strconv.FormatInt(i+1, 10))
				add(changeLiteral, n.Pos(), n.End(), "("+strconv.FormatInt(i-1, 10)+")")
			}
		case *ast.Ident:
			for _, name := range siblings(pkg.TypesInfo.Uses[n]) {
				add(swapConstant, n.Pos(), n.End(), name)
			}
		case *ast.ExprStmt, *ast.AssignStmt, *ast.IncDecStmt, *ast.BranchStmt:
			add(dropStatement, n.Pos(), n.End(), "")
		}
	}
}

// key describes a mutant in a way that edits to other lines leave alone.
func (m *mutant) key() string {
	function := ""
	if f, ok := host(m.at).(*ast.FuncDecl); ok {
		function = f.Name.Name
	}
	file := m.pkg.Fset.File(m.from)
	first, last := file.LineStart(file.Line(m.from)), file.LineStart(file.Line(m.to))
	rest, _, _ := strings.Cut(source(m.pkg, last, file.Pos(file.Size())), "\n")
	return fmt.Sprint(m.pkg.PkgPath, function, strings.Fields(m.within(first, last+token.Pos(len(rest)))))
}

// host returns the function or the table around a place, which is copied to hold the fault, or else nil.
func host(at inspector.Cursor) (outermost ast.Node) {
	for c := range at.Enclosing() {
		switch n := c.Node().(type) {
		case *ast.FuncDecl:
			if n.Body != nil && n.Body.Pos() < at.Node().Pos() {
				return n
			}
			return nil
		case *ast.CompositeLit:
			outermost = n
		}
	}
	return outermost
}

// siblings returns the constants of an enumeration that are declared just before and after the given one.
func siblings(object types.Object) (names []string) {
	c, ok := object.(*types.Const)
	if !ok {
		return nil
	}
	if c.Pkg() == nil {
		return map[string][]string{"true": {"false"}, "false": {"true"}}[c.Name()]
	}
	if _, isBasic := c.Type().(*types.Basic); isBasic {
		return nil
	}
	byPlace := map[token.Pos]string{}
	for _, name := range c.Pkg().Scope().Names() {
		if other, ok := c.Pkg().Scope().Lookup(name).(*types.Const); ok && types.Identical(other.Type(), c.Type()) {
			byPlace[other.Pos()] = name
		}
	}
	places := slices.Sorted(maps.Keys(byPlace))
	i, found := slices.BinarySearch(places, c.Pos())
	for _, j := range []int{i - 1, i + 1} {
		if found && j >= 0 && j < len(places) {
			names = append(names, byPlace[places[j]])
		}
	}
	return names
}
