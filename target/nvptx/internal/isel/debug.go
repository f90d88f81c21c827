package isel

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// servesDebugger reports whether instructions may be added for the sake of a debugger.
func (s *Selector) servesDebugger() bool { return s.HasDWARF && !s.optimise }

// useVariableAddresses has the address of each variable computed, even if no instruction needs it.
func (s *Selector) useVariableAddresses() {
	for address := range analysis.VariableAddresses(s.f) {
		if _, isInSlot := s.byValSymbol(address); !isInSlot {
			s.uses[address]++
		}
	}
}

// Order returns the blocks of the latest function, as they stand in the list.
func (s *Selector) Order() []ir.Block { return s.blockLayout.order }

// OperandsOf returns what holds an instruction or a parameter of the latest function, one operand for each register.
// A value that is unused, or that its users took in, has none.
func (s *Selector) OperandsOf(v ir.Value) []ptx.Operand { return s.operandsOf(s.spans[v]) }

// KernelSlot returns the name of the memory in which v arrives, if it is a parameter of the latest function and that is
// a kernel.
func (s *Selector) KernelSlot(v ir.Value) (symbol ptx.Operand, ok bool) {
	if s.f.Op(v) != ir.OpParam || !s.f.Owner().Attrs().Has(ir.Kernel) {
		return symbol, false
	}
	slot := &s.signature.Params[s.f.Index(v)]
	isHandle := abi.HandleKind(s.f.Owner(), s.f.Index(v)) != ""
	return operand{Kind: ptx.ParamSymbol, ID: slot.Number}, slot.Size > 0 && !isHandle
}
