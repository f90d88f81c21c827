package floats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/irsim"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/ir"
)

// In a step, V is its result, and X, Y and Z are floats.
var boundSteps = []string{
	"V = fadd float X, Y", "V = fadd float X, Y", "V = fsub float X, Y", "V = fsub float X, Y",
	"V = fmul float X, Y", "V = fmul float X, X", "V = fdiv float X, Y", "V = fneg float X",
	"V = call float @llvm.fabs(float X)", "V = call float @llvm.sqrt(float X)",
	"V = call float @llvm.floor(float X)", "V = call float @llvm.rint(float X)",
	"V = call float @llvm.minnum(float X, float Y)", "V = call float @llvm.maxnum(float X, float Y)",
	"V = call float @llvm.fma(float X, float Y, float Z)",
	"Vc = fcmp olt float Z, 1.0 \n V = select i1 Vc, float X, float Y",
	"Vh = fptrunc float X to half \n V = fpext half Vh to float",
	"Vi = bitcast float X to i32 \n Vn = trunc i32 Vi to i2 \n V = sitofp i2 Vn to float",
	"Vi = bitcast float X to i32 \n Vn = trunc i32 Vi to i2 \n V = uitofp i2 Vn to float",
}

// edgeFloat draws from a few magnitudes and their neighbours, so that sums often cancel.
func edgeFloat(random *rand.Rand) float64 {
	sizes := []float32{0, 0x1p-140, 0x1p-120, 0x1p-70, 0x1p-24, 0.25, 1, 1, 1, 0x1p30}
	bits := math.Float32bits(sizes[random.IntN(len(sizes))]) + random.Uint32N(2)
	return float64(math.Float32frombits(bits | random.Uint32N(2)<<31))
}

func randomFloatFunction(random *rand.Rand) string {
	text, values := "define void @f(float %a, float %b) {\n", []string{"%a", "%b"}
	operand := func() string {
		if random.IntN(3) == 0 {
			return fmt.Sprintf("0x%016X", math.Float64bits(edgeFloat(random)))
		}
		return values[max(len(values)-1-random.IntN(3), 0)]
	}
	for i := range 6 {
		v := fmt.Sprintf("%%s%d", i)
		names := strings.NewReplacer("V", v, "X", operand(), "Y", operand(), "Z", operand())
		text, values = text+names.Replace(boundSteps[random.IntN(len(boundSteps))])+"\n", append(values, v)
	}
	return text + "ret void }"
}

func TestBoundsHold(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := randomFloatFunction(random)
		f := irtest.Parse(t, text).Lookup("f").Body()
		for range 6 {
			a, b := edgeFloat(random), edgeFloat(random)
			m := irsim.Machine{Layout: irsim.NVPTX64(), Steps: 100}
			m.Observe = func(f *ir.Body, v ir.Value, result irsim.Value) {
				if f.Type(v) != ir.Float {
					return
				}
				x, known := float64(math.Float32frombits(uint32(result.Bits.Uint64()))), boundOf(f, v, boundDepth)
				if x == 0 && known.nonZero || x < 0 && known.nonNegative || x != 0 && math.Abs(x) < known.least {
					t.Fatalf("on %g and %g, a %s gives %g, against %+v\n%s", a, b, f.Op(v), x, known, text)
				}
			}
			if _, err := m.Call(f, irsim.Float(ir.Float, a), irsim.Float(ir.Float, b)); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestBoundsAreFound(t *testing.T) {
	const prelude = `define void @f(float %x, half %h, i32 %i, i1 %c) {
		%whole = uitofp i32 %i to float
		%positive = fadd float %whole, 4.0
		%v = `
	for instr, want := range map[string]bound{
		"sitofp i32 %i to float":                                    {1, false, false},
		"fpext half %h to float":                                    {0x1p-24, false, false},
		"fpext float %positive to double":                           {4, true, true},
		"fneg float %positive":                                      {4, true, false},
		"fmul float %x, %x":                                         {0, false, true},
		"fmul float %positive, 0.5":                                 {2, true, true},
		"fadd float %x, 1.0":                                        {0x1p-49, false, false},
		"fsub float %x, %positive":                                  {0x1p-47, false, false},
		"select i1 %c, float %positive, float 0.0":                  {1, false, true},
		"call float @llvm.fabs(float %x)":                           {0, false, true},
		"call float @llvm.ceil(float %x)":                           {1, false, false},
		"call float @llvm.sqrt(float %positive)":                    {1, true, true},
		"call float @llvm.fma(float %x, float %x, float %positive)": {4, true, true},
		"call float @llvm.minnum(float %positive, float 2.0)":       {2, true, true},
		"call float @llvm.maxnum(float %x, float 2.0)":              {2, true, true},
		"call float @llvm.maxnum(float %whole, float %positive)":    {1, false, true},
		"call float @llvm.nvvm.ex2.approx.f32(float %x)":            {0, false, true},
	} {
		f := irtest.Parse(t, prelude+instr+"\n ret void }").Lookup("f").Body()
		if got := boundOf(f, f.Prev(f.Last(ir.Entry)), boundDepth); got.union(want) != want {
			t.Errorf("%s: got %+v, want at least %+v", instr, got, want)
		}
	}
}
