package gpu_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
)

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// This compiles a kernel for the first GPU and runs it. It prints [10 20 30].
func Example() {
	const source = `
define ptx_kernel void @scale(ptr addrspace(1) %values, float %factor) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr float, ptr addrspace(1) %values, i32 %i
  %old = load float, ptr addrspace(1) %at
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(1) %at
  ret void
}
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()`

	device := check(gpu.Open(gpu.CUDA, 0)) // or gpu.OpenCL
	defer device.Close()                   // which also releases the module and the buffer

	options := ptxc.Options{Triple: device.Info().Runtime.Triple(), CPU: device.Info().CPU()}
	result := check(ptxc.Compile(context.Background(), options, ptxc.Source("scale.ll", []byte(source))))
	kernel := check(check(device.Load(result.Code)).Kernel("scale"))

	values := check(gpu.Upload(device, []float32{1, 2, 3}))
	check(kernel.Launch(gpu.Linear(3, 3), values, gpu.Value(float32(10))))
	fmt.Println(check(values.Read()))
}

func ExampleDevices() {
	infos, err := gpu.Devices(gpu.CUDA)
	switch {
	case errors.Is(err, gpu.ErrNoDriver):
		fmt.Println("install NVIDIA's driver")
	case err != nil:
		fmt.Println(err)
	}
	for _, info := range infos {
		fmt.Println(info.Index, info.Name, info.CPU())
	}
}

func ExampleLinear() {
	config := gpu.Linear(1000, 256)
	fmt.Println(config.Grid.X, "blocks of", config.Block.X, "threads")
	// Output: 4 blocks of 256 threads
}
