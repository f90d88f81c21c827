//go:build mutate

// Command mutate measures how well the tests guard the compiler. It plants faults at random places, one at a time, and
// prints for each the first test that fails. Run it in the root of the module, on Unix:
//
//	go run -tags mutate ./test/mutate [-seed N] [-faults N] [-list] [-keep DIR] [ID...]
//
// The tag spares `go test ./...` the building of the type checker.
//
// With IDs, it tries those faults and draws none. A fault keeps its ID until its own line is changed or moved to another
// function.
//
// All the faults are compiled into each test binary at once, through an overlay that leaves the source as it is, and a
// variable of the environment switches one on. With -keep, the overlay serves any other command too:
//
//	PTXC_FAULT=ID go run -overlay DIR/overlay.json ./cmd/ptxc kernel.ll
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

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
	dir := flag.String("keep", "", "leave the overlay and the test binaries in this `folder`")
	list := flag.Bool("list", false, "print the faults, and try none")
	flag.Parse()
	log.SetFlags(0)

	all := make([]sites, len(parts))
	for i, patterns := range parts {
		config := &packages.Config{Mode: packages.LoadSyntax | packages.NeedModule}
		for _, pkg := range must(packages.Load(config, patterns...)) {
			all[i].collect(pkg)
		}
	}
	mutants := find(all, flag.Args())
	if flag.NArg() == 0 {
		mutants = draw(all, rand.New(rand.NewPCG(*seed, 0)), *count)
	}
	if *list {
		for _, m := range mutants {
			fmt.Println(m)
		}
		return
	}
	if *dir == "" {
		*dir = must(os.MkdirTemp("", "mutate"))
		defer os.RemoveAll(*dir)
	}
	check(os.MkdirAll(*dir, 0o777))
	suite := buildSuite(plant(mutants, must(filepath.Abs(*dir))))
	caught := 0
	for _, m := range mutants {
		verdict, isCaught := judge(suite, m.id)
		if isCaught {
			caught++
		}
		fmt.Printf("%v  %s\n", m, verdict)
	}
	fmt.Printf("The tests catch %d of %d.\n", caught, len(mutants))
}

// draw returns mutants that compile. Each has a random kind, and a random place among those of its kind.
func draw(all []sites, random *rand.Rand, count int) (mutants []*mutant) {
	for len(mutants) < count {
		list := all[len(mutants)%len(all)][random.IntN(numKinds)]
		if m := list[random.IntN(len(list))]; !slices.Contains(mutants, m) && m.compiles() {
			mutants = append(mutants, m)
		}
	}
	return mutants
}

// find returns the mutants with the given IDs.
func find(all []sites, ids []string) (mutants []*mutant) {
	byID := map[string]*mutant{}
	for _, part := range all {
		for _, m := range slices.Concat(part[:]...) {
			byID[m.id] = m
		}
	}
	for _, id := range ids {
		if m := byID[id]; m != nil {
			mutants = append(mutants, m)
		} else {
			log.Printf("The source has no place for fault %s.", id)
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
