package gpu

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// A resource is anything that the driver holds for a device. It is not released during a call that names it, or while
// queued work uses it.
type resource struct {
	device  *Device
	what    string
	handle  handle
	release func(handle) error
	age     uint64
	birth   place // of pooled memory: where it was allocated
	size    int   // and how many bytes the driver gave

	closed atomic.Bool // set under device.mu
	calls  sync.WaitGroup
	uses   []place // the last on each stream, unless that is known to be done; guarded by device.mu
}

// A place is a piece of work in a stream, by its number.
type place struct {
	stream *Stream
	number uint64
}

// done reports whether the work is known to have ended.
func (p place) done() bool { return p.stream.finished.Load() >= p.number }

// check returns an error unless r belongs to d and is still there.
func (r *resource) check(d *Device) error {
	switch {
	case r.device != d:
		return fmt.Errorf("the %s belongs to another device", r.what)
	case r.closed.Load():
		return fmt.Errorf("the %s is %w", r.what, ErrClosed)
	}
	return nil
}

func (r *resource) busy() error { return fmt.Errorf("the %s is %w", r.what, ErrBusy) }

// noteUse records that queued work needs r. The caller holds device.mu.
func (r *resource) noteUse(use place) {
	r.uses = append(slices.DeleteFunc(r.uses, func(p place) bool { return p.stream == use.stream || p.done() }), use)
}

// pendingUses returns the queued work that needs r, and may not have ended.
func (r *resource) pendingUses() []place {
	r.device.mu.Lock()
	defer r.device.mu.Unlock()
	r.uses = slices.DeleteFunc(r.uses, place.done)
	return slices.Clone(r.uses)
}

// settle waits for the queued work that needs r.
func (r *resource) settle() error {
	for _, use := range r.pendingUses() {
		if err := use.withEvent(func(e *Event) error { return e.Wait(context.Background()) }); err != nil {
			return err
		}
	}
	return nil
}

// drop releases r, unless that has been done or queued work needs it.
func (r *resource) drop() error {
	for _, use := range r.pendingUses() {
		use.stream.poll()
	}
	return r.retire(func() bool { return slices.ContainsFunc(r.uses, func(p place) bool { return !p.done() }) })
}

// retire releases r, unless that has been done, or busy is given and reports true. That runs under device.mu.
func (r *resource) retire(busy func() bool) error {
	d := r.device
	return unlessClosed(d.call(func() error {
		if err := r.shut(busy); err != nil {
			return err
		}
		d.disown(r)
		return r.release(r.handle)
	}))
}

// shut refuses further calls that name r, and waits for those that have begun. It succeeds only once.
func (r *resource) shut(busy func() bool) error {
	r.device.mu.Lock()
	err := r.check(r.device)
	if err == nil && busy != nil && busy() {
		err = r.busy()
	}
	if err == nil {
		r.closed.Store(true)
	}
	r.device.mu.Unlock()
	if err == nil {
		r.calls.Wait()
	}
	return err
}
