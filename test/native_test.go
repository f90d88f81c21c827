package test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
)

// An expansion gives the same values as the instruction, so only the text shows which a GPU gets.

// natives gives the first SM with an instruction for half and for bfloat. In the IR, T is the type and R the result.
var natives = []struct {
	ir, opcode   string
	half, bfloat int
}{
	{"R = fadd T %x, %y", "add", 53, 90},
	{"R = fsub T %x, %y", "sub", 53, 90},
	{"R = fmul T %x, %y", "mul", 53, 90},
	{"%c = fcmp olt T %x, %y \n R = select i1 %c, T %z, T %y", "setp", 53, 90},
	{"R = call T @llvm.fma(T %x, T %y, T %z)", "fma", 53, 80},
	{"R = call T @llvm.minnum(T %x, T %y)", "min", 80, 80},
	{"R = call T @llvm.maxnum(T %x, T %y)", "max", 80, 80},
	{"R = call T @llvm.minimum(T %x, T %y)", "min.NaN", 80, 80},
	{"R = call T @llvm.maximum(T %x, T %y)", "max.NaN", 80, 80},
	{"R = call T @llvm.floor(T %x)", "cvt.rmi", 50, 90},
	{"R = call T @llvm.ceil(T %x)", "cvt.rpi", 50, 90},
	{"R = call T @llvm.trunc(T %x)", "cvt.rzi", 50, 90},
	{"R = call T @llvm.rint(T %x)", "cvt.rni", 50, 90},
	{"R = atomicrmw fadd ptr addrspace(1) %p, T %x monotonic", "atom", 70, 90},
}

// TestNativeInstructions tries the GPUs on both sides of each change, with their oldest versions of PTX.
func TestNativeInstructions(t *testing.T) {
	for _, test := range natives {
		for _, format := range []struct {
			ir, ptx string
			first   int
		}{{"half", "f16", test.half}, {"bfloat", "bf16", test.bfloat}} {
			text := "define T @f(T %x, T %y, T %z, ptr addrspace(1) %p) {" + test.ir + "\n ret T R }"
			text = strings.NewReplacer("T", format.ir, "R", "%r").Replace(text)
			instruction := regexp.MustCompile(`\t` + regexp.QuoteMeta(test.opcode) + `\S*\.` + format.ptx + `\s`)
			for sm, version := range map[int]int{52: 60, 53: 60, 62: 60, 70: 63, 75: 63, 80: 70, 89: 78, 90: 78} {
				options := ptxc.Options{CPU: fmt.Sprint("sm_", sm), Features: fmt.Sprint("+ptx", version)}
				result, err := ptxc.Compile(t.Context(), options, ptxc.Source("in.ll", []byte(text)))
				if err != nil {
					t.Errorf("%s for %s on sm_%d: %v", test.opcode, format.ir, sm, err)
				} else if got := instruction.Match(result.Code); got != (sm >= format.first) {
					t.Errorf("%s for %s on sm_%d: its use is %t in\n%s", test.opcode, format.ir, sm, got, result.Code)
				}
			}
		}
	}
}
