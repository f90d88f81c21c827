package legalize

import "github.com/ptxc/ptxc/ir"

// A bitReader cuts a row of registers, the lowest bits first, into registers of other sizes. Zeros follow the last.
type bitReader struct {
	*legalizer
	pieces []ir.Value
	used   int // bits of the first piece
}

func (r *bitReader) advance(bits int) {
	if r.used += bits; r.used == r.layout.Bits(r.f.Type(r.pieces[0])) {
		r.pieces, r.used = r.pieces[1:], 0
	}
}

// take returns the next bits as a register of type t.
func (r *bitReader) take(t ir.Type) ir.Value {
	if len(r.pieces) == 0 {
		return r.f.Zero(t)
	}
	piece, want := r.pieces[0], r.layout.Bits(t)
	switch from := r.f.Type(piece); {
	case r.used == 0 && r.layout.Bits(from) == want:
		r.advance(want)
		return r.cast(piece, t)
	case from.IsVector() && from.Elem().Bits() == want && r.used%want == 0:
		lane := r.member(piece, r.used/want)
		r.advance(want)
		return r.cast(lane, t)
	case t.IsVector() && r.layout.Bits(from) == t.Elem().Bits():
		lanes := r.scratch(t.Len())
		for i := range lanes {
			lanes[i] = r.take(t.Elem())
		}
		return r.build(t, lanes...)
	}
	return r.cast(r.takeInt(ir.Int(want)), t)
}

func (r *bitReader) takeInt(t ir.Type) ir.Value {
	result := r.f.Zero(t)
	for got := 0; got < t.Bits() && len(r.pieces) > 0; {
		piece := r.asInt(r.pieces[0])
		n := min(t.Bits()-got, r.width(piece)-r.used)
		if r.f.Op(piece) != ir.OpUndef { // what lies beyond the n bits falls off the top
			result = r.or(result, r.imm(ir.OpShl, r.zext(r.imm(ir.OpLShr, piece, r.used), t), got))
		}
		r.advance(n)
		got += n
	}
	return result
}

func (l *legalizer) isLegalBitcast(v ir.Value) bool {
	x := l.f.Arg(v, 0)
	from, to := l.f.Type(x), l.f.Type(v)
	if from == ir.I64 && to == wordPair() || from == wordPair() && to == ir.I64 { // a move that ptxas sees through
		return true
	}
	return isRegister(from) && isRegister(to) || from == carrier(to) || to == carrier(from) && isOpaque(l.f, x)
}

// repack rewrites a bitcast.
func (l *legalizer) repack(v ir.Value) ir.Value {
	r := bitReader{legalizer: l, pieces: l.flatten(l.f.Arg(v, 0))}
	return l.assemble(l.f.Type(v), r.take)
}
