package opt_test

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// A machine runs integer, vector, memory and control instructions, sharing no code with the passes. Every value is
// the unsigned number that its bits spell, or nil for poison. Undef and fresh memory are zero.
type machine struct {
	layout  *datalayout.Layout
	f       *ir.Body
	values  []*big.Int
	memory  map[uint64]byte
	observe func(v ir.Value, n *big.Int) // may be nil
	trace   strings.Builder
	invalid bool // the run met undefined behaviour
}

const (
	maxSteps = 100
)

// interpret returns the arguments of the calls that f makes, or false if the run is undefined or does not end.
func interpret(layout *datalayout.Layout, f *ir.Body, args []*big.Int, observe func(ir.Value, *big.Int)) (string, bool) {
	m := machine{layout: layout, f: f, values: make([]*big.Int, f.NumValues()), memory: map[uint64]byte{}, observe: observe}
	for i, arg := range args {
		m.values[f.Param(i)] = wrap(arg, m.width(f.Type(f.Param(i))))
	}
	from, b := ir.NoBlock, ir.Entry
	for range maxSteps {
		m.runBlock(from, b)
		if from, b = b, m.successor(f.Last(b)); m.invalid || b == ir.NoBlock {
			return m.trace.String(), !m.invalid
		}
	}
	return "", false
}

func (m *machine) runBlock(from, b ir.Block) {
	f := m.f
	var incoming []*big.Int
	for phi := range f.Phis(b) {
		incoming = append(incoming, m.value(f.Incoming(phi, from)))
	}
	for v := f.First(b); v != f.Last(b) && !m.invalid; v = f.Next(v) {
		var n *big.Int
		if f.Op(v) == ir.OpPhi {
			n, incoming = incoming[0], incoming[1:]
		} else if n = m.execute(v); n != nil {
			n = wrap(n, m.width(f.Type(v)))
		}
		if m.values[v] = n; n != nil && m.observe != nil {
			m.observe(v, n)
		}
	}
}

func (m *machine) successor(branch ir.Value) ir.Block {
	f, targets := m.f, m.f.Blocks(branch)
	switch f.Op(branch) {
	case ir.OpBr:
		return targets[0]
	case ir.OpCondBr:
		return targets[1-m.defined(f.Arg(branch, 0)).Bit(0)]
	case ir.OpSwitch:
		for i := 1; i < len(targets); i++ {
			if m.defined(f.Arg(branch, 0)).Cmp(m.value(f.Arg(branch, i))) == 0 {
				return targets[i]
			}
		}
		return targets[0]
	case ir.OpUnreachable:
		m.invalid = true
	}
	return ir.NoBlock
}

func (m *machine) width(t ir.Type) int {
	if t.IsAggregate() {
		return 8 * int(m.layout.StoreSize(t))
	}
	return m.layout.Bits(t)
}

func (m *machine) start(t ir.Type, member int) uint { return uint(8 * m.layout.Offset(t, member)) }

func (m *machine) value(v ir.Value) *big.Int {
	switch m.f.Op(v) {
	case ir.OpConst:
		return m.f.Big(v)
	case ir.OpZero, ir.OpUndef:
		return new(big.Int)
	case ir.OpAggregate:
		return m.join(v)
	}
	return m.values[v]
}

// defined returns the value of v, which must not be poison.
func (m *machine) defined(v ir.Value) *big.Int {
	if n := m.value(v); n != nil {
		return n
	}
	m.invalid = true
	return new(big.Int)
}

func (m *machine) join(v ir.Value) *big.Int {
	n := new(big.Int)
	for i, member := range m.f.Args(v) {
		n.Or(n, new(big.Int).Lsh(m.defined(member), m.start(m.f.Type(v), i)))
	}
	return n
}

func (m *machine) member(x ir.Value, i int) *big.Int {
	t := m.f.Type(x)
	return wrap(new(big.Int).Rsh(m.defined(x), m.start(t, i)), m.width(t.Member(i)))
}

