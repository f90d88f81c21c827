// Package read turns an input of any kind into a module whose bodies are verified and compact.
package read

import (
	"cmp"
	"context"
	"runtime"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/bitcode"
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
	if opts.Lazy {
		return text.ReadLazily(source)
	}
	m, _, err := text.Read(opts.Context, source, opts.Jobs)
	return m, err
}
