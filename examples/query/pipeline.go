package main

import (
	"context"
	"errors"
	"time"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
)

// inFlight is how many chunks are queued at once. It bounds the GPU's memory, so the table may be larger than that.
const inFlight = 4

// A pipeline runs a query over a table in chunks. While one chunk is uploaded, the one before is filtered, and the
// results of the one before that are downloaded. What it holds is released with its device.
type pipeline struct {
	table [columns]*gpu.Pinned[int32]
	kept  *gpu.Pinned[byte] // for each row, 1 if it meets the conditions
	sums  *gpu.Buffer[int64]

	kernel                    *gpu.Kernel
	config                    gpu.Config
	upload, compute, download stage
}

func newPipeline(ctx context.Context, device *gpu.Device, q query, rows int) (*pipeline, error) {
	limits, err := device.Limits()
	if err != nil {
		return nil, err
	}
	p := &pipeline{config: gpu.Config{Grid: gpu.Dim{X: 8 * limits.SMs}, Block: gpu.Dim{X: 256}}}
	if p.kernel, err = compile(ctx, device, q); err != nil {
		return nil, err
	}
	for _, s := range p.stages() {
		if s.stream, err = device.NewStream(); err != nil {
			return nil, err
		}
	}
	for column := range p.table {
		if p.table[column], err = gpu.NewPinned[int32](device, rows); err != nil {
			return nil, err
		}
	}
	if p.kept, err = gpu.NewPinned[byte](device, rows); err != nil {
		return nil, err
	}
	p.sums, err = gpu.NewBuffer[int64](device, regions)
	return p, err
}

func compile(ctx context.Context, device *gpu.Device, q query) (*gpu.Kernel, error) {
	options, err := device.Options()
	if err != nil {
		return nil, err
	}
	options.Level = ptxc.O3 // no optimiser has seen the module
	result, err := ptxc.Compile(ctx, options, ptxc.IR(q.build()))
	if err != nil {
		return nil, err
	}
	module, err := device.Load(result.Code)
	if err != nil {
		return nil, err
	}
	return module.Kernel("query")
}

func (p *pipeline) stages() []*stage { return []*stage{&p.upload, &p.compute, &p.download} }

// run fills in p.kept, and returns the sum for each region.
func (p *pipeline) run(ctx context.Context, chunkRows int) ([]int64, error) {
	for _, s := range p.stages() {
		s.steps = nil
	}
	if err := gpu.Fill(p.compute.stream, p.sums, 0); err != nil {
		return nil, err
	}
	for from, rows := 0, len(p.kept.Data()); from < rows; from += chunkRows {
		if queued := p.download.steps; len(queued) >= inFlight {
			if err := queued[len(queued)-inFlight].end.Wait(ctx); err != nil {
				return nil, err
			}
		}
		if err := p.queueChunk(from, min(from+chunkRows, rows)); err != nil {
			return nil, err
		}
	}
	if err := p.download.stream.Wait(ctx); err != nil {
		return nil, err
	}
	return p.sums.Read()
}

func (p *pipeline) queueChunk(from, to int) error {
	var args []gpu.Arg
	var chunk [columns]*gpu.Buffer[int32]
	for column := range chunk {
		buffer, err := gpu.Alloc[int32](p.upload.stream, to-from)
		if err != nil {
			return err
		}
		defer buffer.Free() // the pool takes it back when the queued work has ended
		chunk[column], args = buffer, append(args, buffer)
	}
	kept, err := gpu.Alloc[byte](p.upload.stream, to-from)
	if err != nil {
		return err
	}
	defer kept.Free()
	args = append(args, kept, p.sums, gpu.Value(int32(to-from)))

	uploaded, err := p.upload.queue(nil, func(s *gpu.Stream) error {
		var errs []error
		for column, buffer := range chunk {
			rows, err := p.table[column].Slice(from, to)
			errs = append(errs, err, gpu.Copy(s, buffer, rows))
		}
		return errors.Join(errs...)
	})
	if err != nil {
		return err
	}
	computed, err := p.compute.queue(uploaded, func(s *gpu.Stream) error { return s.Launch(p.kernel, p.config, args...) })
	if err != nil {
		return err
	}
	_, err = p.download.queue(computed, func(s *gpu.Stream) error {
		rows, err := p.kept.Slice(from, to)
		if err != nil {
			return err
		}
		return gpu.Copy(s, rows, kept)
	})
	return err
}

// A stage is a stream that notes when it works.
type stage struct {
	stream *gpu.Stream
	steps  []step
}

type step struct{ start, end *gpu.Event }

// queue adds work that starts after an event, which may be nil, and returns the event of its end.
func (s *stage) queue(after *gpu.Event, work func(*gpu.Stream) error) (*gpu.Event, error) {
	if after != nil {
		if err := s.stream.After(after); err != nil {
			return nil, err
		}
	}
	start, err := s.stream.Record()
	if err != nil {
		return nil, err
	}
	if err := work(s.stream); err != nil {
		return nil, err
	}
	end, err := s.stream.Record()
	s.steps = append(s.steps, step{start, end})
	return end, err
}

// busy returns how long the stage worked, by the GPU's clock.
func (s *stage) busy() (total time.Duration, err error) {
	for _, step := range s.steps {
		elapsed, err := step.end.Since(step.start)
		if err != nil {
			return 0, err
		}
		total += elapsed
	}
	return total, nil
}
