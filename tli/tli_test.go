package tli_test

import (
	"testing"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/tli"
)

func layout(t *testing.T, text string) *datalayout.Layout {
	t.Helper()
	l, err := datalayout.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestTable(t *testing.T) {
	for _, c := range []struct {
		name, layout, prototype string
		onGPU, helper           bool
	}{
		{"malloc", "e", "ptr (i64)", true, false},
		{"malloc", "e-p:32:32", "ptr (i32)", true, false},
		{"free", "e", "void (ptr)", true, false},
		{"__nvvm_reflect", "e", "i32 (ptr)", true, false},
		{"memcpy", "e", "ptr (ptr, ptr, i64)", false, false},
		{"memset", "e", "ptr (ptr, i32, i64)", false, false},
		{"__divti3", "e", "i128 (i128, i128)", false, true},
		{"__floatuntitf", "e", "fp128 (i128)", false, true},
	} {
		fn := tli.Lookup(c.name)
		if got := fn.Type(layout(t, c.layout)).String(); fn.String() != c.name || got != c.prototype {
			t.Errorf("%s is %s %s, want %s", c.name, fn, got, c.prototype)
		}
		if onGPU := tli.NVPTX().Has(fn); onGPU != c.onGPU || fn.IsHelper() != c.helper {
			t.Errorf("%s: available %t, helper %t", c.name, onGPU, fn.IsHelper())
		}
	}
	for _, name := range []string{"", "calloc", "__malloc"} {
		if fn := tli.Lookup(name); fn != tli.Unknown || tli.NVPTX().Has(fn) {
			t.Errorf("%q is known as %q", name, fn)
		}
	}
}

func TestCalled(t *testing.T) {
	type call struct {
		caller, callee *ir.Global
		site           *ir.Site
	}
	for name, c := range map[string]struct {
		change func(call)
		want   tli.Func
	}{
		"plain":               {func(call) {}, tli.Malloc},
		"another turned off":  {func(c call) { c.caller.SetProperty("no-builtin-free", "") }, tli.Malloc},
		"turned off":          {func(c call) { c.caller.SetProperty("no-builtin-malloc", "") }, tli.Unknown},
		"all turned off":      {func(c call) { c.caller.SetProperty("no-builtins", "") }, tli.Unknown},
		"nobuiltin call":      {func(c call) { c.site.Attrs = ir.NoBuiltin }, tli.Unknown},
		"nobuiltin callee":    {func(c call) { c.callee.SetAttrs(ir.NoBuiltin) }, tli.Unknown},
		"the module's own":    {func(c call) { c.callee.SetBody(ir.NewBody(c.callee)) }, tli.Unknown},
		"called as another":   {func(c call) { c.site.Type = ir.Func(ir.I64, []ir.Type{ir.I64}, false) }, tli.Unknown},
		"declared as another": {func(c call) { c.site.Type = ir.Func(ir.Ptr, []ir.Type{ir.I64}, true); c.callee.SetType(c.site.Type) }, tli.Unknown},
	} {
		var m ir.Module
		l := layout(t, "e")
		site := &ir.Site{Type: tli.Malloc.Type(l)}
		caller, callee := m.Add(ir.Function, "f", ir.Func(ir.Void, nil, false), 0), m.Add(ir.Function, "malloc", site.Type, 0)
		c.change(call{caller, callee, site})
		f := ir.NewBody(caller)
		v := f.AtEnd(f.NewBlock()).Call(ir.OpCall, site, f.Const(ir.I64, 8), f.Addr(callee))
		if got := tli.NVPTX().Called(f, v, l); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
