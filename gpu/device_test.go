package gpu

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/google/go-cmp/cmp"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

// wantError checks that err contains text, or is nil if text is empty.
func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

func wantIs(t *testing.T, want error, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if !errors.Is(err, want) {
			t.Errorf("call %d gives %v, want %v", i+1, err, want)
		}
	}
}

func wantData[T any](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !cmp.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func wantCalls(t *testing.T, f *fake, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, f.calls); diff != "" {
		t.Errorf("calls that reached the driver (-want +got):\n%s", diff)
	}
}

func entry(d *Device, params string) *Kernel {
	return must(must(d.Load([]byte(".entry k(" + params + ") { ret; }"))).Kernel("k"))
}

func TestParseEntries(t *testing.T) {
	const ptx = `// .entry comment(
.file 1 "c:\dir\.entry string("
/* .entry block( */
.func helper(.param .b32 x) { ret; }
.visible .entry none() { ret; }
.entry bare { ret; }
.weak .entry all$1(
	.param .u64 .ptr .global .align 4 a, .param .u64 .ptr.shared.align 16 b,
	.param .s16 u32, .param .f64 d, .param .b32 e, .param .f16 half,
	.param .align 8 .b8 f[24], .param .u32 g[0x2], .param .texref h
) .maxntid 32, 1, 1 { ret; }`
	want := map[string][]parameter{"none": nil, "bare": nil, "all$1": {
		{pointerKind, 8}, {localKind, 8}, {integerKind, 2}, {floatKind, 8}, {bitsKind, 4}, {bitsKind, 2},
		{bitsKind, 24}, {bitsKind, 8}, {opaqueKind, 0},
	}}
	if diff := cmp.Diff(want, parseEntries(ptx), cmp.AllowUnexported(parameter{})); diff != "" {
		t.Error(diff)
	}
}

func TestArgumentsAreChecked(t *testing.T) {
	const global = ".u64 .ptr .global .align 4 p"
	type pair struct{ A, B float32 }
	buffer := &Buffer[int32]{} // stands for one of the device under test
	for _, test := range []struct {
		runtime Runtime
		param   string
		arg     Arg
		failure string
	}{
		{CUDA, global, buffer, ""},
		{OpenCL, global, buffer, ""},
		{CUDA, ".u64 p", buffer, ""},
		{OpenCL, ".u64 p", buffer, "argument 1 is a buffer, but the parameter is i64"},
		{CUDA, ".f64 p", buffer, "the parameter is f64"},
		{CUDA, ".u32 p", buffer, "the parameter is i32"},
		{OpenCL, global, nil, ""},
		{CUDA, global, (*Buffer[int32])(nil), "the buffer is nil"},
		{CUDA, global, Value(int64(1)), "the parameter is pointer"},
		{CUDA, global, Value(pair{}), "the parameter is pointer"},
		{CUDA, global, &Managed[int32]{Data: make([]int32, 1)}, "not managed"},
		{CUDA, ".u32 p", Value(int32(1)), ""},
		{CUDA, ".u8 p", Value(true), ""},
		{CUDA, ".u32 p", Value(any(int32(1))), ""},
		{CUDA, ".u32 p", Value(any(float32(1))), "a value of type float32 (4 bytes), but the parameter is i32"},
		{CUDA, ".u32 p", Value(any(nil)), "a nil interface"},
		{CUDA, ".u64 p", Value(any(new(int))), "type *int refers to Go's memory"},
		{CUDA, global, Address(8), ""},
		{OpenCL, global, Address(8), "passing an address needs CUDA"},
		{CUDA, global, struct{ Arg }{Address(8)}, ""},
		{CUDA, global, new(Pinned[int32]), "the pinned memory is nil"},
		{CUDA, ".u32 p", Value(1), "a value of type int (8 bytes), but the parameter is i32"},
		{CUDA, ".u32 p", Value(float32(1)), "the parameter is i32"},
		{CUDA, ".f32 p", Value(int32(1)), "the parameter is f32"},
		{CUDA, ".b32 p", Value(float32(1)), ""},
		{CUDA, ".align 4 .b8 p[8]", Value(pair{}), ""},
		{CUDA, ".align 4 .b8 p[12]", Value(pair{}), "the parameter is 12-byte"},
		{CUDA, ".align 4 .b8 p[12]", Bytes(make([]byte, 12)), ""},
		{CUDA, ".u64 p", Value(new(int)), "refers to Go's memory"},
		{CUDA, ".b8 p[16]", Value([1]struct{ S string }{}), "type string refers to Go's memory"},
		{OpenCL, ".u64 .ptr .shared p", Local(64), ""},
		{OpenCL, ".u64 .ptr .shared p", Local(0), "0 bytes of local memory"},
		{OpenCL, ".u64 .ptr .shared p", buffer, "the parameter is local-memory"},
		{CUDA, global, Local(8), "argument 1 is local memory"},
		{CUDA, ".texref p", Value(struct{}{}), "texture"},
	} {
		t.Run(test.param, func(t *testing.T) {
			d, f := openFake(t, test.runtime)
			if b, ok := test.arg.(*Buffer[int32]); ok && b == buffer {
				test.arg = must(NewBuffer[int32](d, 1))
			}
			wantError(t, errorOf(entry(d, ".param "+test.param).Launch(Linear(1, 1), test.arg)), test.failure)
			if launched := f.launched != nil; launched != (test.failure == "") {
				t.Errorf("launched: %v", launched)
			}
		})
	}
}

