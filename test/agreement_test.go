package test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/cmdline"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/internal/testkit/irsim"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/trial"
	"github.com/ptxc/ptxc/ir"
)

// Each function of a case is run as IR on edge values. Where that has just one right result, the PTX must give it.

const bufferSize = 256

// An example is one run of a function as IR.
type example struct {
	args          []irsim.Value // a pointer is left empty, and has a buffer
	before, after [][]byte
	result        irsim.Value
}

// A sampling says how examples are found.
type sampling struct {
	random   *rand.Rand
	attempts int
	// isStrict passes over all that rests on undef or on the order of pointers. Otherwise it is enough that two runs
	// with different junk and addresses agree, which they may do by chance.
	isStrict bool
}

// A subject is a function and its examples.
type subject struct {
	f        *ir.Body
	layout   *datalayout.Layout
	examples []example
	sampling
}

// hasNumbersOnly reports whether values of a type mean the same to both interpreters, and are small.
func hasNumbersOnly(t ir.Type) bool {
	const most = 64
	if !t.IsVector() && !t.IsAggregate() {
		return t.IsInt() || t.IsFloat()
	}
	for i := range min(t.Len(), most) {
		if !hasNumbersOnly(t.Member(i)) {
			return false
		}
	}
	return t.Len() > 0 && t.Weight() <= most
}

// newSubject returns nil for a function that a test cannot call.
func newSubject(g *ir.Global, layout *datalayout.Layout, how sampling) *subject {
	if g.Kind() != ir.Function || g.Body() == nil || g.Linkage() != ir.External || g.Type().IsVariadic() {
		return nil
	}
	for i, t := range g.Type().Params() {
		isBuffer := (t == ir.Ptr || t == ir.Pointer(1)) && !g.Param(i).Attrs.Has(ir.ByVal)
		if !isBuffer && !hasNumbersOnly(t) {
			return nil
		}
	}
	if t := g.Type().Result(); t != ir.Void && !hasNumbersOnly(t) {
		return nil
	}
	s := &subject{f: g.Body(), layout: layout, sampling: how}
	d := newDice(s.f, how.random)
	for range how.attempts {
		var e example
		d.isModest = d.IntN(3) == 0
		for _, t := range g.Type().Params() {
			if t.IsPointer() {
				e.args, e.before = append(e.args, irsim.Value{}), append(e.before, d.buffer())
			} else {
				e.args, e.before = append(e.args, d.value(t)), append(e.before, nil)
			}
		}
		// A result that depends on junk or on addresses differs between the two runs.
		other := e
		if s.interpret(&e, 0) && s.interpret(&other, 0xFF) &&
			e.result.String() == other.result.String() && slices.EqualFunc(e.after, other.after, bytes.Equal) {
			s.examples = append(s.examples, e)
		}
	}
	return s
}

// interpret fills in the results of an example, and reports whether they are the only right ones.
func (s *subject) interpret(e *example, junk byte) bool {
	isOpen := false
	m := irsim.Machine{Layout: s.layout, Steps: 3000, Junk: junk, UndefIsPoison: s.isStrict}
	m.Observe = func(f *ir.Body, v ir.Value, result irsim.Value) {
		isOpen = isOpen || s.leavesChoice(f, v, result) || makesPromise(f, v)
	}
	if junk != 0 {
		m.Buffer(nil) // which moves all the other objects
	}
	args, checks := slices.Clone(e.args), []func(int) bool{}
	e.after = make([][]byte, len(args))
	for i, data := range e.before {
		if data != nil {
			var hasPoison func(int) bool
			e.after[i] = slices.Clone(data)
			args[i], hasPoison = m.Buffer(e.after[i])
			checks = append(checks, hasPoison)
		}
	}
	var err error
	e.result, err = m.Call(s.f, args...)
	for _, hasPoison := range checks {
		isOpen = isOpen || hasPoison(bufferSize)
	}
	return err == nil && !isOpen
}

// leavesChoice reports whether the language would allow an instruction to give another result.
func (s *subject) leavesChoice(f *ir.Body, v ir.Value, result irsim.Value) bool {
	const liberties = ir.FastMath &^ (ir.NoNaNs | ir.NoInfs)
	_, flushes := f.Owner().Property("denormal-fp-math-f32")
	_, flushesAll := f.Owner().Property("denormal-fp-math")
	op, t := f.Op(v), f.Type(v).Scalar()
	switch {
	case flushes, flushesAll, f.Flags(v)&liberties != 0, op == ir.OpFMulAdd, op == ir.OpAtomicRMW && t.IsFloat():
		return true
	case op == ir.OpICmp && f.Type(f.Arg(v, 0)).Scalar().IsPointer(): // objects lie in any order
		return s.isStrict && f.Pred(v) != ir.EQ && f.Pred(v) != ir.NE
	case op == ir.OpStore: // which may write the padding of an aggregate
		return s.isStrict && s.hasPadding(f.Type(f.Arg(v, 1)))
	case op == ir.OpPtrToInt: // only generic addresses are alike in the two interpreters
		return f.Type(f.Arg(v, 0)).Scalar() != ir.Ptr
	case !t.IsFloat() || !op.IsArithmetic() && !op.IsConversion() || op == ir.OpBitcast || op == ir.OpFNeg || op == ir.OpFAbs:
		return false
	}
	return slices.ContainsFunc(append(slices.Clone(result.Members), result), func(lane irsim.Value) bool {
		isNaN, isZero := irsim.Classify(t, lane)
		return isNaN || isZero && (op == ir.OpMinNum || op == ir.OpMaxNum)
	})
}

