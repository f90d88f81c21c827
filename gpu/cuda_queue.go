package gpu

import (
	"cmp"
	"fmt"
	"runtime"
	"time"
	"unsafe"
)

func (c *cudaContext) newQueue() (queue handle, err error) {
	err = c.do("making a stream", func() cuResult { return c.StreamCreate(&queue, cuStreamNonBlocking) })
	return queue, err
}

func (c *cudaContext) releaseQueue(queue handle) error {
	return c.do("closing a stream", func() cuResult { return c.StreamDestroy(queue) })
}

func (c *cudaContext) submit(queue handle, cmd *command) error {
	return c.checkCommand(cmd, c.current(func() cuResult { return c.issue(queue, cmd) }))
}

func (c *cudaContext) checkCommand(cmd *command, result cuResult) error {
	if result == 0 {
		return nil
	}
	return c.check(cmd.doing(), result)
}

// issue adds a command to a stream. The context is current.
func (c *cudaContext) issue(queue handle, cmd *command) cuResult {
	switch cmd.op {
	case opCopy:
		return c.MemcpyAsync.call(cmd.to.address(), cmd.from.address(), uintptr(cmd.to.size), uintptr(queue))
	case opFill:
		set := [...]proc{1: c.MemsetD8Async, 2: c.MemsetD16Async, 4: c.MemsetD32Async}[cmd.period]
		return set.call(cmd.to.address(), uintptr(cmd.pattern), uintptr(cmd.to.size/cmd.period), uintptr(queue))
	}
	if cmd.config.Cooperative || cmd.config.Cluster != (Dim{}) {
		return c.launchWithAttributes(queue, cmd)
	}
	defer runtime.KeepAlive(cmd) // a command and its slices are on the heap
	grid, block := cmd.config.Grid.extents(), cmd.config.Block.extents()
	return c.LaunchKernel.call(uintptr(cmd.kernel), uintptr(grid[0]), uintptr(grid[1]), uintptr(grid[2]),
		uintptr(block[0]), uintptr(block[1]), uintptr(block[2]), uintptr(cmd.config.Shared), uintptr(queue),
		uintptr(unsafe.Pointer(unsafe.SliceData(cmd.params))), 0)
}

func (c *cudaContext) launchWithAttributes(queue handle, cmd *command) cuResult {
	if c.LaunchKernelEx == nil {
		return cuErrorNotSupported
	}
	narrow := func(d Dim) [3]uint32 {
		extents := d.extents()
		return [...]uint32{uint32(extents[0]), uint32(extents[1]), uint32(extents[2])}
	}
	var attributes []cuLaunchAttribute
	if cmd.config.Cooperative {
		attributes = append(attributes, cuLaunchAttribute{id: cuLaunchCooperative, value: [16]uint32{1}})
	}
	if cluster := narrow(cmd.config.Cluster); cluster[0] > 0 {
		value := [16]uint32{cluster[0], cluster[1], cluster[2]}
		attributes = append(attributes, cuLaunchAttribute{id: cuLaunchCluster, value: value})
	}
	return c.LaunchKernelEx(&cuLaunchConfig{
		grid: narrow(cmd.config.Grid), block: narrow(cmd.config.Block), shared: uint32(cmd.config.Shared),
		stream: queue, attributes: &attributes[0], count: uint32(len(attributes)),
	}, cmd.kernel, cmd.params, 0)
}

func (c *cudaContext) launch(cmd *command) (time.Duration, error) {
	err := c.checkCommand(cmd, c.current(func() cuResult {
		return cmp.Or(
			c.EventRecord.call(uintptr(c.start), uintptr(cuDefaultStream)),
			c.issue(cuDefaultStream, cmd),
			c.EventRecord.call(uintptr(c.end), uintptr(cuDefaultStream)))
	}))
	if err == nil {
		err = c.await(c.end)
	}
	if err != nil {
		return 0, err
	}
	return c.elapsed(c.start, c.end)
}

// ask calls a function that queries or waits for a stream or an event.
func (c *cudaContext) ask(question proc, about handle) (ended bool, err error) {
	result := c.current(func() cuResult { return question.call(uintptr(about)) })
	if result == cuErrorNotReady {
		return false, nil
	}
	return result == 0, c.check("running", result)
}

func (c *cudaContext) idle(queue handle) (bool, error) { return c.ask(c.StreamQuery, queue) }

func (c *cudaContext) finish(queue handle) error {
	_, err := c.ask(c.StreamSynchronize, queue)
	return err
}

func (c *cudaContext) reached(event handle) (bool, error) { return c.ask(c.EventQuery, event) }

func (c *cudaContext) await(event handle) error {
	_, err := c.ask(c.EventSynchronize, event)
	return err
}

func (c *cudaContext) record(queue handle) (event handle, err error) {
	err = c.do("recording an event", func() cuResult {
		result := c.EventCreate(&event, cuEventBlockingSync)
		if result == 0 {
			if result = c.EventRecord.call(uintptr(event), uintptr(queue)); result != 0 {
				c.EventDestroy(event)
			}
		}
		return result
	})
	return event, err
}

func (c *cudaContext) releaseEvent(event handle) error {
	return c.do("releasing an event", func() cuResult { return c.EventDestroy(event) })
}

func (c *cudaContext) after(queue, event handle) error {
	return c.do("ordering streams", func() cuResult { return c.StreamWaitEvent.call(uintptr(queue), uintptr(event), 0) })
}

func (c *cudaContext) elapsed(start, end handle) (time.Duration, error) {
	c.timing.Lock()
	defer c.timing.Unlock()
	err := c.do("timing", func() cuResult {
		return c.EventElapsedTime.call(uintptr(unsafe.Pointer(&c.milliseconds)), uintptr(start), uintptr(end))
	})
	return time.Duration(float64(c.milliseconds) * float64(time.Millisecond)), err
}

// newGraph captures the commands on a stream of its own, so that no code of the user's runs during the capture.
func (c *cudaContext) newGraph(commands []*command) (exec handle, err error) {
	const doing = "making a graph"
	if c.GraphInstantiate == nil {
		return 0, errOldDriver(doing, "11.4")
	}
	queue, err := c.newQueue()
	if err != nil {
		return 0, err
	}
	defer c.releaseQueue(queue)
	var refused error
	err = c.do(doing, func() cuResult {
		if result := c.StreamBeginCapture(queue, cuCaptureRelaxed); result != 0 {
			return result
		}
		for i := 0; i < len(commands) && refused == nil; i++ {
			refused = c.checkCommand(commands[i], c.issue(queue, commands[i]))
		}
		var graph handle
		if result := c.StreamEndCapture(queue, &graph); result != 0 {
			return result
		}
		defer c.GraphDestroy(graph)
		if refused != nil {
			return 0
		}
		return c.GraphInstantiate(&exec, graph, 0)
	})
	if refused != nil {
		return 0, fmt.Errorf("%s: %w", doing, refused)
	}
	return exec, err
}

func (c *cudaContext) replay(queue, graph handle) error {
	return c.do("replaying a graph", func() cuResult { return c.GraphLaunch.call(uintptr(graph), uintptr(queue)) })
}

func (c *cudaContext) releaseGraph(graph handle) error {
	return c.do("closing a graph", func() cuResult { return c.GraphExecDestroy(graph) })
}
