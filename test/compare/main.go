// Compare times ptxc beside llc, as whole processes, on the examples and on generated modules.
//
// Usage, from the root of the project:
//
//	go run ./test/compare [-llc llc-22] [-scaling] [file.ll ...]
//
// With -scaling it shows instead how ptxc's time and memory grow when each kind of input grows tenfold.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/ptxc/ptxc/internal/testkit/workload"
)

const (
	runs                 = 5
	smallSize, largeSize = 20_000, 200_000
)

func main() {
	llc := flag.String("llc", "llc-22", "the llc to compare with")
	scaling := flag.Bool("scaling", false, "measure growth instead")
	flag.Parse()
	log.SetFlags(0)

	scratch, err := os.MkdirTemp("", "ptxc-compare")
	if err != nil {
		log.Fatal(err)
	}
	b := bench{scratch: scratch, table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)}
	err = b.build()
	if err == nil && *scaling {
		err = b.scale()
	} else if err == nil {
		err = b.compare(*llc, flag.Args())
	}
	if err = cmp.Or(err, b.table.Flush(), os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	scratch string
	table   *tabwriter.Writer
}

func (b bench) path(name string) string { return filepath.Join(b.scratch, name) }

func (b bench) build() error {
	if output, err := exec.Command("go", "build", "-o", b.scratch, "github.com/ptxc/ptxc/cmd/ptxc").CombinedOutput(); err != nil {
		return fmt.Errorf("building ptxc: %w\n%s", err, output)
	}
	return nil
}

func (b bench) generate(shape workload.Shape, size int) (string, error) {
	name := b.path(fmt.Sprintf("%s-%d.ll", shape.Name, size))
	return name, os.WriteFile(name, shape.Make(size), 0o666)
}

func (b bench) compare(llc string, inputs []string) error {
	if len(inputs) == 0 {
		examples, _ := filepath.Glob("examples/*/*.ll") // the pattern is well formed
		large, err := b.generate(workload.Shapes[0], smallSize)
		if err != nil {
			return err
		}
		inputs = slices.Concat([]string{"examples/saxpy.ll"}, examples, []string{large})
	}
	fmt.Fprintln(b.table, "input\tptxc\tllc\tclock\tCPU time\t")
	for _, input := range inputs {
		ours, theirs, err := b.measure(job{b.path("ptxc"), "-O2", input}, job{llc, "-O2", input})
		if err != nil {
			return err
		}
		fmt.Fprintf(b.table, "%s\t%.1f ms\t%.1f ms\t%.1fx\t%.1fx\t\n",
			filepath.Base(input), 1e3*ours.clock, 1e3*theirs.clock, theirs.clock/ours.clock, theirs.cpu/ours.cpu)
	}
	return nil
}

func (b bench) scale() error {
	fmt.Fprintln(b.table, "shape\tlevel\tsmall\tlarge\ttime\tmemory\t")
	for _, shape := range workload.Shapes {
		smallInput, err := b.generate(shape, smallSize)
		if err != nil {
			return err
		}
		largeInput, err := b.generate(shape, largeSize)
		if err != nil {
			return err
		}
		for _, level := range []string{"-O2", "-O3"} {
			ptxc := b.path("ptxc")
			small, large, err := b.measure(job{ptxc, level, smallInput}, job{ptxc, level, largeInput})
			if err != nil {
				return err
			}
			fmt.Fprintf(b.table, "%s\t%s\t%.0f ms\t%.0f ms\t%.1fx\t%.1fx\t\n",
				shape.Name, level, 1e3*small.clock, 1e3*large.clock, large.clock/small.clock, large.memory/small.memory)
		}
	}
	return nil
}

// A cost has times in seconds, and peak memory in the system's own unit.
type cost struct{ clock, cpu, memory float64 }

// A job is one run of a compiler.
type job struct{ compiler, level, input string }

// measure returns the costs of two jobs, from the pair of runs whose ratio is the median. The jobs take turns, since
// the speed of a shared machine drifts.
func (b bench) measure(first, second job) (cost, cost, error) {
	var pairs [runs][2]cost
	for i := range pairs {
		for side, j := range []job{first, second} {
			var err error
			if pairs[i][side], err = b.run(j); err != nil {
				return cost{}, cost{}, err
			}
		}
	}
	ratio := func(pair [2]cost) float64 { return pair[1].clock / pair[0].clock }
	slices.SortFunc(pairs[:], func(x, y [2]cost) int { return cmp.Compare(ratio(x), ratio(y)) })
	return pairs[runs/2][0], pairs[runs/2][1], nil
}

func (b bench) run(j job) (cost, error) {
	command := exec.Command(j.compiler, j.level, "-march=nvptx64", "-mcpu=sm_90", "-mattr=+ptx87", j.input,
		"-o", b.path("out.ptx"))
	command.Stderr = os.Stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w", command, err)
	}
	state := command.ProcessState
	return cost{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMemory(state)}, nil
}
