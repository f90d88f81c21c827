package gpu

import (
	"errors"
	"slices"
	"testing"
)

func TestViews(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		buffer := must(Upload(r.Device, []int16{0, 1, 2, 3, 4, 5}))
		view := must(must(buffer.Slice(1, 6)).Slice(1, 4))
		first := make([]int16, 2)
		succeed(t, view.Write([]int16{7}), r.run(r.a, must(view.Slice(2, 3))), view.ReadInto(first))
		wantData(t, first, 7, 3)
		wantData(t, must(buffer.Read()), 0, 1, 7, 3, 0x105, 5)
		for _, bounds := range [][2]int{{-1, 1}, {2, 1}, {0, 4}, {4, 4}} {
			wantError(t, errorOf(view.Slice(bounds[0], bounds[1])), "is not within 3 elements")
		}
		wantError(t, view.Write(make([]int16, 4)), "4 elements do not fit in a buffer of 3")
		wantError(t, view.ReadInto(make([]int16, 4)), "4 elements cannot be read from a buffer of 3")
		wantError(t, must(buffer.Slice(0, 6)).Free(), "a view cannot be freed")
		succeed(t, buffer.Free())
		wantIs(t, ErrClosed, errorOf(view.Read()), r.run(r.a, view))
	})
}

func TestAddresses(t *testing.T) {
	r := newRig(t, CUDA)
	buffer := must(NewBuffer[int32](r.Device, 4))
	view := must(buffer.Slice(3, 4))
	must(r.increment.Launch(Linear(1, 1), view))
	want := must(buffer.Address()) + 12
	wantData(t, []Address{must(view.Address()), Address(r.fake.launched[0].small[0])}, want, want)
	succeed(t, buffer.Free())
	wantIs(t, ErrClosed, errorOf(view.Address()))
}

func TestCopies(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		buffer, host := must(NewBuffer[int32](r.Device, 4)), must(NewPinned[int32](r.Device, 4))
		copy(host.Data(), []int32{1, 2, 3, 4})
		low, high := must(buffer.Slice(0, 2)), must(buffer.Slice(2, 4))
		succeed(t, Copy(r.a, buffer, must(host.Slice(2, 4))), Copy(r.a, high, low), Copy(r.a, low, must(host.Slice(4, 4))),
			Copy(r.a, must(host.Slice(1, 4)), high), r.a.Wait(t.Context()))
		wantData(t, host.Data(), 1, 3, 4, 4)
		wantData(t, must(host.Slice(1, 3)).Data(), 3, 4)
		wantError(t, Copy(r.a, low, host), "4 elements do not fit in a buffer of 2")
		wantError(t, Copy(r.a, must(buffer.Slice(1, 3)), low), "overlap")
		succeed(t, Copy(r.a, buffer, high)) // which writes only the low half
	})
}

func checkFill[T comparable](t *testing.T, value T, commands int) {
	r := newRig(t, CUDA)
	buffer := must(NewBuffer[T](r.Device, 13))
	succeed(t, Fill(r.a, must(buffer.Slice(1, 12)), value), Fill(r.a, must(buffer.Slice(0, 0)), value))
	wantData(t, must(buffer.Read()), slices.Concat(make([]T, 1), slices.Repeat([]T{value}, 11), make([]T, 1))...)
	if got := r.count("submit"); got != commands {
		t.Errorf("filling with %v takes %d commands, want %d", value, got, commands)
	}
}

func TestFills(t *testing.T) {
	checkFill(t, int8(-2), 1)
	checkFill(t, int16(0x102), 1)
	checkFill(t, float32(1.5), 1)
	checkFill(t, int64(-1), 1)
	checkFill(t, [3]int16{7, 7, 7}, 1)
	checkFill(t, 1.5, 2+4)
	checkFill(t, [3]byte{1, 2, 1}, 3+4)
	checkFill(t, [3]int16{1, 2, 3}, 3+4)
	checkFill(t, struct{}{}, 0)
}

