package gpu

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Module is PTX that has been loaded on a device.
type Module struct {
	resource
	entries map[string][]parameter
	kernels map[string]*Kernel // those looked up so far; guarded by the device
}

// Load has the driver compile PTX for the device. If it refuses, the error includes its log.
func (d *Device) Load(ptx []byte) (*Module, error) {
	d.loading.RLock()
	defer d.loading.RUnlock()
	if d.ctx == nil {
		return nil, errDeviceClosed
	}
	if len(ptx) == 0 || slices.Contains(ptx, 0) {
		return nil, errors.New("a module must be PTX text")
	}
	loaded, err := d.ctx.load(ptx)
	if err != nil {
		return nil, err
	}
	m := &Module{entries: parseEntries(string(ptx)), kernels: map[string]*Kernel{}}
	m.resource = resource{what: "module", handle: loaded, release: m.unload}
	return m, d.acquire(&m.resource, func(context) error { return nil })
}

func (m *Module) unload(ctx context) error {
	var errs []error
	for _, k := range m.kernels {
		errs = append(errs, ctx.releaseKernel(k.handle))
	}
	return errors.Join(append(errs, ctx.unload(m.handle))...)
}

// Kernels returns the names of the module's kernels, sorted.
func (m *Module) Kernels() []string { return slices.Sorted(maps.Keys(m.entries)) }

// Kernel finds a kernel by name.
func (m *Module) Kernel(name string) (*Kernel, error) {
	params, ok := m.entries[name]
	if !ok {
		if len(m.entries) == 0 {
			return nil, fmt.Errorf("no kernel is called %s: the module has no kernels", name)
		}
		return nil, fmt.Errorf("no kernel is called %s: the module has %s", name, strings.Join(m.Kernels(), ", "))
	}
	var k *Kernel
	err := m.use(func(ctx context) error {
		if k = m.kernels[name]; k != nil {
			return nil
		}
		found, err := ctx.kernel(m.handle, name)
		if err == nil {
			k = &Kernel{module: m, name: name, handle: found, params: params}
			m.kernels[name] = k
		}
		return err
	})
	return k, err
}

// Close releases the module and its kernels. Closing it again does nothing.
func (m *Module) Close() error { return m.drop() }
