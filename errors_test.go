package ptxc_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ptxc/ptxc"
)

func TestErrorHasItsParts(t *testing.T) {
	const source = `define i32 @sum(i32 %v) {
  %s = call i32 @llvm.nvvm.redux.sync.add(i32 %v, i32 -1)
  ret i32 %s
}
declare i32 @llvm.nvvm.redux.sync.add(i32, i32)`
	_, err := ptxc.Compile(t.Context(), ptxc.Options{}, ptxc.Source("sum.ll", []byte(source)))
	got, _ := errors.AsType[*ptxc.Error](err)
	want := &ptxc.Error{
		File: "sum.ll", Line: 2, Column: 17, Hint: "set Options.CPU to sm_80 or newer",
		Message: "llvm.nvvm.redux.sync.add needs sm_80 and PTX 7.0; the target is sm_75",
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(ptxc.Error{})); diff != "" {
		t.Fatal(diff)
	}
	if text := err.Error(); !strings.HasPrefix(text, "sum.ll:2:17: error: ") || !strings.HasSuffix(text, want.Hint) {
		t.Errorf("the error reads %q", text)
	}
}

func TestWarningIsAnError(t *testing.T) {
	const source = "declare void @__nv_f()\ndefine void @k() {\n call void @__nv_f()\n ret void\n}"
	result, err := ptxc.Compile(t.Context(), ptxc.Options{}, ptxc.Source("k.ll", []byte(source)))
	if err != nil {
		t.Fatal(err)
	}
	warning, ok := errors.AsType[*ptxc.Error](errors.Join(result.Warnings...))
	if !ok || warning.Line != 1 || !strings.Contains(warning.Hint, "Options.Libraries") {
		t.Errorf("the warnings are %v", result.Warnings)
	}
}
