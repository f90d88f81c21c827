package quotients_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// hardWords returns divisors of every size, each with dividends next to its greatest multiples, where the error of a
// reciprocal counts most.
func hardWords() (rows []row) {
	random := rand.New(rand.NewPCG(1, 1))
	for shift := range 32 {
		divisors := []uint32{1 << shift, 1<<shift + 1, math.MaxUint32 >> shift, math.MaxUint32 / uint32(shift+1)}
		for range 2 * *effort {
			divisors = append(divisors, random.Uint32()>>shift|1)
		}
		for _, d := range divisors {
			high, middle := math.MaxUint32/d*d, 1<<31/d*d
			for _, n := range []uint32{0, d - 1, d, high - 1, high, math.MaxUint32, middle - 1, middle, -middle, 1 << 31, 1<<31 - 1} {
				rows = append(rows, row{uint64(n), uint64(d)})
				if n != 1<<31 || d != 1 {
					rows = append(rows, row{uint64(n), uint64(-d)})
				}
			}
		}
	}
	return rows
}

func TestWords(t *testing.T) {
	const positive = math.MaxInt32
	signed := func(a, b uint32) (x, y uint32) { return uint32(int32(a) / int32(b)), uint32(int32(a) % int32(b)) }
	tests := []struct {
		name, body string
		want       func(a, b uint32) (x, y uint32)
	}{
		{"unsigned", "%x = udiv T %a, %b\n%y = urem T %a, %b", func(a, b uint32) (x, y uint32) { return a / b, a % b }},
		{"signed", "%x = sdiv T %a, %b\n%y = srem T %a, %b", signed},
		{"signed in a loop", repeated("%x = sdiv T %a, %b\n%y = srem T %a, %b"), signed},
		{"both signs", "%x = urem T %a, %b\n%y = srem T %a, %b",
			func(a, b uint32) (x, y uint32) { return a % b, uint32(int32(a) % int32(b)) }},
		{"small, then large", repeated("%n = lshr T %a, 1\n%x = urem T %n, %b\n%y = udiv T %a, %b"),
			func(a, b uint32) (x, y uint32) { return a >> 1 % b, a / b }},
		{"one side positive", "%n = and T %a, 2147483647\n%d = call T @llvm.smax(T %b, T 1)\n" +
			"%x = sdiv T %n, %b\n%y = sdiv T %a, %d",
			func(a, b uint32) (x, y uint32) {
				return uint32(int32(a&positive) / int32(b)), uint32(int32(a) / max(int32(b), 1))
			}},
		{"a quotient as divisor", "%x = udiv T -1, %b\n%y = urem T %a, %x",
			func(a, b uint32) (x, y uint32) { return math.MaxUint32 / b, a % (math.MaxUint32 / b) }},
	}
	rows := hardWords()
	trial.OnBoth(t, func(t *testing.T, machine trial.Machine, sm int) {
		for _, test := range tests {
			for i, got := range (kernel{typ: "i32", body: test.body}).run(t, machine, sm, rows) {
				a, b := uint32(rows[i][0]), uint32(rows[i][1])
				if x, y := test.want(a, b); got != (row{uint64(x), uint64(y)}) && (a != 1<<31 || b != math.MaxUint32) {
					t.Fatalf("%s: %#x and %#x give %#x, want %#x and %#x", test.name, a, b, got, x, y)
				}
			}
		}
	})
}
