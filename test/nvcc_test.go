package test

import (
	_ "embed"
	"os"
	"path/filepath"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

//go:generate clang-22 -x cuda --cuda-device-only --cuda-gpu-arch=sm_75 --cuda-feature=+ptx63 -nocudainc -nocudalib -DME=ptxc -DOTHER=nvcc -O2 -S -emit-llvm testdata/nvcc/calls.cu -o testdata/nvcc/calls.ll

var (
	//go:embed testdata/nvcc/calls.cu
	callsSource []byte
	//go:embed testdata/nvcc/calls.ll
	callsIR []byte
)

// TestGPULinksWithNVCC shows that ptxc follows NVIDIA's calling convention, as caller and as callee.
func TestGPULinksWithNVCC(t *testing.T) {
	cpu := gputest.Open(t, gpu.CUDA).Info().CPU()
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	nvcc := func(args ...string) { testtool.Run(t, nil, "nvcc", append(args, "-arch="+cpu)...) }
	save := func(name string, data []byte) {
		if err := os.WriteFile(in(name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	save("theirs.cu", callsSource)
	nvcc("-dc", "-DME=nvcc", "-DOTHER=ptxc", in("theirs.cu"), "-o", in("theirs.o"))

	for _, level := range []ptxc.Level{ptxc.O0, ptxc.O2, ptxc.O3} {
		result, err := ptxc.Compile(t.Context(), ptxc.Options{CPU: cpu, Level: level}, ptxc.Source("calls.ll", callsIR))
		if err != nil {
			t.Fatal(err)
		}
		save("ours.ptx", result.Code)
		nvcc("-dc", in("ours.ptx"), "-o", in("ours.o"))
		nvcc(in("theirs.o"), in("ours.o"), "-o", in("program"))
		if got := string(testtool.Run(t, nil, in("program"))); got != "nvcc calls ptxc: 0x1f\nptxc calls nvcc: 0x1f\n" {
			t.Errorf("at -O%d a bit of 0x1f is missing for each call that went wrong:\n%s", level-ptxc.O0, got)
		}
	}
}
