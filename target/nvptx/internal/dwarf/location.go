package dwarf

import (
	"math"
	"slices"
	"strconv"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/locate"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// maxExpression is the most bytes that a list of locations can give an expression.
const maxExpression = math.MaxUint16

// A location is the attribute that says where a variable is, worked out once for all the runs of its scope.
type location struct {
	class  addressClass
	spans  []locate.Range
	shapes []fragment // by span
	list   string     // its place in .debug_loc, once it has one

	// needsList is set for all but the simplest expressions. In an attribute, ptxas takes the operands of some
	// operations for further ones, and then fails.
	needsList bool
}

func (m *Module) locationOf(v *locate.Variable) *location {
	l := new(location)
	for _, span := range v.Spans {
		var expression fragment
		if m.pieces(&expression, v.Node, span.Pieces, &l.class) {
			l.spans, l.shapes = append(l.spans, span.Range), append(l.shapes, expression)
			l.needsList = l.needsList || !isWhole(v.Node, span.Pieces) || len(span.Pieces[0].Ops) > 0
		}
	}
	return l
}

// addLocation says where a variable is in one run of its scope.
func (m *Module) addLocation(e *entry, l *location, g *ir.Global, run locate.Range) {
	i, _ := slices.BinarySearchFunc(l.spans, run.From, func(span locate.Range, from int) int { return span.To - 1 - from })
	class := l.class
	switch {
	case i == len(l.spans) || l.spans[i].From >= run.To:
		return
	case l.spans[i].From <= run.From && run.To <= l.spans[i].To && !l.needsList:
		if e.block(attrLocation, &l.shapes[i]); class == noClass && l.shapes[i].bytes[0] == debuginfo.OpRegX {
			class = classReg
		}
	default:
		e.add(attrLocation, formData4).symbol(m.listOf(l, g), 4)
	}
	e.nonzero(attrAddressClass, uint64(class))
}

func (m *Module) listOf(l *location, g *ir.Global) string {
	if l.list != "" {
		return l.list
	}
	l.list = ".debug_loc+" + strconv.Itoa(len(m.lists.bytes))
	for i, span := range l.spans {
		m.lists.symbol(m.DebugLabel(g, span.From), m.addressSize)
		m.lists.symbol(m.DebugLabel(g, span.To), m.addressSize)
		m.lists.uint16(uint16(len(l.shapes[i].bytes)))
		m.lists.append(&l.shapes[i])
	}
	m.lists.zeros(2 * m.addressSize)
	return l.list
}

// pieces writes where the bits of a variable are, and reports whether it could say so of any.
func (m *Module) pieces(out *fragment, variable *debuginfo.Node, pieces []locate.Piece, class *addressClass) bool {
	if p := &pieces[0]; isWhole(variable, pieces) {
		return !showsWrongVariant(variable, p) && m.piece(out, p, class) && len(out.bytes) <= maxExpression
	}
	done := uint64(0)
	for i := range pieces {
		p, before := &pieces[i], len(out.bytes)
		// cuda-gdb would put the bytes of any piece that is in memory at the start of the variable.
		if p.InMemory || p.Offset < done || p.Offset%8 != 0 || p.Size%8 != 0 {
			continue
		}
		if out.endPiece(p.Offset - done); m.piece(out, p, class) {
			out.endPiece(p.Size)
			done = p.End()
		} else {
			out.truncate(before)
		}
	}
	if done == 0 || !variable.HasSize() || done > variable.Extent().Size {
		return false
	}
	out.endPiece((variable.Extent().Size - done) &^ 7) // or gdb would show zeros for the rest
	return len(out.bytes) <= maxExpression
}

func isWhole(variable *debuginfo.Node, pieces []locate.Piece) bool {
	return len(pieces) == 1 && pieces[0].Extent == variable.Extent()
}

// showsWrongVariant reports whether cuda-gdb would take a discriminant for zero. It reads one from the host's memory,
// where a generic or a global address is valid. On the stack it gives an error instead.
func showsWrongVariant(variable *debuginfo.Node, p *locate.Piece) bool {
	return p.InMemory && (p.Space == arch.Generic || p.Space == arch.Global) && variable.Ref(debuginfo.Type).HasVariants()
}

// endPiece says that the operations since the last piece give so many bits. With none, those are optimised out.
func (f *fragment) endPiece(bits uint64) {
	if bits > 0 {
		f.byte(debuginfo.OpPiece)
		f.unsigned(bits / 8)
	}
}

// piece writes where one piece is. A variable has one address class, which the first piece in memory decides.
func (m *Module) piece(out *fragment, p *locate.Piece, class *addressClass) bool {
	first := p.Operands[0]
	switch {
	case p.InMemory:
		own := classOf(p.Space)
		if own == noClass || *class != noClass && *class != own || !m.push(out, first) {
			return false
		}
		if first.Kind == ptx.Register && first.Class == ptx.Reg32 { // a debugger reads the next register with it
			out.keepLowBits(32, false)
		}
		if !m.operations(out, p.Ops, nil, false) {
			return false
		}
		*class = own
		return true
	case len(p.Ops) == 0 && first.Kind == ptx.Register:
		out.byte(debuginfo.OpRegX)
		return out.register(first.Name)
	case !p.Ops.Has(debuginfo.OpArg) && !m.push(out, first), !m.operations(out, p.Ops, p.Operands, false):
		return false
	}
	out.byte(debuginfo.OpStackValue)
	return true
}

// register writes the number of a register, which is its name read as an integer.
func (f *fragment) register(name string) bool {
	number := uint64(0)
	for _, c := range []byte(name) {
		number = number<<8 | uint64(c)
	}
	f.unsigned(number)
	return 0 < len(name) && len(name) <= 8
}

// push puts the value of an operand on the stack.
func (m *Module) push(out *fragment, o locate.Operand) bool {
	switch {
	case o.IsImmediate():
		out.byte(debuginfo.OpConstU)
		out.unsigned(uint64(o.N))
	case o.Kind == ptx.Register:
		out.byte(debuginfo.OpBRegX)
		defer out.signed(o.N)
		return out.register(o.Name)
	default:
		out.byte(debuginfo.OpAddr)
		if out.symbol(o.Name, m.addressSize); o.N != 0 {
			out.byte(debuginfo.OpPlusUConst)
			out.unsigned(uint64(o.N))
		}
	}
	return true
}

// operations writes those of an expression. A register has junk above its value, and the expression does not say how
// wide that is, so only operations whose low bits do not depend on higher ones are sure to be right.
func (m *Module) operations(out *fragment, ops debuginfo.Expression, operands []locate.Operand, mayRead bool) bool {
	for code, n := range ops.Operations() {
		switch {
		case code == debuginfo.OpArg:
			if n[0] >= uint64(len(operands)) || !m.push(out, operands[n[0]]) {
				return false
			}
		case code == debuginfo.OpConvert:
			out.keepLowBits(n[0], debuginfo.IsSignedEncoding(n[1]))
		case code == debuginfo.OpConstS:
			out.byte(debuginfo.OpConstS)
			out.signed(int64(n[0]))
		case debuginfo.KeepsLowBits(code), mayRead && (code == debuginfo.OpDeref || code == debuginfo.OpObjectAddress):
			out.byte(byte(code))
			for _, operand := range n {
				out.unsigned(operand)
			}
		default:
			return false
		}
	}
	return true
}

// keepLowBits extends the low bits of the top of the stack.
func (f *fragment) keepLowBits(bits uint64, isSigned bool) {
	const stackBits = 64
	if bits >= stackBits {
		return
	}
	back := byte(debuginfo.OpShr)
	if isSigned {
		back = debuginfo.OpShra
	}
	spare := byte(stackBits - bits)
	f.byte(debuginfo.OpConstU, spare, debuginfo.OpShl, debuginfo.OpConstU, spare, back)
}
