package routines

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/ir"
)

// An operation is some IR that makes %r from the operands %a, %b and %c, and the operands to try it on.
type operation struct {
	body     string
	inLoop   bool // the body stands in a loop that runs once, and in which only %a may change
	params   []ir.Type
	result   ir.Type
	operands []uint64 // for each try, each operand in whole words
}

func words(types ...ir.Type) int {
	n := 0
	for _, t := range types {
		n += (t.Bits() + 63) / 64
	}
	return n
}

func (op *operation) tries() int { return len(op.operands) / words(op.params...) }

// function returns a function that does one try.
func (op *operation) function(index int, attrs string) string {
	var s strings.Builder
	fmt.Fprintf(&s, "define void @try%d(ptr %%in, ptr %%out) alwaysinline %s {\n", index, attrs)
	for i, t := range op.params {
		fmt.Fprintf(&s, "%%%c.at = getelementptr i64, ptr %%in, i64 %d\n", 'a'+i, words(op.params[:i]...))
		fmt.Fprintf(&s, "%%%[1]c = load %[2]v, ptr %%%[1]c.at, align 8\n", 'a'+i, t)
	}
	body := fmt.Sprintf("%s\nstore %v %%r, ptr %%out, align 8\n", op.body, op.result)
	if op.inLoop {
		body = fmt.Sprintf(`br label %%loop
loop:
  %%again = load volatile %[1]v, ptr %%in, align 8
  %[2]s%%changed = icmp ne %[1]v %%again, %%a
  br i1 %%changed, label %%loop, label %%done
done:
`, op.params[0], strings.ReplaceAll(body, "%a", "%again"))
	}
	s.WriteString(body + "ret void\n}\n")
	return s.String()
}

// A mode is a way to compile.
type mode struct {
	label   string
	options ptxc.Options
	attrs   string
}

var (
	plain = mode{}
	// loose allows all that a routine must withstand.
	loose = mode{
		", loose",
		ptxc.Options{Contract: ptxc.ContractFast, Divide: ptxc.Approximate, Sqrt: ptxc.Approximate},
		`"denormal-fp-math-f32"="preserve-sign,preserve-sign"`,
	}
)

// A machine runs operations, and returns the words of each one's results.
type machine func(t *testing.T, m mode, ops ...*operation) [][]uint64

func compile(t *testing.T, options ptxc.Options, source string) []byte {
	t.Helper()
	options.Verify = true
	result, err := ptxc.Compile(t.Context(), options, ptxc.Source("operations.ll", []byte(source)))
	if err != nil {
		t.Fatal(err)
	}
	return result.Code
}

func onGPU(t *testing.T) machine {
	device := gputest.Open(t, gpu.CUDA)
	return func(t *testing.T, m mode, ops ...*operation) [][]uint64 {
		m.options.CPU = device.Info().CPU()
		results := make([][]uint64, len(ops))
		for i, op := range ops {
			kernel := gputest.Kernel(t, device, compile(t, m.options, op.kernel(m.attrs)), "each")
			in := gputest.Upload(t, device, op.operands)
			out := gputest.Upload(t, device, make([]uint64, op.tries()*words(op.result)))
			gputest.Launch(t, kernel, gpu.Linear(op.tries(), 128), in, out, gpu.Value(int32(op.tries())))
			results[i] = gputest.Read(t, out)
		}
		return results
	}
}

// kernel returns a module in which each thread does one try.
func (op *operation) kernel(attrs string) string {
	return op.function(0, attrs) + fmt.Sprintf(`
define ptx_kernel void @each(ptr %%in, ptr %%out, i32 %%n) %s {
  %%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %%size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %%first = mul i32 %%block, %%size
  %%i = add i32 %%first, %%thread
  %%inside = icmp ult i32 %%i, %%n
  br i1 %%inside, label %%work, label %%done
work:
  %%from = getelementptr [%d x i64], ptr %%in, i32 %%i
  %%to = getelementptr [%d x i64], ptr %%out, i32 %%i
  call void @try0(ptr %%from, ptr %%to)
  br label %%done
done:
  ret void
}`, attrs, words(op.params...), words(op.result))
}