func (m *machine) read(address, size uint64) *big.Int {
	n := new(big.Int)
	for i := size; i > 0; i-- {
		n.Or(n.Lsh(n, 8), big.NewInt(int64(m.memory[address+i-1])))
	}
	return n
}

func (m *machine) write(address, size uint64, n *big.Int) {
	for i := range size {
		m.memory[address+i] = byte(wrap(new(big.Int).Rsh(n, uint(8*i)), 8).Uint64())
	}
}

func (m *machine) execute(v ir.Value) *big.Int {
	f, args, t := m.f, m.f.Args(v), m.f.Type(v)
	word := func(i int) uint64 { return m.defined(args[i]).Uint64() }
	switch op := f.Op(v); op {
	case ir.OpSelect:
		if cond := m.value(args[0]); cond != nil {
			return m.value(args[2-cond.Bit(0)])
		}
	case ir.OpBuild:
		return m.join(v)
	case ir.OpExtractValue:
		return m.member(args[0], f.Index(v))
	case ir.OpExtractElement:
		return m.member(args[0], int(word(1)))
	case ir.OpInsertValue, ir.OpInsertElement:
		i := f.Index(v)
		if op == ir.OpInsertElement {
			i = int(word(2))
		}
		change := new(big.Int).Xor(m.member(args[0], i), m.defined(args[1]))
		return change.Xor(change.Lsh(change, m.start(t, i)), m.defined(args[0]))
	case ir.OpShuffle:
		n, lanes := new(big.Int), f.Type(args[0]).Len()
		for i := range t.Len() {
			lane := int(m.member(args[2], i).Int64())
			n.Or(n, new(big.Int).Lsh(m.member(args[lane/lanes], lane%lanes), m.start(t, i)))
		}
		return n
	case ir.OpAlloca:
		return big.NewInt(int64(v) << 32)
	case ir.OpLoad:
		return m.read(word(0), m.layout.StoreSize(t))
	case ir.OpStore:
		m.write(word(0), m.layout.StoreSize(f.Type(args[1])), m.defined(args[1]))
	case ir.OpMemCpy, ir.OpMemMove:
		m.write(word(0), word(2), m.read(word(1), word(2)))
	case ir.OpMemSet:
		for i := range word(2) {
			m.memory[word(0)+i] = byte(word(1))
		}
	case ir.OpIntrinsic:
		fmt.Fprintf(&m.trace, "%x ", m.defined(args[0]))
	default:
		return m.compute(v)
	}
	return nil
}

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// wrap returns n, which the caller must not change, modulo 2^width.
func wrap(n *big.Int, width int) *big.Int {
	if n.Sign() >= 0 && n.BitLen() <= width {
		return n
	}
	return new(big.Int).Mod(n, power(width))
}

func signed(n *big.Int, width int) *big.Int {
	if n = wrap(n, width); n.Bit(width-1) == 1 {
		return new(big.Int).Sub(n, power(width))
	}
	return n
}

func truth(b bool) *big.Int {
	if b {
		return big.NewInt(1)
	}
	return new(big.Int)
}

