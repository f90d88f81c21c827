package ptxsim

import (
	"strconv"
	"strings"
)

// An operand is as the text gives it. Each element of a vector, or of a pair such as d|p, is one of its own.
type operand struct {
	position  int    // among the instruction's operands
	name      string // empty for a number
	literal          // the number, or what is added to the name
	inverted  bool
	isAddress bool
}

func (p *parser) readOperands() {
	p.operands = p.operands[:0]
	for position, more := 0, p.token != ";"; more; position, more = position+1, p.accept(",") {
		o := operand{position: position}
		switch {
		case p.accept("{"):
			p.list("}", func() { p.readOperand(o) })
		case p.accept("["):
			o.isAddress = true
			p.readOperand(o)
			p.expect("]")
		default:
			if p.readOperand(o); p.accept("|") {
				p.readOperand(o)
			}
		}
	}
}

func (p *parser) readOperand(o operand) {
	switch o.inverted = p.accept("!"); {
	case p.atNumber():
		o.literal = p.literal()
	case p.accept("WARP_SZ"):
		o.bits = warpSize
	default:
		o.name = p.next()
	}
	o.bits += p.displacement()
	p.operands = append(p.operands, o)
}

// bindOperands finds the slots of the operands, and emits the instruction.
func (p *parser) bindOperands(in instr) {
	if in.isUnknown || in.form == ignored {
		p.emit(in)
		return
	}
	next := p.start
	p.start = int(in.place)
	args := make([]slot, 0, 16)
	for i, o := range p.operands {
		switch role := in.roles[o.position].of(i > 0 && p.operands[i-1].position == o.position); {
		case o.isAddress != (role.use == addresses):
			failf("operand %d is of the wrong kind", o.position+1)
		case o.isAddress:
			args = append(args, p.address(&in, o, role.space))
		case role.use == writes:
			args = p.appendDestination(args, &in, o, role)
		default:
			args = p.appendSource(args, &in, o, role)
		}
	}
	in, args = p.fuse(in, args)
	p.emit(in, args...)
	p.start = next
}

func (p *parser) appendDestination(args []slot, in *instr, o operand, r role) []slot {
	if o.name == "_" {
		return append(args, sinkSlot)
	}
	s := p.register(o.name, r.scalar, r.mayBeWider)
	in.mask |= ones(s.bits)
	return s.appendSlots(args)
}

func (p *parser) appendSource(args []slot, in *instr, o operand, r role) []slot {
	if o.name == "" {
		return append(args, p.constant(o.as(r.scalar)))
	}
	s, declared := p.find(o.name)
	switch {
	case !declared:
		temporary := p.newSlot(value{})
		p.emit(instr{form: specialRegister(o.name), mask: r.mask(), place: in.place}, temporary)
		return append(args, temporary)
	case s.count == 0:
		return append(args, p.addressOf(&s, o.bits))
	case o.bits != 0:
		failf("a number is added to the register %s", o.name)
	}
	s.mustHold(o.name, r.scalar, r.mayBeWider)
	if o.inverted {
		temporary := p.newSlot(value{})
		p.emit(instr{form: notForm, mask: 1, place: in.place}, temporary, s.first)
		return append(args, temporary)
	}
	return s.appendSlots(args)
}

func (s symbol) appendSlots(args []slot) []slot {
	for i := range slot(slotsFor(s.bits)) {
		args = append(args, s.first+i)
	}
	return args
}

// find returns a variable, a function or a single register.
func (p *parser) find(name string) (_ symbol, declared bool) {
	if prefix := strings.TrimRight(name, "0123456789"); prefix != name {
		if family := p.symbols[symbolKey{prefix, true}]; family != nil {
			if n, err := strconv.Atoi(name[len(prefix):]); err == nil && n < family.count {
				return symbol{first: family.first + slot(n*slotsFor(family.bits)), count: 1, bits: family.bits}, true
			}
		}
	}
	if s := p.symbols[symbolKey{name: name}]; s != nil {
		return *s, true
	}
	return symbol{}, false
}

func (p *parser) register(name string, t scalar, mayBeWider bool) symbol {
	s, _ := p.find(name)
	s.mustHold(name, t, mayBeWider)
	return s
}

func (s *symbol) mustHold(name string, t scalar, mayBeWider bool) {
	switch {
	case s.count == 0:
		failf("%s is not a declared register", name)
	case s.bits < t.bits || s.bits > t.bits && (!mayBeWider || s.bits > 64):
		failf("%s has %d bits, where %d are needed", name, s.bits, t.bits)
	}
}

func (p *parser) constant(bits uint64) slot {
	s, ok := p.constants[bits]
	if !ok {
		s = p.newSlot(value{bits: bits})
		p.constants[bits] = s
	}
	return s
}

// addressOf returns a slot with an address in the space of s.
func (p *parser) addressOf(s *symbol, offset uint64) slot {
	if !s.onStack {
		return p.constant(s.address + offset)
	}
	a := frameAddress{offset: s.address + offset, outgoing: s.outgoing}
	if _, ok := p.inFrame[a]; !ok {
		p.inFrame[a] = p.newSlot(value{})
		p.f.frameAddresses = append(p.f.frameAddresses, frameAddress{p.inFrame[a], a.offset, a.outgoing})
	}
	return p.inFrame[a]
}

// address returns the base of a memory operand, and leaves its offset in the instruction.
func (p *parser) address(in *instr, o operand, where space) slot {
	if o.name == "" {
		return p.constant(o.bits)
	}
	s, declared := p.find(o.name)
	switch offset := int64(o.bits); {
	case !declared:
		failf("%s is not declared", o.name)
	case offset != int64(int32(offset)):
		failf("the offset of an address does not fit 32 bits")
	case s.outgoing && (offset < 0 || int(offset)+in.accessSize > s.Size || in.accessSize > s.Align):
		failf("the access does not fit the size and alignment of %s", o.name)
	}
	if s.count == 0 {
		if where == generic {
			o.bits += s.space.window()
		}
		return p.addressOf(&s, o.bits)
	}
	if in.addressCount > 1 { // the instruction has room for only one offset
		sum := p.newSlot(value{})
		p.emit(instr{form: addForm, mask: ones(s.bits), place: in.place}, sum, s.first, p.constant(o.bits))
		return sum
	}
	in.offset, in.narrow = o.bits, s.bits == 32
	return s.first
}
