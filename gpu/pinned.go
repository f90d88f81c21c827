package gpu

import (
	"errors"
	"unsafe"
)

// Pinned is an array in the host's memory that the GPU reaches directly, or a view of part of one. [Copy] moves it at
// the full speed of the bus, while the host and kernels go on. Under CUDA it can also be an [Arg].
type Pinned[T any] struct {
	memory span
	length int
}

// NewPinned allocates length zeros in pinned memory. That is slow, so keep it for many copies.
func NewPinned[T any](d *Device, length int) (*Pinned[T], error) {
	size, err := allocationSize[T](length)
	if err != nil {
		return nil, err
	}
	var host unsafe.Pointer
	r, err := d.acquire("pinned memory", func() (memory handle, err error) {
		if memory, host, err = d.backend.allocPinned(size); err == nil {
			clear(unsafe.Slice((*byte)(host), size))
		}
		return memory, err
	}, func(memory handle) error { return d.backend.freePinned(memory, host) })
	if err != nil {
		return nil, err
	}
	p := &Pinned[T]{whole[T](r, length), length}
	p.memory.host = host
	return p, nil
}

// Data returns the elements, or nil once the memory is freed or its device closed. They are not Go's memory, so the
// slice must not be used after that.
func (p *Pinned[T]) Data() []T {
	if p.memory.owner == nil || p.memory.owner.closed.Load() {
		return nil
	}
	return unsafe.Slice((*T)(p.memory.onHost()), p.length)
}

// Slice returns a view of the elements that p.Data()[from:to] are. It lasts as long as p's memory.
func (p *Pinned[T]) Slice(from, to int) (*Pinned[T], error) {
	memory, err := slice[T](p.memory, p.length, from, to)
	if err != nil {
		return nil, err
	}
	return &Pinned[T]{memory, to - from}, nil
}

// Free releases the memory, or gives [ErrBusy] while queued work uses it. Freeing it again, or freeing nil, does
// nothing, and a view cannot be freed.
func (p *Pinned[T]) Free() error {
	if p == nil {
		return nil
	}
	return p.memory.free()
}

func (p *Pinned[T]) argument() argument {
	if p == nil || p.memory.owner == nil {
		return argument{err: errors.New("the pinned memory is nil")}
	}
	return pointerInto(p.memory, "pinned memory")
}

func (*Pinned[T]) holds(T) {}

// onHost returns where s starts, if it is pinned.
func (s span) onHost() unsafe.Pointer {
	if s.size == 0 { // Go allows no pointer past the end
		return s.host
	}
	return unsafe.Add(s.host, s.offset)
}
