package gpu_test

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
)

// add adds value to each of n numbers.
const add = `.entry add(.param .u64 .ptr .global .align 4 numbers, .param .u32 n, .param .u32 value) {
	.reg .b32 %i, %a, %b; .reg .b64 %p; .reg .pred %past;
	mov.u32 %i, %ctaid.x; mov.u32 %a, %ntid.x; mov.u32 %b, %tid.x; mad.lo.u32 %i, %i, %a, %b;
	ld.param.u32 %a, [n]; setp.ge.u32 %past, %i, %a; @%past ret;
	ld.param.u64 %p, [numbers]; mad.wide.u32 %p, %i, 4, %p;
	ld.global.u32 %a, [%p]; ld.param.u32 %b, [value]; add.u32 %a, %a, %b; st.global.u32 [%p], %a;
	ret;
}`

// gate runs until the host sets a flag, or for about four seconds.
const gate = `.entry gate(.param .u64 flag) {
	.reg .b32 %v; .reg .b64 %p, %now, %end; .reg .pred %shut;
	ld.param.u64 %p, [flag]; mov.u64 %end, %globaltimer; add.u64 %end, %end, 4000000000;
again:
	ld.volatile.u32 %v, [%p]; mov.u64 %now, %globaltimer;
	setp.eq.u32 %shut, %v, 0; setp.lt.and.u64 %shut, %now, %end, %shut; @%shut bra again;
	ret;
}`

// must gives the value of a call that has to succeed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func succeed(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantIs(t *testing.T, want error, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if !errors.Is(err, want) {
			t.Errorf("call %d gives %v, want %v", i+1, err, want)
		}
	}
}

func wantData[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got[:min(len(got), 32)], want[:min(len(want), 32)])
	}
}

func addTo(s *gpu.Stream, k *gpu.Kernel, numbers *gpu.Buffer[int32], value int) error {
	return s.Launch(k, gpu.Linear(numbers.Len(), 128), numbers, gpu.Value(int32(numbers.Len())), gpu.Value(int32(value)))
}

func TestGPUStreamsAndEvents(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		const n = 1 << 20
		k := gputest.Kernel(t, d, module(d, add), "add")
		upload, compute := must(d.NewStream()), must(d.NewStream())
		host, numbers := must(gpu.NewPinned[int32](d, n)), must(gpu.Alloc[int32](upload, n))
		copy(host.Data(), counting(0, n))
		start := must(upload.Record())
		succeed(t, gpu.Copy(upload, numbers, host), compute.After(must(upload.Record())),
			addTo(compute, k, numbers, 5), gpu.Copy(compute, host, numbers), numbers.Free())
		end := must(compute.Record())
		succeed(t, end.Wait(t.Context()))
		wantData(t, host.Data(), counting(5, n))
		if elapsed := must(end.Since(start)); elapsed <= 0 || elapsed > time.Minute {
			t.Errorf("%v elapsed", elapsed)
		}
		succeed(t, host.Free(), upload.Close(), compute.Wait(t.Context()), d.Trim())
	})
}

func checkFill[T comparable](t *testing.T, d *gpu.Device, s *gpu.Stream, value T) {
	buffer := must(gpu.NewBuffer[T](d, 1003))
	succeed(t, gpu.Fill(s, must(buffer.Slice(1, 1002)), value))
	wantData(t, must(buffer.Read()), slices.Concat(make([]T, 1), slices.Repeat([]T{value}, 1001), make([]T, 1)))
}

func TestGPUViewsAndFills(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		k, s := gputest.Kernel(t, d, module(d, add), "add"), must(d.NewStream())
		numbers, got := gputest.Upload(t, d, counting(0, 2048)), make([]int32, 3)
		succeed(t, addTo(s, k, must(numbers.Slice(1024, 1025)), 100), must(numbers.Slice(1023, 1026)).ReadInto(got))
		wantData(t, got, []int32{1023, 1124, 1025})
		if err := addTo(s, k, must(numbers.Slice(1, 2)), 0); d.Info().Runtime == gpu.CUDA || err == nil {
			succeed(t, err)
		} else {
			wantIs(t, errors.ErrUnsupported, err)
		}
		checkFill(t, d, s, int8(-2))
		checkFill(t, d, s, int16(0x102))
		checkFill(t, d, s, float32(1.5))
		checkFill(t, d, s, 1.5)
		checkFill(t, d, s, [3]byte{1, 2, 3})
	})
}

func TestGPUGraph(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		k, s := gputest.Kernel(t, d, module(d, add), "add"), must(d.NewStream())
		numbers, host := gputest.Upload(t, d, counting(0, 300)), must(gpu.NewPinned[int32](d, 300))
		graph := must(d.NewGraph(func(s *gpu.Stream) error {
			return errors.Join(addTo(s, k, numbers, 1), addTo(s, k, numbers, 10), gpu.Copy(s, host, numbers))
		}))
		succeed(t, s.Replay(graph), s.Replay(graph), s.Wait(t.Context()), graph.Close())
		wantData(t, host.Data(), counting(22, 300))

		graph, err := d.NewGraph(func(s *gpu.Stream) error {
			return s.Launch(k, gpu.Linear(1, 4096), numbers, gpu.Value(int32(0)), gpu.Value(int32(0)))
		})
		if err == nil && s.Replay(graph) == nil {
			t.Error("a block of 4096 threads is launched")
		}
		succeed(t, addTo(s, k, numbers, 1), s.Wait(t.Context())) // the refusal has done no harm
	})
}

