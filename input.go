package ptxc

import (
	"context"
	"runtime"
	"sync"

	llir "github.com/llir/llvm/ir"

	"github.com/ptxc/ptxc/internal/archive"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/ir"
)

// An Input is a module to compile. Compiling never changes it, so it can be used again, also concurrently.
type Input struct {
	name   string
	data   []byte
	module *llir.Module
	isLLIR bool
	built  func() (*ir.Module, error) // makes a copy of what IR was given
}

// Source returns the input whose LLVM text or bitcode is data. That may also be an archive of such files, as ar and
// rustc write, which stands for all its members. The name appears in diagnostics.
// The data is not copied, and must not change while the input, or a library or an error made from it, is in use.
func Source(name string, data []byte) Input { return Input{name: name, data: data} }

// LLIR returns the input for a module that was built in memory with github.com/llir/llvm.
func LLIR(module *llir.Module) Input { return Input{module: module, isLLIR: true} }

// IR returns the input for a module that was built with package [ir]. It copies the module, which may change
// afterwards. The compilation reports any fault in it.
func IR(module *ir.Module) Input {
	kept, err := read.FromIR(module)
	return Input{built: func() (*ir.Module, error) {
		if err != nil {
			return nil, err
		}
		return read.FromIR(kept)
	}}
}

// An inputModule is an input that has been read.
type inputModule struct {
	*ir.Module
	debug *read.Debug // nil unless debug information was asked for
}

// readAll reads the input, or each member if it is an archive.
func (in Input) readAll(opts read.Options, debug bool) ([]*inputModule, error) {
	if !archive.Is(in.data) {
		m, err := in.read(opts, debug)
		return []*inputModule{m}, err
	}
	members, err := archive.Members(in.data)
	if err != nil {
		return nil, diag.At(&ir.Source{Name: in.name}, 0, "%v", err)
	}
	modules := make([]*inputModule, len(members))
	for i, member := range members {
		if modules[i], err = Source(in.name+"("+member.Name+")", member.Data).read(opts, debug); err != nil {
			return nil, err
		}
	}
	return modules, nil
}

func (in Input) read(opts read.Options, debug bool) (m *inputModule, err error) {
	m = new(inputModule)
	if debug {
		m.debug = new(read.Debug)
	}
	switch opts.Debug = m.debug; {
	case in.built != nil:
		m.Module, err = in.built()
	case in.isLLIR:
		m.Module, err = read.FromLLIR(in.module, opts)
	default:
		m.Module, err = read.Module(in.name, in.data, opts)
	}
	return m, err
}

func modulesOf(inputs []*inputModule) []*ir.Module {
	modules := make([]*ir.Module, len(inputs))
	for i, m := range inputs {
		modules[i] = m.Module
	}
	return modules
}

// A Library is a module, or an archive of modules, from which compilations copy the definitions that they need.
// Any number of them may use it at once.
type Library struct{ opened *openLibrary }

type openLibrary struct {
	plain     []*inputModule
	withDebug func() ([]*inputModule, error) // opens it again, when a compilation first wants debug information
}

// LoadLibrary opens a library. The body of each function is read when a compilation first needs it.
func LoadLibrary(in Input) (library *Library, err error) {
	defer contain(&err)
	opened, types := new(openLibrary), new(ir.TypeOwner)
	runtime.AddCleanup(opened, (*ir.TypeOwner).Release, types)
	open := func(debug bool) ([]*inputModule, error) {
		return in.readAll(read.Options{Context: context.Background(), Lazy: true, Types: types}, debug)
	}
	if opened.plain, err = open(false); err != nil {
		return nil, err
	}
	opened.withDebug = sync.OnceValues(func() ([]*inputModule, error) { return open(true) })
	if in.isLLIR { // the program may change its module from now on
		opened.withDebug()
	}
	return &Library{opened}, nil
}

// modules returns what the library holds. Their types are valid as long as l is in use.
func (l *Library) modules(debug bool) ([]*inputModule, error) {
	if debug {
		return l.opened.withDebug()
	}
	return l.opened.plain, nil
}
