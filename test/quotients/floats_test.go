package quotients_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// A format is a float type in one mode. Its numbers are held as float64, in which a quotient or a root of floats
// rounds to the same float.
type format struct {
	name        string
	digits, max int // the bits of a significand, and the greatest exponent
	flushes     bool
}

var formats = []format{{"float", 24, 127, false}, {"float", 24, 127, true}, {"double", 53, 1023, false}}

func (f format) kernel(body string) kernel {
	if f.flushes {
		return kernel{f.name, `"denormal-fp-math-f32"="preserve-sign,preserve-sign"`, body}
	}
	return kernel{typ: f.name, body: body}
}

func (f format) encode(x float64) uint64 {
	if f.name == "float" {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func (f format) decode(bits uint64) float64 {
	if f.name == "float" {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (f format) round(x float64) float64 {
	if x = f.decode(f.encode(x)); f.flushes && math.Abs(x) < math.Ldexp(1, 1-f.max) {
		return math.Copysign(0, x)
	}
	return x
}

// edges returns the special values, and the least, the greatest and another significand at the exponents that matter.
func (f format) edges() []float64 {
	ulp := math.Ldexp(1, 1-f.digits)
	edges := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN()}
	least := 1 - f.max
	exponents := []int{least - f.digits + 1, least - 2, least, least + f.digits, least + 2*f.digits, -1, 0, f.max - 1, f.max}
	for _, exponent := range exponents {
		for _, significand := range []float64{1, 1 + ulp, -1.7, 2 - ulp} {
			edges = append(edges, math.Ldexp(significand, exponent))
		}
	}
	return edges
}

func (f format) edgeRows() (rows []row) {
	for _, a := range f.edges() {
		for _, b := range f.edges() {
			rows = append(rows, row{f.encode(a), f.encode(b)})
		}
	}
	return rows
}

// hardDividends returns the integers whose quotients by d come nearest to halfway between two floats. Such a point is
// an odd m of one more digit, and d*m is then a small distance from a multiple of a power of two.
func (f format) hardDividends(d float64) (dividends []float64) {
	significand, _ := math.Frexp(math.Abs(d))
	whole := big.NewInt(int64(math.Ldexp(significand, f.digits)))
	whole.Rsh(whole, whole.TrailingZeroBits())
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(f.digits+1))
	inverse := new(big.Int).ModInverse(whole, modulus)
	for _, distance := range []int64{-3, -1, 1, 3} {
		m := new(big.Int).Mul(inverse, big.NewInt(distance))
		m.SetBit(m.Mod(m, modulus), f.digits, 1)
		n, _ := m.Mul(m, whole).Float64() // rounding takes the distance off
		dividends = append(dividends, f.round(n))
	}
	return dividends
}

// scaled returns x with an exponent near zero, and with one anywhere in the range.
func (f format) scaled(random *rand.Rand, x float64) [2]uint64 {
	x, _ = math.Frexp(x)
	return [...]uint64{f.encode(x), f.encode(-math.Ldexp(x, random.IntN(2*f.max+f.digits)-f.max-f.digits))}
}

func (f format) hardQuotients() []row {
	random, rows := rand.New(rand.NewPCG(2, 2)), f.edgeRows()
	top := uint64(1) << f.digits
	for i := range uint64(150 * *effort) {
		for _, d := range []uint64{top - 1 - i, top/2 + 1 + i, top/2 + random.Uint64N(top/2)} {
			for _, n := range f.hardDividends(float64(d)) {
				ns, ds := f.scaled(random, n), f.scaled(random, float64(d))
				rows = append(rows, row{ns[0], ds[0]}, row{ns[1], ds[random.IntN(2)]})
			}
		}
	}
	return rows
}

// hardRoots returns the numbers whose roots come nearest to halfway between two floats. The square of such a point m
// is a small distance from a multiple of a power of two, which gives m bit by bit.
func (f format) hardRoots() []row {
	rows := f.edgeRows()
	modulus := uint64(1) << (f.digits + 1)
	for i := -100 * *effort; i < 100**effort; i++ {
		distance, m := uint64(8*i+1), uint64(1)
		for bit := 3; bit <= f.digits; bit++ {
			m |= (m*m ^ distance) & (1 << bit) >> 1
		}
		for _, m := range []uint64{m + modulus/2, modulus - m} {
			point := new(big.Int).SetUint64(m)
			x, _ := point.Mul(point, point).Float64()
			x = math.Ldexp(f.round(x), -2*f.digits)
			rows = append(rows, row{f.encode(x), f.encode(4 * x)}, row{f.encode(x), f.encode(math.Ldexp(x, i%f.max&^1))})
		}
	}
	return rows
}

type model func(a, b float64) (x, y float64)

func (f format) check(t *testing.T, body string, rows []row, want model) {
	trial.OnBoth(t, func(t *testing.T, machine trial.Machine, sm int) {
		for i, got := range f.kernel(body).run(t, machine, sm, rows) {
			x, y := want(f.round(f.decode(rows[i][0])), f.round(f.decode(rows[i][1])))
			for j, exact := range [...]float64{x, y} {
				isNaN := math.IsNaN(exact) && math.IsNaN(f.decode(got[j]))
				isOnEdge := f.flushes && math.Abs(exact) < 0x1p-126 && f.round(exact) != 0 // it may be flushed before rounding
				if got[j] != f.encode(f.round(exact)) && !isNaN && !isOnEdge {
					t.Fatalf("%s\n%#x gives %#x as result %d, want %#x", body, rows[i], got[j], j, f.encode(f.round(exact)))
				}
			}
		}
	})
}

func eachFormat(t *testing.T, test func(*testing.T, format)) {
	for _, f := range formats {
		t.Run(fmt.Sprint(f.name, "/flushes=", f.flushes), func(t *testing.T) { test(t, f) })
	}
}

func TestQuotients(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		rows := f.hardQuotients()
		f.check(t, "%x = fdiv T %a, %b\n%y = fdiv T %b, %a", rows, func(a, b float64) (x, y float64) { return a / b, b / a })
		f.check(t, "%x = fdiv T 1.0, %a\n%y = fdiv T -1.0, %b", rows, func(a, b float64) (x, y float64) { return 1 / a, -1 / b })
		f.check(t, "%x = fdiv T 3.0, %b\n%y = fdiv T -0.75, %b", rows,
			func(_, b float64) (x, y float64) { return 3 / b, -0.75 / b })
		f.check(t, repeated("%x = fdiv T %a, %b\n%y = fneg T %x"), rows,
			func(a, b float64) (x, y float64) { return a / b, -a / b })
	})
}

func TestConstantDivisors(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		random := rand.New(rand.NewPCG(3, 3))
		for _, d := range []float64{3, -10, 0.1, math.Pi, 1e-15, -1e18, 2 - math.Ldexp(1, 1-f.digits)} {
			d = f.round(d)
			var rows []row
			for _, n := range f.edges() {
				rows = append(rows, row{f.encode(n)})
			}
			for range 40 * *effort {
				for _, n := range f.hardDividends(d) {
					rows = append(rows, row{f.scaled(random, n)[1]})
				}
			}
			body := fmt.Sprintf("%%x = fdiv T %%a, 0x%016X\n%%y = fneg T %%x", math.Float64bits(d))
			f.check(t, body, rows, func(a, _ float64) (x, y float64) { return a / d, -a / d })
		}
	})
}

func TestRoots(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		f.check(t, "%x = call T @llvm.sqrt(T %a)\n%y = call T @llvm.sqrt(T %b)", f.hardRoots(),
			func(a, b float64) (x, y float64) { return math.Sqrt(a), math.Sqrt(b) })
	})
}
