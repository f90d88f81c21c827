package opt_test

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/opt"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/internal/testtool"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/tli"
)

// atO3 reads text and runs the whole table on it. Tests verify after every pass; benchmarks do not.
func atO3(t testing.TB, text string) (*ir.Module, error) {
	t.Helper()
	m, err := read.Module("in.ll", []byte(text), read.Options{Reader: read.Native})
	if err != nil {
		t.Fatal(err)
	}
	layout, err := datalayout.Parse("e-i64:64")
	if err != nil {
		t.Fatal(err)
	}
	u := &pass.Unit{Context: t.Context(), Module: m, Layout: layout, Level: 3, Jobs: 2}
	if _, isTest := t.(*testing.T); isTest {
		u.Check = func(f *ir.Body) error { return new(ir.Verifier).Check(f) }
	}
	return m, u.Run(append([]pass.Pass{{Name: "canonicalize", Func: opt.Canonicalize}}, opt.Passes(tli.NVPTX())...))
}

// numbered repeats text for each i below n, with i in place of each "$i" and i+1 in place of each "$j".
func numbered(n int, text string) string {
	var s strings.Builder
	for i := range n {
		s.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "$i", strconv.Itoa(i)), "$j", strconv.Itoa(i+1)))
	}
	return s.String()
}

func TestRunawayInliningIsRefused(t *testing.T) {
	_, err := atO3(t, "define void @k() { call void @f0()\n ret void }\n declare void @f64()\n"+
		numbered(64, "define internal void @f$i() alwaysinline { call void @f$j()\n call void @f$j()\n ret void }\n"))
	if err == nil || !strings.Contains(err.Error(), "in.ll:1:30: error: inlining @f0 takes @k past the limit") {
		t.Errorf("got %v", err)
	}
}

func TestInliningByCostStops(t *testing.T) {
	m, err := atO3(t, "define void @k() { call void @f0()\n ret void }\n declare void @f64()\n"+
		numbered(64, "define internal void @f$i() { call void @f$j()\n call void @f$j()\n ret void }\n"))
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
			fmt.Fprintf(&text, loop, count, pred, step)
			count++
		}
	}
	fmt.Fprintf(&text, driver, numbered(count, "  %r$i = call i32 @f$i(i8 %start, i8 %bound)\n  %h$j = add i32 %h$i, %r$i\n"), count)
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
	want := testtool.Run(t, []byte(text.String()), "lli-22")
	if got := testtool.Run(t, unrolled.Bytes(), "lli-22"); !bytes.Equal(got, want) {
		t.Errorf("unrolled, the loops give %s; want %s", got, want)
	}
}

// scalingShapes make inputs of size n that would show up a pass which is not linear.
var scalingShapes = []struct {
	name string
	text func(n int) string
}{
	{"calls in one block", func(n int) string {
		return "define internal void @g(ptr %p, i1 %c) { br i1 %c, label %a, label %b\na: store volatile i32 0, ptr %p\n ret void\nb: ret void }\n" +
			"define void @f(ptr %p, i1 %c) {\n" + numbered(n, "call void @g(ptr %p, i1 %c) alwaysinline\n") + "ret void }"
	}},
	{"chain of wrappers", func(n int) string {
		return fmt.Sprintf("define void @k(ptr %%p) { call void @f0(ptr %%p)\n ret void }\n declare void @f%d(ptr)\n", n) +
			numbered(n, "define internal void @f$i(ptr %p) alwaysinline { store volatile i32 $i, ptr %p\n call void @f$j(ptr %p)\n ret void }\n")
	}},
	{"chain of calls", func(n int) string {
		return fmt.Sprintf("define void @k(ptr %%p) { call void @f0(ptr %%p)\n ret void }\n declare void @f%d(ptr)\n", n) +
			numbered(n, "define internal void @f$i(ptr %p) { store volatile i32 $i, ptr %p\n call void @f$j(ptr %p)\n ret void }\n")
	}},
	{"accesses in one block", func(n int) string {
		return "define void @f(ptr %p, ptr noalias %q) {\n" +
			numbered(n, "%a$i = getelementptr i32, ptr %p, i64 $i\n %x$i = load i32, ptr %q\n store i32 %x$i, ptr %a$i\n") + "ret void }"
	}},
	{"loops in a row", func(n int) string {
		return "define void @f(ptr %p, i32 %n) { br label %p0\n" + numbered(n, "p$i: br label %h$i\n"+
			"h$i: %i$i = phi i32 [0, %p$i], [%j$i, %b$i]\n %c$i = icmp slt i32 %i$i, %n\n br i1 %c$i, label %b$i, label %p$j\n"+
			"b$i: store volatile i32 %i$i, ptr %p\n %j$i = add i32 %i$i, 1\n br label %h$i\n") + fmt.Sprintf("p%d: ret void }", n)
	}},
	{"nested loops", func(n int) string {
		return "define void @f(ptr %p, i32 %n) { br label %p0\nb0: ret void\n" + numbered(n, "p$i: br label %h$i\n"+
			"h$i: %i$i = phi i32 [0, %p$i], [%j$i, %b$j]\n %c$i = icmp slt i32 %i$i, %n\n br i1 %c$i, label %p$j, label %b$i\n"+
			"b$j: store volatile i32 %i$i, ptr %p\n %j$i = add i32 %i$i, 1\n br label %h$i\n") + fmt.Sprintf("p%d: br label %%b%[1]d }", n)
	}},
}

func BenchmarkO3(b *testing.B) {
	for _, shape := range scalingShapes {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, n), func(b *testing.B) {
				text := shape.text(n)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := atO3(b, text); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
