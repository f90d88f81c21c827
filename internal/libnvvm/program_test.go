package libnvvm

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

const arithmetic = `
@ftz = private constant [11 x i8] c"__CUDA_FTZ\00"
declare i32 @__nvvm_reflect(ptr)
declare float @llvm.sqrt.f32(float)
define float @f(float %a, float %b, ptr %p) {
  %slot = alloca float
  store float %a, ptr %slot
  %x = load float, ptr %slot
  %q = fdiv arcp afn float %x, %b
  %r = call float @llvm.sqrt.f32(float %q)
  %m = fmul float %r, %a
  %s = fadd float %m, %b
  %flushes = call i32 @__nvvm_reflect(ptr @ftz)
  %n = add i32 %flushes, 70
  store i32 %n, ptr %p
  ret float %s
}`

func program(modules ...string) *Program {
	p := new(Program)
	for _, module := range modules {
		text, lazy := strings.CutPrefix(module, "lazy ")
		p.Add("", []byte(text), lazy)
	}
	return p
}

// expect compiles, and matches the PTX and the log against a pattern.
func expect(t *testing.T, p *Program, options string, want Result, pattern string) {
	t.Helper()
	got := p.Compile(strings.Fields(options))
	ptx, log := p.Output()
	if got != want || !regexp.MustCompile("(?s)"+pattern).MatchString(string(ptx)+string(log)) {
		t.Errorf("%q gives result %d, want %d and a match of %s:\n%s%s", options, got, want, pattern, ptx, log)
	}
}

func TestOptions(t *testing.T) {
	p := program(arithmetic)
	for options, pattern := range map[string]string{
		"":                  `\.target sm_75.*div\.rn\.f32.*sqrt\.rn\.f32.*fma\.rn\.f32.* 70;`,
		"-arch=compute_90a": `\.target sm_90a`,
		"-opt=0":            `\.local.*sqrt.*mul\.rn\.f32.*add\.rn\.f32`,
		"-ftz=1":            `div\.rn\.ftz\.f32.* 71;`,
		"-prec-div=0":       `div\.full\.f32`,
		"-prec-sqrt=0":      `sqrt\.approx\.f32`,
		"-fma=0":            `sqrt.*mul\.rn\.f32.*add\.rn\.f32`,
		"-generate-line-info -jump-table-density=40": `\.func`,
	} {
		expect(t, p, options, Success, pattern)
	}
	for options, reason := range map[string]string{
		"-gen-lto":        "writes only PTX",
		"-maxreg=32":      "does not have it",
		"-ftz=2":          "from 0 to 1",
		"-g=1":            "takes no value",
		"-fma=0 -fma=1":   "twice",
		"-arch=sm_80":     "must name a GPU",
		"-arch=compute_9": "must name a GPU",
	} {
		expect(t, p, options, InvalidOption, "^error: .* is an unsupported option: .*"+reason)
	}
}

func TestDebugOption(t *testing.T) {
	for words, want := range map[string]bool{"-opt=0": false, "-g -opt=0": true} {
		if opts, err := parseOptions(strings.Fields(words)); err != nil || opts.Debug != want {
			t.Errorf("%s gives Debug %v and %v", words, opts.Debug, err)
		}
	}
}

func TestModules(t *testing.T) {
	const caller = "declare i32 @g() define i32 @f() { %x = call i32 @g() ret i32 %x }"
	const callee = "define i32 @g() { ret i32 7 }"
	for _, test := range []struct {
		modules         []string
		verify, compile Result
		pattern         string
	}{
		{[]string{caller, callee}, Success, Success, `\.visible \.func [^\n]* g\(`},
		{[]string{"declare float @__nv_sinf(float) @p = global ptr @__nv_sinf"}, Success, Success, "warning: @__nv_sinf"},
		{[]string{callee, callee}, InvalidIR, CompileFailure, "defined twice"},
		{[]string{"junk"}, InvalidIR, CompileFailure, "^<unnamed>:1:1: error"},
		{[]string{caller, "lazy junk"}, InvalidIR, CompileFailure, "^<unnamed>:1:1: error"},
		{[]string{"lazy " + callee}, NoModule, NoModule, "no module"},
	} {
		p := program(test.modules...)
		if got := p.Verify(nil); got != test.verify {
			t.Errorf("verifying %q gives %d, want %d", test.modules, got, test.verify)
		}
		expect(t, p, "", test.compile, test.pattern)
	}

	// More libraries than stay open, all of one name and size.
	for i := range 3 * cachedModules {
		n := 10 + i%(cachedModules+1)
		expect(t, program(caller, fmt.Sprintf("lazy define i32 @g() { ret i32 %d }", n)), "", Success, fmt.Sprintf(" %d;", n))
	}
}

func TestLazyCacheKeepsTheLatest(t *testing.T) {
	var cache lazyCache
	often, once := cache.find("", []byte("often")), cache.find("", []byte("once"))
	for i := range 2 * cachedModules {
		cache.find("", []byte{byte(i)})
		if cache.find("", []byte("often")) != often {
			t.Fatalf("a module in use is opened again after %d others", i+1)
		}
	}
	if cache.find("", []byte("once")) == once {
		t.Error("an old module is still kept")
	}
}
