package debug

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
)

// A cell is one byte of a variable.
type cell struct {
	bits, undefined byte
	isShown         bool // or else it is optimised out
}

// A word is an entry of DWARF's stack.
type word struct{ bits, undefined uint64 }

func (w word) cells() (cells []cell) {
	for shift := 0; shift < 64; shift += 8 {
		cells = append(cells, cell{byte(w.bits >> shift), byte(w.undefined >> shift), true})
	}
	return cells
}

// spaces has the names of NVIDIA's address classes.
var spaces = map[int64]string{4: "const", 5: "global", 6: "local", 7: "param", 8: "shared", 12: ""}

// An evaluator runs one location expression. It is written from DWARF's standard, and shares nothing with the writer.
type evaluator struct {
	frame ptxsim.Frame
	space string
	code  *bytes.Buffer
	stack []word

	isValue bool // the top of the stack is the piece itself, and not its address
}

// inList returns the expression for an address from a list of locations, or nil.
func inList(list []byte, pc uint64) []byte {
	for {
		from, to := binary.LittleEndian.Uint64(list), binary.LittleEndian.Uint64(list[8:])
		if from == 0 && to == 0 {
			return nil
		}
		size := int(binary.LittleEndian.Uint16(list[16:]))
		if from <= pc && pc < to {
			return list[18:][:size]
		}
		list = list[18+size:]
	}
}

// evaluate returns the bytes of a variable.
func evaluate(frame ptxsim.Frame, expression []byte, class int64, size int) (cells []cell) {
	const opPiece = 0x93
	e := evaluator{frame: frame, space: spaces[class], code: bytes.NewBuffer(expression)}
	for e.code.Len() > 0 {
		if op := e.code.Next(1)[0]; op == opPiece {
			cells = append(cells, e.piece(int(e.unsigned()))...)
		} else {
			e.run(op)
		}
	}
	if cells == nil {
		return e.piece(size)
	}
	return cells
}

func (e *evaluator) piece(size int) []cell {
	defer func() { e.stack, e.isValue = nil, false }()
	switch {
	case len(e.stack) == 0:
		return make([]cell, size)
	case e.isValue:
		return e.pop().cells()[:size]
	}
	return e.read(e.pop(), size)
}

func (e *evaluator) read(address word, size int) (cells []cell) {
	for i := range uint64(size) {
		c := cell{undefined: 0xFF, isShown: true}
		if address.undefined == 0 {
			c.bits, c.undefined = e.frame.Byte(e.space, address.bits+i)
		}
		cells = append(cells, c)
	}
	return cells
}

var binaryOps = map[byte]func(a, b uint64) uint64{
	0x1a: func(a, b uint64) uint64 { return a & b },
	0x1c: func(a, b uint64) uint64 { return a - b },
	0x1e: func(a, b uint64) uint64 { return a * b },
	0x21: func(a, b uint64) uint64 { return a | b },
	0x22: func(a, b uint64) uint64 { return a + b },
	0x27: func(a, b uint64) uint64 { return a ^ b },
}

var shiftOps = map[byte]func(a, b uint64) uint64{
	0x24: func(a, b uint64) uint64 { return a << b },
	0x25: func(a, b uint64) uint64 { return a >> b },
	0x26: func(a, b uint64) uint64 { return uint64(int64(a) >> b) },
}

func (e *evaluator) run(op byte) {
	const opPlus, opXor = 0x22, 0x27
	apply := func(op byte, operand uint64) { e.push(word{bits: operand}); e.run(op) }
	switch {
	case binaryOps[op] != nil:
		b, a := e.pop(), e.pop()
		undefined := a.undefined | b.undefined
		e.push(word{binaryOps[op](a.bits, b.bits), undefined | -undefined}) // a carry takes it upwards
	case shiftOps[op] != nil:
		b, a := e.pop(), e.pop()
		e.push(word{shiftOps[op](a.bits, b.bits), shiftOps[op](a.undefined, b.bits)})
	case op == 0x03: // addr
		e.push(word{bits: binary.LittleEndian.Uint64(e.code.Next(8))})
	case op == 0x10: // constu
		e.push(word{bits: e.unsigned()})
	case op == 0x11: // consts
		e.push(word{bits: e.signed()})
	case op == 0x20: // not
		apply(opXor, ^uint64(0))
	case op == 0x23: // plus_uconst
		apply(opPlus, e.unsigned())
	case 0x30 <= op && op < 0x50: // lit
		e.push(word{bits: uint64(op - 0x30)})
	case op == 0x90: // regx
		e.push(e.register())
		e.isValue = true
	case op == 0x92: // bregx
		e.push(e.register())
		apply(opPlus, e.signed())
	case op == 0x9f: // stack_value
		e.isValue = true
	default:
		panic(fmt.Sprintf("the operation %#x is not known", op))
	}
}

func (e *evaluator) push(w word) { e.stack = append(e.stack, w) }

func (e *evaluator) pop() word {
	w := e.stack[len(e.stack)-1]
	e.stack = slices.Delete(e.stack, len(e.stack)-1, len(e.stack))
	return w
}

// register reads the register whose name follows, spelled as a number.
func (e *evaluator) register() (w word) {
	w.bits, w.undefined = e.frame.Register(strings.TrimLeft(string(binary.BigEndian.AppendUint64(nil, e.unsigned())), "\x00"))
	return w
}

func (e *evaluator) unsigned() uint64 {
	n, _ := binary.ReadUvarint(e.code)
	return n
}

func (e *evaluator) signed() uint64 {
	n, shift := uint64(0), 0
	for more := true; more; shift += 7 {
		b := e.code.Next(1)[0]
		n, more = n|uint64(b&0x7F)<<shift, b >= 0x80
	}
	spare := max(64-shift, 0)
	return uint64(int64(n<<spare) >> spare)
}
