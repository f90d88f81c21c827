package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

func TestMain(m *testing.M) { testtool.Main(m, main) }

const (
	goodIR = "define ptx_kernel void @k(ptr %p) {\n  store i32 1, ptr %p\n  ret void\n}\n"
	badIR  = "define void @k() {\n  ret i32 %missing\n}\n"
	entry  = ".entry k("
)

// A sandbox is a directory to run ptxc in. It starts with good.ll, bad.ll and old.ptx.
type sandbox struct {
	*testing.T
	dir string
}

func newSandbox(t *testing.T) sandbox {
	t.Parallel()
	s := sandbox{t, t.TempDir()}
	s.write("good.ll", goodIR)
	s.write("bad.ll", badIR)
	s.write("old.ptx", "old")
	return s
}

func (s sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sandbox) path(name string) string { return filepath.Join(s.dir, name) }

func (s sandbox) write(name, text string) { s.must(os.WriteFile(s.path(name), []byte(text), 0o666)) }

func (s sandbox) read(name string) string {
	s.Helper()
	data, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(data)
}

func (s sandbox) command(args ...string) *exec.Cmd {
	cmd := testtool.Command(s, args...)
	cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(goodIR)
	return cmd
}

// expect runs cmd, and checks its exit status and a part of what it prints: to standard error if it fails.
func (s sandbox) expect(cmd *exec.Cmd, status int, text string) {
	s.Helper()
	var stdout, stderr bytes.Buffer
	if cmd.Stderr = &stderr; cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	err := cmd.Run()
	printed, silent := stdout.String(), stderr.String()
	if status != 0 {
		printed, silent = silent, printed
	}
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(printed, text) || silent != "" || strings.Contains(printed, "goroutine") {
		s.Errorf("%v gives %v, want status %d and %q\nstdout: %s\nstderr: %s", cmd.Args[1:], err, status, text, &stdout, &stderr)
	}
}

func (s sandbox) wantPTX(name string) {
	s.Helper()
	if text := s.read(name); !strings.Contains(text, entry) {
		s.Errorf("%s holds %q", name, text)
	}
}

// wantFiles checks that the directory holds the files it began with, as they were, and only the named others.
func (s sandbox) wantFiles(others ...string) {
	s.Helper()
	want := map[string]string{"good.ll": goodIR, "bad.ll": badIR, "old.ptx": "old"}
	for _, name := range others {
		want[name] = ""
	}
	entries, err := os.ReadDir(s.dir)
	s.must(err)
	got := map[string]string{}
	for _, entry := range entries {
		if got[entry.Name()] = ""; want[entry.Name()] != "" {
			got[entry.Name()] = s.read(entry.Name())
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("the directory (-want +got):\n%s", diff)
	}
}

func TestRunsThatWriteNoFile(t *testing.T) {
	for _, test := range []struct {
		line   string
		status int
		text   string
	}{
		{"-h", 0, "-mcpu=sm_90a"},
		{"-version", 0, runtime.Version()},
		{"-print-datalayout", 0, "n16:32:64\n"},
		{"-print-datalayout -march=nvptx good.ll", 0, "e-p:32:32"},
		{"good.ll -o -", 0, entry},
		{"-", 0, entry},
		{"good.ll -emit-llvm", 0, "define ptx_kernel void @k("},
		{"good.ll -o " + os.DevNull, 0, ""},

		{"bad.ll", 1, "bad.ll:2:"},
		{"bad.ll -o old.ptx", 1, "  ret i32 %missing\n"},
		{"good.ll good.ll -o old.ptx", 1, "@k"},
		{"good.ll -link bad.ll -link absent.bc -o old.ptx", 1, "cannot read absent.bc"},
		{"absent.ll", 1, "ptxc: error: cannot read absent.ll: "},
		{". -o old.ptx", 1, "cannot read .: it is a directory"},
		{"good.ll -o .", 1, "cannot write .: it is a directory"},
		{"good.ll -o absent/out.ptx", 1, "cannot write absent/out.ptx: "},

		{"", 2, "no input"},
		{"good.ll -mcup=sm_90", 2, "did you mean -mcpu?"},
		{"good.ll -mcpu=sm90", 2, "sm_90"},
		{"good.ll -o ./good.ll", 2, "would overwrite the input good.ll"},
		{"- -link good.ll -o good.ll", 2, "would overwrite the input good.ll"},
	} {
		t.Run(test.line, func(t *testing.T) {
			s := newSandbox(t)
			s.expect(s.command(strings.Fields(test.line)...), test.status, test.text)
			s.wantFiles()
		})
	}
}

func TestOutputNames(t *testing.T) {
	s := newSandbox(t)
	s.write("v1.2", goodIR)
	s.write("stale.ptx", strings.Repeat("stale", 1000))
	for line, output := range map[string]string{"good.ll": "good.ptx", "v1.2": "v1.2.ptx", "-o stale.ptx -": "stale.ptx"} {
		s.expect(s.command(strings.Fields(line)...), 0, "")
		if s.wantPTX(output); strings.Contains(s.read(output), "stale") {
			t.Errorf("%s keeps some of its old contents", output)
		}
	}
	s.wantFiles("good.ptx", "v1.2", "v1.2.ptx", "stale.ptx")
}

func TestOversizedInput(t *testing.T) {
	s := newSandbox(t)
	s.write("huge.ll", "")
	s.must(os.Truncate(s.path("huge.ll"), limit.FileSize+1))
	s.expect(s.command("huge.ll"), 1, "cannot read huge.ll: it is past the limit on file size")
}

func TestHeapBudget(t *testing.T) {
	t.Setenv("GOGC", "")
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	var heap tuner
	if heap.expect(100); percent() != 100 {
		t.Errorf("a small input sets the percentage to %d", percent())
	}
	runtime.GC() // so that none is under way
	if heap.expect(1 << 20); percent() <= 100 {
		t.Errorf("a large input leaves the percentage at %d", percent())
	}
	runtime.GC()
	for deadline := time.Now().Add(time.Minute); percent() != 100; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the percentage is not restored after a collection")
		}
	}
}
