package gpu

import (
	"errors"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestMissingLibrary(t *testing.T) {
	err := bind(new(cuda), "libptxc-absent.so")
	wantError(t, err, "no NVIDIA driver")
	if !errors.Is(err, ErrNoDriver) {
		t.Errorf("%v is not ErrNoDriver", err)
	}
}

func TestMissingGPU(t *testing.T) {
	cu := newMockCUDA()
	cu.DeviceGetCount = func(*int32) cuResult { return 0 }
	for i, err := range []error{errorOf(cu.devices()), cu.check("", cuErrorNoDevice), errorOf(open(new(fake), 1))} {
		if !errors.Is(err, ErrNoGPU) {
			t.Errorf("case %d gives %v", i, err)
		}
	}
}

// newMockCUDA returns a driver that can only name errors, and calls them all the same.
func newMockCUDA() *cuda {
	cText := func(text string) func(cuResult, **byte) cuResult {
		return func(_ cuResult, to **byte) cuResult { *to = &toC([]byte(text))[0]; return 0 }
	}
	return &cuda{GetErrorName: cText("CUDA_ERROR_NAME"), GetErrorString: cText("it failed")}
}

func TestCUDALoadFailure(t *testing.T) {
	var calls []string
	c := &cudaContext{cuda: newMockCUDA()}
	c.CtxPushCurrent = proc(purego.NewCallback(func(uintptr) uintptr { calls = append(calls, "push"); return 0 }))
	c.CtxPopCurrent = proc(purego.NewCallback(func(uintptr) uintptr { calls = append(calls, "pop"); return 0 }))
	c.ModuleLoadDataEx = func(_ *handle, ptx []byte, _ uint32, _ []int32, log *jitLog) cuResult {
		calls = append(calls, string(ptx))
		copy(unsafe.Slice(log.buffer, log.size), "line 1; fatal")
		return 218
	}
	wantError(t, errorOf(c.load([]byte("bad"))), "loading PTX: it failed (CUDA_ERROR_NAME)\nline 1; fatal")
	wantData(t, calls, "push", "bad\x00", "pop")
}

func TestDriverErrors(t *testing.T) {
	cu := newMockCUDA()
	for _, test := range []struct {
		err   error
		want  DriverError
		means error
	}{
		{cu.check("", 700), DriverError{Runtime: CUDA, Code: 700, Name: "CUDA_ERROR_NAME"}, ErrContextLost},
		{cu.check("", 701), DriverError{Runtime: CUDA, Code: 701, Name: "CUDA_ERROR_NAME"}, nil},
		{cu.check("", 2), DriverError{Runtime: CUDA, Code: 2, Name: "CUDA_ERROR_NAME"}, ErrOutOfMemory},
		{clStatus(-5).check(""), DriverError{Runtime: OpenCL, Code: -5, Name: "CL_OUT_OF_RESOURCES"}, nil},
		{clStatus(-5).checkWait(), DriverError{Runtime: OpenCL, Code: -5, Name: "CL_OUT_OF_RESOURCES"}, ErrContextLost},
		{clStatus(-9999).check(""), DriverError{Runtime: OpenCL, Code: -9999}, ErrContextLost},
	} {
		got, _ := errors.AsType[*DriverError](test.err)
		if !cmp.Equal(got, &test.want, cmpopts.IgnoreUnexported(DriverError{})) || errors.Unwrap(got) != test.means {
			t.Errorf("got %#v, want %#v, which means %v", got, test.want, test.means)
		}
	}
}

func TestCUDAStructsHaveTheirSizes(t *testing.T) {
	wantData(t, []int{sizeOf[cuLaunchConfig](), sizeOf[cuLaunchAttribute](), sizeOf[cuPoolProperties]()}, 56, 72, 88)
}

func TestOpenCLPicksNVIDIA(t *testing.T) {
	type platform struct {
		name string
		gpu  handle // 0 for none
	}
	for _, test := range []struct {
		platforms []platform
		want      []handle
		err       error
	}{
		{[]platform{{"Intel(R) OpenCL", 7}, {"NVIDIA CUDA", 8}, {"rusticl", 9}}, []handle{8}, nil},
		{[]platform{{"Intel(R) OpenCL", 7}, {"NVIDIA CUDA", 0}}, nil, ErrNoGPU},
		{[]platform{{"Intel(R) OpenCL", 7}}, nil, ErrNoDriver},
		{nil, nil, ErrNoDriver},
	} {
		cl := &openCL{
			GetPlatformIDs: func(_ uint32, platforms []handle, count *uint32) clStatus {
				if len(test.platforms) == 0 {
					return clPlatformNotFound
				}
				if count != nil {
					*count = uint32(len(test.platforms))
				}
				for i := range platforms {
					platforms[i] = handle(i)
				}
				return 0
			},
			GetPlatformInfo: func(p handle, _ uint32, _ int, value []byte, _ unused) clStatus {
				copy(value, test.platforms[p].name)
				return 0
			},
			GetDeviceIDs: func(p handle, _ uint64, _ uint32, devices []handle, count *uint32) clStatus {
				if test.platforms[p].gpu == 0 {
					return clDeviceNotFound
				}
				if count != nil {
					*count = 1
				}
				copy(devices, []handle{test.platforms[p].gpu})
				return 0
			},
		}
		if got, err := cl.findGPUs(); !cmp.Equal(got, test.want) || !errors.Is(err, test.err) {
			t.Errorf("among %v: got %v, %v; want %v, %v", test.platforms, got, err, test.want, test.err)
		}
	}
}

func TestOpenCLStatus(t *testing.T) {
	for status, want := range map[clStatus]string{
		0: "", -4: "x: out of GPU memory", -54: "x: CL_INVALID_WORK_GROUP_SIZE", -7: "x: OpenCL error -7", -9999: "error -9999",
	} {
		wantError(t, status.check("x"), want)
	}
}
