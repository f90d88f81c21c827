package nvptx

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// asmOperand is an operand of inline assembly, in the order of its constraints.
type asmOperand struct {
	operand
	result  ir.Type  // of an output
	through ir.Value // the pointer at which an indirect output is stored
}

func (e *emitter) inlineAsm(v ir.Value) {
	f, site := e.f, e.f.Site(v)
	operands, args := e.asmOperands[:0], f.Args(v)
	outputs := asmOutputs(f.Type(v))
	for constraint := range strings.SplitSeq(site.Constraints, ",") {
		switch {
		case constraint == "" || constraint[0] == '~':
		case constraint[0] == '=' && !strings.Contains(constraint, "*"):
			if len(outputs) == 0 {
				e.fail(v, "this inline assembly has more outputs than its result has members")
			}
			c := e.constraintClass(v, strings.TrimLeft(constraint, "=&"), outputs[0])
			operands, outputs = append(operands, asmOperand{operand: e.fresh(c), result: outputs[0]}), outputs[1:]
		case len(args) == 0:
			e.fail(v, "this inline assembly has more inputs than arguments")
		case strings.Contains(constraint, "*") && !strings.Contains(constraint, "m"):
			operands, args = append(operands, e.indirectOutput(v, constraint, f.NumArgs(v)-len(args))), args[1:]
		default:
			operands, args = append(operands, asmOperand{operand: e.asmInput(v, constraint, args[0], operands)}), args[1:]
		}
	}
	if len(args)+len(outputs) > 0 {
		e.fail(v, "the constraints of this inline assembly do not cover its arguments and results")
	}
	e.asmOperands = operands
	e.trace.tick()
	for _, o := range operands { // the text may write an output before it has read every input
		e.trace.touch(o.operand)
	}
	if e.trace.tick(); site.Name != "" {
		e.write("\t// begin inline asm\n\t")
		e.expandAsm(v, e.firstVariant(v, site.Name), operands)
		e.write("\n\t// end inline asm\n")
	}
	start := len(e.operands)
	for _, o := range operands {
		if o.through != ir.None {
			e.storeAsmOutput(v, o)
		} else if o.result != ir.Void {
			e.appendAsmOutput(o)
		}
	}
	e.bindFrom(v, start)
}

// hasTiedOperands reports whether inline assembly updates some of its inputs in place.
func hasTiedOperands(site *ir.Site) bool { return strings.ContainsAny(site.Constraints, "0123456789") }

// declaresLikeUs reports whether inline assembly may declare a register that would hide one of its operands.
func declaresLikeUs(text string) bool {
	return strings.Contains(text, ".reg") && (strings.Contains(text, "%r") || strings.Contains(text, "%p"))
}

func asmOutputs(t ir.Type) []ir.Type {
	switch t.Kind() {
	case ir.VoidKind:
		return nil
	case ir.StructKind:
		return t.Fields()
	}
	return []ir.Type{t}
}

var constraintClasses = [...]struct {
	letter string
	class  class
}{{"r", b32}, {"l", b64}, {"f", b32}, {"b", pred}, {"h", b16}, {"c", b16}, {"d", b64}, {"N", b64}, {"q", b128}}

// constraintClass returns the class that a constraint asks for a value of type t.
func (e *emitter) constraintClass(v ir.Value, constraint string, t ir.Type) class {
	for _, row := range constraintClasses {
		if !strings.Contains(constraint, row.letter) || constraint[0] == '{' {
			continue
		}
		if row.class == b32 && !t.IsAggregate() && e.bits(t) == 64 && strings.ContainsAny(constraint, "ldN") {
			continue // a later alternative holds all of it
		}
		if row.class == b128 {
			e.require(v, "a 128-bit operand of inline assembly", 70, 83)
		}
		if (!FitsRegister(t) || row.class == b128) && (t.IsAggregate() || e.bits(t) != row.class.bits() || e.bits(registerType(t)) < 8) {
			e.fail(v, "the constraint %q does not fit a value of type %s", constraint, t)
		}
		return row.class
	}
	e.fail(v, "the constraint %q is not one of PTX's: b, c, h, r, l, q, f, d, n or m", constraint)
	return 0
}

func (e *emitter) asmInput(v ir.Value, constraint string, arg ir.Value, earlier []asmOperand) operand {
	t := e.f.Type(arg)
	switch {
	case isDigit(constraint[0]):
		tied, _ := cutNumber(constraint)
		if tied >= len(earlier) || earlier[tied].result == ir.Void || !FitsRegister(t) && t != earlier[tied].result {
			e.fail(v, "the constraint %q names no output of its type", constraint)
		}
		e.tie(earlier[tied].operand, e.asmRegister(arg, earlier[tied].class))
		return earlier[tied].operand
	case (strings.HasSuffix(constraint, "m") || strings.Contains(constraint, "*")) && t.IsPointer():
		return e.reg(arg).at(0)
	case strings.ContainsAny(constraint, "inFsX") && e.f.Op(arg) == ir.OpGlobal: // though a register may hold it too
		return e.symbolOf(arg)
	case strings.ContainsAny(constraint, "inFsX") && FitsRegister(t) && e.raw(arg).kind != register:
		if t == ir.I1 {
			return e.extended(e.raw(arg), 1, false)
		}
		return e.raw(arg).as(t)
	case constraint == "X" && FitsRegister(t):
		return e.reg(arg)
	case strings.Trim(constraint, "inFs") == "":
		e.fail(v, "the constraint %q needs a constant", constraint)
	}
	return e.asmRegister(arg, e.constraintClass(v, constraint, t))
}

