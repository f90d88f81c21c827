// Package edit holds the changes to a function that many passes share: removing dead code, redirecting branches,
// copying regions, and building and repairing SSA form.
package edit

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

type liveValues struct {
	live    []bool
	pending []ir.Value
}

// RemoveDead removes the instructions that no effect depends on, cycles of phis among them.
func RemoveDead(w *pass.Worker, f *ir.Body) {
	s := pass.State[liveValues](w)
	s.live = dense.Reset(s.live, f.NumValues())
	for v := range f.AllInstrs() {
		if f.Effects(v)&ir.Stays != 0 && !s.live[v] {
			s.mark(f, v)
		}
	}
	if w.Level == 0 { // a debugger can then read every variable
		for address := range analysis.VariableAddresses(f) {
			s.mark(f, address)
		}
	}
	for v := range f.AllInstrs() {
		if !s.live[v] {
			f.Remove(v)
		}
	}
}

func (s *liveValues) mark(f *ir.Body, root ir.Value) {
	s.live[root] = true
	s.pending = append(s.pending, root)
	for len(s.pending) > 0 {
		for _, arg := range f.Args(dense.Pop(&s.pending)) {
			if !s.live[arg] {
				s.live[arg] = true
				s.pending = append(s.pending, arg)
			}
		}
	}
}
