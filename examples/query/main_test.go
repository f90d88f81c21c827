package main

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

var conditions = []string{defaultWhere, "region = 3", "price > -1"}

func bytesOf[T int32 | int64](numbers ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers)
	return data
}

func TestKernel(t *testing.T) {
	const rows = 300
	table := [columns][]int32{make([]int32, rows), make([]int32, rows), make([]int32, rows)}
	randomize(table)
	for _, where := range conditions {
		q, err := parse(where)
		if err != nil {
			t.Fatal(err)
		}
		result, err := ptxc.Compile(t.Context(), ptxc.Options{Level: ptxc.O3}, ptxc.IR(q.build()))
		if err != nil {
			t.Fatal(err)
		}
		module, err := ptxsim.Load(result.Code)
		if err != nil {
			t.Fatal(err)
		}
		column := func(i int) ptxsim.Arg { return &ptxsim.Buffer{Data: bytesOf(table[i]...)} }
		kept, sums := &ptxsim.Buffer{Data: make([]byte, rows)}, &ptxsim.Buffer{Data: make([]byte, 8*regions)}
		err = module.Launch("query", ptxsim.Config{Grid: [3]int{2}, Block: [3]int{64}},
			column(region), column(quantity), column(price), kept, sums, ptxsim.Value(bytesOf[int32](rows)))
		wantKept, wantSums := q.onCPU(table)
		if err != nil || !slices.Equal(kept.Data, wantKept) || !slices.Equal(sums.Data, bytesOf(wantSums...)) ||
			!slices.Contains(wantKept, 1) {
			t.Errorf("%s: the kernel keeps %v and gives %v\n%s", where, kept.Data, err, result.Code)
		}
		t.Run("ptxas", func(t *testing.T) { testtool.Assemble(t, result.Code) })
	}
}

func TestBadConditions(t *testing.T) {
	for _, where := range []string{"", "price<1", "cost < 1", "price ! 1", "price < 3000000000", "price < 1 and"} {
		if _, err := parse(where); err == nil {
			t.Errorf("%q is taken", where)
		}
	}
}

func TestGPUQuery(t *testing.T) {
	gputest.OnBoth(t, func(t *testing.T, d *gpu.Device) {
		for _, where := range conditions {
			if err := report(t.Context(), t.Output(), d, where, 100_001, 7_000); err != nil {
				t.Errorf("%s: %v", where, err)
			}
		}
	})
}

// BenchmarkPipeline compares the pipeline with its longest stage run alone, as one upload of each whole column.
func BenchmarkPipeline(b *testing.B) {
	check := func(errs ...error) {
		if err := errors.Join(errs...); err != nil {
			b.Fatal(err)
		}
	}
	device := gputest.Open(b, gpu.CUDA)
	q, err := parse(defaultWhere)
	check(err)
	p, err := newPipeline(b.Context(), device, q, defaultRows)
	check(err)
	randomize([columns][]int32{p.table[region].Data(), p.table[quantity].Data(), p.table[price].Data()})
	whole, err := gpu.NewBuffer[int32](device, defaultRows)
	check(err)

	var ratios []float64
	for b.Loop() {
		start := time.Now()
		for _, column := range p.table {
			check(gpu.Copy(p.upload.stream, whole, column))
		}
		check(p.upload.stream.Wait(b.Context()))
		alone := time.Since(start)
		_, err := p.run(b.Context(), chunkRows)
		check(err)
		ratios = append(ratios, float64(time.Since(start)-alone)/float64(alone))
	}
	b.ReportMetric(ratios[0], "first/uploads")
	slices.Sort(ratios[1:])
	b.ReportMetric(ratios[len(ratios)/2], "median/uploads")
	b.ReportMetric(ratios[len(ratios)-1], "worst-later/uploads")
}
