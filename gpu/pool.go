package gpu

import (
	"errors"
	"slices"
)

// A device keeps the last few small allocations that were freed, as spares for the streams that made them. That saves
// two calls to the driver's pool, which take 2 µs. Beside the work on a larger buffer that is little.
const (
	maxSpares    = 16
	maxSpareSize = 8 << 20
)

// Alloc takes a buffer from the device's pool, without waiting for the GPU. Its contents are whatever was there.
// The memory may still serve the work that is queued on s, so any other stream that uses the buffer waits for that.
// Under OpenCL the pool holds only a few small buffers.
func Alloc[T any](s *Stream, length int) (*Buffer[T], error) {
	size, err := allocationSize[T](length)
	if err != nil {
		return nil, err
	}
	r := &resource{what: "buffer", size: size}
	err = s.enqueue(func(here place) error {
		d := s.device
		r.device, r.release, r.birth, r.uses = d, d.free, here, []place{here}
		if d.takeSpare(r) {
			return nil
		}
		err := d.backend.allocQueued(s.queue.handle, size, &r.handle)
		if err == nil {
			d.adopt(r)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Buffer[T]{whole[T](r, length), length}, nil
}

// takeSpare gives r the memory of a spare from the same stream that fits it, if there is one.
func (d *Device) takeSpare(r *resource) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i, spare := range slices.Backward(d.spares) {
		if spare.birth.stream == r.birth.stream && r.size <= spare.size && spare.size <= 2*r.size {
			r.handle, r.size, r.age, d.live[r] = spare.handle, spare.size, spare.age, struct{}{}
			delete(d.live, spare)
			d.spares = slices.Delete(d.spares, i, i+1)
			return true
		}
	}
	return false
}

// keepSpare makes r a spare, unless it is large or another stream uses it. It returns what is left for the driver's
// pool: r, the oldest spare, or nil.
func (d *Device) keepSpare(r *resource) (left *resource) {
	d.mu.Lock()
	defer d.mu.Unlock()
	elsewhere := func(p place) bool { return p.stream != r.birth.stream && !p.done() }
	if r.size > maxSpareSize || slices.ContainsFunc(r.uses, elsewhere) {
		return r
	}
	if len(d.spares) == maxSpares {
		left = d.spares[0]
		d.spares = slices.Delete(d.spares, 0, 1)
	}
	d.spares = append(d.spares, r)
	return left
}

// followAllocation makes s wait for the allocation of r, if r is pooled memory that another stream allocated.
func (s *Stream) followAllocation(r *resource) error {
	if r.birth.stream == nil || r.birth.stream == s || r.birth.done() || r.check(s.device) != nil {
		return nil
	}
	if slices.ContainsFunc(r.pendingUses(), func(p place) bool { return p.stream == s }) {
		return nil
	}
	return r.birth.withEvent(s.After)
}

// recycle frees pooled memory.
func (r *resource) recycle() error {
	if r.shut(nil) != nil {
		return nil // it has been freed
	}
	if left := r.device.keepSpare(r); left != nil {
		return left.giveBack()
	}
	return nil
}

// giveBack returns memory to the driver's pool, behind all the work that uses it.
func (r *resource) giveBack() error {
	// Work on the stream that allocated r may reach it through its address, so all of that counts as a use.
	home := r.birth.stream
	others := slices.DeleteFunc(r.pendingUses(), func(p place) bool { return p.stream == home })
	if len(others) == 0 {
		if err := home.free(r); !errors.Is(err, ErrClosed) {
			return err
		}
	}
	// A stream of the device's own does the waiting, so that none of the user's waits for another.
	// If the device is closing, r stays among what that releases.
	s, err := r.device.freeing()
	for _, use := range append(others, place{home, home.submitted.Load()}) {
		if err == nil {
			err = use.withEvent(s.After)
		}
	}
	if err == nil {
		err = s.free(r)
	}
	return unlessClosed(err)
}

func (s *Stream) free(r *resource) error {
	return s.enqueue(func(place) error {
		s.device.disown(r)
		return s.device.backend.freeQueued(s.queue.handle, r.handle)
	})
}

// Trim gives the pool's unused memory back to the system. Without it, other processes cannot have that memory until the
// device is closed. Memory counts as unused once a wait has covered the stream that freed it.
func (d *Device) Trim() error {
	return d.call(func() error {
		if err := d.dropSpares(); err != nil || d.cuda == nil {
			return err
		}
		s, err := d.freeing()
		if err != nil {
			return err
		}
		s.poll()
		return d.cuda.trim()
	})
}

func (d *Device) dropSpares() (err error) {
	d.mu.Lock()
	spares := d.spares
	d.spares = nil
	d.mu.Unlock()
	for _, spare := range spares {
		err = errors.Join(err, spare.giveBack())
		spare.birth.stream.poll()
	}
	return err
}
