package main

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"

	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/randomir"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// A judge runs PTX, and says what is wrong with it.
type judge func(ptx []byte) error

var headerLine = regexp.MustCompile(`(?m)^; (OUT|THREADS|LAUNCH): *(.*)`)

// judgeFor returns the judge of what the file's comments state, or nil.
func (s *settings) judgeFor(path string) (judge, error) {
	const longestHead = 1 << 14
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	header := map[string]string{}
	for _, match := range headerLine.FindAllStringSubmatch(string(source[:min(len(source), longestHead)]), -1) {
		header[match[1]] = match[2]
	}
	switch {
	case header["OUT"] != "":
		return s.judgeOutput(header["OUT"], cmp.Or(header["THREADS"], "1"))
	case header["LAUNCH"] != "":
		return s.judgeLaunch(path, header["LAUNCH"])
	}
	return s.judgeTrials(trial.Lines(string(source))), nil
}

func (s *settings) judgeTrials(lines []string) judge {
	if lines == nil {
		return nil
	}
	return func(ptx []byte) error {
		var errs []error
		for _, line := range lines {
			t, err := trial.Parse(line)
			if err == nil {
				t.Config.MaxSteps, t.Config.AllowUndefined = s.config.MaxSteps, s.config.AllowUndefined
				err = t.Check(trial.Interpreter, ptx)
			}
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", line, err))
			}
		}
		return errors.Join(errs...)
	}
}

func (s *settings) judgeOutput(out, threads string) (judge, error) {
	config := s.config
	want, wantErr := hex.DecodeString(out)
	count, countErr := strconv.Atoi(threads)
	if err := errors.Join(wantErr, countErr); err != nil {
		return nil, err
	}
	config.Block[0] = count
	return func(ptx []byte) error {
		buffer := &ptxsim.Buffer{Data: make([]byte, randomir.BufferSize)}
		if err := trial.Interpreter(ptx, "test", config, buffer); err != nil {
			return err
		}
		var wrong, undefined []int
		for i := range want {
			if buffer.Undefined[i] != 0 && !config.AllowUndefined {
				undefined = append(undefined, i)
			} else if buffer.Data[i] != want[i] {
				wrong = append(wrong, i)
			}
		}
		if wrong != nil || undefined != nil {
			return fmt.Errorf("wrong bytes %v, undefined bytes %v", wrong, undefined)
		}
		return nil
	}, nil
}
