// Package ptxsim runs PTX on the CPU, so that tests can check values without a GPU.
//
// It is written from the PTX ISA, reads the printed text, and uses no part of the compiler. It is stricter than the
// hardware. A launch fails on an instruction that it does not know, on an access that is misaligned, out of bounds or
// in the wrong space, and on a barrier that cannot complete. Each bit of a register or of memory is defined or not;
// undefined bits may be moved and computed with, but a branch, an address or a barrier must not depend on them.
//
// Where PTX leaves a choice, it takes the awkward one. A product and a sum without a rounding mode are fused, an
// approximation is up to an ulp off, a variable is aligned no better than it asks, and other threads run before each
// atomic or volatile access.
//
// Tensor cores, textures, bulk copies and clusters of several blocks are left out.
package ptxsim

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
)

// A Module is loaded PTX. Its global variables keep their values between launches, which must not overlap.
type Module struct {
	Printed []byte // what vprintf has written

	text      string
	functions []*function // by address
	named     map[string]*function
	globals   []*region // by address; buffers and the heap follow the variables
	constants region
	shared    region // what each block starts with
	debug     debugTables
}

// A Config is the shape of a launch. An extent of 0 counts as 1.
type Config struct {
	Grid, Block [3]int
	Shared      int // bytes of dynamic shared memory

	Blocks         int   // if not 0, only so many blocks of the grid run
	MaxSteps       int64 // how many instructions may run in all; 0 stands for a billion
	AllowUndefined bool  // undefined bits act as the junk that they hold

	// AtBreakpoint, if set, is called at each brkpt with the calls of the thread, innermost first.
	AtBreakpoint func(thread int, stack []Frame)
}

// An Arg is an argument of a kernel: a *[Buffer], a [Value] or a [Local].
type Arg interface {
	pass(l *launch) []byte
}

// A Buffer is global memory, which a launch changes in place.
type Buffer struct {
	Data      []byte
	Undefined []byte // a mask for each byte of Data; nil stands for all defined until a launch sets it
}

// A Value is the bytes of a parameter.
type Value []byte

// A Local asks for that many bytes of shared memory, as an OpenCL kernel's local pointer does.
type Local int

func (b *Buffer) pass(l *launch) []byte {
	if b.Undefined == nil {
		b.Undefined = make([]byte, len(b.Data))
	}
	r := l.newGlobal(bufferAlign)
	r.data, r.undefined, r.state = b.Data, b.Undefined, slices.Repeat([]byteState{mapped}, len(b.Data))
	return binary.LittleEndian.AppendUint64(nil, r.base)
}

func (v Value) pass(*launch) []byte { return v }

func (n Local) pass(l *launch) []byte {
	return binary.LittleEndian.AppendUint64(nil, l.dynamicShared.allocate(int(n), bufferAlign))
}

// A Param describes a parameter or a result.
type Param struct {
	Size, Align int
	IsArray     bool
}

// A Signature describes a kernel or a function. The Size of a missing result is 0.
type Signature struct {
	IsKernel bool
	Params   []Param
	Result   Param

	HasLaunchRules bool // it asks for a certain block, or for clusters
}

// A fault is why loading or running cannot go on. It travels as a panic.
type fault string

func failf(format string, args ...any) { panic(fault(fmt.Sprintf(format, args...))) }

// catch turns a fault into an error that starts with the place.
func catch(err *error, place func() string) {
	switch problem := recover().(type) {
	case nil:
	case fault:
		*err = fmt.Errorf("%s: %s", place(), problem)
	default:
		panic(problem)
	}
}

// Load reads PTX with 64-bit addresses. An instruction that is not known fails only the launch that reaches it.
func Load(ptx []byte) (_ *Module, err error) {
	m := &Module{text: string(ptx), named: map[string]*function{}}
	m.constants.base, m.shared.base = constBase, sharedBase
	p := newParser(m)
	defer catch(&err, func() string { return m.describe(p.start) })
	p.module()
	return m, nil
}

// Clone returns a module with its own copy of the variables, which is much quicker than loading it again.
func (m *Module) Clone() *Module {
	clone := *m
	clone.Printed, clone.globals = nil, nil
	for _, r := range m.globals {
		copied := &region{base: r.base, align: r.align}
		copied.assign(0, r)
		clone.globals = append(clone.globals, copied)
	}
	return &clone
}

// Signature returns that of the kernel or function with the given name, if the module defines it.
func (m *Module) Signature(name string) (s Signature, ok bool) {
	f := m.named[name]
	if f == nil || f.code == nil {
		return s, false
	}
	s.IsKernel, s.HasLaunchRules = f.isKernel, f.requiredBlock != [3]int{} || f.needsClusters
	for _, p := range f.params {
		s.Params = append(s.Params, p.Param)
	}
	if f.result != nil {
		s.Result = f.result.Param
	}
	return s, true
}

// Launch runs a kernel to its end, one block after another.
func (m *Module) Launch(kernel string, config Config, args ...Arg) (err error) {
	f := m.named[kernel]
	if f == nil || !f.isKernel || f.code == nil {
		return fmt.Errorf("the module has no kernel %s", kernel)
	}
	for i := range config.Grid {
		config.Grid[i], config.Block[i] = max(config.Grid[i], 1), max(config.Block[i], 1)
	}
	l := &launch{Module: m, Config: config, kernel: f, steps: cmp.Or(config.MaxSteps, 1e9)}
	defer catch(&err, l.place)
	l.prepare(args)
	for i := range min(volume(config.Grid), cmp.Or(config.Blocks, volume(config.Grid))) {
		l.runBlock(coordinates(i, config.Grid))
	}
	return nil
}

func volume(extents [3]int) int { return extents[0] * extents[1] * extents[2] }

func coordinates(i int, extents [3]int) [3]int {
	return [3]int{i % extents[0], i / extents[0] % extents[1], i / extents[0] / extents[1]}
}
