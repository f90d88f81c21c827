// Heap runs a kernel that calls malloc, free and printf, and that leaves its results in managed memory. It needs CUDA.
//
//	go run ./examples/heap
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"slices"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
)

//go:embed heap.ll
var source []byte

func main() {
	device, err := gpu.Open(gpu.CUDA, 0)
	if err != nil {
		log.Fatal(err)
	}
	defer device.Close()
	sums, err := sumLists(device, 4)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the host sees", sums)
}

// sumLists has each of n threads build a list and add it up.
func sumLists(device *gpu.Device, n int) ([]int32, error) {
	result, err := ptxc.Compile(context.Background(), ptxc.Options{CPU: device.Info().CPU()}, ptxc.Source("heap.ll", source))
	if err != nil {
		return nil, err
	}
	module, err := device.Load(result.Code)
	if err != nil {
		return nil, err
	}
	defer module.Close()
	kernel, err := module.Kernel("lists")
	if err != nil {
		return nil, err
	}
	sums, err := gpu.NewManaged[int32](device, n)
	if err != nil {
		return nil, err
	}
	defer sums.Free()
	_, err = kernel.Launch(gpu.Linear(n, n), sums)
	return slices.Clone(sums.Data), err // no copy from the GPU is needed, but Data ends with Free
}
