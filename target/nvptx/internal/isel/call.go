package isel

import (
	"cmp"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// argumentAttrs returns the attributes of argument i, which the call or the callee may give.
func (s *Selector) argumentAttrs(v ir.Value, i int) ir.Param {
	attrs := s.f.Site(v).Param(i)
	if callee := abi.DirectCallee(s.f, v); callee != nil && !attrs.Attrs.Has(ir.ByVal) {
		return callee.Param(i)
	}
	return attrs
}

func (s *Selector) call(v ir.Value) {
	f, sig, site := s.f, &s.callSignature, s.f.Site(v)
	callee, target := abi.DirectCallee(f, v), f.Arg(v, f.NumArgs(v)-1)
	if callee != nil {
		sig.OfFunction(s.Module.Module, callee)
	} else {
		sig.OfIndirectCall(s.Module.Module, site)
	}
	switch named := f.Callee(v); {
	case site.Type.IsVariadic():
		s.notLowered(v)
	case sig.IsTooLarge():
		s.fail(v, "an argument or the result of this call is past the limit of %d bytes", limit.ParamSize)
	case named != nil && named.Attrs().Has(ir.Kernel):
		s.fail(v, "the kernel @%s cannot be called, as this module does not define it", named.Name())
	}

	call := s.code.AddCall(sig.Result.Slot, callee == nil)
	s.sendArguments(v, sig)
	if callee != nil {
		s.emit(opcode{ptx.Call}, call, s.raw(target))
	} else {
		s.emit(opcode{ptx.Call}, call, s.reg(target))
	}
	if s.uses[v] > 0 {
		s.receiveValue(operand{Kind: ptx.ReturnedSymbol}, &sig.Result, v)
	}
	s.emit(opcode{ptx.EndCall}, call)
}

func (s *Selector) sendArguments(v ir.Value, sig *abi.Signature) {
	for i, arg := range s.f.CallArgs(v) {
		p := &sig.Params[i]
		if p.Size == 0 {
			continue
		}
		s.code.AddArgument(p.Slot)
		symbol := operand{Kind: ptx.ArgumentSymbol, ID: p.Number}
		if attrs := s.argumentAttrs(v, i); p.ByVal {
			align := attrs.Align
			if align == 0 {
				align = s.Layout.Align(attrs.Pointee)
			}
			s.sendCopy(v, symbol, p, arg, align)
		} else {
			p.Ext = cmp.Or(p.Ext, abi.ExtensionOf(s.f.Site(v).Param(i)))
			s.sendValue(symbol, p, arg)
		}
	}
}
