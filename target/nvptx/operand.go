package nvptx

import (
	"strconv"

	"github.com/ptxc/ptxc/ir"
)

// class is a kind of register. Registers are untyped, so a bitcast costs nothing.
type class uint8

const (
	pred class = iota
	b16
	b32
	b64
	b128
	numClasses
)

var classes = [numClasses]struct {
	prefix                    string
	bits                      int
	untyped, signed, unsigned string
}{
	pred: {"p", 1, ".pred", "", ""},
	b16:  {"rs", 16, ".b16", ".s16", ".u16"},
	b32:  {"r", 32, ".b32", ".s32", ".u32"},
	b64:  {"rd", 64, ".b64", ".s64", ".u64"},
	b128: {"rq", 128, ".b128", "", ""},
}

func classFor(bits int) class {
	switch {
	case bits == 1:
		return pred
	case bits <= 16:
		return b16
	case bits <= 32:
		return b32
	}
	return b64
}

func (c class) bits() int       { return classes[c].bits }
func (c class) untyped() string { return classes[c].untyped }

func (c class) integer(signed bool) string {
	if signed {
		return classes[c].signed
	}
	return classes[c].unsigned
}

type operandKind uint8

const (
	register operandKind = iota
	integer
	undefined // any bits will do
	float32Bits
	float64Bits

	// The rest are addresses, which only a memory operand or a mov can name.
	globalSymbol // id is the global's index
	frameSymbol
	paramSymbol // id is the parameter's number in the PTX
	resultSymbol
	argumentSymbol // of the call being written
	returnedSymbol
)

// extension says what is known of the bits above a narrow integer's top bit.
type extension uint8

const (
	zeroExtended extension = 1 << iota
	signExtended
)

func extensionFor(signed bool) extension {
	if signed {
		return signExtended
	}
	return zeroExtended
}

type punctuation uint8

const (
	bracketed punctuation = 1 << iota
	opensVector
	closesVector
)

// An operand is what one register's worth of a value is written as.
type operand struct {
	n     int64 // an immediate, sign-extended from its type, or the offset of an address
	id    uint32
	kind  operandKind
	class class
	ext   extension
	punct punctuation
}

func immediate(c class, n int64) operand { return operand{kind: integer, class: c, n: n} }

func (o operand) isImmediate() bool { return integer <= o.kind && o.kind <= float64Bits }
func (o operand) isSymbol() bool    { return o.kind >= globalSymbol }

// at returns the memory operand offset bytes after the address o.
func (o operand) at(offset int64) operand {
	o.n += offset
	o.punct = bracketed
	return o
}

func (o operand) known(ext extension) operand {
	o.ext = ext
	return o
}

// as makes an immediate read as a constant of type t.
func (o operand) as(t ir.Type) operand {
	switch {
	case o.isImmediate() && t == ir.Float:
		o.kind = float32Bits
	case o.isImmediate() && t == ir.Double:
		o.kind = float64Bits
	}
	return o
}

// braced marks operands as one vector, if they are several.
func braced(operands []operand) []operand {
	if len(operands) > 1 {
		operands[0].punct |= opensVector
		operands[len(operands)-1].punct |= closesVector
	}
	return operands
}

func (o operand) first() operand {
	o.punct |= opensVector
	return o
}

func (o operand) last() operand {
	o.punct |= closesVector
	return o
}

// opcode holds the parts of an instruction's name. Unused ones are empty.
type opcode [7]string

// emit writes one instruction.
func (e *emitter) emit(name opcode, operands ...operand) {
	e.trace.tick()
	out := append(e.out, '\t')
	for i := range name {
		if name[i] != "" {
			out = append(out, name[i]...)
		}
	}
	separator := " \t"
	for _, o := range operands {
		out = e.appendOperand(append(out, separator...), o)
		separator = ", "
	}
	e.out = append(out, ";\n"...)
}

func (e *emitter) write(texts ...string) {
	for _, text := range texts {
		e.out = append(e.out, text...)
	}
}

func (e *emitter) writeInt(n int)         { e.out = appendInt(e.out, int64(n)) }
func (e *emitter) writeOperand(o operand) { e.out = e.appendOperand(e.out, o) }

func (e *emitter) appendOperand(out []byte, o operand) []byte {
	if o.punct&opensVector != 0 {
		out = append(out, '{')
	}
	if o.punct&bracketed != 0 {
		out = append(out, '[')
	}
	switch o.kind {
	case register:
		out = append(append(out, e.sigil...), classes[o.class].prefix...)
		e.trace.note(o, len(out))
		out = appendInt(out, int64(o.id))
	case integer, undefined:
		out = appendInt(out, o.n)
	case float32Bits:
		out = appendHex(append(out, "0f"...), uint64(o.n), 8)
	case float64Bits:
		out = appendHex(append(out, "0d"...), uint64(o.n), 16)
	default:
		out = e.appendSymbol(out, o)
	}
	if o.n != 0 && !o.isImmediate() {
		out = appendInt(append(out, '+'), o.n)
	}
	if o.punct&bracketed != 0 {
		out = append(out, ']')
	}
	if o.punct&closesVector != 0 {
		out = append(out, '}')
	}
	return out
}

func (e *emitter) appendSymbol(out []byte, o operand) []byte {
	if o.kind == globalSymbol {
		return append(out, e.symbols[o.id].name...)
	}
	out = append(out, e.localPrefix...)
	switch o.kind {
	case frameSymbol:
		return append(out, "__local_depot"...)
	case paramSymbol:
		return appendInt(append(append(out, e.name...), "_param_"...), int64(o.id))
	case resultSymbol:
		return append(out, "func_retval0"...)
	case argumentSymbol:
		return appendInt(append(out, "param"...), int64(o.id))
	}
	return append(out, "retval0"...)
}

// appendInt is strconv.AppendInt with a short cut for register numbers, which make up most of the text.
func appendInt(out []byte, n int64) []byte {
	switch u := uint64(n); {
	case u < 10:
		return append(out, '0'+byte(u))
	case u < 100:
		return append(out, '0'+byte(u/10), '0'+byte(u%10))
	case u < 1000:
		return append(out, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	}
	return strconv.AppendInt(out, n, 10)
}

func appendHex(out []byte, n uint64, digits int) []byte {
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		out = append(out, "0123456789ABCDEF"[n>>shift&15])
	}
	return out
}