// asmRegister returns arg in one register of class c.
func (e *emitter) asmRegister(arg ir.Value, c class) operand {
	parts := e.parts(arg)
	if len(parts) == 1 {
		o := e.reg(arg)
		return e.resize(o, o.class.bits(), c, false)
	}
	width := e.bits(registerType(e.f.Type(arg)))
	whole := e.fresh(c)
	if width == 8 {
		const lowBytes = 0x3340
		pair := e.permute(e.resize(parts[0], 16, b32, false), e.resize(parts[1], 16, b32, false), lowBytes)
		return e.resize(pair, 32, c, false)
	}
	operands := []operand{whole}
	for _, part := range parts {
		operands = append(operands, e.inRegister(part))
	}
	braced(operands[1:])
	e.emit(opcode{"mov", c.untyped()}, operands...)
	return whole
}

func (e *emitter) appendAsmOutput(o asmOperand) {
	part, count := registerType(o.result), e.countRegisters(o.result)
	switch {
	case count == 1:
		e.operands = append(e.operands, e.resize(o.operand, o.class.bits(), e.class(part), false).known(0))
	case part == ir.I8:
		e.operands = append(e.operands, o.operand, e.shifted(o.operand, -8))
	default:
		start := len(e.operands)
		e.appendFresh(o.result)
		parts := braced(append([]operand(nil), e.operands[start:]...))
		e.emit(opcode{"mov", o.class.untyped()}, append(parts, o.operand)...)
	}
}

// indirectOutput returns the register for a constraint such as "=*r", whose value goes where argument i points.
func (e *emitter) indirectOutput(v ir.Value, constraint string, i int) asmOperand {
	ptr, t := e.f.Arg(v, i), e.f.Site(v).Param(i).Pointee
	switch {
	case constraint[0] != '=':
		e.fail(v, "the constraint %q asks for an indirect input in a register; load the value first", constraint)
	case !e.f.Type(ptr).IsPointer() || !t.IsSized():
		e.fail(v, "the constraint %q needs a pointer with an elementtype", constraint)
	}
	return asmOperand{e.fresh(e.constraintClass(v, strings.TrimLeft(constraint, "=&*"), t)), t, ptr}
}

func (e *emitter) storeAsmOutput(v ir.Value, o asmOperand) {
	size, space := e.layout.StoreSize(o.result), e.space(v, e.f.Type(o.through).Space())
	if size != roundedSize(int(8*size)) {
		e.fail(v, "an indirect output of inline assembly cannot have the type %s", o.result)
	}
	if o.class == b128 {
		low, high := e.fresh(b64), e.fresh(b64)
		e.emit(opcode{"mov.b128"}, low.first(), high.last(), o.operand)
		e.emit(opcode{"st", space, ".b64"}, e.addressAt(o.through, 0), low)
		e.emit(opcode{"st", space, ".b64"}, e.addressAt(o.through, 8), high)
		return
	}
	value := e.asBits(e.resize(o.operand, o.class.bits(), classFor(int(8*size)), false))
	e.emit(opcode{"st", space, memoryType(size, false)}, e.addressAt(o.through, 0), value)
}

// firstVariant keeps a of each $(a$|b$) in the text. PTX has one dialect, which counts as the first.
func (e *emitter) firstVariant(v ir.Value, text string) string {
	if !strings.Contains(text, "$(") {
		return text
	}
	const outside = -1
	var kept []byte
	variant := outside
	for text != "" {
		token := text[:1]
		if token == "$" {
			token = text[:min(2, len(text))]
		}
		switch text = text[len(token):]; {
		case token == "$(" && variant != outside:
			e.fail(v, "this inline assembly has variants within variants")
		case token == "$(", token == "$|" && variant != outside:
			variant++
		case token == "$)" && variant != outside:
			variant = outside
		case variant <= 0:
			kept = append(kept, token...)
		}
	}
	return string(kept)
}

// expandAsm writes the text with $N, ${N}, ${N:modifier}, ${:uid} and the escapes filled in.
func (e *emitter) expandAsm(v ir.Value, text string, operands []asmOperand) {
	unique := e.newLabel()
	for {
		before, rest, found := strings.Cut(text, "$")
		if e.write(before); !found {
			return
		}
		var name, modifier string
		switch {
		case rest == "":
			e.fail(v, "this inline assembly ends in a lone $")
		case strings.IndexByte("$)|", rest[0]) >= 0:
			e.out, text = append(e.out, "$}|"[strings.IndexByte("$)|", rest[0])]), rest[1:]
			continue
		case rest[0] == '{':
			name, text, _ = strings.Cut(rest[1:], "}")
			name, modifier, _ = strings.Cut(name, ":")
		default:
			_, text = cutNumber(rest)
			name = rest[:len(rest)-len(text)]
		}
		index, junk := cutNumber(name)
		switch {
		case name == "" && modifier == "uid":
			e.writeInt(int(unique))
		case name == "" && modifier == "comment":
			e.write("//")
		case name == "" || junk != "" || index >= len(operands):
			e.fail(v, "this inline assembly names an operand that it does not have; write $$ for a dollar sign")
		case modifier == "n" && operands[index].kind == integer:
			e.writeOperand(immediate(b64, -operands[index].n))
		default:
			e.writeOperand(operands[index].operand)
		}
	}
}
