package locate

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// maxRegisters bounds the registers of one value that are described.
const maxRegisters = 64

// piecesOf puts a record in terms of the machine code. It returns nil if that has nothing to show.
func (l *Locator) piecesOf(r ir.DebugRecord) []Piece {
	bits := r.Expression.Extent(r.Variable)
	if address, ok := analysis.AddressIn(r); ok {
		return l.inMemory(address, bits)
	}
	ops, isComputed := r.Expression.CutLast(debuginfo.OpStackValue)
	switch {
	case len(r.Operands) == 0 || r.IsAddress || len(ops) > 0 && !isComputed:
		return nil
	case len(ops) > 0:
		return l.computed(r, ops, bits)
	case r.Operands[0].Type == ir.I1 && r.Operands[0].Value == ir.None:
		return clipped([]Piece{{Extent: debuginfo.Extent{Size: 8}, Operands: []Operand{l.operandsOf(r.Operands[0])[0]}}}, bits)
	}
	operands := l.operandsOf(r.Operands[0])
	if len(operands) == 0 || len(operands) > maxRegisters {
		return nil
	}
	var pieces []Piece
	l.eachRegister(r.Operands[0].Type, 0, func(held debuginfo.Extent) {
		// A narrow integer has junk above its top bit.
		if isShown(operands[0]) && held.Offset%8 == 0 && held.Size%8 == 0 {
			pieces = append(pieces, Piece{Extent: held, Operands: operands[:1]})
		}
		operands = operands[1:]
	})
	return clipped(pieces, bits)
}

// isShown reports whether a debugger can show an operand as a value. cuda-gdb does not read predicates.
func isShown(o Operand) bool {
	return o.Kind == ptx.Register && o.Class != ptx.RegPred || o.IsImmediate() && o.Kind != ptx.Undefined
}

// clipped places the pieces of a value in the bits of a variable that the value stands for.
func clipped(pieces []Piece, bits debuginfo.Extent) []Piece {
	pieces = slices.DeleteFunc(pieces, func(p Piece) bool { return p.Offset >= bits.Size })
	for i := range pieces {
		p := &pieces[i]
		p.Offset, p.Size = bits.Offset+p.Offset, min(p.Size, bits.Size-p.Offset)
	}
	if len(pieces) == 0 {
		return nil
	}
	return pieces
}

// eachRegister visits the bits that each register of a value would fill in memory.
func (l *Locator) eachRegister(t ir.Type, offset uint64, visit func(debuginfo.Extent)) {
	layout := l.Selection.Layout
	if t.IsAggregate() {
		for i := 0; i < t.Len() && layout.Size(t) > 0; i++ {
			l.eachRegister(t.Member(i), offset+8*layout.Offset(t, i), visit)
		}
		return
	}
	part, count := arch.Parts(t)
	size, each := uint64(layout.Bits(t)), uint64(layout.Bits(part))
	for i := range uint64(count) {
		if arch.FitsRegister(part) {
			visit(debuginfo.Extent{Offset: offset + i*each, Size: min(each, size-i*each)})
		} else {
			l.eachRegister(part, offset+i*each, visit)
		}
	}
}

func (l *Locator) operandsOf(from ir.DebugOperand) []Operand {
	if from.Value == ir.None {
		return []Operand{{Operand: ptx.Imm(ptx.Reg64, int64(from.Bits))}}
	}
	// Of the pointers that were generic, only one to global memory is still the same number.
	if t := l.Body.Type(from.Value); t != from.Type && (t.Space() != arch.Global || from.Type.Space() != arch.Generic) {
		return nil
	}
	var operands []Operand
	for _, o := range l.Selection.OperandsOf(from.Value) {
		operands = append(operands, Operand{Operand: o.Bare()})
	}
	return operands
}

func (l *Locator) computed(r ir.DebugRecord, ops debuginfo.Expression, bits debuginfo.Extent) []Piece {
	const widest = 64
	piece := Piece{Extent: bits, Ops: ops}
	for _, from := range r.Operands {
		operands := l.operandsOf(from)
		if len(operands) != 1 || !isShown(operands[0]) || !from.Type.IsScalar() || bits.Size > widest ||
			uint64(l.Selection.Layout.Bits(from.Type)) < bits.Size && !ops.Has(debuginfo.OpConvert) {
			return nil
		}
		piece.Operands = append(piece.Operands, operands[0])
	}
	return []Piece{piece}
}

// inMemory names the memory by its symbol if it has one, as that never goes away.
func (l *Locator) inMemory(address analysis.DebugAddress, bits debuginfo.Extent) []Piece {
	if address.Rest.Has(debuginfo.OpDeref) { // for which cuda-gdb would read the host's memory
		return nil
	}
	f, stripped := l.Body, address.Stripped(l.Body)
	piece := func(base ptx.Operand, offset int64, space ir.Space) []Piece {
		base.N += offset
		return []Piece{{bits, []Operand{{Operand: base.Bare()}}, address.Rest, true, space}}
	}
	if symbol, ok := l.Selection.KernelSlot(stripped.Base); ok && l.isByVal(stripped.Base) {
		return piece(symbol, stripped.Offset, arch.Param)
	}
	for _, wantsSymbol := range [...]bool{true, false} {
		for _, a := range [...]analysis.DebugAddress{address, stripped} {
			if f.BlockOf(a.Base) == ir.NoBlock && f.Op(a.Base) != ir.OpParam {
				continue
			}
			held, space := l.Selection.OperandsOf(a.Base), f.Type(a.Base).Space()
			if len(held) == 1 && (held[0].Kind == ptx.FrameSymbol ||
				!wantsSymbol && held[0].Kind == ptx.Register && space != arch.Param) {
				return piece(held[0], a.Offset, space)
			}
		}
	}
	return nil
}

func (l *Locator) isByVal(param ir.Value) bool {
	return l.Body.Owner().Param(l.Body.Index(param)).Attrs.Has(ir.ByVal)
}

// kernelArgument returns the memory in which a kernel's parameter arrives, if r says that it is the whole of the same
// parameter in the source. Unlike its register, that lasts.
func (l *Locator) kernelArgument(r ir.DebugRecord) []Piece {
	v, bits := r.Operands[0].Value, r.Variable.Extent()
	symbol, ok := l.Selection.KernelSlot(v)
	if !ok || r.IsAddress || len(r.Expression) > 0 || l.isByVal(v) || r.Variable.Number(debuginfo.Argument) == 0 ||
		r.Loc.InlinedAt != nil || uint64(l.Selection.Layout.Bits(r.Operands[0].Type)) != bits.Size {
		return nil
	}
	return []Piece{{Extent: bits, Operands: []Operand{{Operand: symbol}}, InMemory: true, Space: arch.Param}}
}
