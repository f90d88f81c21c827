// Llir builds a kernel in memory with llir/llvm, compiles it for the GPU that is present, and runs it.
//
//	go run ./examples/llir [-runtime=opencl]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
)

func main() {
	runtime := gpu.CUDA
	flag.Var(&runtime, "runtime", "cuda or opencl")
	flag.Parse()

	device, err := gpu.Open(runtime, 0)
	if err != nil {
		log.Fatal(err)
	}
	defer device.Close()
	squares, err := square(device, []float32{1, 2, 3, 4})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(squares)
}

// build returns a module with the kernel square(values), in which each thread squares one value.
func build() *ir.Module {
	const globalMemory = 1
	m := ir.NewModule()
	threadID := m.NewFunc("llvm.nvvm.read.ptx.sreg.tid.x", types.I32)
	values := ir.NewParam("values", &types.PointerType{ElemType: types.Float, AddrSpace: globalMemory})
	kernel := m.NewFunc("square", types.Void, values)
	kernel.CallingConv = enum.CallingConvPTXKernel

	b := kernel.NewBlock("entry")
	mine := b.NewGetElementPtr(types.Float, values, b.NewCall(threadID))
	x := b.NewLoad(types.Float, mine)
	b.NewStore(b.NewFMul(x, x), mine)
	b.NewRet(nil)
	return m
}

// square squares up to a block's worth of values on the GPU.
func square(device *gpu.Device, values []float32) ([]float32, error) {
	info := device.Info()
	options := ptxc.Options{Triple: info.Runtime.Triple(), CPU: info.CPU()}
	result, err := ptxc.Compile(context.Background(), options, ptxc.LLIR(build()))
	if err != nil {
		return nil, err
	}
	module, err := device.Load(result.Code)
	if err != nil {
		return nil, err
	}
	defer module.Close()
	kernel, err := module.Kernel("square")
	if err != nil {
		return nil, err
	}
	buffer, err := gpu.Upload(device, values)
	if err != nil {
		return nil, err
	}
	defer buffer.Free()
	if _, err := kernel.Launch(gpu.Linear(len(values), len(values)), buffer); err != nil {
		return nil, err
	}
	return buffer.Read()
}
