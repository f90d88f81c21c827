package operations_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
)

// BenchmarkLanes updates every lane of a vector in turn, and sums them. The time for a lane should not grow with the length.
func BenchmarkLanes(b *testing.B) {
	for _, lanes := range []int{256, 4096, 65536} {
		t := half.times(lanes)
		var text strings.Builder
		fmt.Fprintf(&text, "define half @f(ptr %%p) {\n%%v0 = load %v, ptr %%p, align 16\n", t)
		for i := range lanes {
			fmt.Fprintf(&text, "%%e%d = extractelement %v %%v%[1]d, i32 %[3]d\n", i, t, 7*i%lanes)
			fmt.Fprintf(&text, "%%v%d = insertelement %v %%v%d, half %%e%[3]d, i32 %[3]d\n", i+1, t, i)
		}
		fmt.Fprintf(&text, "%%r = call half @llvm.vector.reduce.fadd(half 0.0, %v %%v%d)\nret half %%r\n}\n", t, lanes)
		source := []byte(text.String())
		b.Run(fmt.Sprint(lanes), func(b *testing.B) {
			for b.Loop() {
				if _, err := ptxc.Compile(b.Context(), ptxc.Options{Level: ptxc.O0}, ptxc.Source("lanes.ll", source)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lanes), "ns/lane")
		})
	}
}
