package main

import (
	"slices"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/filecheck"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

func TestCompile(t *testing.T) {
	const checks = `
		CHECK: .entry square(
		CHECK-NEXT: .param .u64 .ptr .global
		CHECK: ld.global.{{.}}32 [[X:%\w+]], [[[AT:%\w+]]];
		CHECK: mul.rn.f32 [[SQUARE:%\w+]], [[X]], [[X]];
		CHECK: st.global.{{.}}32 [[[AT]]], [[SQUARE]];`
	result, err := ptxc.Compile(t.Context(), ptxc.Options{}, ptxc.LLIR(build()))
	if err != nil {
		t.Fatal(err)
	}
	if err := filecheck.Check(checks, string(result.Code), "CHECK"); err != nil {
		t.Errorf("%v\n%s", err, result.Code)
	}
	testtool.Assemble(t, result.Code)
}

func TestGPUSquare(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		gputest.Concurrently(t, func(t *testing.T, i int) {
			x := float32(i)
			if got, err := square(d, []float32{-1.5, x}); err != nil || !slices.Equal(got, []float32{2.25, x * x}) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	})
}
