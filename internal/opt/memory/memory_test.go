package memory_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/opt/loop"
	"github.com/ptxc/ptxc/internal/opt/memory"
	"github.com/ptxc/ptxc/internal/opt/simplify"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/ir"
)

// A load must be seen past any number of stores to other places, in a block, on the paths to a join or in a loop.
func TestLoadsPassManyStores(t *testing.T) {
	var stores strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&stores, "%%q%d = getelementptr i32, ptr %%q, i64 %[1]d\nstore i32 %[1]d, ptr %%q%[1]d\n", i)
	}
	const load = "%x = load i32, ptr %p\n"
	tests := []struct {
		name, before, after string
		run                 func(*pass.Worker, *ir.Body) bool
	}{
		{"block", "store i32 7, ptr %p\nbr label %a\na:\n", load, memory.GVN},
		{"join", "store i32 7, ptr %p\nbr i1 %c, label %a, label %b\na:\n", "br label %b\nb:\n" + load, memory.GVN},
		{"loop", "br label %a\na:\n", load + "br i1 %c, label %a, label %b\nb:\n", loop.LICM},
	}
	layout, err := datalayout.Parse("e")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		for attr, stays := range map[string]bool{"noalias": false, "": true} {
			text := "define i32 @f(ptr " + attr + " %p, ptr %q, i1 %c) {\n" +
				test.before + stores.String() + test.after + "ret i32 %x }"
			w := &pass.Worker{Unit: &pass.Unit{Context: t.Context(), Layout: layout, Level: 3}}
			f := irtest.Parse(t, text).Globals()[0].Body()
			simplify.Canonicalize(w, f)
			test.run(w, f)
			found := false
			for v := range f.AllInstrs() {
				found = found || f.Op(v) == ir.OpLoad && f.BlockOf(v) != ir.Entry
			}
			if found != stays {
				t.Errorf("%s, ptr %s: the load stays: %t, want %t", test.name, attr, found, stays)
			}
		}
	}
}
