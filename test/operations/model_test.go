package operations_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
)

// A kind is a scalar or a vector type.
type kind struct {
	scalar   string
	bits     int
	fraction int // bits, of a float
	lanes    int // 0 for a scalar
}

var (
	half     = kind{"half", 16, 10, 0}
	bfloat   = kind{"bfloat", 16, 7, 0}
	float    = kind{"float", 32, 23, 0}
	double   = kind{"double", 64, 52, 0}
	fp128    = kind{"fp128", 128, 112, 0}
	boolean  = integer(1)
	i8, i32  = integer(8), integer(32)
	zero     = big.NewInt(0)
	one      = big.NewInt(1)
	minusOne = big.NewInt(-1)
)

func integer(bits int) kind { return kind{scalar: fmt.Sprint("i", bits), bits: bits} }

func (k kind) times(lanes int) kind {
	k.lanes = lanes
	return k
}

func (k kind) String() string {
	if k.lanes == 0 {
		return k.scalar
	}
	return fmt.Sprintf("<%d x %s>", k.lanes, k.scalar)
}

func (k kind) count() int { return max(k.lanes, 1) }
func (k kind) size() int  { return (k.count()*k.bits + 7) / 8 }

// A value has the bits of each lane. In a result, nil is a lane that may hold anything.
type value []*big.Int

func power(n int) *big.Int { return new(big.Int).Lsh(one, uint(n)) }

func (k kind) wrap(x *big.Int) *big.Int {
	if x.Sign() >= 0 && x.BitLen() <= k.bits {
		return x
	}
	mask := power(k.bits)
	return mask.And(x, mask.Sub(mask, one))
}

func (k kind) signed(x *big.Int) *big.Int {
	if x.Bit(k.bits-1) == 0 {
		return x
	}
	return new(big.Int).Sub(x, power(k.bits))
}

func (k kind) generate(lane func(i int) *big.Int) value {
	v := make(value, k.count())
	for i := range v {
		v[i] = lane(i)
	}
	return v
}

// join and split convert between a value and all its bits.
func (k kind) join(v value) *big.Int {
	all := new(big.Int)
	for _, lane := range slices.Backward(v) {
		all.Lsh(all, uint(k.bits)).Or(all, k.wrap(lane))
	}
	return all
}

func (k kind) split(all *big.Int) value {
	return k.generate(func(i int) *big.Int { return k.wrap(new(big.Int).Rsh(all, uint(i*k.bits))) })
}

func (k kind) store(memory []byte, v value) { slices.Reverse(k.join(v).FillBytes(memory[:k.size()])) }

func (k kind) load(memory []byte) value {
	if k.bits == 8 {
		return k.generate(func(i int) *big.Int { return big.NewInt(int64(memory[i])) })
	}
	image := slices.Clone(memory[:k.size()])
	slices.Reverse(image)
	return k.split(new(big.Int).SetBytes(image))
}

func randomBits(r *rand.Rand, bits int) *big.Int {
	x := new(big.Int)
	for range (bits + 63) / 64 {
		x.Lsh(x, 64).Or(x, new(big.Int).SetUint64(r.Uint64()))
	}
	return integer(bits).wrap(x)
}

// edge returns a lane that is likely to be special: next to zero, to a power of two or to a tie in rounding.
func (k kind) edge(r *rand.Rand) *big.Int {
	if k.fraction != 0 {
		return k.floatEdge(r)
	}
	x := big.NewInt(r.Int64N(3) - 1)
	switch top := r.IntN(k.bits); r.IntN(7) {
	case 0:
	case 1:
		x.Add(x, power(k.bits-1))
	case 2:
		x.Add(x, power(top&^31))
	case 3:
		x.Sub(x, power(top))
	case 4:
		x.Add(x, power(top)).Add(x, power(max(top-[]int{8, 11, 24, 53}[r.IntN(4)], 0)))
	default:
		x = randomBits(r, k.bits)
	}
	return k.wrap(x)
}

func (k kind) edges(r *rand.Rand) value { return k.generate(func(int) *big.Int { return k.edge(r) }) }

// A row holds a value for each operand of a suite.
type row map[string]value

func (r row) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintf(&text, "%%%s = %x ", name, r[name])
	}
	return text.String()
}

type operand struct {
	name string
	kind kind
}

// A check is some lines of IR that compute %.r, or that leave their result at %.p. Names that start with a dot are
// the check's own.
type check struct {
	code   string
	result kind
	want   func(row) value
	offset int // of %.p from an address that is aligned to 16 bytes
}

// A suite is one function. It loads its operands from one row of the input, and writes one row of the output.
type suite struct {
	name     string
	operands []operand
	skew     int // of the operands and the results from their aligned places
	draw     func(*rand.Rand) row
	checks   []check
}

