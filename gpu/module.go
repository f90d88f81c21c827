package gpu

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/ptxc/ptxc/internal/ptxname"
)

// A Module is code that has been loaded on a device.
type Module struct {
	module  *resource
	entries map[string][]parameter // of machine code, only the names
	isPTX   bool

	mu      sync.Mutex
	kernels map[string]*Kernel // those looked up so far
}

// Load has the driver compile PTX for the device. If it refuses, the error includes its log.
// Under CUDA 12.4 or later it also takes a cubin or a fat binary, of whose parameters only the sizes can be checked.
func (d *Device) Load(ptx []byte) (*Module, error) {
	m := &Module{isPTX: !isBinary(ptx), kernels: map[string]*Kernel{}}
	var err error
	m.module, err = d.acquire("module", func() (handle, error) {
		if !m.isPTX {
			return m.loadBinary(d, ptx)
		}
		if len(ptx) == 0 || slices.Contains(ptx, 0) {
			return 0, errors.New("a module must be PTX text, a cubin or a fat binary")
		}
		loaded, err := d.backend.load(ptx)
		if err == nil {
			m.entries = parseEntries(string(ptx))
		}
		return loaded, err
	}, func(loaded handle) error {
		var errs []error
		for _, k := range m.kernels {
			errs = append(errs, d.backend.releaseKernel(k.handle))
		}
		return errors.Join(append(errs, d.backend.unload(loaded))...)
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Module) loadBinary(d *Device, image []byte) (handle, error) {
	if err := checkBinary(image); err != nil {
		return 0, err
	}
	if d.cuda == nil {
		return 0, needsCUDA("a module that is not PTX text")
	}
	loaded, err := d.cuda.load(image)
	if err != nil {
		return 0, err
	}
	names, err := d.cuda.kernelNames(loaded)
	if err != nil {
		return 0, errors.Join(err, d.cuda.unload(loaded))
	}
	m.entries = map[string][]parameter{}
	for _, name := range names {
		m.entries[name] = nil
	}
	return loaded, nil
}

// Kernels returns the names of the module's kernels, sorted.
func (m *Module) Kernels() []string { return slices.Sorted(maps.Keys(m.entries)) }

// spelling returns what a module calls the symbol with the given name in the PTX or in the IR, or "" if it has none.
func spelling(name string, has func(string) bool) (string, error) {
	switch spelled := ptxname.Of(name); {
	case has(name):
		return name, nil
	case !has(spelled):
		return "", nil
	case has(spelled + ptxname.Clash):
		return "", fmt.Errorf("%s could be %s or %s in the PTX; ask for one of those", name, spelled, spelled+ptxname.Clash)
	default:
		return spelled, nil
	}
}

// Kernel finds a kernel by its name in the PTX, or in the IR that ptxc compiled.
func (m *Module) Kernel(name string) (*Kernel, error) {
	symbol, err := spelling(name, func(s string) bool { _, ok := m.entries[s]; return ok })
	switch {
	case err != nil:
		return nil, err
	case len(m.entries) == 0:
		return nil, fmt.Errorf("no kernel is called %s: the module has no kernels", name)
	case symbol == "":
		return nil, fmt.Errorf("no kernel is called %s: the module has %s", name, strings.Join(m.Kernels(), ", "))
	}
	return query(m.module.device, func() (*Kernel, error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if k := m.kernels[symbol]; k != nil {
			return k, nil
		}
		return m.find(symbol, name)
	}, m.module)
}

func (m *Module) find(symbol, name string) (_ *Kernel, err error) {
	d, k := m.module.device, &Kernel{module: m.module, name: name, params: m.entries[symbol]}
	if k.handle, err = d.backend.kernel(m.module.handle, symbol); err == nil && !m.isPTX {
		k.params, err = d.cuda.parameters(k.handle)
	}
	if err != nil {
		return nil, err
	}
	m.kernels[symbol] = k
	return k, nil
}

// Variable returns a view of one of a module's global or constant variables, as an array of T. The name is that in the
// PTX, or in the IR that ptxc compiled. It needs CUDA.
func Variable[T any](m *Module, name string) (*Buffer[T], error) {
	t := reflect.TypeFor[T]()
	if err := checkPlain(t); err != nil {
		return nil, err
	}
	memory, err := m.variable(name)
	switch size := int(t.Size()); {
	case err != nil:
		return nil, err
	case size == 0 || memory.size%size != 0 || memory.address()%uintptr(t.Align()) != 0:
		return nil, fmt.Errorf("the variable %s has %d bytes at %#x, which cannot hold an array of %v",
			name, memory.size, memory.address(), t)
	default:
		return &Buffer[T]{memory, memory.size / size}, nil
	}
}

func (m *Module) variable(name string) (memory span, err error) {
	d := m.module.device
	if d.cuda == nil {
		return memory, needsCUDA("a module's variable")
	}
	err = d.call(func() error {
		var failure error
		find := func(symbol string) bool {
			address, size, err := d.cuda.variable(m.module.handle, symbol)
			if failure = errors.Join(failure, err); address != 0 {
				memory = span{owner: m.module, base: address, size: size, partial: true}
			}
			return address != 0
		}
		symbol, err := spelling(name, find)
		if err = errors.Join(failure, err); err == nil && symbol == "" {
			return fmt.Errorf("the module has no variable called %s", name)
		}
		return err
	}, m.module)
	return memory, err
}

// Close releases the module with its kernels and variables, or gives [ErrBusy] while queued work uses one of them.
// Closing it again, or closing nil, does nothing.
func (m *Module) Close() error {
	if m == nil || m.module == nil {
		return nil
	}
	return m.module.drop()
}
