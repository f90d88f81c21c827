package test

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/ptxc/ptxc/internal/testkit/irsim"
	"github.com/ptxc/ptxc/ir"
)

// Dice draw the arguments of a function.
type dice struct {
	*rand.Rand
	constants []*big.Int // that the function has, next to which its behaviour is likely to change
	isModest  bool       // integers can serve as indices and counts
}

func newDice(f *ir.Body, random *rand.Rand) *dice {
	d := &dice{Rand: random, constants: []*big.Int{new(big.Int)}}
	for v := range ir.Value(f.NumValues()) {
		if f.Op(v) == ir.OpConst {
			d.constants = append(d.constants, f.Big(v))
		}
	}
	return d
}

func (d *dice) value(t ir.Type) (v irsim.Value) {
	if !t.IsScalar() {
		for i := range t.Len() {
			v.Members = append(v.Members, d.value(t.Member(i)))
		}
		return v
	}
	width, n := t.Bits(), big.NewInt(d.Int64N(3)-1)
	bit := func(i int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(i)) }
	switch choice := d.IntN(6); {
	case t.IsFloat() && choice > 0:
		sizes := []float64{0, 1, math.Inf(1), math.NaN(), d.Float64(), 9 * d.Float64(), float64(d.IntN(9)) / 2}
		n.SetBit(irsim.Float(t, sizes[d.IntN(len(sizes))]).Bits, width-1, d.UintN(2))
	case d.isModest && t.IsInt():
		n.SetInt64(d.Int64N(8))
	case choice <= 1:
		n.Add(n, d.constants[d.IntN(len(d.constants))])
	case choice == 2:
		n.Add(n, bit([]int{width - 1, d.IntN(width)}[d.IntN(2)]))
	case choice == 3:
		n.SetInt64(d.Int64N(33) - 16)
	default:
		for range width/64 + 1 {
			n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(d.Uint64()))
		}
	}
	return irsim.Value{Bits: n.Mod(n, bit(width))}
}

// buffer returns words that are small integers, or else ordinary floats.
func (d *dice) buffer() (data []byte) {
	for len(data) < bufferSize {
		word := d.Uint32N(8)
		if !d.isModest {
			word = math.Float32bits(float32(d.NormFloat64()))
		}
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}
