package llir_test

import (
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/llir"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
)

// A sample is a kernel with a loop, and the parts of it that tests break.
type sample struct {
	module *ll.Module
	kernel *ll.Func
	loop   *ll.Block
	sum    *ll.InstFAdd
}

func newSample() sample {
	m := ll.NewModule()
	table := m.NewGlobalDef("", constant.NewFloat(types.Float, 0.1))
	table.AddrSpace = 1
	k := m.NewFunc("k", types.Void, ll.NewParam("", types.NewPointer(types.Float)))
	k.CallingConv = enum.CallingConvPTXKernel
	entry, loop, exit := k.NewBlock(""), k.NewBlock("loop"), k.NewBlock("")
	entry.NewBr(loop)
	x := loop.NewPhi(ll.NewIncoming(constant.NewFloat(types.Float, math.Inf(-1)), entry))
	sum := &ll.InstFAdd{X: x, Y: loop.NewLoad(types.Float, table)} // without its cached type
	loop.Insts, x.Incs = append(loop.Insts, sum), append(x.Incs, ll.NewIncoming(sum, loop))
	loop.NewCondBr(constant.True, exit, loop)
	exit.Insts = append(exit.Insts, &ll.InstStore{Src: sum, Dst: k.Params[0]})
	exit.NewRet(nil)
	return sample{m, k, loop, sum}
}

const sampleText = `
@0 = addrspace(1) global float 0.1
define ptx_kernel void @k(ptr %p) {
e:	br label %loop
loop:
	%x = phi float [-inf, %e], [%sum, %loop]
	%y = load float, ptr addrspace(1) @0
	%sum = fadd float %x, %y
	br i1 true, label %exit, label %loop
exit:
	store float %sum, ptr %p
	ret void
}`

func TestConvertSharedModule(t *testing.T) {
	want, s := irtest.Print(t, irtest.Parse(t, sampleText)), newSample()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			m, err := llir.Convert(t.Context(), s.module, build.Input{})
			if err != nil {
				t.Error(err)
			} else if diff := cmp.Diff(want, irtest.Print(t, m)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
	if group.Wait(); !reflect.DeepEqual(s.module, newSample().module) {
		t.Error("the module was changed")
	}
}

func TestMalformedModules(t *testing.T) {
	const atSum = "in @k, block %loop, instruction 3"
	one := constant.NewFloat(types.Float, 1)
	for _, c := range []struct {
		spoil          func(sample)
		place, message string
	}{
		{func(s sample) { s.sum.Y = nil }, atSum, "the operand is nil"},
		{func(s sample) { s.sum.Y = (*constant.Float)(nil) }, atSum, "nil pointer"},
		{func(s sample) { s.sum.Y = constant.True }, atSum + " (fadd)", "must have one type"},
		{func(s sample) { s.sum.Y = s.sum }, atSum, "without defining it"},
		{func(s sample) { s.sum.Y = newSample().sum }, atSum, "not part of this function"},
		{func(s sample) { s.sum.Y = newSample().kernel }, atSum, "@k is not part of this module"},
		{func(s sample) { s.loop.Insts[2] = nil }, atSum, "the instruction is nil"},
		{func(s sample) { s.loop.Insts = append(s.loop.Insts, s.sum) }, "instruction 4", "twice"},
		{func(s sample) { s.kernel.Blocks[2].Term = nil }, "in @k, block 3, instruction 2", "no terminator"},
		{func(s sample) { s.loop.NewBr(newSample().loop) }, "block %loop, instruction 4", "no block of this function"},
		{func(s sample) { s.kernel.Params = nil }, "in @k", "do not fit the signature"},
		{func(s sample) { s.module.NewFunc("k", types.Void) }, "in @k", "redefinition"},
		{func(s sample) {
			cycle := &constant.ExprFNeg{}
			cycle.X, s.sum.Y = cycle, cycle
		}, atSum, "contains itself"},
		{func(s sample) {
			cycle := &types.StructType{}
			cycle.Fields, s.module.Globals[0].ContentType = []types.Type{cycle}, cycle
		}, "in @0", "contains itself"},
		{func(s sample) {
			var doubled constant.Constant = one
			for range 100 {
				doubled = &constant.ExprSelect{Cond: constant.True, X: doubled, Y: doubled}
			}
			s.sum.Y = doubled
		}, atSum, "holds more than"},
	} {
		s := newSample()
		c.spoil(s)
		_, err := llir.Convert(t.Context(), s.module, build.Input{})
		if err == nil || !strings.Contains(err.Error(), c.place) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("got %v, want %q and %q", err, c.place, c.message)
		}
	}
	if _, err := llir.Convert(t.Context(), nil, build.Input{}); err == nil {
		t.Error("a nil module is accepted")
	}
}
