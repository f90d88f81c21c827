package debug

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

var programs = flag.String("programs", "", "a pattern of further files of IR, each with a kernel @test")

func others() []string { return must(filepath.Glob(*programs)) }

func compile(t *testing.T, options ptxc.Options, ir []byte) []byte {
	t.Helper()
	options.Verify = true
	result, err := ptxc.Compile(t.Context(), options, ptxc.Source("input", ir))
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Warnings) > 0 {
		t.Error(result.Warnings)
	}
	return result.Code
}

// compare requires that each byte that both builds show is the same, unless it is undefined in the unoptimised one.
// It returns the share of that one's bytes that the optimised one shows.
func compare(t *testing.T, want, got []view) (share float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("there are %d stops, want %d", len(got), len(want))
	}
	known, shown, isWrong := 0, 0, map[string]bool{}
	for stop := range want {
		for _, name := range slices.Sorted(maps.Keys(want[stop])) {
			for i, w := range want[stop][name] {
				if !w.isShown || w.undefined != 0 {
					continue
				}
				if known++; got[stop][name] == nil || !got[stop][name][i].isShown {
					continue
				}
				if shown++; got[stop][name][i] != w && !isWrong[name] {
					isWrong[name] = true
					t.Errorf("at stop %d, %s is %v, want %v", stop, name, got[stop][name], want[stop][name])
				}
			}
		}
	}
	return float64(shown) / float64(max(known, 1))
}

var notCode = regexp.MustCompile(`(?m)^(\$L__tmp.*|\t\.loc\t.*|\.file.*|\.target.*|\.version.*|)\n|(?s:\.section.*)`)

// instructions returns the lines of PTX that are not there for a debugger.
func instructions(ptx []byte) []string {
	return strings.Split(notCode.ReplaceAllString(string(ptx), ""), "\n")
}

// reference returns the views of the unoptimised build, without the numbers that change when the stack frames move.
func reference(t *testing.T, ir []byte, threads int) []view {
	ptx := string(compile(t, unoptimised, ir))
	moved := strings.ReplaceAll(ptx, "\t.local ", "\t.local .b8 padding[1000];\n\t.local ")
	views := watch(t, []byte(ptx), threads)
	for stop, other := range watch(t, []byte(moved), threads) {
		maps.DeleteFunc(views[stop], func(name string, cells []cell) bool { return !slices.Equal(cells, other[name]) })
	}
	return views
}

// checkOptimised holds each level to the unoptimised build, and to its own code without -g.
func checkOptimised(t *testing.T, ir []byte, threads int, leastShare float64) {
	want := reference(t, ir, threads)
	for _, level := range []ptxc.Level{ptxc.O2, ptxc.O3} {
		t.Run(fmt.Sprint("O", int(level-ptxc.O0)), func(t *testing.T) {
			plain, described := compile(t, ptxc.Options{Level: level}, ir), compile(t, ptxc.Options{Level: level, Debug: true}, ir)
			if diff := cmp.Diff(instructions(plain), instructions(described)); diff != "" {
				t.Errorf("-g changes the code:\n%s", diff)
			}
			t.Run("ptxas", func(t *testing.T) { testtool.Assemble(t, described) })
			share := compare(t, want, watch(t, described, threads))
			if t.Logf("%.0f%% of the bytes are shown, at %d stops", 100*share, len(want)); share < leastShare {
				t.Errorf("want at least %.0f%%", 100*leastShare)
			}
		})
	}
}

// TestUnoptimisedValues anchors the comparisons, for each kind of place that a variable can be in.
func TestUnoptimisedValues(t *testing.T) {
	var got []string
	for _, shown := range watch(t, compile(t, unoptimised, must(os.ReadFile("testdata/places.ll"))), 1) {
		var line []string
		for _, name := range slices.Sorted(maps.Keys(shown)) {
			if c := shown[name][0]; c.isShown {
				line = append(line, fmt.Sprintf("%s=%d", name, c.bits))
			}
		}
		got = append(got, strings.Join(line, ", "))
	}
	want := []string{
		"test:1 joined=2, test:1 slot=7", // in the prologue, where nothing has been stored
		"callee:9 byValue=7, callee:9 captured=7, callee:9 indirect=7, callee:9 stored=5, test:1 joined=2, test:1 slot=7",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOptimisedValues(t *testing.T) {
	const leastShare = 0.7
	raw := must(os.ReadFile("testdata/passes.c.ll"))
	t.Run("raw", func(t *testing.T) { checkOptimised(t, raw, 1, leastShare) })
	t.Run("optimised", func(t *testing.T) { checkOptimised(t, testtool.Run(t, raw, "opt-22", "-O2"), 1, leastShare) })
	for _, path := range others() {
		t.Run(filepath.Base(path), func(t *testing.T) { checkOptimised(t, must(os.ReadFile(path)), 1, 0) })
	}
}
