package gpu

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// Constants from OpenCL 1.2 and NVIDIA's device attribute extension.
const (
	clPlatformName                   = 0x0902
	clDeviceTypeGPU                  = 1 << 2
	clDeviceGlobalMemSize            = 0x101f
	clDeviceName                     = 0x102b
	clDeviceComputeCapabilityMajorNV = 0x4000
	clDeviceComputeCapabilityMinorNV = 0x4001
	clQueueProfilingEnable           = 1 << 1
	clMemReadWrite                   = 1 << 0
	clProgramBuildLog                = 0x1183
	clProfilingCommandStart          = 0x1282
	clProfilingCommandEnd            = 0x1283
	clBlocking                       = 1
)

// openCL holds the functions of OpenCL that this package calls. Parameters of type unused take 0, for a null pointer.
type openCL struct {
	GetPlatformIDs  func(size uint32, platforms []handle, count *uint32) clStatus                             `c:"clGetPlatformIDs"`
	GetPlatformInfo func(platform handle, name uint32, size int, value []byte, _ unused) clStatus             `c:"clGetPlatformInfo"`
	GetDeviceIDs    func(platform handle, kind uint64, size uint32, devices []handle, count *uint32) clStatus `c:"clGetDeviceIDs"`
	GetDeviceInfo   func(device handle, name uint32, size int, value unsafe.Pointer, _ unused) clStatus       `c:"clGetDeviceInfo"`

	CreateContext      func(_ unused, count uint32, devices *handle, _, _ unused, status *clStatus) handle `c:"clCreateContext"`
	CreateCommandQueue func(ctx, device handle, properties uint64, status *clStatus) handle                `c:"clCreateCommandQueue"`
	Finish             func(queue handle) clStatus                                                         `c:"clFinish"`

	CreateProgramWithBinary func(ctx handle, count uint32, devices *handle, sizes *int, binaries **byte,
		_ unused, status *clStatus) handle `c:"clCreateProgramWithBinary"`
	BuildProgram        func(program handle, count uint32, devices *handle, options string, _, _ unused) clStatus `c:"clBuildProgram"`
	GetProgramBuildInfo func(program, device handle, name uint32, size int, value []byte, needed *int) clStatus   `c:"clGetProgramBuildInfo"`

	CreateKernel         func(program handle, name string, status *clStatus) handle        `c:"clCreateKernel"`
	SetKernelArg         func(kernel handle, index uint32, size int, value *byte) clStatus `c:"clSetKernelArg"`
	EnqueueNDRangeKernel func(queue, kernel handle, dimensions uint32, _ unused, global, local []int,
		waits uint32, _ unused, event *handle) clStatus `c:"clEnqueueNDRangeKernel"`
	WaitForEvents         func(count uint32, events *handle) clStatus                                 `c:"clWaitForEvents"`
	GetEventProfilingInfo func(event handle, name uint32, size int, value *uint64, _ unused) clStatus `c:"clGetEventProfilingInfo"`

	CreateBuffer       func(ctx handle, flags uint64, size int, _ unused, status *clStatus) handle                                 `c:"clCreateBuffer"`
	EnqueueFillBuffer  func(queue, buffer handle, pattern *byte, period, offset, size int, waits uint32, _, _ unused) clStatus     `c:"clEnqueueFillBuffer"`
	EnqueueWriteBuffer func(queue, buffer handle, block uint32, offset, size int, data []byte, waits uint32, _, _ unused) clStatus `c:"clEnqueueWriteBuffer"`
	EnqueueReadBuffer  func(queue, buffer handle, block uint32, offset, size int, data []byte, waits uint32, _, _ unused) clStatus `c:"clEnqueueReadBuffer"`

	ReleaseContext      func(handle) clStatus `c:"clReleaseContext"`
	ReleaseCommandQueue func(handle) clStatus `c:"clReleaseCommandQueue"`
	ReleaseProgram      func(handle) clStatus `c:"clReleaseProgram"`
	ReleaseKernel       func(handle) clStatus `c:"clReleaseKernel"`
	ReleaseEvent        func(handle) clStatus `c:"clReleaseEvent"`
	ReleaseMemObject    func(handle) clStatus `c:"clReleaseMemObject"`
}

type unused uintptr

// An openCLDriver is NVIDIA's platform.
type openCLDriver struct {
	*openCL
	gpus []handle
}

var loadOpenCL = sync.OnceValues(func() (driver, error) {
	cl := new(openCL)
	if err := bind(cl, openCLLibrary); err != nil {
		return nil, err
	}
	gpus, err := cl.findGPUs()
	return &openCLDriver{cl, gpus}, err
})

// listHandles calls one of OpenCL's enumerators twice: for the count, and for the handles.
func listHandles(enumerate func(size uint32, handles []handle, count *uint32) clStatus) ([]handle, clStatus) {
	var count uint32
	if status := enumerate(0, nil, &count); status != 0 || count == 0 {
		return nil, status
	}
	handles := make([]handle, count)
	return handles, enumerate(count, handles, nil)
}

