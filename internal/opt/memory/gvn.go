// Package memory holds the passes that remove redundant computations, loads, stores and allocations.
package memory

import (
	"math"
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// GVN is global value numbering. It merges equal computations as [CSE] does, removes redundant loads and stores, and
// replaces a branch's condition by a constant where the branch has decided it. It reports whether it did more than merge.
//
//	store i32 %x, ptr %p                 store i32 %x, ptr %p
//	store i32 0, ptr %elsewhere    =>    store i32 0, ptr %elsewhere
//	%y = load i32, ptr %p                %y is %x
func GVN(w *pass.Worker, f *ir.Body) bool {
	n := pass.State[gvn](w)
	n.f, n.cfg, n.values, n.changed = f, w.CFG(f), pass.State[valueTable](w), false
	n.values.reset(f, n.cfg, math.MaxInt32, w.Loops(f))
	n.accesses.reset(w, f, n.cfg)
	n.decided = dense.Reset(n.decided, f.NumValues())
	for _, b := range n.cfg.Dominated(ir.Entry) {
		n.noteBranchTo(b)
		for v := range f.Instrs(b) {
			n.visit(v)
		}
	}
	return n.changed
}

type gvn struct {
	f        *ir.Body
	cfg      *ir.CFG
	values   *valueTable
	accesses accessTable
	decided  [][2]ir.Block // by Value: a block below which the condition is true, and one below which it is false
	changed  bool
}

// noteBranchTo notes the condition that holds in b, if one edge of a branch is the only way there.
func (n *gvn) noteBranchTo(b ir.Block) {
	f, branch := n.f, n.f.Last(n.cfg.Idom(b))
	if len(n.cfg.Preds(b)) == 1 && f.Op(branch) == ir.OpCondBr && f.Blocks(branch)[0] != f.Blocks(branch)[1] {
		if cond := f.Arg(branch, 0); int(cond) < len(n.decided) && !f.Op(cond).IsConstant() {
			n.decided[cond][slices.Index(f.Blocks(branch), b)] = b
		}
	}
}

func (n *gvn) visit(v ir.Value) {
	f := n.f
	if f.Op(v) != ir.OpPhi {
		n.foldDecidedConditions(v)
	}
	switch op := f.Op(v); {
	case int(v) >= len(n.decided): // forwarding has just added it
	case !op.HasAccess():
		n.values.merge(v)
	case (op == ir.OpLoad || op == ir.OpStore) && f.IsPlain(v) && n.accesses.eliminate(v):
		n.changed = true
	}
}

func (n *gvn) foldDecidedConditions(v ir.Value) {
	f := n.f
	for i, arg := range f.Args(v) {
		if f.Type(arg) != ir.I1 || int(arg) >= len(n.decided) {
			continue
		}
		for side, below := range n.decided[arg] {
			if below != ir.NoBlock && n.cfg.Dominates(below, f.BlockOf(v)) {
				f.SetArg(v, i, f.Bool(side == 0))
				n.changed = true
			}
		}
	}
}
