package gpu

import "unsafe"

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

	clPlatformVersion           = 0x0901
	clDevicePlatform            = 0x1031
	clDeviceMaxComputeUnits     = 0x1002
	clDeviceMaxWorkGroupSize    = 0x1004
	clDeviceLocalMemSize        = 0x1023
	clDeviceRegistersPerBlockNV = 0x4002
	clDeviceWarpSizeNV          = 0x4003
	clKernelWorkGroupSize       = 0x11b0
	clKernelLocalMemSize        = 0x11b2
	clKernelPrivateMemSize      = 0x11b4
	clEventExecutionStatus      = 0x11d3
	clMemAllocHostPtr           = 1 << 4
	clMapReadWrite              = 1<<0 | 1<<1
	clBufferRegion              = 0x1220
)

// openCL holds the functions of OpenCL that this package calls. Parameters of type unused take 0, for a null pointer.
type openCL struct {
	GetPlatformIDs  func(size uint32, platforms []handle, count *uint32) clStatus                             `c:"clGetPlatformIDs"`
	GetPlatformInfo func(platform handle, name uint32, size int, value []byte, _ unused) clStatus             `c:"clGetPlatformInfo"`
	GetDeviceIDs    func(platform handle, kind uint64, size uint32, devices []handle, count *uint32) clStatus `c:"clGetDeviceIDs"`
	GetDeviceInfo   func(device handle, name uint32, size int, value unsafe.Pointer, _ unused) clStatus       `c:"clGetDeviceInfo"`

	CreateContext      func(_ unused, count uint32, devices *handle, _, _ unused, status *clStatus) handle `c:"clCreateContext"`
	CreateCommandQueue func(ctx, device handle, properties uint64, status *clStatus) handle                `c:"clCreateCommandQueue"`
	Flush              func(queue handle) clStatus                                                         `c:"clFlush"`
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

	EnqueueCopyBuffer func(queue, from, to handle,
		fromOffset, toOffset, size int, waits uint32, _, _ unused) clStatus `c:"clEnqueueCopyBuffer"`
	EnqueueMapBuffer func(queue, buffer handle, block uint32, flags uint64,
		offset, size int, waits uint32, _, _ unused, status *clStatus) unsafe.Pointer `c:"clEnqueueMapBuffer"`
	EnqueueUnmapMemObject func(queue, buffer handle,
		host unsafe.Pointer, waits uint32, _, _ unused) clStatus `c:"clEnqueueUnmapMemObject"`
	CreateSubBuffer func(buffer handle, flags uint64,
		kind uint32, region *[2]int, status *clStatus) handle `c:"clCreateSubBuffer"`

	EnqueueMarker  func(queue handle, waits uint32, _ unused, event *handle) clStatus            `c:"clEnqueueMarkerWithWaitList"`
	EnqueueBarrier func(queue handle, waits uint32, events *handle, _ unused) clStatus           `c:"clEnqueueBarrierWithWaitList"`
	GetEventInfo   func(event handle, name uint32, size int, value *clStatus, _ unused) clStatus `c:"clGetEventInfo"`

	GetKernelWorkGroupInfo func(kernel, device handle,
		name uint32, size int, value *int, _ unused) clStatus `c:"clGetKernelWorkGroupInfo"`

	ReleaseContext      func(handle) clStatus `c:"clReleaseContext"`
	ReleaseCommandQueue func(handle) clStatus `c:"clReleaseCommandQueue"`
	ReleaseProgram      func(handle) clStatus `c:"clReleaseProgram"`
	ReleaseKernel       func(handle) clStatus `c:"clReleaseKernel"`
	ReleaseEvent        func(handle) clStatus `c:"clReleaseEvent"`
	ReleaseMemObject    func(handle) clStatus `c:"clReleaseMemObject"`
}

type unused uintptr
