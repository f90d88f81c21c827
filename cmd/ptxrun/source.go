package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/cmdline"
	"github.com/ptxc/ptxc/internal/files"
	"github.com/ptxc/ptxc/internal/read"
)

// A source is the input file.
type source struct {
	name    string
	data    []byte
	runtime gpu.Runtime // the one that it was written for
}

func readFile(name string) ([]byte, error) {
	data, _, err := files.Read(name, func(int) {})
	return data, err
}

func readSource(name string) (*source, error) {
	data, err := readFile(name)
	if err != nil {
		return nil, err
	}
	s := &source{name: name, data: data}
	if s.isPTX() {
		if bytes.Contains(data, []byte("texmode_independent")) { // the mark of OpenCL on the .target line
			s.runtime = gpu.OpenCL
		}
		return s, nil
	}
	module, err := read.Module(files.InputName(name), data, read.Options{Context: context.Background(), Lazy: true})
	if err != nil {
		return nil, err
	}
	triple, _ := module.Triple()
	if slices.Contains(strings.Split(triple, "-"), "nvcl") {
		s.runtime = gpu.OpenCL
	}
	return s, nil
}

func (s *source) isPTX() bool { return filepath.Ext(s.name) == ".ptx" }

// compile returns PTX for a GPU.
func (s *source) compile(command *cmdline.Command, target gpu.Info) ([]byte, error) {
	if s.isPTX() {
		return s.data, nil
	}
	if target.Runtime != s.runtime {
		command.Options.Triple = target.Runtime.Triple()
	}
	// The code will run on no other GPU, so it may use the instructions that only this one has.
	if command.Options.CPU = target.CPU(); target.SM >= 90 {
		command.Options.CPU += "a"
	}
	result, err := command.Compile(context.Background(), []string{s.name}, func(name string) ([]byte, error) {
		if name == s.name {
			return s.data, nil
		}
		return readFile(name)
	})
	if err != nil {
		return nil, err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(os.Stderr, warning)
	}
	return result.Code, nil
}