// compute does the arithmetic of v on both readings of its operands, so that it can tell when a flag is broken.
func (m *machine) compute(v ir.Value) *big.Int {
	f := m.f
	op, flags, from, to := f.Op(v), f.Flags(v), m.width(f.Type(f.Arg(v, 0))), m.width(f.Type(v))
	if op >= ir.OpUDiv && op <= ir.OpSRem && m.defined(f.Arg(v, 1)).Sign() == 0 {
		m.invalid = true
		return nil
	}
	if f.Type(v) == ir.I1 && (op == ir.OpAnd || op == ir.OpOr) { // as on a GPU, one operand can decide in spite of poison
		for _, arg := range f.Args(v) {
			if n := m.value(arg); n != nil && n.Cmp(truth(op == ir.OpOr)) == 0 {
				return n
			}
		}
	}
	var u, s [3]*big.Int
	for i, arg := range f.Args(v) {
		if u[i] = m.value(arg); u[i] == nil {
			return nil
		}
		s[i] = signed(u[i], from)
	}
	broken := flags.Has(ir.NonNeg) && s[0].Sign() < 0 || flags.Has(ir.Disjoint) && new(big.Int).And(u[0], u[1]).Sign() != 0
	switch op {
	case ir.OpICmp:
		if f.Pred(v).IsSigned() {
			u = s
		}
		order := [...]string{"lt le ne", "le eq ge", "gt ge ne"}[u[0].Cmp(u[1])+1]
		name := f.Pred(v).String()
		return truth(strings.Contains(order, name[len(name)-2:]))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if s[1] = u[1]; u[1].Cmp(big.NewInt(int64(from))) >= 0 {
			return nil
		}
		broken = flags.Has(ir.Exact) && wrap(u[0], int(u[1].Int64())).Sign() != 0
	case ir.OpUDiv:
		broken = flags.Has(ir.Exact) && new(big.Int).Rem(u[0], u[1]).Sign() != 0
	case ir.OpSDiv, ir.OpSRem:
		m.invalid = m.invalid || new(big.Int).Quo(s[0], s[1]).Cmp(power(from-1)) == 0
		broken = flags.Has(ir.Exact) && new(big.Int).Rem(s[0], s[1]).Sign() != 0
	}
	unsigned, exact := arithmetic(op, from, u), arithmetic(op, from, s)
	if broken || flags.Has(ir.NUW) && wrap(unsigned, to).Cmp(unsigned) != 0 || flags.Has(ir.NSW) && signed(exact, to).Cmp(exact) != 0 {
		return nil
	}
	switch op {
	case ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpSExt, ir.OpAbs, ir.OpSMin, ir.OpSMax, ir.OpSMulHi:
		return exact
	}
	return unsigned
}

var binaryOps = map[ir.Op]func(z, x, y *big.Int) *big.Int{
	ir.OpAdd: (*big.Int).Add, ir.OpPtrAdd: (*big.Int).Add, ir.OpSub: (*big.Int).Sub, ir.OpMul: (*big.Int).Mul,
	ir.OpUDiv: (*big.Int).Quo, ir.OpSDiv: (*big.Int).Quo, ir.OpURem: (*big.Int).Rem, ir.OpSRem: (*big.Int).Rem,
	ir.OpAnd: (*big.Int).And, ir.OpOr: (*big.Int).Or, ir.OpXor: (*big.Int).Xor,
}

func arithmetic(op ir.Op, width int, args [3]*big.Int) *big.Int {
	z, x, y := new(big.Int), args[0], args[1]
	switch op {
	case ir.OpShl:
		return z.Lsh(x, uint(y.Uint64()))
	case ir.OpLShr, ir.OpAShr:
		return z.Rsh(x, uint(y.Uint64()))
	case ir.OpSMulHi, ir.OpUMulHi:
		return z.Rsh(z.Mul(x, y), uint(width))
	case ir.OpSMin, ir.OpUMin:
		return args[max(x.Cmp(y), 0)]
	case ir.OpSMax, ir.OpUMax:
		return args[max(y.Cmp(x), 0)]
	case ir.OpAbs:
		return z.Abs(x)
	case ir.OpFShl, ir.OpFShr:
		n := uint(new(big.Int).Mod(args[2], big.NewInt(int64(width))).Uint64())
		if z.Or(z.Lsh(x, uint(width)), y); op == ir.OpFShl {
			return z.Rsh(z.Lsh(z, n), uint(width))
		}
		return z.Rsh(z, n)
	case ir.OpBSwap:
		for i := 0; i < width; i += 8 {
			z.Or(z.Lsh(z, 8), wrap(new(big.Int).Rsh(x, uint(i)), 8))
		}
		return z
	}
	if op.IsConversion() {
		return x
	}
	return binaryOps[op](z, x, y)
}