func TestLaunch(t *testing.T) {
	d, f := openFake(t, OpenCL)
	k, arg := entry(d, ".param .u16 p"), Value(uint16(0x0102))
	if elapsed := must(k.Launch(Linear(5, 2), arg)); elapsed != time.Millisecond || f.launched[0].small[0] != 0x0102 {
		t.Errorf("took %v with %v", elapsed, f.launched)
	}
	if got, want := Linear(5, 2), (Config{Grid: Dim{X: 3}, Block: Dim{X: 2}}); got != want {
		t.Errorf("Linear(5, 2) = %v, want %v", got, want)
	}
	one := Dim{X: 1}
	for failure, config := range map[string]Config{
		"the grid cannot be {-5 0 0}":    Linear(-5, 32),
		"a cluster needs CUDA":           {Grid: one, Block: one, Cluster: one},
		"cooperative launch needs CUDA":  {Grid: one, Block: one, Cooperative: true},
		"{2 0 0} does not divide":        {Grid: Dim{X: 3}, Block: one, Cluster: Dim{X: 2}},
		"{0 2 0} does not divide":        {Grid: Dim{X: 2, Y: 2}, Block: one, Cluster: Dim{Y: 2}},
		"the block cannot be {0 0 0}":    Linear(32, 0),
		"the grid cannot be {1 -1 0}":    {Grid: Dim{X: 1, Y: -1}, Block: one},
		"the block cannot be {1 1":       {Grid: one, Block: Dim{1, 1, math.MaxInt32 + 1}},
		"{1 65536 0}: a GPU has at most": {Grid: Dim{1, 65536, 0}, Block: one},
		"{1 1 70000}: a GPU has at most": {Grid: Dim{1, 1, 70000}, Block: one},
		"-1 bytes of shared memory":      {Grid: one, Block: one, Shared: -1},
		"shared memory needs CUDA":       {Grid: one, Block: one, Shared: 8},
	} {
		wantError(t, errorOf(k.Launch(config, arg)), failure)
	}
	wantError(t, errorOf(k.Launch(Linear(1, 1))), "kernel k: the number of arguments is 0, but it takes 1: [i16]")
	f.failing["launch"] = errors.New("illegal address")
	wantError(t, errorOf(k.Launch(Linear(1, 1), arg)), "kernel k: illegal address")
}

