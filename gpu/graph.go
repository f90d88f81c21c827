package gpu

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// A Graph is a recorded sequence of work, which costs less to queue again than its parts do.
type Graph struct {
	graph    *resource // its handle is 0 unless CUDA holds a graph
	commands []*command
	needs    []*resource // of the commands, and graph
	replay   sync.Mutex  // CUDA's graphs are not safe for concurrent use
}

// A recording collects the commands of a graph.
type recording struct {
	device   *Device
	mu       sync.Mutex
	ended    bool
	commands []*command
}

var errRecording = errors.New("a graph can hold only launches, copies, fills and replays")

// NewGraph makes a graph of the launches, copies, fills and replays that record queues on the stream that it is given.
// Nothing runs meanwhile, and the stream is of no use afterwards. The graph keeps the values among the arguments,
// and refers to their memory and modules: once one of those is released, replaying it gives [ErrClosed].
func (d *Device) NewGraph(record func(*Stream) error) (*Graph, error) {
	r := &recording{device: d}
	err := record(&Stream{device: d, recording: r})
	g := &Graph{commands: r.end()}
	if err != nil {
		return nil, err
	}
	needs := map[*resource]struct{}{}
	for _, c := range g.commands {
		for _, need := range c.needs {
			needs[need] = struct{}{}
		}
	}
	g.needs = slices.Collect(maps.Keys(needs))
	create, release := func() (handle, error) { return 0, nil }, func(handle) error { return nil }
	if d.cuda != nil && len(g.commands) > 0 {
		create, release = func() (handle, error) { return d.cuda.newGraph(g.commands) }, d.cuda.releaseGraph
	}
	g.graph, err = query(d, func() (*resource, error) { return d.acquire("graph", create, release) }, g.needs...)
	if err != nil {
		return nil, err
	}
	g.needs = append(g.needs, g.graph)
	return g, nil
}

func (r *recording) add(commands ...*command) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return fmt.Errorf("the stream of a graph's recording is %w", ErrClosed)
	}
	for _, c := range commands {
		for _, need := range c.needs {
			if err := need.check(r.device); err != nil {
				return err
			}
		}
		if c.op != opNothing {
			r.commands = append(r.commands, c.clone())
		}
	}
	return nil
}

func (r *recording) end() []*command {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	return r.commands
}

// Replay queues the work of a graph. Under CUDA, two replays of one graph do not overlap, even on different streams.
func (s *Stream) Replay(g *Graph) error {
	if g == nil || g.graph == nil {
		return errors.New("the graph is nil")
	}
	if s != nil && s.recording != nil {
		if err := g.graph.check(s.device); err != nil {
			return err
		}
		return s.recording.add(g.commands...)
	}
	return s.enqueue(func(place) error {
		if g.graph.handle != 0 {
			g.replay.Lock()
			defer g.replay.Unlock()
			return s.device.cuda.replay(s.queue.handle, g.graph.handle)
		}
		for _, c := range g.commands {
			if err := s.device.backend.submit(s.queue.handle, c); err != nil {
				return err
			}
		}
		return nil
	}, g.needs...)
}

// Close releases the graph, or gives [ErrBusy] while a replay is queued. Closing it again, or closing nil, does nothing.
func (g *Graph) Close() error {
	if g == nil || g.graph == nil {
		return nil
	}
	return g.graph.drop()
}