func TestGPUWhileWorkIsQueued(t *testing.T) {
	d := gputest.Open(t, gpu.CUDA)
	m := must(d.Load(module(d, add+gate)))
	k, wait := must(m.Kernel("add")), must(m.Kernel("gate"))
	held, free := must(d.NewStream()), must(d.NewStream())
	open, host := must(gpu.NewPinned[int32](d, 1)), must(gpu.NewPinned[int32](d, 2))
	numbers, other := gputest.Upload(t, d, counting(0, 2)), gputest.Upload(t, d, counting(0, 2))
	pooled := must(gpu.Alloc[int32](held, 2))
	succeed(t, gpu.Copy(held, pooled, numbers), addTo(held, k, other, 0), held.Wait(t.Context()))
	succeed(t, held.Launch(wait, gpu.Linear(1, 1), open), addTo(held, k, pooled, 7), gpu.Copy(held, numbers, pooled),
		gpu.Copy(held, host, numbers), pooled.Free())
	event := must(held.Record())

	succeed(t, addTo(free, k, other, 3), free.Wait(t.Context()))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	wantIs(t, context.DeadlineExceeded, held.Wait(ctx), event.Wait(ctx))
	wantIs(t, gpu.ErrBusy, numbers.Free(), host.Free(), open.Free(), m.Close())
	wantIs(t, gpu.ErrClosed, addTo(free, k, pooled, 1))

	if t.Failed() {
		t.FailNow() // the flag may have been freed
	}
	atomic.StoreInt32(&open.Data()[0], 1)
	wantData(t, must(other.Read()), counting(3, 2))
	succeed(t, held.Close())
	wantData(t, host.Data(), counting(7, 2))
	succeed(t, numbers.Free(), host.Free(), open.Free())
	for range 1000 {
		succeed(t, addTo(free, k, other, 1))
	}
	succeed(t, d.Close())
	wantIs(t, gpu.ErrClosed, addTo(free, k, other, 1), free.Wait(t.Context()))
}

var stress = flag.Duration("stress", time.Second, "how long TestGPUStress runs under each runtime")

// TestGPUStress has each goroutine work in its own part of one buffer, through pooled memory and a stream that all share.
func TestGPUStress(t *testing.T) {
	const part = 1 << 14
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		k, common := gputest.Kernel(t, d, module(d, add), "add"), must(d.NewStream())
		all, allHost := must(gpu.NewBuffer[int32](d, 32*part)), must(gpu.NewPinned[int32](d, 32*part))
		var rounds atomic.Int64
		end := time.Now().Add(*stress)
		gputest.Concurrently(t, func(t *testing.T, i int) {
			w := worker{t, d, k, must(d.NewStream()), common, rand.New(rand.NewPCG(1, uint64(i)))}
			for ; time.Now().Before(end); rounds.Add(1) {
				from, to := i*part, i*part+1+w.random.IntN(part)
				w.round(must(all.Slice(from, to)), must(allHost.Slice(from, to)))
				if w.random.IntN(50) == 0 {
					succeed(t, w.own.Close())
					w.own = must(d.NewStream())
				}
			}
		})
		t.Log(rounds.Load(), "rounds")
	})
}

type worker struct {
	t           *testing.T
	device      *gpu.Device
	add         *gpu.Kernel
	own, common *gpu.Stream
	random      *rand.Rand
}

func (w *worker) round(view *gpu.Buffer[int32], host *gpu.Pinned[int32]) {
	t, n, first := w.t, view.Len(), w.random.IntN(1<<30)
	copy(host.Data(), counting(first, n))
	pooled := must(gpu.Alloc[int32](w.own, n))
	succeed(t, gpu.Copy(w.own, pooled, host))
	switch w.random.IntN(20) {
	case 0:
		graph := must(w.device.NewGraph(func(s *gpu.Stream) error { return addTo(s, w.add, pooled, 1) }))
		succeed(t, w.own.Replay(graph))
		defer func() { succeed(t, graph.Close()) }()
	case 1:
		plain := must(gpu.NewBuffer[int32](w.device, n))
		succeed(t, gpu.Copy(w.own, plain, pooled), addTo(w.own, w.add, plain, 1), gpu.Copy(w.own, pooled, plain))
		if err := plain.Free(); !errors.Is(err, gpu.ErrBusy) {
			succeed(t, err)
		}
		defer func() { succeed(t, plain.Free()) }()
	case 2, 3, 4, 5, 6, 7:
		succeed(t, w.common.After(must(w.own.Record())), addTo(w.common, w.add, pooled, 1),
			w.own.After(must(w.common.Record())))
	default:
		succeed(t, addTo(w.own, w.add, pooled, 1))
	}
	succeed(t, gpu.Copy(w.own, view, pooled), pooled.Free())
	wantIs(t, gpu.ErrClosed, gpu.Fill(w.own, pooled, -1))

	junk := must(gpu.Alloc[int32](w.own, n)) // would show if memory were handed out while in use
	succeed(t, gpu.Fill(w.own, junk, -1), junk.Free(), gpu.Copy(w.own, host, view))
	ctx, cancel := context.WithTimeout(t.Context(), time.Microsecond<<w.random.IntN(15))
	defer cancel()
	if err := w.own.Wait(ctx); errors.Is(err, context.DeadlineExceeded) {
		succeed(t, w.own.Wait(t.Context()))
	} else {
		succeed(t, err)
	}
	wantData(t, host.Data(), counting(first+1, n))
}
