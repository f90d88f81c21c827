// Package irsim interprets IR, so that tests can compare a program with what a pass or the whole compiler makes of it.
//
// It is written from LLVM's language reference, and shares no code with the passes or the constant folder. It knows
// poison, and reports undefined behaviour. Undef and fresh memory hold junk that the caller chooses. Pointers have 64
// bits and mean the same in every address space, but an access must name the space of its object or the generic one.
package irsim

import (
	"errors"
	"fmt"
	"iter"
	"math/big"
	"runtime/debug"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// The reasons for which a run has no result, other than that it needs what the interpreter lacks.
var (
	ErrUndefined = errors.New("undefined behaviour")
	ErrEndless   = errors.New("the run has not ended within its limit of steps")
)

// A Value is a scalar, or the members of a vector or an aggregate. A scalar without Bits is poison.
type Value struct {
	Bits    *big.Int // unsigned; they never change
	Members []Value
}

// Uint returns the scalar with the given bits.
func Uint(bits uint64) Value { return Value{Bits: newInt().SetUint64(bits)} }

func (v Value) String() string {
	switch {
	case v.Members != nil:
		return fmt.Sprint(v.Members)
	case v.Bits == nil:
		return "poison"
	}
	return fmt.Sprintf("%#x", v.Bits)
}

// Refines reports whether v may stand for the original, which it equals wherever that is not poison.
func (v Value) Refines(original Value) bool {
	for i, member := range original.Members {
		if !v.Members[i].Refines(member) {
			return false
		}
	}
	return original.Bits == nil || v.Bits != nil && v.Bits.Cmp(original.Bits) == 0
}

// A Machine has the memory of one run, or of several in a row.
type Machine struct {
	Layout *datalayout.Layout
	Steps  int  // how many more instructions may run
	Junk   byte // fills undef and fresh memory

	UndefIsPoison bool // and so is fresh memory

	// Observe, if not nil, is told the result of each instruction.
	Observe func(f *ir.Body, v ir.Value, result Value)
	// External, if not nil, stands for the functions that are only declared and the intrinsics that are not known.
	External func(name string, args []Value) Value

	objects   []*object
	addresses map[*ir.Global]uint64
}

// A thread is one thread of the one block that a machine runs.
type thread struct {
	*Machine
	index, count int
	barrier      func()
	frames       []*frame
}

// A stop is why a thread cannot go on. It travels as a panic, and has no error if the thread has simply ended.
type stop struct{ err error }

func undefined(format string, args ...any) {
	panic(stop{fmt.Errorf("%w: %s", ErrUndefined, fmt.Sprintf(format, args...))})
}

func unsupported(what string) { panic(stop{fmt.Errorf("the interpreter does not know %s", what)}) }

// catch turns a stop into an error that names the place.
func (th *thread) catch(err *error) {
	switch problem := recover().(type) {
	case nil:
	case stop:
		if *err = problem.err; *err != nil {
			fr := th.frames[len(th.frames)-1]
			*err = fmt.Errorf("%w, at value %d (%s) in @%s", *err, fr.current, fr.f.Op(fr.current), fr.f.Owner().Name())
		}
	default:
		panic(problem)
	}
}

// Call runs a function on one thread.
func (m *Machine) Call(f *ir.Body, args ...Value) (result Value, err error) {
	th := &thread{Machine: m, count: 1, barrier: func() {}}
	defer th.catch(&err)
	return th.call(f, args, 0), nil
}

// Launch runs a kernel on one block of threads, each of which goes as far as the next barrier in its turn.
func (m *Machine) Launch(kernel *ir.Body, threads int, args ...Value) (err error) {
	var turns []func() (struct{}, bool)
	for i := range threads {
		next, cancel := iter.Pull(func(yield func(struct{}) bool) {
			var problem error
			defer func() { err = errors.Join(err, problem) }()
			th := &thread{Machine: m, index: i, count: threads, barrier: func() {
				if !yield(struct{}{}) {
					panic(stop{})
				}
			}}
			defer th.catch(&problem)
			th.call(kernel, args, 0)
		})
		defer cancel()
		turns = append(turns, next)
	}
	for waiting := true; waiting; {
		waiting = false
		for i, turn := range turns {
			_, waits := turn()
			if waiting = waiting || waits; err != nil {
				return fmt.Errorf("thread %d: %w", i, err)
			}
		}
	}
	return nil
}

// Buffer returns a pointer to global memory that is data itself, and a function that tells whether any of its first n
// bytes is poison.
func (m *Machine) Buffer(data []byte) (pointer Value, hasPoison func(n int) bool) {
	const align = 256
	o := m.allocate(uint64(len(data)), align, global)
	o.data, o.poison = data, nil
	return Uint(o.base), func(n int) bool { return o.hasPoison(0, uint64(n)) }
}

// Every value is an allocation, but few stay alive. By default the collector would take a quarter of a test's time.
func init() { debug.SetGCPercent(600) }
