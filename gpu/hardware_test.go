package gpu_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

func TestMain(m *testing.M) { testtool.Main(m, Example) }

// The kernels are PTX, so that these tests judge this package and not the compiler.

// fill stores value + the thread's number in the grid.
const fill = `.entry fill(.param .u64 .ptr .global .align 4 out, .param .u32 value) {
	.reg .b32 %i, %a, %b; .reg .b64 %p;
	mov.u32 %i, %ctaid.y; mov.u32 %a, %nctaid.x; mov.u32 %b, %ctaid.x; mad.lo.u32 %i, %i, %a, %b;
	mov.u32 %a, %ntid.z; mov.u32 %b, %tid.z; mad.lo.u32 %i, %i, %a, %b;
	mov.u32 %a, %ntid.x; mov.u32 %b, %tid.x; mad.lo.u32 %i, %i, %a, %b;
	ld.param.u64 %p, [out]; mad.wide.u32 %p, %i, 4, %p;
	ld.param.u32 %a, [value]; add.u32 %a, %a, %i;
	st.global.u32 [%p], %a;
	ret;
}`

// relay passes the second member of a struct through the word at byte offset 32764 of shared memory.
const relay = `.entry relay(.param .u64 .ptr .global .align 4 out, .param .align 4 .b8 pair[8] PARAMETER) {
	.reg .b32 %v; .reg .b64 %p, %s;
	ADDRESS;
	ld.param.u32 %v, [pair+4]; st.volatile.shared.u32 [%s+32764], %v; ld.volatile.shared.u32 %v, [%s+32764];
	ld.param.u64 %p, [out]; st.global.u32 [%p], %v;
	ret;
}`

func module(d *gpu.Device, text string) []byte {
	mode := ""
	if d.Info().Runtime == gpu.OpenCL {
		mode = ", texmode_independent"
	}
	return fmt.Appendf(nil, ".version 6.3\n.target sm_50%s\n.address_size 64\n%s\n", mode, text)
}

func counting(from, n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(from + i)
	}
	return numbers
}

func TestGPUInfo(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		info := d.Info()
		if infos, err := gpu.Devices(info.Runtime); err != nil || infos[0] != info {
			t.Errorf("Devices gives %v, %v", infos, err)
		}
		if info.Name == "" || info.SM < 30 || info.Memory < 1<<28 {
			t.Errorf("Info gives %+v", info)
		}
	})
}

func TestGPULaunch(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		const n = 3 * 5 * 8 * 2
		k := gputest.Kernel(t, d, module(d, fill), "fill")
		out, err := gpu.NewBuffer[int32](d, n+1)
		if err != nil {
			t.Fatal(err)
		}
		elapsed, err := k.Launch(gpu.Config{Grid: gpu.Dim{X: 3, Y: 5}, Block: gpu.Dim{X: 8, Z: 2}}, out, gpu.Value(int32(7)))
		if got := gputest.Read(t, out); err != nil || elapsed <= 0 || !slices.Equal(got, append(counting(7, n), 0)) {
			t.Errorf("got %v after %v, %v", got, elapsed, err)
		}
		if _, err := k.Launch(gpu.Linear(1, 4096), out, gpu.Value(int32(0))); err == nil {
			t.Error("a block of 4096 threads is launched")
		}
		gputest.Launch(t, k, gpu.Linear(1, 1), out, gpu.Value(int32(0))) // the refusal has done no harm
	})
}

func TestGPUSharedMemory(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		out := gputest.Upload(t, d, []int32{0})
		config, args := gpu.Linear(1, 1), []gpu.Arg{out, gpu.Value(struct{ A, B int32 }{1, 2})}
		var text string
		if d.Info().Runtime == gpu.OpenCL {
			text = strings.NewReplacer("PARAMETER", ", .param .u64 .ptr .shared .align 4 s", "ADDRESS", "ld.param.u64 %s, [s]").Replace(relay)
			args = append(args, gpu.Local(32<<10))
		} else {
			text = ".extern .shared .align 4 .b8 s[];\n" + strings.NewReplacer("PARAMETER", "", "ADDRESS", "mov.u64 %s, s").Replace(relay)
			if config.Shared = 32 << 10; d.Info().SM >= 70 {
				config.Shared = 60 << 10 // past what a kernel gets unasked
			}
		}
		gputest.Launch(t, gputest.Kernel(t, d, module(d, text), "relay"), config, args...)
		if got := gputest.Read(t, out); got[0] != 2 {
			t.Errorf("got %d, want 2", got[0])
		}
	})
}

func TestGPUDriverErrors(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		_, err := d.Load(module(d, ".entry k() { mov.u32 %undeclared, 1; ret; }"))
		if err == nil || !strings.Contains(err.Error(), "undeclared") {
			t.Errorf("the error lacks the driver's log: %v", err)
		}
		if _, err := gpu.NewBuffer[byte](d, 1<<50); !errors.Is(err, gpu.ErrOutOfMemory) {
			t.Errorf("a petabyte gives %v", err)
		}
		if got := gputest.Read(t, gputest.Upload[byte](t, d, nil)); len(got) != 0 {
			t.Errorf("an empty buffer holds %v", got)
		}
	})
}

func TestGPUManagedMemory(t *testing.T) {
	d := gputest.Open(t, gpu.CUDA)
	k := gputest.Kernel(t, d, module(d, fill), "fill")
	for _, n := range []int{0, 64} {
		m, err := gpu.NewManaged[int32](d, n)
		if err != nil {
			t.Fatal(err)
		}
		if n > 0 {
			m.Data[n-1] = 68
			gputest.Launch(t, k, gpu.Linear(n-1, 1), m, gpu.Value(int32(5)))
		}
		if !slices.Equal(m.Data, counting(5, n)) {
			t.Errorf("got %v", m.Data)
		}
		if err := errors.Join(m.Free(), m.Free()); err != nil {
			t.Error(err)
		}
	}
}

func TestGPUFromManyGoroutines(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		shared := gputest.Kernel(t, d, module(d, fill), "fill")
		gputest.Concurrently(t, func(t *testing.T, i int) {
			own := gputest.Kernel(t, d, module(d, fill), "fill")
			for round := range 20 {
				out, value := gputest.Upload(t, d, make([]int32, 256)), 1000*i+round
				gputest.Launch(t, []*gpu.Kernel{shared, own}[round%2], gpu.Linear(256, 64), out, gpu.Value(int32(value)))
				if got := gputest.Read(t, out); !slices.Equal(got, counting(value, 256)) || out.Free() != nil {
					t.Fatalf("round %d gives %v", round, got)
				}
			}
		})
	})
}

// TestGPUExample runs the package's example, which has no Output comment because it needs a GPU.
func TestGPUExample(t *testing.T) {
	gputest.Open(t, gpu.CUDA)
	if output, err := testtool.Command(t).CombinedOutput(); err != nil || string(output) != "[10 20 30]\n" {
		t.Errorf("%v:\n%s", err, output)
	}
}