func TestEmptyLaunch(t *testing.T) {
	d, f := openFake(t, CUDA)
	k, s := entry(d, ".param .u16 p"), must(d.NewStream())
	succeed(t, errorOf(k.Launch(Linear(0, 256), Value(int16(1)))), s.Launch(k, Linear(0, 256), Value(int16(1))))
	wantError(t, errorOf(k.Launch(Linear(0, 256), Value(int32(1)))), "the parameter is i16")
	wantCalls(t, f, "load", "kernel", "newQueue")
}

func TestValuesKeepTheirBytes(t *testing.T) {
	d, f := openFake(t, CUDA)
	for _, size := range []int{1, 64, 65, 300} {
		data := make([]byte, size)
		data[size-1] = 7
		must(entry(d, fmt.Sprintf(".param .b8 p[%d]", size)).Launch(Linear(1, 1), Bytes(data)))
		if got := unsafe.Slice(f.launched[0].data(), size); !cmp.Equal(got, data) {
			t.Errorf("%d bytes arrive as %v", size, got)
		}
	}
	if must(entry(d, ".param .u32 p").Launch(Linear(1, 1), Value(any(int32(9))))); f.launched[0].small[0] != 9 {
		t.Errorf("9 in an interface arrives as %d", f.launched[0].small[0])
	}
}

func TestSharedMemoryLimitOnlyRises(t *testing.T) {
	d, f := openFake(t, CUDA)
	k, config := entry(d, ""), Linear(1, 1)
	for _, config.Shared = range []int{100, 50, 100, 200} {
		must(k.Launch(config))
	}
	wantCalls(t, f, "load", "kernel", "allowShared 100", "launch", "launch", "launch", "allowShared 200", "launch")
}

func TestSetStackSize(t *testing.T) {
	d, f := openFake(t, CUDA)
	wantError(t, d.SetStackSize(4096), "")
	wantError(t, d.SetStackSize(-1), "cannot have -1 bytes")
	wantCalls(t, f, "setStackSize 4096")

	d, _ = openFake(t, OpenCL)
	wantIs(t, errors.ErrUnsupported, d.SetStackSize(4096))
}

func TestReleasingNil(t *testing.T) {
	wantError(t, errors.Join((*Device)(nil).Close(), (*Module)(nil).Close(), (*Stream)(nil).Close(), (*Graph)(nil).Close(),
		(*Buffer[byte])(nil).Free(), (*Pinned[byte])(nil).Free(), new(Buffer[byte]).Free(), new(Module).Close()), "")
}

func TestModules(t *testing.T) {
	d, f := openFake(t, CUDA)
	wantError(t, errorOf(d.Load(nil)), "PTX text")
	wantError(t, errorOf(d.Load([]byte("\x7fELF\x00"))), "PTX text")
	wantError(t, errorOf(d.Load([]byte("BC\x00"))), "PTX text")
	m := must(d.Load([]byte(".entry b() {} .entry a() {}")))
	wantError(t, errorOf(m.Kernel("c")), "no kernel is called c: the module has a, b")
	k := must(m.Kernel("a"))
	if must(m.Kernel("a")) != k {
		t.Error("a kernel is looked up twice")
	}
	wantError(t, errors.Join(m.Close(), m.Close()), "")
	wantError(t, errorOf(k.Launch(Linear(1, 1))), "the module is already released")
	wantCalls(t, f, "load", "kernel", "releaseKernel", "unload")
}

func TestBuffers(t *testing.T) {
	d, f := openFake(t, CUDA)
	b := must(Upload(d, []int16{1, 2, 3}))
	wantError(t, b.Write([]int16{7}), "")
	wantError(t, b.Write(make([]int16, 4)), "4 elements do not fit in a buffer of 3")
	if got := must(b.Read()); !cmp.Equal(got, []int16{7, 2, 3}) || b.Len() != 3 {
		t.Errorf("the buffer holds %v", got)
	}
	wantError(t, errors.Join(b.Free(), b.Free()), "")
	wantError(t, errorOf(b.Read()), "the buffer is already released")
	if got := must(must(Upload[float64](d, nil)).Read()); len(got) != 0 {
		t.Errorf("an empty buffer holds %v", got)
	}
	wantError(t, errorOf(NewBuffer[byte](d, -1)), "cannot be -1")
	wantError(t, errorOf(NewBuffer[int64](d, math.MaxInt/4)), "out of GPU memory")
	wantError(t, errorOf(NewBuffer[[]byte](d, 1)), "refers to Go's memory")
	f.failing["write"] = errors.New("broken")
	wantError(t, errorOf(Upload(d, []byte{1, 2})), "broken")
	wantCalls(t, f, "alloc 6", "write", "write", "read", "free", "alloc 1", "alloc 2", "write", "free")
}

