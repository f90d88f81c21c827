package gpu

import (
	"cmp"
	"fmt"
	"math"
	"unsafe"
)

// allocating turns the result of an allocation into an error, or nil.
func (c *cudaContext) allocating(size int, result cuResult) error {
	if result == 0 {
		return nil
	}
	return c.check(fmt.Sprintf("allocating %d bytes", size), result)
}

// synchronize waits for the default stream. A fill or an upload there may still be under way when its call returns,
// and no other stream would wait for it.
func (c *cudaContext) synchronize() cuResult {
	return c.StreamSynchronize.call(uintptr(cuDefaultStream))
}

func (c *cudaContext) alloc(size int) (memory handle, err error) {
	err = c.allocating(size, c.current(func() cuResult {
		result := c.MemAlloc(&memory, size)
		if result == 0 {
			result = cmp.Or(c.MemsetD8Async.call(uintptr(memory), 0, uintptr(size), uintptr(cuDefaultStream)), c.synchronize())
			if result != 0 {
				c.MemFree(memory)
			}
		}
		return result
	}))
	return memory, err
}

func (c *cudaContext) allocManaged(size int) (address unsafe.Pointer, err error) {
	err = c.do("allocating managed memory", func() cuResult { return c.MemAllocManaged(&address, size, cuMemAttachGlobal) })
	return address, err
}

func (c *cudaContext) free(memory handle) error {
	return c.do("freeing memory", func() cuResult { return c.MemFree(memory) })
}

func (c *cudaContext) allocPinned(size int) (_ handle, host unsafe.Pointer, err error) {
	err = c.do(fmt.Sprintf("pinning %d bytes", size), func() cuResult { return c.MemHostAlloc(&host, size, 0) })
	return handle(host), host, err
}

func (c *cudaContext) freePinned(memory handle, _ unsafe.Pointer) error {
	return c.do("freeing pinned memory", func() cuResult { return c.MemFreeHost(memory) })
}

func (c *cudaContext) freeMemory() (int64, error) {
	var free, total int
	err := c.do("measuring free memory", func() cuResult { return c.MemGetInfo(&free, &total) })
	return int64(free), err
}

func (c *cudaContext) setStackSize(bytes int) error {
	const cuLimitStackSize = 0
	return c.do("setting the size of the stack", func() cuResult { return c.CtxSetLimit(cuLimitStackSize, bytes) })
}

func (c *cudaContext) write(to span, data []byte) error {
	return c.do("copying to the GPU", func() cuResult {
		return cmp.Or(c.MemcpyHtoD(to.address(), data, len(data)), c.synchronize())
	})
}

func (c *cudaContext) read(from span, data []byte) error {
	return c.do("copying from the GPU", func() cuResult { return c.MemcpyDtoH(data, from.address(), len(data)) })
}

// ownPool returns a pool that is apart from the driver's default one, so that its settings affect no other library.
func (c *cudaContext) ownPool() (handle, error) {
	const doing = "making a pool of memory"
	c.poolMu.Lock()
	defer c.poolMu.Unlock()
	switch {
	case c.pool != 0:
		return c.pool, nil
	case c.MemPoolCreate == nil:
		return 0, errOldDriver(doing, "11.2")
	}
	err := c.do(doing, func() cuResult {
		properties := cuPoolProperties{allocation: cuMemAllocationPinned, location: cuMemLocationDevice, device: c.device}
		if result := c.MemPoolCreate(&c.pool, &properties); result != 0 {
			c.pool = 0
			return result
		}
		// By default a pool gives its memory back at every wait, and makes one stream wait for another to reuse memory.
		return cmp.Or(
			c.MemPoolSetAttribute(c.pool, cuPoolReleaseThreshold, new(uint64(math.MaxUint64))),
			c.MemPoolSetAttribute(c.pool, cuPoolReuseAllowInternalDependencies, new(uint64(0))))
	})
	return c.pool, err
}

func (c *cudaContext) allocQueued(queue handle, size int, memory *handle) error {
	pool, err := c.ownPool()
	if err != nil {
		return err
	}
	return c.allocating(size, c.current(func() cuResult { // memory is a field of a resource, and so on the heap
		return c.MemAllocFromPool.call(uintptr(unsafe.Pointer(memory)), uintptr(size), uintptr(pool), uintptr(queue))
	}))
}

func (c *cudaContext) freeQueued(queue, memory handle) error {
	return c.do("freeing memory", func() cuResult { return c.MemFreeAsync.call(uintptr(memory), uintptr(queue)) })
}

func (c *cudaContext) trim() error {
	c.poolMu.Lock()
	defer c.poolMu.Unlock()
	if c.pool == 0 {
		return nil
	}
	return c.do("trimming the pool", func() cuResult { return c.MemPoolTrimTo(c.pool, 0) })
}
