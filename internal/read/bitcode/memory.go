package bitcode

import (
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

func (d *decoder) alloca() slot {
	const explicitType = 1 << 6
	typeID := d.r.next()
	elem, countType := d.typ(typeID), d.typ(d.r.next())
	count, packed, space := d.valueOfType(d.r.next(), countType), d.r.next(), d.allocaSpace
	if packed&explicitType == 0 {
		elem = d.pointee(typeID)
	}
	if len(d.r.operands) > 0 {
		space = must(build.Space(d.r.next()))
	}
	align := alignment(packed&31 | packed>>8&7<<5) // three flags lie between its lower and upper bits
	return slot{d.b.Alloca(ir.Pointer(space), elem, count, align), elem}
}

func (d *decoder) volatile() ir.Flags { return build.When(d.r.next() != 0, ir.Volatile) }

func (d *decoder) ordering() ir.Ordering {
	n := d.r.next()
	if n > uint64(ir.SeqCst) {
		panic(damaged("there is no ordering number %d", n))
	}
	return ir.Ordering(n)
}

// atomically takes an ordering and a scope, and adds them to access.
func (d *decoder) atomically(access ir.Access) ir.Access {
	access.Order = d.ordering()
	name := *element(d.scopes, d.r.next(), "scope")
	scope, known := upgrade.Scope(name)
	if !known {
		panic(refuse("syncscope(%q) is not supported", name))
	}
	access.Scope = scope
	return access
}

// access takes the operands with which a load or a store ends.
func (d *decoder) access(atomic bool) (ir.Access, ir.Flags) {
	access, flags := ir.Access{Align: alignment(d.r.next())}, d.volatile()
	if atomic {
		access = d.atomically(access)
	}
	return access, flags
}

func (d *decoder) loadValue() slot {
	ptr, typeID := d.operand(), d.r.next()
	access, flags := d.access(d.r.code == instAtomicLoad)
	t := d.typ(typeID)
	if t == ir.Void {
		panic(damaged("a load has no type"))
	}
	return slot{d.b.Memory(ir.OpLoad, t, access, flags, ptr), d.pointee(typeID)}
}

func (d *decoder) store() ir.Value {
	ptr, x := d.operand(), d.operand()
	access, flags := d.access(d.r.code == instAtomicStore)
	return d.b.Memory(ir.OpStore, ir.Void, access, flags, ptr, x)
}

func (d *decoder) cmpXchg() ir.Value {
	ptr := d.operand()
	expected, x := d.twoOperands()
	flags, access := d.volatile(), d.atomically(ir.Access{})
	access.FailOrder = d.ordering()
	flags |= build.When(d.r.next() != 0, ir.Weak)
	access.Align = alignment(d.r.optional())
	return d.b.CmpXchg(ptr, expected, x, access, flags)
}

func (d *decoder) atomicRMW() ir.Value {
	ptr, x := d.slot(), ir.None
	if d.r.code == instAtomicRMW {
		x = d.operand()
	} else if id := d.relativeID(); id < d.nextID {
		x = d.defined(id)
	} else {
		x = d.valueOfType(id, d.pointeeOf(ptr))
	}
	op := d.r.next()
	if op > uint64(ir.RMWFMinimum) {
		panic(refuse("atomicrmw has the unknown operation %d: the bitcode is damaged, or newer than LLVM 22", op))
	}
	flags, access := d.volatile(), d.atomically(ir.Access{})
	access.Align = alignment(d.r.optional())
	return d.b.AtomicRMW(ir.RMW(op), ptr.value, x, access, flags)
}
