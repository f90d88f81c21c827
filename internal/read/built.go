package read

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

// FromIR returns a copy of a module that a Go program built with package ir, in the form that the readers give.
func FromIR(m *ir.Module) (_ *ir.Module, err error) {
	source := &ir.Source{Name: "ir module"}
	if m == nil {
		return nil, diag.At(source, 0, "the module is nil")
	}
	c := &copier{module: emptyLike(m, cmp.Or(m.Source(), source)), copies: map[*ir.Global]*ir.Global{}}
	defer c.catch(&err)
	for _, g := range m.Globals() {
		c.declare(g)
	}
	for _, g := range m.Globals() {
		c.define(g)
	}
	return c.module, build.FinishModule(c.module)
}

func emptyLike(m *ir.Module, source *ir.Source) *ir.Module {
	empty := ir.NewModule(source)
	empty.SetTriple(m.Triple())
	empty.SetLayout(m.Layout())
	empty.SetAsm(build.AsmLine(m.Asm()))
	for _, flag := range m.Flags() {
		empty.SetFlag(flag.Key, flag.Value)
	}
	return empty
}

// A copier refuses a module by panicking with a diagnostic.
type copier struct {
	module   *ir.Module
	copies   map[*ir.Global]*ir.Global
	current  *ir.Global // the copy that is being made
	verifier ir.Verifier
}

// catch, when deferred, stores in err what was raised. A builder checks nothing, so any panic is blamed on the module.
func (c *copier) catch(err *error) {
	switch raised := recover().(type) {
	case nil:
	case *diag.Diagnostic:
		*err = raised
	default:
		*err = diag.AtGlobal(c.current, "@%s is malformed, as by a value or a block of another body (%v)",
			c.current.Name(), raised)
	}
}

func (c *copier) check(err error) {
	if err != nil {
		panic(diag.AtGlobal(c.current, "%v", err))
	}
}

func (c *copier) declare(g *ir.Global) {
	c.current = c.module.Add(g.Kind(), g.Name(), g.Type(), g.Space())
	c.copies[g] = c.current
	_, err := g.Load() // which may complete the header
	c.check(err)
	c.current.CopyFrom(g)
	source, pos := g.Source()
	c.current.SetSource(cmp.Or(source, c.module.Source()), pos)
	switch {
	case g.Kind() == ir.Variable:
		c.check(build.CheckVariable(g.Type(), g.IsDefined()))
	case g.Kind() == ir.Alias && !g.IsDefined():
		c.check(errors.New("an alias needs a target"))
	case g.Kind() == ir.Alias:
	case g.Type().Kind() != ir.FuncKind:
		c.check(fmt.Errorf("a function cannot have type %s", g.Type()))
	case intrinsic.IsName(g.Name()):
		panic(diag.AtGlobal(c.current, "an intrinsic is not a global").WithHint("call it with Builder.Intrinsic"))
	default:
		c.check(build.CheckFuncLinkage(g.Linkage(), g.IsDefined()))
	}
}

func (c *copier) define(g *ir.Global) {
	c.current = c.copies[g]
	original, _ := g.Load() // declare has seen the error
	switch {
	case original == nil:
		return
	case original.Owner() != g:
		c.check(fmt.Errorf("the body was made for @%s", original.Owner().Name()))
	case g.Kind() == ir.Function && original.NumValues() > limit.FunctionSize:
		c.check(fmt.Errorf("there are more values than the limit of %d", limit.FunctionSize))
	}
	c.verify(original)
	f := original.Clone(c.current, c.rename)
	if g.Kind() == ir.Function {
		c.numberAndUpgrade(f)
	}
	c.current.SetBody(f)
}

func (c *copier) verify(f *ir.Body) {
	fault, ok := errors.AsType[*ir.VerifyError](c.verifier.Check(f))
	if !ok {
		return
	}
	d := diag.AtGlobal(c.current, "%s", fault.Message)
	if i := slices.Index(slices.Collect(f.AllInstrs()), fault.Value); i >= 0 {
		d.Within += fmt.Sprintf(", instruction %d (%s)", i+1, f.Op(fault.Value))
	}
	panic(d)
}

func (c *copier) rename(g *ir.Global) *ir.Global {
	if c.copies[g] == nil {
		c.check(fmt.Errorf("@%s is not in this module", g.Name()))
	}
	return c.copies[g]
}

// numberAndUpgrade gives instructions their places for messages, and calls of intrinsics their checks and one form.
func (c *copier) numberAndUpgrade(f *ir.Body) {
	source, _ := c.current.Source()
	for i, v := range slices.Collect(f.AllInstrs()) {
		if source.Text == "" && source.Locate == nil {
			f.SetPos(v, ir.Pos(i+1))
		}
		if f.Op(v) != ir.OpIntrinsic {
			continue
		}
		result, err := upgrade.Call(f.Before(v), f.Site(v), f.Flags(v), slices.Clone(f.Args(v)))
		switch {
		case err != nil:
			panic(diag.AtValue(f, v, "%v", err))
		case result == ir.None:
			f.Remove(v)
		default:
			f.Replace(v, result)
		}
	}
	c.verify(f)
	f.Compact()
}
