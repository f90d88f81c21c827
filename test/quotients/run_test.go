package quotients_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

var effort = flag.Int("effort", 1, "multiplies the number of operands")

// A row is the bits of two operands, or of two results.
type row [2]uint64

// A kernel gives each thread one row, %a and %b, from which its body computes %x and %y. In it T stands for the type.
type kernel struct {
	typ, attributes, body string
}

// repeated wraps a body in a loop that runs twice, in which %a seems to change and %b does not.
func repeated(body string) string {
	return `br label %loop
	loop:
		%i = phi i32 [0, %entry], [%next, %loop]
		%again = load volatile T, ptr %in
		` + strings.ReplaceAll(body, "%a", "%again") + `
		store volatile T %x, ptr %out
		%next = add i32 %i, 1
		%more = icmp ult i32 %next, %rounds
		br i1 %more, label %loop, label %end
	end:`
}

func (k kernel) source() []byte {
	return []byte(strings.ReplaceAll(`define ptx_kernel void @k(ptr %ins, ptr %outs, i32 %rounds) `+k.attributes+` {
	entry:
		%thread = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
		%in = getelementptr [2 x i64], ptr %ins, i32 %thread
		%out = getelementptr [2 x i64], ptr %outs, i32 %thread
		%in2 = getelementptr i64, ptr %in, i32 1
		%out2 = getelementptr i64, ptr %out, i32 1
		%a = load T, ptr %in
		%b = load T, ptr %in2
		`+k.body+`
		store T %x, ptr %out
		store T %y, ptr %out2
		ret void
	}`, "T", k.typ))
}

// run returns the results for each row. It fails the test if the kernel was left to ptxas's own expansions.
func (k kernel) run(t *testing.T, machine trial.Machine, sm int, rows []row) []row {
	t.Helper()
	options := ptxc.Options{CPU: fmt.Sprint("sm_", sm), Verify: true}
	result, err := ptxc.Compile(t.Context(), options, ptxc.Source("k.ll", k.source()))
	if err != nil {
		t.Fatal(err)
	}
	if code := string(result.Code); sm >= 75 && !strings.Contains(code, "fma.rn") && !strings.Contains(code, "mul.hi") {
		t.Fatalf("nothing is expanded in\n%s", code)
	}
	in, _ := binary.Append(nil, binary.LittleEndian, rows)
	out, results := &ptxsim.Buffer{Data: make([]byte, len(in))}, make([]row, len(rows))
	config := ptxsim.Config{Grid: [3]int{len(rows)}}
	if err := machine(result.Code, "k", config, &ptxsim.Buffer{Data: in}, out, ptxsim.Value{2, 0, 0, 0}); err != nil {
		t.Fatal(err)
	}
	if _, err := binary.Decode(out.Data, binary.LittleEndian, results); err != nil {
		t.Fatal(err)
	}
	return results
}
