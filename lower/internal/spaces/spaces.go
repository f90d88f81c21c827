// Package spaces decides which memory each pointer and each by-value parameter is in, and which memory is read-only.
// An access through a generic pointer must test the address first, and ptxas can assume less about it.
package spaces

import (
	"cmp"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// An inference is a sparse dataflow analysis. Each pointer starts at anySpace, and falls to one space and then to
// Generic as its sources are met.
type inference struct {
	w        *pass.Worker
	f        *ir.Body
	pointers []pointerInfo // by Value
	derived  []ir.Value    // offsets, phis and selects, in order
	stack    []ir.Value
	starts   []ir.Value // by Block: what follows its phis, once that was needed
	users    *analysis.Users
}

type pointerInfo struct {
	space   ir.Space // Generic for any value that the pass leaves alone
	retyped bool
	cast    ir.Value // of a retyped value its generic form, and of any other its specific form
	base    ir.Value // of an offset, what is left when all offsets are taken off
}

// anySpace is the space of a pointer whose sources have not been seen yet.
const anySpace = ^ir.Space(0)

// Infer finds the generic pointers that can point into only one address space, and gives them that type.
//
//	%p = addrspacecast ptr addrspace(3) @tile to ptr
//	%q = ptradd ptr %p, %i                            =>   %q = ptradd ptr addrspace(3) @tile, %i
//	load float, ptr %q                                     load float, ptr addrspace(3) %q
func Infer(w *pass.Worker, f *ir.Body) {
	s := pass.State[inference](w)
	s.w, s.f = w, f
	if s.seed() {
		s.solve()
		s.rewrite()
	}
}

func isKernel(g *ir.Global) bool { return g.Kind() == ir.Function && g.Attrs().Has(ir.Kernel) }

// seed gives each generic pointer its first guess, and reports whether any source has a known space.
func (s *inference) seed() (found bool) {
	f, inKernel := s.f, isKernel(s.f.Owner())
	s.pointers, s.derived = dense.Reset(s.pointers, f.NumValues()), s.derived[:0]
	for i := range f.NumParams() {
		if param := f.Param(i); f.Type(param) == ir.Ptr && s.w.Spaces.SpaceOf(f, param) == nvptx.Global {
			s.pointers[param].space, found = nvptx.Global, true
		}
	}
	for _, b := range s.w.CFG(f).Order() {
		for v := range f.Instrs(b) {
			if f.Type(v) != ir.Ptr {
				continue
			}
			p := &s.pointers[v]
			switch f.Op(v) {
			case ir.OpPtrAdd, ir.OpPhi, ir.OpSelect:
				p.space, s.derived = anySpace, append(s.derived, v)
				if f.Op(v) == ir.OpPtrAdd {
					p.base = s.baseOf(f.Arg(v, 0))
				}
				continue
			case ir.OpAlloca:
				p.space, p.retyped = nvptx.Local, true
			case ir.OpAddrSpaceCast:
				p.space, p.cast = f.Type(f.Arg(v, 0)).Space(), f.Arg(v, 0)
			case ir.OpIntToPtr:
				p.space = s.spaceOfAddress(f.Arg(v, 0), inKernel)
			default:
				if inKernel && s.comesFromHost(v) {
					p.space = nvptx.Global
				}
			}
			found = found || p.space != nvptx.Generic
		}
	}
	return found
}

func (s *inference) baseOf(ptr ir.Value) ir.Value { return cmp.Or(s.pointers[ptr].base, ptr) }

// comesFromHost reports whether v is one of the kernel's parameters, or a member of one.
func (s *inference) comesFromHost(v ir.Value) bool {
	f := s.f
	for f.Op(v) == ir.OpExtractValue {
		v = f.Arg(v, 0)
	}
	if f.Op(v) != ir.OpLoad {
		return f.Op(v) == ir.OpParam
	}
	ptr := s.baseOf(f.Arg(v, 0))
	return f.Op(ptr) == ir.OpAddrSpaceCast && f.Type(f.Arg(ptr, 0)).Space() == nvptx.Param
}

// solve narrows the guesses until they agree. Each falls at most twice: to one space, and then to Generic.
func (s *inference) solve() {
	f, hasPhi := s.f, false
	for _, v := range s.derived {
		for _, source := range analysis.PointerSources(f, v) {
			s.meet(v, source)
		}
		hasPhi = hasPhi || f.Op(v) == ir.OpPhi
	}
	if !hasPhi { // only a phi can have been ahead of a source
		return
	}
	s.users = s.w.Users(f)
	s.stack = append(s.stack[:0], s.derived...)
	s.propagate()
	for _, v := range s.derived { // made of undefined pointers alone, and so of no help to its users
		if s.pointers[v].space == anySpace {
			s.pointers[v].space, s.stack = nvptx.Generic, append(s.stack, v)
		}
	}
	s.propagate()
}

func (s *inference) propagate() {
	for f := s.f; len(s.stack) > 0; {
		source := dense.Pop(&s.stack)
		for _, user := range s.users.Of(source) {
			op := f.Op(user)
			if f.Type(user) == ir.Ptr && (op == ir.OpPtrAdd || op == ir.OpPhi || op == ir.OpSelect) && s.meet(user, source) {
				s.stack = append(s.stack, user)
			}
		}
	}
}

// meet narrows the guess for v by one of its sources, and reports whether it changed.
func (s *inference) meet(v, source ir.Value) bool {
	guess, space := &s.pointers[v].space, s.pointers[source].space
	switch f := s.f; {
	case f.Op(source) == ir.OpUndef && f.Op(v) == ir.OpPhi, space == anySpace, space == *guess, *guess == nvptx.Generic:
		return false
	case *guess == anySpace:
		*guess = space
	default:
		*guess = nvptx.Generic
	}
	return true
}

func (s *inference) spaceOf(v ir.Value) ir.Space {
	if int(v) >= len(s.pointers) {
		return nvptx.Generic
	}
	return s.pointers[v].space
}
