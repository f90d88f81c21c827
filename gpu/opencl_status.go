package gpu

import "fmt"

// clStatus is an OpenCL error code.
type clStatus int32

const (
	clDeviceNotFound    clStatus = -1
	clAllocationFailure clStatus = -4
	clInvalidBufferSize clStatus = -61
	clPlatformNotFound  clStatus = -1001
)

// clStatusNames names the codes that this package's calls can meet, by their negation. OpenCL has no call for that.
var clStatusNames = [...]string{
	2:  "CL_DEVICE_NOT_AVAILABLE",
	3:  "CL_COMPILER_NOT_AVAILABLE",
	5:  "CL_OUT_OF_RESOURCES",
	6:  "CL_OUT_OF_HOST_MEMORY",
	11: "CL_BUILD_PROGRAM_FAILURE",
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
	63: "CL_INVALID_GLOBAL_WORK_SIZE",
}

// check turns the status of what was being done into an error, or nil.
func (s clStatus) check(doing string) error {
	switch index := -int(s); {
	case s == 0:
		return nil
	case s == clAllocationFailure || s == clInvalidBufferSize:
		return fmt.Errorf("%s: %w", doing, ErrOutOfMemory)
	case index > 0 && index < len(clStatusNames) && clStatusNames[index] != "":
		return fmt.Errorf("%s: %s", doing, clStatusNames[index])
	}
	return fmt.Errorf("%s: OpenCL error %d", doing, s)
}
