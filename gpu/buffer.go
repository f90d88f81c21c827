package gpu

import (
	"errors"
	"fmt"
)

// A Buffer is an array in the GPU's memory, or a view of part of one. T is a number, or an array or struct of numbers.
// As an [Arg] it is a pointer to its first element.
type Buffer[T any] struct {
	memory span
	length int
}

var errNilBuffer = errors.New("the buffer is nil")

// NewBuffer allocates length zeros. [Alloc] is much faster.
func NewBuffer[T any](d *Device, length int) (*Buffer[T], error) {
	size, err := allocationSize[T](length)
	if err != nil {
		return nil, err
	}
	r, err := d.acquire("buffer", func() (handle, error) { return d.backend.alloc(size) }, d.free)
	if err != nil {
		return nil, err
	}
	return &Buffer[T]{whole[T](r, length), length}, nil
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

// Len returns the number of elements.
func (b *Buffer[T]) Len() int { return b.length }

// Slice returns a view of the elements that b[from:to] would be. It shares b's memory, and lasts as long as that.
// OpenCL passes a view to a kernel only if its start is aligned as the device asks, usually to 512 bytes.
func (b *Buffer[T]) Slice(from, to int) (*Buffer[T], error) {
	memory, err := slice[T](b.memory, b.length, from, to)
	if err != nil {
		return nil, err
	}
	return &Buffer[T]{memory, to - from}, nil
}

// Address returns where the first element is, which needs CUDA.
func (b *Buffer[T]) Address() (Address, error) {
	r := b.memory.owner
	switch {
	case r == nil:
		return 0, errNilBuffer
	case r.device.cuda == nil:
		return 0, needsCUDA(anAddress)
	}
	if err := r.check(r.device); err != nil {
		return 0, err
	}
	return Address(b.memory.address()), nil
}

// Write copies data to the start of the buffer.
func (b *Buffer[T]) Write(data []T) error {
	if len(data) > b.length {
		return errDoNotFit(len(data), b.length)
	}
	return b.memory.transfer(backend.write, bytesOf(data))
}

// Read returns a copy of the buffer's elements.
func (b *Buffer[T]) Read() ([]T, error) {
	data := make([]T, b.length)
	if err := b.ReadInto(data); err != nil {
		return nil, err
	}
	return data, nil
}

// ReadInto fills data from the start of the buffer.
func (b *Buffer[T]) ReadInto(data []T) error {
	if len(data) > b.length {
		return fmt.Errorf("%d elements cannot be read from a buffer of %d", len(data), b.length)
	}
	return b.memory.transfer(backend.read, bytesOf(data))
}

func (s span) transfer(direction func(backend, span, []byte) error, data []byte) error {
	if s.owner == nil {
		return errNilBuffer
	}
	if err := s.owner.settle(); err != nil {
		return err
	}
	d := s.owner.device
	return d.callSerially(func() error {
		if len(data) == 0 {
			return nil
		}
		return direction(d.backend, s, data)
	}, s.owner)
}

// Free releases the buffer. Freeing it again, or freeing nil, does nothing, and a view cannot be freed.
//
// While queued work uses a buffer from [NewBuffer] or [Upload], Free gives [ErrBusy]. One from [Alloc] can be freed at
// any time, and goes back to the pool when that work has ended.
func (b *Buffer[T]) Free() error {
	if b == nil {
		return nil
	}
	return b.memory.free()
}

func (b *Buffer[T]) argument() argument {
	if b == nil || b.memory.owner == nil {
		return argument{err: errNilBuffer}
	}
	return pointerInto(b.memory, "a buffer")
}

func (*Buffer[T]) holds(T) {}
