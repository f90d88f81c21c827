package passes

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// A copyExpander turns each parallel copy into moves. A source that an earlier move would overwrite is saved first.
//
//	%a, %b, %c = %b, %a, %c   =>   mov %t, %a;  mov %a, %b;  mov %b, %t;
type copyExpander struct {
	writtenBy []int32 // by Reg: the last copy that wrote it. The first instruction of a list is never one.
	moves     []move
}

type move struct{ to, from ptx.Operand }

func (x *copyExpander) expand(f *ptx.Func) {
	x.writtenBy = dense.Reset(x.writtenBy, f.NumRegs())
	for i := range len(f.Instrs) {
		if isCopy(&f.Instrs[i]) {
			f.Replace(i, func() { x.emitMoves(f, i) })
		}
	}
	f.Commit()
}

func (x *copyExpander) emitMoves(f *ptx.Func, at int) {
	x.moves = x.moves[:0]
	for rest := f.Operands(&f.Instrs[at]); len(rest) > 0; rest = rest[2:] {
		to, from := rest[0], rest[1]
		isRegister := from.Kind == ptx.Register
		// A register that is written twice was coalesced, and so gets one value.
		if from.Kind == ptx.Undefined || isRegister && from.ID == to.ID || x.writtenBy[to.ID] == int32(at) {
			continue
		}
		if isRegister && x.writtenBy[from.ID] == int32(at) {
			from = f.Compute(from.Class, ptx.Opcode{ptx.Mov, from.Class.Untyped()}, from)
		}
		x.writtenBy[to.ID], x.moves = int32(at), append(x.moves, move{to, from})
	}
	for _, m := range x.moves {
		f.Emit(ptx.Opcode{ptx.Mov, m.to.Class.Untyped()}, m.to, m.from)
	}
}
