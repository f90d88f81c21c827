package gpu

import (
	"errors"
	"fmt"
	"math"
	"reflect"
)

// A Buffer is an array in the GPU's memory. T is a number, or an array or struct of numbers.
// As an [Arg] it is a pointer to its first element.
type Buffer[T any] struct {
	resource
	length int
}

// NewBuffer allocates length zeros.
func NewBuffer[T any](d *Device, length int) (*Buffer[T], error) {
	size, err := allocationSize[T](length)
	if err != nil {
		return nil, err
	}
	b := &Buffer[T]{length: length}
	b.resource = resource{what: "buffer", release: func(ctx context) error { return ctx.free(b.handle) }}
	err = d.acquire(&b.resource, func(ctx context) (err error) {
		b.handle, err = ctx.alloc(size)
		return err
	})
	if err != nil {
		return nil, err
	}
	return b, nil
}

// Upload allocates a buffer that holds a copy of data.
func Upload[T any](d *Device, data []T) (*Buffer[T], error) {
	b, err := NewBuffer[T](d, len(data))
	if err != nil {
		return nil, err
	}
	if err := b.Write(data); err != nil {
		return nil, errors.Join(err, b.Free())
	}
	return b, nil
}

// allocationSize returns the bytes to allocate for length elements: at least 1, as drivers refuse 0.
func allocationSize[T any](length int) (int, error) {
	t := reflect.TypeFor[T]()
	size := int(t.Size())
	if length < 0 {
		return 0, fmt.Errorf("a length cannot be %d", length)
	}
	if length > math.MaxInt/max(size, 1) {
		return 0, fmt.Errorf("%w for %d elements of type %v", ErrOutOfMemory, length, t)
	}
	return max(length*size, 1), checkPlain(t)
}

// Len returns the number of elements.
func (b *Buffer[T]) Len() int { return b.length }

// Write copies data to the start of the buffer.
func (b *Buffer[T]) Write(data []T) error {
	if len(data) > b.length {
		return fmt.Errorf("%d elements do not fit in a buffer of %d", len(data), b.length)
	}
	return b.copy(context.write, data)
}

// Read returns a copy of the buffer's elements.
func (b *Buffer[T]) Read() ([]T, error) {
	data := make([]T, b.length)
	if err := b.copy(context.read, data); err != nil {
		return nil, err
	}
	return data, nil
}

func (b *Buffer[T]) copy(direction func(context, handle, []byte) error, data []T) error {
	return b.use(func(ctx context) error {
		if raw := bytesOf(data); len(raw) > 0 {
			return direction(ctx, b.handle, raw)
		}
		return nil
	})
}

// Free releases the buffer. Freeing it again does nothing.
func (b *Buffer[T]) Free() error { return b.drop() }

func (b *Buffer[T]) argumentFor(d *Device) (argument, error) {
	if b == nil {
		return argument{}, errors.New("the buffer is nil")
	}
	return pointerTo(b.handle, "a buffer"), d.owns(&b.resource)
}
