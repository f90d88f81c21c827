//go:build !race

package gpu

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"testing"

	"github.com/ebitengine/purego"
)

func TestOptionalFunctions(t *testing.T) {
	var libc struct {
		Abs    proc   `c:"abs"`
		Absent func() `c:"ptxc_absent,optional"`
	}
	if err := bind(&libc, "libc.so.6"); err != nil || libc.Absent != nil || libc.Abs.call(^uintptr(2)) != 3 {
		t.Errorf("got %+v, %v", libc, err)
	}
}

// dlerror has no reason to give if the goroutine has moved to another thread, which collections make likely.
func TestMissingLibraryHasAReason(t *testing.T) {
	go func(ctx context.Context) {
		for ctx.Err() == nil {
			runtime.GC()
		}
	}(t.Context())
	for i := 0; i < 500 && !t.Failed(); i++ {
		wantError(t, bind(new(cuda), "libptxc-absent.so"), "libptxc-absent.so")
	}
}

// The race detector makes sync.Pool forget things, and so this file is left out under it.
func TestLaunchesAndCopiesAllocateNothing(t *testing.T) {
	succeed := must(findSymbol(purego.RTLD_DEFAULT, "sched_yield"))
	cu := new(cuda)
	for _, field := range reflect.ValueOf(cu).Elem().Fields() {
		if field.Type() == reflect.TypeFor[proc]() {
			field.SetUint(uint64(succeed))
		}
	}
	d, _ := openFake(t, CUDA)
	k := entry(d, ".param .u64 a, .param .u64 b, .param .u32 c, .param .f32 d, .param .b8 e[24]")
	s, buffer, pinned := must(d.NewStream()), must(NewBuffer[int64](d, 100)), must(NewPinned[int64](d, 100))
	defer func(b cudaBackend) { d.backend, d.cuda = b, b }(d.cuda)
	c := &cudaContext{cuda: cu}
	d.backend, d.cuda = c, c

	type shape struct{ Rows, Columns, Stride int64 }
	n := int32(1000)
	allocations := testing.AllocsPerRun(100, func() {
		n++
		err := errors.Join(
			s.Launch(k, Linear(int(n), 256), buffer, Address(n), Value(n), Value(float32(n)), Value(shape{Rows: int64(n)})),
			Copy(s, pinned, buffer), Fill(s, buffer, int64(n)), s.Wait(context.Background()), s.Wait(t.Context()),
			errorOf(k.Launch(Linear(1, 1), buffer, nil, Value(n), Value(float32(n)), Value(shape{}))))
		if err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 0 {
		t.Errorf("there are %v allocations", allocations)
	}
}
