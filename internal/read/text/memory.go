package text

import (
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

func (p *parser) alloca() ir.Value {
	p.acceptWord("inalloca")
	p.acceptWord("swifterror")
	elem, count := p.sizedType(), ir.None
	var align uint64
	var space ir.Space
	for first := true; p.moreOperands(); first = false {
		switch {
		case p.acceptWord("align"):
			align = p.alignment()
		case p.is("addrspace"):
			space = p.space()
		case first:
			count = p.typedValue()
		default:
			p.expected("'align' or 'addrspace'")
		}
	}
	if count == ir.None {
		count = p.f.Const(ir.I32, 1)
	}
	return p.b.Alloca(ir.Pointer(space), elem, count, align)
}

func (p *parser) load() ir.Value {
	atomic, flags := p.acceptWord("atomic"), p.volatile()
	t := p.sizedType()
	pointer := p.nextOperand(p.b)
	return p.b.Memory(ir.OpLoad, t, p.access(atomic), flags, pointer)
}

func (p *parser) store() ir.Value {
	atomic, flags := p.acceptWord("atomic"), p.volatile()
	x := p.typedValue()
	pointer := p.nextOperand(p.b)
	return p.b.Memory(ir.OpStore, ir.Void, p.access(atomic), flags, pointer, x)
}

func (p *parser) atomicRMW() ir.Value {
	flags := p.volatile()
	op := keywordIn(p, ir.RMWXchg, ir.RMWFMinimum, "an atomic operation, such as add or xchg")
	pointer := p.typedValue()
	x := p.nextOperand(p.b)
	return p.b.AtomicRMW(op, pointer, x, p.access(true), flags)
}

func (p *parser) cmpXchg() ir.Value {
	var flags ir.Flags
	if p.acceptWord("weak") {
		flags = ir.Weak
	}
	flags |= p.volatile()
	pointer := p.typedValue()
	expected := p.nextOperand(p.b)
	x := p.nextOperand(p.b)
	access := p.ordering()
	access.FailOrder, access.Align = p.order(), p.optionalAlign()
	return p.b.CmpXchg(pointer, expected, x, access, flags)
}

func (p *parser) volatile() ir.Flags {
	if p.acceptWord("volatile") {
		return ir.Volatile
	}
	return 0
}

// access reads what follows the operands.
func (p *parser) access(atomic bool) (access ir.Access) {
	if atomic {
		access = p.ordering()
	}
	access.Align = p.optionalAlign()
	return access
}

func (p *parser) optionalAlign() uint64 {
	if !p.moreOperands() {
		return 0
	}
	p.expectWord("align")
	return p.alignment()
}

// ordering reads an optional scope and an ordering.
func (p *parser) ordering() (access ir.Access) {
	if p.acceptWord("syncscope") {
		p.expect('(')
		start := p.start
		name := p.stringLiteral()
		var known bool
		if access.Scope, known = upgrade.Scope(name); !known {
			p.failAt(start, "unknown synchronisation scope %q", name)
		}
		p.expect(')')
	}
	access.Order = p.order()
	return access
}

func (p *parser) order() ir.Ordering {
	return keywordIn(p, ir.Unordered, ir.SeqCst, "an ordering, such as monotonic or seq_cst")
}
