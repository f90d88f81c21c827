package isel

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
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

// NeedsGenericAddress reports whether cuda-gdb has to read memory just to find the variable of a record, or to tell
// which variant it holds. For that it ignores the address class.
func NeedsGenericAddress(r ir.DebugRecord) bool {
	address, ok := analysis.AddressIn(r)
	return ok && (address.Rest.Has(debuginfo.OpDeref) || r.Variable.Ref(debuginfo.Type).HasVariants())
}

// debugAddresses are the addresses through which a debugger reads variables, other than those of stack slots.
type debugAddresses struct {
	values       []ir.Value
	genericFrame operand // the generic address of the stack frame, if a variable needs it
	keeper       operand // where they are stored when the function ends
}

// enterForDebugger starts a function with what a debugger needs throughout it.
func (s *Selector) enterForDebugger() {
	const mostAddresses, keeperSize = 64, 8
	s.receiveAllParams()
	d, needsGenericFrame := &s.debugAddresses, false
	for _, r := range analysis.DebugRecords(s.f) {
		switch address, ok := analysis.AddressIn(r); {
		case !ok:
		case analysis.IsStaticAlloca(s.f, address.Stripped(s.f).Base):
			needsGenericFrame = needsGenericFrame || NeedsGenericAddress(r)
		case len(d.values) < mostAddresses && !slices.Contains(d.values, address.Base):
			d.values = append(d.values, address.Base)
		}
	}
	if needsGenericFrame || len(d.values) > 0 {
		d.keeper = operand{Kind: ptx.FrameSymbol, Class: s.class(ir.Pointer(arch.Local))}
		s.code.FrameSize, s.code.FrameAlign = keeperSize, keeperSize
	}
	if needsGenericFrame {
		d.genericFrame = s.toGeneric(s.f.First(ir.Entry), d.keeper, arch.Local)
	}
}

// leaveForDebugger stores the addresses of variables at the end of block b, which leaves the function. Even under -g,
// ptxas gives a register away after its last use.
func (s *Selector) leaveForDebugger(b ir.Block) {
	d := &s.debugAddresses
	keep := func(o operand) {
		if o.Kind == ptx.Register {
			s.emit(opcode{ptx.St, ptx.Local, o.Class.Untyped()}, d.keeper.At(0), o.Bare())
		}
	}
	if frame, ok := s.GenericFrame(); ok {
		keep(frame)
	}
	for _, v := range d.values {
		if home, held := s.f.BlockOf(v), s.OperandsOf(v); len(held) == 1 && (home == ir.NoBlock || s.cfg.Dominates(home, b)) {
			keep(held[0])
		}
	}
}

// GenericFrame returns the register with the generic address of the latest function's stack frame, if it has one.
func (s *Selector) GenericFrame() (o ptx.Operand, ok bool) {
	return s.debugAddresses.genericFrame, s.debugAddresses.genericFrame != operand{}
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
