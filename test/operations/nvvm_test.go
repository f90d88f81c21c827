package operations_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// nvvmCalls are calls of llvm.nvvm intrinsics, as RUN lines spell them. An operand marked ! must be a constant. The
// operands tell each intrinsic from its siblings, and from itself with operands exchanged.
const nvvmCalls = `
add.rn.f(f32 1, f32 0x1p-24) = f32 1
add.rp.f(f32 1, f32 0x1p-30) = f32 0x3F800001
add.rm.ftz.f(f32 -1, f32 -0x1p-140) = f32 -1
add.rz.d(f64 1, f64 -0x1p-60) = f64 0x3FEFFFFFFFFFFFFF
mul.rp.f(f32 0x1p-100, f32 0x1p-100) = f32 0x1
mul.rm.d(f64 -0x1p-600, f64 0x1p-600) = f64 0x8000000000000001
fma.rz.f(f32 2, f32 3, f32 -0x1p-30) = f32 0x40BFFFFF
fma.rn.ftz.f(f32 0x1p-140, f32 0x1p100, f32 0) = f32 0
fma.rp.d(f64 2, f64 3, f64 0x1p-60) = f64 0x4018000000000001
fma.rn.sat.f16(f16 2, f16 3, f16 1) = f16 1
fma.rn.relu.f16x2(f16<2 2>, f16<3 -3>, f16<1 1>) = f16<7 0>
fma.rn.relu.bf16(bf16 2, bf16 -3, bf16 1) = bf16 0
fadd.f32(f32 1, f32 -0x1p-30, i32 !0) = f32 0x3F7FFFFF
fadd.f64(f64 1, f64 0x1p-60, i32 !2) = f64 0x3FF0000000000001
fmul.f32(f32 -0x1p-100, f32 0x1p-100, i32 !3) = f32 0x80000001
div.rz.f(f32 1, f32 3) = f32 0x3EAAAAAA
div.rp.d(f64 1, f64 3) = f64 0x3FD5555555555556
div.approx.f(f32 1, f32 4) = f32 ~0.25
div.full(f32 1, f32 0x1p127) = f32 ~0x1p-127
rcp.rm.f(f32 3) = f32 0x3EAAAAAA
rcp.rn.d(f64 4) = f64 0.25
rcp.approx.ftz.d(f64 4) = f64 0.25
sqrt.rp.f(f32 2) = f32 0x3FB504F4
sqrt.rz.d(f64 2) = f64 0x3FF6A09E667F3BCC
sqrt.approx.ftz.f(f32 9) = f32 ~3
rsqrt.approx.f(f32 4) = f32 ~0.5
rsqrt.approx.d(f64 4) = f64 ~0.5
ex2.approx.f(f32 3) = f32 ~8
ex2.approx.f16(f16 3) = f16 ~8
lg2.approx.f(f32 256) = f32 ~8
floor.f(f32 -1.5) = f32 -2
floor.ftz.f(f32 -0x1p-140) = f32 -0
ceil.f(f32 1.25) = f32 2
trunc.f(f32 -1.75) = f32 -1
round.f(f32 2.5) = f32 2
floor.d(f64 -1.5) = f64 -2
ceil.d(f64 1.25) = f64 2
saturate.f(f32 7) = f32 1
saturate.d(f64 nan) = f64 0
fabs.ftz.f(f32 -0x1p-140) = f32 0
fabs.f16(f16 -2) = f16 2
neg.bf16x2(bf16<1 -2>) = bf16<-1 2>
fmin.f(f32 nan, f32 2) = f32 2
fmax.d(f64 1, f64 2) = f64 2
fmax.nan.f(f32 nan, f32 2) = f32 nan
fmin.nan.f16(f16 1, f16 nan) = f16 nan
fmax.bf16x2(bf16<1 4>, bf16<3 2>) = bf16<3 4>
fmax.xorsign.abs.f(f32 2, f32 -1) = f32 -2
fmin.xorsign.abs.bf16(bf16 -3, bf16 -2) = bf16 2

prmt(i32 0x03020100, i32 0x07060504, i32 0x6024) = i32 0x06000204
prmt.f4e(i32 0x03020100, i32 0x07060504, i32 1) = i32 0x04030201
prmt.b4e(i32 0x03020100, i32 0x07060504, i32 1) = i32 0x06070001
prmt.ecl(i32 0x03020100, i32 2) = i32 0x03020202
prmt.rc16(i32 0x03020100, i32 1) = i32 0x03020302
mul24.i(i32 0xFFFFFF, i32 3) = i32 -3
mul24.ui(i32 0x1FFFFFF, i32 3) = i32 0x2FFFFFD
mulhi.i(i32 -2, i32 3) = i32 -1
mulhi.ull(i64 -2, i64 3) = i64 2
sad.i(i32 -2, i32 3, i32 10) = i32 15
sad.us(i16 -2, i16 3, i16 10) = i16 5
fshl.clamp.i32(i32 1, i32 0x20000000, i32 4) = i32 0x12
fshr.clamp.i32(i32 1, i32 2, i32 40) = i32 1
flo.u.i32(i32 -2, i1 !0) = i32 31
flo.s.i64(i64 -5, i1 !1) = i32 61
fns(i32 0xF0, i32 2, i32 3) = i32 6
bmsk.clamp(i32 4, i32 40) = i32 -16
bmsk.wrap(i32 4, i32 34) = i32 0x30
sext.wrap(i32 0x1C, i32 36) = i32 -4
zext.clamp(i32 0x1C, i32 4) = i32 12
idp4a.s.u(i32 0x02FF, i32 0x03FE, i32 1000) = i32 752
idp2a.u.s(i32 0x00020001, i32 0x03FF0000, i1 !1, i32 10) = i32 15

lohi.i2d(i32 1, i32 0x40000000) = f64 0x4000000000000001
d2i.lo(f64 0x4000000000000001) = i32 1
d2i.hi(f64 0x4000000000000001) = i32 0x40000000
f2i.rm(f32 -1.5) = i32 -2
f2ui.rp(f32 3e9) = u32 3000000000
f2ll.rz(f32 -1.5) = i64 -1
d2ull.rn(f64 -2.5) = i64 0
i2f.rp(i32 16777217) = f32 16777218
ui2f.rz(i32 -1) = f32 4294967040
ull2d.rm(i64 -1) = f64 0x43EFFFFFFFFFFFFF
d2f.rp(f64 1.00000001) = f32 0x3F800001
f2h.rn(f32 2) = i16 0x4000
f2f16.rz(f32 2051) = f16 2050
f2f16.rn.relu(f32 -1) = f16 0
f2bf16.rz(f32 259) = bf16 258
f2f16.rn.satfinite(f32 1e9) = f16 65504
ff2f16x2.rn(f32 1, f32 2) = f16<2 1>
ff2bf16x2.rz.relu(f32 -1, f32 259) = bf16<258 0>
f2tf32.rna(f32 0x3F801000) = i32 0x3F802000
f2tf32.rn(f32 0x3F801000) = i32 0x3F800000
ff.to.e4m3x2.rn(f32 1, f32 1000) = i16 0x387E
f16x2.to.e5m2x2.rn.relu(f16<-1 2>) = i16 0x4000
e4m3x2.to.f16x2.rn(i16 0x387E) = f16<448 1>
`

