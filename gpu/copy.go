package gpu

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
)

// Copy queues a copy of all of src to the start of dst. They must not overlap. The host must leave pinned memory alone
// until the copy has ended.
func Copy[T any](s *Stream, dst, src Memory[T]) error {
	to, err := spanOf(dst)
	from, srcErr := spanOf(src)
	switch err = cmp.Or(err, srcErr); {
	case err != nil:
		return err
	case from.size > to.size:
		return errDoNotFit(from.size/sizeOf[T](), to.size/sizeOf[T]())
	case to.part(0, from.size).overlaps(from):
		return errors.New("the source and the destination of a copy overlap")
	case to.host != nil && from.host != nil && to.owner.device.cuda == nil:
		return needsCUDA("a copy within pinned memory")
	}
	return s.copy(to.part(0, from.size), from)
}

func errDoNotFit(count, room int) error {
	return fmt.Errorf("%d elements do not fit in a buffer of %d", count, room)
}

func spanOf(memory Arg) (span, error) {
	if memory == nil {
		return span{}, errors.New("the memory is nil")
	}
	a := resolve(memory)
	return a.memory, a.err
}

func (s *Stream) copy(to, from span) error {
	c := newCommand()
	defer c.recycle()
	if c.to, c.from, c.needs = to, from, append(c.needs, to.owner, from.owner); to.size > 0 {
		c.op = opCopy
	}
	return s.submit(c)
}

// Fill queues setting every element of dst to value.
func Fill[T any](s *Stream, dst *Buffer[T], value T) error {
	to, err := spanOf(dst)
	if err != nil {
		return err
	}
	element, word := bytesOf([]T{value}), min(reflect.TypeFor[T]().Align(), 4)
	if to.size == 0 {
		return s.fill(to, nil)
	}
	for period := word; period > 0; period /= 2 {
		if bytes.Equal(element[period:], element[:len(element)-period]) {
			return s.fill(to, element[:period])
		}
	}
	// Drivers repeat at most a word. So set the first element word by word, and double what is set until it is all.
	for at := 0; at < len(element) && err == nil; at += word {
		err = s.fill(to.part(at, word), element[at:at+word])
	}
	for set := len(element); set < to.size && err == nil; set *= 2 {
		size := min(set, to.size-set)
		err = s.copy(to.part(set, size), to.part(0, size))
	}
	return err
}

func (s *Stream) fill(to span, pattern []byte) error {
	var word [4]byte
	c := newCommand()
	defer c.recycle()
	c.period = copy(word[:], pattern)
	if c.to, c.pattern, c.needs = to, binary.LittleEndian.Uint32(word[:]), append(c.needs, to.owner); to.size > 0 {
		c.op = opFill
	}
	return s.submit(c)
}
