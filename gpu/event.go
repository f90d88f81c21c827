package gpu

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/singleflight"
)

// An Event is a point in a stream, which is reached when all the work before it has ended.
// The garbage collector releases it.
type Event struct {
	event   *resource
	place   place
	watcher singleflight.Group
}

var errNilEvent = errors.New("the event is nil")

// eventsBeforePolling is how many events a stream keeps before it asks which of them are reached.
const eventsBeforePolling = 64

// Record returns the point that follows the work queued so far.
func (s *Stream) Record() (*Event, error) {
	e, kept := new(Event), 0
	err := s.enqueue(func(here place) (err error) {
		d := s.device
		record := func() (handle, error) { return d.backend.record(s.queue.handle) }
		if e.event, err = d.acquire("event", record, d.backend.releaseEvent); err != nil {
			return err
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		e.place, s.events = here, append(s.events, e)
		kept = len(s.events)
		return nil
	})
	if err != nil {
		return nil, err
	}
	runtime.AddCleanup(e, func(r *resource) { r.retire(nil) }, e.event)
	if kept > eventsBeforePolling {
		s.pollEvents()
	}
	return e, nil
}

// After makes the work that is queued from now on wait for an event, of any stream of the device. It returns at once.
func (s *Stream) After(e *Event) error {
	if e == nil || e.event == nil {
		return errNilEvent
	}
	defer runtime.KeepAlive(e)
	return s.enqueue(func(place) error { return s.device.backend.after(s.queue.handle, e.event.handle) }, e.event)
}

// Wait returns when the event is reached, or with ctx's error if ctx is done first.
func (e *Event) Wait(ctx context.Context) error {
	if e == nil || e.event == nil {
		return errNilEvent
	}
	if over, err := spin(ctx, e.reached); over {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case watch := <-e.watcher.DoChan("", func() (any, error) { return nil, e.await() }):
		return watch.Err
	}
}

// Since returns the time from start to e by the GPU's clock. Unless both have been reached, it gives [ErrBusy].
func (e *Event) Since(start *Event) (time.Duration, error) {
	for _, event := range [...]*Event{start, e} {
		if event == nil || event.event == nil {
			return 0, errNilEvent
		}
		if reached, err := event.reached(); !reached {
			return 0, cmp.Or(err, event.event.busy())
		}
	}
	defer runtime.KeepAlive([...]*Event{start, e})
	d := e.event.device
	elapsed := func() (time.Duration, error) { return d.backend.elapsed(start.event.handle, e.event.handle) }
	return query(d, elapsed, start.event, e.event)
}

func (e *Event) ask(question func(handle) (bool, error)) (bool, error) {
	defer runtime.KeepAlive(e)
	return e.place.stream.ask(e.place.number, e.event, question)
}

func (e *Event) reached() (bool, error) { return e.ask(e.event.device.backend.reached) }

func (e *Event) await() error {
	_, err := e.ask(func(event handle) (bool, error) { return true, e.event.device.backend.await(event) })
	return err
}

const (
	// Handing a wait to a sleeping thread and being woken by it takes up to 0.2 ms, which is 4% of spinTime.
	spinTime = 5 * time.Millisecond
	// After yieldTime, which covers a short kernel, other goroutines get their turn between the questions.
	yieldTime = 50 * time.Microsecond
)

// spin asks for a short while whether some work has ended. It reports whether that settled the wait.
func spin(ctx context.Context, ended func() (bool, error)) (over bool, err error) {
	start := time.Now()
	for spent := time.Duration(0); spent < spinTime; spent = time.Since(start) {
		if spent > yieldTime {
			runtime.Gosched()
		}
		if err := ctx.Err(); err != nil {
			return true, err
		}
		if ended, err := ended(); ended || err != nil {
			return true, err
		}
	}
	return false, nil
}

// pollEvents finds the last of the stream's events that has been reached.
func (s *Stream) pollEvents() {
	for {
		e := place{s, 0}.nextEvent()
		if e == nil {
			return
		}
		if e.reached(); !e.place.done() {
			return
		}
	}
}

// nextEvent returns the first event from p on that is not known to be reached, or nil.
func (p place) nextEvent() *Event {
	s := p.stream
	s.device.mu.Lock()
	defer s.device.mu.Unlock()
	i, _ := slices.BinarySearchFunc(s.events, p.number, func(e *Event, n uint64) int { return cmp.Compare(e.place.number, n) })
	if i == len(s.events) {
		return nil
	}
	return s.events[i]
}

// withEvent calls use with the earliest event that follows p, which it records if need be, unless p is done.
func (p place) withEvent(use func(*Event) error) (err error) {
	e := p.nextEvent()
	if e == nil && !p.done() {
		e, err = p.stream.Record()
	}
	if err == nil && !p.done() {
		err = use(e)
	}
	if errors.Is(err, ErrClosed) && p.done() { // the stream or the event has gone meanwhile
		return nil
	}
	return err
}
