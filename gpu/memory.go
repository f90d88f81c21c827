package gpu

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"unsafe"
)

// Memory is an array of T that the GPU can copy: a [*Buffer], a [*Pinned] or a [*Managed].
type Memory[T any] interface {
	Arg
	holds(T)
}

// A span is some bytes of an allocation, or of a module's variable.
type span struct {
	owner        *resource
	base         handle
	host         unsafe.Pointer // to the start of the allocation, if that is pinned
	offset, size int
	partial      bool // it may not be the whole allocation, and so cannot be freed
}

// address returns where s starts, under CUDA.
func (s span) address() uintptr { return uintptr(s.base) + uintptr(s.offset) }

func (s span) part(offset, size int) span {
	s.offset, s.size, s.partial = s.offset+offset, size, true
	return s
}

func (s span) overlaps(t span) bool {
	return s.owner == t.owner && s.base == t.base && max(s.offset, t.offset) < min(s.offset+s.size, t.offset+t.size)
}

// free releases the allocation that s is.
func (s span) free() error {
	switch {
	case s.owner == nil:
		return nil
	case s.partial:
		return errors.New("a view cannot be freed: its memory goes with what it is a view of")
	case s.owner.birth.stream != nil:
		return s.owner.recycle()
	}
	return s.owner.drop()
}

// slice returns the elements from up to to of a span that holds length of type T.
func slice[T any](s span, length, from, to int) (span, error) {
	if from < 0 || from > to || to > length {
		return span{}, fmt.Errorf("the range from %d to %d is not within %d elements", from, to, length)
	}
	return s.part(from*sizeOf[T](), (to-from)*sizeOf[T]()), nil
}

func sizeOf[T any]() int { return int(reflect.TypeFor[T]().Size()) }

// allocationSize returns the bytes to allocate for length elements: at least 1, as drivers refuse 0.
func allocationSize[T any](length int) (int, error) {
	t := reflect.TypeFor[T]()
	if length < 0 {
		return 0, fmt.Errorf("a length cannot be %d", length)
	}
	if length > math.MaxInt/max(sizeOf[T](), 1) {
		return 0, fmt.Errorf("%w for %d elements of type %v", ErrOutOfMemory, length, t)
	}
	return max(length*sizeOf[T](), 1), checkPlain(t)
}

// whole returns the span of an allocation that holds length elements.
func whole[T any](r *resource, length int) span {
	return span{owner: r, base: r.handle, size: length * sizeOf[T]()}
}
