package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/filecheck"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

func TestMain(m *testing.M) { testtool.Main(m, main) }

func TestCompile(t *testing.T) {
	const checks = `
		CHECK-DAG: .extern .func {{.*}}malloc
		CHECK-DAG: .extern .func free
		CHECK-DAG: .extern .func {{.*}}vprintf
		CHECK: .entry lists(
		CHECK-COUNT-3: call.uni`
	result, err := ptxc.Compile(t.Context(), ptxc.Options{}, ptxc.Source("heap.ll", source))
	if err != nil {
		t.Fatal(err)
	}
	if err := filecheck.Check(checks, string(result.Code), "CHECK"); err != nil {
		t.Errorf("%v\n%s", err, result.Code)
	}
	testtool.Assemble(t, result.Code)
}

func TestGPUSums(t *testing.T) {
	d := gputest.Open(t, gpu.CUDA)
	gputest.Concurrently(t, func(t *testing.T, _ int) {
		if got, err := sumLists(d, 3); err != nil || !slices.Equal(got, []int32{1, 3, 6}) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestGPUPrints(t *testing.T) {
	gputest.Open(t, gpu.CUDA)
	output, err := testtool.Command(t).CombinedOutput()
	got := strings.Split(strings.TrimSpace(string(output)), "\n")
	slices.Sort(got[:len(got)-1]) // threads print in any order
	want := []string{
		"list 0 adds up to 1.", "list 1 adds up to 3.", "list 2 adds up to 6.", "list 3 adds up to 10.",
		"the host sees [1 3 6 10]",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%v:\n%s", err, output)
	}
}
