package irsim

import (
	"math"
	"math/big"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// NVPTX64 returns the data layout of that target.
func NVPTX64() *datalayout.Layout {
	layout, err := datalayout.Parse("e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64")
	if err != nil {
		panic(err)
	}
	return layout
}

// Float returns the float of type t that is nearest to x.
func Float(t ir.Type, x float64) Value {
	if math.IsNaN(x) {
		return formats[t].encode(nil)
	}
	return formats[t].encode(big.NewFloat(x))
}

// Classify describes a float of type t. Poison is neither a NaN nor a zero.
func Classify(t ir.Type, v Value) (isNaN, isZero bool) {
	if v.isPoison() {
		return false, false
	}
	x := formats[t].decode(v.Bits)
	return x == nil, x != nil && x.Sign() == 0
}

// Encode returns size bytes that start with v as it lies in memory. An integer is extended to fill them.
func (m *Machine) Encode(t ir.Type, v Value, size int, isSigned bool) []byte {
	if t.IsInt() && isSigned {
		t, v = ir.Int(8*size), number(signed(v.Bits, t.Bits()), 8*size)
	}
	o := &object{data: make([]byte, max(size, int(m.Layout.Size(t))))}
	m.write(o, 0, t, v)
	return o.data[:size]
}

// Decode returns the value that lies in data. A scalar is poison if the mask touches it.
func (m *Machine) Decode(t ir.Type, data, mask []byte) Value {
	return m.read(&object{data: data, poison: mask}, 0, t)
}
