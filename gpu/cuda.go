package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"
	"unsafe"
)

// cuResult is CUDA's CUresult.
type cuResult int32

// Constants from the CUDA driver API.
const (
	cuErrorOutOfMemory cuResult = 2
	cuErrorStubLibrary cuResult = 34
	cuErrorNoDevice    cuResult = 100

	cuDeviceComputeCapabilityMajor = 75
	cuDeviceComputeCapabilityMinor = 76
	cuFuncMaxDynamicSharedBytes    = 8
	cuJITErrorLogBuffer            = 5
	cuJITErrorLogBufferSize        = 6
	cuMemAttachGlobal              = 1

	cuDefaultStream handle = 0
)

// cuda holds the functions of the CUDA driver API that this package calls.
type cuda struct {
	Init           func(flags uint32) cuResult                 `c:"cuInit"`
	GetErrorName   func(result cuResult, name **byte) cuResult `c:"cuGetErrorName"`
	GetErrorString func(result cuResult, text **byte) cuResult `c:"cuGetErrorString"`

	DeviceGetCount     func(count *int32) cuResult                          `c:"cuDeviceGetCount"`
	DeviceGet          func(device *int32, index int32) cuResult            `c:"cuDeviceGet"`
	DeviceGetName      func(name []byte, size, device int32) cuResult       `c:"cuDeviceGetName"`
	DeviceGetAttribute func(value *int32, attribute, device int32) cuResult `c:"cuDeviceGetAttribute"`
	DeviceTotalMem     func(size *int, device int32) cuResult               `c:"cuDeviceTotalMem_v2"`

	PrimaryCtxRetain  func(ctx *handle, device int32) cuResult `c:"cuDevicePrimaryCtxRetain"`
	PrimaryCtxRelease func(device int32) cuResult              `c:"cuDevicePrimaryCtxRelease_v2"`
	CtxPushCurrent    func(ctx handle) cuResult                `c:"cuCtxPushCurrent_v2"`
	CtxPopCurrent     func(ctx *handle) cuResult               `c:"cuCtxPopCurrent_v2"`

	ModuleLoadDataEx  func(module *handle, ptx []byte, count uint32, options []int32, values *jitLog) cuResult `c:"cuModuleLoadDataEx"`
	ModuleUnload      func(module handle) cuResult                                                             `c:"cuModuleUnload"`
	ModuleGetFunction func(kernel *handle, module handle, name string) cuResult                                `c:"cuModuleGetFunction"`

	FuncSetAttribute func(kernel handle, attribute, value int32) cuResult `c:"cuFuncSetAttribute"`
	LaunchKernel     func(kernel handle, gridX, gridY, gridZ, blockX, blockY, blockZ, shared uint32,
		stream handle, params, extra []*byte) cuResult `c:"cuLaunchKernel"`

	EventCreate      func(event *handle, flags uint32) cuResult              `c:"cuEventCreate"`
	EventDestroy     func(event handle) cuResult                             `c:"cuEventDestroy_v2"`
	EventRecord      func(event, stream handle) cuResult                     `c:"cuEventRecord"`
	EventSynchronize func(event handle) cuResult                             `c:"cuEventSynchronize"`
	EventElapsedTime func(milliseconds *float32, start, end handle) cuResult `c:"cuEventElapsedTime"`

	MemGetInfo      func(free, total *int) cuResult                                `c:"cuMemGetInfo_v2"`
	MemAlloc        func(memory *handle, size int) cuResult                        `c:"cuMemAlloc_v2"`
	MemAllocManaged func(address *unsafe.Pointer, size int, flags uint32) cuResult `c:"cuMemAllocManaged"`
	MemFree         func(memory handle) cuResult                                   `c:"cuMemFree_v2"`
	MemsetD8        func(memory handle, value uint8, size int) cuResult            `c:"cuMemsetD8_v2"`
	MemcpyHtoD      func(to handle, from []byte, size int) cuResult                `c:"cuMemcpyHtoD_v2"`
	MemcpyDtoH      func(to []byte, from handle, size int) cuResult                `c:"cuMemcpyDtoH_v2"`
}

// jitLog holds the values of the options cuJITErrorLogBuffer and cuJITErrorLogBufferSize.
type jitLog struct {
	buffer *byte
	size   int
}

var loadCUDA = sync.OnceValues(func() (driver, error) {
	cu := new(cuda)
	if err := bind(cu, cudaLibrary); err != nil {
		return nil, err
	}
	return cu, cu.check("starting CUDA", cu.Init(0))
})

// check turns the result of what was being done into an error, or nil.
func (cu *cuda) check(doing string, result cuResult) error {
	switch result {
	case 0:
		return nil
	case cuErrorOutOfMemory:
		return fmt.Errorf("%s: %w", doing, ErrOutOfMemory)
	case cuErrorNoDevice:
		return fmt.Errorf("%w: the CUDA driver is installed, but finds none", ErrNoGPU)
	case cuErrorStubLibrary:
		return fmt.Errorf("%w: %s is the toolkit's stub", ErrNoDriver, cudaLibrary)
	}
	var name, text *byte
	if cu.GetErrorName(result, &name) != 0 || cu.GetErrorString(result, &text) != 0 {
		return fmt.Errorf("%s: CUDA error %d", doing, result)
	}
	return fmt.Errorf("%s: %s (%s)", doing, stringAt(text), stringAt(name))
}