var (
	typedNumber = regexp.MustCompile(`(\w+)(?:<(.*?)>| (!?)([^,)]+))`)
	irTypes     = strings.NewReplacer("bf16", "bfloat", "f16", "half", "f32", "float", "f64", "double", "u", "i")
)

// nvvmFunction returns a function @f that makes a call, and the RUN line for it.
func nvvmFunction(call string) (function, line string) {
	intrinsic, rest, _ := strings.Cut(call, "(")
	var params, args []string
	var result string
	for i, match := range typedNumber.FindAllStringSubmatch(rest, -1) {
		if result = irTypes.Replace(match[1]); match[2] != "" {
			result = fmt.Sprintf("<%d x %s>", len(strings.Fields(match[2])), result)
		}
		params = append(params, fmt.Sprintf("%s %%x%d", result, i))
		args = append(args, pick(match[3] == "", params[i], result+" "+match[4]))
	}
	operands := len(args) - 1
	return fmt.Sprintf("define %s @f(%s) {\n%%r = call %[1]s @llvm.nvvm.%[3]s(%[4]s)\nret %[1]s %%r\n}\n",
			result, strings.Join(params[:operands], ", "), intrinsic, strings.Join(args[:operands], ", ")),
		"f(" + strings.ReplaceAll(rest, "!", "")
}

func checkLine(t *testing.T, machine trial.Machine, ptx []byte, what, line string) {
	t.Helper()
	stated, err := trial.Parse(line)
	if err == nil {
		err = stated.Check(machine, ptx)
	}
	if err != nil {
		t.Errorf("%s: %v", what, err)
	}
}

