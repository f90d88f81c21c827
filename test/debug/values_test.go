package debug

import (
	"debug/dwarf"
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
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/randomir"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

var programs = flag.String("programs", "", "a pattern of further files of IR, each with a kernel @test")

func others() []string { return must(filepath.Glob(*programs)) }

// A view is what a debugger shows at one stop: each number in each variable of each frame, such as "f:12 v.x[1]".
type view map[string][]cell

type debugger struct {
	*tree
	lists []byte
}

// watch launches the kernel "test" in one block, and returns the view at each brkpt of its first thread.
func watch(t *testing.T, ptx []byte, threads int) (views []view) {
	t.Helper()
	const mostViews = 200
	module := must(ptxsim.Load(ptx))
	d := debugger{readTree(module.Section), module.Section(".debug_loc")}
	config := ptxsim.Config{Block: [3]int{threads}, AtBreakpoint: func(thread int, stack []ptxsim.Frame) {
		if thread == 0 && len(views) < mostViews {
			views = append(views, d.look(stack))
		}
	}}
	if err := module.Launch("test", config, &ptxsim.Buffer{Data: make([]byte, randomir.BufferSize)}); err != nil {
		t.Fatal(err)
	}
	return views
}

// look reads the variables in scope. Of a function that calls itself, it takes the innermost call.
func (d debugger) look(stack []ptxsim.Frame) view {
	shown, isSeen := view{}, map[string]bool{}
	for _, frame := range stack {
		var variables []*node
		for _, scope := range slices.Backward(d.all) {
			if !scope.contains(frame.PC) {
				continue
			}
			if variables = append(variables, scope.children...); scope.Tag == dwarf.TagLexDwarfBlock {
				continue
			}
			function := d.name(scope)
			for _, v := range variables {
				if v.isVariable() && !isSeen[function] {
					d.show(shown, frame, v, function)
				}
			}
			variables, isSeen[function] = nil, true
		}
	}
	return shown
}

func (d debugger) show(shown view, frame ptxsim.Frame, v *node, function string) {
	expression := attr[[]byte](v, dwarf.AttrLocation)
	if offset, isList := v.Val(dwarf.AttrLocation).(int64); isList {
		expression = inList(d.lists[offset:], frame.PC)
	}
	t := must(d.Type(attr[dwarf.Offset](v, dwarf.AttrType)))
	name := fmt.Sprintf("%s:%d %s", function, attr[int64](v, dwarf.AttrDeclLine), d.name(v))
	shown.add(name, t, evaluate(frame, expression, attr[int64](v, dwarf.AttrAddrClass), int(t.Size())))
}

// add takes a value apart. It leaves out padding, and pointers, which differ from one build to the next.
func (v view) add(name string, t dwarf.Type, cells []cell) {
	switch t := t.(type) {
	case *dwarf.PtrType:
	case *dwarf.TypedefType:
		v.add(name, t.Type, cells)
	case *dwarf.QualType:
		v.add(name, t.Type, cells)
	case *dwarf.ArrayType:
		for i := range t.Count {
			v.add(fmt.Sprintf("%s[%d]", name, i), t.Type, cells[i*t.Type.Size():])
		}
	case *dwarf.StructType:
		for _, field := range t.Field {
			if field.BitSize == 0 {
				v.add(name+"."+field.Name, field.Type, cells[field.ByteOffset:])
			}
		}
	default:
		v[name] = cells[:t.Size()]
	}
}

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

var (
	notCode     = regexp.MustCompile(`(?m)^(\$L__tmp.*|\t\.loc\t.*|\.file.*|\.target.*|\.version.*|)\n|(?s:\.section.*)`)
	frameNumber = regexp.MustCompile(`__local_depot\d+`)
)

// instructions returns the lines of PTX that are not there for a debugger.
func instructions(ptx []byte) []string {
	return strings.Split(frameNumber.ReplaceAllString(notCode.ReplaceAllString(string(ptx), ""), "__local_depot"), "\n")
}

// checkOptimised holds each level to the unoptimised build, and to its own code without -g.
func checkOptimised(t *testing.T, ir []byte, threads int, leastShare float64) {
	want := watch(t, compile(t, unoptimised, ir), threads)
	for _, level := range []ptxc.Level{ptxc.O2, ptxc.O3} {
		t.Run(fmt.Sprint("O", int(level-ptxc.O0)), func(t *testing.T) {
			plain, described := compile(t, ptxc.Options{Level: level}, ir), compile(t, ptxc.Options{Level: level, Debug: true}, ir)
			if diff := cmp.Diff(instructions(plain), instructions(described)); diff != "" {
				t.Errorf("-g changes the code:\n%s", diff)
			}
			share := compare(t, want, watch(t, described, threads))
			if t.Logf("%.0f%% of the bytes are shown, at %d stops", 100*share, len(want)); share < leastShare {
				t.Errorf("want at least %.0f%%", 100*leastShare)
			}
		})
	}
}

func clang(t *testing.T, source string, flags ...string) []byte {
	t.Helper()
	flags = append(flags, "-g", "--cuda-noopt-device-debug", "-S", "-emit-llvm", "-o", "-", filepath.Join("testdata", source))
	if filepath.Ext(source) == ".cu" {
		return testtool.Run(t, nil, "clang-22", append(flags, "--cuda-device-only", "--cuda-gpu-arch=sm_75",
			"--cuda-feature=+ptx63", "-nocudainc", "-nocudalib")...)
	}
	return testtool.Run(t, nil, "clang-22", append(flags, "--target=nvptx64-nvidia-cuda", "-march=sm_75", "--cuda-feature=+ptx63")...)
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
	t.Run("raw", func(t *testing.T) {
		checkOptimised(t, clang(t, "passes.c", "-O2", "-Xclang", "-disable-llvm-passes"), 1, 0.7)
	})
	t.Run("optimised", func(t *testing.T) { checkOptimised(t, clang(t, "passes.c", "-O2"), 1, 0.7) })
}

func TestOtherPrograms(t *testing.T) {
	for _, path := range others() {
		t.Run(filepath.Base(path), func(t *testing.T) { checkOptimised(t, must(os.ReadFile(path)), 1, 0) })
	}
}
