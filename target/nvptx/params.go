package nvptx

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// A piece is where one register of a value lies in its slot, in bits: vectors of odd lanes are packed.
type piece struct{ offset, width uint64 }

func (p piece) size() uint64 { return p.width / 8 }

// isSimple reports whether one access reaches p in a slot of the given alignment.
func (p piece) isSimple(align uint64) bool {
	return p.width >= 8 && p.width&(p.width-1) == 0 && p.offset%p.width == 0 && p.size() <= align
}

func (e *emitter) appendPieces(t ir.Type, offset uint64) {
	switch {
	case t.IsAggregate():
		for i := range t.Len() {
			e.appendPieces(t.Member(i), offset+8*e.layout.Offset(t, i))
		}
	case t.IsVector():
		part, count := Parts(t)
		width := uint64(e.bits(part))
		for i := range uint64(count) {
			for done := uint64(0); done < width; done += 64 {
				e.pieces = append(e.pieces, piece{offset + i*width + done, min(width-done, 64)})
			}
		}
	default: // a scalar has its padding to itself
		part, count := Parts(t)
		for i := range uint64(count) {
			e.pieces = append(e.pieces, piece{offset + 64*i, 8 * roundedSize(e.bits(part))})
		}
	}
}

func (e *emitter) piecesOf(s *slot) []piece {
	e.pieces = e.pieces[:0]
	e.appendPieces(s.typ, 0)
	e.chargeCopy(max(uint64(len(e.pieces)), s.size/s.align))
	return e.pieces
}

// vectorLength returns how many of the first pieces one access can move.
func vectorLength(pieces []piece, align uint64) int {
	first, run := pieces[0], 1
	for run < min(len(pieces), 4) && pieces[run] == (piece{first.offset + uint64(run)*first.width, first.width}) {
		run++
	}
	for _, count := range [...]int{4, 2} {
		if whole := (piece{first.offset, uint64(count) * first.width}); count <= run && whole.isSimple(min(align, vectorAlign)) {
			return count
		}
	}
	return 1
}

// receiveParamsOf reads the parameters that the entry block's instruction v is the first to need, and ahead of the
// terminator all others. That keeps their registers free until then.
func (e *emitter) receiveParamsOf(v ir.Value) {
	f := e.f
	for _, arg := range f.Args(v) {
		if f.Op(arg) == ir.OpParam {
			e.receiveParam(arg)
		}
	}
	if f.Op(v).IsTerminator() {
		for i := range f.NumParams() {
			e.receiveParam(f.Param(i))
		}
	}
}

// receiveLastingParams reads the parameters that blocks after the entry use, in the order of those uses.
func (e *emitter) receiveLastingParams() {
	for _, b := range e.cfg.Order()[1:] {
		for v := range e.f.Instrs(b) {
			for _, arg := range e.f.Args(v) {
				if e.f.Op(arg) == ir.OpParam {
					e.receiveParam(arg)
				}
			}
		}
	}
}

func (e *emitter) receiveParam(v ir.Value) {
	g, i := e.f.Owner(), e.f.Index(v)
	if e.uses[v] == 0 || e.plans[v].received {
		return
	}
	e.plans[v].received = true
	s := &e.signature.params[i]
	switch symbol := (operand{kind: paramSymbol, id: s.number}); {
	case s.byVal && s.size == 0:
		e.bind(v, immediate(e.class(s.typ), 0))
	case s.byVal:
		e.bind(v, e.paramAddress(v, symbol, s.typ.Space()))
	case e.target.OpenCL && g.Attrs().Has(ir.Kernel) && handleKind(g, i) != "":
		symbol.class = b64
		e.bind(v, symbol)
	default:
		e.receiveValue(symbol, s, v)
	}
}

func (e *emitter) byValSymbol(v ir.Value) (operand, bool) {
	if e.f.Op(v) != ir.OpParam {
		return operand{}, false
	}
	s := &e.signature.params[e.f.Index(v)]
	return operand{kind: paramSymbol, id: s.number}, s.byVal && s.size > 0
}

