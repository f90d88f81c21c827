package gpu

import (
	"encoding/binary"
	"fmt"
	"sync"
	"testing"
	"time"
	"unsafe"
)

// A fake is a driver and a backend that keeps memory on the host, and fails the test when it is misused. It runs queued
// work as late as it may, so that any order which is not asked for goes wrong. Every kernel adds 1 to each byte of its
// memory.
type fake struct {
	t       *testing.T
	runtime Runtime
	sm      int
	cuda    int          // the driver's version
	hold    sync.RWMutex // while a test has it, no wait for queued work returns

	mu        sync.Mutex
	objects   map[handle][]byte
	queues    map[handle]*fakeQueue
	events    map[handle]fakePlace
	graphs    map[handle][]*command
	variables map[string]handle
	last      handle
	calls     []string
	failing   map[string]error // by call
	launched  []argument
}

// A cudaFake also does what only CUDA can.
type cudaFake struct{ *fake }

type fakeQueue struct {
	work []func()
	done int
}

// A fakePlace is reached when so much of a queue's work is done.
type fakePlace struct {
	queue *fakeQueue
	done  int
}

func (p fakePlace) run() {
	for q := p.queue; q.done < p.done; q.done++ {
		q.work[q.done]()
		q.work[q.done] = nil
	}
}

const (
	fakeTotalMemory = 4096
	fakeFreeMemory  = 3000
)

// openFake returns a device on a fake, and checks at the end of the test that closing it releases everything.
func openFake(t *testing.T, r Runtime) (*Device, *fake) {
	f := &fake{
		t: t, runtime: r, sm: 90, cuda: 12080, objects: map[handle][]byte{}, queues: map[handle]*fakeQueue{},
		events: map[handle]fakePlace{}, graphs: map[handle][]*command{}, failing: map[string]error{},
	}
	d, err := open(f, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		f.do("cleanup", func() { clear(f.failing) })
		if err := d.Close(); err != nil || len(f.objects) > len(f.variables) {
			t.Errorf("closing gives %v and leaves %d objects", err, len(f.objects))
		}
	})
	return d, f
}

func (f *fake) devices() ([]Info, error) {
	return []Info{{Runtime: f.runtime, Name: "fake", SM: f.sm, Memory: fakeTotalMemory}}, nil
}

func (f *fake) open(int) (backend, error) {
	if f.runtime == CUDA {
		return cudaFake{f}, nil
	}
	return f, nil
}

// do notes a call, and does its work unless it is to fail. The given objects must exist.
func (f *fake) do(call string, work func(), handles ...handle) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.calls = append(f.calls, call); f.exist(call, handles...) && f.failing[call] == nil {
		work()
	}
	return f.failing[call]
}

func (f *fake) exist(call string, handles ...handle) bool {
	for _, h := range handles {
		if _, ok := f.objects[h]; !ok {
			f.t.Errorf("%s reached the driver with the dead handle %#x", call, h)
			return false
		}
	}
	return true
}

func (f *fake) newHandle() handle {
	f.last += 1 << 16
	return f.last
}

func (f *fake) create(call string, data []byte) (h handle, err error) {
	err = f.do(call, func() { h = f.newHandle(); f.objects[h] = data })
	return h, err
}

func (f *fake) destroy(call string, h handle) error {
	return f.do(call, func() { delete(f.objects, h) }, h)
}

func (f *fake) bytes(s span) []byte {
	if !f.exist("an access", s.base) {
		return make([]byte, s.size)
	}
	return f.objects[s.base][s.offset:][:s.size]
}

func (f *fake) load([]byte) (handle, error)                 { return f.create("load", nil) }
func (f *fake) kernel(handle, string) (handle, error)       { return f.create("kernel", nil) }
func (f *fake) unload(h handle) error                       { return f.destroy("unload", h) }
func (f *fake) releaseKernel(h handle) error                { return f.destroy("releaseKernel", h) }
func (f *fake) free(h handle) error                         { return f.destroy("free", h) }
func (f *fake) freePinned(h handle, _ unsafe.Pointer) error { return f.destroy("freePinned", h) }
func (f *fake) releaseEvent(h handle) error                 { return f.destroy("releaseEvent", h) }
func (f *fake) releaseQueue(h handle) error                 { return f.destroy("releaseQueue", h) }
func (f *fake) limits() (Limits, error)                     { return Limits{SMs: 2}, nil }
func (f *fake) version() (int, error)                       { return f.cuda, nil }
func (f *fake) close() error                                { return nil }

func (f *fake) usage(h handle) (Usage, error) { return Usage{Stack: 8}, f.do("usage", func() {}, h) }

func (f *fake) alloc(size int) (handle, error) {
	return f.create(fmt.Sprint("alloc ", size), make([]byte, size))
}

func (f *fake) allocPinned(size int) (handle, unsafe.Pointer, error) {
	memory := make([]byte, size+16)
	memory[0] = 0xff // drivers do not clear it
	h, err := f.create("allocPinned", memory)
	return h, unsafe.Pointer(&memory[0]), err
}

func (f *fake) write(to span, data []byte) error {
	return f.do("write", func() { copy(f.bytes(to)[:len(data)], data) })
}

func (f *fake) read(from span, data []byte) error {
	return f.do("read", func() { copy(data, f.bytes(from)[:len(data)]) })
}

func (f *fake) launch(c *command) (time.Duration, error) {
	return time.Millisecond, f.do("launch", func() { f.execute(c.clone()) })
}