// stringAt returns the C string that starts at p.
func stringAt(p *byte) string {
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}

func (cu *cuda) devices() ([]Info, error) {
	var count int32
	result := cu.DeviceGetCount(&count)
	if result == 0 && count == 0 {
		result = cuErrorNoDevice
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
}

func (cu *cuda) open(index int) (context, error) {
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

// do runs calls with the context current. That is a property of an OS thread, so the goroutine stays on one, and
// leaves it as it was.
func (c *cudaContext) do(doing string, calls func() cuResult) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := c.check(doing, c.CtxPushCurrent(c.primary)); err != nil {
		return err
	}
	defer c.CtxPopCurrent(new(handle))
	return c.check(doing, calls())
}

func (c *cudaContext) close() error {
	const doing = "closing the GPU"
	err := c.do(doing, func() cuResult { return cmp.Or(c.EventDestroy(c.start), c.EventDestroy(c.end)) })
	return errors.Join(err, c.check(doing, c.PrimaryCtxRelease(c.device)))
}

func (c *cudaContext) load(ptx []byte) (module handle, err error) {
	log := make([]byte, 16<<10)
	options := []int32{cuJITErrorLogBuffer, cuJITErrorLogBufferSize}
	err = c.do("loading PTX", func() cuResult {
		return c.ModuleLoadDataEx(&module, toC(ptx), uint32(len(options)), options, &jitLog{&log[0], len(log)})
	})
	return module, withLog(err, log)
}

func (c *cudaContext) unload(module handle) error {
	return c.do("unloading a module", func() cuResult { return c.ModuleUnload(module) })
}

func (c *cudaContext) kernel(module handle, name string) (kernel handle, err error) {
	err = c.do("finding "+name, func() cuResult { return c.ModuleGetFunction(&kernel, module, name) })
	return kernel, err
}

// releaseKernel has nothing to do: CUDA's kernels go with their module.
func (c *cudaContext) releaseKernel(handle) error { return nil }

func (c *cudaContext) launch(kernel handle, config Config, args []argument) (time.Duration, error) {
	if config.Shared > 0 { // more than 48 KiB in all has to be asked for
		err := c.do(fmt.Sprintf("reserving %d bytes of shared memory", config.Shared), func() cuResult {
			return c.FuncSetAttribute(kernel, cuFuncMaxDynamicSharedBytes, int32(config.Shared))
		})
		if err != nil {
			return 0, err
		}
	}
	var params []*byte
	for _, a := range args {
		params = append(params, unsafe.SliceData(a.data))
	}
	grid, block := config.Grid.extents(), config.Block.extents()
	err := c.do(fmt.Sprintf("launching %v blocks of %v threads", grid, block), func() cuResult {
		return cmp.Or(
			c.EventRecord(c.start, cuDefaultStream),
			c.LaunchKernel(kernel, uint32(grid[0]), uint32(grid[1]), uint32(grid[2]),
				uint32(block[0]), uint32(block[1]), uint32(block[2]), uint32(config.Shared), cuDefaultStream, params, nil),
			c.EventRecord(c.end, cuDefaultStream))
	})
	if err != nil {
		return 0, err
	}
	defer flushPrintf()
	var milliseconds float32
	err = c.do("running", func() cuResult {
		return cmp.Or(c.EventSynchronize(c.end), c.EventElapsedTime(&milliseconds, c.start, c.end))
	})
	return time.Duration(float64(milliseconds) * float64(time.Millisecond)), err
}

func (c *cudaContext) alloc(size int) (memory handle, err error) {
	err = c.do(fmt.Sprintf("allocating %d bytes", size), func() cuResult {
		result := c.MemAlloc(&memory, size)
		if result == 0 {
			if result = c.MemsetD8(memory, 0, size); result != 0 {
				c.MemFree(memory)
			}
		}
		return result
	})
	return memory, err
}

func (c *cudaContext) freeMemory() (int64, error) {
	var free, total int
	err := c.do("measuring free memory", func() cuResult { return c.MemGetInfo(&free, &total) })
	return int64(free), err
}

func (c *cudaContext) allocManaged(size int) (address unsafe.Pointer, err error) {
	err = c.do("allocating managed memory", func() cuResult { return c.MemAllocManaged(&address, size, cuMemAttachGlobal) })
	return address, err
}

func (c *cudaContext) free(memory handle) error {
	return c.do("freeing memory", func() cuResult { return c.MemFree(memory) })
}

func (c *cudaContext) write(memory handle, data []byte) error {
	return c.do("copying to the GPU", func() cuResult { return c.MemcpyHtoD(memory, data, len(data)) })
}

func (c *cudaContext) read(memory handle, data []byte) error {
	return c.do("copying from the GPU", func() cuResult { return c.MemcpyDtoH(data, memory, len(data)) })
}
