package gpu

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"
)

// An Arg is an argument of a kernel: a [*Buffer], a [*Managed], or what [Value], [Bytes] or [Local] returns.
type Arg interface {
	argumentFor(*Device) (argument, error)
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
	kind kind
	what string // for messages
	size int
	data []byte // nil for local memory
	err  error  // why the argument is no good
}

func (a argument) argumentFor(*Device) (argument, error) { return a, a.err }

// Value passes a copy of v: a number, or an array or struct of numbers that is laid out as the kernel expects.
func Value[T any](v T) Arg {
	t := reflect.TypeFor[T]()
	data := bytesOf([]T{v})
	what := fmt.Sprintf("a value of type %v (%d bytes)", t, len(data))
	a := argument{what: what, size: len(data), data: data, err: checkPlain(t)}
	switch value := reflect.ValueOf(v); {
	case value.CanFloat():
		a.kind = floatKind
	case value.CanInt(), value.CanUint():
		a.kind = integerKind
	}
	return a
}

// Bytes passes a copy of data as one value, for a struct whose size is known only at run time.
func Bytes(data []byte) Arg {
	return argument{what: fmt.Sprintf("a value of %d bytes", len(data)), size: len(data), data: bytes.Clone(data)}
}

// Local gives each work-group size bytes for an OpenCL __local parameter.
func Local(size int) Arg {
	a := argument{kind: localKind, what: "local memory", size: size}
	if size <= 0 {
		a.err = fmt.Errorf("there cannot be %d bytes of local memory", size)
	}
	return a
}

func pointerTo(memory handle, what string) argument {
	data := binary.NativeEndian.AppendUint64(nil, uint64(memory))
	return argument{kind: pointerKind, what: what, size: len(data), data: data}
}

// accepts reports whether a can be passed as p.
func (p parameter) accepts(a argument, r Runtime) bool {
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
		for field := range t.Fields() {
			if err := checkPlain(field.Type); err != nil {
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
