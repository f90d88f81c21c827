package ptxc

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/randomir"
	"github.com/ptxc/ptxc/internal/testkit/workload"
)

func exampleInputs(t testing.TB) []Input {
	names, _ := filepath.Glob("examples/*/*.ll")
	var inputs []Input
	for _, name := range append([]string{"examples/saxpy.ll"}, names...) {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		inputs = append(inputs, Source(filepath.Base(name), data))
	}
	return inputs
}

func benchmarkCompile(b *testing.B, in Input) {
	for _, level := range []Level{O2, O3} {
		b.Run(in.name+"/O"+strconv.Itoa(int(level-O0)), func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(in.data)))
			for b.Loop() {
				if _, err := Compile(b.Context(), Options{Level: level}, in); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, in := range exampleInputs(b) {
		benchmarkCompile(b, in)
	}
	for _, shape := range workload.Shapes {
		benchmarkCompile(b, Source(shape.Name, shape.Make(5000)))
	}
	for seed := range uint64(4) {
		benchmarkCompile(b, Source(fmt.Sprint("random", seed), []byte(randomir.Generate(seed).IR)))
	}
}

// BenchmarkPass times each row of the -O3 pipeline on what the rows before it leave.
func BenchmarkPass(b *testing.B) {
	opts, inputs := Options{Level: O3, Jobs: 1}, []Input{Source("in.ll", workload.Shapes[0].Make(2000))}
	prepare := func(b *testing.B) *compilation {
		c := &compilation{opts: &opts, result: new(Result)}
		if err := c.start(b.Context(), inputs); err != nil {
			b.Fatal(err)
		}
		return c
	}
	for i, row := range prepare(b).passes() {
		b.Run(strconv.Itoa(i)+"-"+row.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				c := prepare(b)
				passes := c.passes()
				if err := c.unit.Run(passes[:i]); err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
				if err := c.unit.Run(passes[i : i+1]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
