package nvptx

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
)

// A slot is the .param variable that carries one parameter or a result, under NVIDIA's calling convention.
type slot struct {
	typ         ir.Type
	size, align uint64 // a slot of size 0 is left out, as PTX has no empty variables
	scalar      bool   // declared by its width, and not as an array of bytes
	byVal       bool   // holds what the pointer points to
	ext         extension
	number      uint32
}

type signature struct {
	result slot
	params []slot
}

// convention says who can see a function's slots.
type convention uint8

const (
	deviceABI convention = iota
	kernelABI
	privateABI // every caller is known, so arrays may be aligned for vector accesses
)

const (
	vectorAlign   = 16
	maxParamAlign = 128
)

func (m *moduleWriter) slot(t ir.Type, attrs ir.Param, abi convention) slot {
	s := slot{typ: t, byVal: attrs.Attrs.Has(ir.ByVal)}
	switch {
	case s.byVal:
		s.size, s.align = m.layout.Size(attrs.Pointee), max(attrs.Align, m.layout.Align(attrs.Pointee))
	case !t.IsSized():
		return s
	case t.IsPointer() || t == ir.Float || t == ir.Double || t.IsInt() && t.Bits() <= 64:
		s.scalar, s.size = true, roundedSize(m.layout.Bits(t))
		if abi != kernelABI {
			s.size = max(s.size, 4)
		}
		s.align, s.ext = s.size, extensionOf(attrs)
		return s
	case t.Bits() == 128: // other compilers align it so, whatever the layout says
		s.size, s.align = 16, 16
	default:
		s.size, s.align = m.layout.Size(t), m.layout.Align(t)
	}
	if attrs.StackAlign != 0 {
		s.align = attrs.StackAlign
	}
	if abi == privateABI {
		s.align = max(s.align, vectorAlign)
	}
	s.align = min(s.align, maxParamAlign)
	return s
}

// extensionOf returns how the attributes ask for a narrow integer to fill its slot.
func extensionOf(attrs ir.Param) extension {
	switch {
	case attrs.Attrs.Has(ir.SExt):
		return signExtended
	case attrs.Attrs.Has(ir.ZExt):
		return zeroExtended
	}
	return 0
}

// roundedSize returns the size of the smallest access that holds width bits.
func roundedSize(width int) uint64 { return 1 << bits.Len(uint(width-1)/8) }

func (s *signature) fill(m *moduleWriter, t ir.Type, result ir.Param, param func(int) ir.Param, abi convention) {
	s.result, s.params = m.slot(t.Result(), result, abi), s.params[:0]
	number := uint32(0)
	for i, paramType := range t.Params() {
		p := m.slot(paramType, param(i), abi)
		if p.number = number; p.size > 0 {
			number++
		}
		s.params = append(s.params, p)
	}
}

func (s *signature) ofFunction(m *moduleWriter, g *ir.Global) {
	abi := deviceABI
	switch {
	case g.Attrs().Has(ir.Kernel):
		abi = kernelABI
	case g.Linkage().IsLocal() && !m.symbols[g.Index()].addressTaken:
		abi = privateABI
	}
	s.fill(m, g.Type(), g.Result(), g.Param, abi)
	if abi == kernelABI && s.result.size > 0 {
		panic(diag.AtGlobal(g, "the kernel @%s returns a value", g.Name()).WithHint("store the result through a pointer parameter"))
	}
	if s.isTooLarge() {
		panic(diag.AtGlobal(g, "a parameter or the result of @%s is past the limit of %d bytes", g.Name(), limit.ParamSize))
	}
}

func (s *signature) isTooLarge() bool {
	return s.result.size > limit.ParamSize || slices.ContainsFunc(s.params, func(p slot) bool { return p.size > limit.ParamSize })
}

// checkParamSpace refuses a kernel whose parameters take more bytes than a launch on the target can pass.
func (e *emitter) checkParamSpace() {
	const beforeVolta, small, large = 4096, 4352, 32764
	g, total := e.f.Owner(), uint64(0)
	for _, p := range e.signature.params {
		if p.size > 0 {
			total = datalayout.AlignUp(total, p.align) + p.size
		}
	}
	switch {
	case total > large:
		panic(diag.AtGlobal(g, "the parameters of the kernel @%s take %d bytes, and a launch can pass %d", g.Name(), total, large).
			WithHint("put the data in global memory, and pass a pointer"))
	case total > beforeVolta && e.target.SM < 70:
		e.require(ir.None, "a kernel with more than "+strconv.Itoa(beforeVolta)+" bytes of parameters", 70, 0)
	case total > small:
		e.require(ir.None, "a kernel with more than "+strconv.Itoa(small)+" bytes of parameters", 70, 81)
	}
}

