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

	memory span // zero unless NewManaged made this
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
	m := new(Managed[T])
	r, err := d.acquire("managed memory", func() (handle, error) {
		address, err := d.allocManaged(size)
		if err == nil {
			m.Data = unsafe.Slice((*T)(address), length)
			clear(m.Data)
		}
		return handle(address), err
	}, func(memory handle) error {
		m.Data = nil
		d.managed.Add(-int64(size))
		return d.backend.free(memory)
	})
	if err != nil {
		return nil, err
	}
	m.memory = whole[T](r, length)
	return m, nil
}

func (d *Device) allocManaged(size int) (unsafe.Pointer, error) {
	if d.cuda == nil {
		return nil, needsCUDA("managed memory")
	}
	d.serial.Lock()
	defer d.serial.Unlock()
	free, err := d.cuda.freeMemory()
	if err != nil {
		return nil, err
	}
	// The driver counts managed pages only while they are on the GPU.
	if free = min(free, d.info.Memory-d.managed.Load()); int64(size) > free {
		return nil, fmt.Errorf("%w: %d bytes of managed memory are asked for, and %d are free", ErrOutOfMemory, size, free)
	}
	address, err := d.cuda.allocManaged(size)
	if err == nil {
		d.managed.Add(int64(size))
	}
	return address, err
}

// Free releases what NewManaged allocated, or gives [ErrBusy] while queued work uses it. Freeing it again does nothing.
// Any other memory in Data is left to its owner, and never reaches the driver.
func (m *Managed[T]) Free() error {
	if m == nil {
		return nil
	}
	return m.memory.free()
}

func (m *Managed[T]) argument() argument {
	if m == nil || m.memory.owner == nil {
		return argument{err: errors.New("the memory is not managed, so the GPU cannot reach it")}
	}
	return pointerInto(m.memory, "managed memory")
}

func (*Managed[T]) holds(T) {}
