package legalize

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// mostCopiedScalars is the size above which an aggregate is not worth copying through registers.
const mostCopiedScalars = 64

func storesHuge(f *ir.Body, v ir.Value) bool {
	if f.Op(v) != ir.OpStore {
		return false
	}
	t := f.Type(f.Arg(v, 1))
	return t.IsAggregate() && t.Weight() > mostCopiedScalars
}

// moveAggregates turns the stores of huge aggregates that are zero, or were loaded only to be stored, into memset and
// memmove. It reports whether there were any such stores.
func (m *memoryOps) moveAggregates() bool {
	f := m.f
	var stores []ir.Value
	for _, v := range m.found {
		if f.Op(v) == ir.OpStore {
			stores = append(stores, v)
		}
	}
	if len(stores) == 0 {
		return false
	}
	m.uses, m.epochs = analysis.CountUses(f, m.uses), dense.Reset(m.epochs, f.NumValues())
	m.numberEpochs()
	for _, store := range stores {
		m.uses[f.Arg(store, 1)]--
	}
	var loads []ir.Value
	for _, store := range stores {
		m.startAt(store)
		switch x := f.Arg(store, 1); {
		case f.Op(x) == ir.OpUndef && f.IsPlain(store):
			f.Remove(store)
		case f.IsZero(x) || f.Op(x) == ir.OpUndef:
			m.bulk(ir.OpMemSet, store, f.Arg(store, 0), f.Zero(ir.I8), f.Type(x), ir.Access{Align: f.Align(store)})
			f.Remove(store)
		case f.Op(x) == ir.OpLoad && m.uses[x] == 0:
			m.copyLoaded(x, store)
			loads = append(loads, x)
		}
	}
	for _, load := range loads {
		f.Remove(load)
	}
	return true
}

// numberEpochs gives two instructions the same number only if they are in one block with no write between them.
func (m *memoryOps) numberEpochs() {
	var epoch int32
	for v := range m.f.AllInstrs() {
		m.epochs[v] = epoch
		if m.f.Effects(v)&(ir.Writes|ir.Stays) != 0 && m.f.Op(v) != ir.OpLoad {
			epoch++
		}
	}
}

// copyLoaded replaces a store of what load gave. If memory may change in between, the value waits in a stack slot.
func (m *memoryOps) copyLoaded(load, store ir.Value) {
	f := m.f
	t, src := f.Type(load), f.Arg(load, 0)
	op, access := ir.OpMemMove, ir.Access{Align: f.Align(store), SourceAlign: f.Align(load)}
	if m.epochs[load] != m.epochs[store] || !f.IsPlain(load) {
		slot := m.localSlot(t, widestWord)
		m.startAt(load)
		m.bulk(ir.OpMemCpy, load, slot, src, t, ir.Access{Align: widestWord, SourceAlign: f.Align(load)})
		m.startAt(store)
		op, src, access.SourceAlign = ir.OpMemCpy, slot, widestWord
	}
	m.bulk(op, store, f.Arg(store, 0), src, t, access)
	f.Remove(store)
}

// bulk adds a memcpy, memmove or memset of a value of type t, which is volatile if the access like is.
func (m *memoryOps) bulk(op ir.Op, like, dst, from ir.Value, t ir.Type, access ir.Access) {
	m.Memory(op, ir.Void, access, m.f.Flags(like)&ir.Volatile, dst, from, m.f.Const(ir.I64, m.layout.StoreSize(t)))
}
