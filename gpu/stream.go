package gpu

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"
)

// A Stream is a queue of work for the GPU. Its work runs in order, and does not wait for that of other streams unless
// [Stream.After] says so. A fault in queued work is reported by a later call, usually [Stream.Wait].
type Stream struct {
	device    *Device
	queue     *resource // nil if the stream records
	recording *recording

	turn      sync.Mutex    // held while work is handed to the driver, so that its numbers are in order
	submitted atomic.Uint64 // the number of the last work that the driver has
	finished  atomic.Uint64 // the number of the last work that is known to have ended; set under device.mu
	events    []*Event      // those after finished, in order; guarded by device.mu

	watcher singleflight.Group
	watches atomic.Uint64 // how many have begun
}

const aStream = "stream"

var errNilStream = errors.New("the stream is nil")

// NewStream makes a stream.
func (d *Device) NewStream() (*Stream, error) {
	queue, err := d.acquire(aStream, d.backend.newQueue, d.backend.releaseQueue)
	if err != nil {
		return nil, err
	}
	return &Stream{device: d, queue: queue}, nil
}

// check returns an error unless s is a stream of the driver's.
func (s *Stream) check() error {
	switch {
	case s == nil || s.device == nil:
		return errNilStream
	case s.recording != nil:
		return errRecording
	}
	return s.queue.check(s.device)
}

// Launch queues a run of the kernel, after the checks of [Kernel.Launch]. It copies the values among the arguments.
func (s *Stream) Launch(k *Kernel, config Config, args ...Arg) error {
	if k == nil {
		return errors.New("the kernel is nil")
	}
	c := newCommand()
	defer c.recycle()
	err := k.prepare(c, config, args)
	if err == nil {
		err = s.submit(c)
	}
	return k.blame(err)
}

// submit queues or records a command, and does not keep it.
func (s *Stream) submit(c *command) error {
	if s != nil && s.recording != nil {
		return s.recording.add(c)
	}
	return s.enqueue(func(place) error {
		if c.op == opNothing {
			return nil
		}
		return s.device.backend.submit(s.queue.handle, c)
	}, c.needs...)
}

// enqueue calls work, which adds to the driver's queue, and keeps the given resources until that has ended.
func (s *Stream) enqueue(work func(place) error, needs ...*resource) error {
	if err := s.check(); err != nil {
		return err
	}
	for _, r := range needs {
		if err := s.followAllocation(r); err != nil {
			return err
		}
	}
	s.turn.Lock() // which Close takes too, so the queue stays
	defer s.turn.Unlock()
	if err := s.check(); err != nil {
		return err
	}
	d, here := s.device, place{s, s.submitted.Load() + 1}
	d.mu.Lock()
	err := d.enter(needs)
	if err == nil {
		for _, r := range needs {
			r.noteUse(here)
		}
	}
	d.mu.Unlock()
	if err != nil {
		return err
	}
	defer d.leave(needs)
	defer s.submitted.Store(here.number)
	return work(here)
}

// Wait returns when the work that is queued so far has ended, or with ctx's error if ctx is done first. The GPU cannot
// be interrupted: the work then goes on, and keeps its memory.
func (s *Stream) Wait(ctx context.Context) error {
	if err := s.check(); err != nil {
		return err
	}
	if ctx.Done() == nil {
		return s.finish()
	}
	if s.device.cuda != nil {
		if over, err := spin(ctx, s.idle); over {
			return err
		}
	}
	// A watch that began earlier may have missed some of the work.
	for before := s.watches.Load(); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case watch := <-s.watcher.DoChan("", s.watch):
			if watch.Err != nil || watch.Val.(uint64) > before {
				return watch.Err
			}
		}
	}
	return ctx.Err()
}

// watch sleeps until the work so far has ended, and returns its own number. All that wait share one, so that waits
// which time out do not pile up threads in the driver.
func (s *Stream) watch() (any, error) {
	number := s.watches.Add(1)
	e, err := s.Record()
	if err != nil {
		return number, err
	}
	return number, errors.Join(e.await(), e.event.retire(nil))
}

func (s *Stream) finish() error {
	_, err := s.ask(s.submitted.Load(), s.queue, func(queue handle) (bool, error) {
		return true, s.device.backend.finish(queue)
	})
	return err
}

func (s *Stream) idle() (bool, error) { return s.ask(s.submitted.Load(), s.queue, s.device.cuda.idle) }

// ask puts a question about a queue or an event to the backend, and notes if by its answer the work up to the given
// number has ended.
func (s *Stream) ask(number uint64, about *resource, question func(handle) (bool, error)) (ended bool, err error) {
	ended, err = query(s.device, func() (bool, error) { return question(about.handle) }, about)
	if ended = ended && err == nil; ended || errors.Is(err, ErrContextLost) {
		s.advance(number)
		flushPrintf()
	}
	return ended, err
}

func (s *Stream) advance(number uint64) {
	s.device.mu.Lock()
	defer s.device.mu.Unlock()
	s.finished.Store(max(s.finished.Load(), number))
	for len(s.events) > 0 && s.events[0].place.done() {
		s.events[0], s.events = nil, s.events[1:]
	}
}

// poll finds out how far the stream has come. Any fault is left for a wait to report.
func (s *Stream) poll() {
	if s.device.cuda != nil {
		s.idle()
	}
	s.pollEvents()
}

// Handle returns the driver's name for the stream, a CUstream or a cl_command_queue, with which other libraries can
// queue work on it. It is 0 once the stream is closed, and for a stream that records.
func (s *Stream) Handle() uintptr {
	if s.check() != nil {
		return 0
	}
	return uintptr(s.queue.handle)
}

// Close waits for the stream's work, and releases the stream. Closing it again, or closing nil, does nothing.
func (s *Stream) Close() error {
	if s == nil || s.queue == nil {
		return nil
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	err := s.finish()
	if errors.Is(err, ErrClosed) {
		return nil
	}
	s.advance(s.submitted.Load()) // also after a failure, as there will be no way to ask again
	return errors.Join(err, s.queue.retire(nil))
}
