package test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/cmdline"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// A program is the PTX that a run's flags give at some level, and the RUN lines that it must satisfy.
type program struct {
	origin string
	ptx    []byte
	lines  []string
}

// runLines returns the RUN lines in the head of the case and in the named files.
func (c *testCase) runLines(names []string) []string {
	lines := trial.Lines(string(c.archive.Comment))
	for _, name := range names {
		lines = append(lines, trial.Lines(string(c.file(name).Data))...)
	}
	return lines
}

// addPrograms compiles a run's inputs to PTX at each level, and checks that their functions agree with the IR.
func (c *testCase) addPrograms(t *testing.T, r run) error {
	command, err := cmdline.Parse(r.args, cmdline.Compiler...)
	if err != nil || command.PrintLayout {
		return err
	}
	lines := c.runLines(c.inputs(command))
	subjects := c.subjects(command, sampling{random: rand.New(rand.NewPCG(1, 2)), attempts: 48})
	var errs []error
	subjects = slices.DeleteFunc(subjects, func(s *subject) bool {
		if s.examples == nil && r.agrees {
			errs = append(errs, fmt.Errorf("no input gives @%s just one right result", s.f.Owner().Name()))
		}
		return s.examples == nil
	})
	if len(subjects) == 0 && r.agrees {
		return errors.New("no function can be compared with its IR")
	}
	command.Options.EmitLLVM = false
	for _, level := range []ptxc.Level{ptxc.O0, ptxc.O2, ptxc.O3} {
		if lines == nil && len(subjects) == 0 {
			break
		}
		command.Options.Level = level
		ptx, err := c.compile(t, command, new(bytes.Buffer))
		if err != nil && (lines != nil || r.agrees) {
			return fmt.Errorf("for its values, at -O%d: %w", level-ptxc.O0, err)
		}
		isKnown := slices.ContainsFunc(c.programs, func(p program) bool {
			return bytes.Equal(p.ptx, ptx) && slices.Equal(p.lines, lines)
		})
		if isKnown || !bytes.Contains(ptx, []byte(".address_size 64")) {
			continue
		}
		c.programs = append(c.programs, program{fmt.Sprintf("%s, at -O%d", r.line, level-ptxc.O0), ptx, lines})
		if err := agree(subjects, ptx); err != nil {
			errs = append(errs, fmt.Errorf("at -O%d, %w", level-ptxc.O0, err))
		}
	}
	return errors.Join(errs...)
}

// checkValues runs the RUN lines in the interpreter, and on a GPU if there is one.
func (c *testCase) checkValues(t *testing.T) {
	for _, line := range trial.Lines(c.text) {
		if !t.Failed() && !slices.ContainsFunc(c.programs, func(p program) bool { return slices.Contains(p.lines, line) }) {
			t.Errorf("%s: no run gives PTX for RUN: %s", c.path, line)
		}
	}
	if trial.Lines(c.text) == nil || t.Failed() {
		return
	}
	for _, p := range c.programs {
		if err := p.check(trial.Interpreter); err != nil {
			t.Fatalf("%s: %s\n%v\n%s", c.path, p.origin, err, numbered(p.ptx))
		}
	}
	t.Run("gpu", func(t *testing.T) {
		device := gputest.Open(t, gpu.CUDA)
		for _, p := range c.programs {
			if !p.runsOn(device.Info().SM) {
				continue
			}
			if err := p.check(trial.GPU(device)); err != nil {
				t.Errorf("%s: %s\n%v", c.path, p.origin, err)
			}
		}
	})
}

func (p program) check(machine trial.Machine) error {
	var errs []error
	for _, line := range p.lines {
		stated, err := trial.Parse(line)
		if err == nil {
			stated.Config.MaxSteps = 1e8
			err = stated.Check(machine, p.ptx)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("RUN: %s\n\t%w", line, err))
		}
	}
	return errors.Join(errs...)
}

var targetLine = regexp.MustCompile(`\.target sm_(\d+)([af]?)`)

// runsOn reports whether a GPU can load the program, which must not need another module.
func (p program) runsOn(sm int) bool {
	target := targetLine.FindSubmatch(p.ptx)
	needed, _ := strconv.Atoi(string(target[1]))
	return (needed == sm || needed < sm && len(target[2]) == 0) && !needsLinking(p.ptx)
}

var (
	externLine = regexp.MustCompile(`(?m)^\.extern .*`)
	provided   = regexp.MustCompile(`\b(vprintf|malloc|free|__assertfail)\b|\.shared .*\[\]`)
)

func needsLinking(ptx []byte) bool {
	return slices.ContainsFunc(externLine.FindAll(ptx, -1), func(line []byte) bool { return !provided.Match(line) })
}
