// Package edit holds the changes to a function that many passes share: removing dead code, redirecting branches,
// copying regions, and building and repairing SSA form.
package edit

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A liveness is what the search for dead code knows of a value.
type liveness uint8

const (
	unseen   liveness = iota
	doubtful          // the walk has passed it, and had met no live user
	live
)

type sweeper struct {
	states  []liveness // by Value
	passed  []ir.Value // those that were doubtful
	revived []ir.Value // doubtful values that have proved live, whose operands are still to be marked
}

// RemoveDead removes the instructions that no effect depends on, cycles of phis among them.
// It walks backwards, and so meets most users ahead of their operands.
func RemoveDead(w *pass.Worker, f *ir.Body) {
	s := pass.State[sweeper](w)
	s.states = dense.Reset(s.states, f.NumValues())
	for b := ir.Block(f.NumBlocks() - 1); b >= ir.Entry; b-- {
		s.sweep(f, b)
	}
	if w.Level == 0 { // a debugger can then read every variable
		for address := range analysis.VariableAddresses(f) {
			s.markLive(address)
		}
	}
	for len(s.revived) > 0 {
		s.markLive(f.Args(dense.Pop(&s.revived))...)
	}
	for len(s.passed) > 0 {
		if v := dense.Pop(&s.passed); s.states[v] != live {
			f.Remove(v)
		}
	}
}

func (s *sweeper) sweep(f *ir.Body, b ir.Block) {
	states := s.states
	for v := f.Last(b); v != ir.None; v = f.Prev(v) {
		if state := &states[v]; *state == live || f.Effects(v)&ir.Stays != 0 {
			*state = live
			s.markLive(f.Args(v)...)
		} else {
			*state, s.passed = doubtful, append(s.passed, v)
		}
	}
}

func (s *sweeper) markLive(values ...ir.Value) {
	for _, v := range values {
		state := &s.states[v]
		if *state == doubtful {
			s.revived = append(s.revived, v)
		}
		*state = live
	}
}
