package main

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/cmdline"
	"github.com/ptxc/ptxc/internal/testkit/filecheck"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

func TestMain(m *testing.M) { testtool.Main(m, main) }

//go:embed testdata
var testdata embed.FS

// inputs returns a directory that holds the files of testdata.
func inputs(t *testing.T) string {
	dir := t.TempDir()
	files, err := fs.Sub(testdata, "testdata")
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// expect runs ptxrun in dir, and checks its exit status and its output, which must have the given parts in order.
func expect(t *testing.T, dir, line string, status int, parts ...string) {
	t.Helper()
	cmd := testtool.Command(t, strings.Fields(line)...)
	cmd.Dir = dir
	output, _ := cmd.CombinedOutput()
	err := filecheck.Check("C: "+strings.Join(parts, "\nC: "), string(output), "C")
	if got := cmd.ProcessState.ExitCode(); got != status || err != nil {
		t.Errorf("ptxrun %s: exit status %d, want %d: %v\n%s", line, got, status, err, output)
	}
}

func TestBuffers(t *testing.T) {
	for word, want := range map[string]string{
		"i8[]=-128,0x7f":              "i8[2] = -128 127",
		"u16[5]=1,65535":              "u16[5] = 1 65535 1 65535 1",
		"u8[258]=iota":                "u8[258] = 0 1 2 ... 0 1",
		"i64[]=-9223372036854775808":  "i64[1] = -9223372036854775808",
		"u64[1]=18446744073709551615": "u64[1] = 18446744073709551615",
		"f32[]=0.1,-inf,nan":          "f32[3] = 0.1 -Inf NaN",
		"f64[3]=iota":                 "f64[3] = 0 1 2",
		"f32[0]":                      "f32[0] =",
	} {
		args, err := parseArguments([]string{word})
		if err != nil {
			t.Fatal(err)
		}
		if got := args[0].element.show(args[0].contents(), 5); got != want {
			t.Errorf("%s gives %s, want %s", word, got, want)
		}
	}
}

func TestRandomBuffers(t *testing.T) {
	show := func() (first, second string) {
		args, err := parseArguments([]string{"f32[4]=random", "f32[4]=random"})
		if err != nil {
			t.Fatal(err)
		}
		return args[0].element.show(args[0].contents(), 4), args[1].element.show(args[1].contents(), 4)
	}
	first, second := show()
	if again, _ := show(); first != again || first == second || strings.Count(first, " 0.") != 4 {
		t.Errorf("got %s and %s, and then %s", first, second, again)
	}
}

func TestErrorsComeBeforeTheGPU(t *testing.T) {
	dir := inputs(t)
	expect(t, dir, "-h", 0, "Usage:", "-grid", "-libdevice")
	expect(t, dir, "absent.ll", 1, "ptxrun: error: cannot read absent.ll")
	expect(t, dir, "broken.ll", 1, "broken.ll:1:")
	for line, message := range map[string]string{
		"":                          "no input",
		"kernels.ll -grd=1":         "did you mean -grid?",
		"kernels.ll -grid=1,2,3,4":  "one to three positive numbers",
		"kernels.ll -block=0":       "one to three positive numbers",
		"kernels.ll -repeat=0":      "from 1 up",
		"kernels.ll -runtime=metal": "cuda and opencl",
		"kernels.ll null 5":         `argument 2 cannot be "5"`,
		"kernels.ll i8:128":         "not a number of type i8",
		"kernels.ll f16:1":          "the types are [i8",
		"kernels.ll f32[]":          "must hold the length",
		"kernels.ll f32[4":          "must hold the length",
		"kernels.ll f32[1]=1,2":     "2 numbers do not fit",
		"kernels.ll bytes:abc":      "hexadecimal",
		"kernels.ll local:0":        "from 1 up",
	} {
		expect(t, dir, line, 2, message)
	}
}

func TestListDevices(t *testing.T) {
	var out strings.Builder
	err := listDevices(&out, func(r gpu.Runtime) ([]gpu.Info, error) {
		if r == gpu.OpenCL {
			return nil, gpu.ErrNoDriver
		}
		return []gpu.Info{{Name: "A GPU", SM: 86, Memory: 8 << 30}}, nil
	})
	if want := "cuda 0: A GPU, sm_86, 8192 MiB\nopencl: no NVIDIA driver\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", &out, err, want)
	}
	if listDevices(&out, func(gpu.Runtime) ([]gpu.Info, error) { return nil, gpu.ErrNoGPU }) == nil {
		t.Error("finding no GPU is not an error")
	}
}