// chargeCopy bounds how much text a few words of IR can ask for, since PTX has no loop that copies a parameter.
func (e *emitter) chargeCopy(accesses uint64) {
	if accesses > limit.SmallCopy && e.copied.Add(accesses) > limit.ParamCopies {
		panic(diag.At(e.unit.Module.Source(), 0, "copying parameters and results is past the limit of %d accesses for a module",
			limit.ParamCopies).WithHint("pass large values through a pointer"))
	}
}

func appendExtent(out []byte, size uint64) []byte {
	return append(appendInt(append(out, '['), int64(size)), ']')
}

// appendDeclaration declares s under the name that the parts make up.
func (s *slot) appendDeclaration(out []byte, name ...string) []byte {
	out = append(out, ".param "...)
	if s.scalar {
		out = append(append(out, memoryType(s.size, false)...), ' ')
	} else {
		out = append(appendInt(append(out, ".align "...), int64(s.align)), " .b8 "...)
	}
	out = appendAll(out, name...)
	if !s.scalar {
		out = appendExtent(out, s.size)
	}
	return out
}

func appendAll(out []byte, texts ...string) []byte {
	for _, text := range texts {
		out = append(out, text...)
	}
	return out
}

// appendHeader writes what a function's declaration and definition have in common.
func (m *moduleWriter) appendHeader(out []byte, g *ir.Global, s *signature) []byte {
	name, isKernel := m.symbols[g.Index()].name, g.Attrs().Has(ir.Kernel)
	switch {
	case isKernel && m.target.OpenCL && g.IsDefined():
		out = append(out, ".entry "...)
	case isKernel:
		out = appendAll(out, m.linkage(g), ".entry ")
	default:
		out = appendAll(out, m.linkage(g), ".func ")
	}
	if s.result.size > 0 {
		out = append(s.result.appendDeclaration(append(out, '('), m.localPrefix, "func_retval0"), ") "...)
	}
	out = appendAll(out, name, "(")
	separator, end := "\n\t", ")"
	for i := range s.params {
		p := &s.params[i]
		if p.size == 0 {
			continue
		}
		out = append(out, separator...)
		separator, end = ",\n\t", "\n)"
		number := strconv.Itoa(int(p.number))
		if isKernel && p.scalar {
			out = appendAll(m.appendKernelParam(out, g, i, p), " ", m.localPrefix, name, "_param_", number)
		} else {
			out = p.appendDeclaration(out, m.localPrefix, name, "_param_", number)
		}
	}
	out = append(out, end...)
	if g.Attrs().Has(ir.NoReturn) && !isKernel && s.result.size == 0 && m.target.PTX >= 64 && !m.symbols[g.Index()].addressTaken {
		out = append(out, "\n.noreturn"...)
	}
	return out
}

var kernelIntTypes = [...]string{1: ".u8", 2: ".u16", 4: ".u32", 8: ".u64"}

// appendKernelParam writes the type of a scalar parameter, which tells the driver how to bind it.
func (m *moduleWriter) appendKernelParam(out []byte, g *ir.Global, i int, p *slot) []byte {
	out = append(out, ".param "...)
	switch handle := handleKind(g, i); {
	case handle != "" && m.target.OpenCL:
		return append(out, handle...)
	case handle != "":
		return appendAll(out, ".u64 .ptr ", handle)
	case p.typ.IsFloat():
		return append(out, floatType(p.typ)...)
	}
	out = append(out, kernelIntTypes[p.size]...)
	if !p.typ.IsPointer() {
		return out
	}
	switch space := p.typ.Space(); {
	case space == Generic && m.target.OpenCL: // OpenCL can bind nothing else to it
		out = append(out, " .ptr .global"...)
	case space == Generic:
		out = append(out, " .ptr"...)
	case space == Global || m.target.OpenCL && (space == Shared || space == Const):
		name, _ := stateSpace(space)
		out = appendAll(out, " .ptr ", name)
	default: // the CUDA driver refuses a module that marks any other
		return out
	}
	return appendInt(append(out, " .align "...), int64(max(g.Param(i).Align, 1)))
}

var handleProperties = [...]struct{ key, kind string }{
	{"nvvm.rdoimage", ".texref"}, {"nvvm.wroimage", ".surfref"}, {"nvvm.rdwrimage", ".surfref"}, {"nvvm.sampler", ".samplerref"},
}

// handleKind returns the opaque type of a kernel parameter that is an image or a sampler, or "".
func handleKind(g *ir.Global, i int) string {
	for _, row := range handleProperties {
		if indices, ok := g.Property(row.key); ok && slices.Contains(strings.Split(indices, ","), strconv.Itoa(i)) {
			return row.kind
		}
	}
	return ""
}
