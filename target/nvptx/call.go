package nvptx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
)

// directCallee returns the function that v can call by name. A call that disagrees with the function about the
// parameters must go through a pointer, since ptxas checks the others.
func directCallee(f *ir.Body, v ir.Value) *ir.Global {
	callee := f.Callee(v)
	if callee == nil || callee.Type() != f.Site(v).Type {
		return nil
	}
	for i, given := range f.Site(v).Params {
		if given.Attrs.Has(ir.ByVal) && given.Pointee != callee.Param(i).Pointee {
			return nil
		}
	}
	return callee
}

// argumentAttrs returns the attributes of argument i, which the call or the callee may give.
func (e *emitter) argumentAttrs(v ir.Value, i int) ir.Param {
	attrs := e.f.Site(v).Param(i)
	if callee := directCallee(e.f, v); callee != nil && !attrs.Attrs.Has(ir.ByVal) {
		return callee.Param(i)
	}
	return attrs
}

func (e *emitter) call(v ir.Value) {
	f, s, site := e.f, &e.callSignature, e.f.Site(v)
	callee, target := directCallee(f, v), f.Arg(v, f.NumArgs(v)-1)
	if callee != nil {
		s.ofFunction(e.moduleWriter, callee)
	} else {
		s.fill(e.moduleWriter, site.Type, site.Result, site.Param, deviceABI)
	}
	switch named := f.Callee(v); {
	case site.Type.IsVariadic():
		e.notLowered(v)
	case s.isTooLarge():
		e.fail(v, "an argument or the result of this call is past the limit of %d bytes", limit.ParamSize)
	case named != nil && named.Attrs().Has(ir.Kernel):
		e.fail(v, "the kernel @%s cannot be called, as this module does not define it", named.Name())
	}

	sequence := strconv.Itoa(e.numCalls)
	e.numCalls++
	e.write("\t{ // callseq ", sequence, ", 0\n")
	e.sendArguments(v, s)
	if s.result.size > 0 {
		e.out = append(s.result.appendDeclaration(append(e.out, '\t'), e.localPrefix, "retval0"), ";\n"...)
	}
	if callee != nil {
		e.writeCall("call.uni", e.raw(target), s)
	} else {
		pointer := e.reg(target)
		e.writePrototype(sequence, s)
		e.writeCall("call", pointer, s)
		e.write(", ", e.localPrefix, "prototype_", sequence)
	}
	e.write(";\n")
	if e.uses[v] > 0 {
		e.receiveValue(operand{kind: returnedSymbol}, &s.result, v)
	}
	e.write("\t} // callseq ", sequence, "\n")
}

func (e *emitter) sendArguments(v ir.Value, s *signature) {
	for i, arg := range e.f.CallArgs(v) {
		p := &s.params[i]
		if p.size == 0 {
			continue
		}
		e.out = append(p.appendDeclaration(append(e.out, '\t'), e.localPrefix, "param", strconv.Itoa(int(p.number))), ";\n"...)
		symbol := operand{kind: argumentSymbol, id: p.number}
		if attrs := e.argumentAttrs(v, i); p.byVal {
			align := attrs.Align
			if align == 0 {
				align = e.layout.Align(attrs.Pointee)
			}
			e.sendCopy(v, symbol, p, arg, align)
		} else {
			p.ext = cmp.Or(p.ext, extensionOf(e.f.Site(v).Param(i)))
			e.sendValue(symbol, p, arg)
		}
	}
}

func (e *emitter) writeCall(name string, target operand, s *signature) {
	e.trace.tick()
	e.write("\t", name, " ")
	if s.result.size > 0 {
		e.write("(", e.localPrefix, "retval0), ")
	}
	e.writeOperand(target)
	e.write(", (")
	e.eachParam(s, func(p *slot) { e.writeOperand(operand{kind: argumentSymbol, id: p.number}) })
	e.write(")")
}

func (e *emitter) writePrototype(sequence string, s *signature) {
	e.write("\t", e.localPrefix, "prototype_", sequence, " : .callprototype (")
	if s.result.size > 0 {
		e.out = s.result.appendDeclaration(e.out, "_")
	}
	e.write(") _ (")
	e.eachParam(s, func(p *slot) { e.out = p.appendDeclaration(e.out, "_") })
	e.write(");\n")
}

// eachParam calls write for the slots that exist, with commas between.
func (e *emitter) eachParam(s *signature, write func(*slot)) {
	for i := range s.params {
		if p := &s.params[i]; p.size > 0 {
			if p.number > 0 {
				e.write(", ")
			}
			write(p)
		}
	}
}

// builtin writes a call to an intrinsic.
func (e *emitter) builtin(v ir.Value) {
	f, name := e.f, e.f.Site(v).Name
	returns := func(t ir.Type) bool { return f.NumArgs(v) == 0 && f.Type(v) == t }
	switch {
	case strings.HasPrefix(name, "llvm.nvvm."):
		e.intrinsic(v)
	case name == "llvm.trap" && returns(ir.Void):
		e.write("\ttrap;\n")
	case name == "llvm.debugtrap" && returns(ir.Void):
		e.write("\tbrkpt;\n")
	case name == "llvm.readcyclecounter" && returns(ir.I64):
		e.template(v, "mov.u64 $d0, %clock64")
	case name == "llvm.readsteadycounter" && returns(ir.I64):
		e.template(v, "mov.u64 $d0, %globaltimer")
	case name == "llvm.tanh.f32": // lowering leaves it only where it may be approximate
		e.require(v, name, 75, 70)
		e.template(v, "tanh.approx.f32 $d0, $0")
	case strings.HasPrefix(name, "llvm.stacksave") && f.Type(v).IsPointer():
		e.require(v, name, 52, 73)
		c := e.class(ir.Pointer(Local))
		e.bind(v, e.inSpace(v, e.temp(c, opcode{"stacksave", c.integer(false)}), Local, f.Type(v).Space()))
	case strings.HasPrefix(name, "llvm.stackrestore") && f.NumArgs(v) == 1 && f.Type(f.Arg(v, 0)).IsPointer():
		e.require(v, name, 52, 73)
		saved := e.inSpace(v, e.reg(f.Arg(v, 0)), f.Type(f.Arg(v, 0)).Space(), Local)
		e.emit(opcode{"stackrestore", saved.class.integer(false)}, saved)
	default:
		e.fail(v, "the intrinsic %s is unknown, or has no meaning on a GPU", name)
	}
}
