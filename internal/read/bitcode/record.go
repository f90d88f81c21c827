package bitcode

import "strings"

// A record is a code with its operands. It is overwritten by the next one that is read.
type record struct {
	code uint64
	operands
	blob    []byte
	storage []uint64
}

// operands are those of a record that have not been taken yet.
type operands []uint64

const errShortRecord fault = "damaged bitcode: a record has too few operands"

func (o *operands) next() uint64 {
	if len(*o) == 0 {
		panic(errShortRecord)
	}
	first := (*o)[0]
	*o = (*o)[1:]
	return first
}

// optional takes an operand that older versions leave out, or that is left out when it is zero.
func (o *operands) optional() uint64 {
	if len(*o) == 0 {
		return 0
	}
	return o.next()
}

// at returns operand i, or 0 if there are too few, and takes nothing.
func (o operands) at(i int) uint64 {
	if i >= len(o) {
		return 0
	}
	return o[i]
}

func (o *operands) take(n uint64) operands {
	if n > uint64(len(*o)) {
		panic(errShortRecord)
	}
	taken := (*o)[:n]
	*o = (*o)[n:]
	return taken
}

// text spells operands that are characters.
func (o operands) text() string {
	var s strings.Builder
	s.Grow(len(o))
	for _, c := range o {
		s.WriteByte(byte(c))
	}
	return s.String()
}

// terminatedText takes characters up to and with a NUL.
func (o *operands) terminatedText() string {
	start := *o
	for o.next() != 0 {
	}
	return start[:len(start)-len(*o)-1].text()
}

// skipRange takes the two bounds of a range of integers.
func (o *operands) skipRange(bits uint64) {
	if bits <= 64 {
		o.take(2)
		return
	}
	words := o.next()
	o.take(words>>32 + words&(1<<32-1))
}

// signed undoes the coding that keeps the sign in the lowest bit.
func signed(n uint64) int64 {
	switch {
	case n&1 == 0:
		return int64(n >> 1)
	case n == 1:
		return -1 << 63
	}
	return -int64(n >> 1)
}

// An arena keeps operands for later, in few allocations.
type arena []uint64

func (a *arena) keep(o operands) operands {
	const smallest, largest = 256, 2048
	if len(o) > cap(*a)-len(*a) {
		*a = make(arena, 0, max(len(o), smallest, min(2*cap(*a), largest)))
	}
	*a = append(*a, o...)
	return operands((*a)[len(*a)-len(o):])
}
