package gpu

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

const emptyFatBinary = fatBinaryMagic + "\x01\x00\x10\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00"

func TestNamesOfTheIR(t *testing.T) {
	const source = `
		define ptx_kernel void @q.1() { ret void }
		define ptx_kernel void @"2 x"() { ret void }
		define ptx_kernel void @a.b() { ret void }
		define ptx_kernel void @a_$_b() { ret void }`
	d, _ := openFake(t, CUDA)
	m := must(d.Load(must(ptxc.Compile(t.Context(), must(d.Options()), ptxc.Source("", []byte(source)))).Code))
	if must(m.Kernel("q.1")) != must(m.Kernel("q_$_1")) {
		t.Error("a kernel's two names give two kernels")
	}
	succeed(t, errorOf(m.Kernel("2 x")), errorOf(m.Kernel("a_$_b")))
	wantError(t, errorOf(m.Kernel("a.b")), "a.b could be a_$_b or a_$_b$")
	wantError(t, errorOf(m.Kernel("")), "no kernel is called")
}

func TestVariables(t *testing.T) {
	r := newRig(t, CUDA)
	r.fake.variables = map[string]handle{"table_$_1": must(r.fake.alloc(12))}
	m := must(r.Load([]byte(".entry k() {}")))
	table := must(Variable[int32](m, "table.1"))
	succeed(t, Fill(r.a, table, 7))
	wantIs(t, ErrBusy, m.Close())
	wantData(t, must(table.Read()), 7, 7, 7)
	wantError(t, errorOf(Variable[int64](m, "table.1")), "has 12 bytes")
	wantError(t, errorOf(Variable[int32](m, "other")), "no variable called other")
	wantError(t, errorOf(Variable[*int32](m, "table.1")), "refers to Go's memory")
	wantError(t, table.Free(), "a view cannot be freed")
	succeed(t, m.Close())
	wantIs(t, ErrClosed, errorOf(table.Read()), errorOf(Variable[int32](m, "table.1")))
}

func TestFatBinaries(t *testing.T) {
	d, f := openFake(t, CUDA)
	m := must(d.Load([]byte(emptyFatBinary)))
	wantData(t, m.Kernels(), "machine")
	k := must(m.Kernel("machine"))
	succeed(t, errorOf(k.Launch(Linear(1, 1), must(NewBuffer[byte](d, 1)))))
	wantError(t, errorOf(k.Launch(Linear(1, 1), Value(int32(1)))), "the parameter is 8-byte")
	for _, short := range []string{fatBinaryMagic, emptyFatBinary[:8] + "\x01" + emptyFatBinary[9:]} {
		wantError(t, errorOf(d.Load([]byte(short))), "cut short")
	}
	f.failing["kernelNames"] = errors.ErrUnsupported
	wantIs(t, errors.ErrUnsupported, errorOf(d.Load([]byte(emptyFatBinary))))
}

func TestCubinsAreWhole(t *testing.T) {
	const ptx = `.version 8.0 .target sm_90 .address_size 64
		.visible .global .b8 large[1000000];
		.entry k() { .shared .b32 s[4000]; st.volatile.shared.b32 [s], 1; ret; }`
	path := filepath.Join(t.TempDir(), "k.cubin")
	testtool.Run(t, []byte(ptx), "ptxas", "-arch=sm_90", "-o", path, "-")
	cubin := must(os.ReadFile(path))
	succeed(t, checkBinary(cubin))
	for size := range cubin {
		if checkBinary(cubin[:size]) == nil {
			t.Fatalf("the first %d of %d bytes pass", size, len(cubin))
		}
	}
}

func TestOptions(t *testing.T) {
	for _, test := range []struct {
		sm, cuda      int
		cpu, features string
	}{
		{90, 13000, "sm_90a", "+ptx90"},
		{90, 11080, "sm_90", "+ptx78"},
		{86, 12040, "sm_86", "+ptx84"},
		{89, 12060, "sm_89", "+ptx85"},
		{120, 12080, "sm_120a", "+ptx87"},
		{75, 10020, "sm_75", "+ptx65"},
		{150, 15000, "sm_121", "+ptx92"},
	} {
		d, f := openFake(t, OpenCL)
		d.info.SM, f.cuda = test.sm, test.cuda
		got := must(d.Options())
		wantData(t, []string{got.Triple, got.CPU, got.Features}, "nvptx64-nvidia-nvcl", test.cpu, test.features)
	}
	d, _ := openFake(t, CUDA)
	d.info.SM = 35
	wantIs(t, errors.ErrUnsupported, errorOf(d.Options()))
}

func TestBestConfigAllowsItsSharedMemory(t *testing.T) {
	d, f := openFake(t, CUDA)
	k := entry(d, "")
	wantError(t, errorOf(k.BestConfig(-1)), "-1 bytes")
	must(k.Launch(must(k.BestConfig(100))))
	wantCalls(t, f, "load", "kernel", "allowShared 100", "bestConfig", "launch")
}
