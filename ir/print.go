package ir

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/debuginfo"
)

// Print writes m as the text of LLVM 22. The text depends only on what m means, not on how it was built: bodies are
// written as [Body.Compact] would leave them, and must be valid. Print loads deferred bodies, and does not change m.
func Print(w io.Writer, m *Module) error {
	p := &printer{typeNames: map[Type]string{}}
	p.debugNumbers, p.attached = map[*debuginfo.Node]int{}, map[*debuginfo.Node]bool{}
	bodies := make([]*Body, len(m.globals))
	for i, g := range m.globals {
		var err error
		if bodies[i], err = g.Load(); err != nil {
			return err
		}
	}
	for _, kind := range [...]GlobalKind{Variable, Alias, Function} {
		for i, g := range m.globals {
			if g.kind == kind {
				p.global(g, bodies[i])
			}
		}
	}
	p.used(m)
	p.namedMetadata(m)
	return p.flush(w, m)
}

// A printer gathers the sections of the text, since a global adds to those both before and after it.
type printer struct {
	types, variables, functions, named bytes.Buffer

	typeNames  map[Type]string
	numNamed   int
	intrinsics numbering // declarations
	groups     numbering // of attributes
	nodes      numbering // of metadata

	debugState

	functionState
}

// A numbering gives each distinct text a number, in the order of first use.
type numbering struct {
	numbers map[string]int
	texts   []string
}

func (n *numbering) add(key, text string) int {
	number, known := n.numbers[key]
	if !known {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		number = len(n.texts)
		n.numbers[key], n.texts = number, append(n.texts, text)
	}
	return number
}

func (p *printer) flush(w io.Writer, m *Module) error {
	var header, intrinsics, groups, nodes bytes.Buffer
	if m.layout != "" {
		fmt.Fprintf(&header, "target datalayout = %s\n", quote(m.layout))
	}
	if m.triple != "" {
		fmt.Fprintf(&header, "target triple = %s\n", quote(m.triple))
	}
	for line := range strings.Lines(m.asm) {
		fmt.Fprintf(&header, "module asm %s\n", quote(strings.TrimSuffix(line, "\n")))
	}
	for _, text := range p.intrinsics.texts {
		fmt.Fprintln(&intrinsics, text)
	}
	for i, text := range p.groups.texts {
		fmt.Fprintf(&groups, "attributes #%d = {%s }\n", i, text)
	}
	for i, text := range p.nodes.texts {
		fmt.Fprintf(&nodes, "!%d = %s\n", i, text)
	}
	gap := ""
	sections := []*bytes.Buffer{&header, &p.types, &p.variables, &p.functions, &intrinsics, &groups, &p.named, &nodes}
	for _, section := range sections {
		if section.Len() == 0 {
			continue
		}
		if _, err := fmt.Fprintf(w, "%s%s", gap, section.Bytes()); err != nil {
			return err
		}
		gap = "\n"
	}
	return nil
}

func (p *printer) global(g *Global, body *Body) {
	p.functionState = functionState{}
	if body != nil {
		p.f = body.Clone(g, nil)
	}
	if g.kind == Function {
		p.function(g)
	} else {
		p.variable(g)
	}
}

func (p *printer) variable(g *Global) {
	text := globalName(g.name) + " =" + when(g.linkage != External || p.f == nil, " "+g.linkage.String()) +
		when(g.attrs.Has(ThreadLocal), " thread_local") + when(g.attrs.Has(UnnamedAddr), " unnamed_addr")
	if g.kind == Alias {
		fmt.Fprintf(&p.variables, "%s alias %s, %s\n", text, p.typ(g.typ), p.operand(p.f.Root()))
		return
	}
	text += addrSpace(" ", g.space) + when(g.attrs.Has(ExternallyInitialized), " externally_initialized")
	if g.attrs.Has(Constant) {
		text += " constant "
	} else {
		text += " global "
	}
	if text += p.typ(g.typ); p.f != nil {
		text += " " + p.value(p.f.Root())
	}
	text += alignment(", ", g.align)
	for _, variable := range g.debug {
		text += ", !dbg " + p.debugNode(variable)
	}
	fmt.Fprintln(&p.variables, text)
}

