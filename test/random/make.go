package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/ptxc/ptxc/internal/testkit/randomir"
)

func makeCases(args []string) error {
	if len(args) != 3 {
		return errors.New("make needs a folder, and the first and last seed")
	}
	first, firstErr := strconv.ParseUint(args[1], 10, 32)
	last, lastErr := strconv.ParseUint(args[2], 10, 32)
	if err := errors.Join(firstErr, lastErr, os.MkdirAll(args[0], 0o777)); err != nil {
		return err
	}
	for seed := first; seed <= last; seed++ {
		p := randomir.Generate(seed)
		result, err := p.Result(0)
		if err != nil {
			return fmt.Errorf("seed %d: %w", seed, err)
		}
		text := fmt.Appendf(nil, "; THREADS: %d\n; OUT: %x\n%s", p.Threads, result, p.IR)
		if err := os.WriteFile(filepath.Join(args[0], fmt.Sprint("ir", seed, ".ll")), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
