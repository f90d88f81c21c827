package gpu

import (
	"errors"
	"fmt"
	"unsafe"
)

// Managed is an array that the host and the device both address; the driver moves its pages to whichever uses them.
// As an [Arg] it is a pointer to the first element that was allocated.
type Managed[T any] struct {
	// Data is the host's view. It becomes nil when the memory is freed or its device closed, and copies of it must not
	// be used after that. On Windows it must not be used while any kernel runs.
	Data []T

	memory *resource // nil unless NewManaged made this
}

// NewManaged allocates length zeros in managed memory, which needs CUDA. A length of 0 succeeds, and takes one byte.
//
// The driver would grant more than the GPU has, and a kernel that then used it could stall the whole GPU. So a request
// beyond the free memory gets [ErrOutOfMemory] without reaching the driver.
func NewManaged[T any](d *Device, length int) (*Managed[T], error) {
	size, err := allocationSize[T](length)
	if err != nil {
		return nil, err
	}
	m := &Managed[T]{memory: &resource{what: "managed memory"}}
	m.memory.release = func(ctx context) error {
		m.Data = nil
		d.managed -= int64(size)
		return ctx.free(m.memory.handle)
	}
	err = d.acquire(m.memory, func(ctx context) error {
		address, err := d.allocManaged(ctx, size)
		if err == nil {
			m.memory.handle, m.Data = handle(address), unsafe.Slice((*T)(address), length)
			clear(m.Data)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (d *Device) allocManaged(ctx context, size int) (unsafe.Pointer, error) {
	manager, ok := ctx.(managingContext)
	if !ok {
		return nil, fmt.Errorf("managed memory needs CUDA: %w", errors.ErrUnsupported)
	}
	free, err := manager.freeMemory()
	if err != nil {
		return nil, err
	}
	// The driver counts managed pages only while they are on the GPU.
	if free = min(free, d.info.Memory-d.managed); int64(size) > free {
		return nil, fmt.Errorf("%w: %d bytes of managed memory are asked for, and %d are free", ErrOutOfMemory, size, free)
	}
	address, err := manager.allocManaged(size)
	if err == nil {
		d.managed += int64(size)
	}
	return address, err
}

// Free releases what NewManaged allocated. Freeing it again does nothing. Any other memory in Data is left to its
// owner, and never reaches the driver.
func (m *Managed[T]) Free() error {
	if m == nil || m.memory == nil {
		return nil
	}
	return m.memory.drop()
}

func (m *Managed[T]) argumentFor(d *Device) (argument, error) {
	if m == nil || m.memory == nil {
		return argument{}, errors.New("the memory is not managed, so the GPU cannot reach it")
	}
	return pointerTo(m.memory.handle, "managed memory"), d.owns(m.memory)
}
