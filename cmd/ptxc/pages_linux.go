package main

import (
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"
)

// A huge page takes one fault in place of 512, which saves 5 to 15% of a compile. The runtime maps its heap in
// aligned chunks as it grows, which drops any advice given before, and memory that is in use already has small pages.
// If the runtime should come to work otherwise, only the gain is lost.
const heapChunk = 4 << 20

// untouched holds heap that is set aside.
var untouched [][]byte

func allocateUntouched(size uintptr) (start uintptr) {
	block := make([]byte, size)
	untouched = append(untouched, block)
	return uintptr(unsafe.Pointer(&block[0]))
}

func adviseHugePages(start, size uintptr) {
	syscall.RawSyscall(syscall.SYS_MADVISE, start, size, syscall.MADV_HUGEPAGE)
}

// skipToHugePages moves on to a fresh chunk of heap, and has it backed by huge pages.
func skipToHugePages() {
	const (
		fromTop   = 128 << 10 // is taken from the top of the heap
		fromCache = 40 << 10  // is taken from the runtime's cache of pages
		cacheSize = 512 << 10
	)
	top := allocateUntouched(fromTop) + fromTop
	chunk := top + heapChunk - top%heapChunk
	allocateUntouched(chunk - top + fromTop)
	adviseHugePages(chunk, heapChunk)
	for range cacheSize / fromCache { // the cache still holds small pages
		if allocateUntouched(fromCache) >= chunk {
			return
		}
	}
}

// reserveHugePages has the next size bytes of heap backed by huge pages, at the price of one collection.
func reserveHugePages(size int) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // or the allocation would start another
	adviseHugePages(allocateUntouched(uintptr(size)), uintptr(size))
	untouched[len(untouched)-1] = nil
	runtime.GC()
}
