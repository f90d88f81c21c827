package ir

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// operand spells v with its type.
func (p *printer) operand(v Value) string { return p.typ(p.f.Type(v)) + " " + p.value(v) }

func (p *printer) operands(values []Value) string { return joined(values, p.operand) }

// value spells v without its type.
func (p *printer) value(v Value) string {
	f := p.f
	switch op, t := f.Op(v), f.Type(v); {
	case op == OpParam || f.BlockOf(v) != NoBlock:
		return "%" + strconv.Itoa(p.numbers[v])
	case t == Token:
		return "none"
	case t == Metadata:
		return "!{}"
	case op == OpConst && t.Bits() > 64:
		return wideNumber(t, f.Big(v))
	case op == OpConst:
		return number(t, f.nodes[v].imm)
	case op == OpGlobal:
		return globalName(f.Global(v).name)
	case op == OpZero || op == OpUndef:
		return op.String()
	case op == OpBytes:
		return image(t, f.Image(v))
	case op == OpAggregate || op == OpBuild:
		return bracket(t, p.operands(f.Args(v)))
	}
	return p.expression(v)
}

// expression spells a constant expression. Those that LLVM 22 no longer has are spelled as older versions did.
func (p *printer) expression(v Value) string {
	f := p.f
	op, text := f.Op(v), p.operands(f.Args(v))
	switch {
	case op == OpGEP:
		text = p.typ(f.ElemType(v)) + ", " + text
	case op == OpPtrAdd:
		text = "i8, " + text
	case op.IsConversion():
		text += " to " + p.typ(f.Type(v))
	case op == OpExtractValue || op == OpInsertValue:
		text += ", " + strconv.Itoa(f.Index(v))
	}
	return p.mnemonic(v) + " (" + text + ")"
}

func number(t Type, bits uint64) string {
	switch {
	case t.IsPointer():
		return "null"
	case t == I1:
		return strconv.FormatBool(bits != 0)
	case t == Half:
		return fmt.Sprintf("0xH%04X", bits)
	case t == BFloat:
		return fmt.Sprintf("0xR%04X", bits)
	case t == Float:
		return double(widenFloat(uint32(bits)))
	case t == Double:
		return double(bits)
	}
	return signedNumber(t, bits)
}

func signedNumber(t Type, bits uint64) string {
	spare := 64 - t.Bits()
	return strconv.FormatInt(int64(bits<<spare)>>spare, 10)
}

// widenFloat returns the double that stands for a float. A conversion would make a signalling NaN quiet.
func widenFloat(bits uint32) uint64 {
	if x := float64(math.Float32frombits(bits)); !math.IsNaN(x) {
		return math.Float64bits(x)
	}
	return uint64(bits>>31)<<63 | 0x7FF<<52 | uint64(bits&(1<<23-1))<<29
}

// double prefers a short decimal, if that loses nothing.
func double(bits uint64) string {
	x := math.Float64frombits(bits)
	text := strconv.FormatFloat(x, 'e', 6, 64)
	if back, err := strconv.ParseFloat(text, 64); err == nil && back == x && !math.IsInf(x, 0) {
		return text
	}
	return fmt.Sprintf("0x%016X", bits)
}

func wideNumber(t Type, bits *big.Int) string {
	if t == FP128 {
		digits := fmt.Sprintf("%032X", bits)
		return "0xL" + digits[16:] + digits[:16]
	}
	if bits.BitLen() == t.Bits() {
		bits.Sub(bits, new(big.Int).Lsh(big.NewInt(1), uint(t.Bits())))
	}
	return bits.String()
}

func image(t Type, data string) string {
	if t.Elem() == I8 {
		return "c" + quote(data)
	}
	var s strings.Builder
	prefix, size := t.Elem().String()+" ", t.Elem().Bits()/8
	for i := 0; i < len(data); i += size {
		var word [8]byte
		copy(word[:], data[i:i+size])
		s.WriteString(when(i > 0, ", ") + prefix + number(t.Elem(), binary.LittleEndian.Uint64(word[:])))
	}
	return bracket(t, s.String())
}
