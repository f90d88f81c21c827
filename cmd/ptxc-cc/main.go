// Ptxc-cc runs a clang command with ptxc as the back end of its device code.
//
// Usage:
//
//	ptxc-cc [-optimize] clang++ ARGS...
//
// docs/clang.md describes it.
package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/cmdline"
)

const program = "ptxc-cc"

const helpHead = `ptxc-cc runs a clang command with ptxc as the back end of its device code.

Usage: ptxc-cc [flags] clang++ ARGS...
`

const helpTail = `
Examples:
  ptxc-cc clang++ -O3 --offload-arch=sm_90 -c kernel.cu
  make CXX="ptxc-cc clang++"
  cmake -B build -DCMAKE_CUDA_COMPILER=clang++ -DCMAKE_CUDA_COMPILER_LAUNCHER=ptxc-cc

The exit status is that of the tool that failed.
`

// A launch is one run of a compiler's command.
type launch struct {
	command  []string // the compiler and its arguments
	words    []string // the same, with response files expanded
	optimize bool     // ptxc does the work of LLVM's optimiser too
	scratch  string   // the directory of all temporary files
}

func main() {
	cmdline.Main(program, func(args []string) error {
		ctx := interruptible()
		err := run(ctx, args)
		if stop, ok := errors.AsType[interruption](context.Cause(ctx)); ok {
			stop.raise()
		}
		if failure, ok := errors.AsType[exitStatus](err); ok {
			os.Exit(int(failure))
		}
		return err
	})
}

func run(ctx context.Context, args []string) (err error) {
	l := new(launch)
	flags := []cmdline.Group{{Heading: "Flags", Flags: slices.Concat([]cmdline.Flag{{
		Name: "optimize", Help: "let ptxc optimise the device code too, in place of LLVM",
		Set: func(_ *cmdline.Command, v string) (err error) { l.optimize, err = strconv.ParseBool(v); return err },
	}}, cmdline.AboutFlags)}}
	l.command = args
	for len(l.command) > 0 && strings.HasPrefix(l.command[0], "-") {
		l.command = l.command[1:]
	}
	own, err := cmdline.Parse(args[:len(args)-len(l.command)], flags...)
	switch {
	case err != nil:
		return err
	case own.Help:
		_, err = os.Stdout.WriteString(helpHead + cmdline.Help(flags...) + helpTail)
		return err
	case own.Version:
		_, err = os.Stdout.WriteString(program + " " + cmdline.Version() + "\n")
		return err
	case len(l.command) == 0:
		return cmdline.UsageError("no command\nhint: put the compiler and its arguments after ptxc-cc; -h has examples")
	}
	if l.words, err = cmdline.Expand(l.command); err != nil {
		return err
	}
	if l.scratch, err = os.MkdirTemp("", program+"-"); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(l.scratch)) }()
	return l.run(ctx)
}

// run does the jobs that clang's driver would, in its order, and stops at the first that fails.
func (l *launch) run(ctx context.Context) error {
	plan, err := l.plan(ctx)
	switch {
	case err != nil:
		return err
	case slices.Contains(l.words, "-###") || !slices.ContainsFunc(plan.jobs, job.needsBackEnd):
		return wait(command(ctx, l.command))
	case slices.ContainsFunc(plan.jobs, job.defersToLinker):
		return errors.New("with link-time optimisation LLVM would compile the device code, and not ptxc\n" +
			"hint: add -fno-offload-lto, or build this file without ptxc-cc")
	}
	os.Stderr.WriteString(plan.messages)
	if err := l.writeDatabase(ctx); err != nil {
		return err
	}
	for _, j := range plan.jobs {
		if err := l.runJob(ctx, j, plan.version); err != nil {
			j.removeOutput()
			return err
		}
	}
	return nil
}

func (l *launch) runJob(ctx context.Context, j job, clangVersion int) error {
	if j.isFrontEnd() && l.wantsColour() {
		j = j.with("-fcolor-diagnostics")
	}
	if j.isForDevice() {
		j = j.with(relaxAtomics(clangVersion)...)
	}
	if j.writesPTX() {
		return l.compileDevice(ctx, j)
	}
	return l.execute(ctx, j)
}

func (l *launch) isVerbose() bool {
	return slices.Contains(l.words, "-v") || slices.Contains(l.words, "--verbose")
}

// wantsColour decides what the driver could not, as its standard error was a pipe.
func (l *launch) wantsColour() bool {
	isChoice := func(word string) bool { return strings.HasPrefix(word, "-f") && strings.Contains(word, "color") }
	info, err := os.Stderr.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0 &&
		cmp.Or(os.Getenv("TERM"), "dumb") != "dumb" && os.Getenv("NO_COLOR") == "" && !slices.ContainsFunc(l.words, isChoice)
}
