package ptxc_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/ir"
)

// built returns a module with the kernel k(ptr), whose instructions fill adds.
func built(fill func(m *ir.Module, b ir.Builder)) *ir.Module {
	m := new(ir.Module)
	k := m.Add(ir.Function, "k", ir.Func(ir.Void, []ir.Type{ir.Ptr}, false), 0)
	k.SetAttrs(ir.Kernel)
	k.SetBody(ir.NewBody(k))
	b := k.Body().AtEnd(ir.Entry)
	fill(m, b)
	b.Op(ir.OpRet, ir.Void, 0)
	return m
}

func TestIRCompilesAsItsTextDoes(t *testing.T) {
	modules := map[string]*ir.Module{"intrinsics without attributes": built(func(_ *ir.Module, b ir.Builder) {
		out := b.Body().Param(0)
		x := b.Intrinsic("llvm.fabs.f32", ir.Float, 0, b.Load(ir.Float, out, 4))
		b.Intrinsic("llvm.nvvm.barrier0", ir.Void, 0)
		b.Store(out, x, 4)
	})}
	files, _ := filepath.Glob("examples/*/*.ll")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if modules[file], err = read.Module(file, text, read.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	for name, m := range modules {
		var text bytes.Buffer
		if err := ir.Print(&text, m); err != nil {
			t.Fatal(err)
		}
		options := ptxc.Options{Level: ptxc.O3}
		want, err := ptxc.Compile(t.Context(), options, ptxc.Source(name, text.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		input := ptxc.IR(m)
		m.RemoveFunc(func(*ir.Global) bool { return true }) // the input has its own copy
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				if got, err := ptxc.Compile(t.Context(), options, input); err != nil {
					t.Errorf("%s: %v", name, err)
				} else if diff := cmp.Diff(string(want.Code), string(got.Code)); diff != "" {
					t.Errorf("%s (-text +built):\n%s", name, diff)
				}
			})
		}
		group.Wait()
	}
}

func TestFaultsOfBuiltIR(t *testing.T) {
	void := ir.Func(ir.Void, nil, false)
	for want, fill := range map[string]func(*ir.Module, ir.Builder){
		"ir module: in @k, instruction 2 (add): error:": func(_ *ir.Module, b ir.Builder) {
			b.Binary(ir.OpAdd, b.Load(ir.I32, b.Body().Param(0), 4), b.Body().Const(ir.I64, 1))
		},
		"llvm.fabs.f32 cannot be called as": func(_ *ir.Module, b ir.Builder) {
			b.Intrinsic("llvm.fabs.f32", ir.Float, 0)
		},
		"instruction 1 (intrinsic): error: llvm.nvvm.redux.sync.add needs sm_80": func(_ *ir.Module, b ir.Builder) {
			one := b.Body().Const(ir.I32, 1)
			b.Store(b.Body().Param(0), b.Intrinsic("llvm.nvvm.redux.sync.add", ir.I32, 0, one, one), 4)
		},
		"@other is not in this module": func(_ *ir.Module, b ir.Builder) {
			b.Store(b.Body().Param(0), b.Body().Addr(new(ir.Module).Add(ir.Variable, "other", ir.I8, 0)), 8)
		},
		"in @k":                           func(_ *ir.Module, b ir.Builder) { b.Store(b.Body().Param(0), 1000, 4) },
		"Builder.Intrinsic":               func(m *ir.Module, _ ir.Builder) { m.Add(ir.Function, "llvm.trap", void, 0) },
		"a function cannot have type i32": func(m *ir.Module, _ ir.Builder) { m.Add(ir.Function, "f", ir.I32, 0) },
		"an alias needs a target":         func(m *ir.Module, _ ir.Builder) { m.Add(ir.Alias, "a", ir.I32, 0) },
		"the body was made for @k": func(m *ir.Module, b ir.Builder) {
			m.Add(ir.Function, "f", void, 0).SetBody(b.Body())
		},
	} {
		_, err := ptxc.Compile(t.Context(), ptxc.Options{}, ptxc.IR(built(fill)))
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ptxc.ErrInternal) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := ptxc.Compile(t.Context(), ptxc.Options{}, ptxc.IR(nil)); err == nil {
		t.Error("a nil module compiles")
	}
}
