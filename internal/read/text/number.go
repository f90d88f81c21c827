package text

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/ascii"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// unsigned reads a count, a size or an index.
func (p *parser) unsigned() uint64 {
	n, ok := p.num, p.kind == integer && int64(p.num) >= 0
	if p.kind == number {
		var err error
		n, err = strconv.ParseUint(p.text, 10, 64)
		ok = err == nil
	}
	if !ok {
		p.expected("an unsigned integer of at most 64 bits")
	}
	p.next()
	return n
}

// isNumeralWord reports whether a token that starts with a letter is a number.
func isNumeralWord(s string) bool {
	switch s {
	case "inf", "nan", "qnan", "snan":
		return true
	}
	return len(s) > 3 && s[1:3] == "0x" && (s[0] == 'u' || s[0] == 's' || s[0] == 'f')
}

// numeral reads any number but a short decimal integer.
func (p *parser) numeral(t ir.Type) ir.Value {
	if t.IsInt() {
		return p.f.BigConst(t, p.bigInteger(t))
	}
	if !t.IsFloat() {
		p.notOfType("a number", t)
	}
	bits := p.float(t)
	if t != ir.FP128 {
		return p.f.Const(t, bits.low)
	}
	return p.f.BigConst(t, bits.big())
}

func (p *parser) checkNumeralLength() {
	if len(p.text) > limit.NumeralLength {
		p.fail("this number is longer than the limit of %d characters", limit.NumeralLength)
	}
}

func (p *parser) bigInteger(t ir.Type) *big.Int {
	p.checkNumeralLength()
	text, base := p.text, 10
	if strings.HasPrefix(text, "u0x") || strings.HasPrefix(text, "s0x") {
		text, base = text[3:], 16
	}
	n, ok := new(big.Int).SetString(text, base)
	if !ok {
		p.notOfType(p.spelling(p.start), t)
	}
	if p.text[0] == 's' && n.Sign() > 0 { // as in LLVM, the highest bit that is set is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	p.next()
	return n
}

// floatBits holds a float of any format.
type floatBits struct{ high, low uint64 }

func (b floatBits) big() *big.Int {
	n := new(big.Int).SetUint64(b.high)
	return n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(b.low))
}

func bitsOf(n *big.Int) floatBits {
	high, low := new(big.Int).Rsh(n, 64), new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64))
	return floatBits{high.Uint64(), low.Uint64()}
}

// float reads a float of type t in any spelling.
func (p *parser) float(t ir.Type) floatBits {
	p.checkNumeralLength()
	text, unsigned := p.text, p.text
	if text[0] == '+' || text[0] == '-' {
		unsigned = text[1:]
	}
	var bits floatBits
	switch {
	case strings.HasPrefix(text, "f0x"):
		bits = p.hexBits(text[3:], t.Bits(), t)
	case strings.HasPrefix(text, "0x") && !strings.ContainsAny(text, "pP"):
		bits = p.hexFloat(text[2:], t)
	case unsigned != "" && ascii.IsDigit(unsigned[0]):
		bits = p.roundedFloat(unsigned, t)
	default:
		return p.specialFloat(unsigned, t)
	}
	p.next()
	return bits
}

// hexBits reads a pattern of at most width bits.
func (p *parser) hexBits(hex string, width int, t ir.Type) (bits floatBits) {
	valid := hex != "" && 4*len(hex) <= width
	for i := range len(hex) {
		digit := hexValue(hex[i])
		valid = valid && digit < 16
		bits = floatBits{bits.high<<4 | bits.low>>60, bits.low<<4 | uint64(digit)}
	}
	if !valid {
		p.notOfType(p.spelling(p.start), t)
	}
	return bits
}

// hexFloat reads what follows 0x: a letter for the format and its bits, or else the bits of a double of equal value.
func (p *parser) hexFloat(hex string, t ir.Type) floatBits {
	switch {
	case t == ir.Half && strings.HasPrefix(hex, "H"), t == ir.BFloat && strings.HasPrefix(hex, "R"):
		return p.hexBits(hex[1:], t.Bits(), t)
	case t == ir.FP128 && strings.HasPrefix(hex, "L") && len(hex) > 16: // the lower half comes first
		bits := floatBits{low: p.hexBits(hex[1:17], 64, t).low}
		if len(hex) > 17 {
			bits.high = p.hexBits(hex[17:], 64, t).low
		}
		return bits
	case t == ir.FP128:
		p.notOfType(p.spelling(p.start), t)
	}
	bits, exact := build.NarrowDouble(p.hexBits(hex, 64, t).low, t)
	if !exact {
		p.fail("%s cannot hold %s exactly", t, p.text)
	}
	return floatBits{low: bits}
}

// roundedFloat reads a decimal or a hexadecimal fraction, and rounds it once.
func (p *parser) roundedFloat(unsigned string, t ir.Type) floatBits {
	double, err := strconv.ParseFloat(p.text, 64)
	if err != nil && !math.IsInf(double, 0) || strings.Contains(unsigned, "_") {
		p.fail("%s is not a number", p.spelling(p.start))
	}
	if t != ir.FP128 && err == nil {
		// A number that is so near to a value of the narrower type also rounds to it.
		if bits, exact := build.NarrowDouble(math.Float64bits(double), t); exact {
			return floatBits{low: bits}
		}
	}
	if t == ir.Float {
		if single, err := strconv.ParseFloat(p.text, 32); err == nil {
			return floatBits{low: uint64(math.Float32bits(float32(single)))}
		}
	}
	bits, finite := build.RoundFloat(exactValue(unsigned), p.text[0] == '-', t)
	if !finite {
		p.fail("%s is too large for %s", p.spelling(p.start), t)
	}
	return bitsOf(bits)
}

// exactValue returns the value of a well-formed numeral. An exponent so far out that the number is zero or
// infinite in every format is first brought nearer.
func exactValue(numeral string) *big.Rat {
	marks, farthest := "eE", 5000+len(numeral)
	if strings.ContainsAny(numeral, "xX") {
		marks, farthest = "pP", 4*farthest
	}
	if i := strings.IndexAny(numeral, marks); i >= 0 {
		exponent, _ := strconv.Atoi(numeral[i+1:]) // saturates
		numeral = numeral[:i+1] + strconv.Itoa(max(-farthest, min(exponent, farthest)))
	}
	value, _ := new(big.Rat).SetString(numeral)
	return value
}

// specialFloat reads an infinity or a NaN. The payload of a NaN is without the bit that makes it quiet.
func (p *parser) specialFloat(name string, t ir.Type) floatBits {
	start, negative := p.start, p.text[0] == '-'
	if name != "inf" && name != "qnan" && name != "nan" && name != "snan" {
		p.notOfType(p.spelling(start), t)
	}
	quietBit := build.FractionBits(t) - 1
	fraction := new(big.Int)
	if p.next(); (name == "nan" || name == "snan") && p.accept('(') {
		hex, ok := strings.CutPrefix(p.text, "0x")
		if p.kind != number || !ok {
			p.expected("a hexadecimal payload")
		}
		fraction = p.hexBits(hex, 128, t).big()
		if fraction.BitLen() > quietBit || name == "snan" && fraction.Sign() == 0 {
			p.fail("%s is not the payload of a %s of type %s", p.text, name, t)
		}
		p.next()
		p.expect(')')
	} else if name == "snan" {
		fraction.SetBit(fraction, quietBit-1, 1)
	}
	if name == "qnan" || name == "nan" {
		fraction.SetBit(fraction, quietBit, 1)
	}
	return bitsOf(fraction.Or(fraction, build.Infinity(negative, t)))
}
