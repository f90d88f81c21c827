package gpu

import (
	"errors"
	"fmt"
)

// clStatus is an OpenCL error code.
type clStatus int32

const (
	clDeviceNotFound    clStatus = -1
	clAllocationFailure clStatus = -4
	clOutOfResources    clStatus = -5
	clMisalignedView    clStatus = -13
	clFailedEvent       clStatus = -14
	clInvalidQueue      clStatus = -36
	clInvalidBufferSize clStatus = -61
	clPlatformNotFound  clStatus = -1001
	clIllegalAccessNV   clStatus = -9999
)

// clStatusNames names the codes that this package's calls can meet, by their negation. OpenCL has no call for that.
var clStatusNames = [...]string{
	2:  "CL_DEVICE_NOT_AVAILABLE",
	3:  "CL_COMPILER_NOT_AVAILABLE",
	4:  "CL_MEM_OBJECT_ALLOCATION_FAILURE",
	5:  "CL_OUT_OF_RESOURCES",
	6:  "CL_OUT_OF_HOST_MEMORY",
	11: "CL_BUILD_PROGRAM_FAILURE",
	13: "CL_MISALIGNED_SUB_BUFFER_OFFSET",
	14: "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
	30: "CL_INVALID_VALUE",
	36: "CL_INVALID_COMMAND_QUEUE",
	38: "CL_INVALID_MEM_OBJECT",
	42: "CL_INVALID_BINARY",
	45: "CL_INVALID_PROGRAM_EXECUTABLE",
	46: "CL_INVALID_KERNEL_NAME",
	47: "CL_INVALID_KERNEL_DEFINITION",
	50: "CL_INVALID_ARG_VALUE",
	51: "CL_INVALID_ARG_SIZE",
	52: "CL_INVALID_KERNEL_ARGS",
	54: "CL_INVALID_WORK_GROUP_SIZE",
	55: "CL_INVALID_WORK_ITEM_SIZE",
	61: "CL_INVALID_BUFFER_SIZE",
	63: "CL_INVALID_GLOBAL_WORK_SIZE",
}

// clMeanings says what some codes amount to.
var clMeanings = map[clStatus]error{
	clAllocationFailure: ErrOutOfMemory, clInvalidBufferSize: ErrOutOfMemory, clMisalignedView: errors.ErrUnsupported,
	clFailedEvent: ErrContextLost, clInvalidQueue: ErrContextLost, clIllegalAccessNV: ErrContextLost,
}

// check turns the status of what was being done into an error, or nil.
func (s clStatus) check(doing string) error { return s.meaning(doing, clMeanings[s]) }

// checkWait is check for a call that waits or asks, to which NVIDIA reports a kernel's fault as a lack of resources.
func (s clStatus) checkWait() error {
	if s == clOutOfResources {
		return s.meaning("running", ErrContextLost)
	}
	return s.check("running")
}

func (s clStatus) meaning(doing string, means error) error {
	if s == 0 {
		return nil
	}
	e := &DriverError{Runtime: OpenCL, Code: int(s), means: means}
	if index := -int(s); index > 0 && index < len(clStatusNames) {
		e.Name = clStatusNames[index]
	}
	switch {
	case means == ErrOutOfMemory:
		e.text = fmt.Sprintf("%s: %v", doing, means)
	case e.Name != "":
		e.text = doing + ": " + e.Name
	default:
		e.text = fmt.Sprintf("%s: OpenCL error %d", doing, s)
	}
	return e
}
