package gpu

import (
	"cmp"
	"fmt"
	"time"
	"unsafe"
)

func (c *openCLContext) newQueue() (handle, error) {
	var status clStatus
	queue := c.CreateCommandQueue(c.ctx, c.device, clQueueProfilingEnable, &status)
	return queue, status.check("making a command queue")
}

func (c *openCLContext) releaseQueue(queue handle) error {
	return c.ReleaseCommandQueue(queue).check("closing a stream")
}

func (c *openCLContext) submit(queue handle, cmd *command) error {
	var status clStatus
	switch to, from := cmd.to, cmd.from; {
	case cmd.op == opLaunch:
		if err := c.enqueueKernel(queue, cmd, nil); err != nil {
			return err
		}
	case cmd.op == opFill:
		pattern := bytesOf([]uint32{cmd.pattern})
		status = c.EnqueueFillBuffer(queue, to.base, &pattern[0], cmd.period, to.offset, to.size, 0, 0, 0)
	case from.host != nil:
		data := unsafe.Slice((*byte)(from.onHost()), from.size)
		status = c.EnqueueWriteBuffer(queue, to.base, 0, to.offset, to.size, data, 0, 0, 0)
	case to.host != nil:
		data := unsafe.Slice((*byte)(to.onHost()), to.size)
		status = c.EnqueueReadBuffer(queue, from.base, 0, from.offset, to.size, data, 0, 0, 0)
	default:
		status = c.EnqueueCopyBuffer(queue, from.base, to.base, from.offset, to.offset, to.size, 0, 0, 0)
	}
	return cmp.Or(status, c.Flush(queue)).check(cmd.doing()) // without a flush, the work need not start
}

func (c *openCLContext) enqueueKernel(queue handle, cmd *command, event *handle) error {
	c.launching.Lock()
	defer c.launching.Unlock()
	for i := range cmd.args {
		var status clStatus
		a, data := &cmd.args[i], cmd.params[i]
		if memory := a.memory; memory.offset > 0 {
			buffer := memory.base // will do for an empty view
			if memory.size > 0 {
				buffer = c.CreateSubBuffer(memory.base, 0, clBufferRegion, &[2]int{memory.offset, memory.size}, &status)
				if status != 0 {
					return status.check(fmt.Sprintf("argument %d, a view from byte %d", i+1, memory.offset))
				}
				defer c.ReleaseMemObject(buffer)
			}
			data = &bytesOf([]handle{buffer})[0]
		}
		if status = c.SetKernelArg(cmd.kernel, uint32(i), a.size, data); status != 0 {
			return status.check(fmt.Sprintf("argument %d", i+1))
		}
	}
	grid, block := cmd.config.Grid.extents(), cmd.config.Block.extents()
	global := []int{grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]}
	return c.EnqueueNDRangeKernel(queue, cmd.kernel, 3, 0, global, block[:], 0, 0, event).check(cmd.doing())
}

func (c *openCLContext) launch(cmd *command) (time.Duration, error) {
	var event handle
	if err := c.enqueueKernel(c.queue, cmd, &event); err != nil {
		return 0, err
	}
	defer c.ReleaseEvent(event)
	if err := c.await(event); err != nil {
		return 0, err
	}
	return c.between(event, clProfilingCommandStart, event)
}

func (c *openCLContext) finish(queue handle) error { return c.Finish(queue).checkWait() }

func (c *openCLContext) record(queue handle) (event handle, err error) {
	status := c.EnqueueMarker(queue, 0, 0, &event)
	if status == 0 {
		if status = c.Flush(queue); status != 0 {
			c.ReleaseEvent(event)
		}
	}
	return event, status.checkWait()
}

func (c *openCLContext) releaseEvent(event handle) error {
	return c.ReleaseEvent(event).check("releasing an event")
}

func (c *openCLContext) after(queue, event handle) error {
	return c.EnqueueBarrier(queue, 1, &event, 0).check("ordering streams")
}

func (c *openCLContext) reached(event handle) (bool, error) {
	var state clStatus // above 0 until the event is reached, and below 0 after a fault
	status := c.GetEventInfo(event, clEventExecutionStatus, int(unsafe.Sizeof(state)), &state, 0)
	return status == 0 && state == 0, cmp.Or(status, min(state, 0)).checkWait()
}

func (c *openCLContext) await(event handle) error { return c.WaitForEvents(1, &event).checkWait() }

func (c *openCLContext) elapsed(start, end handle) (time.Duration, error) {
	return c.between(start, clProfilingCommandEnd, end)
}

// between returns the time from a moment of one command to the end of another.
func (c *openCLContext) between(first handle, moment uint32, last handle) (time.Duration, error) {
	var start, end uint64 // in nanoseconds
	status := cmp.Or(
		c.GetEventProfilingInfo(first, moment, int(unsafe.Sizeof(start)), &start, 0),
		c.GetEventProfilingInfo(last, clProfilingCommandEnd, int(unsafe.Sizeof(end)), &end, 0))
	return time.Duration(end - start), status.check("timing")
}
