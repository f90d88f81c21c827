package operations_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

// A batch is some suites that make one module.
type batch struct {
	name   string
	sm     int
	level  ptxc.Level
	suites []*suite
}

// batches returns the suites for a GPU of the given SM, and for the older ones on which they are expanded differently.
func batches(sm int) []batch {
	var all []batch
	add := func(name string, sm int, level ptxc.Level, suites ...*suite) {
		all = append(all, batch{fmt.Sprintf("%s/sm_%d/O%d", name, sm, level-ptxc.O0), sm, level, suites})
	}
	for part := range slices.Chunk(integerSuites(), 7) {
		add("integers", sm, ptxc.O2, part...)
	}
	add("vectors", sm, ptxc.O2, vectorSuites()...)
	add("unoptimised", sm, ptxc.O0, vectorSuites()[3], vectorSuites()[9], vectorSuites()[14], integerSuites()[4], integerSuites()[10])
	add("lanes", sm, ptxc.O2, laneSuite())
	add("floats", sm, ptxc.O2, floatSuites()...)
	add("floats", 50, ptxc.O0, floatSuites()[:2]...)
	add("floats", min(sm, 80), ptxc.O2, floatSuites()[1], floatSuites()[6], conversionSuite())
	add("memory", sm, ptxc.O2, append(atomicSuites(sm), transferSuite())...)
	return all
}

// source returns a module with the function @sN for each suite. A kernel takes a row for each thread; any other
// function is told its row.
func (b batch) source(kernels bool) []byte {
	var text strings.Builder
	for i, s := range b.suites {
		if kernels {
			fmt.Fprintf(&text, "define ptx_kernel void @s%d(ptr %%ins, ptr %%outs) {\n%%row = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n", i)
		} else {
			fmt.Fprintf(&text, "define void @s%d(ptr %%ins, ptr %%outs, i32 %%row) {\n", i)
		}
		in, out := s.strides()
		fmt.Fprintf(&text, `%%stack = alloca i128, align 16
			%%in = getelementptr [%d x i8], ptr %%ins, i32 %%row
			%%out = getelementptr [%d x i8], ptr %%outs, i32 %%row
			%s}
			`, in, out, s.body())
	}
	return []byte(text.String())
}

func (b batch) compile(t *testing.T, source []byte, emitLLVM bool) []byte {
	options := ptxc.Options{CPU: fmt.Sprint("sm_", b.sm), Level: b.level, EmitLLVM: emitLLVM, Verify: true}
	result, err := ptxc.Compile(t.Context(), options, ptxc.Source("operations.ll", source))
	if err != nil {
		t.Fatal(err)
	}
	return result.Code
}

func each(t *testing.T, all []batch, test func(*testing.T, batch)) {
	for _, b := range all {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			test(t, b)
		})
	}
}

func TestOnGPU(t *testing.T) {
	device := gputest.Open(t, gpu.CUDA)
	each(t, batches(device.Info().SM), func(t *testing.T, b batch) {
		module, err := device.Load(b.compile(t, b.source(true), false))
		if err != nil {
			t.Fatal(err)
		}
		for i, s := range b.suites {
			kernel, err := module.Kernel(fmt.Sprint("s", i))
			if err != nil {
				t.Fatal(err)
			}
			_, in, out := s.data()
			results := gputest.Upload(t, device, out)
			gputest.Launch(t, kernel, gpu.Linear(rows, rows), gputest.Upload(t, device, in), results)
			s.compare(t, gputest.Read(t, results), nil)
		}
	})
}

func TestAssemble(t *testing.T) {
	each(t, batches(90), func(t *testing.T, b batch) { testtool.Assemble(t, b.compile(t, b.source(true), false)) })
}

// TestLowered runs the lowered IR on the CPU.
func TestLowered(t *testing.T) {
	testtool.Path(t, "lli-22")
	each(t, batches(90), func(t *testing.T, b batch) {
		for _, s := range b.suites {
			s.checks = slices.DeleteFunc(s.checks, b.isBeyondCPU)
		}
		for i, out := range b.interpret(t, b.compile(t, b.source(false), true)) {
			b.suites[i].compare(t, out, nil)
		}
	})
}

