package gpu

import (
	"fmt"
	"sync"
	"time"
)

// A Kernel is an entry point of a module.
type Kernel struct {
	module *resource
	name   string
	handle handle
	params []parameter

	mu     sync.Mutex
	shared int // the most dynamic shared memory that the driver has been asked to allow
}

// Launch runs the kernel, waits for it, and returns how long it took by the GPU's clock. It first checks the number,
// kinds and sizes of the arguments against the kernel's parameters. A nil argument is a null pointer.
// [Stream.Launch] costs less, as it times nothing.
func (k *Kernel) Launch(config Config, args ...Arg) (elapsed time.Duration, err error) {
	c := newCommand()
	defer c.recycle()
	if err := k.prepare(c, config, args); err != nil || c.op == opNothing {
		return 0, k.blame(err)
	}
	for _, r := range c.needs[1:] { // but for the module, whose other kernels may run meanwhile
		if err := r.settle(); err != nil {
			return 0, k.blame(err)
		}
	}
	d := k.module.device
	err = d.callSerially(func() (err error) {
		defer flushPrintf()
		elapsed, err = d.backend.launch(c)
		return err
	}, c.needs...)
	if err != nil {
		return 0, k.blame(err)
	}
	return elapsed, nil
}

func (k *Kernel) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("kernel %s: %w", k.name, err)
}

// prepare checks a launch, and makes c of it.
func (k *Kernel) prepare(c *command, config Config, args []Arg) error {
	d := k.module.device
	if err := k.module.check(d); err != nil {
		return err
	}
	if err := config.check(d.info.Runtime); err != nil {
		return err
	}
	if len(args) != len(k.params) {
		return fmt.Errorf("the number of arguments is %d, but it takes %d: %v", len(args), len(k.params), k.params)
	}
	c.kernel, c.config, c.needs = k.handle, config, append(c.needs, k.module)
	for i, arg := range args {
		c.args = append(c.args, resolve(arg))
		a := &c.args[i]
		if err := a.check(d); err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		}
		if !k.params[i].accepts(a, d.info.Runtime) {
			return fmt.Errorf("argument %d is %v, but the parameter is %v", i+1, a, k.params[i])
		}
		if a.memory.owner != nil {
			c.needs = append(c.needs, a.memory.owner)
		}
	}
	if c.pointAtArguments(); config.Grid.X > 0 {
		c.op = opLaunch
	}
	return k.allowShared(config.Shared)
}

// check returns an error unless a kernel on d can be given a.
func (a *argument) check(d *Device) error {
	switch {
	case a.err != nil:
		return a.err
	case d.cuda == nil && (a.what == anAddress || a.memory.host != nil):
		return needsCUDA("passing " + a.what)
	case a.memory.owner != nil:
		return a.memory.owner.check(d)
	}
	return nil
}

// allowShared asks for dynamic shared memory, without which a kernel gets 48 KiB in all. The limit only ever rises,
// since another goroutine may be about to launch the kernel.
func (k *Kernel) allowShared(size int) error {
	if size == 0 {
		return nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if size <= k.shared {
		return nil
	}
	d := k.module.device
	err := d.call(func() error { return d.cuda.allowShared(k.handle, size) }, k.module)
	if err == nil {
		k.shared = size
	}
	return err
}
