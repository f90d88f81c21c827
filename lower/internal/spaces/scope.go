package spaces

import (
	"strings"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// NarrowScopes returns the pass that gives ordered atomics on shared memory the scope of their block. No other thread
// can reach that memory, and what the block has ordered stays ordered for a thread that later synchronises with it.
// A wider fence would wait for the whole memory system, and empty the cache.
//
//	cmpxchg ptr addrspace(3) %p ... seq_cst    =>    cmpxchg ptr addrspace(3) %p ... syncscope("block") seq_cst
func NarrowScopes(target *nvptx.Target) func(*pass.Worker, *ir.Body) {
	const firstWithClusters = 90
	return func(_ *pass.Worker, f *ir.Body) {
		var wide []ir.Value
		for v := range f.InstrsOf(ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg) {
			if isWideAtomicOnShared(f, v) {
				wide = append(wide, v)
			}
		}
		if wide == nil || target.SM >= firstWithClusters && mayReachCluster(f) {
			return
		}
		for _, v := range wide {
			access := f.Access(v)
			access.Scope = ir.BlockScope
			f.SetAccess(v, access)
		}
	}
}

func isWideAtomicOnShared(f *ir.Body, v ir.Value) bool {
	if f.Type(f.Arg(v, 0)).Space() != nvptx.Shared {
		return false
	}
	access := f.Access(v)
	return max(access.Order, access.FailOrder) > ir.Monotonic && access.Scope != ir.ThreadScope &&
		!f.Flags(v).Has(ir.Volatile)
}

// mayReachCluster reports whether a thread that runs f may touch the shared memory of another block. All blocks of a
// cluster run the same kernel, so otherwise none touches this one's either.
func mayReachCluster(f *ir.Body) bool {
	if !isKernel(f.Owner()) {
		return true
	}
	for v := range f.AllInstrs() {
		switch op := f.Op(v); {
		case op == ir.OpCall:
			if !f.CallAttrs(v).Has(ir.NoReturn) || f.Callee(v) == nil || f.Callee(v).IsDefined() {
				return true
			}
		case op.HasSite():
			if text := f.Site(v).Name; strings.Contains(text, "mapa") || strings.Contains(text, "cluster") ||
				op == ir.OpAsm && strings.Contains(text, "call") {
				return true
			}
		}
	}
	return false
}
