// Package gputest gives tests a GPU, or skips them with the reason.
package gputest

import (
	"errors"
	"os"
	"strconv"
	"sync"
	"testing"

	"github.com/ptxc/ptxc/gpu"
)

// Open returns the first GPU of a runtime, which is closed when the test ends. Without one the test is skipped, or
// fails if PTXC_REQUIRE_GPU is set.
func Open(t testing.TB, r gpu.Runtime) *gpu.Device {
	t.Helper()
	device, err := gpu.Open(r, 0)
	if (errors.Is(err, gpu.ErrNoDriver) || errors.Is(err, gpu.ErrNoGPU)) && os.Getenv("PTXC_REQUIRE_GPU") == "" {
		t.Skipf("needs a GPU: %v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	return device
}

// OnBoth runs test once under each runtime.
func OnBoth(t *testing.T, test func(*testing.T, *gpu.Device)) {
	for _, r := range []gpu.Runtime{gpu.CUDA, gpu.OpenCL} {
		t.Run(r.String(), func(t *testing.T) { test(t, Open(t, r)) })
	}
}

// Concurrently runs test from 32 goroutines at once, and tells each its number.
func Concurrently(t *testing.T, test func(t *testing.T, i int)) {
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() { t.Run(strconv.Itoa(i), func(t *testing.T) { test(t, i) }) })
	}
	group.Wait()
}

// Kernel loads PTX and returns one of its kernels.
func Kernel(t testing.TB, d *gpu.Device, ptx []byte, name string) *gpu.Kernel {
	t.Helper()
	module, err := d.Load(ptx)
	if err != nil {
		t.Fatal(err)
	}
	kernel, err := module.Kernel(name)
	if err != nil {
		t.Fatal(err)
	}
	return kernel
}

// Upload returns a buffer that holds a copy of data.
func Upload[T any](t testing.TB, d *gpu.Device, data []T) *gpu.Buffer[T] {
	t.Helper()
	buffer, err := gpu.Upload(d, data)
	if err != nil {
		t.Fatal(err)
	}
	return buffer
}

// Launch runs a kernel to its end.
func Launch(t testing.TB, k *gpu.Kernel, config gpu.Config, args ...gpu.Arg) {
	t.Helper()
	if _, err := k.Launch(config, args...); err != nil {
		t.Fatal(err)
	}
}

// Read returns the contents of a buffer.
func Read[T any](t testing.TB, buffer *gpu.Buffer[T]) []T {
	t.Helper()
	data, err := buffer.Read()
	if err != nil {
		t.Fatal(err)
	}
	return data
}
