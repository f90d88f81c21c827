package bigmath

import (
	"math"
	"math/big"
	"testing"
)

func precise(x float64) *big.Float { return new(big.Float).SetPrec(200).SetFloat64(x) }

func sin(x *big.Float) *big.Float  { sin, _ := SinCos(x); return sin }
func sinh(x *big.Float) *big.Float { sinh, _ := SinhCosh(x); return sinh }

func TestAgreesWithFloat64(t *testing.T) {
	small, large := []float64{-0.9, -1e-30, 0.1, 0.75}, []float64{0.2, 3, 100.5, 700}
	for name, c := range map[string]struct {
		precise   func(*big.Float) *big.Float
		rough     func(float64) float64
		arguments []float64
	}{
		"exp":   {Exp, math.Exp, append(small, large...)},
		"log":   {Log, math.Log, append(large, 1e-300, 0.9999)},
		"sin":   {sin, math.Sin, append(large, -2, 1e300)},
		"tan":   {Tan, math.Tan, append(small, large...)},
		"sinh":  {sinh, math.Sinh, append(small, large...)},
		"asin":  {Asin, math.Asin, append(small, 1)},
		"acos":  {Acos, math.Acos, append(small, -1)},
		"atan2": {func(y *big.Float) *big.Float { return Atan2(y, precise(-2)) }, func(y float64) float64 { return math.Atan2(y, -2) }, append(small, large...)},
	} {
		for _, x := range c.arguments {
			got, _ := c.precise(precise(x)).Float64()
			if want := c.rough(x); math.Abs(got/want-1) > 1e-14 {
				t.Errorf("%s(%g) = %g, want %g", name, x, got, want)
			}
		}
	}
}

// Identities between separate series check the bits that a float64 lacks.
func TestIdentities(t *testing.T) {
	x := precise(0.625)
	for name, got := range map[string]*big.Float{
		"log of exp":    Log(Exp(x)),
		"exp of log":    Scale(Exp(Log(Scale(x, 20))), -20),
		"asin of sin":   Asin(sin(x)),
		"atan2 of turn": Atan2(SinCos(Add(x, Scale(Pi(), 1)))),
		"sinh + cosh":   Log(Add(SinhCosh(x))),
	} {
		if miss := Sub(got, x); miss.Sign() != 0 && miss.MantExp(nil) > -190 {
			t.Errorf("%s is off by %.3g", name, miss)
		}
	}
}
