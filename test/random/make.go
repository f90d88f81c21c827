package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ptxc/ptxc/internal/testkit/randomir"
)

func makeCases(args []string) error {
	const batchSize = 20
	if len(args) != 3 {
		return errors.New("make needs a folder, and the first and last seed")
	}
	first, firstErr := strconv.ParseUint(args[1], 10, 32)
	last, lastErr := strconv.ParseUint(args[2], 10, 32)
	if err := errors.Join(firstErr, lastErr, os.MkdirAll(args[0], 0o777)); err != nil {
		return err
	}
	var seeds []uint64
	for seed := first; seed <= last; seed++ {
		seeds = append(seeds, seed)
	}
	var problems []error
	for batch := range slices.Chunk(seeds, batchSize) {
		problems = append(problems, writeCases(args[0], batch))
	}
	return errors.Join(problems...)
}

// writeCases writes all the programs that lli can run, and reports the others.
func writeCases(folder string, seeds []uint64) error {
	var programs []randomir.Program
	for _, seed := range seeds {
		programs = append(programs, randomir.Generate(seed))
	}
	results, err := randomir.RunOnCPU(context.Background(), programs...)
	if half := len(seeds) / 2; err != nil && half > 0 {
		return errors.Join(writeCases(folder, seeds[:half]), writeCases(folder, seeds[half:]))
	} else if err != nil {
		return fmt.Errorf("seed %d: %w", seeds[0], err)
	}
	for i, p := range programs {
		text := fmt.Appendf(nil, "; THREADS: %d\n; OUT: %x\n%s", p.Threads, results[i], p.IR)
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint("ir", seeds[i], ".ll")), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