func (f *fake) execute(c *command) {
	switch c.op {
	case opLaunch:
		f.exist("a launch", c.kernel)
		f.launched = c.args
		for _, a := range c.args {
			if a.memory.owner != nil {
				memory := f.bytes(a.memory)
				for i := range memory {
					memory[i]++
				}
			}
		}
	case opCopy:
		copy(f.bytes(c.to), f.bytes(c.from))
	case opFill:
		if c.to.offset%c.period != 0 || c.to.size%c.period != 0 {
			f.t.Errorf("a fill of period %d is misaligned: %+v", c.period, c.to)
		}
		for memory := f.bytes(c.to); len(memory) > 0; memory = memory[c.period:] {
			copy(memory[:c.period], binary.LittleEndian.AppendUint32(nil, c.pattern))
		}
	default:
		f.t.Error("an empty command reached the driver")
	}
}

func (f *fake) newQueue() (h handle, err error) {
	err = f.do("newQueue", func() { h = f.newHandle(); f.objects[h], f.queues[h] = nil, new(fakeQueue) })
	return h, err
}

func (f *fake) add(queue handle, work func()) {
	f.queues[queue].work = append(f.queues[queue].work, work)
}

func (f *fake) end(queue handle) fakePlace {
	return fakePlace{f.queues[queue], len(f.queues[queue].work)}
}

func (f *fake) submit(queue handle, c *command) error {
	c = c.clone()
	return f.do("submit", func() { f.add(queue, func() { f.execute(c) }) }, queue)
}

func (f *fake) allocQueued(queue handle, size int, memory *handle) error {
	return f.do("allocQueued", func() {
		h := f.newHandle()
		*memory = h
		f.add(queue, func() { f.objects[h] = make([]byte, size) })
	}, queue)
}

func (f *fake) freeQueued(queue, memory handle) error {
	return f.do("freeQueued", func() {
		f.add(queue, func() { f.exist("a queued free", memory); delete(f.objects, memory) })
	}, queue)
}

// runAll does a stream's work behind the back of the package.
func (f *fake) runAll(s *Stream) { f.do("runAll", func() { f.end(s.queue.handle).run() }) }

func (f *fake) finish(queue handle) error {
	f.hold.RLock()
	defer f.hold.RUnlock()
	return f.do("finish", func() { f.end(queue).run() }, queue)
}

func (f *fake) record(queue handle) (h handle, err error) {
	err = f.do("record", func() { h = f.newHandle(); f.objects[h], f.events[h] = nil, f.end(queue) }, queue)
	return h, err
}

func (f *fake) after(queue, event handle) error {
	return f.do("after", func() { f.add(queue, f.events[event].run) }, queue, event)
}

func (f *fake) reached(event handle) (reached bool, err error) {
	err = f.do("reached", func() { reached = f.events[event].queue.done >= f.events[event].done }, event)
	return reached, err
}

func (f *fake) await(event handle) error {
	f.hold.RLock()
	defer f.hold.RUnlock()
	return f.do("await", func() { f.events[event].run() }, event)
}

// elapsed counts a second for each piece of work.
func (f *fake) elapsed(start, end handle) (elapsed time.Duration, err error) {
	err = f.do("elapsed", func() {
		elapsed = time.Duration(f.events[end].done-f.events[start].done) * time.Second
	}, start, end)
	return elapsed, err
}

func (f cudaFake) freeMemory() (int64, error)  { return fakeFreeMemory, nil }
func (f cudaFake) trim() error                 { return f.do("trim", func() {}) }
func (f cudaFake) releaseGraph(h handle) error { return f.destroy("releaseGraph", h) }

func (f cudaFake) setStackSize(bytes int) error {
	return f.do(fmt.Sprint("setStackSize ", bytes), func() {})
}

func (f cudaFake) kernelNames(handle) ([]string, error) {
	return []string{"machine"}, f.do("kernelNames", func() {})
}

func (f cudaFake) parameters(handle) ([]parameter, error) { return []parameter{{bitsKind, 8}}, nil }

func (f cudaFake) variable(_ handle, name string) (handle, int, error) {
	return f.variables[name], len(f.objects[f.variables[name]]), nil
}

func (f cudaFake) allowShared(kernel handle, size int) error {
	return f.do(fmt.Sprint("allowShared ", size), func() {}, kernel)
}

func (f cudaFake) bestConfig(kernel handle, shared int) (Config, error) {
	return Config{Grid: Dim{X: 4}, Block: Dim{X: 512}, Shared: shared}, f.do("bestConfig", func() {}, kernel)
}

func (f cudaFake) allocManaged(size int) (address unsafe.Pointer, err error) {
	memory := make([]byte, size+16)
	memory[0] = 0xff // drivers do not clear it
	address = unsafe.Pointer(&memory[0])
	return address, f.do(fmt.Sprint("allocManaged ", size), func() { f.objects[handle(address)] = memory })
}

func (f cudaFake) idle(queue handle) (idle bool, err error) {
	err = f.do("idle", func() { idle = f.queues[queue].done == len(f.queues[queue].work) }, queue)
	return idle, err
}

func (f cudaFake) newGraph(commands []*command) (h handle, err error) {
	err = f.do("newGraph", func() { h = f.newHandle(); f.objects[h], f.graphs[h] = nil, commands })
	return h, err
}

func (f cudaFake) replay(queue, graph handle) error {
	return f.do("replay", func() {
		f.add(queue, func() {
			f.exist("a replay", graph)
			for _, c := range f.graphs[graph] {
				f.execute(c)
			}
		})
	}, queue, graph)
}