func (s *subject) hasPadding(t ir.Type) bool {
	if !t.IsAggregate() {
		return false
	}
	var filled uint64
	for i := range t.Len() {
		if filled += s.layout.StoreSize(t.Member(i)); s.hasPadding(t.Member(i)) {
			return true
		}
	}
	return filled < s.layout.Size(t)
}

// makesPromise reports whether an instruction rests on a claim about aliasing, which the arguments may break unnoticed.
func makesPromise(f *ir.Body, v ir.Value) bool {
	if callee := f.Callee(v); callee != nil {
		for i := range callee.Type().Params() {
			if callee.Param(i).Attrs.Has(ir.NoAlias) {
				return true
			}
		}
	}
	meta := f.Meta(v)
	return meta != nil && meta.NoAlias != nil || f.Op(v).HasAccess() && (f.AliasClass(v) != "" || f.Flags(v).Has(ir.Invariant))
}

// agree runs the examples of each subject on PTX.
func agree(subjects []*subject, ptx []byte) error {
	var names []string
	for _, s := range subjects {
		if s.examples != nil {
			names = append(names, s.f.Owner().Name())
		}
	}
	if names == nil {
		return nil
	}
	ptx, entries, err := trial.Launchable(ptx, names...)
	if err != nil {
		return err
	}
	module, err := ptxsim.Load(ptx)
	if err != nil {
		return err
	}
	var errs []error
	for _, s := range subjects {
		// Its name may be respelled, or one thread may not be allowed to run it.
		if entry, ok := entries[s.f.Owner().Name()]; ok && len(entry.Params) == s.f.NumParams() && !entry.HasLaunchRules {
			errs = append(errs, s.check(module, entry))
		}
	}
	return errors.Join(errs...)
}

func (s *subject) check(module *ptxsim.Module, entry trial.Entry) error {
	g, m := s.f.Owner(), irsim.Machine{Layout: s.layout}
	for _, e := range s.examples {
		var args []ptxsim.Arg
		for i, t := range g.Type().Params() {
			if e.before[i] != nil {
				args = append(args, &ptxsim.Buffer{Data: slices.Clone(e.before[i])})
			} else {
				image := m.Encode(t, e.args[i], entry.Params[i].Size, g.Param(i).Attrs.Has(ir.SExt))
				args = append(args, ptxsim.Value(image))
			}
		}
		result := &ptxsim.Buffer{Data: make([]byte, entry.Result.Size+1)}
		if !entry.IsKernel {
			args = append(args, result)
		}
		err := module.Clone().Launch(entry.Kernel, ptxsim.Config{MaxSteps: 1e7}, args...)
		if err == nil {
			err = e.compare(&m, g.Type().Result(), args, result)
		}
		if err != nil {
			given := strings.ReplaceAll(fmt.Sprint(e.args), "poison", "buffer")
			return fmt.Errorf("@%s%s does not agree with its IR: %w", g.Name(), given, err)
		}
	}
	return nil
}

func (e *example) compare(m *irsim.Machine, t ir.Type, args []ptxsim.Arg, result *ptxsim.Buffer) error {
	if t != ir.Void {
		if got := m.Decode(t, result.Data, result.Undefined); !got.Refines(e.result) {
			return fmt.Errorf("it gives %v, want %v", got, e.result)
		}
	}
	var errs []error
	for i, want := range e.after {
		if got, ok := args[i].(*ptxsim.Buffer); ok && !bytes.Equal(got.Data, want) {
			errs = append(errs, fmt.Errorf("argument %d held %x\nand holds %x\nbut want %x", i+1, e.before[i], got.Data, want))
		}
	}
	return errors.Join(errs...)
}

// subjects returns the functions of a run's one input, unless its flags or the module change what the IR means.
func (c *testCase) subjects(command *cmdline.Command, how sampling) (all []*subject) {
	inputs, o := c.inputs(command), command.Options
	isLoose := o.Contract == ptxc.ContractFast || o.Divide != 0 || o.Sqrt != 0 || o.RelaxedAtomics ||
		o.Denormals != 0 || o.FloatDenormals != 0 || o.NoNaNs || o.NoInfs || o.NoSignedZeros || o.ApproximateLog2
	if len(inputs) != 1 || command.Links != nil || isLoose {
		return nil
	}
	module, err := read.Module(inputs[0], c.file(inputs[0]).Data, read.Options{})
	if err != nil {
		return nil
	}
	if own, _ := module.Layout(); own != "" {
		return nil
	}
	for _, g := range module.Globals() {
		if strings.HasPrefix(g.Name(), "__") && g.IsDefined() { // such as __addtf3, which replaces an instruction
			return nil
		}
		if s := newSubject(g, irsim.NVPTX64(), how); s != nil {
			all = append(all, s)
		}
	}
	return all
}
