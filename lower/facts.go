package lower

import (
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// dropFacts removes lifetimes, assumptions, alias scopes, ranges and branch weights. Every pass ahead of it must keep
// them true, and none after it has to know them.
func dropFacts(_ *pass.Worker, f *ir.Body) {
	for v := range f.AllInstrs() {
		if f.SetMeta(v, nil); f.Op(v) == ir.OpIntrinsic && intrinsic.Of(f, v).ID.IsFact() {
			f.Remove(v)
		}
	}
}
