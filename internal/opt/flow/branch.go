package flow

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/ir"
)

// foldBranches gives each branch the simplest form that it can have.
func (s *flow) foldBranches() bool {
	f, changed := s.f, false
	for b := range f.AllBlocks() {
		branch := f.Last(b)
		if op := f.Op(branch); op != ir.OpCondBr && op != ir.OpSwitch {
			continue
		}
		target := analysis.TakenTarget(f, branch, f.Arg(branch, 0))
		if target == ir.NoBlock {
			target = s.soleTarget(branch)
		}
		if target != ir.NoBlock {
			edit.JumpInstead(f, branch, target)
			changed = true
		} else if f.Op(branch) == ir.OpSwitch && s.trimSwitch(branch) {
			changed = true
		}
	}
	return changed
}

// soleTarget returns the target of branch if there is just one that a valid program can take.
func (s *flow) soleTarget(branch ir.Value) ir.Block {
	targets := s.f.Blocks(branch)
	sole := targets[0]
	for _, target := range targets[1:] {
		switch {
		case target == sole || s.isDeadEnd(target):
		case s.isDeadEnd(sole):
			sole = target
		default:
			return ir.NoBlock
		}
	}
	return sole
}

func (s *flow) isDeadEnd(b ir.Block) bool { return s.f.Op(s.f.First(b)) == ir.OpUnreachable }

// trimSwitch drops the cases that the default can serve, and makes a comparison of a switch with one case left.
func (s *flow) trimSwitch(branch ir.Value) bool {
	f := s.f
	cases, targets := f.Args(branch), f.Blocks(branch)
	if s.isDeadEnd(targets[0]) {
		targets[0] = targets[len(targets)-1]
	}
	kept := 1
	for i := 1; i < len(cases); i++ {
		if targets[i] != targets[0] && !s.isDeadEnd(targets[i]) {
			cases[kept], targets[kept] = cases[i], targets[i]
			kept++
		}
	}
	switch kept {
	case 2:
		f.SetOp(branch, ir.OpCondBr)
		f.SetBlocks(branch, targets[1], targets[0])
		f.SetArgs(branch, equalsConstant(f.Before(branch), cases[0], cases[1]))
	case len(cases):
		return false
	default:
		f.SetArgs(branch, cases[:kept]...)
		f.SetBlocks(branch, targets[:kept]...)
	}
	return true
}

// equalsConstant tests whether x is c. It compares no booleans, which is not legal after lowering.
func equalsConstant(b ir.Builder, x, c ir.Value) ir.Value {
	switch f := b.Body(); {
	case f.Type(x) != ir.I1:
		return b.Cmp(ir.EQ, x, c)
	case f.IsZero(c):
		return b.Binary(ir.OpXor, x, f.Bool(true))
	}
	return x
}
