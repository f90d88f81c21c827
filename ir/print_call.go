package ir

import (
	"fmt"
	"strconv"
	"strings"
)

func (p *printer) call(v Value) string {
	f := p.f
	site, args := f.Site(v), f.CallArgs(v)
	switch f.Op(v) {
	case OpIntrinsic:
		if text := p.factCall(v); text != "" {
			return text
		}
		return p.callText(v, site, p.declare(site), args)
	case OpAsm:
		asm := "asm " + when(site.Attrs.Has(SideEffect), "sideeffect ") + quote(site.Name) + ", " + quote(site.Constraints)
		return p.callText(v, site, asm, args)
	}
	return p.callText(v, site, p.value(f.Arg(v, len(args))), args)
}

func (p *printer) callText(v Value, site *Site, callee string, args []Value) string {
	f := p.f
	operands := make([]string, len(args))
	text := site.Metadata
	for i, arg := range args {
		operands[i] = p.typ(f.Type(arg)) + p.paramAttrs(site.Param(i), f.Type(arg)) + " " + p.value(arg)
		if f.Type(arg) == Metadata && text != "" {
			// A site keeps the first string. Where there is a second, it says how to treat exceptions.
			operands[i], text = "metadata !"+quote(text), "fpexcept.ignore"
		}
	}
	t, space := site.Type.Result(), Space(0)
	if site.Type.IsVariadic() {
		t = site.Type
	}
	if f.Op(v) == OpCall {
		space = f.Type(f.Arg(v, len(args))).Space()
	}
	return "call" + p.fastMath(v) + " " + p.result(site.Result, f.Type(v)) + when(space != 0, addrSpace("", space)+" ") +
		p.typ(t) + " " + callee + "(" + strings.Join(operands, ", ") + ")" + p.group(site.Attrs&^Speculatable, nil)
}

// declare declares the intrinsic that site calls. LLVM allows speculatable only there.
func (p *printer) declare(site *Site) string {
	name := globalName(site.Name)
	p.intrinsics.add(name, "declare "+p.typ(site.Type.Result())+" "+name+
		parameterList(site.Type, joined(site.Type.Params(), p.typ))+when(site.Attrs.Has(Speculatable), " speculatable"))
	return name
}

// intrinsicCall spells an Op that is an intrinsic in LLVM.
func (p *printer) intrinsicCall(v Value) string {
	f := p.f
	op, args, site := f.Op(v), f.Args(v), new(Site)
	overloads := args[:1]
	switch op {
	case OpAbs:
		args = append(args, f.Bool(false))
	case OpCtlz, OpCttz:
		args = append(args, f.Bool(f.Flags(v).Has(ZeroPoison)))
	case OpFPToSISat, OpFPToUISat:
		overloads = []Value{v, args[0]}
	case OpMemCpy, OpMemMove, OpMemSet:
		if overloads = args; op == OpMemSet {
			overloads = []Value{args[0], args[2]}
		}
		site.Params = []Param{{Align: f.Align(v)}, {Align: f.Access(v).SourceAlign}}
		args = append(args, f.Bool(f.Flags(v).Has(Volatile)))
	}
	site.Name = "llvm." + op.String()
	for _, overload := range overloads {
		site.Name += "." + mangle(f.Type(overload))
	}
	params := make([]Type, len(args))
	for i, arg := range args {
		params[i] = f.Type(arg)
	}
	site.Type = Func(f.Type(v), params, false)
	return p.callText(v, site, p.declare(site), args)
}

// mangle spells a scalar or a vector type as the name of an intrinsic does.
func mangle(t Type) string {
	switch {
	case t.IsVector():
		return "v" + strconv.Itoa(t.Len()) + mangle(t.Elem())
	case t.IsPointer():
		return "p" + strconv.Itoa(int(t.Space()))
	case t == BFloat:
		return "bf16"
	case t.IsFloat():
		return "f" + strconv.Itoa(t.Bits())
	}
	return t.String()
}

var attrNames = []keyword[Attr]{
	{AlwaysInline, "alwaysinline"}, {Cold, "cold"}, {Convergent, "convergent"}, {InlineHint, "inlinehint"},
	{NoBuiltin, "nobuiltin"}, {NoDuplicate, "noduplicate"}, {NoInline, "noinline"}, {NoReturn, "noreturn"},
	{OptNone, "optnone"}, {Speculatable, "speculatable"}, {StrictFP, "strictfp"}, {WillReturn, "willreturn"},

	{ZExt, "zeroext"}, {SExt, "signext"}, {NoAlias, "noalias"}, {NoRead | NoWrite, "readnone"}, {NoWrite, "readonly"},
	{NoRead, "writeonly"}, {NoCapture, "captures(none)"}, {GridConstant, `"nvvm.grid_constant"`},
}

func spellAttrs(attrs Attr) string { return spellSet(attrs, attrNames) }

// group returns a reference to the attributes of a function or a call, if it has any.
func (p *printer) group(attrs Attr, properties []Property) string {
	text := spellAttrs(attrs&(ArgMemOnly-1)) + memoryAttr(attrs)
	for _, property := range properties {
		text += " " + quote(property.Key) + when(property.Value != "", "="+quote(property.Value))
	}
	if text == "" {
		return ""
	}
	return " #" + strconv.Itoa(p.groups.add(text, text))
}

func memoryAttr(attrs Attr) string {
	access := when(!attrs.Has(NoRead), "read") + when(!attrs.Has(NoWrite), "write")
	switch {
	case access == "":
		return " memory(none)"
	case attrs.Has(ArgMemOnly):
		return " memory(argmem: " + access + ")"
	}
	return when(attrs&(NoRead|NoWrite) != 0, " memory("+access+")")
}

// paramAttrs spells those attributes of a parameter that apply to its type.
func (p *printer) paramAttrs(param Param, t Type) string {
	if param == (Param{}) {
		return ""
	}
	text := when(hasInts(t), spellAttrs(param.Attrs&(ZExt|SExt)))
	if holds(t, param.Range) {
		lane := t.Scalar()
		low, high := signedNumber(lane, param.Range.Low), signedNumber(lane, param.Range.High)
		text += fmt.Sprintf(" range(%s %s, %s)", lane, low, high)
	}
	if t.IsPointer() {
		text = spellAttrs(param.Attrs &^ (ZExt | SExt))
		if param.Attrs.Has(ByVal) {
			text += " byval(" + p.typ(param.Pointee) + ")"
		} else if param.Pointee != Void {
			text += " elementtype(" + p.typ(param.Pointee) + ")"
		}
		text += when(param.Dereferenceable != 0, fmt.Sprintf(" dereferenceable(%d)", param.Dereferenceable))
	}
	return text + when(hasPointers(t), alignment(" ", param.Align)) +
		when(param.StackAlign != 0, fmt.Sprintf(" alignstack(%d)", param.StackAlign))
}

// result spells the attributes that go ahead of the type of a result.
func (p *printer) result(result Param, t Type) string {
	result.Attrs &= ZExt | SExt | NoAlias
	if text := p.paramAttrs(result, t); text != "" {
		return text[1:] + " "
	}
	return ""
}
