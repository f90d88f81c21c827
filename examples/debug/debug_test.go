package debug

import (
	"embed"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/filecheck"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

//go:embed *.ll testdata
var files embed.FS

const threads = 8

func TestMain(m *testing.M) { testtool.Main(m, launch) }

// launch is the program that is debugged. Its arguments are a file of PTX and the length of the output.
func launch() {
	device := must(gpu.Open(gpu.CUDA, 0))
	kernel := must(must(device.Load(must(os.ReadFile(os.Args[1])))).Kernel("smooth"))
	in := must(gpu.Upload(device, []int32{0, 1, 2, 3, 4, 5, 6, 7}))
	out := must(gpu.Upload(device, make([]float32, must(strconv.Atoi(os.Args[2])))))
	must(kernel.Launch(gpu.Linear(threads, threads), gpu.Value(float32(0.25)), in, out))
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func forEach(t *testing.T, test func(t *testing.T, source string, ptx []byte)) {
	for _, source := range []string{"smooth.cu", "smooth.rs"} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			input := ptxc.Source(source+".ll", must(files.ReadFile(source+".ll")))
			result, err := ptxc.Compile(t.Context(), ptxc.Options{Level: ptxc.O0, Debug: true, Verify: true}, input)
			if err != nil {
				t.Fatal(err)
			}
			if len(result.Warnings) > 0 {
				t.Error(result.Warnings)
			}
			test(t, source, result.Code)
		})
	}
}

func save(t *testing.T, data []byte) (path string) {
	path = filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// runUnder launches the kernel under a tool, and matches what that prints against the check lines with the prefix.
func runUnder(t *testing.T, tool []string, ptx []byte, outputs int, checks []byte, prefix string) {
	gputest.Open(t, gpu.CUDA)
	cmd := testtool.Command(t, save(t, ptx), strconv.Itoa(outputs))
	cmd.Path, cmd.Args = testtool.Path(t, tool[0]), append(tool, cmd.Args...)
	output, status := cmd.CombinedOutput()
	t.Logf("%s (%v)\n%s", strings.Join(cmd.Args, " "), status, output)
	if err := filecheck.Check(string(checks), string(output), prefix); err != nil {
		t.Error(err)
	}
}

func TestKeptIR(t *testing.T) {
	forEach(t, func(t *testing.T, _ string, ptx []byte) { testtool.Assemble(t, ptx) })
}

func TestGPUDebugger(t *testing.T) {
	forEach(t, func(t *testing.T, source string, ptx []byte) {
		script := must(files.ReadFile("testdata/" + source + ".gdb"))
		runUnder(t, []string{"cuda-gdb", "-nx", "-batch", "-x", save(t, script), "--args"}, ptx, threads, script, "CHECK")
	})
}

// The output is an element short, so the last thread's store is out of bounds.
func TestGPUSanitizer(t *testing.T) {
	forEach(t, func(t *testing.T, source string, ptx []byte) {
		checks := must(files.ReadFile("testdata/" + source + ".gdb"))
		runUnder(t, []string{"compute-sanitizer", "--show-backtrace=device"}, ptx, threads-1, checks, "SANITIZER")
	})
}