// paramAddress returns the address of a byval parameter in the given space. In a function, unlike a kernel,
// taking it makes ptxas keep the parameter in local memory.
func (e *emitter) paramAddress(v ir.Value, symbol operand, space ir.Space) operand {
	home := Local
	if e.f.Owner().Attrs().Has(ir.Kernel) || space == Param {
		home = Param
	}
	symbol.class = e.class(ir.Pointer(home))
	if space == Param {
		return symbol
	}
	return e.inSpace(v, e.inRegister(symbol), home, space)
}

// receiveValue defines v as the contents of the slot that symbol names.
func (e *emitter) receiveValue(symbol operand, s *slot, v ir.Value) {
	if s.scalar {
		e.receiveScalar(symbol, s, v)
		return
	}
	d := e.defineAll(v)
	for pieces := e.piecesOf(s); len(pieces) > 0; {
		p, count := pieces[0], 1
		switch {
		case !p.isSimple(s.align):
			d[0] = e.receiveBits(symbol, p, s.align, d[0].class)
		case d[0].class == pred:
			d[0] = e.lowBit(e.temp(b16, opcode{"ld.param.b8"}, symbol.at(int64(p.offset/8))))
		default:
			count = vectorLength(pieces, s.align)
			for i := range count {
				if d[i].class == pred {
					count = 1
				}
			}
			var buf [5]operand
			operands := append(braced(append(buf[:0], d[:count]...)), symbol.at(int64(p.offset/8)))
			e.emit(opcode{"ld.param", vectorSuffixes[count], memoryType(p.size(), false)}, operands...)
		}
		pieces, d = pieces[count:], d[count:]
	}
}

func (e *emitter) receiveScalar(symbol operand, s *slot, v ir.Value) {
	width := e.bits(s.typ)
	size := roundedSize(width)
	switch {
	case width == 1:
		e.bind(v, e.lowBit(e.temp(b16, opcode{"ld.param.b8"}, symbol.at(0))))
	case uint64(width) != 8*size:
		e.emit(opcode{"ld.param", memoryType(size, false)}, e.define(v), symbol.at(0))
	default:
		if to, signed := e.widened(v); signed && e.class(e.f.Type(to)) == b16 && !e.isKernelParam(symbol) {
			e.receiveSignedByte(symbol, to)
			return
		}
		d, signed := e.loadTarget(v)
		e.emit(opcode{"ld.param", memoryType(size, signed)}, d, symbol.at(0))
	}
}

func (e *emitter) isKernelParam(symbol operand) bool {
	return symbol.kind == paramSymbol && e.f.Owner().Attrs().Has(ir.Kernel)
}

// receiveSignedByte goes through 32 bits. After ld.param.s8 into 16 bits, ptxas leaves copies of the sign above those,
// and then takes them for zeros.
func (e *emitter) receiveSignedByte(symbol operand, v ir.Value) {
	word := e.temp(b32, opcode{"ld.param.s8"}, symbol.at(0))
	e.emit(opcode{"cvt.u16.u32"}, e.defineKnown(v, signExtended), word)
}

