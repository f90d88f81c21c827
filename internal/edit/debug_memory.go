package edit

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/ir"
)

// ForgetMemory says that stores through the given pointers have been removed or put off. The variables that may be
// there count as optimised out, since their memory can be out of date.
func ForgetMemory(f *ir.Body, pointers []ir.Value) {
	if !f.HasDebugRecords() || len(pointers) == 0 {
		return
	}
	// Any pointer that is not known to be in a stack slot may lead to one that has escaped, or to any other memory.
	isStale, isAnyStale := map[ir.Value]bool{}, false
	for _, ptr := range pointers {
		objects := analysis.ObjectsOf(f, f.Resolve(ptr))
		isAnyStale = isAnyStale || len(objects.All()) == 0
		for _, object := range objects.All() {
			isStale[object], isAnyStale = true, isAnyStale || !isObject(f, object)
		}
	}
	RewriteRecords(f, func(_ ir.Value, r ir.DebugRecord) ir.DebugRecord {
		if address, ok := analysis.AddressIn(r); ok {
			base := address.Stripped(f).Base
			if isAnyStale || isStale[base] || f.Op(base) != ir.OpAlloca || len(address.Rest) > 0 {
				return r.OptimisedOut()
			}
		}
		return r
	})
}

// isObject reports whether v is a stack slot, or else cannot point into one of this call.
func isObject(f *ir.Body, v ir.Value) bool {
	return f.Op(v) == ir.OpAlloca || f.Op(v) == ir.OpParam || f.Op(v) == ir.OpGlobal
}

// A SlotPart is a run of bytes of a stack slot, and the address that they have from now on.
type SlotPart struct {
	From, To int64
	Ptr      ir.Value
	Offset   int64 // of the first byte, from Ptr
}

// MoveVariables tells the debug records where the bytes of stack slots have gone. partsOf returns nil for a slot that
// stays as it is. Bytes that are in no part are optimised out.
func MoveVariables(f *ir.Body, partsOf func(slot ir.Value) []SlotPart) {
	ExpandRecords(f, func(out []ir.DebugRecord, _ ir.Value, r ir.DebugRecord) []ir.DebugRecord {
		address, ok := analysis.AddressIn(r)
		if !ok {
			return append(out, r)
		}
		address = address.Stripped(f)
		parts := partsOf(address.Base)
		if parts == nil {
			return append(out, r)
		}
		had, bits := len(out), r.Expression.Extent(r.Variable)
		if !r.IsAddress || !r.Variable.HasSize() || len(address.Rest) > 0 {
			return append(out, r.OptimisedOut())
		}
		for _, part := range parts {
			from, to := max(part.From, address.Offset), min(part.To, address.Offset+int64(bits.Size/8))
			if from < to {
				kept := debuginfo.Extent{Offset: bits.Offset + 8*uint64(from-address.Offset), Size: 8 * uint64(to-from)}
				moved := r
				moved.Operands = []ir.DebugOperand{{Value: part.Ptr}}
				moved.Expression = debuginfo.Expression{}.AfterOffset(part.Offset+from-part.From).For(r.Variable, kept)
				out = append(out, moved)
			}
		}
		if len(out) == had {
			return append(out, r.OptimisedOut())
		}
		return out
	})
}

// describePromoted turns the declaration of a variable in a promoted slot into a record at each store and each phi.
func (p *promoter) describePromoted(f *ir.Body, ssa *SSA) {
	homes, declared := findHomes(f), map[*promoted][]ir.DebugRecord{}
	ExpandRecords(f, func(out []ir.DebugRecord, _ ir.Value, r ir.DebugRecord) []ir.DebugRecord {
		address, ok := analysis.AddressIn(r)
		if !ok || int(address.Base) >= len(p.numbers) || p.numbers[address.Base] == 0 {
			return append(out, r)
		}
		slot := &p.slots[p.numbers[address.Base]]
		isIndirect := len(address.Rest) > 0 && address.Rest[0] == debuginfo.OpDeref
		switch {
		case slot.stays:
			return append(out, r)
		case !r.IsAddress || homes[analysis.InstanceIn(r)].moves || slot.stores == 0 || address.Offset != 0,
			len(address.Rest) > 0 && !isIndirect:
			return append(out, r.OptimisedOut())
		}
		bits, ops := r.Expression.Extent(r.Variable), debuginfo.Expression{}
		if r.IsAddress = isIndirect; isIndirect { // the slot holds the address of the variable
			ops = address.Rest[1:]
		}
		r.Expression = ops.For(r.Variable, bits)
		isSame := func(other ir.DebugRecord) bool {
			return analysis.InstanceIn(other) == analysis.InstanceIn(r) && slices.Equal(other.Expression, r.Expression)
		}
		if !slices.ContainsFunc(declared[slot], isSame) {
			declared[slot] = append(declared[slot], r)
		}
		return out
	})
	holding := func(slot *promoted, v ir.Value) (records []ir.DebugRecord) {
		for _, r := range declared[slot] {
			r.Operands = []ir.DebugOperand{{Value: v}}
			records = append(records, r)
		}
		return records
	}
	for _, store := range p.stores {
		for _, r := range holding(p.slotOf(f, store), f.Arg(store, 1)) {
			f.Before(store).DebugRecord(r)
		}
	}
	atStart := map[ir.Block][]ir.DebugRecord{}
	for i := 1; i < len(p.slots) && ssa != nil; i++ {
		for _, phi := range ssa.phisOf(p.slots[i].variable) {
			atStart[f.BlockOf(phi)] = append(atStart[f.BlockOf(phi)], holding(&p.slots[i], phi)...)
		}
	}
	for b := range f.AllBlocks() {
		if len(atStart[b]) > 0 {
			prependRecords(f, b, atStart[b])
		}
	}
}

// A home is the memory that a variable is declared to be in.
type home struct {
	declarations []ir.DebugRecord
	moves        bool // some bits are elsewhere at times, as when a loop that passes on each element is unrolled
}

func findHomes(f *ir.Body) map[analysis.DebugInstance]home {
	const maxDeclarations = 256
	homes := map[analysis.DebugInstance]home{}
	for _, wantsAddress := range [...]bool{true, false} {
		for _, r := range analysis.DebugRecords(f) {
			h, isDeclared := homes[analysis.InstanceIn(r)]
			if r.IsAddress != wantsAddress || h.moves || !isDeclared && !r.IsAddress {
				continue
			}
			bits := r.Expression.Extent(r.Variable)
			i := slices.IndexFunc(h.declarations, func(d ir.DebugRecord) bool {
				return d.Expression.Extent(d.Variable).Overlaps(bits)
			})
			if i >= 0 {
				h.moves = !r.Repeats(h.declarations[i])
			} else if r.IsAddress {
				h.declarations, h.moves = append(h.declarations, r), len(h.declarations) == maxDeclarations
			}
			homes[analysis.InstanceIn(r)] = h
		}
	}
	return homes
}
