package analysis_test

import (
	"testing"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/ir"
)

func TestEscapes(t *testing.T) {
	const (
		unused  = ir.NoRead | ir.NoWrite | ir.NoCapture
		read    = ir.NoWrite | ir.NoCapture
		written = ir.NoRead | ir.NoCapture
		escaped = ir.Attr(0)
	)
	for code, want := range map[string]ir.Attr{
		"load i32, ptr %q":                                         unused,
		"load i32, ptr %p":                                         read,
		"load volatile i32, ptr %p":                                escaped,
		"store i32 0, ptr %p":                                      written,
		"store ptr %p, ptr %q":                                     escaped,
		"atomicrmw add ptr %p, i32 1 monotonic":                    ir.NoCapture,
		"atomicrmw xchg ptr %q, ptr %p monotonic":                  escaped,
		"cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic":         ir.NoCapture,
		"cmpxchg ptr %q, ptr null, ptr %p monotonic monotonic":     escaped,
		"call void @llvm.memcpy(ptr %p, ptr %q, i64 4, i1 false)":  written,
		"call void @llvm.memcpy(ptr %q, ptr %p, i64 4, i1 false)":  read,
		"call void @llvm.memmove(ptr %q, ptr %p, i64 4, i1 false)": read,
		"call void @llvm.memset(ptr %p, i8 0, i64 4, i1 false)":    written,
		"icmp eq ptr %p, %q":                                       ir.NoRead | ir.NoWrite,
		"ptrtoint ptr %p to i64":                                   escaped,
		"%s = select i1 %c, ptr %q, ptr %p \n store i32 0, ptr %s": written,
		"%s = addrspacecast ptr %p to ptr addrspace(1)":            unused,
		"call void @g(ptr %p)":                                     escaped,
		"call void @g(ptr readonly %p)":                            escaped,
		"call void @g(ptr captures(none) %p)":                      ir.NoCapture,
		"call void @g(ptr captures(none) readonly %p)":             read,
		"call void @g(ptr captures(none) writeonly %p)":            written,
		"call void %p()":                                           escaped,
	} {
		text := "declare void @g(ptr) \n define void @f(ptr %p, ptr %q, i1 %c) {" + code + "\n ret void }"
		f := irtest.Parse(t, text).Lookup("f").Body()
		var escapes analysis.Escapes
		escapes.Compute(f)
		if got := escapes.Attrs(f.Param(0)); got != want {
			t.Errorf("%s: got %v, want %v", code, got, want)
		}
	}
}
