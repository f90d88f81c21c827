package main

// What nvvm.c calls.

// #include <stdint.h>
import "C"

import (
	"runtime/cgo"
	"unsafe"

	"github.com/ptxc/ptxc/internal/libnvvm"
	"github.com/ptxc/ptxc/internal/limit"
)

// with calls use on the program behind a handle, which may be null or destroyed.
func with(handle C.uintptr_t, use func(*libnvvm.Program) libnvvm.Result) (result C.int) {
	result = C.int(libnvvm.InvalidProgram)
	defer func() { _ = recover() }() // Value panics on a bad handle
	return C.int(use(cgo.Handle(handle).Value().(*libnvvm.Program)))
}

//export ptxcCreate
func ptxcCreate() C.uintptr_t { return C.uintptr_t(cgo.NewHandle(new(libnvvm.Program))) }

//export ptxcDestroy
func ptxcDestroy(handle C.uintptr_t) C.int {
	return with(handle, func(*libnvvm.Program) libnvvm.Result {
		cgo.Handle(handle).Delete()
		return libnvvm.Success
	})
}

//export ptxcAdd
func ptxcAdd(handle C.uintptr_t, data unsafe.Pointer, size C.size_t, name *C.char, lazy bool) C.int {
	return with(handle, func(p *libnvvm.Program) libnvvm.Result {
		if data == nil || size > limit.FileSize {
			return libnvvm.InvalidInput
		}
		p.Add(C.GoString(name), unsafe.Slice((*byte)(data), size), lazy)
		return libnvvm.Success
	})
}

//export ptxcVerify
func ptxcVerify(handle C.uintptr_t, count C.int, options **C.char) C.int {
	return withOptions(handle, count, options, (*libnvvm.Program).Verify)
}

//export ptxcCompile
func ptxcCompile(handle C.uintptr_t, count C.int, options **C.char) C.int {
	return withOptions(handle, count, options, (*libnvvm.Program).Compile)
}

func withOptions(
	handle C.uintptr_t, count C.int, options **C.char, use func(*libnvvm.Program, []string) libnvvm.Result,
) C.int {
	return with(handle, func(p *libnvvm.Program) libnvvm.Result {
		if count < 0 || count > 0 && options == nil {
			return libnvvm.InvalidOption
		}
		words := make([]string, count)
		for i, option := range unsafe.Slice(options, count) {
			words[i] = C.GoString(option)
		}
		return use(p, words)
	})
}

//export ptxcGet
func ptxcGet(handle C.uintptr_t, wantLog bool, size *C.size_t, buffer *C.char) C.int {
	return with(handle, func(p *libnvvm.Program) libnvvm.Result {
		text, log := p.Output()
		if wantLog {
			text = log
		}
		if size != nil {
			*size = C.size_t(len(text) + 1)
		}
		if buffer != nil {
			place := unsafe.Slice((*byte)(unsafe.Pointer(buffer)), len(text)+1)
			place[copy(place, text)] = 0
		}
		return libnvvm.Success
	})
}