// hostRuntime feeds tries from standard input, and imitates the GPU's approximations with errors of up to an ulp.
const hostRuntime = `
declare ptr @fdopen(i32, ptr)
declare i64 @fread(ptr, i64, i64, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @fflush(ptr)
@reading = constant [2 x i8] c"r\00"
@writing = constant [2 x i8] c"w\00"

define void @each(ptr %stdin, ptr %stdout, ptr %try, i64 %count, i64 %in.words, i64 %out.words) {
entry:
  %in = alloca i64, i64 %in.words
  %out = alloca i64, i64 %out.words
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %read = call i64 @fread(ptr %in, i64 8, i64 %in.words, ptr %stdin)
  call void %try(ptr %in, ptr %out)
  %written = call i64 @fwrite(ptr %out, i64 8, i64 %out.words, ptr %stdout)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  %flushed = call i32 @fflush(ptr %stdout)
  ret void
}

; rough.round returns one of the two floats next to x, as a low bit of x decides.
define float @rough.round(double %x) {
  %bits = bitcast double %x to i64
  %coin = and i64 %bits, 16
  %up = icmp ne i64 %coin, 0
  %nudge = select i1 %up, i64 u0xFFFFFFF, i64 -268435455
  %moved.bits = add i64 %bits, %nudge
  %moved = bitcast i64 %moved.bits to double
  %is.normal = call i1 @llvm.is.fpclass.f64(double %x, i32 264)
  %chosen = select i1 %is.normal, double %moved, double %x
  %r = fptrunc double %chosen to float
  ret float %r
}

define float @rough.divide(float %x, float %y) {
  %wide.x = fpext float %x to double
  %wide.y = fpext float %y to double
  %q = fdiv double %wide.x, %wide.y
  %r = call float @rough.round(double %q)
  ret float %r
}

define float @rough.sqrt(float %x) {
  %wide = fpext float %x to double
  %root = call double @llvm.sqrt.f64(double %wide)
  %r = call float @rough.round(double %root)
  ret float %r
}
`

// forHost turns lowered IR into IR for lli.
func forHost(lowered []byte) []byte {
	for _, edit := range [][2]string{
		{`(?m)^target .*`, ""},
		{`fdiv afn float (\S+), ([^\s,]+)`, "call float @rough.divide(float $1, float $2)"},
		{`call afn float @llvm.sqrt.f32`, "call float @rough.sqrt"},
		{`(?m)^declare .*@llvm.nvvm.ex2.*`, ""},
		{`llvm.nvvm.ex2.approx(.ftz)?`, "llvm.exp2"},
	} {
		lowered = regexp.MustCompile(edit[0]).ReplaceAll(lowered, []byte(edit[1]))
	}
	return append(lowered, hostRuntime...)
}

func onCPU(t *testing.T, m mode, ops ...*operation) [][]uint64 {
	var source, calls strings.Builder
	var stdin []byte
	for i, op := range ops {
		source.WriteString(op.function(i, m.attrs))
		fmt.Fprintf(&calls, "call void @each(ptr %%stdin, ptr %%stdout, ptr @try%d, i64 %d, i64 %d, i64 %d)\n",
			i, op.tries(), words(op.params...), words(op.result))
		for _, word := range op.operands {
			stdin = binary.LittleEndian.AppendUint64(stdin, word)
		}
	}
	m.options.EmitLLVM = true
	program := fmt.Appendf(forHost(compile(t, m.options, source.String())), `define i32 @main() {
  %%stdin = call ptr @fdopen(i32 0, ptr @reading)
  %%stdout = call ptr @fdopen(i32 1, ptr @writing)
  %sret i32 0
}`, &calls)
	path := filepath.Join(t.TempDir(), "program.ll")
	if err := os.WriteFile(path, program, 0o666); err != nil {
		t.Fatal(err)
	}
	stdout := bytes.NewReader(testtool.Run(t, stdin, "lli-22", "-O0", path))
	results := make([][]uint64, len(ops))
	for i, op := range ops {
		results[i] = make([]uint64, op.tries()*words(op.result))
		if err := binary.Read(stdout, binary.LittleEndian, results[i]); err != nil {
			t.Fatal(err)
		}
	}
	return results
}
