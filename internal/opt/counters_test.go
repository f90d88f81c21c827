package opt_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/ptxc/ptxc/internal/opt/loop"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/testkit/irsim"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/ir"
)

// countedLoop hashes the values of an 8-bit counter. The blanks are its start, its step with any flags, what is
// tested and how, the bound, and the loop's metadata.
const countedLoop = `define void @f(i8 %%x, i8 %%y, i8 %%stride) {
entry:
  %%near = add %[2]s i8 %%x, 9
  br label %%loop
loop:
  %%i = phi i8 [ %%x, %%entry ], [ %%next, %%loop ]
  %%h = phi i32 [ 1, %%entry ], [ %%sum, %%loop ]
  %%wide = sext i8 %%i to i32
  %%scaled = mul i32 %%h, 31
  %%sum = add i32 %%scaled, %%wide
  %%next = add %[2]s i8 %%i, %[1]s
  %%more = icmp %[3]s i8 %[4]s, %[5]s
  br i1 %%more, label %%loop, label %%end, !llvm.loop !0
end:
  call void @report(i32 %%sum)
  ret void
}
declare void @report(i32)
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.%[6]s}
`

// TestCountersNearWrapping runs counted loops whose start and bound lie near the ends of their type, as they are
// and after each pass that reasons about counters.
func TestCountersNearWrapping(t *testing.T) {
	edges := []uint64{0, 1, 4, 9, 119, 124, 127, 128, 131, 137, 247, 252, 255}
	for _, test := range []struct {
		name, bound, hint string
		run               func(*pass.Worker, *ir.Body) bool
	}{
		{"by a count", "%y", `count", i32 4`, loop.UnrollRuntime},
		{"in full", "%near", `full"`, loop.Unroll},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			w, random, changed := scalarWorker(t), rand.New(rand.NewPCG(1, 2)), 0
			for _, pred := range []string{"ne", "ult", "ule", "slt", "sle", "ugt", "uge", "sgt", "sge"} {
				for _, step := range []string{"1", "-1", "3", "-7", "41", "%stride"} {
					for variant := range 6 {
						flag, tested := []string{"", "nsw", "nuw"}[variant%3], []string{"%next", "%i"}[variant/3]
						g := irtest.Parse(t, fmt.Sprintf(countedLoop, step, flag, pred, tested, test.bound, test.hint)).Lookup("f")
						f := g.Body().Clone(g, nil)
						if !test.run(w, f) {
							continue
						}
						changed++
						for range 16 {
							edge := func() irsim.Value { return irsim.Uint(edges[random.IntN(len(edges))]) }
							compareRun(t, w, g.Body(), f, []irsim.Value{edge(), edge(), edge()})
						}
					}
				}
			}
			if changed < 50 {
				t.Errorf("only %d loops were unrolled", changed)
			}
		})
	}
}
