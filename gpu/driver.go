package gpu

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A handle is a driver's name for one of its objects.
type handle uintptr

// A driver is a runtime whose library has been loaded.
type driver interface {
	devices() ([]Info, error) // at least one, or an error
	open(index int) (backend, error)
}

// A backend is a runtime's hold on one GPU. Its caller has checked all arguments, and keeps what a call names alive
// until the call returns and its work is done. Any calls may overlap, but for close, and for those marked otherwise.
type backend interface {
	load(image []byte) (module handle, err error)
	unload(module handle) error
	kernel(module handle, name string) (handle, error)
	releaseKernel(kernel handle) error

	alloc(size int) (memory handle, err error) // filled with zeros
	free(memory handle) error
	allocPinned(size int) (memory handle, host unsafe.Pointer, err error)
	freePinned(memory handle, host unsafe.Pointer) error
	allocQueued(queue handle, size int, memory *handle) error
	freeQueued(queue, memory handle) error

	// These wait for the GPU, and are called one at a time.
	launch(c *command) (time.Duration, error)
	write(to span, data []byte) error
	read(from span, data []byte) error

	newQueue() (handle, error)
	releaseQueue(queue handle) error
	submit(queue handle, c *command) error
	finish(queue handle) error

	record(queue handle) (event handle, err error)
	releaseEvent(event handle) error
	after(queue, event handle) error
	reached(event handle) (bool, error)
	await(event handle) error // sleeps, where finish may spin
	elapsed(start, end handle) (time.Duration, error)

	limits() (Limits, error)
	usage(kernel handle) (Usage, error)
	version() (int, error) // of the CUDA that the driver comes from: 12080 for 12.8

	close() error
}

// A cudaBackend also does what OpenCL cannot. Its handles of memory are addresses.
type cudaBackend interface {
	backend

	freeMemory() (int64, error)
	setStackSize(bytes int) error
	allocManaged(size int) (unsafe.Pointer, error) // released with free
	trim() error

	kernelNames(module handle) ([]string, error)
	parameters(kernel handle) ([]parameter, error)
	variable(module handle, name string) (address handle, size int, err error) // 0 if there is none
	allowShared(kernel handle, size int) error
	bestConfig(kernel handle, shared int) (Config, error)

	idle(queue handle) (bool, error)
	newGraph(commands []*command) (handle, error)
	replay(queue, graph handle) error
	releaseGraph(graph handle) error
}

// A proc is the address of a C function that takes integers and returns one. Calling it allocates nothing and is several
// times faster than through a function that purego makes, so it serves the calls that a program makes most.
// Whatever is passed by address must be on the heap, and be kept alive by the caller.
type proc uintptr

// frames holds lists of arguments, since purego moves any list that it is given to the heap.
var frames = sync.Pool{New: func() any { return new([11]uintptr) }}

func (p proc) call(args ...uintptr) int32 {
	frame := frames.Get().(*[11]uintptr)
	result, _, _ := purego.SyscallN(uintptr(p), frame[:copy(frame[:], args)]...)
	frames.Put(frame)
	return int32(result)
}

// bind loads a shared library and points each field of functions, a func or a proc, at the C function that the field's
// tag names. A field that is tagged optional stays zero if the library is too old to have that.
func bind[T any](functions *T, library string) error {
	runtime.LockOSThread() // dlerror gives the reason for a failure only on the thread that failed
	defer runtime.UnlockOSThread()
	lib, err := openLibrary(library)
	if err != nil {
		return fmt.Errorf("%w: %v", ErrNoDriver, err)
	}
	for field, value := range reflect.ValueOf(functions).Elem().Fields() {
		name, optional := strings.CutSuffix(field.Tag.Get("c"), ",optional")
		switch address, err := findSymbol(lib, name); {
		case err != nil && optional:
		case err != nil:
			return fmt.Errorf("%w that is new enough: %s lacks %s", ErrNoDriver, library, name)
		case value.Kind() == reflect.Func:
			purego.RegisterFunc(value.Addr().Interface(), address)
		default:
			value.SetUint(uint64(address))
		}
	}
	return nil
}

// fromC returns the text in buffer up to its first NUL.
func fromC(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(bytes.TrimSpace(text))
}

// toC returns a copy of text that ends in a NUL.
func toC(text []byte) []byte { return append(bytes.Clone(text), 0) }

// withLog adds to err what the driver's PTX compiler had to say.
func withLog(err error, log []byte) error {
	if text := fromC(log); err != nil && text != "" {
		return fmt.Errorf("%w\n%s", err, text)
	}
	return err
}
