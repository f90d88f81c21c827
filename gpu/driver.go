package gpu

import (
	"bytes"
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A handle is a driver's name for one of its objects.
type handle uintptr

// A driver is a runtime whose library has been loaded.
type driver interface {
	devices() ([]Info, error) // at least one, or an error
	open(index int) (context, error)
}

// A context is a runtime's hold on one GPU. Its caller has checked all arguments, and makes one call at a time, but
// for load, which may overlap anything except close.
type context interface {
	load(ptx []byte) (module handle, err error)
	unload(module handle) error
	kernel(module handle, name string) (handle, error)
	releaseKernel(kernel handle) error
	launch(kernel handle, config Config, args []argument) (time.Duration, error)

	alloc(size int) (memory handle, err error) // filled with zeros
	free(memory handle) error
	write(memory handle, data []byte) error
	read(memory handle, data []byte) error

	close() error
}

// A managingContext also has memory that host and device both address. It is released with free.
type managingContext interface {
	freeMemory() (int64, error)
	allocManaged(size int) (unsafe.Pointer, error)
}

// bind loads a shared library and points each field of functions at the C function that the field's tag names.
func bind[T any](functions *T, library string) error {
	lib, err := openLibrary(library)
	if err != nil {
		return fmt.Errorf("%w: %v", ErrNoDriver, err)
	}
	for field, value := range reflect.ValueOf(functions).Elem().Fields() {
		name := field.Tag.Get("c")
		address, err := findSymbol(lib, name)
		if err != nil {
			return fmt.Errorf("%w that is new enough: %s lacks %s", ErrNoDriver, library, name)
		}
		purego.RegisterFunc(value.Addr().Interface(), address)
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
