package opt_test

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/opt"
	"github.com/ptxc/ptxc/internal/opt/simplify"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/tli"
)

// atO3 reads text and runs the whole table on it. Tests verify after every pass; benchmarks do not.
func atO3(t testing.TB, text string) (*ir.Module, error) {
	t.Helper()
	m := irtest.Parse(t, text)
	u := &pass.Unit{Context: t.Context(), Module: m, Layout: scalarWorker(t).Layout, Level: 3, Jobs: 2}
	if _, isTest := t.(*testing.T); isTest {
		u.Check = func(f *ir.Body) error { return new(ir.Verifier).Check(f) }
	}
	return m, u.Run(append([]pass.Pass{{Name: "canonicalize", Func: simplify.Canonicalize}}, opt.Passes(tli.NVPTX())...))
}

func TestRunawayInliningIsRefused(t *testing.T) {
	_, err := atO3(t, "define void @k() { call void @f64()\n ret void }\n declare void @f0()\n"+
		repeat(64, "define internal void @f#() alwaysinline { call void @f~()\n call void @f~()\n ret void }\n"))
	if err == nil || !strings.Contains(err.Error(), ":1:30: error: inlining @f64 takes @k past the limit") {
		t.Errorf("got %v", err)
	}
}

func TestInliningByCostStops(t *testing.T) {
	m, err := atO3(t, "define void @k() { call void @f64()\n ret void }\n declare void @f0()\n"+
		repeat(64, "define internal void @f#() { call void @f~()\n call void @f~()\n ret void }\n"))
	if err != nil {
		t.Fatal(err)
	}
	size := 0
	for _, g := range m.Globals() {
		if g.IsDefined() {
			size += g.Body().NumValues()
		}
	}
	if size > 10_000 {
		t.Errorf("the module has grown to %d values", size)
	}
}

// TestUnrollByCountNearWrapping runs counted loops of 8 bits for every start and bound, as they are and unrolled.
func TestUnrollByCountNearWrapping(t *testing.T) {
	const loop = `define i32 @f%[1]d(i8 %%start, i8 %%bound) noinline {
entry:
  br label %%loop
loop:
  %%i = phi i8 [ %%start, %%entry ], [ %%next, %%loop ]
  %%h = phi i32 [ 1, %%entry ], [ %%sum, %%loop ]
  %%wide = zext i8 %%i to i32
  %%scaled = mul i32 %%h, 31
  %%sum = add i32 %%scaled, %%wide
  %%next = add i8 %%i, %[3]d
  %%more = icmp %[2]s i8 %%next, %%bound
  br i1 %%more, label %%loop, label %%end, !llvm.loop !0
end:
  ret i32 %%sum
}
`
	// Bounds with which a loop never ends are left out: the highest and the lowest of either sign.
	const driver = `define i32 @main() {
entry:
  br label %%loop
loop:
  %%n = phi i32 [ 0, %%entry ], [ %%m, %%latch ]
  %%h = phi i32 [ 0, %%entry ], [ %%hash, %%latch ]
  %%start = trunc i32 %%n to i8
  %%high = lshr i32 %%n, 8
  %%bound = trunc i32 %%high to i8
  %%moved = add i8 %%bound, 1
  %%edge = and i8 %%moved, 126
  %%skip = icmp eq i8 %%edge, 0
  br i1 %%skip, label %%latch, label %%run
run:
  %%h0 = mul i32 %%h, 3
%s  br label %%latch
latch:
  %%hash = phi i32 [ %%h, %%loop ], [ %%h%d, %%run ]
  %%m = add i32 %%n, 1
  %%more = icmp ult i32 %%m, 65536
  br i1 %%more, label %%loop, label %%end
end:
  call i32 (ptr, ...) @printf(ptr @format, i32 %%hash)
  ret i32 0
}
@format = constant [3 x i8] c"%%x\00"
declare i32 @printf(ptr, ...)
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
`
	var text strings.Builder
	count := 0
	for _, pred := range []string{"ne", "ult", "ule", "slt", "sle", "ugt", "uge", "sgt", "sge"} {
		for _, step := range []int{1, -1, 7, -7, 41} {
			count++
			fmt.Fprintf(&text, loop, count, pred, step)
		}
	}
	fmt.Fprintf(&text, driver, repeat(count, "  %r# = call i32 @f#(i8 %start, i8 %bound)\n  %h# = add i32 %h~, %r#\n"), count)
	m, err := atO3(t, text.String())
	if err != nil {
		t.Fatal(err)
	}
	var unrolled bytes.Buffer
	if err := ir.Print(&unrolled, m); err != nil {
		t.Fatal(err)
	}
	if muls := bytes.Count(unrolled.Bytes(), []byte(" = mul ")); muls < 2*count {
		t.Fatalf("%d loops have only %d multiplications: few were unrolled", count, muls)
	}
	want := testtool.Run(t, []byte(text.String()), "lli-22", "-mattr=-sse3")
	if got := testtool.Run(t, unrolled.Bytes(), "lli-22", "-mattr=-sse3"); !bytes.Equal(got, want) {
		t.Errorf("unrolled, the loops give %s; want %s", got, want)
	}
}

// callShapes are modules that grow in one direction each, as shapes are bodies.
var callShapes = []struct{ name, head, each, tail string }{
	{
		name: "calls in one block",
		head: "define internal void @g(ptr %p, i1 %c) { br i1 %c, label %a, label %b\n a: store volatile i32 0, ptr %p\n ret void\n b: ret void }\n" +
			"define void @f(ptr %p, i1 %c) {\n",
		each: "call void @g(ptr %p, i1 %c) alwaysinline\n",
		tail: "ret void }",
	},
	{
		name: "chain of wrappers",
		head: "declare void @f0(ptr)\n",
		each: "define internal void @f#(ptr %p) alwaysinline { store volatile i32 #, ptr %p\n call void @f~(ptr %p)\n ret void }\n",
		tail: "define void @k(ptr %p) { call void @f$(ptr %p)\n ret void }",
	},
	{
		name: "chain of calls",
		head: "declare void @f0(ptr)\n",
		each: "define internal void @f#(ptr %p) { store volatile i32 #, ptr %p\n call void @f~(ptr %p)\n ret void }\n",
		tail: "define void @k(ptr %p) { call void @f$(ptr %p)\n ret void }",
	},
}

// BenchmarkO3 times reading and the whole table. Ten times the size should take about ten times as long.
func BenchmarkO3(b *testing.B) {
	run := func(name string, text func(size int) string) {
		for _, size := range []int{2000, 20000} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				module := strings.ReplaceAll(text(size), "$", strconv.Itoa(size))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := atO3(b, module); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
	for _, s := range callShapes {
		run(s.name, func(size int) string { return s.head + repeat(size, s.each) + s.tail })
	}
	for _, s := range shapes {
		run(s.name, func(size int) string {
			return "define i32 @f(i32 %x) {\n" + s.head + repeat(size, s.each) + s.middle + repeat(size, s.again) + s.tail + "}"
		})
	}
}
