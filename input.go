package ptxc

import (
	"context"

	llir "github.com/llir/llvm/ir"

	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/ir"
)

// An Input is a module to compile. Compiling never changes it, so it can be used again, also concurrently.
type Input struct {
	name   string
	data   []byte
	module *llir.Module
	isLLIR bool
}

// Source returns the input whose LLVM text or bitcode is data. The name appears in diagnostics.
// The data is not copied, and must not change while the input, or a library or an error made from it, is in use.
func Source(name string, data []byte) Input { return Input{name: name, data: data} }

// LLIR returns the input for a module that was built in memory with github.com/llir/llvm.
func LLIR(module *llir.Module) Input { return Input{module: module, isLLIR: true} }

func (in Input) read(opts read.Options) (*ir.Module, error) {
	if in.isLLIR {
		return read.FromLLIR(opts.Context, in.module)
	}
	return read.Module(in.name, in.data, opts)
}

// A Library is a module from which compilations copy the definitions that they need.
// Any number of them may use it at once.
type Library struct{ module *ir.Module }

// LoadLibrary opens a library. The body of each function is read when a compilation first needs it.
func LoadLibrary(in Input) (library *Library, err error) {
	defer contain(&err)
	module, err := in.read(read.Options{Context: context.Background(), Lazy: true})
	if err != nil {
		return nil, err
	}
	return &Library{module}, nil
}
