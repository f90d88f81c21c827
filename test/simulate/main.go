// Simulate runs programs in the interpreter of PTX, and prints those that go wrong.
//
//	simulate [flags] FILE|FOLDER...
//
// It compiles each .ll file at each level, and checks what the file's comments state:
//
//	; RUN: add(i32 2, i32 3) = i32 5   as in a test case
//	; OUT: HEX                         the bytes that the kernel test leaves at the start of a zeroed buffer
//	; THREADS: N                       the size of that kernel's one block, if it is not 1
//	; LAUNCH: grid=8 block=64 args=... the kernel k gives on random inputs what it gives at -O0
//
// A .ptx file is run as it is, under the comments of the .ll file that -as names.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ptxc/ptxc/internal/cmdline"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
)

type settings struct {
	levels, flags, as, reference string
	jobs                         int
	config                       ptxsim.Config
}

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "simulate:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	var s settings
	flags := flag.NewFlagSet("simulate", flag.ExitOnError)
	flags.StringVar(&s.levels, "O", "023", "the `levels` to compile at")
	flags.StringVar(&s.flags, "flags", "-mcpu=sm_90", "more `flags` for ptxc")
	flags.StringVar(&s.as, "as", "", "the .ll `file` whose comments hold for the .ptx files")
	flags.StringVar(&s.reference, "reference", "", "the PTX `file` that a LAUNCH is compared with, if not that of -O0")
	flags.IntVar(&s.jobs, "j", runtime.NumCPU(), "how many `files` to run at once")
	flags.IntVar(&s.config.Blocks, "blocks", 1, "how `many` blocks of a LAUNCH to run; 0 for all")
	flags.Int64Var(&s.config.MaxSteps, "steps", 1e9, "how many `instructions` a launch may take")
	flags.BoolVar(&s.config.AllowUndefined, "allow-undefined", false, "let results depend on undefined values")
	if err := flags.Parse(args); err != nil {
		return err
	}
	var paths []string
	for _, path := range flags.Args() {
		inside, _ := filepath.Glob(filepath.Join(path, "*.ll"))
		if paths = append(paths, inside...); inside == nil {
			paths = append(paths, path)
		}
	}

	var group sync.WaitGroup
	var next, runs, wrong atomic.Int64
	for range s.jobs {
		group.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(paths)); i = next.Add(1) - 1 {
				s.check(paths[i], func(label string, err error) {
					if runs.Add(1); err != nil {
						wrong.Add(1)
						fmt.Fprintf(out, "%s%s: %v\n", paths[i], label, err)
					}
				})
			}
		})
	}
	switch group.Wait(); {
	case runs.Load() == 0:
		return errors.New("no file has a RUN, OUT or LAUNCH line")
	case wrong.Load() > 0:
		return fmt.Errorf("%d of %d runs went wrong", wrong.Load(), runs.Load())
	}
	fmt.Fprintf(out, "all %d runs are right\n", runs.Load())
	return nil
}

// check reports on each build of a file, unless the file states nothing.
func (s *settings) check(path string, report func(label string, err error)) {
	source, isPTX := path, strings.HasSuffix(path, ".ptx")
	if isPTX {
		source = s.as
	}
	judge, err := s.judgeFor(source)
	if err != nil {
		report("", err)
	}
	if judge == nil {
		return
	}
	verdict := func(ptx []byte, err error) error {
		if err != nil {
			return err
		}
		return judge(ptx)
	}
	if isPTX {
		report("", verdict(os.ReadFile(path)))
		return
	}
	for _, level := range s.levels {
		report(" -O"+string(level), verdict(s.compile(path, level)))
	}
}

func (s *settings) compile(path string, level rune) ([]byte, error) {
	command, err := cmdline.Parse(append(strings.Fields(s.flags), "-O"+string(level)), cmdline.Compiler...)
	if err != nil {
		return nil, err
	}
	command.Options.Jobs = 1
	result, err := command.Compile(context.Background(), []string{path}, os.ReadFile)
	if err != nil {
		return nil, err
	}
	return result.Code, nil
}
