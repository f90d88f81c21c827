// Survey compiles every NVVM intrinsic of LLVM 22 with ptxc and with llc, and compares the machine code.
//
//	go run ./test/survey [-match REGEXP] [-constants] [-keep DIR]
//
// It needs llc-22, llvm-tblgen-22, LLVM's headers and ptxas. Each intrinsic is wrapped in kernels, one for each of its
// overloads and immediates, and each kernel is compiled for the oldest GPU that ptxc allows it on. So the survey also
// shows that the SM and PTX versions that ptxc asks for are enough.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
)

// An outcome is how far a kernel got. Later ones are better.
type outcome int

const (
	invalid outcome = iota // an overload that neither compiler has
	refused
	rejected
	differs
	alone
	identical
)

func (o outcome) String() string {
	return [...]string{
		invalid:   "neither compiler takes it",
		refused:   "only llc compiles it",
		rejected:  "ptxas rejects ptxc's output",
		differs:   "the machine code differs",
		alone:     "only ptxc's output assembles",
		identical: "the machine code is identical",
	}[o]
}

func main() {
	log.SetFlags(0)
	headers := flag.String("headers", "/usr/include/llvm-22", "the `directory` of LLVM's headers")
	match := flag.String("match", "", "survey only the intrinsics whose names match this `regexp`")
	constants := flag.Bool("constants", false, "pass constants for all operands")
	keep := flag.String("keep", "", "write the kernels whose code differs to this `directory`")
	flag.Parse()
	if err := run(*headers, *match, *keep, *constants); err != nil {
		log.Fatal(err)
	}
}

func run(headers, match, keep string, constants bool) error {
	filter, err := regexp.Compile(match)
	if err != nil {
		return err
	}
	intrinsics, err := readIntrinsics(headers)
	if err != nil {
		return err
	}
	intrinsics = slices.DeleteFunc(intrinsics, func(in *intrinsic) bool { return !filter.MatchString(in.name) })
	var kernels []*kernel
	for _, in := range intrinsics {
		in.wrap(len(kernels), constants)
		kernels = append(kernels, in.kernels...)
	}
	dir, err := os.MkdirTemp("", "survey")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := compare(dir, kernels); err != nil {
		return err
	}
	report(intrinsics, len(kernels))
	if keep != "" {
		return save(keep, kernels)
	}
	return nil
}

// worst returns the kernel that fared worst, leaving out the invalid ones unless there are no others.
func (in *intrinsic) worst() *kernel {
	worst := in.kernels[0]
	for _, k := range in.kernels {
		if worst.outcome == invalid || k.outcome != invalid && k.outcome < worst.outcome {
			worst = k
		}
	}
	return worst
}

func report(intrinsics []*intrinsic, kernels int) {
	var counts [identical + 1]int
	for _, in := range intrinsics {
		k := in.worst()
		if counts[k.outcome]++; k.outcome != identical {
			fmt.Printf("%s: %v: %s\n", k.callee, k.outcome, k.note)
		}
	}
	fmt.Printf("\n%d intrinsics in %d kernels\n", len(intrinsics), kernels)
	for o, n := range slices.Backward(counts[:]) {
		fmt.Printf("%5d  %v\n", n, outcome(o))
	}
}

func save(dir string, kernels []*kernel) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, k := range kernels {
		if k.outcome != differs {
			continue
		}
		if err := os.WriteFile(dir+"/"+k.name+"."+k.callee+".ll", module([]*kernel{k}), 0o666); err != nil {
			return err
		}
	}
	return nil
}
