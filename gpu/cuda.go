package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"
)

func (cu *cuda) devices() ([]Info, error) {
	var count int32
	result := cu.DeviceGetCount(&count)
	if result == 0 && count == 0 {
		return nil, fmt.Errorf("%w: the CUDA driver is installed, but finds none", ErrNoGPU)
	}
	var infos []Info
	for index := int32(0); index < count && result == 0; index++ {
		var device, major, minor int32
		var memory int
		name := make([]byte, 256)
		result = cu.DeviceGet(&device, index)
		result = cmp.Or(result,
			cu.DeviceGetName(name, int32(len(name)), device),
			cu.DeviceGetAttribute(&major, cuDeviceComputeCapabilityMajor, device),
			cu.DeviceGetAttribute(&minor, cuDeviceComputeCapabilityMinor, device),
			cu.DeviceTotalMem(&memory, device))
		infos = append(infos, Info{CUDA, int(index), fromC(name), int(10*major + minor), int64(memory)})
	}
	if result != 0 {
		return nil, cu.check("listing GPUs", result)
	}
	return infos, nil
}

// A cudaContext uses the GPU's primary context, which it shares with any other CUDA code in the process.
type cudaContext struct {
	*cuda
	device     int32
	primary    handle
	start, end handle // events that time a launch

	timing       sync.Mutex
	milliseconds float32 // the driver's answer goes here, as a local variable would be allocated for every launch

	poolMu sync.Mutex
	pool   handle // 0 until it is needed
}

func (cu *cuda) open(index int) (backend, error) {
	const doing = "opening the GPU"
	c := &cudaContext{cuda: cu}
	if err := cu.check(doing, cu.DeviceGet(&c.device, int32(index))); err != nil {
		return nil, err
	}
	if err := cu.check(doing, cu.PrimaryCtxRetain(&c.primary, c.device)); err != nil {
		return nil, err
	}
	err := c.do(doing, func() cuResult { return cmp.Or(c.EventCreate(&c.start, 0), c.EventCreate(&c.end, 0)) })
	if err != nil {
		cu.PrimaryCtxRelease(c.device)
		return nil, err
	}
	return c, nil
}

var _ cudaBackend = (*cudaContext)(nil)

// current runs calls with the context current. That is a property of an OS thread, so the goroutine stays on one, and
// leaves it as it was.
func (c *cudaContext) current(calls func() cuResult) cuResult {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if result := c.CtxPushCurrent.call(uintptr(c.primary)); result != 0 {
		return result
	}
	defer c.CtxPopCurrent.call(0)
	return calls()
}

func (c *cudaContext) do(doing string, calls func() cuResult) error {
	return c.check(doing, c.current(calls))
}

func (c *cudaContext) close() error {
	const doing = "closing the GPU"
	err := c.do(doing, func() cuResult {
		result := cmp.Or(c.EventDestroy(c.start), c.EventDestroy(c.end))
		if c.pool != 0 {
			result = cmp.Or(result, c.MemPoolDestroy(c.pool))
		}
		return result
	})
	return errors.Join(err, c.check(doing, c.PrimaryCtxRelease(c.device)))
}

func (c *cudaContext) version() (int, error) {
	var version int32
	err := c.check("asking for the driver's version", c.DriverGetVersion(&version))
	return int(version), err
}

// attributes stores the value of each attribute where the map says.
func (c *cudaContext) attributes(doing string, get func(*int32, int32) cuResult, places map[int32]*int) error {
	return c.do(doing, func() (result cuResult) {
		for attribute, place := range places {
			var value int32
			result = cmp.Or(result, get(&value, attribute))
			*place = int(value)
		}
		return result
	})
}

func (c *cudaContext) limits() (l Limits, err error) {
	get := func(value *int32, attribute int32) cuResult { return c.DeviceGetAttribute(value, attribute, c.device) }
	err = c.attributes("asking for the GPU's limits", get, map[int32]*int{
		cuDeviceMultiprocessorCount: &l.SMs, cuDeviceWarpSize: &l.WarpSize, cuDeviceL2CacheSize: &l.L2Cache,
		cuDeviceMaxThreadsPerBlock: &l.ThreadsPerBlock, cuDeviceMaxThreadsPerSM: &l.ThreadsPerSM,
		cuDeviceMaxSharedPerBlockOptIn: &l.SharedPerBlock, cuDeviceMaxSharedPerSM: &l.SharedPerSM,
		cuDeviceMaxRegistersPerBlock: &l.RegistersPerBlock,
	})
	return l, err
}
