package ptxsim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// module wraps some instructions in a kernel, which at its end stores %x to its thread's word of %out.
const module = `.version 8.0
.target sm_90
.address_size 64
.extern .func (.param .b32 n) vprintf(.param .b64 format, .param .b64 list);
.const .align 4 .b32 table[2] = {7, 8};
.global .align 1 .b8 text[6] = {37, 100, 33};
.global .align 8 .u64 pointer = generic(table)+4;
.func (.param .b32 twice) double(.param .b32 n) {
	.reg .b32 %%n;
	ld.param.b32 %%n, [n];
	add.s32 %%n, %%n, %%n;
	st.param.b32 [twice], %%n;
	ret;
}
.visible .entry k(.param .u64 out) {
	.local .align 4 .b8 stack[16];
	.shared .align 8 .b8 common[16];
	.reg .b64 %%out, %%a;
	.reg .b32 %%x, %%t, %%r<3>;
	.reg .pred %%p;
	ld.param.u64 %%out, [out];
	mov.u32 %%t, %%tid.x;
	mad.wide.u32 %%out, %%t, 4, %%out;
	%s
	st.global.b32 [%%out], %%x;
	ret;
}`

func check(threads int, code, want string) error {
	stated, err := trial.Parse(fmt.Sprintf("k<<<1, %d>>>(u32[-> %s])", threads, want))
	if err != nil {
		return err
	}
	stated.Config.MaxSteps = 1e5
	return stated.Check(trial.Interpreter, fmt.Appendf(nil, module, code))
}

func TestResults(t *testing.T) {
	const (
		factor = "mov.b32 %r0, 0f3F800001; "
		call   = "{ .param .b32 in; .param .b32 back; st.param.b32 [in], 21; "
	)
	for _, test := range []struct {
		name       string
		threads    int
		code, want string
	}{
		{"junk that is masked", 1, "shl.b32 %x, %r0, 8; add.s32 %x, %x, 5; and.b32 %x, %x, 255;", "5"},
		{"junk that is copied", 1, "ld.local.b32 %x, [stack]; st.shared.b32 [common], %x; st.shared.b8 [common], 3; ld.shared.u8 %x, [common];", "3"},
		{"junk that cannot decide", 1, "or.b32 %x, %r0, 1; setp.ne.b32 %p, %x, 0; @%p mov.b32 %x, 1;", "1"},
		{"a fused product", 1, factor + "mul.f32 %x, %r0, %r0; mov.b32 %r1, %x; sub.f32 %x, %r1, 0f3F800002;", "0x28800000"},
		{"a rounded product", 1, factor + "mul.rn.f32 %x, %r0, %r0; sub.f32 %x, %x, 0f3F800002;", "0"},
		{"rounding up", 1, "add.rp.f32 %x, 0f3F800000, 0f00000001;", "0x3F800001"},
		{"an initialiser", 1, "ld.global.u64 %a, [pointer]; ld.b32 %x, [%a];", "8"},
		{"a call", 1, call + "call (back), double, (in); ld.param.b32 %x, [back]; }", "42"},
		{"a table of branches", 2, "t: .branchtargets a, b; mov.b32 %x, 0; brx.idx %t, t; a: mov.b32 %x, 4; b: add.s32 %x, %x, 1;", "5 1"},
		{"a barrier", 40, "st.shared.b32 [common], 0; bar.sync 0; red.shared.add.u32 [common], 1; bar.sync 0; ld.shared.b32 %x, [common];", "40*40"},
		{"a shuffle", 4, "shfl.sync.down.b32 %x, %t, 1, 3, 15;", "1 2 3 3"},
		{"lanes that part", 4, "setp.lt.u32 %p, %t, 1; @%p bra a; activemask.b32 %x; bra b; a: activemask.b32 %x; b:", "1 14*3"},
		{"a lock", 3, "st.shared.b32 [common], 2; bar.sync 0; a: atom.shared.cas.b32 %x, [common], %t, 9; setp.ne.b32 %p, %x, %t; @%p bra a;" +
			"sub.s32 %r0, %t, 1; st.volatile.shared.b32 [common], %r0;", "0..2"},
		{"a copy in the background", 1, "cp.async.ca.shared.global [common], [%out], 4, 1; cp.async.wait_all; ld.shared.b32 %x, [common];", "0xA5"},
		{"an mbarrier", 2, "mbarrier.init.shared.b64 [common], 2; bar.sync 0; mbarrier.arrive.shared.b64 %a, [common];" +
			"a: mbarrier.test_wait.shared.b64 %p, [common], %a; @!%p bra a; mbarrier.pending_count.b64 %x, %a;", "2 1"},
	} {
		if err := check(test.threads, test.code, test.want); err != nil {
			t.Errorf("%s: %v", test.name, err)
		}
	}
}

