package isel

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// alloca gives a slot its place in the frame, or takes it from the stack if its size varies.
func (s *Selector) alloca(v ir.Value) {
	f := s.f
	c, align, space := s.class(ir.Pointer(arch.Local)), f.Align(v), f.Type(v).Space()
	size := s.Layout.Size(f.ElemType(v))
	if space != arch.Local && space != arch.Generic {
		s.fail(v, "a stack slot cannot be in address space %d", space)
	}
	if count, fixed := f.Uint(f.Arg(v, 0)); fixed && f.BlockOf(v) == ir.Entry {
		const largestFrame = 1<<31 - 1
		if !s.optimise && size > 0 {
			// A slot that is read as another type may be less aligned than the access says. Optimised, it would be
			// in registers and work, so it should work here too.
			align = max(align, min(size&-size, abi.VectorAlign))
		}
		offset := datalayout.AlignUp(s.code.FrameSize, align)
		s.code.FrameSize, s.code.FrameAlign = offset+max(size*count, 1), max(s.code.FrameAlign, align)
		if size > largestFrame || count > largestFrame || s.code.FrameSize > largestFrame {
			s.fail(v, "the stack frame of @%s is larger than 2 GiB", f.Owner().Name())
		}
		s.bind(v, s.inSpace(v, operand{Kind: ptx.FrameSymbol, Class: c, N: int64(offset)}, arch.Local, space))
		return
	}
	const stackAlign = 8
	s.require(v, "a stack slot of variable size", 52, 73)
	count := s.resize(s.value(f.Arg(v, 0)), s.bits(f.Type(f.Arg(v, 0))), c, false)
	each, padding := ptx.Imm(c, int64(size)), ptx.Imm(c, stackAlign-1)
	padded := s.compute(c, opcode{ptx.Mad, ptx.Lo, c.Integer(true)}, count, each, padding)
	bytes := s.compute(c, opcode{ptx.And, c.Untyped()}, padded, ptx.Imm(c, -stackAlign))
	slot := s.compute(c, opcode{ptx.Alloca, c.Integer(false)}, bytes, ptx.Imm(b32, int64(max(align, stackAlign))))
	s.bind(v, s.inSpace(v, slot, arch.Local, space))
}
