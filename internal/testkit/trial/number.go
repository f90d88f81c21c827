package trial

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
)

// An element is a type of number.
type element struct {
	class    byte // 'i', 'u' or 'f'
	bits     int
	fraction int // bits, of a float
}

var floats = map[string]element{"f16": {'f', 16, 10}, "bf16": {'f', 16, 7}, "f32": {'f', 32, 23}, "f64": {'f', 64, 52}}

func parseElement(name string) (element, error) {
	if e, ok := floats[name]; ok {
		return e, nil
	}
	if bits, err := strconv.Atoi(name[min(1, len(name)):]); err == nil && bits > 0 && (name[0] == 'i' || name[0] == 'u') {
		return element{class: name[0], bits: bits}, nil
	}
	return element{}, fmt.Errorf("%q is not a type such as i32, u8, f16, bf16, f32 or f64", name)
}

// size is the room that an element takes, which is a power of two.
func (e element) size() int {
	size := 1
	for 8*size < e.bits {
		size *= 2
	}
	return size
}

// A number is one element of some data.
type number struct {
	element
	offset int
	text   string
}

// A data is the bytes of a value or a buffer, and the numbers that they spell.
type data struct {
	bytes   []byte
	numbers []number
	align   int
}

// unset fills memory whose contents are not stated.
const unset = 0xA5

func (d *data) pad(align int) {
	for d.align = max(d.align, align); len(d.bytes)%align != 0; {
		d.bytes = append(d.bytes, unset)
	}
}

func (d *data) appendData(member data) {
	d.pad(member.align)
	for _, n := range member.numbers {
		n.offset += len(d.bytes)
		d.numbers = append(d.numbers, n)
	}
	d.bytes = append(d.bytes, member.bytes...)
}

func (d *data) appendNumber(e element, text string) error {
	image := slices.Repeat([]byte{unset}, e.size())
	if text != "?" {
		x, err := e.parse(text)
		if err != nil {
			return err
		}
		slices.Reverse(x.Mod(x, power(8*len(image))).FillBytes(image))
	}
	d.appendData(data{image, []number{{e, 0, text}}, min(e.size(), 16)})
	return nil
}

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// parse returns an integer, or the bits of a float.
func (e element) parse(text string) (*big.Int, error) {
	isBits := strings.HasPrefix(text, "0x") && !strings.Contains(text, "p")
	if e.class == 'f' && !isBits {
		x, err := strconv.ParseFloat(strings.TrimPrefix(text, "~"), 64)
		return new(big.Int).SetUint64(e.encode(x)), err
	}
	x, ok := new(big.Int).SetString(text, 0)
	if !ok || x.Cmp(power(e.bits)) >= 0 || x.Cmp(new(big.Int).Neg(power(e.bits-1))) < 0 {
		return nil, fmt.Errorf("%q is not a number of %d bits", text, e.bits)
	}
	return x, nil
}

func (e element) exponents() (bias int, infinity uint64) {
	width := e.bits - 1 - e.fraction
	return 1<<(width-1) - 1, (1<<width - 1) << e.fraction
}

// encode rounds x to the nearest float of the type.
func (e element) encode(x float64) (bits uint64) {
	bias, infinity := e.exponents()
	if math.Signbit(x) {
		bits = 1 << (e.bits - 1)
	}
	switch {
	case math.IsNaN(x):
		return infinity | 1<<(e.fraction-1)
	case math.IsInf(x, 0):
		return bits | infinity
	}
	exponent := max(math.Ilogb(x), 1-bias)
	significand := uint64(math.RoundToEven(math.Ldexp(math.Abs(x), e.fraction-exponent)))
	return bits | min(uint64(exponent+bias-1)<<e.fraction+significand, infinity)
}

func (e element) decode(bits uint64) float64 {
	bias, infinity := e.exponents()
	sign, magnitude := 1-2*float64(bits>>(e.bits-1)), bits&(1<<(e.bits-1)-1)
	switch {
	case magnitude > infinity:
		return math.NaN()
	case magnitude == infinity:
		return math.Inf(int(sign))
	}
	exponent := max(magnitude>>e.fraction, 1)
	return sign * math.Ldexp(float64(magnitude-(exponent-1)<<e.fraction), int(exponent)-bias-e.fraction)
}

// read returns the bits of n in an image, which may end with the last byte that has some of them.
func (n number) read(image []byte) *big.Int {
	bytes := slices.Clone(image[min(n.offset, len(image)):min(n.offset+n.size(), len(image))])
	slices.Reverse(bytes)
	x := new(big.Int).SetBytes(bytes)
	return x.Mod(x, power(n.bits))
}

func (n number) format(bits *big.Int) string {
	switch {
	case n.class == 'f':
		return fmt.Sprintf("%v (%#x)", n.decode(bits.Uint64()), bits)
	case n.class == 'i' && bits.Bit(n.bits-1) != 0:
		return fmt.Sprintf("%v (%#x)", new(big.Int).Sub(bits, power(n.bits)), bits)
	}
	return fmt.Sprintf("%v (%#[1]x)", bits)
}

func (n number) accepts(got, want *big.Int) bool {
	const roughly = 4 // ulps
	switch {
	case n.text == "nan":
		return math.IsNaN(n.decode(got.Uint64()))
	case n.text[0] == '~':
		return new(big.Int).Sub(got, want).CmpAbs(big.NewInt(roughly)) <= 0
	}
	return got.Cmp(want) == 0
}

// compare reports the first few numbers that differ from those of a buffer.
func (d *data) compare(what string, b *ptxsim.Buffer) error {
	const most = 8
	var wrong []string
	for i, n := range d.numbers {
		switch got := n.read(b.Data); {
		case n.text == "?":
		case n.read(b.Undefined).Sign() != 0:
			wrong = append(wrong, fmt.Sprintf("[%d] is undefined, want %s", i, n.text))
		case !n.accepts(got, n.read(d.bytes)):
			wrong = append(wrong, fmt.Sprintf("[%d] is %s, want %s", i, n.format(got), n.text))
		}
	}
	if wrong != nil {
		return fmt.Errorf("%s: %s", what, strings.Join(wrong[:min(len(wrong), most)], "; "))
	}
	return nil
}
