package main

import (
	"syscall"
	"unsafe"
)

// skipped holds heap that is set aside, and never touched.
var skipped []byte

// useHugePages has the next 4 MB of heap backed by two page faults instead of a thousand, which for a middling input
// are a fifth of the run. The runtime maps its heap in aligned chunks, and one that is in use already has small pages. So
// this skips to a fresh one, and advises the kernel of it. If the runtime should work otherwise, only the gain is lost.
func useHugePages() {
	const chunk, largeObject = 4 << 20, 40 << 10 // a large object is taken from the top of the heap
	skipped = make([]byte, largeObject)
	top := uintptr(unsafe.Pointer(&skipped[0])) + largeObject
	left := chunk - top%chunk
	skipped = make([]byte, left+largeObject)
	syscall.RawSyscall(syscall.SYS_MADVISE, top+left, chunk, syscall.MADV_HUGEPAGE)
}
