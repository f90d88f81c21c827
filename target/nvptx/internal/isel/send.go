package isel

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// sendValue stores v in the slot that symbol names.
func (s *Selector) sendValue(symbol operand, slot *abi.Slot, v ir.Value) {
	if slot.Size == 0 {
		return
	}
	if slot.Scalar {
		s.sendScalar(symbol, slot, v)
		return
	}
	parts := s.parts(v)
	var carry operand // the low bits of a byte that two pieces share
	for pieces := s.piecesOf(slot); len(pieces) > 0; {
		p, count := pieces[0], 1
		if p.isSimple(slot.Align) {
			count = vectorLength(pieces, slot.Align)
			s.sendVector(symbol.At(int64(p.offset/8)), p.size(), parts[:count])
		} else {
			carry = s.sendBits(symbol, p, slot.Align, parts[0], carry)
		}
		pieces, parts = pieces[count:], parts[count:]
	}
}

func (s *Selector) sendScalar(symbol operand, slot *abi.Slot, v ir.Value) {
	f, signed := s.f, slot.Ext == ptx.SignExtended
	switch op := f.Op(v); {
	case op == ir.OpUndef:
		return
	case op == ir.OpTrunc && slot.Ext == 0 && f.Type(v) != ir.I1, op == ir.OpZExt && s.spans[f.Arg(v, 0)] != (span{}):
		v, signed = f.Arg(v, 0), false
	}
	o, width := s.raw(v), s.bits(f.Type(v))
	if o.IsSymbol() {
		o = s.inRegister(o)
	}
	switch {
	case slot.Ext != 0 || f.Type(v) != slot.Type:
	case width == 1: // nobody reads the bits above, and all ones are the cheapest to make
		signed = true
	default:
		width = o.Class.Bits()
	}
	o = s.resize(o, width, ptx.ClassFor(int(8*slot.Size)), signed)
	s.emit(opcode{ptx.St, ptx.Param, ptx.Untyped(slot.Size)}, symbol.At(0), o)
}

func (s *Selector) sendVector(address operand, size uint64, parts []operand) {
	var buf [5]operand
	operands, defined := append(buf[:0], address), false
	for _, o := range parts {
		defined = defined || o.Kind != ptx.Undefined
		if o.Class == pred {
			o = s.resize(o, 1, b16, true)
		}
		operands = append(operands, s.usable(o))
	}
	if defined {
		ptx.Braced(operands[1:])
		s.emit(opcode{ptx.St, ptx.Param, vectorSuffixes[len(parts)], ptx.Untyped(size)}, operands...)
	}
}

// sendBits scatters a piece that is misaligned or of an odd width. It returns the last byte, which the next piece
// stores again if it starts there.
func (s *Selector) sendBits(symbol operand, p piece, align uint64, o, carry operand) operand {
	c := max(o.Class, b32)
	o = s.resize(s.usable(o), min(int(p.width), o.Class.Bits()), c, false)
	for at := p.offset &^ 7; at < p.offset+p.width; {
		size := chunkSize(at, p.offset+p.width, align)
		chunk := s.resize(s.shifted(o, int64(p.offset)-int64(at)), c.Bits(), b32, false)
		if at < p.offset {
			chunk = s.compute(b32, opcode{ptx.Or, ptx.B32}, chunk, carry)
		}
		s.emit(opcode{ptx.St, ptx.Param, ptx.Untyped(size)}, symbol.At(int64(at/8)), chunk)
		carry, at = chunk, at+8*size
	}
	return carry
}

// sendCopy fills the slot of a byval argument from the memory at ptr.
func (s *Selector) sendCopy(call ir.Value, symbol operand, slot *abi.Slot, ptr ir.Value, align uint64) {
	ptr = s.specificPointer(ptr)
	source, space := s.addressAt(ptr, 0), s.space(call, s.f.Type(ptr).Space())
	align = min(align, slot.Align, abi.VectorAlign)
	s.chargeCopy(slot.Size / align)
	for at := uint64(0); at < slot.Size; {
		whole := datalayout.AlignAt(align, at)
		for at+whole > slot.Size {
			whole /= 2
		}
		size := min(whole, 4)
		var buf [5]operand
		words := buf[:whole/size]
		for i := range words {
			words[i] = s.code.NewReg(ptx.ClassFor(int(8 * size)))
		}
		suffix := opcode{ptx.Ld, space, vectorSuffixes[len(words)], ptx.Untyped(size)}
		s.emit(suffix, append(ptx.Braced(words), source.At(int64(at)))...)
		s.sendVector(symbol.At(int64(at)), size, words)
		at += whole
	}
}
