package legalize

import "github.com/ptxc/ptxc/ir"

// A field is an 8- or 16-bit value within the 32-bit word that atomic instructions work on.
type field struct {
	*builder
	word        ir.Value // its address
	shift, mask ir.Value
	t           ir.Type
}

func (a *atomics) field(address ir.Value, t ir.Type) field {
	p := field{builder: &a.builder, word: a.ptr, shift: a.f.Zero(ir.I32), t: t}
	if a.access.Align < 4 {
		p.word = a.cast(a.imm(ir.OpAnd, address, -4), a.f.Type(a.ptr))
		p.shift = a.imm(ir.OpShl, a.imm(ir.OpAnd, a.zext(address, ir.I32), 3), 3)
	}
	p.mask = a.bin(ir.OpShl, a.power(ir.I32, a.layout.Bits(t), -1), p.shift)
	return p
}

// place returns the word that has x in the field, and zeros around it.
func (p field) place(x ir.Value) ir.Value {
	return p.bin(ir.OpShl, p.zext(p.asInt(x), ir.I32), p.shift)
}

func (p field) get(word ir.Value) ir.Value {
	return p.cast(p.zext(p.bin(ir.OpLShr, word, p.shift), ir.Int(p.layout.Bits(p.t))), p.t)
}

func (a *atomics) modifyField(op ir.RMW, x ir.Value) ir.Value {
	p := a.field(a.asInt(a.ptr), a.f.Type(x))
	placed, around := p.place(x), a.not(p.mask)
	access := a.access
	access.Align = max(access.Align, 4)
	switch op {
	case ir.RMWAnd:
		return p.get(a.AtomicRMW(op, p.word, a.or(placed, around), access, a.flags))
	case ir.RMWOr, ir.RMWXor:
		return p.get(a.AtomicRMW(op, p.word, placed, access, a.flags))
	}
	return p.get(a.retry(p.word, a.Load(ir.I32, p.word, access.Align), a.f.Bool(false), func(old ir.Value) ir.Value {
		updated := placed
		switch op {
		case ir.RMWXchg:
		case ir.RMWAdd, ir.RMWSub, ir.RMWNand: // the bits below the field do not affect it
			updated = a.and(a.modify(op, old, placed), p.mask)
		default:
			updated = p.place(a.modify(op, p.get(old), x))
		}
		return a.or(a.and(old, around), updated)
	}))
}

// exchangeField does a cmpxchg on a field. It tries again as long as it is the rest of the word that differs, so the
// ordering comes from fences around the loop.
func (a *atomics) exchangeField(expected, x ir.Value) ir.Value {
	f := a.f
	address, order, fail := a.asInt(a.ptr), a.access.Order, a.access.FailOrder
	if order == ir.SeqCst || fail == ir.SeqCst {
		a.fence(ir.SeqCst)
	} else if order >= ir.Release {
		a.fence(ir.Release)
	}
	p := a.field(address, f.Type(x))
	around, placed, placedExpected := a.not(p.mask), p.place(x), p.place(expected)
	relaxed := ir.Access{Align: max(a.access.Align, 4), Order: ir.Monotonic, FailOrder: ir.Monotonic, Scope: a.access.Scope}

	rest := a.loop(a.and(a.Load(ir.I32, p.word, relaxed.Align), around))
	swap := a.CmpXchg(p.word, a.or(rest, placedExpected), a.or(rest, placed), relaxed, a.flags)
	seen, swapped := a.Extract(swap, 0), a.Extract(swap, 1)
	failed, done := f.NewBlock(), f.NewBlock()
	a.CondBr(swapped, done, failed)
	a.enter(failed)
	seenRest := a.and(seen, around)
	f.AddIncoming(rest, seenRest, failed)
	a.CondBr(a.Cmp(ir.NE, rest, seenRest), f.BlockOf(rest), done)
	a.enter(done)

	result := a.Build(f.Type(a.current), p.get(seen), swapped)
	if order != ir.Monotonic && order != ir.Release || fail != ir.Monotonic {
		a.fence(ir.Acquire)
	}
	return result
}

func (a *atomics) fence(order ir.Ordering) {
	a.Memory(ir.OpFence, ir.Void, ir.Access{Order: order, Scope: a.access.Scope}, 0)
}
