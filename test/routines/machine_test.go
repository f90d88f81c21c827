package routines

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/trial"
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
func (op *operation) function(attrs string) string {
	var s strings.Builder
	fmt.Fprintf(&s, "define void @try(ptr %%in, ptr %%out) alwaysinline %s {\n", attrs)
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
	return on(trial.GPU(device), device.Info().CPU())
}

var onCPU = on(trial.Interpreter, "")

// on compiles for cpu, if that is not empty, and else as the mode says.
func on(launch trial.Machine, cpu string) machine {
	const blockSize = 128
	return func(t *testing.T, m mode, ops ...*operation) [][]uint64 {
		m.options.CPU = cmp.Or(cpu, m.options.CPU)
		results := make([][]uint64, len(ops))
		for i, op := range ops {
			operands, _ := binary.Append(nil, binary.LittleEndian, op.operands)
			out := &ptxsim.Buffer{Data: make([]byte, 8*op.tries()*words(op.result))}
			config := ptxsim.Config{Grid: [3]int{(op.tries() + blockSize - 1) / blockSize}, Block: [3]int{blockSize}}
			count := ptxsim.Value(binary.LittleEndian.AppendUint32(nil, uint32(op.tries())))
			err := launch(compile(t, m.options, op.kernel(m.attrs)), "each", config, &ptxsim.Buffer{Data: operands}, out, count)
			if err != nil || slices.ContainsFunc(out.Undefined, func(mask byte) bool { return mask != 0 }) {
				t.Fatalf("%s\n%v", op.body, cmp.Or(err, errors.New("a result is undefined")))
			}
			for word := range slices.Chunk(out.Data, 8) {
				results[i] = append(results[i], binary.LittleEndian.Uint64(word))
			}
		}
		return results
	}
}

// kernel returns a module in which each thread does one try.
func (op *operation) kernel(attrs string) string {
	return op.function(attrs) + fmt.Sprintf(`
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
  call void @try(ptr %%from, ptr %%to)
  br label %%done
done:
  ret void
}`, attrs, words(op.params...), words(op.result))
}
