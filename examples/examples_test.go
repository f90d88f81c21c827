package examples

import (
	"cmp"
	"embed"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/child"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

//go:embed saxpy.ll clang/*.ll rust/*.ll
var kept embed.FS

// An example is a file with one kernel, which has the file's name.
type example struct {
	source string
	check  func(*testing.T, *gpu.Device, *gpu.Kernel)
}

var examples = []example{
	{"saxpy.ll", checkSaxpy},
	{"clang/sum.cu", checkSum},
	{"clang/reverse.cl", checkReverse},
	{"rust/collatz.rs", checkCollatz},
}

func (e example) stem() string { return strings.TrimSuffix(e.source, path.Ext(e.source)) }

func (e example) compile(t *testing.T, options ptxc.Options, ir []byte) []byte {
	t.Helper()
	result, err := ptxc.Compile(t.Context(), options, ptxc.Source(e.stem()+".ll", ir))
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Warnings) > 0 || !slices.Equal(result.Kernels, []string{path.Base(e.stem())}) {
		t.Errorf("the kernels are %v, and the warnings %v", result.Kernels, result.Warnings)
	}
	return result.Code
}

func (e example) keptIR(t *testing.T) []byte {
	ir, err := kept.ReadFile(e.stem() + ".ll")
	if err != nil {
		t.Fatal(err)
	}
	return ir
}

func forEach(t *testing.T, test func(*testing.T, example)) {
	for _, e := range examples {
		t.Run(e.source, func(t *testing.T) {
			t.Parallel()
			test(t, e)
		})
	}
}

func TestKeptIR(t *testing.T) {
	forEach(t, func(t *testing.T, e example) { testtool.Assemble(t, e.compile(t, ptxc.Options{}, e.keptIR(t))) })
}

func TestFrontEnds(t *testing.T) {
	forEach(t, func(t *testing.T, e example) {
		if path.Ext(e.source) == ".ll" {
			return
		}
		needFrontEnd(t, path.Ext(e.source))
		testtool.Assemble(t, e.compile(t, ptxc.Options{}, testtool.Run(t, nil, "sh", "generate.sh", e.source)))
	})
}

func needFrontEnd(t *testing.T, extension string) {
	if extension == ".rs" {
		args := append(strings.Fields(os.Getenv("RUSTFLAGS")), "--target=nvptx64-nvidia-cuda", "--print=target-libdir")
		dir, _ := child.Command(t.Context(), testtool.Path(t, "rustc"), args...).Output()
		if _, err := os.Stat(strings.TrimSpace(string(dir))); err != nil {
			testtool.Missing(t, "rustc lacks the target nvptx64-nvidia-cuda")
		}
		return
	}
	testtool.Path(t, "clang-22")
	if _, err := os.Stat(cmp.Or(os.Getenv("LIBCLC"), "/usr/lib/clc/nvptx64--nvidiacl.bc")); extension == ".cl" && err != nil {
		testtool.Missing(t, "libclc is not installed")
	}
}

func TestGPUExamples(t *testing.T) {
	forEach(t, func(t *testing.T, e example) {
		gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
			gputest.Concurrently(t, func(t *testing.T, _ int) {
				ptx := e.compile(t, ptxc.Options{Triple: d.Info().Runtime.Triple(), CPU: d.Info().CPU()}, e.keptIR(t))
				e.check(t, d, gputest.Kernel(t, d, ptx, path.Base(e.stem())))
			})
		})
	})
}

// series returns f(0), f(1), ... f(n-1).
func series[T any](n int, f func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

func expect[T comparable](t *testing.T, buffer *gpu.Buffer[T], want func(i int) T) {
	for i, got := range gputest.Read(t, buffer) {
		if got != want(i) {
			t.Fatalf("element %d is %v, want %v", i, got, want(i))
		}
	}
}

func checkSaxpy(t *testing.T, d *gpu.Device, k *gpu.Kernel) {
	const n = 1000
	x := gputest.Upload(t, d, series(n+1, func(i int) float32 { return float32(i) }))
	y := gputest.Upload(t, d, slices.Repeat([]float32{1}, n+1))
	gputest.Launch(t, k, gpu.Linear(n, 256), gpu.Value(int32(n)), gpu.Value(float32(2.5)), x, y)
	expect(t, y, func(i int) float32 { return 2.5*float32(i%n) + 1 }) // the last is untouched
}

func checkSum(t *testing.T, d *gpu.Device, k *gpu.Kernel) {
	const n = 10_000
	values, total := gputest.Upload(t, d, series(n, func(i int) int32 { return int32(i) })), gputest.Upload(t, d, []int32{0})
	gputest.Launch(t, k, gpu.Linear(1024, 128), gpu.Value(int32(n)), values, total)
	expect(t, total, func(int) int32 { return n * (n - 1) / 2 })
}

func checkReverse(t *testing.T, d *gpu.Device, k *gpu.Kernel) {
	values := gputest.Upload(t, d, series(256, func(i int) int32 { return int32(i) }))
	gputest.Launch(t, k, gpu.Linear(256, 64), values)
	expect(t, values, func(i int) int32 { return int32(i ^ 63) })
}

func checkCollatz(t *testing.T, d *gpu.Device, k *gpu.Kernel) {
	const n = 1000
	steps := gputest.Upload(t, d, make([]uint32, n))
	gputest.Launch(t, k, gpu.Linear(n, 128), gpu.Value(uint32(n)), steps)
	expect(t, steps, func(i int) (count uint32) {
		for x := i + 1; x != 1; count++ {
			x = []int{x / 2, 3*x + 1}[x%2]
		}
		return count
	})
}
