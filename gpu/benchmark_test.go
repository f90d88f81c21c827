package gpu_test

import (
	"context"
	"testing"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
)

// testdata/cupy_benchmark.py does the same work through CuPy.

func repeat(b *testing.B, name string, bytes int, s *gpu.Stream, work func() error) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		b.SetBytes(int64(bytes))
		for range b.N { // not b.Loop, which would leave out the last wait
			if err := work(); err != nil {
				b.Fatal(err)
			}
		}
		succeed(b, s.Wait(context.Background()))
	})
}

func andWait(ctx context.Context, s *gpu.Stream, work func() error) func() error {
	return func() error {
		if err := work(); err != nil {
			return err
		}
		return s.Wait(ctx)
	}
}

func BenchmarkLaunch(b *testing.B) {
	d := gputest.Open(b, gpu.CUDA)
	k, s := gputest.Kernel(b, d, module(d, add), "add"), must(d.NewStream())
	numbers := must(gpu.NewBuffer[int32](d, 128))
	launch := func() error { return addTo(s, k, numbers, 1) }
	repeat(b, "queued", 0, s, launch)
	repeat(b, "wait", 0, s, andWait(context.Background(), s, launch))
	repeat(b, "cancellable-wait", 0, s, andWait(b.Context(), s, launch))
	repeat(b, "timed", 0, s, func() error {
		_, err := k.Launch(gpu.Linear(128, 128), numbers, gpu.Value(int32(128)), gpu.Value(int32(1)))
		return err
	})
	graph := must(d.NewGraph(func(s *gpu.Stream) (err error) {
		for i := 0; i < 100 && err == nil; i++ {
			err = addTo(s, k, numbers, 1)
		}
		return err
	}))
	repeat(b, "graph-of-100", 0, s, func() error { return s.Replay(graph) })
}

func BenchmarkAlloc(b *testing.B) {
	s := must(gputest.Open(b, gpu.CUDA).NewStream())
	repeat(b, "pooled", 0, s, func() error { return must(gpu.Alloc[byte](s, 4<<20)).Free() })
}

func BenchmarkCopy(b *testing.B) {
	const size = 128 << 20
	d := gputest.Open(b, gpu.CUDA)
	s, buffer, pinned := must(d.NewStream()), must(gpu.NewBuffer[byte](d, size)), must(gpu.NewPinned[byte](d, size))
	upload := func() error { return gpu.Copy(s, buffer, pinned) }
	download := func() error { return gpu.Copy(s, pinned, buffer) }
	repeat(b, "pinned-upload", size, s, andWait(context.Background(), s, upload))
	repeat(b, "pinned-download", size, s, andWait(context.Background(), s, download))
	repeat(b, "cancellable-pinned-download", size, s, andWait(b.Context(), s, download))
	slice := must(buffer.Read())
	repeat(b, "download", size, s, func() error { return buffer.ReadInto(slice) })
}