// savePTX compiles an input for a GPU as ptxrun does, and saves it as out.ptx.
func savePTX(t *testing.T, dir, name string, target gpu.Info) (ptx string) {
	s, err := readSource(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	code, err := s.compile(new(cmdline.Command), target)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "out.ptx"), code, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(code)
}

func TestTripleAndRuntime(t *testing.T) {
	dir := inputs(t)
	wantRuntime := func(name string, want gpu.Runtime) {
		if s, err := readSource(filepath.Join(dir, name)); err != nil || s.runtime != want {
			t.Errorf("%s is not taken to be for %v: %v", name, want, err)
		}
	}
	for name, written := range map[string]gpu.Runtime{"kernels.ll": gpu.CUDA, "local.ll": gpu.OpenCL} {
		wantRuntime(name, written)
		for cpu, target := range map[string]gpu.Info{"sm_86": {Runtime: gpu.CUDA, SM: 86}, "sm_90a": {Runtime: gpu.OpenCL, SM: 90}} {
			if ptx := savePTX(t, dir, name, target); !strings.Contains(ptx, ".target "+cpu) {
				t.Errorf("%s is not compiled for %s:\n%s", name, cpu, ptx)
			}
			wantRuntime("out.ptx", target.Runtime)
		}
	}
}

func TestGPURun(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		dir, runtime := inputs(t), d.Info().Runtime.String()
		const add = " -kernel=add -grid=2 -block=2 -repeat=3 f32[5]=iota f32:0.5 bytes:0100000002000000"
		sums := []string{"argument 1: f32[5] = 2.5 3.5 4.5 5.5 4", "add took {{.*}}s on {{.*}} (" + runtime + ", sm_"}
		expect(t, dir, "kernels.ll -runtime="+runtime+add, 0, sums...)
		savePTX(t, dir, "kernels.ll", d.Info())
		expect(t, dir, "out.ptx"+add, 0, sums...)
		expect(t, dir, "out.ptx -kernel=print i64:-7", 0, "got -7", "print took")
		expect(t, dir, "out.ptx -kernel=print i32:1", 1, "kernel print: argument 1 is")
		expect(t, dir, "out.ptx", 2, "[add print]", "-kernel")
		expect(t, dir, "out.ptx -device=999", 1, "no NVIDIA GPU with index 999")
		expect(t, dir, "-devices", 0, runtime+" 0: ")
		if d.Info().Runtime == gpu.OpenCL {
			expect(t, dir, "local.ll i32[1] local:4", 0, "argument 1: i32[1] = 42", "(opencl,")
		}
	})
}

// TestReleasedFlags holds the flags of the first release. Add to it, but never take away.
func TestReleasedFlags(t *testing.T) {
	const flags = `-kernel=k -grid=1,2,3 -block=4 -shared=0 -repeat=2 -show=0 -devices -device=0 -runtime=cuda
		-runtime=opencl -O3 -link=library -libdevice -relaxed-atomics -fp-contract=off -nvptx-fma-level=0
		-nvptx-prec-divf32=0 -nvptx-prec-sqrtf32=0 -version -h -help`
	if _, err := cmdline.Parse(strings.Fields(flags), newRequest().flags()...); err != nil {
		t.Error(err)
	}
}
