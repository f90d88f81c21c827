package trial_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// swap stores a word, and returns the one that it replaced.
const swap = `.version 8.0
.target sm_75
.address_size 64
.func (.param .b32 old) swap(.param .b64 p, .param .b32 x) {
	.reg .b64 %p;
	.reg .b32 %x;
	ld.param.b64 %p, [p];
	ld.param.b32 %x, [x];
	atom.exch.b32 %x, [%p], %x;
	st.param.b32 [old], %x;
	ret;
}`

func TestCheck(t *testing.T) {
	for _, test := range []struct{ line, want string }{
		{"swap(i32[1 2 -> -3 2], i8 -3) = i32 1", ""},
		{"swap(i32[-> 253 ?], u8 253) = u8 0xA5", ""},
		{"swap(f16[1 -2 -> 0x7BFF 0x1], f16<65504 6e-8>) = {u16 0x3C00, bf16 -2}", ""},
		{"swap(f32[1.0000001 -> nan], i32 -1) = f32 ~1", ""},
		{"swap(i8[3..0*2 -> 7*4 3..0], i8<7*4>)", ""},
		{"swap(i32[1], i32 2)", "argument 1: [0] is 2 (0x2), want 1"},
		{"swap(i32[1 -> 2], i32 2) = i32 -1", "the result: [0] is 1 (0x1), want -1"},
		{"swap(f32[0 -> -0], f32 0)", "want -0"},
		{"swap(f32[1 -> nan], f32 inf)", "want nan"},
		{"swap(f32[1 -> ~1], f32 1.001)", "want ~1"},
		{"swap(i32[1 -> 2], i32 2) = i64 1", "has 4 bytes"},
		{"swap(i32[1], i64 1)", "it has 8 bytes"},
		{"swap(i32[1])", "takes 2 arguments"},
		{"other(i32[1])", "does not define other"},
		{"swap(i64 0, i32 1)", "states no result"},
		{"swap(i32[1 -> 1 2], i32 1)", "4 bytes before and 8 after"},
		{"swap(i8[256], i32 1)", "not a number of 8 bits"},
		{"swap(int[1], i32 1)", "not a type"},
		{"swap(i32[1", "ends early"},
		{"swap(i32[1], i32 1) 7", "follows the end"},
	} {
		stated, err := trial.Parse(test.line)
		if err == nil {
			err = stated.Check(trial.Interpreter, []byte(swap))
		}
		if (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s gives %v, want %q", test.line, err, test.want)
		}
	}
}

// A function is called from a kernel that the package writes, which a GPU must accept too.
func TestCallerAssembles(t *testing.T) {
	stated, err := trial.Parse("swap(i32[1], i32 1)")
	if err == nil {
		err = stated.Check(func(ptx []byte, _ string, _ ptxsim.Config, _ ...ptxsim.Arg) error {
			testtool.Assemble(t, ptx)
			return nil
		}, []byte(swap))
	}
	if err != nil {
		t.Error(err)
	}
}

func TestLines(t *testing.T) {
	got := trial.Lines("RUN: a()\n; NOT-RUN: b()\n; RUN: c(i8 1, \\\n;   i8 2)\n")
	if want := []string{"a()", "c(i8 1,  i8 2)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