const (
	rows    = 128
	unused  = 0xA5 // fills the output, so that a store of too much shows
	slotGap = 16
)

func (s *suite) add(result kind, want func(row) value, code string, args ...any) {
	s.checks = append(s.checks, check{fmt.Sprintf(code, args...), result, want, s.skew})
}

// lanewise adds a check whose lanes depend only on the same lanes of the named operands.
func (s *suite) lanewise(result kind, names string, want func(x ...*big.Int) *big.Int, code string, args ...any) {
	s.add(result, func(r row) value {
		return result.generate(func(i int) *big.Int {
			var lanes []*big.Int
			for name := range strings.FieldsSeq(names) {
				lanes = append(lanes, r[name][i])
			}
			return want(lanes...)
		})
	}, code, args...)
}

func slotSize(k kind) int { return (k.size()+15)&^15 + slotGap }

func (s *suite) strides() (in, out int) {
	for _, o := range s.operands {
		in += slotSize(o.kind)
	}
	for _, c := range s.checks {
		out += slotSize(c.result)
	}
	return in, out
}

func alignment(offset int) int { return (offset | 16) & -(offset | 16) }

// body returns the instructions of the suite, which find their row at %in and %out.
func (s *suite) body() string {
	var text strings.Builder
	offset := 0
	for _, o := range s.operands {
		fmt.Fprintf(&text, "%%%s.p = getelementptr i8, ptr %%in, i32 %d\n", o.name, offset+s.skew)
		fmt.Fprintf(&text, "%%%[1]s = load %v, ptr %%%[1]s.p, align %[3]d\n", o.name, o.kind, alignment(s.skew))
		offset += slotSize(o.kind)
	}
	offset = 0
	for i, c := range s.checks {
		code := fmt.Sprintf("%%.p = getelementptr i8, ptr %%out, i32 %d\n%s\n", offset+c.offset, c.code)
		if strings.Contains(code, "%.r =") {
			code += fmt.Sprintf("store %v %%.r, ptr %%.p, align %d\n", c.result, alignment(c.offset))
		}
		text.WriteString(strings.NewReplacer("%.", fmt.Sprintf("%%c%d.", i), "\n.", fmt.Sprintf("\nc%d.", i)).Replace(code))
		offset += slotSize(c.result)
	}
	return text.String() + "ret void\n"
}

// data returns the rows, their image, and the memory that is to take the results.
func (s *suite) data() (all []row, in, out []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for range rows {
		r := s.draw(random)
		all = append(all, r)
		for _, o := range s.operands {
			slot := bytes.Repeat([]byte{unused}, slotSize(o.kind))
			o.kind.store(slot[s.skew:], r[o.name])
			in = append(in, slot...)
		}
	}
	_, stride := s.strides()
	return all, in, bytes.Repeat([]byte{unused}, rows*stride)
}

// compare reports the first wrong row of each check.
func (s *suite) compare(t *testing.T, out *ptxsim.Buffer) {
	all, _, _ := s.data()
	_, stride := s.strides()
	offset := 0
	for _, c := range s.checks {
		for i, r := range all {
			slot, want := out.Data[i*stride+offset:][:slotSize(c.result)], c.want(r)
			if out.Undefined != nil && c.result.leavesUndefined(out.Undefined[i*stride+offset+c.offset:], want) {
				t.Errorf("%s:\n%s\nof %v\ngives an undefined result, want %x", s.name, c.code, r, want)
				break
			}
			if got := c.result.load(slot[c.offset:]); !slices.EqualFunc(got, want, c.result.agrees) {
				t.Errorf("%s:\n%s\nof %v\ngives %x, want %x", s.name, c.code, r, got, want)
				break
			}
			around := slices.Concat(slot[:c.offset], slot[c.offset+c.result.size():])
			if bytes.Count(around, []byte{unused}) != len(around) {
				t.Errorf("%s:\n%s\nwrites outside its result: %x", s.name, c.code, slot)
				break
			}
		}
		offset += slotSize(c.result)
	}
}

// leavesUndefined reports whether the mask of undefined bits touches a lane that is wanted.
func (k kind) leavesUndefined(mask []byte, want value) bool {
	return slices.Max(mask[:k.size()]) != 0 &&
		!slices.EqualFunc(k.load(mask), want, func(undefined, want *big.Int) bool { return want == nil || undefined.Sign() == 0 })
}

func (k kind) agrees(got, want *big.Int) bool {
	return want == nil || got.Cmp(k.wrap(want)) == 0 || k.fraction != 0 && k.decode(got) == nil && k.decode(want) == nil
}

func truth(b bool) *big.Int {
	if b {
		return one
	}
	return zero
}

func pick[T any](cond bool, x, y T) T {
	if cond {
		return x
	}
	return y
}
