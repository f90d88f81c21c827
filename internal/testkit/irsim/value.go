package irsim

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/ir"
)

var zero, one = big.NewInt(0), big.NewInt(1)

// newInt returns a zero with room for two words, which saves most numbers a second allocation.
func newInt() *big.Int {
	n := new(struct {
		big.Int
		room [2]big.Word
	})
	return n.SetBits(n.room[:0])
}

func power(n int) *big.Int { return new(big.Int).Lsh(one, uint(n)) }

// wrap returns n modulo 2^width.
func wrap(n *big.Int, width int) *big.Int {
	switch {
	case n.Sign() >= 0 && n.BitLen() <= width:
		return n
	case width <= bits.UintSize:
		low := uint(n.Bits()[0])
		if n.Sign() < 0 {
			low = -low
		}
		return newInt().SetUint64(uint64(low) & (1<<width - 1))
	}
	mask := power(width)
	return mask.And(n, mask.Sub(mask, one))
}

// signed returns the signed reading of bits.
func signed(bits *big.Int, width int) *big.Int {
	if bits.Bit(width-1) == 0 {
		return bits
	}
	modulus := newInt().Lsh(one, uint(width))
	return modulus.Sub(bits, modulus)
}

func number(n *big.Int, width int) Value { return Value{Bits: wrap(n, width)} }

func truth(b bool) Value {
	if b {
		return Value{Bits: one}
	}
	return Value{Bits: zero}
}

func (v Value) isPoison() bool { return v.Bits == nil }

func (v Value) defined(what string) *big.Int {
	if v.isPoison() {
		undefined("%s is poison", what)
	}
	return v.Bits
}

func (v Value) index(length int) (_ int, ok bool) {
	if v.isPoison() || !v.Bits.IsInt64() || v.Bits.Int64() >= int64(length) {
		return 0, false
	}
	return int(v.Bits.Int64()), true
}

func (v Value) with(i int, member Value) Value {
	v.Members = slices.Clone(v.Members)
	v.Members[i] = member
	return v
}

func hasMembers(t ir.Type) bool { return t.IsVector() || t.IsAggregate() }

func generate(t ir.Type, member func(i int) Value) Value {
	members := make([]Value, t.Len())
	for i := range members {
		members[i] = member(i)
	}
	return Value{Members: members}
}

func poison(t ir.Type) Value {
	if !hasMembers(t) {
		return Value{}
	}
	return generate(t, func(i int) Value { return poison(t.Member(i)) })
}

// lanewise applies a scalar operation to each lane. A scalar among the arguments serves all lanes.
func lanewise(t ir.Type, args []Value, scalar func([]Value) Value) Value {
	if !t.IsVector() {
		return scalar(args)
	}
	return generate(t, func(i int) Value {
		lanes := slices.Clone(args)
		for k, arg := range args {
			if arg.Members != nil {
				lanes[k] = arg.Members[i]
			}
		}
		return scalar(lanes)
	})
}

func choose(t ir.Type, condition, x, y Value) Value {
	switch {
	case condition.Members != nil:
		return generate(t, func(i int) Value { return choose(t.Elem(), condition.Members[i], x.Members[i], y.Members[i]) })
	case condition.isPoison():
		return poison(t)
	case condition.Bits.Sign() != 0:
		return x
	}
	return y
}

// within makes the lanes poison that lie outside a range.
func within(r irmeta.Range, t ir.Type, v Value) Value {
	if !r.IsKnown() {
		return v
	}
	mask := uint64(1)<<t.Scalar().Bits() - 1
	return lanewise(t, []Value{v}, func(x []Value) Value {
		if x[0].isPoison() || (x[0].Bits.Uint64()-r.Low)&mask >= (r.High-r.Low)&mask {
			return Value{}
		}
		return x[0]
	})
}

// filled returns the value whose scalars are made of one byte.
func (m *Machine) filled(t ir.Type, b byte) Value {
	if hasMembers(t) {
		return generate(t, func(i int) Value { return m.filled(t.Member(i), b) })
	}
	width := m.Layout.Bits(t)
	return number(new(big.Int).SetBytes(slices.Repeat([]byte{b}, (width+7)/8)), width)
}

func (m *Machine) undef(t ir.Type) Value {
	if m.UndefIsPoison {
		return poison(t)
	}
	return m.filled(t, m.Junk)
}

func (m *Machine) freeze(t ir.Type, v Value) Value {
	switch {
	case hasMembers(t):
		return generate(t, func(i int) Value { return m.freeze(t.Member(i), v.Members[i]) })
	case v.isPoison():
		return m.filled(t, m.Junk)
	}
	return v
}

// flatten returns the bits of a scalar or a vector, and a mask of those that are poison.
func (m *Machine) flatten(t ir.Type, v Value) (bits, poisoned *big.Int) {
	lanes, width := v.Members, m.Layout.Bits(t.Scalar())
	if !t.IsVector() {
		if !v.isPoison() {
			return v.Bits, zero
		}
		lanes = []Value{v}
	}
	bits, poisoned = new(big.Int), new(big.Int)
	for _, lane := range slices.Backward(lanes) {
		bits.Lsh(bits, uint(width))
		if poisoned.Lsh(poisoned, uint(width)); lane.isPoison() {
			poisoned.Or(poisoned, wrap(big.NewInt(-1), width))
		} else {
			bits.Or(bits, lane.Bits)
		}
	}
	return bits, poisoned
}

// unflatten is the inverse of flatten. One poison bit spoils its lane.
func (m *Machine) unflatten(t ir.Type, bits, poisoned *big.Int) Value {
	width := m.Layout.Bits(t.Scalar())
	if !t.IsVector() && poisoned.Sign() == 0 {
		return number(bits, width)
	}
	lane := func(i int) Value {
		if poisoned.Sign() != 0 && wrap(new(big.Int).Rsh(poisoned, uint(i*width)), width).Sign() != 0 {
			return Value{}
		}
		return number(new(big.Int).Rsh(bits, uint(i*width)), width)
	}
	if t.IsVector() {
		return generate(t, lane)
	}
	return lane(0)
}

func (m *Machine) bitcast(v Value, from, to ir.Type) Value {
	bits, poisoned := m.flatten(from, v)
	return m.unflatten(to, bits, poisoned)
}
