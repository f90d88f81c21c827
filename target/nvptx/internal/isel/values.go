package isel

import (
	"math/big"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// span locates the operands of a value. The zero span means that it has none yet.
type span struct{ start, end uint32 }

func (s *Selector) bits(t ir.Type) int    { return s.Layout.Bits(t) }
func (s *Selector) class(t ir.Type) class { return ptx.ClassFor(s.bits(t)) }

// bind makes operands stand for v. That is all the code that most casts and extractions need.
func (s *Selector) bind(v ir.Value, operands ...operand) {
	start := len(s.operands)
	s.operands = append(s.operands, operands...)
	s.bindFrom(v, start)
}

func (s *Selector) bindFrom(v ir.Value, start int) {
	s.spans[v] = span{uint32(start), uint32(len(s.operands))}
}

// define returns a new register for v, which must fit one.
func (s *Selector) define(v ir.Value) operand { return s.defineKnown(v, 0) }

func (s *Selector) defineKnown(v ir.Value, ext ptx.Extension) operand {
	d := s.code.NewReg(s.class(s.f.Type(v))).Known(ext)
	s.bind(v, d)
	return d
}

// defineAll returns new registers for v, of any type.
func (s *Selector) defineAll(v ir.Value) []operand {
	start := len(s.operands)
	s.appendFresh(s.f.Type(v))
	s.bindFrom(v, start)
	return s.parts(v)
}

func (s *Selector) appendFresh(t ir.Type) {
	eachRegister(t, func(part ir.Type) { s.operands = append(s.operands, s.code.NewReg(s.class(part))) })
}

// eachRegister visits the type of each register that holds a value of type t.
func eachRegister(t ir.Type, visit func(ir.Type)) {
	switch {
	case arch.FitsRegister(t):
		visit(t)
	case t.IsAggregate():
		for i := range t.Len() {
			eachRegister(t.Member(i), visit)
		}
	case t.IsSized():
		part, count := arch.Parts(t)
		for range count {
			eachRegister(part, visit)
		}
	}
}

func (s *Selector) countRegisters(t ir.Type) int {
	switch {
	case arch.FitsRegister(t):
		return 1
	case t.IsAggregate():
		return s.registersBefore(t, t.Len())
	}
	part, count := arch.Parts(t)
	return count * s.countRegisters(part)
}

// registersBefore counts the registers of the members of t ahead of member i.
func (s *Selector) registersBefore(t ir.Type, i int) int {
	if t.Kind() != ir.StructKind {
		return i * s.countRegisters(t.Elem())
	}
	starts, known := s.fieldStarts[t]
	if !known {
		starts = make([]int, t.Len()+1)
		for field, member := range t.Fields() {
			starts[field+1] = starts[field] + s.countRegisters(member)
		}
		if s.fieldStarts == nil {
			s.fieldStarts = map[ir.Type][]int{}
		}
		s.fieldStarts[t] = starts
	}
	return starts[i]
}

// parts returns the operands of v, one for each register. The caller must not change them.
func (s *Selector) parts(v ir.Value) []operand {
	if s.spans[v] == (span{}) {
		start := len(s.operands)
		s.appendConstant(v)
		s.bindFrom(v, start)
	}
	at := s.spans[v]
	return s.operands[at.start:at.end:at.end]
}

// raw returns the one operand of v, which may be a symbol.
func (s *Selector) raw(v ir.Value) operand { return s.parts(v)[0] }

// value returns v as a register or an immediate.
func (s *Selector) value(v ir.Value) operand { return s.usable(s.raw(v)).As(s.f.Type(v)) }

// reg returns v in a register.
func (s *Selector) reg(v ir.Value) operand { return s.inRegister(s.raw(v).As(s.f.Type(v))) }

// usable moves o to a register unless arithmetic can name it.
func (s *Selector) usable(o operand) operand {
	if o.IsSymbol() || o.Class == pred {
		return s.inRegister(o)
	}
	return o
}

func (s *Selector) inRegister(o operand) operand {
	if o.Kind == ptx.Register {
		return o
	}
	d := s.code.NewReg(o.Class)
	s.move(d, o)
	return d.Known(o.Ext)
}

func (s *Selector) move(d, o operand) {
	if o.IsSymbol() && o.N != 0 {
		base := o
		base.N = 0
		s.emit(opcode{ptx.Add, d.Class.Integer(true)}, d, s.inRegister(base), ptx.Imm(d.Class, o.N))
		return
	}
	typ := d.Class.Untyped()
	if o.Kind == ptx.ParamSymbol { // which may be an image, whose handle ptxas moves only as a number
		typ = d.Class.Integer(false)
	}
	s.emit(opcode{ptx.Mov, typ}, d, o)
}

func (s *Selector) appendConstant(v ir.Value) {
	f := s.f
	switch t, op := f.Type(v), f.Op(v); {
	case op == ir.OpGlobal:
		s.operands = append(s.operands, s.symbolOf(v))
	case op == ir.OpUndef || op == ir.OpZero:
		kind := ptx.Integer
		if op == ir.OpUndef {
			kind = ptx.Undefined
		}
		eachRegister(t, func(part ir.Type) { s.operands = append(s.operands, operand{Kind: kind, Class: s.class(part)}) })
	case op == ir.OpConst && t.Bits() <= 64:
		n, _ := f.Int(v)
		s.operands = append(s.operands, ptx.Imm(s.class(t), n))
	case op == ir.OpConst:
		s.appendLimbs(f.Big(v), t)
	case op == ir.OpAggregate:
		s.appendMembers(v)
	default:
		panic("the " + op.String() + " of type " + t.String() + " has no register")
	}
}

// symbolOf returns the name of the global whose address v is.
func (s *Selector) symbolOf(v ir.Value) operand {
	return operand{Kind: ptx.GlobalSymbol, Class: s.class(s.f.Type(v)), ID: uint32(s.f.Global(v).Index())}
}

func (s *Selector) appendLimbs(n *big.Int, t ir.Type) {
	_, count := arch.Parts(t)
	for range count {
		s.operands = append(s.operands, ptx.Imm(b64, int64(n.Uint64())))
		n.Rsh(n, 64)
	}
}

// appendMembers appends the operands of a vector or an aggregate whose members are the operands of v.
func (s *Selector) appendMembers(v ir.Value) {
	members := s.f.Args(v)
	if part, _ := arch.Parts(s.f.Type(v)); part.IsVector() {
		for ; len(members) > 0; members = members[part.Len():] {
			var lanes [4]operand
			for i, lane := range members[:part.Len()] {
				lanes[i] = s.scalar(lane)
			}
			s.operands = append(s.operands, s.pack(lanes[:part.Len()]))
		}
		return
	}
	for _, member := range members {
		if at := s.spans[member]; at != (span{}) {
			s.operands = append(s.operands, s.operands[at.start:at.end]...)
		} else {
			s.appendConstant(member)
		}
	}
}

// scalar is raw without any lasting effect on the list of operands.
func (s *Selector) scalar(v ir.Value) operand {
	if at := s.spans[v]; at != (span{}) {
		return s.operands[at.start]
	}
	s.appendConstant(v)
	last := len(s.operands) - 1
	o := s.operands[last]
	s.operands = s.operands[:last]
	return o
}

// truth returns a constant predicate.
func truth(holds bool) operand {
	if holds {
		return ptx.Imm(pred, -1)
	}
	return ptx.Imm(pred, 0)
}
