package printer

import (
	"strconv"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// appendSlot declares s under the name that the parts make up.
func appendSlot(out []byte, s ptx.Slot, name ...string) []byte {
	out = append(out, ".param "...)
	if s.Scalar {
		return appendAll(append(appendWord(out, ptx.Untyped(s.Size)), ' '), name...)
	}
	out = append(appendInt(append(out, ".align "...), int64(s.Align)), " .b8 "...)
	return appendExtent(appendAll(out, name...), s.Size)
}

// appendSignature writes what a function's declaration and definition have in common.
func (m *Printer) appendSignature(out []byte, g *ir.Global, s *abi.Signature) []byte {
	symbol, isKernel := m.Symbol(g), g.Attrs().Has(ir.Kernel)
	switch {
	case isKernel && m.Target.OpenCL && g.IsDefined():
		out = append(out, ".entry "...)
	case isKernel:
		out = appendAll(out, m.Linkage(g), ".entry ")
	default:
		out = appendAll(out, m.Linkage(g), ".func ")
	}
	if s.Result.Size > 0 {
		out = append(appendSlot(append(out, '('), s.Result.Slot, m.LocalPrefix, "func_retval0"), ") "...)
	}
	out = appendAll(out, symbol.Name, "(")
	separator, end := "\n\t", ")"
	for i := range s.Params {
		p := &s.Params[i]
		if p.Size == 0 {
			continue
		}
		out = append(out, separator...)
		separator, end = ",\n\t", "\n)"
		number := strconv.Itoa(int(p.Number))
		if isKernel && p.Scalar {
			out = appendAll(m.appendKernelParam(out, g, i, p), " ", m.LocalPrefix, symbol.Name, "_param_", number)
		} else {
			out = appendSlot(out, p.Slot, m.LocalPrefix, symbol.Name, "_param_", number)
		}
	}
	out = append(out, end...)
	if g.Attrs().Has(ir.NoReturn) && !isKernel && s.Result.Size == 0 && m.Target.HasAlready(0, 64) && !symbol.AddressTaken {
		out = append(out, "\n.noreturn"...)
	}
	return out
}

// appendKernelParam writes the type of a scalar parameter, which tells the driver how to bind it.
func (m *Printer) appendKernelParam(out []byte, g *ir.Global, i int, p *abi.Slot) []byte {
	out = append(out, ".param "...)
	switch handle := abi.HandleKind(g, i); {
	case handle != "" && m.Target.OpenCL:
		return append(out, handle...)
	case handle != "":
		return appendAll(out, ".u64 .ptr ", handle)
	case p.Type.IsFloat():
		return appendWord(out, ptx.FloatType(p.Type))
	}
	out = appendWord(out, ptx.Unsigned(p.Size))
	if !p.Type.IsPointer() {
		return out
	}
	switch space := p.Type.Space(); {
	case space == arch.Generic && m.Target.OpenCL: // OpenCL can bind nothing else to it
		out = append(out, " .ptr .global"...)
	case space == arch.Generic:
		out = append(out, " .ptr"...)
	case space == arch.Global || m.Target.OpenCL && (space == arch.Shared || space == arch.Const):
		name, _ := arch.StateSpace(space)
		out = appendWord(append(out, " .ptr "...), name)
	default: // the CUDA driver refuses a module that marks any other
		return out
	}
	return appendInt(append(out, " .align "...), int64(max(g.Param(i).Align, 1)))
}