func (p *printer) used(m *Module) {
	list := &Global{name: "llvm.used", kind: Variable}
	p.functionState = functionState{f: NewBody(list)}
	var members []string
	for _, g := range m.globals {
		if g.attrs.Has(Used) {
			members = append(members, p.operand(p.f.ConstExpr().Convert(OpAddrSpaceCast, p.f.Addr(g), Ptr)))
		}
	}
	if len(members) > 0 {
		fmt.Fprintf(&p.variables, "@llvm.used = appending global [%d x ptr] [%s], section \"llvm.metadata\"\n",
			len(members), strings.Join(members, ", "))
	}
}

// typ spells t. Structs that could be long get a name. Flat ones do not, as intrinsics must return literal structs.
func (p *printer) typ(t Type) string {
	const longestLiteral = 256
	name, known := p.typeNames[t]
	if known {
		return name
	}
	name = p.spellType(t)
	if t == Opaque || t.Kind() == StructKind && (t.Depth() > 1 || t.Len() > longestLiteral) {
		definition := name
		name = "%T" + strconv.Itoa(p.numNamed)
		p.numNamed++
		fmt.Fprintf(&p.types, "%s = type %s\n", name, definition)
	}
	p.typeNames[t] = name
	return name
}

func (p *printer) spellType(t Type) string {
	switch t.Kind() {
	case ArrayKind:
		return fmt.Sprintf("[%d x %s]", t.Len(), p.typ(t.Elem()))
	case StructKind:
		return bracket(t, joined(t.Fields(), p.typ))
	case FuncKind:
		return p.typ(t.Result()) + " " + parameterList(t, joined(t.Params(), p.typ))
	}
	return t.String()
}

func parameterList(function Type, params string) string {
	if function.IsVariadic() {
		params += when(params != "", ", ") + "..."
	}
	return "(" + params + ")"
}

// bracket encloses the members of a vector, an array or a struct.
func bracket(t Type, members string) string {
	switch {
	case t.IsVector():
		return "<" + members + ">"
	case t.Kind() == ArrayKind:
		return "[" + members + "]"
	case members != "":
		members = " " + members + " "
	}
	if t.IsPacked() {
		return "<{" + members + "}>"
	}
	return "{" + members + "}"
}

func joined[T any](items []T, spell func(T) string) string {
	var s strings.Builder
	for i, item := range items {
		s.WriteString(when(i > 0, ", "))
		s.WriteString(spell(item))
	}
	return s.String()
}

// A keyword spells some members of a set.
type keyword[Set Attr | Flags] struct {
	members Set
	name    string
}

// spellSet spells each member with the first keyword that covers it.
func spellSet[Set Attr | Flags](set Set, keywords []keyword[Set]) (text string) {
	for _, k := range keywords {
		if set&k.members == k.members {
			text, set = text+" "+k.name, set&^k.members
		}
	}
	return text
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func alignment(separator string, align uint64) string {
	return when(align != 0, separator+"align "+strconv.FormatUint(align, 10))
}

func addrSpace(separator string, space Space) string {
	return when(space != 0, separator+"addrspace("+strconv.Itoa(int(space))+")")
}

func globalName(name string) string {
	special := func(r rune) bool {
		return !('a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("$._-", r))
	}
	if name == "" || '0' <= name[0] && name[0] <= '9' || strings.ContainsFunc(name, special) {
		return "@" + quote(name)
	}
	return "@" + name
}

func quote(s string) string {
	const digits = "0123456789ABCDEF"
	text := append(make([]byte, 0, len(s)+2), '"')
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			text = append(text, '\\', digits[c>>4], digits[c&15])
		} else {
			text = append(text, c)
		}
	}
	return string(append(text, '"'))
}
