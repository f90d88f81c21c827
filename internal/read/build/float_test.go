package build

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/ptxc/ptxc/ir"
)

// Go's own conversion to float32 is the reference, on values from below its subnormals to above its range.
func TestRoundingAgreesWithFloat32(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		significand := random.Uint64() >> (38 + random.IntN(26)) // few bits, so that ties and exact values are common
		x := math.Ldexp(float64(significand), random.IntN(320)-180)
		want := uint64(math.Float32bits(float32(-x)))
		finite := !math.IsInf(float64(float32(x)), 0)
		if got, ok := RoundFloat(new(big.Rat).SetFloat64(x), true, ir.Float); ok != finite || ok && got.Uint64() != want {
			t.Fatalf("RoundFloat(-%x) = %x, %t; want %x", x, got, ok, want)
		}
		if got, exact := NarrowDouble(math.Float64bits(-x), ir.Float); exact != (float64(float32(x)) == x) || exact && got != want {
			t.Fatalf("NarrowDouble(-%x) = %x, %t; want %x", x, got, exact, want)
		}
	}
}
