// Command mutate measures how well the tests guard the compiler. It plants faults at random places, one at a time, and
// prints for each the first test that fails. Run it in the root of the module:
//
//	go run ./test/mutate [-seed N] [-faults N] [NUMBER...]
//
// With numbers, it tries only those of the faults that it draws. All the faults are compiled into each test binary at
// once, through an overlay that leaves the source as it is, and a variable of the environment switches one on.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"
)

// The parts of the compiler, which take turns.
var parts = [][]string{
	{"./target/nvptx/..."},
	{"./lower/...", "./internal/divide"},
	{"./internal/opt/...", "./internal/analysis", "./internal/edit", "./internal/fold"},
}

func main() {
	seed := flag.Uint64("seed", 1, "the seed from which the faults are drawn")
	count := flag.Int("faults", 60, "how many faults to draw")
	flag.Parse()
	log.SetFlags(0)

	mutants := draw(rand.New(rand.NewPCG(*seed, 0)), *count)
	if flag.NArg() > 0 {
		mutants = slices.DeleteFunc(mutants, func(m *mutant) bool { return !slices.Contains(flag.Args(), strconv.Itoa(m.number)) })
	}
	dir := must(os.MkdirTemp("", "mutate"))
	defer os.RemoveAll(dir)
	suite := buildSuite(plant(mutants, dir), dir)
	caught := 0
	for _, m := range mutants {
		verdict, isCaught := judge(suite, m.number)
		if isCaught {
			caught++
		}
		fmt.Printf("%3d  %v  %s\n", m.number, m, verdict)
	}
	fmt.Printf("The tests catch %d of %d.\n", caught, len(mutants))
}

// draw returns mutants that compile, numbered from 1. Each has a random kind, and a random place among those of its kind.
func draw(random *rand.Rand, count int) (mutants []*mutant) {
	all := make([]sites, len(parts))
	for i, patterns := range parts {
		for _, pkg := range must(packages.Load(&packages.Config{Mode: packages.LoadSyntax | packages.NeedModule}, patterns...)) {
			all[i].collect(pkg)
		}
	}
	for len(mutants) < count {
		list := all[len(mutants)%len(parts)][random.IntN(numKinds)]
		if m := &list[random.IntN(len(list))]; m.number == 0 && m.compiles() {
			mutants = append(mutants, m)
			m.number = len(mutants)
		}
	}
	return mutants
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
