package gpu

import (
	"errors"
	"fmt"
	"structs"
	"sync"
	"unsafe"
)

// cuResult is CUDA's CUresult.
type cuResult = int32

// Constants from the CUDA driver API.
const (
	cuErrorOutOfMemory  cuResult = 2
	cuErrorStubLibrary  cuResult = 34
	cuErrorNoDevice     cuResult = 100
	cuErrorNotFound     cuResult = 500
	cuErrorNotReady     cuResult = 600
	cuErrorNotSupported cuResult = 801
	cuErrorInvalidValue cuResult = 1

	cuDeviceMaxThreadsPerBlock     = 1
	cuDeviceWarpSize               = 10
	cuDeviceMaxRegistersPerBlock   = 12
	cuDeviceMultiprocessorCount    = 16
	cuDeviceL2CacheSize            = 38
	cuDeviceMaxThreadsPerSM        = 39
	cuDeviceComputeCapabilityMajor = 75
	cuDeviceComputeCapabilityMinor = 76
	cuDeviceMaxSharedPerSM         = 81
	cuDeviceMaxSharedPerBlockOptIn = 97

	cuFuncMaxThreadsPerBlock    = 0
	cuFuncSharedBytes           = 1
	cuFuncLocalBytes            = 3
	cuFuncRegisters             = 4
	cuFuncMaxDynamicSharedBytes = 8

	cuJITErrorLogBuffer     = 5
	cuJITErrorLogBufferSize = 6
	cuMemAttachGlobal       = 1
	cuMemAllocationPinned   = 1
	cuMemLocationDevice     = 1

	cuPoolReuseAllowInternalDependencies = 3
	cuPoolReleaseThreshold               = 4

	cuStreamNonBlocking = 1
	cuCaptureRelaxed    = 2
	cuEventBlockingSync = 1
	cuLaunchCooperative = 2
	cuLaunchCluster     = 4

	cuDefaultStream handle = 0
)

// cuda holds the functions of the CUDA driver API that this package calls.
type cuda struct {
	Init             func(flags uint32) cuResult                 `c:"cuInit"`
	DriverGetVersion func(version *int32) cuResult               `c:"cuDriverGetVersion"`
	GetErrorName     func(result cuResult, name **byte) cuResult `c:"cuGetErrorName"`
	GetErrorString   func(result cuResult, text **byte) cuResult `c:"cuGetErrorString"`

	DeviceGetCount     func(count *int32) cuResult                          `c:"cuDeviceGetCount"`
	DeviceGet          func(device *int32, index int32) cuResult            `c:"cuDeviceGet"`
	DeviceGetName      func(name []byte, size, device int32) cuResult       `c:"cuDeviceGetName"`
	DeviceGetAttribute func(value *int32, attribute, device int32) cuResult `c:"cuDeviceGetAttribute"`
	DeviceTotalMem     func(size *int, device int32) cuResult               `c:"cuDeviceTotalMem_v2"`

	PrimaryCtxRetain  func(ctx *handle, device int32) cuResult `c:"cuDevicePrimaryCtxRetain"`
	PrimaryCtxRelease func(device int32) cuResult              `c:"cuDevicePrimaryCtxRelease_v2"`
	CtxPushCurrent    proc                                     `c:"cuCtxPushCurrent_v2"`
	CtxPopCurrent     proc                                     `c:"cuCtxPopCurrent_v2"`
	CtxSetLimit       func(limit int32, value int) cuResult    `c:"cuCtxSetLimit"`

	ModuleLoadDataEx func(module *handle, ptx []byte, count uint32, options []int32, values *jitLog) cuResult `c:"cuModuleLoadDataEx"`

	ModuleUnload      func(module handle) cuResult                                          `c:"cuModuleUnload"`
	ModuleGetFunction func(kernel *handle, module handle, name string) cuResult             `c:"cuModuleGetFunction"`
	ModuleGetGlobal   func(address *handle, size *int, module handle, name string) cuResult `c:"cuModuleGetGlobal_v2"`

	ModuleGetFunctionCount   func(count *uint32, module handle) cuResult                  `c:"cuModuleGetFunctionCount,optional"`
	ModuleEnumerateFunctions func(kernels []handle, count uint32, module handle) cuResult `c:"cuModuleEnumerateFunctions,optional"`
	FuncGetName              func(name **byte, kernel handle) cuResult                    `c:"cuFuncGetName,optional"`
	FuncGetParamInfo         func(kernel handle, index int, offset, size *int) cuResult   `c:"cuFuncGetParamInfo,optional"`

	FuncGetAttribute func(value *int32, attribute int32, kernel handle) cuResult `c:"cuFuncGetAttribute"`
	FuncSetAttribute func(kernel handle, attribute, value int32) cuResult        `c:"cuFuncSetAttribute"`
	BestBlockSize    func(grid, block *int32, kernel handle,
		_ unused, shared int, limit int32) cuResult `c:"cuOccupancyMaxPotentialBlockSize"`
	LaunchKernel   proc `c:"cuLaunchKernel"`
	LaunchKernelEx func(config *cuLaunchConfig, kernel handle,
		params []*byte, _ unused) cuResult `c:"cuLaunchKernelEx,optional"`

	StreamCreate      func(stream *handle, flags uint32) cuResult `c:"cuStreamCreate"`
	StreamDestroy     func(stream handle) cuResult                `c:"cuStreamDestroy_v2"`
	StreamQuery       proc                                        `c:"cuStreamQuery"`
	StreamSynchronize proc                                        `c:"cuStreamSynchronize"`
	StreamWaitEvent   proc                                        `c:"cuStreamWaitEvent"`

	EventCreate      func(event *handle, flags uint32) cuResult `c:"cuEventCreate"`
	EventDestroy     func(event handle) cuResult                `c:"cuEventDestroy_v2"`
	EventElapsedTime proc                                       `c:"cuEventElapsedTime"`
	EventRecord      proc                                       `c:"cuEventRecord"`
	EventQuery       proc                                       `c:"cuEventQuery"`
	EventSynchronize proc                                       `c:"cuEventSynchronize"`

	StreamBeginCapture func(stream handle, mode int32) cuResult                `c:"cuStreamBeginCapture_v2"`
	StreamEndCapture   func(stream handle, graph *handle) cuResult             `c:"cuStreamEndCapture"`
	GraphInstantiate   func(exec *handle, graph handle, flags uint64) cuResult `c:"cuGraphInstantiateWithFlags,optional"`
	GraphDestroy       func(graph handle) cuResult                             `c:"cuGraphDestroy"`
	GraphExecDestroy   func(exec handle) cuResult                              `c:"cuGraphExecDestroy"`
	GraphLaunch        proc                                                    `c:"cuGraphLaunch"`

	MemGetInfo      func(free, total *int) cuResult                                `c:"cuMemGetInfo_v2"`
	MemAlloc        func(memory *handle, size int) cuResult                        `c:"cuMemAlloc_v2"`
	MemAllocManaged func(address *unsafe.Pointer, size int, flags uint32) cuResult `c:"cuMemAllocManaged"`
	MemHostAlloc    func(address *unsafe.Pointer, size int, flags uint32) cuResult `c:"cuMemHostAlloc"`
	MemFree         func(memory handle) cuResult                                   `c:"cuMemFree_v2"`
	MemFreeHost     func(memory handle) cuResult                                   `c:"cuMemFreeHost"`
	MemcpyHtoD      func(to uintptr, from []byte, size int) cuResult               `c:"cuMemcpyHtoD_v2"`
	MemcpyDtoH      func(to []byte, from uintptr, size int) cuResult               `c:"cuMemcpyDtoH_v2"`
	MemcpyAsync     proc                                                           `c:"cuMemcpyAsync"`
	MemsetD8Async   proc                                                           `c:"cuMemsetD8Async"`
	MemsetD16Async  proc                                                           `c:"cuMemsetD16Async"`
	MemsetD32Async  proc                                                           `c:"cuMemsetD32Async"`

	MemPoolCreate       func(pool *handle, properties *cuPoolProperties) cuResult  `c:"cuMemPoolCreate,optional"`
	MemPoolSetAttribute func(pool handle, attribute int32, value *uint64) cuResult `c:"cuMemPoolSetAttribute,optional"`
	MemPoolTrimTo       func(pool handle, keep int) cuResult                       `c:"cuMemPoolTrimTo,optional"`
	MemPoolDestroy      func(pool handle) cuResult                                 `c:"cuMemPoolDestroy,optional"`
	MemAllocFromPool    proc                                                       `c:"cuMemAllocFromPoolAsync,optional"`
	MemFreeAsync        proc                                                       `c:"cuMemFreeAsync,optional"`
}

