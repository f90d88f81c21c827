package irsim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/testkit/irsim"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
)

func TestResults(t *testing.T) {
	layout, err := datalayout.Parse("e-i64:64")
	if err != nil {
		t.Fatal(err)
	}
	const spoilt = "%bad = add nuw i8 %max, 200; "
	for _, test := range []struct{ result, code, want string }{
		{"i8", "%r = add nuw i8 %max, 1", "0x80"},
		{"i8", "%r = add nsw i8 %max, 1", "poison"},
		{"i8", "%r = shl i8 1, %max", "poison"},
		{"i8", "%r = lshr exact i8 %max, 1", "poison"},
		{"i8", "%r = call i8 @llvm.sadd.sat(i8 %max, i8 1)", "0x7f"},
		{"i8", spoilt + "%r = select i1 true, i8 1, i8 %bad", "0x1"},
		{"i8", spoilt + "%r = freeze i8 %bad", "0xa5"},
		{"<2 x i8>", spoilt + "store i8 %bad, ptr %slot; %r = load <2 x i8>, ptr %slot", "[poison 0xa5]"},
		{"i16", spoilt + "store i8 %bad, ptr %slot; %r = load i16, ptr %slot", "poison"},
		{"i8", "%r = load i8, ptr %slot, !range !{i8 0, i8 9}", "poison"},
		{"ptr", "%r = getelementptr inbounds i8, ptr %slot, i8 %max", "poison"},
		{"half", "%r = sitofp i32 2049 to half", "0x6800"},
		{"half", "%r = fmul half 0xH0003, 0xH3800", "0x2"},
		{"float", "%r = call float @llvm.round(float -0.25)", "0x80000000"},
		{"float", "%r = frem float -7.0, 2.0", "0xbf800000"},
		{"float", "%r = fdiv nnan float 0.0, 0.0", "poison"},
		{"i8", "%r = fptosi float 128.0 to i8", "poison"},
		{"i8", "%r = sdiv i8 -128, -1", "the quotient overflows"},
		{"i8", spoilt + "%r = udiv i8 1, %bad", "the divisor is poison"},
		{"i8", "%p = getelementptr i8, ptr %slot, i8 4; %r = load i8, ptr %p", "out of bounds"},
		{"i32", "%r = load i32, ptr %slot, align 8", "not aligned"},
		{"i8", "%p = addrspacecast ptr %slot to ptr addrspace(1); %r = load i8, ptr addrspace(1) %p", "accessed in 1"},
		{"i1", "%r = icmp eq i8 %max, 0; call void @llvm.assume(i1 %r)", "an assumption is false"},
		{"i8", "br label %again; again:; %r = add i8 %max, 1; br i1 true, label %again, label %end; end:", "limit of steps"},
	} {
		code := strings.ReplaceAll(test.code, "; ", "\n")
		m := irtest.Parse(t, fmt.Sprintf("define %s @f(i8 %%max) {\n%%slot = alloca i32, align 4\n%s\nret %[1]s %%r\n}", test.result, code))
		machine := irsim.Machine{Layout: layout, Steps: 100, Junk: 0xA5}
		got, err := machine.Call(m.Lookup("f").Body(), irsim.Uint(127))
		if err == nil && got.String() != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s gives %v and %v, want %s", test.code, got, err, test.want)
		}
	}
}

func TestRefines(t *testing.T) {
	pair := func(x irsim.Value) irsim.Value { return irsim.Value{Members: []irsim.Value{irsim.Uint(1), x}} }
	poison, two := pair(irsim.Value{}), pair(irsim.Uint(2))
	if !two.Refines(poison) || poison.Refines(two) || two.Refines(pair(irsim.Uint(3))) {
		t.Error("a value must refine poison and itself, and nothing else")
	}
}
