package opt

import (
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A cloner copies regions of a function, such as a loop or one block. It first sends every value that leaves a region
// through a stack slot. A copy then needs no repair outside itself, and SplitAllocas later rebuilds the phis.
type cloner struct {
	w      *pass.Worker
	f      *ir.Body
	region []ir.Block // by Block: the first block of its region, or NoBlock
	slots  []ir.Value // by Value
	values []ir.Value // by Value: its latest copy
	blocks []ir.Block // by Block: its latest copy
	phis   []ir.Value
}

func newCloner(w *pass.Worker, f *ir.Body) *cloner {
	c := pass.State[cloner](w)
	c.w, c.f, c.region = w, f, dense.Reset(c.region, f.NumBlocks())
	return c
}

// isCopyable reports whether v may be in a region.
func isCopyable(f *ir.Body, v ir.Value) bool {
	if f.Op(v).HasSite() && f.CallAttrs(v).Has(ir.NoDuplicate) {
		return false
	}
	return f.Op(v) != ir.OpAlloca && (f.Type(v) == ir.Void || f.Type(v).IsSized())
}

// addRegion notes blocks that are going to be copied. No branch may lead from one region straight to another.
func (c *cloner) addRegion(blocks ...ir.Block) {
	for _, b := range blocks {
		c.region[b] = blocks[0]
	}
}

// isolate ends all uses of a region's values outside it, and removes the phis of the blocks that it branches to.
func (c *cloner) isolate() {
	f := c.f
	for b := range f.AllBlocks() {
		for _, succ := range f.Succs(b) {
			if c.region[b] != ir.NoBlock && c.region[succ] != c.region[b] {
				c.demotePhis(succ)
			}
		}
	}
	c.slots = dense.Reset(c.slots, f.NumValues())
	for v := range f.AllInstrs() {
		for i := range f.NumArgs(v) {
			f.SetArg(v, i, c.seenFrom(f.Arg(v, i), useSite(f, v, i)))
		}
	}
	c.values, c.blocks = dense.Reset(c.values, f.NumValues()), dense.Reset(c.blocks, f.NumBlocks())
}

// seenFrom returns v as user may use it: through its slot if it belongs to another region.
func (c *cloner) seenFrom(v, user ir.Value) ir.Value {
	f := c.f
	if home := c.region[f.BlockOf(v)]; home == ir.NoBlock || home == c.region[f.BlockOf(user)] {
		return v
	}
	slot := c.slotOf(v)
	return f.Before(user).Load(f.Type(v), slot, f.Align(slot))
}

// newSlot adds a stack slot for a value of type t.
func newSlot(w *pass.Worker, f *ir.Body, t ir.Type, align uint64) ir.Value {
	return f.Before(f.First(ir.Entry)).Alloca(ir.Ptr, t, f.Const(ir.I32, 1), max(align, w.Layout.Align(t)))
}

func (c *cloner) slotOf(v ir.Value) ir.Value {
	f := c.f
	if c.slots[v] == ir.None {
		after := f.Next(v)
		if f.Op(v) == ir.OpPhi {
			after = f.Last(f.BlockOf(v))
		}
		c.slots[v] = newSlot(c.w, f, f.Type(v), 1)
		f.Before(after).Store(c.slots[v], v, f.Align(c.slots[v]))
	}
	return c.slots[v]
}

func (c *cloner) demotePhis(b ir.Block) {
	f := c.f
	if f.Op(f.First(b)) != ir.OpPhi {
		return
	}
	c.phis = slices.AppendSeq(c.phis[:0], f.Phis(b))
	at := f.FirstNonPhi(b)
	for _, phi := range slices.Backward(c.phis) {
		slot := newSlot(c.w, f, f.Type(phi), 1)
		at = f.Before(at).Load(f.Type(phi), slot, f.Align(slot))
		for i, pred := range f.Blocks(phi) {
			f.Before(f.Last(pred)).Store(slot, f.Arg(phi, i), f.Align(slot))
		}
		f.Replace(phi, at)
	}
}

// copyOf returns what stands for v in the latest copy of the region that starts at first.
func (c *cloner) copyOf(v ir.Value, first ir.Block) ir.Value {
	if b := c.f.BlockOf(v); int(b) < len(c.region) && c.region[b] == first {
		return c.values[v]
	}
	return v
}

// enter sets the phis of first to what they receive from pred, for the next copy. If pred is in the region, those are
// values of the latest copy.
func (c *cloner) enter(first, pred ir.Block) {
	f := c.f
	c.phis = c.phis[:0]
	for phi := range f.Phis(first) {
		c.phis = append(c.phis, phi, c.copyOf(f.Incoming(phi, pred), first))
	}
	for i := 0; i < len(c.phis); i += 2 {
		c.values[c.phis[i]] = c.phis[i+1]
	}
}

// copy copies a region, whose blocks are given in order, and returns the copy of the first. Its phis must have been
// set by enter, and branches back to it are left to the caller.
func (c *cloner) copy(blocks ...ir.Block) ir.Block {
	f, first := c.f, blocks[0]
	for _, b := range blocks {
		c.blocks[b] = f.NewBlock()
	}
	c.phis = c.phis[:0]
	for _, b := range blocks {
		for v := range f.Instrs(b) {
			if b != first || f.Op(v) != ir.OpPhi {
				c.values[v] = c.copyInstr(v, first)
			}
		}
	}
	for _, phi := range c.phis {
		c.mapOperands(phi, first)
	}
	return c.blocks[first]
}

// copyInstr returns a copy of v, or the constant that the copy would give.
func (c *cloner) copyInstr(v ir.Value, first ir.Block) ir.Value {
	f := c.f
	copied := f.CopyInstr(f, v)
	if f.Op(v) == ir.OpPhi { // its operands may come later
		c.phis = append(c.phis, copied)
	} else {
		c.mapOperands(copied, first)
		if constant := fold.New(c.w.Layout, f).Instr(copied); constant != ir.None {
			return constant
		}
	}
	f.Insert(copied, c.blocks[f.BlockOf(v)], ir.None)
	return copied
}

func (c *cloner) mapOperands(v ir.Value, first ir.Block) {
	f := c.f
	for i, arg := range f.Args(v) {
		f.SetArg(v, i, c.copyOf(arg, first))
	}
	blocks := f.Blocks(v)
	for i, b := range blocks {
		if c.region[b] == first && (b != first || f.Op(v) == ir.OpPhi) {
			blocks[i] = c.blocks[b]
		}
	}
}

// retarget makes the terminator of b lead to the block to wherever it led to from. It leaves phis alone.
func retarget(f *ir.Body, b, from, to ir.Block) {
	targets := f.Succs(b)
	for i := range targets {
		if targets[i] == from {
			targets[i] = to
		}
	}
}
