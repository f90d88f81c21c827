package opt

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// flatten replaces short branches with selects, from the innermost out.
func (s *flow) flatten() bool {
	f, changed := s.f, false
	for _, b := range slices.Backward(s.cfg.Order()) {
		if s.edited[b] {
			continue
		}
		switch branch := f.Last(b); f.Op(branch) {
		case ir.OpCondBr:
			changed = s.flattenDiamond(branch) || s.joinConditions(branch, 0) || s.joinConditions(branch, 1) || changed
		case ir.OpSwitch:
			changed = s.flattenSwitch(branch) || changed
		}
	}
	return changed
}

const (
	// speculationBudget is how much work, selects included, may be done in vain to save a branch.
	speculationBudget = 8
	// unspeculable is the cost of what must not run unless the program asks for it.
	unspeculable = speculationBudget + 1
)

// speculationCost is roughly the number of machine instructions that v takes.
func speculationCost(f *ir.Body, v ir.Value) int {
	op, t := f.Op(v), f.Type(v)
	if !t.IsScalar() || t.Bits() > 64 || f.NumArgs(v) > 0 && f.Type(f.Arg(v, 0)).Bits() > 64 {
		return either(op == ir.OpBuild || op == ir.OpBitcast, 0, unspeculable)
	}
	switch op {
	case ir.OpTrunc, ir.OpBitcast, ir.OpFreeze, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpExtractValue:
		return 0
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		n, _ := f.Int(f.Arg(v, 1))
		return either(n > 0, 4, unspeculable)
	case ir.OpFDiv, ir.OpFRem, ir.OpSqrt, ir.OpPhi, ir.OpExtractElement:
		return unspeculable
	case ir.OpIntrinsic:
		return either(f.Site(v).Attrs.Has(ir.Speculatable) && f.Effects(v) == 0, 2, unspeculable)
	case ir.OpICmp, ir.OpFCmp, ir.OpSelect, ir.OpPtrAdd:
		return 1
	}
	return either(op.IsArithmetic() || op.IsConversion(), either(t == ir.Double, 2, 1), unspeculable)
}

// armCost returns the cost of running arm ahead of the branch in head, which must be its only way in.
func (s *flow) armCost(arm, head ir.Block) int {
	if arm == head {
		return 0
	}
	if s.edited[arm] || len(s.cfg.Preds(arm)) > 1 {
		return unspeculable
	}
	cost := 0
	for v := s.f.First(arm); v != s.f.Last(arm) && cost <= speculationBudget; v = s.f.Next(v) {
		cost += speculationCost(s.f, v)
	}
	return cost
}

// selectCost returns how many selects it takes to merge the edges from a and b into join.
func (s *flow) selectCost(join, a, b ir.Block) int {
	f, cost := s.f, 0
	if f.Op(f.First(join)) == ir.OpPhi && len(s.cfg.Preds(join)) > maxEdges {
		return unspeculable
	}
	for phi := range f.Phis(join) {
		if f.Incoming(phi, a) != f.Incoming(phi, b) {
			cost += int(min(f.Type(phi).Weight(), unspeculable))
		}
		if cost > speculationBudget {
			break
		}
	}
	return cost
}

// hoist moves the instructions of arm ahead of branch.
func (s *flow) hoist(arm ir.Block, branch ir.Value) {
	f, head := s.f, s.f.BlockOf(branch)
	for arm != head && f.First(arm) != f.Last(arm) {
		f.Insert(f.First(arm), head, branch)
	}
	s.edited[arm], s.edited[head] = true, true
}

// setIncoming gives phi the operand x for pred, which need not be among its predecessors yet.
func setIncoming(f *ir.Body, phi, x ir.Value, pred ir.Block) {
	if i := slices.Index(f.Blocks(phi), pred); i >= 0 {
		f.SetArg(phi, i, x)
	} else {
		f.AddIncoming(phi, x, pred)
	}
}

// selectInPhis makes the phis of join choose, on the edge from branch, between their operands for the two sides.
func (s *flow) selectInPhis(branch ir.Value, join ir.Block, sides [2]ir.Block) {
	f := s.f
	for phi := range f.Phis(join) {
		x, y := f.Incoming(phi, sides[0]), f.Incoming(phi, sides[1])
		if x != y {
			x = f.Before(branch).Op(ir.OpSelect, f.Type(phi), f.Flags(phi), f.Arg(branch, 0), x, y)
		}
		setIncoming(f, phi, x, f.BlockOf(branch))
	}
}

// jumpTarget returns where b jumps, if it does so without a condition.
func (s *flow) jumpTarget(b ir.Block) ir.Block {
	if s.f.Op(s.f.Last(b)) != ir.OpBr {
		return ir.NoBlock
	}
	return s.f.Succs(b)[0]
}

// flattenDiamond runs both sides of a branch that meet again at once. One of them may be just an edge.
func (s *flow) flattenDiamond(branch ir.Value) bool {
	f, head := s.f, s.f.BlockOf(branch)
	sides := [2]ir.Block(f.Blocks(branch))
	join := s.jumpTarget(sides[0])
	switch other := s.jumpTarget(sides[1]); {
	case join == sides[1]:
		sides[1] = head
	case other == sides[0]:
		join, sides[0] = other, head
	case other != join || join == ir.NoBlock:
		return false
	}
	cost := s.armCost(sides[0], head) + s.armCost(sides[1], head)
	if cost > speculationBudget || closesCycle(s.cfg, join) || cost+s.selectCost(join, sides[0], sides[1]) > speculationBudget {
		return false
	}
	s.hoist(sides[0], branch)
	s.hoist(sides[1], branch)
	s.selectInPhis(branch, join, sides)
	jumpInstead(f, branch, join)
	return true
}

// joinConditions makes one branch of two in a row that share a target. The second is in the given side of the first.
func (s *flow) joinConditions(branch ir.Value, side int) bool {
	f, head := s.f, s.f.BlockOf(branch)
	arm, shared := f.Blocks(branch)[side], f.Blocks(branch)[1-side]
	second := f.Last(arm)
	if f.Op(second) != ir.OpCondBr || arm == head || !slices.Contains(f.Blocks(second), shared) {
		return false
	}
	agrees := f.Blocks(second)[1-side] == shared
	onward := f.Blocks(second)[either(agrees, side, 1-side)]
	// The tests at the head and the foot of a loop stay by themselves, so that the trip count can be read from them.
	if closesCycle(s.cfg, head) || closesCycle(s.cfg, shared) || closesCycle(s.cfg, onward) || len(s.cfg.Preds(onward)) > maxEdges ||
		s.armCost(arm, head) > speculationBudget/2 || s.selectCost(shared, head, arm) > 1 {
		return false
	}
	s.hoist(arm, branch)
	sides := [2]ir.Block{head, head}
	sides[side] = arm
	s.selectInPhis(branch, shared, sides)
	b, arms := f.Before(branch), [2]ir.Value{f.Bool(true), f.Bool(false)}
	if arms[side] = f.Arg(second, 0); !agrees {
		arms[side] = b.Binary(ir.OpXor, arms[side], f.Bool(true))
	}
	f.SetArg(branch, 0, b.Select(f.Arg(branch, 0), arms[0], arms[1]))
	f.Blocks(branch)[side] = onward
	f.SetUnroll(branch, f.Unroll(second))
	f.RenamePred(onward, arm, head)
	return true
}