func TestStaleAndForeignMemory(t *testing.T) {
	d, _ := openFake(t, CUDA)
	other, _ := openFake(t, CUDA)
	k, freed := entry(d, ".param .u64 p"), must(NewManaged[byte](d, 1))
	wantError(t, freed.Free(), "")
	wantError(t, errorOf(k.Launch(Linear(1, 1), freed)), "argument 1: the managed memory is already released")
	wantError(t, errorOf(k.Launch(Linear(1, 1), must(NewBuffer[byte](other, 1)))), "belongs to another device")
}

func TestManagedMemory(t *testing.T) {
	d, f := openFake(t, CUDA)
	empty, m := must(NewManaged[float32](d, 0)), must(NewManaged[byte](d, 2500))
	if len(empty.Data) != 0 || len(m.Data) != 2500 || m.Data[0] != 0 {
		t.Errorf("lengths %d and %d, first byte %d", len(empty.Data), len(m.Data), m.Data[0])
	}
	wantError(t, errorOf(NewManaged[byte](d, 2500)), "2500 bytes of managed memory are asked for, and 1595 are free")

	ordinary := &Managed[byte]{Data: make([]byte, 8)}
	wantError(t, errors.Join(m.Free(), m.Free(), ordinary.Free(), (*Managed[byte])(nil).Free()), "")
	if m.Data != nil || len(ordinary.Data) != 8 {
		t.Errorf("after Free, managed memory has length %d and ordinary memory %d", len(m.Data), len(ordinary.Data))
	}
	if _, err := NewManaged[byte](d, fakeFreeMemory+1); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("beyond the free memory: %v", err)
	}
	must(NewManaged[byte](d, fakeFreeMemory))
	wantCalls(t, f, "allocManaged 1", "allocManaged 2500", "free", "allocManaged 3000")

	d, _ = openFake(t, OpenCL)
	wantError(t, errorOf(NewManaged[byte](d, 1)), "managed memory needs CUDA")
}

func TestClosedDevice(t *testing.T) {
	d, _ := openFake(t, CUDA)
	k, b := entry(d, ""), must(NewBuffer[byte](d, 1))
	wantError(t, errors.Join(d.Close(), d.Close(), b.Free()), "")
	for i, err := range []error{
		errorOf(d.Load([]byte(" "))), errorOf(NewBuffer[byte](d, 1)), errorOf(NewManaged[byte](d, 1)),
		errorOf(b.Read()), errorOf(k.Launch(Linear(1, 1))),
	} {
		if !errors.Is(err, ErrClosed) {
			t.Errorf("use %d gives %v", i, err)
		}
	}
}

// TestCloseDuringUse relies on the fake, which reports any dead handle that reaches it and anything that leaks.
func TestCloseDuringUse(t *testing.T) {
	d, _ := openFake(t, CUDA)
	k := entry(d, ".param .u64 p")
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			for round := 0; ; round++ {
				if i == 0 && round == 20 {
					wantError(t, d.Close(), "")
				}
				_, loadErr := d.Load([]byte(" "))
				b, err := Upload(d, []byte{1})
				if err == nil {
					err = errors.Join(loadErr, errorOf(k.Launch(Linear(1, 1), b)), b.Free())
				}
				if err != nil {
					wantError(t, err, ErrClosed.Error())
					return
				}
			}
		})
	}
	group.Wait()
}
