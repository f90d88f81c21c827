package isel

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// asmOperand is an operand of inline assembly, in the order of its constraints.
type asmOperand struct {
	operand
	result  ir.Type  // of an output
	through ir.Value // the pointer at which an indirect output is stored
}

// inText returns o as an operand of the instruction.
func (o asmOperand) inText() operand {
	if o.result != ir.Void {
		return o.With(ptx.Defined)
	}
	return o.operand
}

func (s *Selector) inlineAsm(v ir.Value) {
	f, site := s.f, s.f.Site(v)
	operands, args := s.asmOperands[:0], f.Args(v)
	outputs := asmOutputs(f.Type(v))
	for constraint := range strings.SplitSeq(site.Constraints, ",") {
		switch {
		case constraint == "" || constraint[0] == '~':
		case constraint[0] == '=' && !strings.Contains(constraint, "*"):
			if len(outputs) == 0 {
				s.fail(v, "this inline assembly has more outputs than its result has members")
			}
			c := s.constraintClass(v, strings.TrimLeft(constraint, "=&"), outputs[0])
			operands, outputs = append(operands, asmOperand{operand: s.code.NewReg(c), result: outputs[0]}), outputs[1:]
		case len(args) == 0:
			s.fail(v, "this inline assembly has more inputs than arguments")
		case strings.Contains(constraint, "*") && !strings.Contains(constraint, "m"):
			operands, args = append(operands, s.indirectOutput(v, constraint, f.NumArgs(v)-len(args))), args[1:]
		default:
			operands, args = append(operands, asmOperand{operand: s.asmInput(v, constraint, args[0], operands)}), args[1:]
		}
	}
	if len(args)+len(outputs) > 0 {
		s.fail(v, "the constraints of this inline assembly do not cover its arguments and results")
	}
	s.asmOperands = operands
	s.list = s.list[:0]
	for _, o := range operands { // the text need not name them all
		s.list = append(s.list, o.inText().With(ptx.Implicit))
	}
	s.expandAsm(v, s.firstVariant(v, site.Name), operands)
	s.emit(opcode{ptx.InlineAsm}, s.list...)
	start := len(s.operands)
	for _, o := range operands {
		if o.through != ir.None {
			s.storeAsmOutput(v, o)
		} else if o.result != ir.Void {
			s.appendAsmOutput(o)
		}
	}
	s.bindFrom(v, start)
}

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
func (s *Selector) constraintClass(v ir.Value, constraint string, t ir.Type) class {
	for _, row := range constraintClasses {
		if !strings.Contains(constraint, row.letter) || constraint[0] == '{' {
			continue
		}
		if row.class == b32 && !t.IsAggregate() && s.bits(t) == 64 && strings.ContainsAny(constraint, "ldN") {
			continue // a later alternative holds all of it
		}
		if row.class == b128 {
			s.require(v, "a 128-bit operand of inline assembly", 70, 83)
		}
		needsPacking := !arch.FitsRegister(t) || row.class == b128
		if needsPacking && (t.IsAggregate() || s.bits(t) != row.class.Bits() || s.bits(arch.RegisterType(t)) < 8) {
			s.fail(v, "the constraint %q does not fit a value of type %s", constraint, t)
		}
		return row.class
	}
	s.fail(v, "the constraint %q is not one of PTX's: b, c, h, r, l, q, f, d, n or m", constraint)
	return 0
}

