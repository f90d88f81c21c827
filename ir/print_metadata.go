package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// node returns a reference to the metadata with the given text.
func (p *printer) node(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	return "!" + strconv.Itoa(p.nodes.add(text, text))
}

func (p *printer) namedMetadata(m *Module) {
	var flags, annotations []string
	for _, unit := range m.debugUnits {
		p.debugNode(unit)
	}
	p.spellDebugNodes()
	const debugVersion, override = "Debug Info Version", 4
	properties := m.flags
	if _, given := m.Flag(debugVersion); p.units != nil && !given {
		properties = withProperty(properties, debugVersion, "3")
	}
	for _, flag := range properties {
		flags = append(flags, p.node("!{i32 %d, !%s, %s}", override, quote(flag.Key), integerOperand(flag.Value)))
	}
	for _, g := range m.globals {
		for _, property := range g.properties {
			if key, ok := strings.CutPrefix(property.Key, "nvvm."); ok && g.kind != Function {
				annotations = append(annotations, p.node("!{%s %s, !%s, %s}",
					Pointer(g.space), globalName(g.name), quote(key), integerOperand(property.Value)))
			}
		}
	}
	list := func(name, nodes string) { p.named.WriteString(when(nodes != "", "!"+name+" = !{"+nodes+"}\n")) }
	list("llvm.dbg.cu", strings.Join(p.units, ", "))
	list("llvm.module.flags", strings.Join(flags, ", "))
	list("nvvm.annotations", strings.Join(annotations, ", "))
}

func integerOperand(decimal string) string {
	if n, err := strconv.ParseInt(decimal, 10, 64); err == nil && math.MinInt32 <= n && n <= math.MaxInt32 {
		return "i32 " + decimal
	}
	return "i64 " + decimal
}

// attachments spells the metadata of an instruction.
func (p *printer) attachments(v Value) string {
	f := p.f
	op, text := f.Op(v), ""
	if loc := f.Loc(v); loc != nil {
		text += ", !dbg " + p.location(loc)
	} else if callee := f.Callee(v); p.start != nil && callee != nil && callee.loc != nil { // LLVM insists on one here
		text += ", !dbg " + p.location(&Loc{Scope: p.start.Scope})
	}
	if op.HasAccess() && op != OpFence && strings.Count(f.AliasClass(v), "\x00") > 1 {
		text += ", !tbaa " + p.accessTag(f.AliasClass(v))
	}
	if op == OpLoad && f.Flags(v).Has(Invariant) {
		text += ", !invariant.load " + p.node("!{}")
	}
	if f.Flags(v).Has(NonTemporal) {
		text += ", !nontemporal " + p.node("!{i32 1}")
	}
	if op.IsTerminator() && f.Unroll(v) != UnrollDefault {
		text += ", !llvm.loop " + p.loop(f.Unroll(v))
	}
	return text + p.metaAttachments(v)
}

func (p *printer) accessTag(class string) string {
	node := ""
	for name := range strings.SplitSeq(strings.TrimSuffix(class, "\x00"), "\x00") {
		node = p.node("!{!%s%s}", quote(name), when(node != "", ", "+node+", i64 0"))
	}
	return p.node("!{%s, %s, i64 0}", node, node)
}

func (p *printer) loop(u Unroll) string {
	var hint string
	switch u {
	case UnrollNever:
		hint = p.node(`!{!"llvm.loop.unroll.disable"}`)
	case UnrollEnable:
		hint = p.node(`!{!"llvm.loop.unroll.enable"}`)
	case UnrollFull:
		hint = p.node(`!{!"llvm.loop.unroll.full"}`)
	default:
		hint = p.node(`!{!"llvm.loop.unroll.count", i32 %d}`, u)
	}
	return p.selfNode("loop "+hint, ", "+hint)
}
