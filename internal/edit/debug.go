package edit

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// A debug record is an assignment to a variable of the user's program. If a path loses one, a debugger shows the value
// from before it. So where a record cannot go along, one that says "optimised out" takes its place. Nothing in this
// file or the next adds a value to a function, as even an unused one could tip a threshold and so change the code.

// RewriteRecords replaces each debug record with what rewrite returns, given the instruction that follows the record.
func RewriteRecords(f *ir.Body, rewrite func(next ir.Value, r ir.DebugRecord) ir.DebugRecord) {
	ExpandRecords(f, func(out []ir.DebugRecord, next ir.Value, r ir.DebugRecord) []ir.DebugRecord {
		return append(out, rewrite(next, r))
	})
}

// ExpandRecords replaces each debug record with those that expand appends.
func ExpandRecords(f *ir.Body, expand func(out []ir.DebugRecord, next ir.Value, r ir.DebugRecord) []ir.DebugRecord) {
	if !f.HasDebugRecords() {
		return
	}
	var records []ir.DebugRecord
	for v := range f.AllInstrs() {
		found := false
		for r := range f.DebugRecords(v) {
			records, found = expand(records, v, r), true
		}
		if found {
			f.SetDebugRecords(v, records)
			records = records[:0]
		}
	}
}

// RenameInRecords gives the debug records what rename returns in place of each value. None makes a variable optimised
// out. A pass needs it if it changes the users of a value without [ir.Body.Replace], or changes what a value means.
func RenameInRecords(f *ir.Body, rename func(ir.Value) ir.Value) {
	RewriteRecords(f, func(_ ir.Value, r ir.DebugRecord) ir.DebugRecord { return r.WithValues(rename) })
}

// RenameParamsInRecords is [RenameInRecords] for a pass that has put with[i], unless that is None, in the place of
// parameter i.
func RenameParamsInRecords(f *ir.Body, with []ir.Value) {
	RenameInRecords(f, func(v ir.Value) ir.Value {
		if f.Op(v) == ir.OpParam && with[f.Index(v)] != ir.None {
			return with[f.Index(v)]
		}
		return v
	})
}

// prependRecords puts records at the very start of a block.
func prependRecords(f *ir.Body, b ir.Block, records []ir.DebugRecord) {
	first := f.First(b)
	f.SetDebugRecords(first, slices.AppendSeq(slices.Clip(records), f.DebugRecords(first)))
}

// A summary holds what can still be said after some blocks, on a path that may or may not have stood for them.
type summary struct {
	records []ir.DebugRecord
	isKnown map[fragment]bool
}

type fragment struct {
	analysis.DebugInstance
	debuginfo.Extent
}

func (s *summary) addBlock(f *ir.Body, b ir.Block) {
	for v := range f.Instrs(b) {
		for r := range f.DebugRecords(v) {
			if r.IsAddress { // which holds wherever the variable is in scope
				s.records = append(s.records, r)
			} else if key := (fragment{analysis.InstanceIn(r), r.Expression.Extent(r.Variable)}); !s.isKnown[key] {
				if s.isKnown == nil {
					s.isKnown = map[fragment]bool{}
				}
				s.isKnown[key], s.records = true, append(s.records, r.OptimisedOut())
			}
		}
	}
}

// Bypass says that branch has a way round blocks that stay in use, so that their debug records may be missed.
// [Prune] sees to the blocks that no path reaches any more.
func Bypass(f *ir.Body, branch ir.Value, blocks ...ir.Block) {
	if !f.HasDebugRecords() {
		return
	}
	var s summary
	for _, b := range blocks {
		s.addBlock(f, b)
	}
	for _, r := range s.records {
		f.Before(branch).DebugRecord(r)
	}
}

