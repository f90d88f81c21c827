package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/manual"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

// needToolkit asks for whole programs to be built, which takes CUDA's headers and libraries as well as its tools.
func needToolkit(t *testing.T, tools ...string) {
	t.Parallel()
	if os.Getenv("CUDAToolkit_ROOT") == "" {
		testtool.Missing(t, "CUDAToolkit_ROOT does not name a toolkit of CUDA 12")
	}
	for _, tool := range tools {
		testtool.Path(t, tool)
	}
}

// runOnGPU runs a program that a page has built. Each checks its own result.
func runOnGPU(t *testing.T, shell *manual.Shell, command string) {
	t.Run("GPU", func(t *testing.T) {
		gputest.Open(t, gpu.CUDA)
		shell.Run(t, command)
	})
}

func TestClangPage(t *testing.T) {
	needToolkit(t, clang, "clang-linker-wrapper-22", "cmake", "make", "cuobjdump")
	shell := manual.NewShell(t, "ptxc", "ptxc-cc")
	shell.RunPage(t, "clang.md")
	if images := shell.Run(t, "cuobjdump -lelf build/orbits"); strings.Count(images, "sm_80.cubin") != 2 ||
		strings.Count(images, "sm_90.cubin") != 2 {
		t.Errorf("want the library and the program for two GPUs:\n%s", images)
	}
	// Embedded PTX has lost its comments, but not the style of its labels.
	ptx := shell.Run(t, "cuobjdump -ptx build/orbits")
	if !regexp.MustCompile(`\$L__BB\d+:`).MatchString(ptx) || strings.Contains(ptx, "fence") {
		t.Errorf("want ptxc's PTX, with relaxed atomics:\n%s", ptx)
	}
	testtool.Assemble(t, shell.Read(t, "sum.ptx"))
	runOnGPU(t, shell, "build/orbits")
}

func TestOpenMPPage(t *testing.T) {
	needToolkit(t, "clang-19", "clang-linker-wrapper-19")
	shell := manual.NewShell(t, "ptxc-cc")
	shell.RunPage(t, "openmp.md")
	if program := string(shell.Read(t, "pi")); !strings.Contains(program, ".nv.info.__omp_offloading_") {
		t.Error("the program has no kernel")
	}
	runOnGPU(t, shell, "OMP_TARGET_OFFLOAD=mandatory ./pi")
}
