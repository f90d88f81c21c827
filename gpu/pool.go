package gpu

import (
	"errors"
	"slices"
)

// Alloc takes a buffer from the device's pool, without waiting for the GPU. Its contents are whatever was there.
// The memory may still serve the work that is queued on s, so any other stream that uses the buffer waits for that.
// Under OpenCL there is no pool, and Alloc saves only the zeroing.
func Alloc[T any](s *Stream, length int) (*Buffer[T], error) {
	size, err := allocationSize[T](length)
	if err != nil {
		return nil, err
	}
	r := &resource{what: "buffer"}
	err = s.enqueue(func(here place) error {
		d := s.device
		r.device, r.release, r.birth, r.uses = d, d.backend.free, here, []place{here}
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

// recycle gives pooled memory back, behind all the work that uses it.
func (r *resource) recycle() error {
	if r.shut(nil) != nil {
		return nil // it has been freed
	}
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
		if d.cuda == nil {
			return nil
		}
		s, err := d.freeing()
		if err != nil {
			return err
		}
		s.poll()
		return d.cuda.trim()
	})
}
