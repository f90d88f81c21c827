package ptxc_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/ptxc/ptxc"
)

// withOwnTypes returns a module whose types depend on n, as do those that the passes make for it.
func withOwnTypes(n int) ptxc.Input {
	const text = `
%%S = type { i32, [%[1]d x i8], { double, [%[1]d x i16] } }
@g = global %%S zeroinitializer
declare void @variadic(ptr, ...)
define void @f(ptr byval([%[1]d x i8]) %%p, i64 %%i) {
  %%slot = alloca i32, i32 %[1]d
  %%at = getelementptr %%S, ptr @g, i64 0, i32 2, i32 1, i64 %%i
  call void (ptr, ...) @variadic(ptr %%at, ptr %%slot)
  ret void
}`
	return ptxc.Source("in.ll", fmt.Appendf(nil, text, 300+n))
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// heapGrowth returns how many bytes stay allocated after n compiles with distinct types.
func heapGrowth(t testing.TB, n int) int64 {
	var before int64
	for i := range n + 1 {
		if _, err := ptxc.Compile(t.Context(), ptxc.Options{}, withOwnTypes(i)); err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			before = liveHeap()
		}
	}
	return liveHeap() - before
}

// bytesPerCompile is a megabyte over 50,000 compiles. One type that stayed would take ten times as much.
const bytesPerCompile = 20

func TestCompilesGiveBackTheirTypes(t *testing.T) {
	const compiles = 3000
	if grown := heapGrowth(t, compiles); grown > bytesPerCompile*compiles {
		t.Errorf("the heap has grown by %d bytes", grown)
	}
}

func BenchmarkHeapAfter50000Compiles(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(heapGrowth(b, 50_000)), "bytes-kept")
	}
}

func TestLibraryKeepsItsTypes(t *testing.T) {
	library, err := ptxc.LoadLibrary(withOwnTypes(0))
	if err != nil {
		t.Fatal(err)
	}
	user := ptxc.Source("user.ll", []byte("declare void @f(ptr byval([300 x i8]), i64)\n"+
		"define void @k(ptr %p) { call void @f(ptr byval([300 x i8]) %p, i64 0) ret void }"))
	compile := func() string {
		result, err := ptxc.Compile(t.Context(), ptxc.Options{Libraries: []*ptxc.Library{library}}, user)
		if err != nil {
			t.Fatal(err)
		}
		return string(result.Code)
	}
	want := compile()
	heapGrowth(t, 10)
	if got := compile(); got != want {
		t.Errorf("after other compiles the library gives\n%s\nwant\n%s", got, want)
	}
}
