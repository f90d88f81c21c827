package ir

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/irmeta"
)

// factCall spells a call to one of the intrinsics that LLVM spells with bundles or metadata, or else gives "".
func (p *printer) factCall(v Value) string {
	f := p.f
	call := func(name string, param Type, operand string) string {
		return "call void " + p.declare(&Site{Name: name, Type: Func(Void, []Type{param}, false)}) + "(" + operand + ")"
	}
	switch f.Site(v).Name {
	case assumeName:
		return call(assumeName, I1, p.operand(f.Arg(v, 0)))
	case assumePointerName:
		return call(assumeName, I1, "i1 true") + p.bundles(p.operand(f.Arg(v, 0)), f.Meta(v))
	case declareScopeName:
		return call(declareScopeName, Metadata, "metadata "+p.scopeList(f.Meta(v).Scopes))
	}
	return ""
}

func (p *printer) bundles(pointer string, meta *irmeta.Instr) string {
	if meta == nil || meta.Pointer == (irmeta.Pointer{}) {
		return ""
	}
	fact := meta.Pointer
	text := when(fact.Align != 0, fmt.Sprintf(`, "align"(%s, i64 %d)`, pointer, fact.Align)) +
		when(fact.Dereferenceable != 0, fmt.Sprintf(`, "dereferenceable"(%s, i64 %d)`, pointer, fact.Dereferenceable)) +
		when(fact.NonNull, fmt.Sprintf(`, "nonnull"(%s)`, pointer))
	return " [ " + strings.TrimPrefix(text, ", ") + " ]"
}

// metaAttachments spells what [Body.Meta] says about an instruction.
func (p *printer) metaAttachments(v Value) (text string) {
	f, meta := p.f, p.f.Meta(v)
	if meta == nil || f.calls(v, assumePointerName) || f.calls(v, declareScopeName) {
		return ""
	}
	if t := f.Type(v).Scalar(); meta.Range.IsKnown() {
		text += ", !range " + p.node("!{%s %s, %[1]s %[3]s}", t, number(t, meta.Range.Low), number(t, meta.Range.High))
	}
	if len(meta.Scopes) > 0 {
		text += ", !alias.scope " + p.scopeList(meta.Scopes)
	}
	if len(meta.NoAlias) > 0 {
		text += ", !noalias " + p.scopeList(meta.NoAlias)
	}
	if meta.Pointer.NonNull {
		text += ", !nonnull " + p.node("!{}")
	}
	if meta.Pointer.Dereferenceable != 0 {
		text += ", !dereferenceable " + p.node("!{i64 %d}", meta.Pointer.Dereferenceable)
	}
	if meta.Pointer.Align != 0 {
		text += ", !align " + p.node("!{i64 %d}", meta.Pointer.Align)
	}
	if meta.Weights != nil {
		weights := joined(meta.Weights, func(n uint32) string { return "i32 " + strconv.Itoa(int(int32(n))) })
		text += ", !prof " + p.node(`!{!"branch_weights", %s}`, weights)
	}
	return text
}

func (p *printer) scopeList(scopes []*irmeta.Scope) string {
	return p.node("!{%s}", joined(scopes, p.scope))
}

func (p *printer) scope(s *irmeta.Scope) string {
	name := func(name string) string { return when(name != "", ", !"+quote(name)) }
	domain := p.selfNode(fmt.Sprintf("domain %p", s.Domain), name(s.Domain.Name))
	return p.selfNode(fmt.Sprintf("scope %p", s), ", "+domain+name(s.Name))
}

// selfNode returns a reference to the tuple with the given key, whose first member is itself.
func (p *printer) selfNode(key, otherMembers string) string {
	self := len(p.nodes.texts)
	return "!" + strconv.Itoa(p.nodes.add(key, fmt.Sprintf("distinct !{!%d%s}", self, otherMembers)))
}
