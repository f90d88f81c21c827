package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/gpu"
)

// An element is a type of number. Its values are handled as their bits.
type element struct {
	class byte // 'i', 'u' or 'f'
	bits  int
}

var elements = []element{
	{'i', 8}, {'i', 16}, {'i', 32}, {'i', 64},
	{'u', 8}, {'u', 16}, {'u', 32}, {'u', 64},
	{'f', 32}, {'f', 64},
}

func parseElement(name string) (element, error) {
	i := slices.IndexFunc(elements, func(e element) bool { return e.String() == name })
	if i < 0 {
		return element{}, fmt.Errorf("the types are %v", elements)
	}
	return elements[i], nil
}

func (e element) String() string { return fmt.Sprintf("%c%d", e.class, e.bits) }

func (e element) size() int { return e.bits / 8 }

func (e element) parse(text string) (bits uint64, err error) {
	switch e.class {
	case 'f':
		var f float64
		f, err = strconv.ParseFloat(text, e.bits)
		bits = e.fromFloat(f)
	case 'i':
		var i int64
		i, err = strconv.ParseInt(text, 0, e.bits)
		bits = uint64(i)
	default:
		bits, err = strconv.ParseUint(text, 0, e.bits)
	}
	if err != nil {
		return 0, fmt.Errorf("%q is not a number of type %v", text, e)
	}
	return bits, nil
}

func (e element) fromFloat(f float64) uint64 {
	if e.bits == 32 {
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

func (e element) fromIndex(i int) uint64 {
	if e.class == 'f' {
		return e.fromFloat(float64(i))
	}
	return uint64(i)
}

// random returns any integer, or a float from 0 to 1.
func (e element) random(source *rand.Rand) uint64 {
	if e.class == 'f' {
		return e.fromFloat(source.Float64())
	}
	return source.Uint64()
}

// append adds a value to data, as the GPU stores it.
func (e element) append(data []byte, bits uint64) []byte {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	return append(data, word[:e.size()]...)
}

// argument returns a value as a Go number of the same class, which lets the launch check it against the parameter.
func (e element) argument(bits uint64) gpu.Arg {
	switch {
	case e == element{'f', 32}:
		return gpu.Value(math.Float32frombits(uint32(bits)))
	case e == element{'f', 64}:
		return gpu.Value(math.Float64frombits(bits))
	case e.bits == 8:
		return gpu.Value(int8(bits))
	case e.bits == 16:
		return gpu.Value(int16(bits))
	case e.bits == 32:
		return gpu.Value(int32(bits))
	}
	return gpu.Value(int64(bits))
}

// format spells the value at the start of data.
func (e element) format(data []byte) string {
	var word [8]byte
	copy(word[:e.size()], data)
	switch bits, spare := binary.LittleEndian.Uint64(word[:]), 64-e.bits; {
	case e.class == 'u':
		return fmt.Sprint(bits)
	case e.class == 'i':
		return fmt.Sprint(int64(bits<<spare) >> spare)
	case e.bits == 32:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	default:
		return fmt.Sprint(math.Float64frombits(bits))
	}
}

// show spells a buffer. Of a long one it gives most values in all, from both ends.
func (e element) show(data []byte, most int) string {
	length := len(data) / e.size()
	words := []string{fmt.Sprintf("%v[%d] =", e, length)}
	add := func(from, to int) {
		for i := from; i < to; i++ {
			words = append(words, e.format(data[i*e.size():]))
		}
	}
	if length <= most {
		add(0, length)
	} else {
		add(0, most-most/2)
		words = append(words, "...")
		add(length-most/2, length)
	}
	return strings.Join(words, " ")
}
