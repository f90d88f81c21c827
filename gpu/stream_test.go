package gpu

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

// A rig is a fake device with two streams and the kernel increment(memory).
type rig struct {
	*Device
	fake      *fake
	a, b      *Stream
	increment *Kernel
}

func onBothFakes(t *testing.T, test func(*testing.T, rig)) {
	for _, r := range []Runtime{CUDA, OpenCL} {
		t.Run(r.String(), func(t *testing.T) { test(t, newRig(t, r)) })
	}
}

func newRig(t *testing.T, r Runtime) rig {
	d, f := openFake(t, r)
	return rig{d, f, must(d.NewStream()), must(d.NewStream()), entry(d, ".param .u64 .ptr .global p")}
}

func (r rig) run(s *Stream, memory Arg) error { return s.Launch(r.increment, Linear(1, 1), memory) }

func (r rig) count(call string) int {
	r.fake.mu.Lock()
	defer r.fake.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(r.fake.calls), func(c string) bool { return c != call }))
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestStreamsRunInOrderAndApart(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		buffer, other := must(NewBuffer[byte](r.Device, 2)), must(NewBuffer[byte](r.Device, 1))
		host := must(NewPinned[byte](r.Device, 2))
		succeed(t, Fill(r.a, buffer, 5), r.run(r.a, buffer), Copy(r.a, host, buffer), r.run(r.b, other), r.b.Wait(t.Context()))
		wantData(t, must(other.Read()), 1)
		wantData(t, host.Data(), 0, 0)
		succeed(t, r.a.Wait(context.Background()))
		wantData(t, host.Data(), 6, 6)
	})
}

func TestEventsOrderStreams(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		buffer, host := must(NewBuffer[byte](r.Device, 1)), must(NewPinned[byte](r.Device, 1))
		later := must(NewBuffer[byte](r.Device, 1))
		start := must(r.a.Record())
		succeed(t, r.run(r.a, buffer), r.run(r.a, buffer))
		end := must(r.a.Record())
		wantIs(t, ErrBusy, errorOf(end.Since(start)))
		succeed(t, r.run(r.a, later), r.b.After(end), Copy(r.b, host, buffer), r.b.Wait(t.Context()))
		wantData(t, host.Data(), 2)
		succeed(t, buffer.Free(), end.Wait(t.Context())) // though nothing has waited for stream a, which has more to do
		wantIs(t, ErrBusy, later.Free())
		if elapsed := must(end.Since(start)); elapsed != 2*time.Second {
			t.Errorf("%v elapsed", elapsed)
		}
		succeed(t, r.a.Close(), end.Wait(t.Context()), r.b.After(end))
	})
}

func TestQueuedWorkKeepsWhatItUses(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		module := must(r.Load([]byte(".entry k() {}")))
		buffer, host := must(NewBuffer[byte](r.Device, 4)), must(NewPinned[byte](r.Device, 4))
		graph := must(r.NewGraph(func(s *Stream) error { return s.Launch(must(module.Kernel("k")), Linear(1, 1)) }))
		succeed(t, Copy(r.a, must(host.Slice(1, 2)), must(buffer.Slice(2, 3))), r.a.Replay(graph))
		release := func() []error { return []error{buffer.Free(), host.Free(), graph.Close(), module.Close()} }
		wantIs(t, ErrBusy, release()...)
		succeed(t, r.b.Wait(t.Context()))
		wantIs(t, ErrBusy, release()...)
		succeed(t, r.a.Wait(t.Context()))
		succeed(t, release()...)
		wantIs(t, ErrClosed, r.run(r.a, buffer), Copy(r.a, host, buffer), r.a.Replay(graph))
	})
}

func TestFreeAsksWhetherWorkHasEnded(t *testing.T) {
	r := newRig(t, CUDA)
	managed := must(NewManaged[byte](r.Device, 1))
	succeed(t, r.run(r.a, managed))
	wantIs(t, ErrBusy, managed.Free())
	r.fake.runAll(r.a)
	wantData(t, managed.Data, 1)
	succeed(t, managed.Free())
}

func TestCallsWithoutAStreamWaitForTheirMemory(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		buffer := must(Alloc[byte](r.a, 1))
		succeed(t, buffer.Write([]byte{1}), Fill(r.a, buffer, 10), errorOf(r.increment.Launch(Linear(1, 1), buffer)))
		succeed(t, r.run(r.b, buffer))
		wantData(t, must(buffer.Read()), 12)
	})
}

func TestCancelledWaits(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		buffer := must(NewBuffer[byte](r.Device, 1))
		succeed(t, r.run(r.a, buffer))
		event := must(r.a.Record())
		r.fake.hold.Lock()
		for range 5 {
			for _, wait := range []func(context.Context) error{r.a.Wait, event.Wait} {
				ctx, cancel := context.WithTimeout(t.Context(), spinTime+2*time.Millisecond)
				wantIs(t, context.DeadlineExceeded, wait(ctx))
				cancel()
			}
		}
		if recorded := r.count("record"); recorded > 2 {
			t.Errorf("the waits have made %d events", recorded-1)
		}
		wantIs(t, ErrBusy, buffer.Free())
		host := must(NewPinned[byte](r.Device, 1))
		succeed(t, Copy(r.a, host, buffer)) // which the watch that is left over does not cover
		time.AfterFunc(spinTime+2*time.Millisecond, r.fake.hold.Unlock)
		succeed(t, r.a.Wait(t.Context()))
		wantData(t, host.Data(), 1)
	})
}

