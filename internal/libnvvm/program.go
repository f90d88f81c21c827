// Package libnvvm is the part of the C library that needs no cgo: libNVVM's programs, options and result codes.
package libnvvm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/ptxc/ptxc"
)

// A Result is an nvvmResult.
type Result int

// The results that ptxc gives.
const (
	Success        Result = 0
	InvalidInput   Result = 4
	InvalidProgram Result = 5
	InvalidIR      Result = 6
	InvalidOption  Result = 7
	NoModule       Result = 8
	CompileFailure Result = 9
)

// A Program is an nvvmProgram. The zero value is empty, and it is safe for concurrent use.
type Program struct {
	mutex    sync.Mutex
	inputs   []ptxc.Input
	lazy     []*lazyModule
	ptx, log []byte
}

// Add adds a copy of a module. Faults in it are reported by Verify and Compile.
func (p *Program) Add(name string, data []byte, lazy bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if name = cmp.Or(name, "<unnamed>"); lazy {
		p.lazy = append(p.lazy, recent.find(name, data))
	} else {
		p.inputs = append(p.inputs, ptxc.Source(name, bytes.Clone(data)))
	}
}

// Verify checks the options, and that the modules are valid and can be linked.
func (p *Program) Verify(options []string) Result {
	return p.run(options, InvalidIR, func(opts ptxc.Options) error {
		_, err := ptxc.DataLayout(opts, p.inputs...) // which reads, verifies and links them
		return err
	})
}

// Compile makes the PTX.
func (p *Program) Compile(options []string) Result {
	return p.run(options, CompileFailure, func(opts ptxc.Options) error {
		result, err := ptxc.Compile(context.Background(), opts, p.inputs...)
		if err != nil {
			return err
		}
		p.ptx = result.Code
		for _, warning := range result.Warnings {
			p.log = fmt.Appendln(p.log, warning)
		}
		return nil
	})
}

// Output returns what the last call of Verify or Compile left. The caller must not change it.
func (p *Program) Output() (ptx, log []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.ptx, p.log
}

// run calls step with the options that the words ask for. It returns failure if the modules are at fault.
func (p *Program) run(words []string, failure Result, step func(ptxc.Options) error) Result {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.ptx, p.log = nil, nil
	fail := func(result Result, err error) Result {
		p.log = fmt.Appendln(nil, err)
		return result
	}
	opts, err := parseOptions(words)
	if err != nil {
		return fail(InvalidOption, err)
	}
	if len(p.inputs) == 0 {
		return fail(NoModule, errNoModule)
	}
	for _, module := range p.lazy {
		library, err := module.load()
		if err != nil {
			return fail(failure, err)
		}
		opts.Libraries = append(opts.Libraries, library)
	}
	if err := step(opts); err != nil {
		return fail(failure, err)
	}
	return Success
}

var errNoModule = errors.New("error: the program has no module, or only lazy ones")
