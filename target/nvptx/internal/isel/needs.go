package isel

import (
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/nvvm"
)

// Needs says what the instructions of a function ask of the module's version of PTX.
type Needs struct {
	PTX       int // the lowest version that has them all
	withdrawn []withdrawnCall
}

type withdrawnCall struct {
	call ir.Value
	*nvvm.Withdrawal
}

// CheckWithdrawn refuses f if the version that the module ends up with no longer has one of its instructions.
func (n Needs) CheckWithdrawn(f *ir.Body, version int) {
	for _, w := range n.withdrawn {
		if version >= w.PTX {
			panic(diag.AtValue(f, w.call, "%s %s", f.Site(w.call).Name, w.Message))
		}
	}
}

// require refuses v unless the target has what came with the given SM and PTX versions.
func (s *Selector) require(v ir.Value, what string, sm, version int) {
	if !s.Target.Has(sm, version) {
		panic(s.Target.ExplainLack(diag.AtValue(s.f, v, "%s", what), sm, version))
	}
	s.needs.PTX = max(s.needs.PTX, version)
}