// cuLaunchConfig is CUlaunchConfig.
type cuLaunchConfig struct {
	_           structs.HostLayout
	grid, block [3]uint32
	shared      uint32
	stream      handle
	attributes  *cuLaunchAttribute
	count       uint32
}

// cuLaunchAttribute is CUlaunchAttribute, whose value is a union.
type cuLaunchAttribute struct {
	_     structs.HostLayout
	id    uint64
	value [16]uint32
}

// cuPoolProperties is CUmemPoolProps.
type cuPoolProperties struct {
	_                                     structs.HostLayout
	allocation, handles, location, device int32
	_                                     [9]uint64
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

// cuMeanings says what some results amount to.
var cuMeanings = map[cuResult]error{
	cuErrorOutOfMemory: ErrOutOfMemory, cuErrorNoDevice: ErrNoGPU, cuErrorStubLibrary: ErrNoDriver,
	cuErrorNotSupported: errors.ErrUnsupported,

	214: ErrContextLost, 220: ErrContextLost, 226: ErrContextLost, // faults of the hardware
	700: ErrContextLost, 702: ErrContextLost, 709: ErrContextLost, 710: ErrContextLost, // and of kernels
	714: ErrContextLost, 715: ErrContextLost, 716: ErrContextLost, 717: ErrContextLost, 718: ErrContextLost,
	719: ErrContextLost, 721: ErrContextLost,
}

// check turns the result of what was being done into an error, or nil.
func (cu *cuda) check(doing string, result cuResult) error {
	if result == 0 {
		return nil
	}
	e := &DriverError{Runtime: CUDA, Code: int(result), means: cuMeanings[result]}
	e.text = fmt.Sprintf("%s: CUDA error %d", doing, result)
	var name, text *byte
	if cu.GetErrorName(result, &name) == 0 && cu.GetErrorString(result, &text) == 0 {
		e.Name = stringAt(name)
		e.text = fmt.Sprintf("%s: %s (%s)", doing, stringAt(text), e.Name)
	}
	switch result {
	case cuErrorOutOfMemory:
		e.text = fmt.Sprintf("%s: %v", doing, e.means)
	case cuErrorNoDevice:
		e.text = fmt.Sprintf("%v: the CUDA driver is installed, but finds none", e.means)
	case cuErrorStubLibrary:
		e.text = fmt.Sprintf("%v: %s is the toolkit's stub", e.means, cudaLibrary)
	}
	return e
}

func errOldDriver(doing, version string) error {
	return fmt.Errorf("%s needs the driver of CUDA %s or later: %w", doing, version, errors.ErrUnsupported)
}

// stringAt returns the C string that starts at p.
func stringAt(p *byte) string {
	n := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}
