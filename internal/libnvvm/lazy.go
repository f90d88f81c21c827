package libnvvm

import (
	"bytes"
	"slices"
	"sync"

	"github.com/ptxc/ptxc"
)

// A lazyModule is a library that is opened when a program first needs it.
type lazyModule struct {
	name string
	data []byte
	load func() (*ptxc.Library, error)
}

// recent holds the lazy modules that were added last. A caller adds the same libdevice to every program, and opening
// that takes longer than compiling a kernel.
var recent lazyCache

const cachedModules = 4

type lazyCache struct {
	mutex   sync.Mutex
	modules []*lazyModule // the latest first
}

// find returns the module with that name and contents. It does not keep data.
func (c *lazyCache) find(name string, data []byte) *lazyModule {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	i := slices.IndexFunc(c.modules, func(m *lazyModule) bool { return m.name == name && bytes.Equal(m.data, data) })
	var m *lazyModule
	if i >= 0 {
		m = c.modules[i]
	} else {
		m = &lazyModule{name: name, data: bytes.Clone(data)}
		m.load = sync.OnceValues(func() (*ptxc.Library, error) { return ptxc.LoadLibrary(ptxc.Source(name, m.data)) })
		i = cachedModules - 1 // the oldest gives way
	}
	if i < len(c.modules) {
		c.modules = slices.Delete(c.modules, i, i+1)
	}
	c.modules = slices.Insert(c.modules, 0, m)
	return m
}
