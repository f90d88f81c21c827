package isel

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// A piece is where one register of a value lies in its slot, in bits: vectors of odd lanes are packed.
type piece struct{ offset, width uint64 }

func (p piece) size() uint64 { return p.width / 8 }

// isSimple reports whether one access reaches p in a slot of the given alignment.
func (p piece) isSimple(align uint64) bool {
	return p.width >= 8 && p.width&(p.width-1) == 0 && p.offset%p.width == 0 && p.size() <= align
}

func (s *Selector) appendPieces(t ir.Type, offset uint64) {
	switch {
	case t.IsAggregate():
		for i := range t.Len() {
			s.appendPieces(t.Member(i), offset+8*s.Layout.Offset(t, i))
		}
	case t.IsVector():
		part, count := arch.Parts(t)
		width := uint64(s.bits(part))
		for i := range uint64(count) {
			for done := uint64(0); done < width; done += 64 {
				s.pieces = append(s.pieces, piece{offset + i*width + done, min(width-done, 64)})
			}
		}
	default: // a scalar has its padding to itself
		part, count := arch.Parts(t)
		for i := range uint64(count) {
			s.pieces = append(s.pieces, piece{offset + 64*i, 8 * abi.RoundedSize(s.bits(part))})
		}
	}
}

func (s *Selector) piecesOf(slot *abi.Slot) []piece {
	s.pieces = s.pieces[:0]
	s.appendPieces(slot.Type, 0)
	s.chargeCopy(max(uint64(len(s.pieces)), slot.Size/slot.Align))
	return s.pieces
}

// vectorLength returns how many of the first pieces one access can move.
func vectorLength(pieces []piece, align uint64) int {
	first, run := pieces[0], 1
	for run < min(len(pieces), 4) && pieces[run] == (piece{first.offset + uint64(run)*first.width, first.width}) {
		run++
	}
	for _, count := range [...]int{4, 2} {
		whole := piece{first.offset, uint64(count) * first.width}
		if count <= run && whole.isSimple(min(align, abi.VectorAlign)) {
			return count
		}
	}
	return 1
}

// chunkSize returns the size of the widest aligned access from bit at that stays short of end, or a byte.
func chunkSize(at, end, align uint64) uint64 {
	size := min(datalayout.AlignAt(align, at/8), 4)
	for size > 1 && at+8*size > end {
		size /= 2
	}
	return size
}

// shifted moves the bits of o up, or down if by is negative.
func (s *Selector) shifted(o operand, by int64) operand {
	switch c := o.Class; {
	case by > 0:
		return s.compute(c, opcode{ptx.Shl, c.Untyped()}, o, ptx.Imm(b32, by))
	case by < 0:
		return s.compute(c, opcode{ptx.Shr, c.Integer(false)}, o, ptx.Imm(b32, -by))
	}
	return o
}

// chargeCopy bounds how much code a few words of IR can ask for, since PTX has no loop that copies a parameter.
func (s *Selector) chargeCopy(accesses uint64) {
	if accesses > limit.SmallCopy && s.copies.Add(accesses) > limit.ParamCopies {
		panic(diag.At(s.IR.Source(), 0, "copying parameters and results is past the limit of %d accesses for a module",
			limit.ParamCopies).WithHint("pass large values through a pointer"))
	}
}
