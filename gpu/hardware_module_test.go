package gpu_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/child"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

func compile(t *testing.T, d *gpu.Device, source string) *gpu.Module {
	return must(d.Load(must(ptxc.Compile(t.Context(), must(d.Options()), ptxc.Source("test.ll", []byte(source)))).Code))
}

func TestGPUVariablesAndAddresses(t *testing.T) {
	const source = `
		@scale.1 = addrspace(4) externally_initialized global [2 x i32] [i32 1, i32 2]
		@result.1 = addrspace(1) global i32 0
		define ptx_kernel void @q.1(ptr %table) {
			%p = load ptr, ptr %table
			%x = load i32, ptr %p
			%scale = load i32, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @scale.1, i32 1)
			%product = mul i32 %x, %scale
			store i32 %product, ptr addrspace(1) @result.1
			ret void
		}`
	d := gputest.Open(t, gpu.CUDA)
	m := compile(t, d, source)
	scale := must(gpu.Variable[int32](m, "scale.1"))
	wantData(t, must(scale.Read()), []int32{1, 2})
	succeed(t, scale.Write([]int32{5, 6}))
	seven := must(gputest.Upload(t, d, counting(0, 10)).Slice(7, 8))
	table := gputest.Upload(t, d, []gpu.Address{must(seven.Address())})
	gputest.Launch(t, must(m.Kernel("q.1")), gpu.Linear(1, 1), must(table.Address()))
	wantData(t, must(must(gpu.Variable[int32](m, "result.1")).Read()), []int32{42})
	if _, err := gpu.Variable[int32](m, "absent"); err == nil {
		t.Error("a variable that is absent is found")
	}
}

func TestGPUQuestions(t *testing.T) {
	const source = `
		@tile = internal addrspace(3) global [100 x i32] undef
		define ptx_kernel void @k(i32 %i) {
			%stack = alloca [50 x i32]
			%onStack = getelementptr i32, ptr %stack, i32 %i
			store volatile i32 1, ptr %onStack
			%inTile = getelementptr i32, ptr addrspace(3) @tile, i32 %i
			store volatile i32 1, ptr addrspace(3) %inTile
			ret void
		}`
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		k := must(compile(t, d, source).Kernel("k"))
		limits, usage := must(d.Limits()), must(k.Usage())
		t.Logf("%+v, %+v, %s", limits, usage, must(d.Options()).Features)
		if limits.SMs < 1 || limits.WarpSize != 32 || limits.ThreadsPerBlock != 1024 || limits.SharedPerBlock < 48<<10 ||
			usage.Stack < 200 || usage.Shared < 400 || usage.ThreadsPerBlock < 32 {
			t.Error("those cannot be right")
		}
		if d.Info().Runtime == gpu.OpenCL {
			return
		}
		best, free := must(k.BestConfig(0)), must(d.FreeMemory())
		if best.Grid.X*best.Block.X != limits.SMs*limits.ThreadsPerSM || usage.Registers < 1 ||
			free < 1 || free > d.Info().Memory {
			t.Errorf("the best launch is %+v, and %d bytes are free", best, free)
		}
		best.Cooperative = true
		gputest.Launch(t, k, best, gpu.Value(int32(0)))
		best.Grid.X++
		_, err := k.Launch(best, gpu.Value(int32(0)))
		if e, ok := errors.AsType[*gpu.DriverError](err); !ok || e.Name != "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE" {
			t.Errorf("a cooperative grid that is too large gives %v", err)
		}
	})
}

func TestGPUClusters(t *testing.T) {
	const source = `
		declare i32 @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
		define ptx_kernel void @size(ptr %out) {
			%n = call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
			store i32 %n, ptr %out
			ret void
		}`
	d := gputest.Open(t, gpu.CUDA)
	if d.Info().SM < 90 {
		t.Skip("needs a GPU with clusters")
	}
	out := gputest.Upload(t, d, []int32{0})
	config := gpu.Config{Grid: gpu.Dim{X: 4, Y: 6}, Block: gpu.Dim{X: 1}, Cluster: gpu.Dim{X: 2, Y: 3}}
	gputest.Launch(t, must(compile(t, d, source).Kernel("size")), config, out)
	wantData(t, must(out.Read()), []int32{6})
}

func TestGPUMachineCode(t *testing.T) {
	d, dir := gputest.Open(t, gpu.CUDA), t.TempDir()
	ptx, cubin, fat := filepath.Join(dir, "k.ptx"), filepath.Join(dir, "k.cubin"), filepath.Join(dir, "k.fatbin")
	succeed(t, os.WriteFile(ptx, module(d, ".visible "+add+".visible "+fill), 0o666))
	cpu := d.Info().CPU()
	testtool.Run(t, nil, "ptxas", "-arch="+cpu, "-o", cubin, ptx)
	testtool.Run(t, nil, "fatbinary", "--create="+fat, "--image3=kind=elf,sm="+cpu[len("sm_"):]+",file="+cubin)
	for _, path := range []string{cubin, fat} {
		m, numbers := must(d.Load(must(os.ReadFile(path)))), gputest.Upload(t, d, counting(0, 3))
		wantData(t, m.Kernels(), []string{"add", "fill"})
		k := must(m.Kernel("add"))
		succeed(t, addTo(must(d.NewStream()), k, numbers, 4))
		wantData(t, must(numbers.Read()), counting(4, 3))
		if _, err := k.Launch(gpu.Linear(1, 1), numbers, gpu.Value(1), gpu.Value(1)); err == nil {
			t.Error("arguments of the wrong size are passed")
		}
	}
}

// A fault ends all use of the GPU in a process, so TestGPUFault has it in another.
func TestGPUFault(t *testing.T) {
	for _, r := range []gpu.Runtime{gpu.CUDA, gpu.OpenCL} {
		t.Run(r.String(), func(t *testing.T) {
			if os.Getenv("PTXC_TEST_FAULT") != "" {
				fault(t, must(gpu.Open(r, 0)))
				return
			}
			gputest.Open(t, r)
			cmd := child.Command(t.Context(), must(os.Executable()), "-test.run="+t.Name())
			cmd.Env = append(os.Environ(), "PTXC_TEST_FAULT=1")
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v:\n%s", err, output)
			}
		})
	}
}

func fault(t *testing.T, d *gpu.Device) {
	k, s := gputest.Kernel(t, d, module(d, fill), "fill"), must(d.NewStream())
	succeed(t, s.Launch(k, gpu.Linear(1, 1), nil, gpu.Value(int32(0))))
	err := s.Wait(t.Context())
	if _, ok := errors.AsType[*gpu.DriverError](err); !ok || !errors.Is(err, gpu.ErrContextLost) {
		t.Errorf("a store through a null pointer gives %v", err)
	}
	d.Close() // fails, but must return
}
