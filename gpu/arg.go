package gpu

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// An Arg is an argument of a kernel: a [*Buffer], a [*Managed], a [*Pinned], an [Address], or what [Value], [Bytes] or
// [Local] returns.
type Arg interface {
	argument() argument
}

// A kind is what an argument is, or what a parameter takes.
type kind uint8

const (
	bitsKind    kind = iota // a struct or array, or a parameter whose type says only its size
	integerKind             // also a generic pointer, in PTX that does not mark them
	floatKind
	pointerKind
	localKind
	opaqueKind // textures, surfaces and samplers
)

// An argument is an Arg in the form that drivers take.
type argument struct {
	kind   kind
	what   string // for messages; for a Value, the name of its type
	size   int
	small  [8]uint64 // the bytes, if they fit, so that most values are passed without allocating
	large  []byte
	memory span  // what a pointer points to, if this package knows
	err    error // why the argument is no good
}

func (a argument) argument() argument { return a }

func (a *argument) set(data []byte) {
	if a.size = len(data); a.size > len(bytesOf(a.small[:])) {
		a.large = bytes.Clone(data)
	} else {
		copy(bytesOf(a.small[:]), data)
	}
}

// data returns the address of the bytes, or nil for local memory.
func (a *argument) data() *byte {
	switch {
	case a.kind == localKind:
		return nil
	case a.large != nil:
		return &a.large[0]
	}
	return &bytesOf(a.small[:])[0]
}

func (a *argument) String() string {
	switch {
	case a.kind == pointerKind || a.kind == localKind:
		return a.what
	case a.what == "":
		return fmt.Sprintf("a value of %d bytes", a.size)
	}
	return fmt.Sprintf("a value of type %s (%d bytes)", a.what, a.size)
}

// resolve returns what arg stands for.
//
// The compiler assumes that a method of an interface keeps its receiver, and so would have callers allocate every
// [Value] and every list of arguments. None of these methods does, so the receiver is hidden from that analysis.
func resolve(arg Arg) argument {
	switch arg := arg.(type) {
	case nil:
		return pointerTo(0, "a null pointer")
	case argument: // by this case the compiler still sees that what an argument points to escapes
		return arg
	}
	return hidden(&arg).argument()
}

//go:nosplit
func hidden(arg *Arg) Arg {
	address := uintptr(unsafe.Pointer(arg)) // stays valid, as the stack cannot move in this function
	return **(**Arg)(unsafe.Pointer(&address))
}

// Value passes a copy of v: a number, or an array or struct of numbers that is laid out as the kernel expects.
// If v is an interface, it passes the value that v holds.
func Value[T any](v T) Arg { return valueOf(v) }

// valueOf is apart from Value so that Value is inlined, and its result can stay on the caller's stack.
func valueOf[T any](v T) argument {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Interface {
		return typedValue(t, bytesOf([]T{v}))
	}
	held := reflect.ValueOf(v)
	if !held.IsValid() {
		return argument{err: errors.New("the value is a nil interface")}
	}
	copied := reflect.New(held.Type())
	copied.Elem().Set(held)
	return typedValue(held.Type(), unsafe.Slice((*byte)(copied.UnsafePointer()), held.Type().Size()))
}

func typedValue(t reflect.Type, data []byte) argument {
	a := argument{what: t.String(), err: checkPlain(t)}
	a.set(data)
	switch k := t.Kind(); {
	case k == reflect.Float32 || k == reflect.Float64:
		a.kind = floatKind
	case reflect.Int <= k && k <= reflect.Uintptr:
		a.kind = integerKind
	}
	return a
}

// Bytes passes a copy of data as one value, for a struct whose size is known only at run time.
func Bytes(data []byte) Arg {
	var a argument
	a.set(data)
	return a
}

// Local gives each work-group size bytes for an OpenCL __local parameter.
func Local(size int) Arg {
	a := argument{kind: localKind, what: "local memory", size: size}
	if size <= 0 {
		a.err = fmt.Errorf("there cannot be %d bytes of local memory", size)
	}
	return a
}

// An Address is a pointer into the GPU's memory under CUDA: that of a [Buffer], or one from another library.
// It can be an element of a buffer, a field of a [Value], or an [Arg]. Nothing checks it, and it does not keep its
// memory from being freed.
type Address uint64

func (a Address) argument() argument { return pointerTo(a, anAddress) }

const anAddress = "an address"

func pointerTo(address Address, what string) argument {
	return argument{kind: pointerKind, what: what, size: 8, small: [8]uint64{uint64(address)}}
}

// pointerInto returns the argument for memory. Under OpenCL, the backend makes a buffer of it.
func pointerInto(memory span, what string) argument {
	a := pointerTo(Address(memory.address()), what)
	a.memory = memory
	return a
}

// accepts reports whether a can be passed as p.
func (p parameter) accepts(a *argument, r Runtime) bool {
	switch {
	case p.kind == localKind || a.kind == localKind:
		return p.kind == a.kind
	case p.kind == opaqueKind || p.size != a.size:
		return false
	case p.kind == a.kind:
		return true
	case a.kind == pointerKind:
		return r == CUDA && p.kind != floatKind // OpenCL binds buffers only to parameters marked .ptr
	default:
		return p.kind == bitsKind || a.kind == bitsKind && p.kind != pointerKind
	}
}

// checkPlain returns an error unless values of type t mean the same when they are copied to a GPU.
func checkPlain(t reflect.Type) error {
	switch k := t.Kind(); {
	case k == reflect.Array:
		return checkPlain(t.Elem())
	case k == reflect.Struct:
		for i := range t.NumField() { // Fields would allocate
			if err := checkPlain(t.Field(i).Type); err != nil {
				return err
			}
		}
	case k < reflect.Bool || k > reflect.Complex128:
		return fmt.Errorf("type %v refers to Go's memory, which a GPU cannot reach", t)
	}
	return nil
}

// bytesOf returns the memory of s.
func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(reflect.TypeFor[T]().Size()))
}