// receiveBits gathers a piece that is misaligned or of an odd width.
func (e *emitter) receiveBits(symbol operand, p piece, align uint64, to class) operand {
	c, sum := max(to, b32), operand{kind: undefined}
	for at := p.offset &^ 7; at < p.offset+p.width; {
		size := chunkSize(at, p.offset+p.width, align)
		chunk := e.temp(c, opcode{"ld.param", memoryType(size, false)}, symbol.at(int64(at/8)))
		chunk = e.shifted(chunk, int64(at)-int64(p.offset))
		if sum.kind != undefined {
			chunk = e.temp(c, opcode{"or", c.untyped()}, sum, chunk)
		}
		sum, at = chunk, at+8*size
	}
	return e.resize(sum, c.bits(), to, false).known(0)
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
func (e *emitter) shifted(o operand, by int64) operand {
	switch c := o.class; {
	case by > 0:
		return e.temp(c, opcode{"shl", c.untyped()}, o, immediate(b32, by))
	case by < 0:
		return e.temp(c, opcode{"shr", c.integer(false)}, o, immediate(b32, -by))
	}
	return o
}

// sendValue stores v in the slot that symbol names.
func (e *emitter) sendValue(symbol operand, s *slot, v ir.Value) {
	if s.size == 0 {
		return
	}
	if s.scalar {
		e.sendScalar(symbol, s, v)
		return
	}
	parts := e.parts(v)
	var carry operand // the low bits of a byte that two pieces share
	for pieces := e.piecesOf(s); len(pieces) > 0; {
		p, count := pieces[0], 1
		if p.isSimple(s.align) {
			count = vectorLength(pieces, s.align)
			e.sendVector(symbol.at(int64(p.offset/8)), p.size(), parts[:count])
		} else {
			carry = e.sendBits(symbol, p, s.align, parts[0], carry)
		}
		pieces, parts = pieces[count:], parts[count:]
	}
}

func (e *emitter) sendScalar(symbol operand, s *slot, v ir.Value) {
	f, signed := e.f, s.ext == signExtended
	switch op := f.Op(v); {
	case op == ir.OpUndef:
		return
	case op == ir.OpTrunc && s.ext == 0 && f.Type(v) != ir.I1, op == ir.OpZExt && e.spans[f.Arg(v, 0)] != (span{}):
		v, signed = f.Arg(v, 0), false
	}
	o, width := e.raw(v), e.bits(f.Type(v))
	if o.isSymbol() {
		o = e.inRegister(o)
	}
	switch {
	case s.ext != 0 || f.Type(v) != s.typ:
	case width == 1: // nobody reads the bits above, and all ones are the cheapest to make
		signed = true
	default:
		width = o.class.bits()
	}
	e.emit(opcode{"st.param", memoryType(s.size, false)}, symbol.at(0), e.resize(o, width, classFor(int(8*s.size)), signed))
}

func (e *emitter) sendVector(address operand, size uint64, parts []operand) {
	var buf [5]operand
	operands, defined := append(buf[:0], address), false
	for _, o := range parts {
		defined = defined || o.kind != undefined
		if o.class == pred {
			o = e.resize(o, 1, b16, true)
		}
		operands = append(operands, e.usable(o))
	}
	if defined {
		braced(operands[1:])
		e.emit(opcode{"st.param", vectorSuffixes[len(parts)], memoryType(size, false)}, operands...)
	}
}

// sendBits scatters a piece that is misaligned or of an odd width. It returns the last byte, which the next piece
// stores again if it starts there.
func (e *emitter) sendBits(symbol operand, p piece, align uint64, o, carry operand) operand {
	c := max(o.class, b32)
	o = e.asBits(e.resize(e.usable(o), min(int(p.width), o.class.bits()), c, false))
	for at := p.offset &^ 7; at < p.offset+p.width; {
		size := chunkSize(at, p.offset+p.width, align)
		chunk := e.resize(e.shifted(o, int64(p.offset)-int64(at)), c.bits(), b32, false)
		if at < p.offset {
			chunk = e.temp(b32, opcode{"or.b32"}, chunk, carry)
		}
		e.emit(opcode{"st.param", memoryType(size, false)}, symbol.at(int64(at/8)), chunk)
		carry, at = chunk, at+8*size
	}
	return carry
}

// sendCopy fills the slot of a byval argument from the memory at ptr.
func (e *emitter) sendCopy(call ir.Value, symbol operand, s *slot, ptr ir.Value, align uint64) {
	ptr = e.specificPointer(ptr)
	source, space := e.addressAt(ptr, 0), e.space(call, e.f.Type(ptr).Space())
	align = min(align, s.align, vectorAlign)
	e.chargeCopy(s.size / align)
	for at := uint64(0); at < s.size; {
		whole := datalayout.AlignAt(align, at)
		for at+whole > s.size {
			whole /= 2
		}
		size := min(whole, 4)
		var buf [5]operand
		words := buf[:whole/size]
		for i := range words {
			words[i] = e.fresh(classFor(int(8 * size)))
		}
		suffix := opcode{"ld", space, vectorSuffixes[len(words)], memoryType(size, false)}
		e.emit(suffix, append(braced(words), source.at(int64(at)))...)
		e.sendVector(symbol.at(int64(at)), size, words)
		at += whole
	}
}
