// Query filters and aggregates the columns of a table, with a kernel that it builds for the query at run time.
// Uploads, kernels and downloads overlap on three streams. It checks the results against the CPU's.
//
//	go run ./examples/query [-where='quantity < 24 and price > 500'] [-rows=N] [-runtime=opencl]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/ptxc/ptxc/gpu"
)

const (
	defaultWhere = "quantity < 24 and price > 500"
	defaultRows  = 64 << 20
	chunkRows    = 2 << 20
)

func main() {
	runtime := gpu.CUDA
	flag.Var(&runtime, "runtime", "cuda or opencl")
	where := flag.String("where", defaultWhere, "conditions on region, quantity and price")
	rows := flag.Int("rows", defaultRows, "how many random rows the table has")
	flag.Parse()

	device, err := gpu.Open(runtime, 0)
	if err != nil {
		log.Fatal(err)
	}
	err = report(context.Background(), os.Stdout, device, *where, *rows, chunkRows)
	if err := errors.Join(err, device.Close()); err != nil {
		log.Fatal(err)
	}
}

func report(ctx context.Context, w io.Writer, device *gpu.Device, where string, rows, chunkRows int) error {
	q, err := parse(where)
	if err != nil {
		return err
	}
	p, err := newPipeline(ctx, device, q, rows)
	if err != nil {
		return err
	}
	table := [columns][]int32{p.table[region].Data(), p.table[quantity].Data(), p.table[price].Data()}
	randomize(table)
	wantKept, wantSums := q.onCPU(table)

	for run := 1; run <= 3; run++ { // the first also fills the pool
		clear(p.kept.Data())
		start := time.Now()
		sums, err := p.run(ctx, chunkRows)
		elapsed := time.Since(start)
		if err != nil {
			return err
		}
		if !slices.Equal(sums, wantSums) || !slices.Equal(p.kept.Data(), wantKept) {
			return errors.New("the GPU's results differ from the CPU's")
		}
		var busy [3]time.Duration
		for i, s := range p.stages() {
			if busy[i], err = s.busy(); err != nil {
				return err
			}
		}
		fmt.Fprintf(w, "run %d took %v: uploads %v, kernels %v, downloads %v\n", run, elapsed, busy[0], busy[1], busy[2])
	}
	fmt.Fprintln(w, "revenue by region:", wantSums)
	return nil
}

func randomize(table [columns][]int32) {
	random := rand.New(rand.NewPCG(1, 2))
	for column, limit := range [columns]int32{region: regions, quantity: 50, price: 1000} {
		for row := range table[column] {
			table[column][row] = random.Int32N(limit)
		}
	}
}
