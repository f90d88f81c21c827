package build

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// An Aggregate collects the members of a constant vector, array or struct. In an initialiser, an array of plain
// numbers becomes an OpBytes without ever making them values.
type Aggregate struct {
	// Stack holds the members at its end. Nested constants can go on with the same stack.
	Stack []ir.Value

	f     *ir.Body
	t     ir.Type
	base  int
	count int
	size  int // of an element in the image, or 0 if the members are on the stack
	image []byte
}

// NewAggregate starts a constant of type t.
func NewAggregate(f *ir.Body, t ir.Type, stack []ir.Value) Aggregate {
	a := Aggregate{Stack: stack, f: f, t: t, base: len(stack)}
	if t.Kind() == ir.ArrayKind && f.Owner().Kind() != ir.Function {
		switch bits := t.Elem().Bits(); bits {
		case 8, 16, 32, 64:
			a.size = bits / 8
		}
	}
	return a
}

// AddBits adds an integer or a float of at most 64 bits.
func (a *Aggregate) AddBits(bits uint64) {
	if a.size == 0 {
		a.Stack = append(a.Stack, a.f.Const(a.t.Member(a.count), bits))
	} else {
		a.image = binary.LittleEndian.AppendUint64(a.image, bits)[:len(a.image)+a.size]
	}
	a.count++
}

// Add adds any member, which must have the right type.
func (a *Aggregate) Add(member ir.Value) {
	if a.size != 0 {
		if bits, ok := a.f.Uint(member); ok {
			a.AddBits(bits)
			return
		}
		a.unpack()
	}
	a.Stack = append(a.Stack, member)
	a.count++
}

func (a *Aggregate) unpack() {
	for element := range slices.Chunk(a.image, a.size) {
		var word [8]byte
		copy(word[:], element)
		a.Stack = append(a.Stack, a.f.Const(a.t.Elem(), binary.LittleEndian.Uint64(word[:])))
	}
	a.size, a.image = 0, nil
}

// Finish returns the constant, and takes its members off the stack.
func (a *Aggregate) Finish() (ir.Value, error) {
	members := a.Stack[a.base:]
	a.Stack = a.Stack[:a.base]
	switch {
	case a.count != a.t.Len():
		return ir.None, fmt.Errorf("%s needs %d members, not %d", a.t, a.t.Len(), a.count)
	case a.size != 0:
		return packed(a.f, a.t, string(a.image)), nil
	}
	return a.f.Aggregate(a.t, members...), nil
}

func packed(f *ir.Body, t ir.Type, image string) ir.Value {
	if strings.TrimLeft(image, "\x00") == "" {
		return f.Zero(t)
	}
	return f.Bytes(t, image)
}

// String returns an array of i8.
func String(owner *ir.TypeOwner, f *ir.Body, bytes string) ir.Value {
	t := owner.Array(uint64(len(bytes)), ir.I8)
	if f.Owner().Kind() != ir.Function {
		return packed(f, t, bytes)
	}
	members := make([]ir.Value, len(bytes))
	for i := range members {
		members[i] = f.Const(ir.I8, uint64(bytes[i]))
	}
	return f.Aggregate(t, members...)
}
