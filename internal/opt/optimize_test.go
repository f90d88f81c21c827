package opt_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/opt"
	"github.com/ptxc/ptxc/internal/opt/simplify"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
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