// findGPUs returns the GPUs of NVIDIA's platform. No other platform loads PTX.
func (cl *openCL) findGPUs() ([]handle, error) {
	platforms, status := listHandles(cl.GetPlatformIDs)
	if status != 0 && status != clPlatformNotFound {
		return nil, status.check("listing OpenCL platforms")
	}
	for _, platform := range platforms {
		name := make([]byte, 1024)
		if cl.GetPlatformInfo(platform, clPlatformName, len(name), name, 0) != 0 ||
			!strings.Contains(fromC(name), "NVIDIA") {
			continue
		}
		gpus, status := listHandles(func(size uint32, devices []handle, count *uint32) clStatus {
			return cl.GetDeviceIDs(platform, clDeviceTypeGPU, size, devices, count)
		})
		if len(gpus) == 0 && (status == 0 || status == clDeviceNotFound) {
			return nil, fmt.Errorf("%w: NVIDIA's OpenCL platform is installed, but finds none", ErrNoGPU)
		}
		return gpus, status.check("listing GPUs")
	}
	return nil, fmt.Errorf("%w among the %d OpenCL platforms (one that is installed but not registered can be named: "+
		"OCL_ICD_FILENAMES=libnvidia-opencl.so.1)", ErrNoDriver, len(platforms))
}

func deviceInfo[T any](cl *openCL, device handle, name uint32, value *T) clStatus {
	return cl.GetDeviceInfo(device, name, int(unsafe.Sizeof(*value)), unsafe.Pointer(value), 0)
}

func (d *openCLDriver) devices() ([]Info, error) {
	var infos []Info
	for index, device := range d.gpus {
		var name [1024]byte
		var major, minor uint32
		var memory int64
		status := cmp.Or(
			deviceInfo(d.openCL, device, clDeviceName, &name),
			deviceInfo(d.openCL, device, clDeviceComputeCapabilityMajorNV, &major),
			deviceInfo(d.openCL, device, clDeviceComputeCapabilityMinorNV, &minor),
			deviceInfo(d.openCL, device, clDeviceGlobalMemSize, &memory))
		if status != 0 {
			return nil, status.check("listing GPUs")
		}
		infos = append(infos, Info{OpenCL, index, fromC(name[:]), int(10*major + minor), memory})
	}
	return infos, nil
}

// An openCLContext is a context with one in-order queue.
type openCLContext struct {
	*openCL
	device, ctx, queue handle
}

func (d *openCLDriver) open(index int) (context, error) {
	c := &openCLContext{openCL: d.openCL, device: d.gpus[index]}
	var status clStatus
	if c.ctx = c.CreateContext(0, 1, &c.device, 0, 0, &status); status != 0 {
		return nil, status.check("opening the GPU")
	}
	if c.queue = c.CreateCommandQueue(c.ctx, c.device, clQueueProfilingEnable, &status); status != 0 {
		c.ReleaseContext(c.ctx)
		return nil, status.check("making a command queue")
	}
	return c, nil
}

func (c *openCLContext) close() error {
	return cmp.Or(c.ReleaseCommandQueue(c.queue), c.ReleaseContext(c.ctx)).check("closing the GPU")
}

// load relies on NVIDIA's program binaries being PTX.
func (c *openCLContext) load(ptx []byte) (handle, error) {
	const doing = "loading PTX"
	var status clStatus
	program := c.CreateProgramWithBinary(c.ctx, 1, &c.device, new(len(ptx)), new(&toC(ptx)[0]), 0, &status)
	if status != 0 {
		return 0, status.check(doing)
	}
	if status = c.BuildProgram(program, 1, &c.device, "", 0, 0); status != 0 {
		defer c.ReleaseProgram(program)
		var size int
		c.GetProgramBuildInfo(program, c.device, clProgramBuildLog, 0, nil, &size)
		log := make([]byte, size)
		c.GetProgramBuildInfo(program, c.device, clProgramBuildLog, size, log, nil)
		return 0, withLog(status.check(doing), log)
	}
	return program, nil
}

func (c *openCLContext) unload(module handle) error {
	return c.ReleaseProgram(module).check("unloading a module")
}

func (c *openCLContext) kernel(module handle, name string) (handle, error) {
	var status clStatus
	kernel := c.CreateKernel(module, name, &status)
	return kernel, status.check("finding " + name)
}

func (c *openCLContext) releaseKernel(kernel handle) error {
	return c.ReleaseKernel(kernel).check("releasing a kernel")
}

func (c *openCLContext) launch(kernel handle, config Config, args []argument) (time.Duration, error) {
	for i, a := range args {
		if status := c.SetKernelArg(kernel, uint32(i), a.size, unsafe.SliceData(a.data)); status != 0 {
			return 0, status.check(fmt.Sprintf("argument %d", i+1))
		}
	}
	grid, block := config.Grid.extents(), config.Block.extents()
	global := []int{grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]}
	var event handle
	if status := c.EnqueueNDRangeKernel(c.queue, kernel, 3, 0, global, block[:], 0, 0, &event); status != 0 {
		return 0, status.check(fmt.Sprintf("launching %v blocks of %v threads", grid, block))
	}
	defer c.ReleaseEvent(event)
	defer flushPrintf()
	var start, end uint64 // in nanoseconds
	status := cmp.Or(
		c.WaitForEvents(1, &event),
		c.GetEventProfilingInfo(event, clProfilingCommandStart, int(unsafe.Sizeof(start)), &start, 0),
		c.GetEventProfilingInfo(event, clProfilingCommandEnd, int(unsafe.Sizeof(end)), &end, 0))
	return time.Duration(end - start), status.check("running")
}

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

func (c *openCLContext) write(memory handle, data []byte) error {
	return c.EnqueueWriteBuffer(c.queue, memory, clBlocking, 0, len(data), data, 0, 0, 0).check("copying to the GPU")
}

func (c *openCLContext) read(memory handle, data []byte) error {
	return c.EnqueueReadBuffer(c.queue, memory, clBlocking, 0, len(data), data, 0, 0, 0).check("copying from the GPU")
}
