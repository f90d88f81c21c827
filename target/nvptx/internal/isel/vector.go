package isel

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

func (s *Selector) build(v ir.Value) {
	start := len(s.operands)
	s.appendMembers(v)
	s.bindFrom(v, start)
}

// pack puts two 16-bit lanes or four bytes in one register.
func (s *Selector) pack(lanes []operand) operand {
	width, word, constant := 32/len(lanes), int64(0), true
	for i, lane := range lanes {
		constant = constant && lane.IsImmediate()
		word |= lane.N & (1<<width - 1) << (i * width)
	}
	if constant {
		return ptx.Imm(b32, int64(int32(word)))
	}
	if len(lanes) == 2 {
		return s.compute(b32, opcode{ptx.Mov, ptx.B32}, s.inRegister(lanes[0]).First(), s.inRegister(lanes[1]).Last())
	}
	const lowBytes, lowHalves = 0x3340, 0x5410
	for i, lane := range lanes {
		lanes[i] = s.resize(lane, 16, b32, false)
	}
	return s.permute(s.permute(lanes[0], lanes[1], lowBytes), s.permute(lanes[2], lanes[3], lowBytes), lowHalves)
}

func (s *Selector) extract(v ir.Value) {
	f, x := s.f, s.f.Arg(v, 0)
	t, parts := f.Type(x), s.parts(x)
	index := f.Index(v)
	if t.IsVector() {
		lane, constant := f.Uint(f.Arg(v, 1))
		if !constant {
			s.notLowered(v)
		}
		index = int(lane % uint64(t.Len())) // past the end, any lane will do
	}
	if part, _ := arch.Parts(t); part.IsVector() {
		s.unpack(v, s.inRegister(parts[index/part.Len()]), part.Len(), index%part.Len())
		return
	}
	s.bind(v, parts[s.registersBefore(t, index):s.registersBefore(t, index+1)]...)
}

// unpack defines v as one lane of a register that holds count.
func (s *Selector) unpack(v ir.Value, word operand, count, lane int) {
	if count == 2 {
		s.bind(v, s.halvesOf(word, s.f.BlockOf(v))[lane])
		return
	}
	const zerosAbove, signsAbove, everyByte = 0x7770, 0x8880, 0x1111
	v, signed := s.widened(v)
	selector := zerosAbove + lane
	if signed {
		selector = signsAbove + everyByte*lane
	}
	word = s.permute(word, ptx.Imm(b32, 0), int64(selector))
	s.bind(v, s.resize(word, 32, s.class(s.f.Type(v)), false).Known(ptx.ExtensionFor(signed)))
}

// An unpacking is the latest move that split a word, which the other half's users in that block can share.
type unpacking struct {
	word   ptx.Reg
	block  ir.Block
	halves [2]operand
}

func (s *Selector) halvesOf(word operand, b ir.Block) [2]operand {
	u := &s.unpackings[word.ID%uint32(len(s.unpackings))]
	if u.word != word.Reg() || u.block != b {
		*u = unpacking{word.Reg(), b, [2]operand{s.code.NewReg(b16), s.code.NewReg(b16)}}
		s.emit(opcode{ptx.Mov, ptx.B32}, u.halves[0].First(), u.halves[1].Last(), word)
	}
	return u.halves
}

func (s *Selector) bitcast(v ir.Value) {
	f, x := s.f, s.f.Arg(v, 0)
	from, to := arch.RegisterType(f.Type(x)), arch.RegisterType(f.Type(v))
	fromBits, toBits := s.bits(from), s.bits(to)
	sources := s.parts(x)
	switch {
	case fromBits == toBits:
		s.bind(v, sources...)
	case fromBits == 2*toBits && toBits == s.class(to).Bits() && toBits > 1:
		d := s.defineAll(v)
		for i, source := range sources {
			s.emit(opcode{ptx.Mov, source.Class.Untyped()}, d[2*i].First(), d[2*i+1].Last(), s.inRegister(source))
		}
	case toBits == 2*fromBits && fromBits == s.class(from).Bits() && fromBits > 1:
		for i, d := range s.defineAll(v) {
			s.emit(opcode{ptx.Mov, d.Class.Untyped()}, d, s.inRegister(sources[2*i]).First(),
				s.inRegister(sources[2*i+1]).Last())
		}
	default:
		s.notLowered(v)
	}
}
