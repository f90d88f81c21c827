package ir

import (
	"fmt"
	"math"
	"strconv"

	"github.com/ptxc/ptxc/internal/debuginfo"
)

// debugState is what a printer knows about the debug information of the module.
type debugState struct {
	debugNumbers map[*debuginfo.Node]int
	unspelled    []*debuginfo.Node        // numbered, and waiting for their text
	attached     map[*debuginfo.Node]bool // the subprograms that some function has
	units        []string
	linesUnit    string // the compile unit of the functions that have only lines, once one has needed it
}

// debugNode returns a reference to n, which may be nil. Its text comes later, since the graph is deep and has cycles.
func (p *printer) debugNode(n *debuginfo.Node) string {
	switch {
	case n == nil:
		return "null"
	case n.Kind == debuginfo.Expr:
		return n.Ops.String()
	case n.Kind == debuginfo.List && len(n.Members) == 0:
		return "!{}"
	}
	number, known := p.debugNumbers[n]
	if !known {
		number = len(p.nodes.texts)
		p.nodes.texts, p.debugNumbers[n], p.unspelled = append(p.nodes.texts, ""), number, append(p.unspelled, n)
	}
	ref := "!" + strconv.Itoa(number)
	if !known && n.Kind == debuginfo.CompileUnit {
		p.units = append(p.units, ref)
	}
	return ref
}

func (p *printer) spellDebugNodes() {
	for i := 0; i < len(p.unspelled); i++ {
		text := p.unspelled[i].Spell(p.debugNode, quote)
		p.nodes.texts[p.debugNumbers[p.unspelled[i]]] = text
	}
}

// startLines gives the function a subprogram if it or any of its instructions has a line, and returns the attachment.
func (p *printer) startLines(g *Global) string {
	if p.start = g.loc; p.start == nil {
		if len(p.f.locs) == 0 {
			return ""
		}
		for p.start = p.f.locs[0]; p.start.InlinedAt != nil; {
			p.start = p.start.InlinedAt
		}
	}
	p.locs = map[*Loc]string{}
	if scope := p.start.Scope.Debug; scope != nil && g.loc != nil && !p.attached[scope.Subprogram()] {
		p.described = scope.Subprogram()
		p.attached[p.described] = true // LLVM does not let a copy of the function share it
		p.subprogram = p.debugNode(p.described)
	} else {
		text := p.subprogramText(p.start.Scope, p.start.Line)
		p.subprogram = "!" + strconv.Itoa(p.nodes.add("function "+g.name, text))
	}
	return " !dbg " + p.subprogram
}

func (p *printer) file(s *Subprogram) string {
	return p.node("!DIFile(filename: %s, directory: %s)", quote(s.File), quote(s.Directory))
}

// subprogramText makes up a subprogram that has only lines.
func (p *printer) subprogramText(s *Subprogram, line uint32) string {
	if p.linesUnit == "" {
		const unit = "distinct !DICompileUnit(language: DW_LANG_C99, file: %s, emissionKind: LineTablesOnly)"
		p.linesUnit = p.node(unit, p.file(s))
		p.units = append(p.units, p.linesUnit)
	}
	const text = "distinct !DISubprogram(name: %s, file: %s, line: %d, type: %s, scopeLine: %[3]d, " +
		"spFlags: DISPFlagDefinition, unit: %[5]s)"
	return fmt.Sprintf(text, quote(s.Name), p.file(s), line, p.node("!DISubroutineType(types: !{})"), p.linesUnit)
}

// keepsScope reports whether loc can be printed in its own lexical block. LLVM wants a location that was not inlined
// to lie in the subprogram of its function.
func (p *printer) keepsScope(loc *Loc) bool {
	return loc.Scope.Debug != nil && (loc.InlinedAt != nil || loc.Scope.Debug.Subprogram() == p.described)
}

func (p *printer) location(loc *Loc) string {
	if node, known := p.locs[loc]; known {
		return node
	}
	scope := p.subprogram
	switch {
	case p.keepsScope(loc):
		scope = p.debugNode(loc.Scope.Debug)
	case loc.InlinedAt != nil:
		scope = p.node("%s", p.subprogramText(loc.Scope, 0))
	case *loc.Scope != *p.start.Scope:
		scope = p.node("!DILexicalBlockFile(scope: %s, file: %s, discriminator: 0)", scope, p.file(loc.Scope))
	}
	if loc.InlinedAt != nil {
		scope += ", inlinedAt: " + p.location(loc.InlinedAt)
	}
	column := min(loc.Column, math.MaxUint16)
	p.locs[loc] = p.node("!DILocation(line: %d, column: %d, scope: %s)", loc.Line, column, scope)
	return p.locs[loc]
}

// debugRecords writes the records ahead of v. LLVM allows none among phis, so those wait for the end of the phis.
func (p *printer) debugRecords(v Value) {
	for r := range p.f.DebugRecords(v) {
		if p.start != nil && p.keepsScope(r.Loc) {
			p.records = append(p.records, r)
		}
	}
	if p.f.Op(v) == OpPhi {
		return
	}
	for _, r := range p.records {
		keyword := "#dbg_value"
		if r.IsAddress {
			keyword = "#dbg_declare"
		}
		fmt.Fprintf(&p.functions, "    %s(%s, %s, %s, %s)\n",
			keyword, p.debugOperands(r), p.debugNode(r.Variable), r.Expression, p.location(r.Loc))
	}
	p.records = p.records[:0]
}

func (p *printer) debugOperands(r DebugRecord) string {
	text := joined(r.Operands, func(operand DebugOperand) string {
		if operand.Value == None {
			return p.typ(operand.Type) + " " + p.value(p.f.Const(operand.Type, operand.Bits))
		}
		return p.operand(operand.Value)
	})
	for op := range r.Expression.Operations() {
		if op == debuginfo.OpArg {
			return "!DIArgList(" + text + ")"
		}
	}
	if text == "" {
		return "ptr poison"
	}
	return text
}
