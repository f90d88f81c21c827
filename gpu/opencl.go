package gpu

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"unsafe"
)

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

// An openCLContext is a context with an in-order queue for the calls that wait.
type openCLContext struct {
	*openCL
	device, ctx, queue handle
	launching          sync.Mutex // a kernel holds its arguments until it is queued
}

func (d *openCLDriver) open(index int) (backend, error) {
	c := &openCLContext{openCL: d.openCL, device: d.gpus[index]}
	var status clStatus
	if c.ctx = c.CreateContext(0, 1, &c.device, 0, 0, &status); status != 0 {
		return nil, status.check("opening the GPU")
	}
	var err error
	if c.queue, err = c.newQueue(); err != nil {
		c.ReleaseContext(c.ctx)
		return nil, err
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

// version reads the platform's, which is like "OpenCL 3.0 CUDA 12.8.97".
func (c *openCLContext) version() (int, error) {
	const doing = "asking for the driver's version"
	var platform handle
	text := make([]byte, 1024)
	status := deviceInfo(c.openCL, c.device, clDevicePlatform, &platform)
	if status = cmp.Or(status, c.GetPlatformInfo(platform, clPlatformVersion, len(text), text, 0)); status != 0 {
		return 0, status.check(doing)
	}
	var major, minor int
	_, cuda, _ := strings.Cut(fromC(text), "CUDA ")
	if _, err := fmt.Sscanf(cuda, "%d.%d", &major, &minor); err != nil {
		return 0, fmt.Errorf("%s: %q names no version of CUDA", doing, fromC(text))
	}
	return 1000*major + 10*minor, nil
}

func (c *openCLContext) limits() (Limits, error) {
	var units, warp, registers uint32
	var l Limits
	status := cmp.Or(
		deviceInfo(c.openCL, c.device, clDeviceMaxComputeUnits, &units),
		deviceInfo(c.openCL, c.device, clDeviceWarpSizeNV, &warp),
		deviceInfo(c.openCL, c.device, clDeviceRegistersPerBlockNV, &registers),
		deviceInfo(c.openCL, c.device, clDeviceMaxWorkGroupSize, &l.ThreadsPerBlock),
		deviceInfo(c.openCL, c.device, clDeviceLocalMemSize, &l.SharedPerBlock))
	l.SMs, l.WarpSize, l.RegistersPerBlock = int(units), int(warp), int(registers)
	return l, status.check("asking for the GPU's limits")
}

func (c *openCLContext) usage(kernel handle) (u Usage, err error) {
	get := func(name uint32, value *int) clStatus {
		return c.GetKernelWorkGroupInfo(kernel, c.device, name, int(unsafe.Sizeof(*value)), value, 0)
	}
	err = cmp.Or(
		get(clKernelPrivateMemSize, &u.Stack),
		get(clKernelLocalMemSize, &u.Shared),
		get(clKernelWorkGroupSize, &u.ThreadsPerBlock)).check("asking what a kernel takes")
	return u, err
}
