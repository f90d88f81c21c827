package gpu

import (
	"fmt"
	"sync"
	"testing"
	"time"
	"unsafe"
)

// A fake is a driver and a context that keeps memory on the host, and fails the test when it is misused.
type fake struct {
	t       *testing.T
	runtime Runtime

	mu       sync.Mutex
	objects  map[handle][]byte
	last     handle
	calls    []string
	failing  map[string]error // by call
	launched []argument
}

// A managingFake is a fake with managed memory.
type managingFake struct{ *fake }

const (
	fakeTotalMemory = 4096
	fakeFreeMemory  = 3000
)

// openFake returns a device on a fake, and checks at the end of the test that closing it releases everything.
func openFake(t *testing.T, r Runtime) (*Device, *fake) {
	f := &fake{t: t, runtime: r, objects: map[handle][]byte{}, failing: map[string]error{}}
	d, err := open(f, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil || len(f.objects) > 0 {
			t.Errorf("closing gives %v and leaves %d objects", err, len(f.objects))
		}
	})
	return d, f
}

func (f *fake) devices() ([]Info, error) {
	return []Info{{Runtime: f.runtime, Name: "fake", SM: 90, Memory: fakeTotalMemory}}, nil
}

func (f *fake) open(int) (context, error) {
	if f.runtime == CUDA {
		return managingFake{f}, nil
	}
	return f, nil
}

// create makes an object, unless the call is to fail. A zero h picks a new handle.
func (f *fake) create(call string, h handle, data []byte) (handle, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.calls = append(f.calls, call); f.failing[call] != nil {
		return 0, f.failing[call]
	}
	if h == 0 {
		f.last++
		h = f.last
	}
	f.objects[h] = data
	return h, nil
}

// with calls work on an object, which must exist, unless the call is to fail.
func (f *fake) with(call string, h handle, work func(data []byte)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	data, ok := f.objects[h]
	if f.calls = append(f.calls, call); !ok {
		f.t.Errorf("%s reached the driver with the dead handle %d", call, h)
	} else if f.failing[call] == nil {
		work(data)
	}
	return f.failing[call]
}

func (f *fake) destroy(call string, h handle) error {
	return f.with(call, h, func([]byte) { delete(f.objects, h) })
}

func (f *fake) load([]byte) (handle, error)           { return f.create("load", 0, nil) }
func (f *fake) kernel(handle, string) (handle, error) { return f.create("kernel", 0, nil) }
func (f *fake) unload(h handle) error                 { return f.destroy("unload", h) }
func (f *fake) releaseKernel(h handle) error          { return f.destroy("releaseKernel", h) }
func (f *fake) free(h handle) error                   { return f.destroy("free", h) }
func (f *fake) close() error                          { return nil }

func (f *fake) alloc(size int) (handle, error) {
	return f.create(fmt.Sprint("alloc ", size), 0, make([]byte, size))
}

func (f *fake) write(h handle, data []byte) error {
	return f.with("write", h, func(memory []byte) { copy(memory[:len(data)], data) })
}

func (f *fake) read(h handle, data []byte) error {
	return f.with("read", h, func(memory []byte) { copy(data, memory[:len(data)]) })
}

func (f *fake) launch(h handle, _ Config, args []argument) (time.Duration, error) {
	return time.Millisecond, f.with("launch", h, func([]byte) { f.launched = args })
}

func (f managingFake) freeMemory() (int64, error) { return fakeFreeMemory, nil }

func (f managingFake) allocManaged(size int) (unsafe.Pointer, error) {
	memory := make([]byte, size+16)
	memory[0] = 0xff // drivers do not clear it
	address := unsafe.Pointer(&memory[0])
	_, err := f.create(fmt.Sprint("allocManaged ", size), handle(address), memory)
	return address, err
}