// isBeyondCPU reports whether c keeps a 16-bit operation that lli rounds twice or cannot do, or is a copysign of
// bfloat, which it recognises from the bits and then gets wrong.
func (b batch) isBeyondCPU(c check) bool {
	return b.sm > 50 && c.result.bits == 16 && strings.Contains(c.code, "llvm.fma") ||
		strings.Contains(c.code, "llvm.copysign(bfloat") ||
		b.sm >= 90 && c.result.scalar == "bfloat" && !strings.Contains(c.code, "atomic")
}

// TestAgainstLLVM runs the intrinsics that have no model here both as they are and lowered.
func TestAgainstLLVM(t *testing.T) {
	b := batch{sm: 90, suites: []*suite{intrinsicSuite()}}
	reference := b.interpret(t, b.source(false))
	b.suites[0].compare(t, b.interpret(t, b.compile(t, b.source(false), true))[0], reference[0])
}

// interpret runs the functions of the suites in code on all their rows, and returns the output of each.
func (b batch) interpret(t *testing.T, code []byte) [][]byte {
	var main strings.Builder
	var input []byte
	for i, s := range b.suites {
		_, in, out := s.data()
		input = slices.Concat(input, in, out)
		fmt.Fprintf(&main, "call void @run(ptr @s%d, i64 %d, i64 %d)\n", i, len(in), len(out))
	}
	program := filepath.Join(t.TempDir(), "program.ll")
	if err := os.WriteFile(program, fmt.Appendf([]byte(onCPU(string(code))), driver, rows, &main), 0o666); err != nil {
		t.Fatal(err)
	}
	output := testtool.Run(t, input, "lli-22", "-O0", "-mattr=-sse3", program)
	var outputs [][]byte
	for _, s := range b.suites {
		_, stride := s.strides()
		outputs, output = append(outputs, output[:rows*stride]), output[rows*stride:]
	}
	return outputs
}

// onCPU removes what ties lowered IR to a GPU. There minnum and maxnum order zeros, as minimumnum and maximumnum do.
func onCPU(code string) string {
	code = regexp.MustCompile(`(?m)^(target|declare .*@llvm\.).*`).ReplaceAllString(code, "")
	return strings.NewReplacer("@llvm.nvvm.isspacep.local", "@isLocal", "@llvm.minnum", "@llvm.minimumnum", "@llvm.maxnum", "@llvm.maximumnum").Replace(code)
}

// driver reads the input and the initial output of each suite, and writes its results.
const driver = `
@stdin = external global ptr
@stdout = external global ptr
declare ptr @malloc(i64)
declare i64 @fread(ptr, i64, i64, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)

; The C library may lack this.
define bfloat @__truncsfbf2(float %%x) {
  %%bits = bitcast float %%x to i32
  %%kept = lshr i32 %%bits, 16
  %%odd = and i32 %%kept, 1
  %%bias = add i32 %%odd, 32767
  %%rounded = add i32 %%bits, %%bias
  %%nan = fcmp uno float %%x, %%x
  %%result = select i1 %%nan, i32 %%bits, i32 %%rounded
  %%halves = bitcast i32 %%result to <2 x bfloat>
  %%upper = extractelement <2 x bfloat> %%halves, i32 1
  ret bfloat %%upper
}

; On a CPU both paths work for all memory, so they take turns.
@turn = global i1 false
define i1 @isLocal(ptr) {
  %%turn = load i1, ptr @turn
  %%next = xor i1 %%turn, true
  store i1 %%next, ptr @turn
  ret i1 %%turn
}

define void @run(ptr %%suite, i64 %%inSize, i64 %%outSize) {
entry:
  %%stdin = load ptr, ptr @stdin
  %%stdout = load ptr, ptr @stdout
  %%in = call ptr @malloc(i64 %%inSize)
  %%out = call ptr @malloc(i64 %%outSize)
  call i64 @fread(ptr %%in, i64 1, i64 %%inSize, ptr %%stdin)
  call i64 @fread(ptr %%out, i64 1, i64 %%outSize, ptr %%stdin)
  br label %%loop
loop:
  %%row = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%odd = trunc i32 %%row to i1
  store i1 %%odd, ptr @turn
  call void %%suite(ptr %%in, ptr %%out, i32 %%row)
  %%next = add i32 %%row, 1
  %%done = icmp eq i32 %%next, %d
  br i1 %%done, label %%exit, label %%loop
exit:
  call i64 @fwrite(ptr %%out, i64 1, i64 %%outSize, ptr %%stdout)
  ret void
}

define i32 @main() {
  %s
  ret i32 0
}
`