func (s *Selector) asmInput(v ir.Value, constraint string, arg ir.Value, earlier []asmOperand) operand {
	t := s.f.Type(arg)
	switch {
	case isDigit(constraint[0]):
		tied, _ := cutNumber(constraint)
		if tied >= len(earlier) || earlier[tied].result == ir.Void || !arch.FitsRegister(t) && t != earlier[tied].result {
			s.fail(v, "the constraint %q names no output of its type", constraint)
		}
		// Coalescing should remove this copy: one between two wgmma instructions makes ptxas serialise them.
		s.emit(opcode{ptx.Copy}, earlier[tied].inText(), s.asmRegister(arg, earlier[tied].Class))
		return earlier[tied].operand
	case (strings.HasSuffix(constraint, "m") || strings.Contains(constraint, "*")) && t.IsPointer():
		return s.reg(arg).At(0)
	case strings.ContainsAny(constraint, "inFsX") && s.f.Op(arg) == ir.OpGlobal: // though a register may hold it too
		return s.symbolOf(arg)
	case strings.ContainsAny(constraint, "inFsX") && arch.FitsRegister(t) && s.raw(arg).Kind != ptx.Register:
		if t == ir.I1 {
			return s.extended(s.raw(arg), 1, false)
		}
		return s.raw(arg).As(t)
	case constraint == "X" && arch.FitsRegister(t):
		return s.reg(arg)
	case strings.Trim(constraint, "inFs") == "":
		s.fail(v, "the constraint %q needs a constant", constraint)
	}
	return s.asmRegister(arg, s.constraintClass(v, constraint, t))
}

// asmRegister returns arg in one register of class c.
func (s *Selector) asmRegister(arg ir.Value, c class) operand {
	parts := s.parts(arg)
	if len(parts) == 1 {
		o := s.reg(arg)
		return s.resize(o, o.Class.Bits(), c, false)
	}
	width := s.bits(arch.RegisterType(s.f.Type(arg)))
	whole := s.code.NewReg(c)
	if width == 8 {
		const lowBytes = 0x3340
		pair := s.permute(s.resize(parts[0], 16, b32, false), s.resize(parts[1], 16, b32, false), lowBytes)
		return s.resize(pair, 32, c, false)
	}
	operands := []operand{whole}
	for _, part := range parts {
		operands = append(operands, s.inRegister(part))
	}
	ptx.Braced(operands[1:])
	s.emit(opcode{ptx.Mov, c.Untyped()}, operands...)
	return whole
}

func (s *Selector) appendAsmOutput(o asmOperand) {
	part, count := arch.RegisterType(o.result), s.countRegisters(o.result)
	switch {
	case count == 1:
		s.operands = append(s.operands, s.resize(o.operand, o.Class.Bits(), s.class(part), false).Known(0))
	case part == ir.I8:
		s.operands = append(s.operands, o.operand, s.shifted(o.operand, -8))
	default:
		start := len(s.operands)
		s.appendFresh(o.result)
		parts := ptx.Braced(append([]operand(nil), s.operands[start:]...))
		s.emit(opcode{ptx.Mov, o.Class.Untyped()}, append(parts, o.operand)...)
	}
}

// indirectOutput returns the register for a constraint such as "=*r", whose value goes where argument i points.
func (s *Selector) indirectOutput(v ir.Value, constraint string, i int) asmOperand {
	ptr, t := s.f.Arg(v, i), s.f.Site(v).Param(i).Pointee
	switch {
	case constraint[0] != '=':
		s.fail(v, "the constraint %q asks for an indirect input in a register; load the value first", constraint)
	case !s.f.Type(ptr).IsPointer() || !t.IsSized():
		s.fail(v, "the constraint %q needs a pointer with an elementtype", constraint)
	}
	return asmOperand{s.code.NewReg(s.constraintClass(v, strings.TrimLeft(constraint, "=&*"), t)), t, ptr}
}

func (s *Selector) storeAsmOutput(v ir.Value, o asmOperand) {
	size, space := s.Layout.StoreSize(o.result), s.space(v, s.f.Type(o.through).Space())
	if size != abi.RoundedSize(int(8*size)) {
		s.fail(v, "an indirect output of inline assembly cannot have the type %s", o.result)
	}
	if o.Class == b128 {
		low, high := s.code.NewReg(b64), s.code.NewReg(b64)
		s.emit(opcode{ptx.Mov, ptx.B128}, low.First(), high.Last(), o.operand)
		s.emit(opcode{ptx.St, space, ptx.B64}, s.addressAt(o.through, 0), low)
		s.emit(opcode{ptx.St, space, ptx.B64}, s.addressAt(o.through, 8), high)
		return
	}
	value := s.resize(o.operand, o.Class.Bits(), ptx.ClassFor(int(8*size)), false)
	s.emit(opcode{ptx.St, space, ptx.Untyped(size)}, s.addressAt(o.through, 0), value)
}
