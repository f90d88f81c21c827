package abi

import (
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// A Slot is the .param variable that carries one parameter or a result.
type Slot struct {
	ptx.Slot
	Type   ir.Type
	ByVal  bool // holds what the pointer points to
	Ext    ptx.Extension
	Number uint32 // among the slots that exist
}

// A Signature has the slots of a function or a call. The zero value is ready for use, and keeps its storage.
type Signature struct {
	Result Slot
	Params []Slot
}

// convention says who can see a function's slots.
type convention uint8

const (
	deviceABI convention = iota
	kernelABI
	privateABI // every caller is known, so arrays may be aligned for vector accesses
)

const (
	// VectorAlign is the alignment that the widest access to a slot needs.
	VectorAlign   = 16
	maxParamAlign = 128
)

func (m *Module) slot(t ir.Type, attrs ir.Param, abi convention) Slot {
	s := Slot{Type: t, ByVal: attrs.Attrs.Has(ir.ByVal)}
	switch {
	case s.ByVal:
		s.Size, s.Align = m.Layout.Size(attrs.Pointee), max(attrs.Align, m.Layout.Align(attrs.Pointee))
	case !t.IsSized():
		return s
	case t.IsPointer() || t == ir.Float || t == ir.Double || t.IsInt() && t.Bits() <= 64:
		s.Scalar, s.Size = true, RoundedSize(m.Layout.Bits(t))
		if abi != kernelABI {
			s.Size = max(s.Size, 4)
		}
		s.Align, s.Ext = s.Size, ExtensionOf(attrs)
		return s
	case t.Bits() == 128: // other compilers align it so, whatever the layout says
		s.Size, s.Align = 16, 16
	default:
		s.Size, s.Align = m.Layout.Size(t), m.Layout.Align(t)
	}
	if attrs.StackAlign != 0 {
		s.Align = attrs.StackAlign
	}
	if abi == privateABI {
		s.Align = max(s.Align, VectorAlign)
	}
	s.Align = min(s.Align, maxParamAlign)
	return s
}

// ExtensionOf returns how the attributes ask for a narrow integer to fill its slot.
func ExtensionOf(attrs ir.Param) ptx.Extension {
	switch {
	case attrs.Attrs.Has(ir.SExt):
		return ptx.SignExtended
	case attrs.Attrs.Has(ir.ZExt):
		return ptx.ZeroExtended
	}
	return 0
}

// RoundedSize returns the size of the smallest access that holds width bits.
func RoundedSize(width int) uint64 { return 1 << bits.Len(uint(width-1)/8) }

func (s *Signature) fill(m *Module, t ir.Type, result ir.Param, param func(int) ir.Param, abi convention) {
	s.Result, s.Params = m.slot(t.Result(), result, abi), s.Params[:0]
	number := uint32(0)
	for i, paramType := range t.Params() {
		p := m.slot(paramType, param(i), abi)
		if p.Number = number; p.Size > 0 {
			number++
		}
		s.Params = append(s.Params, p)
	}
}

// OfIndirectCall fills s for a call through a pointer.
func (s *Signature) OfIndirectCall(m *Module, site *ir.Site) {
	s.fill(m, site.Type, site.Result, site.Param, deviceABI)
}

// OfFunction fills s for a function, and for the calls that name it.
func (s *Signature) OfFunction(m *Module, g *ir.Global) {
	abi := deviceABI
	switch {
	case g.Attrs().Has(ir.Kernel):
		abi = kernelABI
	case g.Linkage().IsLocal() && !m.Symbol(g).AddressTaken:
		abi = privateABI
	}
	s.fill(m, g.Type(), g.Result(), g.Param, abi)
	if abi == kernelABI && s.Result.Size > 0 {
		panic(diag.AtGlobal(g, "the kernel @%s returns a value", g.Name()).
			WithHint("store the result through a pointer parameter"))
	}
	if s.IsTooLarge() {
		panic(diag.AtGlobal(g, "a parameter or the result of @%s is past the limit of %d bytes", g.Name(), limit.ParamSize))
	}
}

// IsTooLarge reports whether a slot is past the limit.
func (s *Signature) IsTooLarge() bool {
	isTooLarge := func(p Slot) bool { return p.Size > limit.ParamSize }
	return isTooLarge(s.Result) || slices.ContainsFunc(s.Params, isTooLarge)
}

// DirectCallee returns the function that v can call by name. A call that disagrees with the function about the
// parameters must go through a pointer, since ptxas checks the others.
func DirectCallee(f *ir.Body, v ir.Value) *ir.Global {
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
