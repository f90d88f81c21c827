package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// A Device is an open GPU. Its streams run at the same time. Of the launches, reads and writes that take no stream,
// it does one at a time.
type Device struct {
	info    Info
	backend backend
	cuda    cudaBackend // the same, or nil under OpenCL

	free func(handle) error // backend.free, which is an allocation each time that it is taken as a value

	serial  sync.Mutex              // held by the calls that take no stream
	managed atomic.Int64            // bytes of managed memory in use
	freeing func() (*Stream, error) // frees the pooled memory that several streams use
	calls   sync.WaitGroup          // those that are in the backend
	closing sync.Mutex

	// mu guards these fields, and the records of queued work in resources and streams.
	// It is never held during a call to the backend.
	mu       sync.Mutex
	closed   bool
	live     map[*resource]struct{}
	spares   []*resource // pooled memory that is freed but still live, the oldest first
	acquired uint64      // how many resources there have been
}

func newDevice(info Info, b backend) *Device {
	d := &Device{info: info, backend: b, free: b.free, live: map[*resource]struct{}{}}
	d.cuda, _ = b.(cudaBackend)
	d.freeing = sync.OnceValues(d.NewStream)
	return d
}

// Info describes the GPU.
func (d *Device) Info() Info { return d.info }

// SetStackSize gives each thread of later launches a stack of that many bytes. It needs CUDA.
// The driver works out what a kernel needs, unless the kernel recurses or calls through pointers: that gets 1 KiB.
func (d *Device) SetStackSize(bytes int) error {
	if d.cuda == nil {
		return needsCUDA("setting the size of the stack")
	}
	if bytes < 0 {
		return fmt.Errorf("a stack cannot have %d bytes", bytes)
	}
	return d.call(func() error { return d.cuda.setStackSize(bytes) })
}

// Close refuses new work, waits for what is queued, and releases the device with everything that it still has.
// Closing it again, or closing nil, does nothing.
func (d *Device) Close() error {
	if d == nil {
		return nil
	}
	d.closing.Lock()
	defer d.closing.Unlock()
	d.mu.Lock()
	again := d.closed
	d.closed = true
	d.mu.Unlock()
	if again {
		return nil
	}
	d.calls.Wait() // from here on nothing else changes d.live

	var errs []error
	newestFirst := slices.SortedFunc(maps.Keys(d.live), func(a, b *resource) int { return cmp.Compare(b.age, a.age) })
	for _, r := range newestFirst {
		if r.closed.Store(true); r.what == aStream {
			errs = append(errs, d.backend.finish(r.handle))
		}
	}
	for _, r := range newestFirst {
		errs = append(errs, r.release(r.handle))
	}
	clear(d.live)
	return errors.Join(append(errs, d.backend.close())...)
}

var errDeviceClosed = fmt.Errorf("the device is %w", ErrClosed)

// call runs work, which calls the backend, and keeps the device and the given resources from being released meanwhile.
func (d *Device) call(work func() error, needs ...*resource) error {
	d.mu.Lock()
	err := d.enter(needs)
	d.mu.Unlock()
	if err != nil {
		return err
	}
	defer d.leave(needs)
	return work()
}

// enter starts a call, if all that it needs is still there. The caller holds d.mu.
func (d *Device) enter(needs []*resource) error {
	for _, r := range needs {
		if err := r.check(d); err != nil {
			return err
		}
	}
	if d.closed {
		return errDeviceClosed
	}
	d.calls.Add(1)
	for _, r := range needs {
		r.calls.Add(1)
	}
	return nil
}

func (d *Device) leave(needs []*resource) {
	for _, r := range needs {
		r.calls.Done()
	}
	d.calls.Done()
}

// callSerially is call for work that takes no stream.
func (d *Device) callSerially(work func() error, needs ...*resource) error {
	return d.call(func() error {
		d.serial.Lock()
		defer d.serial.Unlock()
		return work()
	}, needs...)
}

// acquire gives the device a resource, whose handle comes from create and goes to release in the end.
func (d *Device) acquire(what string, create func() (handle, error), release func(handle) error) (*resource, error) {
	r := &resource{device: d, what: what, release: release}
	err := d.call(func() (err error) {
		if r.handle, err = create(); err == nil {
			d.adopt(r)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

// adopt makes r one of the resources that Close releases. Like disown, it must be called within a call.
func (d *Device) adopt(r *resource) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.acquired++
	r.age, d.live[r] = d.acquired, struct{}{}
}

func (d *Device) disown(r *resource) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.live, r)
}
