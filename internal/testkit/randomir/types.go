package randomir

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strings"
)

type class int

const (
	integers class = iota
	floats
	pointers
	aggregates
)

type space int

const (
	generic  space = 0
	global   space = 1
	shared   space = 3
	constant space = 4
)

// A typ is a type of the IR. That of a pointer also says what may be done through it.
type typ struct {
	class  class
	scalar string // the spelling of a lane, or of the whole if it is no vector
	bits   int    // of a lane
	lanes  int    // 0 for no vector

	fields []typ

	space    space
	size     int // the bytes behind a pointer, which is aligned to 16
	readOnly bool
}

var (
	i1, i8, i16, i32, i64 = integer(1), integer(8), integer(16), integer(32), integer(64)

	half, bfloat = typ{class: floats, scalar: "half", bits: 16}, typ{class: floats, scalar: "bfloat", bits: 16}
	f32, f64     = typ{class: floats, scalar: "float", bits: 32}, typ{class: floats, scalar: "double", bits: 64}
)

func integer(bits int) typ { return typ{scalar: fmt.Sprint("i", bits), bits: bits} }

func pointer(s space, size int) typ {
	t := typ{class: pointers, scalar: "ptr", space: s, size: size}
	if s != generic {
		t.scalar = fmt.Sprintf("ptr addrspace(%d)", s)
	}
	return t
}

func (t typ) String() string {
	if t.lanes == 0 {
		return t.scalar
	}
	return fmt.Sprintf("<%d x %s>", t.lanes, t.scalar)
}

func (t typ) equals(u typ) bool {
	return t.scalar == u.scalar && t.lanes == u.lanes && t.size == u.size && t.readOnly == u.readOnly
}

func (t typ) times(lanes int) typ {
	t.lanes = lanes
	return t
}

func (t typ) lane() typ      { return t.times(0) }
func (t typ) width() int     { return t.bits * max(t.lanes, 1) }
func (t typ) isNumber() bool { return t.class <= floats }

// room returns a number of bytes that holds t under any data layout.
func (t typ) room() int {
	size := (t.width() + 7) / 8
	for _, field := range t.fields {
		size += 2 * field.room()
	}
	return 1 << bits.Len(uint(size-1))
}

func (g *generator) integerType() typ {
	return integer(oneOf(g, 1, 8, 8, 16, 16, 32, 32, 64, 64, 128, 2+g.IntN(30), 2+g.IntN(62), 33+g.IntN(31), 65+g.IntN(140)))
}

func (g *generator) floatType() typ { return oneOf(g, half, bfloat, f32, f32, f64) }

func (g *generator) scalarType() typ {
	return oneOf(g, g.integerType(), g.integerType(), g.floatType())
}

func (g *generator) numberType() typ {
	if g.IntN(5) < 3 {
		return g.scalarType()
	}
	lane := oneOf(g, i1, i8, i8, i16, i16, i32, i64, integer(2+g.IntN(40)), g.floatType(), g.floatType(), g.floatType())
	return lane.times(oneOf(g, 2, 2, 3, 4, 4, 1+g.IntN(5), 1+g.IntN(min(9, 320/lane.bits))))
}

// plainType returns a type in whose memory every bit counts.
func (g *generator) plainType() typ {
	lane := oneOf(g, i8, i16, i32, i32, i64, f32, g.floatType())
	return oneOf(g, lane, lane, lane, lane, lane, lane.times(2), lane.times(2+g.IntN(3)), integer(8+8*g.IntN(16)))
}

func (g *generator) aggregateType(depth int) typ {
	t, isArray := typ{class: aggregates}, g.oneIn(4)
	var names []string
	for i := range 1 + g.IntN(3) {
		field := oneOf(g, g.scalarType(), g.numberType(), i8)
		if isArray && i > 0 {
			field = t.fields[0]
		} else if depth > 0 && g.oneIn(4) {
			field = g.aggregateType(depth - 1)
		}
		t.fields, names = append(t.fields, field), append(names, field.String())
	}
	t.scalar = fmt.Sprintf(oneOf(g, "{ %s }", "{ %s }", "<{ %s }>"), strings.Join(names, ", "))
	if isArray {
		t.scalar = fmt.Sprintf("[%d x %s]", len(names), names[0])
	}
	return t
}

func (g *generator) anyType() typ { return oneOf(g, g.palette...) }

// typeOf returns a type of the class, from the palette if it has one.
func (g *generator) typeOf(c class) typ {
	for tries := 0; ; tries++ {
		t := g.anyType()
		if tries > 6 {
			t = g.numberType()
		}
		if t.class == c {
			return t
		}
	}
}

// constant returns a constant that is often at some edge.
func (g *generator) constant(t typ) value {
	var members []string
	switch {
	case t.class == aggregates:
		for _, field := range t.fields {
			members = append(members, g.constant(field).String())
		}
		brackets := map[byte]string{'{': "{ %s }", '<': "<{ %s }>", '[': "[%s]"}[t.scalar[0]]
		return value{fmt.Sprintf(brackets, strings.Join(members, ", ")), t}
	case t.lanes > 0 && g.oneIn(3):
		return value{fmt.Sprintf("splat (%v)", g.constant(t.lane())), t}
	case t.lanes > 0:
		for range t.lanes {
			members = append(members, g.constant(t.lane()).String())
		}
		return value{"<" + strings.Join(members, ", ") + ">", t}
	case t.class == floats:
		return value{g.floatConstant(t), t}
	}
	power, random := new(big.Int).Lsh(big.NewInt(1), uint(oneOf(g, t.bits-1, g.IntN(t.bits)))), new(big.Int)
	for range t.bits/64 + 1 {
		random.Lsh(random, 64).Add(random, new(big.Int).SetUint64(g.Uint64()))
	}
	n := oneOf(g, big.NewInt(g.Int64N(5)-2), big.NewInt(g.Int64N(300)), power, new(big.Int).Sub(power, big.NewInt(1)), random, random)
	return value{n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(t.bits))).String(), t}
}

func (g *generator) floatConstant(t typ) string {
	x := oneOf(g, 0, math.Copysign(0, -1), 1, -1, 2, 0.5, math.Inf(1), 0x1p-130, g.NormFloat64(), g.NormFloat64(), 1000*g.NormFloat64())
	switch t.scalar {
	case "half":
		return fmt.Sprintf("0xH%04X", oneOf(g, 0, 0x8000, 0x3C00, 0xBC00, 0x7C00, g.IntN(0x7C00), 0x8000+g.IntN(0x7C00)))
	case "bfloat":
		return fmt.Sprintf("0xR%04X", math.Float32bits(float32(x))>>16)
	case "float":
		x = float64(float32(x))
	}
	return fmt.Sprintf("0x%016X", math.Float64bits(x))
}

// splat returns the constant of type t that has the given text in every lane.
func splat[T int | int64 | string](t typ, lane T) value {
	if t.lanes > 0 {
		return value{fmt.Sprintf("splat (%s %v)", t.scalar, lane), t}
	}
	return value{fmt.Sprint(lane), t}
}