func TestStrictness(t *testing.T) {
	for _, test := range []struct{ code, want string }{
		{"frobnicate.b32 %x;", "does not know frobnicate.b32"},
		{"add.wide.s32 %x, %t, %t;", "does not know add.wide.s32"},
		{"add.s64 %a, %a, %t;", "%t has 32 bits"},
		{"mov.b32 %x, %r3;", "%r3 is not declared"},
		{"bra nowhere;", "no label nowhere"},
		{"add.s32 %x, %r0, 1;", "[0] is undefined"},
		{"div.u32 %x, 1, %t;", "[0] is undefined"},
		{"ld.shared.b32 %x, [common];", "[0] is undefined"},
		{"st.global.b32 [%out], 0; ld.global.nc.b32 %x, [%out];", "[0] is undefined"},
		{"cp.async.ca.shared.global [common], [%out], 4; ld.shared.b32 %x, [common];", "[0] is undefined"},
		{"@%p bra a; a:", "the guard depends on an undefined value"},
		{"ld.b32 %x, [%a];", "the address depends on an undefined value"},
		{"ld.global.b32 %x, [%out+2];", "not aligned to 4"},
		{"ld.local.b64 %a, [stack];", "not aligned to 8"},
		{"ld.local.b32 %x, [stack+16];", "out of bounds"},
		{"ld.global.b32 %x, [%out+-4];", "out of bounds"},
		{"st.global.b16 [text+5], 0;", "ends out of bounds"},
		{"mov.u64 %a, common; ld.b32 %x, [%a];", "another space"},
		{"cvta.shared.u64 %a, common; ld.global.b32 %x, [%a];", "another space"},
		{"ld.shared.b32 %x, [stack];", "another space"},
		{"st.b32 [table], 0;", "constant memory cannot be written"},
		{"atom.add.u32 %x, [stack], 1;", "local memory has no atomic"},
		{"{ .param .b64 in; .param .b32 back; call (back), double, (in); }", "disagrees with the parameters"},
		{"bar.sync 0, 64;", "never come"},
		{"setp.eq.b32 %p, %t, 0; @%p bar.warp.sync 3; @!%p barrier.sync 0;", "never come"},
		{"setp.eq.b32 %p, %t, 0; @%p bar.sync 0; @!%p bar.sync 0;", "does not reach the barrier together"},
		{"bar.warp.sync 1;", "leaves out the thread"},
		{"a: bra a;", "limit of steps"},
		{"trap;", "traps"},
	} {
		if err := check(2, test.code, "0 0"); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s gives %v, want an error with %q", test.code, err, test.want)
		}
	}
}

func TestPrintf(t *testing.T) {
	m, err := ptxsim.Load(fmt.Appendf(nil, module, `{ .param .b64 format, list; .param .b32 n;
		st.local.b32 [stack], -7; cvta.local.u64 %a, stack; st.param.b64 [list], %a;
		cvta.global.u64 %a, text; st.param.b64 [format], %a; call (n), vprintf, (format, list); }`))
	if err == nil {
		err = m.Launch("k", ptxsim.Config{Grid: [3]int{1, 2}}, &ptxsim.Buffer{Data: make([]byte, 4)})
	}
	if err != nil || string(m.Printed) != "-7!-7!" {
		t.Errorf("it prints %q, with the error %v", m.Printed, err)
	}
}

func BenchmarkSteps(b *testing.B) {
	const rounds, stepsInRound = 100_000, 5
	m, err := ptxsim.Load(fmt.Appendf(nil, module, "mov.b32 %x, 0; a: st.local.b32 [stack], %x; ld.local.b32 %x, [stack];"+
		"add.s32 %x, %x, 1; setp.lt.s32 %p, %x, "+fmt.Sprint(rounds)+"; @%p bra a;"))
	for b.Loop() && err == nil {
		err = m.Launch("k", ptxsim.Config{}, &ptxsim.Buffer{Data: make([]byte, 4)})
	}
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rounds*stepsInRound), "ns/step")
}