func TestPooledMemoryFollowsItsStreams(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		host := must(NewPinned[byte](r.Device, 1))
		own := must(Alloc[byte](r.a, 1))
		succeed(t, Fill(r.a, own, 3), Copy(r.a, host, own), own.Free(), own.Free())
		wantIs(t, ErrClosed, r.run(r.a, own))
		if r.count("record") > 0 {
			t.Error("memory that one stream uses needs an event")
		}
		succeed(t, r.a.Wait(t.Context()))
		wantData(t, host.Data(), 3)

		// Stream b must wait for the allocation, and the free for stream b, but stream a must not.
		lent := must(Alloc[byte](r.a, 1))
		succeed(t, Fill(r.b, lent, 4), Copy(r.b, host, lent), lent.Free(), r.a.Wait(t.Context()))
		wantData(t, host.Data(), 3)
		r.fake.runAll(must(r.freeing()))
		wantData(t, host.Data(), 4)

		orphan := must(Alloc[byte](r.a, 1))
		succeed(t, r.a.Close(), orphan.Free(), r.Trim())
		if allocated, freed := r.count("allocQueued"), r.count("freeQueued"); freed != allocated {
			t.Errorf("%d of %d buffers are freed", freed, allocated)
		}
	})
}

func TestSparesServeTheirOwnStream(t *testing.T) {
	onBothFakes(t, func(t *testing.T, r rig) {
		wantCounts := func(allocated, freed int) {
			t.Helper()
			wantData(t, []int{r.count("allocQueued"), r.count("freeQueued")}, allocated, freed)
		}
		host, first := must(NewPinned[byte](r.Device, 8)), must(Alloc[byte](r.a, 8))
		succeed(t, Fill(r.a, first, 1), Copy(r.a, host, first), first.Free())
		others := []*Buffer[byte]{must(Alloc[byte](r.b, 8)), must(Alloc[byte](r.a, 9)), must(Alloc[byte](r.a, 3))}
		wantCounts(4, 0)

		second := must(Alloc[byte](r.a, 4))
		succeed(t, first.Free(), Fill(r.b, second, 2), r.b.Wait(t.Context())) // which follows the work on first
		wantIs(t, ErrClosed, Fill(r.a, first, 3))
		wantData(t, host.Data(), 1, 1, 1, 1, 1, 1, 1, 1)
		wantData(t, must(second.Read()), 2, 2, 2, 2)
		wantCounts(4, 0)

		succeed(t, must(Alloc[byte](r.a, maxSpareSize+1)).Free())
		wantCounts(5, 1)
		for len(others) < maxSpares+2 {
			others = append(others, must(Alloc[byte](r.a, 1)))
		}
		for _, buffer := range others {
			succeed(t, buffer.Free())
		}
		wantCounts(maxSpares+4, 3)
		succeed(t, r.Trim(), second.Free()) // which leaves a spare for Close
		wantCounts(maxSpares+4, maxSpares+3)
	})
}

func TestWhatOpenCLLacks(t *testing.T) {
	r := newRig(t, OpenCL)
	host := must(NewPinned[byte](r.Device, 2))
	wantIs(t, errors.ErrUnsupported,
		errorOf(must(NewBuffer[byte](r.Device, 1)).Address()), r.run(r.a, host), r.run(r.a, Address(8)),
		Copy(r.a, must(host.Slice(0, 1)), must(host.Slice(1, 2))), errorOf(r.FreeMemory()),
		errorOf(r.increment.BestConfig(0)), errorOf(Variable[byte](must(r.Load([]byte(" "))), "v")),
		errorOf(r.Load([]byte(emptyFatBinary))), errorOf(NewManaged[byte](r.Device, 1)),
		r.a.Launch(r.increment, Config{Grid: Dim{X: 1}, Block: Dim{X: 1}, Shared: 1}, nil))
}
