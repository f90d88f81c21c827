// Package llir converts modules of github.com/llir/llvm, whether a Go program built them or llir parsed them.
//
// A module from a program may be anything: shared with other goroutines, incomplete, cyclic. Many of llir's methods,
// Type and String among them, write to the module or recurse without bound, so this package only reads fields.
package llir

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	md "github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// A converter refuses a module by panicking with a diagnostic.
type converter struct {
	build.Input
	module  *ir.Module
	globals map[constant.Constant]*ir.Global
	types   map[types.Type]convertedType
	depth   int

	metadata    metadata.Reader
	nodes       map[md.MDNode]*metadata.Node
	nodeSources []md.MDNode // by the node's Pos

	scratch build.Body
	f       *ir.Body
	values  map[value.Value]ir.Value // of the current body: instructions, parameters and compound constants
	blocks  map[*ll.Block]blockState
	reached []*ll.Block // and not yet converted
	phis    []pendingPhi

	places *places
	within string // the global that is being converted
	pos    ir.Pos // the instruction that is being converted, or 0
}

// Convert returns the module that m describes, with all bodies verified and compact. It does not change m.
// It supplies the source itself.
func Convert(ctx context.Context, m *ll.Module, in build.Input) (*ir.Module, error) {
	return convert(ctx, m, in, nil)
}

// convert declares the globals in the order of their namesakes in model, if that is not nil.
func convert(ctx context.Context, m *ll.Module, in build.Input, model *ir.Module) (_ *ir.Module, err error) {
	c := &converter{
		Input:   in,
		globals: map[constant.Constant]*ir.Global{}, types: map[types.Type]convertedType{},
		nodes: map[md.MDNode]*metadata.Node{}, places: new(places),
	}
	c.Source = &ir.Source{Name: "llir module", Locate: c.places.locate}
	c.module, c.metadata = ir.NewModule(c.Source), metadata.Reader{Source: c.Source, Debug: in.Debug, Load: c.loadNode}
	defer c.catch(&err)
	if m == nil {
		return nil, c.errorf("the module is nil")
	}
	c.header(m)
	declarations := c.declare(m, model)
	c.namedMetadata(m)
	for _, d := range declarations {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.define(d)
	}
	return c.module, build.FinishModule(c.module)
}

// catch, when deferred, stores in err what was raised. It blames the module for a nil pointer, which any of its
// hundreds of fields may hold.
func (c *converter) catch(err *error) {
	switch raised := recover().(type) {
	case nil:
	case *diag.Diagnostic:
		*err = raised
	case runtime.Error:
		*err = c.errorf("the module is malformed here, as by a nil pointer (%v)", raised)
	default:
		*err = diag.Fault(c.errorf("reading: %v", raised))
	}
}

func (c *converter) errorf(format string, args ...any) *diag.Diagnostic {
	d := diag.At(c.module.Source(), c.pos, format, args...)
	if d.Within = c.within; c.pos != 0 {
		d.Within = c.places.locate(c.pos)
	}
	return d
}

// refuse returns the error for a part of the module that is missing or of a kind that cannot be compiled.
func (c *converter) refuse(role string, part any) *diag.Diagnostic {
	if part == nil {
		return c.errorf("the %s is nil", role)
	}
	return c.errorf("the %s is a %T, which cannot be compiled for this target", role, part)
}

func (c *converter) check(err error) {
	if err != nil {
		panic(c.errorf("%v", err))
	}
}

func (c *converter) checked(v ir.Value, err error) ir.Value {
	c.check(err)
	return v
}

// descend counts a level of nesting, which also ends a cycle. The caller takes it off c.depth again.
func (c *converter) descend() {
	if c.depth++; c.depth > limit.Nesting {
		panic(c.errorf("%v, or contains itself", build.TooDeep()))
	}
}

// places numbers the instructions of the whole module, and puts those numbers into words.
type places struct {
	blocks []blockPlace
	count  ir.Pos
}

type blockPlace struct {
	first          ir.Pos
	function, name string
	index          int
}

// add numbers the instructions of a block, and returns the number of the first.
func (p *places) add(function string, index int, b *ll.Block) ir.Pos {
	first := p.count + 1
	p.blocks = append(p.blocks, blockPlace{first, function, b.LocalName, index})
	p.count += ir.Pos(len(b.Insts)) + 1
	return first
}

func (p *places) locate(pos ir.Pos) string {
	i, found := slices.BinarySearchFunc(p.blocks, pos, func(b blockPlace, pos ir.Pos) int { return cmp.Compare(b.first, pos) })
	if !found {
		i--
	}
	if i < 0 {
		return "no function"
	}
	b := p.blocks[i]
	name := "%" + b.name
	if b.name == "" {
		name = strconv.Itoa(b.index + 1)
	}
	return fmt.Sprintf("%s, block %s, instruction %d", b.function, name, pos-b.first+1)
}
