package gpu

import (
	"cmp"
	"fmt"
	"unsafe"
)

func (c *openCLContext) alloc(size int) (handle, error) {
	var status clStatus
	buffer := c.CreateBuffer(c.ctx, clMemReadWrite, size, 0, &status)
	if status == 0 { // the driver allocates at the first use, so a shortage may show only here
		status = cmp.Or(c.EnqueueFillBuffer(c.queue, buffer, new(byte), 1, 0, size, 0, 0, 0), c.Finish(c.queue))
		if status != 0 {
			c.ReleaseMemObject(buffer)
		}
	}
	return buffer, status.check(fmt.Sprintf("allocating %d bytes", size))
}

func (c *openCLContext) free(memory handle) error {
	return c.ReleaseMemObject(memory).check("freeing memory")
}

func (c *openCLContext) allocQueued(_ handle, size int, memory *handle) error {
	var status clStatus
	*memory = c.CreateBuffer(c.ctx, clMemReadWrite, size, 0, &status)
	return status.check(fmt.Sprintf("allocating %d bytes", size))
}

// freeQueued need not queue anything: OpenCL keeps a buffer until the work that uses it has ended.
func (c *openCLContext) freeQueued(_, memory handle) error { return c.free(memory) }

// allocPinned maps a buffer in the host's memory, which is what NVIDIA's driver pins.
func (c *openCLContext) allocPinned(size int) (buffer handle, host unsafe.Pointer, err error) {
	var status clStatus
	if buffer = c.CreateBuffer(c.ctx, clMemReadWrite|clMemAllocHostPtr, size, 0, &status); status == 0 {
		if host = c.EnqueueMapBuffer(c.queue, buffer, clBlocking, clMapReadWrite, 0, size, 0, 0, 0, &status); status != 0 {
			c.ReleaseMemObject(buffer)
		}
	}
	return buffer, host, status.check(fmt.Sprintf("pinning %d bytes", size))
}

func (c *openCLContext) freePinned(memory handle, host unsafe.Pointer) error {
	return cmp.Or(c.EnqueueUnmapMemObject(c.queue, memory, host, 0, 0, 0), c.Finish(c.queue), c.ReleaseMemObject(memory)).
		check("freeing pinned memory")
}

// write waits for the queue too: a blocking write promises only that it has taken the data.
func (c *openCLContext) write(to span, data []byte) error {
	return cmp.Or(c.EnqueueWriteBuffer(c.queue, to.base, clBlocking, to.offset, len(data), data, 0, 0, 0), c.Finish(c.queue)).
		check("copying to the GPU")
}

func (c *openCLContext) read(from span, data []byte) error {
	return c.EnqueueReadBuffer(c.queue, from.base, clBlocking, from.offset, len(data), data, 0, 0, 0).
		check("copying from the GPU")
}
