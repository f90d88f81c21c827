package test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
)

// The interpreter runs one access at a time, so no value shows a missing fence. This holds each kind of access to the
// PTX ABI for atomics. In the IR, @ stands for the scope of the access, and in the PTX for that scope's name.
var orderings = []struct{ ir, withModel, withBarriers string }{
	{"load atomic i32, P @ unordered, align 4", "ld.relaxed.@", "ld.volatile"},
	{"load atomic i32, P @ monotonic, align 4", "ld.relaxed.@", "ld.volatile"},
	{"load atomic i32, P @ acquire, align 4", "ld.acquire.@", "ld.volatile membar.@"},
	{"load atomic i32, P @ seq_cst, align 4", "fence.sc.@ ld.acquire.@", "membar.@ ld.volatile membar.@"},
	{"load atomic volatile i32, P @ monotonic, align 4", "ld.mmio.relaxed.sys", "ld.volatile"},
	{"load atomic volatile i32, ptr %generic @ monotonic, align 4", "ld.volatile", "ld.volatile"},
	{"load atomic volatile i32, P @ acquire, align 4", "ld.acquire.sys", "ld.volatile membar.sys"},
	{"store atomic i32 1, P @ monotonic, align 4", "st.relaxed.@", "st.volatile"},
	{"store atomic i32 1, P @ release, align 4", "st.release.@", "membar.@ st.volatile"},
	{"store atomic i32 1, P @ seq_cst, align 4", "fence.sc.@ st.release.@", "membar.@ st.volatile"},
	{"store atomic volatile i64 1, ptr %generic @ monotonic, align 8", "st.volatile", "st.volatile"},
	{"atomicrmw xchg P, i32 1 @ monotonic", "atom.relaxed.@", "atom"},
	{"atomicrmw xchg P, i32 1 @ acquire", "atom.acquire.@", "atom membar.@"},
	{"atomicrmw xchg P, i32 1 @ release", "atom.release.@", "membar.@ atom"},
	{"atomicrmw xchg P, i32 1 @ acq_rel", "atom.acq_rel.@", "membar.@ atom membar.@"},
	{"atomicrmw xchg P, i32 1 @ seq_cst", "fence.sc.@ atom.acquire.@", "membar.@ atom membar.@"},
	{"cmpxchg P, i32 1, i32 2 @ monotonic monotonic", "atom.relaxed.@", "atom"},
	{"cmpxchg P, i32 1, i32 2 @ monotonic acquire", "atom.acquire.@", "atom membar.@"},
	{"cmpxchg P, i32 1, i32 2 @ release monotonic", "atom.release.@", "membar.@ atom"},
	{"cmpxchg P, i32 1, i32 2 @ release acquire", "atom.acq_rel.@", "membar.@ atom membar.@"},
	{"cmpxchg P, i32 1, i32 2 @ monotonic seq_cst", "fence.sc.@ atom.acquire.@", "membar.@ atom membar.@"},
	{"fence @ acquire", "fence.acquire.@", "membar.@"},
	{"fence @ release", "fence.release.@", "membar.@"},
	{"fence @ acq_rel", "fence.acq_rel.@", "membar.@"},
	{"fence @ seq_cst", "fence.sc.@", "membar.@"},

	{`fence syncscope("singlethread") seq_cst`, "", ""},
	{`load atomic i32, P syncscope("singlethread") seq_cst, align 4`, "ld.volatile", "ld.volatile"},
	{`atomicrmw xchg P, i32 1 syncscope("singlethread") seq_cst`, "atom.relaxed.cta", "atom"},
}

// scopes gives the names of each scope in the memory model, and in a membar.
var scopes = []struct{ ir, withModel, withBarriers string }{
	{"", "sys", "sys"},
	{`syncscope("device")`, "gpu", "gl"},
	{`syncscope("cluster")`, "cluster", "cta"},
	{`syncscope("block")`, "cta", "cta"},
}

var orderedOpcode = regexp.MustCompile(
	`\b((ld|st)\.(volatile|mmio|relaxed|acquire|release)|atom|fence|membar)(\.(relaxed|acq\w+|release|sc|sys|gpu|gl|cluster|cta)\b)*`)

func TestOrderings(t *testing.T) {
	for _, scope := range scopes {
		for _, test := range orderings {
			access := strings.NewReplacer("P", "ptr addrspace(1) %global", "@", scope.ir).Replace(test.ir)
			source := "define void @f(ptr addrspace(1) %global, ptr %generic) {" + access + "\n ret void }"
			for sm, want := range map[int]string{
				52: strings.ReplaceAll(test.withBarriers, "@", scope.withBarriers),
				90: strings.ReplaceAll(test.withModel, "@", scope.withModel),
			} {
				options := ptxc.Options{CPU: fmt.Sprint("sm_", sm), Features: "+ptx86", Level: ptxc.O0}
				result, err := ptxc.Compile(t.Context(), options, ptxc.Source("in.ll", []byte(source)))
				if err != nil {
					t.Fatal(err)
				}
				if got := strings.Join(orderedOpcode.FindAllString(string(result.Code), -1), " "); got != want {
					t.Errorf("%s on sm_%d: got %q, want %q", access, sm, got, want)
				}
			}
		}
	}
}