func TestClosingWaitsForQueuedWork(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		buffer, pooled := must(NewBuffer[byte](r.Device, 1)), must(Alloc[byte](r.b, 1))
		host := must(NewPinned[byte](r.Device, 1))
		succeed(t, r.run(r.a, buffer), Copy(r.a, host, buffer), r.a.Close(), r.a.Close())
		wantData(t, host.Data(), 1)
		wantIs(t, ErrClosed, r.run(r.a, buffer), r.a.Wait(t.Context()), errorOf(r.a.Record()), errorOf(Alloc[byte](r.a, 1)))

		event := must(r.b.Record())
		succeed(t, r.run(r.b, pooled), r.run(r.b, buffer), r.Close(), pooled.Free(), r.b.Close())
		wantIs(t, ErrClosed, r.run(r.b, buffer), event.Wait(t.Context()), errorOf(r.NewStream()), errorOf(r.Limits()))
		if host.Data() != nil || r.b.Handle() != 0 {
			t.Errorf("pinned memory is still %v, and the stream %#x", host.Data(), r.b.Handle())
		}
	})
}

func TestLostContextEndsTheWork(t *testing.T) {
	r := newRig(t, CUDA)
	buffer := must(NewBuffer[byte](r.Device, 1))
	succeed(t, r.run(r.a, buffer))
	r.fake.runAll(r.a)
	r.fake.failing["finish"], r.fake.failing["idle"] = ErrContextLost, ErrContextLost
	wantIs(t, ErrContextLost, r.a.Wait(t.Context()), r.a.Wait(context.Background()))
	succeed(t, buffer.Free())
}

func TestForeignAndNilObjects(t *testing.T) {
	r, other := newRig(t, CUDA), newRig(t, CUDA)
	mine, theirs := must(NewBuffer[byte](r.Device, 1)), must(Alloc[byte](other.a, 1))
	for _, err := range []error{
		other.run(r.a, theirs), Copy(r.a, mine, theirs), Fill(r.a, theirs, 1), r.a.After(must(other.a.Record())),
		r.a.Replay(must(other.NewGraph(func(*Stream) error { return nil }))),
		errorOf(r.NewGraph(func(s *Stream) error { return Fill(s, theirs, 1) })),
	} {
		wantError(t, err, "belongs to another device")
	}
	for _, err := range []error{
		r.a.Launch(nil, Linear(1, 1)), r.a.After(nil), r.a.Replay(nil), Copy(nil, mine, must(NewBuffer[byte](r.Device, 1))),
		Copy(r.a, mine, nil), Fill[byte](r.a, nil, 1), errorOf(Alloc[byte](nil, 1)), errorOf(must(r.a.Record()).Since(nil)),
	} {
		wantError(t, err, "is nil")
	}
}

func TestUnusedEventsAreReleased(t *testing.T) {
	r := newRig(t, CUDA)
	for range 2 * eventsBeforePolling {
		must(r.a.Record())
	}
	for deadline := time.Now().Add(time.Minute); r.count("releaseEvent") < eventsBeforePolling; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("%d events are released", r.count("releaseEvent"))
		}
	}
}

func TestGraphs(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		buffer, host := must(NewBuffer[byte](r.Device, 1)), must(NewPinned[byte](r.Device, 1))
		var recorder *Stream
		twice := must(r.NewGraph(func(s *Stream) error {
			recorder = s
			for _, err := range []error{s.Wait(t.Context()), errorOf(s.Record()), errorOf(Alloc[byte](s, 1))} {
				wantError(t, err, "a graph can hold only")
			}
			return errors.Join(r.run(s, buffer), s.Launch(r.increment, Linear(0, 1), buffer), r.run(s, buffer))
		}))
		wantIs(t, ErrClosed, r.run(recorder, buffer))
		outer := must(r.NewGraph(func(s *Stream) error { return errors.Join(s.Replay(twice), Copy(s, host, buffer)) }))
		wantData(t, must(buffer.Read()), 0)
		succeed(t, r.a.Replay(twice), r.a.Replay(outer), r.a.Wait(t.Context()))
		wantData(t, host.Data(), 4)
		succeed(t, host.Free(), r.a.Replay(twice))
		wantIs(t, ErrClosed, r.a.Replay(outer))
		wantIs(t, ErrBusy, errorOf(r.NewGraph(func(*Stream) error { return ErrBusy })))
	})
}

// TestReleasingDuringQueuedWork relies on the fake, which reports any dead handle that work reaches, and any leak.
func TestReleasingDuringQueuedWork(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		shared := make(chan *Buffer[byte], 64)
		var group sync.WaitGroup
		for i := range 32 {
			group.Go(func() {
				for round := 0; !t.Failed(); round++ {
					if i == 0 && round == 20 {
						wantError(t, r.Close(), "")
					}
					s, err := r.NewStream()
					if err != nil {
						return
					}
					buffer, err := Alloc[byte]([]*Stream{s, r.a}[round%2], 8)
					if round%3 == 0 {
						buffer, err = NewBuffer[byte](r.Device, 8)
					}
					if err != nil {
						return
					}
					shared <- buffer
					theirs := <-shared
					for _, err := range []error{
						r.run(s, buffer), r.run(r.b, theirs), errorOf(theirs.Read()), r.run(s, theirs), theirs.Free(),
						r.a.Wait(t.Context()), buffer.Free(), s.Close(),
					} {
						if err != nil && !errors.Is(err, ErrClosed) && !errors.Is(err, ErrBusy) {
							t.Error(err)
						}
					}
				}
			})
		}
		group.Wait()
	})
}
