package nvptx

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// alloca gives a slot its place in the frame, or takes it from the stack if its size varies.
func (e *emitter) alloca(v ir.Value) {
	f := e.f
	c, align, space := e.class(ir.Pointer(Local)), f.Align(v), f.Type(v).Space()
	size := e.layout.Size(f.ElemType(v))
	if space != Local && space != Generic {
		e.fail(v, "a stack slot cannot be in address space %d", space)
	}
	if count, fixed := f.Uint(f.Arg(v, 0)); fixed && f.BlockOf(v) == ir.Entry {
		const largestFrame = 1<<31 - 1
		offset := datalayout.AlignUp(e.frameSize, align)
		e.frameSize, e.frameAlign = offset+max(size*count, 1), max(e.frameAlign, align)
		if size > largestFrame || count > largestFrame || e.frameSize > largestFrame {
			e.fail(v, "the stack frame of @%s is larger than 2 GiB", f.Owner().Name())
		}
		e.bind(v, e.inSpace(v, operand{kind: frameSymbol, class: c, n: int64(offset)}, Local, space))
		return
	}
	const stackAlign = 8
	e.require(v, "a stack slot of variable size", 52, 73)
	count := e.resize(e.value(f.Arg(v, 0)), e.bits(f.Type(f.Arg(v, 0))), c, false)
	padded := e.temp(c, opcode{"mad.lo", c.integer(true)}, count, immediate(c, int64(size)), immediate(c, stackAlign-1))
	bytes := e.temp(c, opcode{"and", c.untyped()}, padded, immediate(c, -stackAlign))
	slot := e.temp(c, opcode{"alloca", c.integer(false)}, bytes, immediate(b32, int64(max(align, stackAlign))))
	e.bind(v, e.inSpace(v, slot, Local, space))
}