// ForgetBlocks says that blocks now compute other values than the source does, as no instruction can tell.
func ForgetBlocks(f *ir.Body, blocks []ir.Block) {
	if !f.HasDebugRecords() || len(blocks) == 0 {
		return
	}
	isForgotten := make([]bool, f.NumBlocks())
	for _, b := range blocks {
		isForgotten[b] = true
	}
	RewriteRecords(f, func(next ir.Value, r ir.DebugRecord) ir.DebugRecord {
		if isForgotten[f.BlockOf(next)] && !r.IsAddress ||
			slices.ContainsFunc(r.Operands, func(o ir.DebugOperand) bool { return isForgotten[f.BlockOf(o.Value)] }) {
			return r.OptimisedOut()
		}
		return r
	})
}

// settleRecords mends the debug records once the control flow has changed, whatever changed it.
func settleRecords(f *ir.Body, cfg *ir.CFG) {
	summariseUnreachable(f, cfg)
	// A value that no longer comes first on every path may go on to be replaced by what it is on the others.
	f.LimitDebugRecords(func(home, b ir.Block) bool {
		return cfg.IsReachable(b) && cfg.IsReachable(home) && cfg.Dominates(home, b)
	})
}

// summariseUnreachable puts the summary of each connected group of unreachable blocks where the group leads. Such
// blocks may have been dead, but may as well have been bypassed, or had their instructions moved out.
func summariseUnreachable(f *ir.Body, cfg *ir.CFG) {
	var neighbours map[ir.Block][]ir.Block
	for b := range f.AllBlocks() {
		if cfg.IsReachable(b) {
			continue
		}
		if neighbours == nil {
			neighbours = map[ir.Block][]ir.Block{}
		}
		for _, succ := range f.Succs(b) {
			if neighbours[b] = append(neighbours[b], succ); !cfg.IsReachable(succ) {
				neighbours[succ] = append(neighbours[succ], b)
			}
		}
	}
	for b := range f.AllBlocks() {
		if len(neighbours) == 0 {
			return
		}
		var s summary
		var exits []ir.Block
		for pending := []ir.Block{b}; !cfg.IsReachable(b) && len(pending) > 0; {
			if next := dense.Pop(&pending); cfg.IsReachable(next) {
				exits = append(exits, next)
			} else if others, isNew := neighbours[next]; isNew {
				delete(neighbours, next)
				s.addBlock(f, next)
				pending = append(pending, others...)
			}
		}
		slices.Sort(exits)
		for _, exit := range slices.Compact(exits) {
			if len(s.records) > 0 && f.HasDebugRecords() {
				prependRecords(f, exit, s.records)
			}
		}
	}
}

// copyRecords gives the latest copy of a region its debug records. A record may name a value that comes after it.
func (c *Cloner) copyRecords(blocks []ir.Block) {
	f := c.f
	copyOf := func(v ir.Value) ir.Value { return c.CopyOf(v, blocks[0]) }
	for _, b := range blocks {
		next := f.First(c.blocks[b])
		for v := range f.Instrs(b) {
			for r := range f.DebugRecords(v) {
				f.Before(next).DebugRecord(r.WithValues(copyOf))
			}
			if c.values[v] == next { // else it was folded, or is a phi that was set
				next = f.Next(next)
			}
		}
	}
}

// rewriteRecords does for the debug records what the repair has done for the instructions, but adds no phi.
func (r *Repair) rewriteRecords(ssa *SSA) {
	f := r.f
	RewriteRecords(f, func(next ir.Value, record ir.DebugRecord) ir.DebugRecord {
		return record.WithValues(func(v ir.Value) ir.Value {
			b := f.BlockOf(next)
			if int(v) >= len(r.variables) || r.variables[v] == 0 || f.BlockOf(v) == b || !ssa.cfg.IsReachable(b) {
				return v
			}
			return ssa.knownAtStart(r.variables[v], b)
		})
	})
}

// knownAtStart is like [SSA.AtStart], but returns None in place of a new value.
func (s *SSA) knownAtStart(x Variable, b ir.Block) ir.Value {
	r := s.nearest(x, b)
	if r.block == b {
		if r.isJoin || b == ir.Entry {
			return r.phi
		}
		r = s.nearest(x, s.cfg.Idom(b))
	}
	if r.atEnd != ir.None {
		return r.atEnd
	}
	return r.phi
}
