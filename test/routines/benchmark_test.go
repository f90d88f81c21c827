package routines

import (
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/ir"
)

// BenchmarkCompile shows what opening a file of routines adds to the smallest compilation.
func BenchmarkCompile(b *testing.B) {
	for _, c := range []struct {
		name string
		op   *operation
	}{
		{"none", binaryOperation("add", ir.I128)},
		{"urem i128", binaryOperation("urem", ir.I128)},
		{"sin float", intrinsic("sin", ir.Float, ir.Float)},
		{"pow double", intrinsic("pow", ir.Double, ir.Double, ir.Double)},
		{"fmul fp128", binaryOperation("fmul", ir.FP128)},
	} {
		source := []byte(c.op.kernel(""))
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := ptxc.Compile(b.Context(), ptxc.Options{}, ptxc.Source("kernel.ll", source)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
