package edit

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A Cloner copies regions of a function, such as a loop or one block, and keeps the function in SSA form:
//
//	c := NewCloner(w, f)
//	c.AddRegion(blocks...)    // for each region
//	c.Begin()
//	c.Enter(blocks[0], pred)  // for each copy
//	Retarget(f, pred, blocks[0], c.Copy(blocks...))
//	c.Finish()
type Cloner struct {
	w      *pass.Worker
	f      *ir.Body
	repair *Repair

	region  []ir.Block // by Block: the first block of its region, or NoBlock
	leaves  []bool     // by Value: it is used outside its region
	values  []ir.Value // by Value: its latest copy
	blocks  []ir.Block // by Block: its latest copy
	source  []ir.Block // by Block: the block whose branch it has a copy of
	phis    []ir.Value
	operand []ir.Value // by Block: what the phi at hand receives from it

	hasScopes bool // some region declares an alias scope
}

// NewCloner starts on f.
func NewCloner(w *pass.Worker, f *ir.Body) *Cloner {
	c := pass.State[Cloner](w)
	c.w, c.f, c.region = w, f, dense.Reset(c.region, f.NumBlocks())
	return c
}

// AddRegion notes blocks that are going to be copied, all of whose instructions are [analysis.IsCopyable]. Only the
// first may be entered from outside, and not straight from another region.
func (c *Cloner) AddRegion(blocks ...ir.Block) {
	for _, b := range blocks {
		c.region[b] = blocks[0]
	}
}

// Begin follows the last AddRegion.
func (c *Cloner) Begin() {
	f := c.f
	c.repair, c.leaves, c.source = NewRepair(c.w, f), dense.Reset(c.leaves, f.NumValues()), c.source[:0]
	c.confineScopes()
	c.values, c.blocks = dense.Reset(c.values, f.NumValues()), dense.Reset(c.blocks, f.NumBlocks())
	for v := range f.AllInstrs() {
		for i, arg := range f.Args(v) {
			home := c.region[f.BlockOf(arg)]
			if home != ir.NoBlock &&
				(home != c.region[f.BlockOf(v)] || home != c.region[f.BlockOf(analysis.UseSite(f, v, i))]) {
				c.leaves[arg] = true
			}
		}
	}
}

// Value returns the latest copy of an instruction.
func (c *Cloner) Value(v ir.Value) ir.Value { return c.values[v] }

// Block returns the latest copy of a block.
func (c *Cloner) Block(b ir.Block) ir.Block { return c.blocks[b] }

// Set says what stands for a phi of a region's first block in the next copy.
func (c *Cloner) Set(phi, value ir.Value) { c.values[phi] = value }

// Enter sets the phis of first to what they receive from pred, for the next copy. If pred is in the region, those are
// values of the latest copy.
func (c *Cloner) Enter(first, pred ir.Block) {
	f := c.f
	c.phis = c.phis[:0]
	for phi := range f.Phis(first) {
		c.phis = append(c.phis, phi, c.CopyOf(f.Incoming(phi, pred), first))
	}
	for i := 0; i < len(c.phis); i += 2 {
		c.values[c.phis[i]] = c.phis[i+1]
	}
}

// CopyOf returns what stands for any value in the latest copy of the region that starts at first.
func (c *Cloner) CopyOf(v ir.Value, first ir.Block) ir.Value {
	if b := c.f.BlockOf(v); int(b) < len(c.region) && c.region[b] == first {
		return c.values[v]
	}
	return v
}

// Copy copies a region, whose blocks are given in order, and returns the copy of the first. Its phis must have been
// set, and branches back to it are left to the caller.
func (c *Cloner) Copy(blocks ...ir.Block) ir.Block {
	f, first := c.f, blocks[0]
	for _, b := range blocks {
		c.blocks[b] = f.NewBlock()
		c.MovedBranch(b, c.blocks[b])
	}
	c.phis = c.phis[:0]
	for _, b := range blocks {
		for v := range f.Instrs(b) {
			if b != first || f.Op(v) != ir.OpPhi {
				c.values[v] = c.copyInstr(v, first)
			}
			if c.leaves[v] {
				c.repair.Define(v, c.values[v], c.blocks[b])
			}
		}
	}
	for _, phi := range c.phis {
		c.mapOperands(phi, first)
	}
	if f.HasDebugRecords() {
		c.copyRecords(blocks)
	}
	if c.hasScopes {
		c.renameScopes(blocks)
	}
	return c.blocks[first]
}

// MovedBranch says that the block to leaves the region as the block original does.
func (c *Cloner) MovedBranch(original, to ir.Block) {
	c.source = dense.Extend(c.source, int(to)+1)
	c.source[to] = original
}

// copyInstr returns a copy of v, or the constant that the copy would give.
func (c *Cloner) copyInstr(v ir.Value, first ir.Block) ir.Value {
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

func (c *Cloner) mapOperands(v ir.Value, first ir.Block) {
	f := c.f
	for i, arg := range f.Args(v) {
		f.SetArg(v, i, c.CopyOf(arg, first))
	}
	blocks := f.Blocks(v)
	for i, b := range blocks {
		if c.region[b] == first && (b != first || f.Op(v) == ir.OpPhi) {
			blocks[i] = c.blocks[b]
		}
	}
}

// Finish mends the phis that the copies branch to, and all uses outside the regions.
func (c *Cloner) Finish() {
	f, cfg := c.f, c.w.CFG(c.f)
	c.source, c.operand = dense.Extend(c.source, f.NumBlocks()), dense.Extend(c.operand, f.NumBlocks())
	for _, b := range cfg.Order() {
		isExit := func(pred ir.Block) bool {
			return c.source[pred] != ir.NoBlock && int(b) < len(c.region) && c.region[b] != c.region[c.source[pred]]
		}
		if slices.ContainsFunc(cfg.Preds(b), isExit) {
			for phi := range f.Phis(b) {
				c.addExits(phi, cfg.Preds(b), isExit)
			}
		}
	}
	c.repair.Apply()
	Prune(c.w, f)
}

// addExits gives phi, for each copy of a predecessor, the operand of the original. The repair then finds its copy.
func (c *Cloner) addExits(phi ir.Value, preds []ir.Block, isExit func(ir.Block) bool) {
	f := c.f
	for i, pred := range f.Blocks(phi) {
		c.operand[pred] = f.Arg(phi, i)
	}
	c.phis = c.phis[:0]
	for _, pred := range preds {
		if isExit(pred) {
			pred = c.source[pred]
		}
		c.phis = append(c.phis, c.operand[pred])
	}
	f.SetArgs(phi, c.phis...)
	f.SetBlocks(phi, preds...)
}
