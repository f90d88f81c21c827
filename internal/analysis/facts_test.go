package analysis_test

import (
	"fmt"
	"testing"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/testkit/irsim"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/ir"
)

// TestFactsAtEdges tries what random functions seldom hit: both operands at an end of the widest type. Each is known
// exactly, or not at all.
func TestFactsAtEdges(t *testing.T) {
	edges := []int64{-1 << 63, -1<<63 + 1, -2, -1, 0, 1, 2, 63, 1 << 62, 1<<63 - 1}
	for _, op := range []string{
		"add", "add nsw", "add nuw", "sub", "sub nsw", "sub nuw", "mul", "mul nsw", "mul nuw",
		"udiv", "sdiv", "urem", "srem", "shl", "shl nsw", "shl nuw", "lshr", "ashr", "and", "or", "xor",
	} {
		for _, x := range edges {
			for _, y := range edges {
				checkFacts(t, x, y, fmt.Sprintf(`define void @f(i64 %%x, i64 %%y) {
					%[1]s i64 %%x, %%y
					%[1]s i64 %%x, %[3]d
					%[1]s i64 %[2]d, %%y
					%[1]s i64 %[2]d, %[3]d
					ret void }`, op, x, y))
			}
		}
	}
}

func checkFacts(t *testing.T, x, y int64, text string) {
	f := irtest.Parse(t, text).Lookup("f").Body()
	var facts analysis.Facts
	facts.Reset(f)
	m := irsim.Machine{Layout: irsim.NVPTX64(), Steps: 10}
	m.Observe = func(f *ir.Body, v ir.Value, result irsim.Value) {
		if facts.Learn(v); result.Bits == nil {
			return
		}
		k, u := facts.Of(v), result.Bits.Uint64()
		if u&k.Zero() != 0 || ^u&k.One() != 0 || int64(u) < k.Min || int64(u) > k.Max || u < k.UMin() || u > k.UMax() {
			t.Errorf("a %s of %d and %d gives %d, against %+v", f.Op(v), x, y, int64(u), k)
		}
	}
	m.Call(f, irsim.Uint(uint64(x)), irsim.Uint(uint64(y))) // an undefined division ends the run, and has no result
}
