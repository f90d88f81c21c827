package ptxc

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/internal/testkit/workload"
)

func mustCompile(t *testing.T, opts Options, inputs ...Input) *Result {
	t.Helper()
	result, err := Compile(t.Context(), opts, inputs...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEveryTimedPassCanBePrinted(t *testing.T) {
	in := Source("in.ll", []byte(`
define internal i32 @twice(i32 %x) { %y = add i32 %x, %x  ret i32 %y }
define i32 @f(i32 %x) { %y = call i32 @twice(i32 %x)  ret i32 %y }`))
	var times bytes.Buffer
	if _, err := Compile(t.Context(), Options{Level: O3, TimePasses: true, Log: &times}, in); err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(times.String()), "\n")
	for _, row := range rows[:len(rows)-1] { // the last is the total
		_, name, _ := strings.Cut(row, " ms  ")
		var log bytes.Buffer
		_, err := Compile(t.Context(), Options{Level: O3, PrintAfter: name, Log: &log}, in)
		if err != nil || !strings.Contains(log.String(), "define i32 @f(") {
			t.Errorf("after %s: error %v, and the log is %q", name, err, &log)
		}
	}
}

func TestOutputDoesNotDependOnJobs(t *testing.T) {
	for _, shape := range workload.Shapes {
		t.Run(shape.Name, func(t *testing.T) {
			t.Parallel()
			size := 300
			if shape.Name == "functions" {
				size = 10_000 // enough for several workers
			}
			in := Source("in.ll", shape.Make(size))
			for _, level := range []Level{O0, O3, O2} {
				alone := mustCompile(t, Options{Level: level, Jobs: 1, Verify: true}, in)
				if diff := cmp.Diff(string(alone.Code), string(mustCompile(t, Options{Level: level, Jobs: 8}, in).Code)); diff != "" {
					t.Errorf("level %d, one job against eight:\n%s", level-O0, diff)
				}
			}
			testtool.Assemble(t, mustCompile(t, Options{}, Source("in.ll", shape.Make(300))).Code)
		})
	}
}

func TestConcurrentCompilesShareInputsAndLibraries(t *testing.T) {
	library, err := LoadLibrary(Source("lib.ll", []byte("define i32 @twice(i32 %x) {\n  %r = shl i32 %x, 1\n  ret i32 %r\n}")))
	if err != nil {
		t.Fatal(err)
	}
	text := []byte(`
declare i32 @twice(i32)
define ptx_kernel void @k.1(ptr %out, i32 %x, float %y) {
  %r = call i32 @twice(i32 %x)
  store i32 %r, ptr %out
  %s = frem float %y, 3.0
  store volatile float %s, ptr %out
  ret void
}`)
	original, opts := slices.Clone(text), Options{Level: O3, Libraries: []*Library{library}}
	results, errs := make([]*Result, 16), make([]error, 16)
	var compiles sync.WaitGroup
	for i := range results {
		compiles.Go(func() { results[i], errs[i] = Compile(t.Context(), opts, Source("in.ll", text)) })
	}
	compiles.Wait()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		if !bytes.Equal(result.Code, results[0].Code) || !slices.Equal(result.Kernels, []string{"k_$_1"}) {
			t.Fatalf("one of the compiles gave the kernels %q and\n%s", result.Kernels, result.Code)
		}
	}
	if !bytes.Equal(text, original) {
		t.Error("the input was changed")
	}
}

// cancellingLog cancels a compilation from within, when it dumps the module.
type cancellingLog struct{ cancel context.CancelFunc }

func (l cancellingLog) Write(p []byte) (int, error) {
	l.cancel()
	return len(p), nil
}

func TestCancelling(t *testing.T) {
	in := Source("in.ll", workload.Shapes[0].Make(200))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, when := range []string{"midway", "before the start"} {
		result, err := Compile(ctx, Options{PrintAfter: "canonicalize", Log: cancellingLog{cancel}}, in)
		if result != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled %s: got the error %v", when, err)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]Options{
		"O0 to O3":             {Level: O3 + 1},
		"did you mean sm_90a?": {CPU: "sm90a"},
		`no feature "+avx"`:    {Features: "+avx"},
		"neither nvptx64":      {Triple: "amdgcn-amd-amdhsa"},
		"need a Log":           {TimePasses: true},
		"did you mean spaces?": {PrintAfter: "space", Log: new(bytes.Buffer)},
		"from LoadLibrary":     {Libraries: []*Library{{}}},
		"cannot be negative":   {Jobs: -1},
	} {
		_, err := Compile(t.Context(), opts, Source("in.ll", []byte("@g = global i32 0")))
		if !errors.Is(err, ErrOptions) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error in the options that says %q", err, want)
		}
	}
}

type brokenLog struct{}

func (brokenLog) Write([]byte) (int, error) { panic("the log is broken") }

func TestPanicBecomesError(t *testing.T) {
	_, err := Compile(t.Context(), Options{PrintAfter: "link", Log: brokenLog{}}, Source("in.ll", []byte("@g = global i32 0")))
	if !errors.Is(err, ErrInternal) || !strings.Contains(err.Error(), "pass link") {
		t.Errorf("got %v, want an internal error that names the pass", err)
	}
}

// FuzzCompile starts from the IR of all test cases. Whatever it makes of them may be refused, but never as our fault.
func FuzzCompile(f *testing.F) {
	const longestSeed = 4 << 10
	err := filepath.WalkDir("test/testdata", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".txtar" {
			return err
		}
		archive, err := txtar.ParseFile(name)
		if err != nil {
			return err
		}
		for i, file := range archive.Files {
			if filepath.Ext(file.Name) == ".ll" && len(file.Data) <= longestSeed {
				f.Add(withoutComments(file.Data), uint8(len(name)+i))
			}
		}
		return nil
	})
	if err != nil {
		f.Fatal(err)
	}
	levels, cpus := []Level{O0, O2, O3}, []string{"sm_90a", "sm_50", "sm_75", "sm_100a"}
	f.Fuzz(func(t *testing.T, text []byte, choice uint8) {
		opts := Options{Level: levels[int(choice)%len(levels)], CPU: cpus[int(choice)%len(cpus)], Verify: true, Jobs: 1}
		if _, err := Compile(t.Context(), opts, Source("in.ll", text)); errors.Is(err, ErrInternal) {
			t.Fatal(err)
		}
	})
}

func withoutComments(text []byte) []byte {
	isComment := func(line []byte) bool { return bytes.HasPrefix(line, []byte(";")) }
	return bytes.Join(slices.DeleteFunc(slices.Collect(bytes.Lines(text)), isComment), nil)
}
