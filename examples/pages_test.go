package examples

import (
	"bytes"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/manual"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// TestPages runs the commands of each toolchain's page, and then the kernels that they make.
func TestPages(t *testing.T) {
	t.Parallel()
	shell := manual.NewShell(t, "ptxc", "ptxc-ld")

	t.Run("rust", func(t *testing.T) {
		t.Parallel()
		needFrontEnd(t, ".rs")
		testtool.Path(t, "cargo")
		shell.Run(t, "rm -rf examples/rust/median/target")
		shell.RunPage(t, "rust.md")
		for _, profile := range []string{"debug", "release"} {
			ptx := shell.Read(t, "examples/rust/median/target/nvptx64-nvidia-cuda/"+profile+"/median.ptx")
			checkKernel(t, ptx, "median<<<1, 2>>>(u32[9 2 5 1 8 7], u32 6, u32 3, u32[-> 5 7])")
			checkPanic(t, ptx)
			if marked := bytes.Contains(ptx, []byte(".target sm_75, debug")); marked != (profile == "debug") {
				t.Errorf("the %s build is marked for the debugger: %v", profile, marked)
			}
			if n := bytes.Count(ptx, []byte("\n.visible ")); n != 1 {
				t.Errorf("the %s build has %d visible symbols, want just the kernel", profile, n)
			}
		}
		checkKernel(t, shell.Read(t, "collatz.ptx"), "collatz<<<1, 4>>>(u32 3, u32[9*4 -> 0 1 7 9])")
	})

	t.Run("zig", func(t *testing.T) {
		t.Parallel()
		testtool.Path(t, "zig")
		shell.RunPage(t, "zig.md")
		for _, mode := range []string{"Debug", "ReleaseSafe", "ReleaseFast"} {
			checkKernel(t, shell.Read(t, mode+".ptx"), "digits<<<1, 4>>>(u64 31003000013, u32[-> 6 2 0 3])")
		}
	})

	t.Run("mlir", func(t *testing.T) {
		t.Parallel()
		testtool.Path(t, "mlir-opt-22")
		if _, err := ptxc.FindLibdevice(); err != nil {
			testtool.Missing(t, "libdevice is not installed")
		}
		shell.RunPage(t, "mlir.md")
		checkKernel(t, shell.Read(t, "lengths.ptx"), "lengths<<<1, 4>>>(f32[3 5 8 0 -> 5 13 17 2], f32[4 12 15 -2])")
	})
}

func checkKernel(t *testing.T, ptx []byte, line string) {
	t.Helper()
	run, err := trial.Parse(line)
	if err != nil {
		t.Fatal(err)
	}
	trial.OnBoth(t, func(t *testing.T, machine trial.Machine, _ int) {
		if err := run.Check(machine, ptx); err != nil {
			t.Error(err)
		}
	})
}

// checkPanic asks for a row that the table lacks. A trap would spoil a GPU's context, so it uses the interpreter.
func checkPanic(t *testing.T, ptx []byte) {
	t.Helper()
	module, err := ptxsim.Load(ptx)
	if err != nil {
		t.Fatal(err)
	}
	table, medians := &ptxsim.Buffer{Data: make([]byte, 8)}, &ptxsim.Buffer{Data: make([]byte, 4)}
	err = module.Launch("median", ptxsim.Config{}, table, ptxsim.Value{2, 0, 0, 0}, ptxsim.Value{3, 0, 0, 0}, medians)
	const want = "panicked at src/lib.rs:20:24:\nrange end index 3 out of range for slice of length 2\n"
	if err == nil || string(module.Printed) != want {
		t.Errorf("the kernel prints %q and ends with %v, want %q and a trap", module.Printed, err, want)
	}
}
