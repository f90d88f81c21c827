// Package read turns an input of any kind into a module whose bodies are verified and compact.
package read

import (
	"cmp"
	"context"
	"runtime"

	ll "github.com/llir/llvm/ir"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/bitcode"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/llir"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/internal/read/text"
	"github.com/ptxc/ptxc/ir"
)

// Reader names a reader of textual IR.
type Reader int

// The readers.
const (
	Auto   Reader = iota // llir/llvm for the typed-pointer IR that it holds exactly, else ptxc's own
	LLIR                 // llir/llvm
	Native               // ptxc's own
)

// Options steer reading. The zero value is ready.
type Options struct {
	Context context.Context
	Reader  Reader
	// Jobs bounds how many bodies are read at once; 0 means one for each processor.
	Jobs int
	// Lazy defers each body until it is loaded. Text is then always read by ptxc's own reader.
	Lazy bool
	// Types owns the types of the module. If it is nil they are kept for good.
	Types *ir.TypeOwner
	// Debug, unless it is nil, asks for variables, types and lexical blocks as well as lines. It serves one input.
	Debug *Debug
}

// Debug collects the warning about malformed debug information.
type Debug = metadata.Debug

func (opts Options) input(source *ir.Source) build.Input {
	return build.Input{Source: source, Types: opts.Types, Debug: opts.Debug}
}

// Module reads text or bitcode. The module keeps data, which must not change afterwards.
func Module(name string, data []byte, opts Options) (*ir.Module, error) {
	source := &ir.Source{Name: name}
	if len(data) > limit.FileSize {
		return nil, diag.At(source, 0, "the input is larger than the limit of %d bytes", limit.FileSize)
	}
	opts.Context, opts.Jobs = cmp.Or(opts.Context, context.Background()), cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0))
	if bitcode.Is(data) {
		return readBitcode(source, data, opts)
	}
	var err error
	if source.Text, err = decode(data); err != nil {
		return nil, diag.At(source, 0, "%v", err)
	}
	m, err := readText(source, opts)
	if problem := notIR(source, err); problem != nil {
		return nil, problem
	}
	return m, err
}

func readText(source *ir.Source, opts Options) (*ir.Module, error) {
	in := opts.input(source)
	if opts.Lazy {
		return text.ReadLazily(in)
	}
	m, dialect, err := text.Read(opts.Context, in, opts.Jobs)
	if err != nil {
		return nil, err
	}
	switch {
	case opts.Reader == LLIR:
		return llir.Parse(opts.Context, in, m, dialect)
	case opts.Reader == Auto && opts.Debug == nil && dialect.TypedPointers && len(source.Text) <= largestForLLIR:
		if parsed, err := llir.Parse(opts.Context, in, m, dialect); err == nil {
			return parsed, nil
		}
	}
	return m, nil
}

// largestForLLIR is the most text that llir/llvm is given unasked. It takes many times the time and the memory of
// ptxc's own reader, which only a small file can afford.
const largestForLLIR = 256 << 10

// FromLLIR converts a module that a Go program built in memory. It does not change the module.
func FromLLIR(m *ll.Module, opts Options) (*ir.Module, error) {
	return llir.Convert(cmp.Or(opts.Context, context.Background()), m, opts.input(nil))
}