func onHopper(t *testing.T, test func(t *testing.T, machine trial.Machine, b batch)) {
	trial.OnBoth(t, func(t *testing.T, machine trial.Machine, sm int) {
		if sm < 90 {
			t.Skip("needs a GPU of sm_90 or later")
		}
		test(t, machine, batch{sm: sm, level: ptxc.O2})
	})
}

func TestNVVMArithmetic(t *testing.T) {
	onHopper(t, func(t *testing.T, machine trial.Machine, b batch) {
		for call := range strings.FieldsFuncSeq(nvvmCalls, func(r rune) bool { return r == '\n' }) {
			function, line := nvvmFunction(call)
			checkLine(t, machine, b.compile(t, []byte(function)), call, line)
		}
	})
}

// TestNVVMThreads runs 4 threads, whose %t is their number and whose %x is 5, -2, 5 and 12.
func TestNVVMThreads(t *testing.T) {
	const kernel = `
@word = addrspace(3) global i32 undef
define ptx_kernel void @k(ptr %%words) {
  %%t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %%p = getelementptr i32, ptr %%words, i32 %%t
  %%x = load i32, ptr %%p
  %%odd = trunc i32 %%t to i1
  %%shared = addrspacecast ptr addrspace(3) @word to ptr
  %%either = select i1 %%odd, ptr %%shared, ptr %%p
  %%r = call %[1]s @llvm.nvvm.%[2]s
  store %[1]s %%r, ptr %%p
  ret void
}`
	onHopper(t, func(t *testing.T, machine trial.Machine, b batch) {
		for _, test := range []struct{ result, call, want string }{
			{"i32", "shfl.sync.up.i32(i32 15, i32 %x, i32 1, i32 0)", "5 5 -2 5"},
			{"i32", "shfl.sync.down.i32(i32 15, i32 %x, i32 1, i32 3)", "-2 5 12 12"},
			{"i32", "shfl.sync.bfly.i32(i32 15, i32 %x, i32 1, i32 31)", "-2 5 12 5"},
			{"i32", "shfl.sync.idx.i32(i32 15, i32 %x, i32 3, i32 31)", "12*4"},
			{"i32", "vote.ballot.sync(i32 15, i1 %odd)", "10*4"},
			{"i1", "vote.all.sync(i32 15, i1 %odd)", "0 -256 0 0"},
			{"i1", "vote.any.sync(i32 15, i1 %odd)", "1 -255 1 1"},
			{"i1", "vote.uni.sync(i32 15, i1 false)", "1 -255 1 1"},
			{"i32", "match.any.sync.i32(i32 15, i32 %x)", "5 2 5 8"},
			{"i32", "redux.sync.add(i32 %x, i32 15)", "20*4"},
			{"i32", "redux.sync.min(i32 %x, i32 15)", "-2*4"},
			{"i32", "redux.sync.max(i32 %x, i32 15)", "12*4"},
			{"i32", "redux.sync.umin(i32 %x, i32 15)", "5*4"},
			{"i32", "redux.sync.umax(i32 %x, i32 15)", "-2*4"},
			{"i32", "redux.sync.and(i32 %x, i32 15)", "4*4"},
			{"i32", "redux.sync.or(i32 %x, i32 15)", "-1*4"},
			{"i32", "redux.sync.xor(i32 %x, i32 15)", "-14*4"},
			{"i32", "barrier0.popc(i32 %t)", "3*4"},
			{"i32", "barrier0.and(i32 %t)", "0*4"},
			{"i32", "barrier0.or(i32 %t)", "1*4"},
			{"i32", "read.ptx.sreg.laneid()", "0..3"},
			{"i32", "read.ptx.sreg.lanemask.lt()", "0 1 3 7"},
			{"i32", "read.ptx.sreg.lanemask.ge()", "-1 -2 -4 -8"},
			{"i32", "read.ptx.sreg.ntid.x()", "4*4"},
			{"i32", "read.ptx.sreg.warpsize()", "32*4"},
			{"i1", "isspacep.shared(ptr %either)", "0 -255 0 1"},
			{"i1", "isspacep.global(ptr %either)", "1 -256 1 0"},
			{"i1", "isspacep.shared(ptr %shared)", "1 -255 1 1"},
			{"i1", "isspacep.local(ptr %p)", "0 -256 0 0"},
		} {
			ptx := b.compile(t, fmt.Appendf(nil, kernel, test.result, test.call))
			checkLine(t, machine, ptx, test.call, "k<<<1, 4>>>(i32[5 -2 5 12 -> "+test.want+"])")
		}
	})
}
