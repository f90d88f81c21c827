package gpu

import (
	"errors"
	"fmt"
	"sync"
)

// A Device is an open GPU. It does one thing at a time, but for loading modules.
type Device struct {
	info Info

	loading sync.RWMutex // shared by Load, which compiles and so is slow; exclusive to Close; taken before mu
	mu      sync.Mutex
	ctx     context // nil once closed
	live    map[*resource]struct{}
	managed int64 // bytes of managed memory in use
}

// A resource is a module or memory on a device.
type resource struct {
	device  *Device
	what    string
	handle  handle
	release func(context) error
}

// Info describes the GPU.
func (d *Device) Info() Info { return d.info }

// Close releases the device, with all the modules and memory that it still has. Closing it again does nothing.
func (d *Device) Close() error {
	d.loading.Lock()
	defer d.loading.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ctx == nil {
		return nil
	}
	var errs []error
	for r := range d.live {
		errs = append(errs, r.release(d.ctx))
	}
	errs = append(errs, d.ctx.close())
	d.ctx, d.live = nil, nil
	return errors.Join(errs...)
}

var errDeviceClosed = fmt.Errorf("the device is %w", ErrClosed)

// acquire gives r, which is filled in by create, to the device.
func (d *Device) acquire(r *resource, create func(context) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ctx == nil {
		return errDeviceClosed
	}
	if err := create(d.ctx); err != nil {
		return err
	}
	r.device, d.live[r] = d, struct{}{}
	return nil
}

// owns returns an error unless r belongs to d and is still there. The caller holds d.mu.
func (d *Device) owns(r *resource) error {
	if r.device != d {
		return fmt.Errorf("the %s belongs to another device", r.what)
	}
	if _, ok := d.live[r]; !ok {
		return fmt.Errorf("the %s is %w", r.what, ErrClosed)
	}
	return nil
}

// use calls work with the device to itself, if r is still there.
func (r *resource) use(work func(context) error) error {
	d := r.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.owns(r); err != nil {
		return err
	}
	return work(d.ctx)
}

// drop releases r, unless that has been done.
func (r *resource) drop() error {
	err := r.use(func(ctx context) error {
		delete(r.device.live, r)
		return r.release(ctx)
	})
	if errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}
