// Package fold evaluates instructions whose operands are constants, exactly and at any width, and knows the
// identities that need no new instruction.
package fold

import (
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// A Folder makes constants in one body. Its methods return None for what they cannot work out, which includes
// a division by zero.
type Folder struct {
	layout *datalayout.Layout
	f      *ir.Body
}

// New returns a folder for f.
func New(layout *datalayout.Layout, f *ir.Body) Folder { return Folder{layout, f} }

// Instr returns the constant that the instruction v gives.
func (c Folder) Instr(v ir.Value) ir.Value { return c.Eval(v, c.f.Args(v)) }

// Eval returns the constant that the instruction v would give with the operands args.
func (c Folder) Eval(v ir.Value, args []ir.Value) ir.Value {
	f := c.f
	for _, arg := range args {
		if !f.Op(arg).IsConstant() {
			return ir.None
		}
	}
	switch op, t := f.Op(v), f.Type(v); {
	case op == ir.OpBitcast:
		return c.bitcast(args[0], t)
	case op == ir.OpFreeze:
		return c.freeze(args[0])
	case op >= ir.OpExtractElement && op <= ir.OpBuild:
		return c.rearrange(v, args)
	case op == ir.OpSelect && !f.Type(args[0]).IsVector():
		return c.choose(args)
	case op >= ir.OpSAddOverflow && op <= ir.OpUMulOverflow:
		return c.withOverflow(op, t, args[0], args[1])
	case op.IsArithmetic() || op.IsConversion() || op == ir.OpICmp || op == ir.OpFCmp || op == ir.OpSelect:
		return c.eachLane(t, args, func(t ir.Type, args operands) ir.Value { return c.scalar(op, f.Pred(v), t, args) })
	}
	return ir.None
}

// operands holds the operands of a scalar operation, with None after the last.
type operands [3]ir.Value

// eachLane applies an operation on scalars to scalars, or to each lane of vectors.
func (c Folder) eachLane(t ir.Type, args []ir.Value, apply func(ir.Type, operands) ir.Value) ir.Value {
	var scalars operands
	if !t.IsVector() {
		copy(scalars[:], args)
		return apply(t, scalars)
	}
	return c.collect(t, func(lane int) ir.Value {
		for i, arg := range args {
			scalars[i] = c.f.Member(arg, lane)
		}
		return apply(t.Elem(), scalars)
	})
}

// collect returns the vector or aggregate whose members the function gives.
func (c Folder) collect(t ir.Type, member func(i int) ir.Value) ir.Value {
	members := make([]ir.Value, 0, 16)
	for i := range t.Len() {
		m := member(i)
		if m == ir.None {
			return ir.None
		}
		members = append(members, m)
	}
	return c.f.Aggregate(t, members...)
}

func (c Folder) scalar(op ir.Op, pred ir.Pred, t ir.Type, args operands) ir.Value {
	f := c.f
	if op == ir.OpSelect {
		return c.choose(args[:])
	}
	for i, arg := range args {
		switch f.Op(arg) {
		case ir.OpGlobal:
			return ir.None
		case ir.OpUndef:
			if op == ir.OpTrunc || op == ir.OpAdd || op == ir.OpIntToPtr || op == ir.OpAddrSpaceCast {
				return f.Undef(t)
			}
			args[i] = f.Zero(f.Type(arg)) // any value will do
		}
	}
	switch from := f.Type(args[0]); {
	case op == ir.OpAddrSpaceCast: // null is another address in each space
		return ir.None
	case op == ir.OpIntToPtr || op == ir.OpPtrToInt:
		if f.IsZero(args[0]) {
			return f.Zero(t)
		}
		return ir.None
	case from.IsFloat() || t.IsFloat():
		return c.floatOp(op, pred, t, args)
	case op == ir.OpICmp:
		return f.Bool(c.compareInts(pred, args[0], args[1]))
	}
	return c.intOp(op, t, args)
}

func (c Folder) choose(args []ir.Value) ir.Value {
	if c.f.IsZero(args[0]) {
		return args[2]
	}
	return args[1]
}

// maxMembers bounds the aggregates that an edit of one member may spell out, or a chain of edits would be quadratic.
const maxMembers = 64

func (c Folder) freeze(x ir.Value) ir.Value {
	switch f := c.f; f.Op(x) {
	case ir.OpUndef:
		return f.Zero(f.Type(x))
	case ir.OpAggregate:
		return c.collect(f.Type(x), func(i int) ir.Value { return c.freeze(f.Arg(x, i)) })
	}
	return x
}

// rearrange folds the instructions that move members about.
func (c Folder) rearrange(v ir.Value, args []ir.Value) ir.Value {
	f := c.f
	op, t := f.Op(v), f.Type(v)
	switch op {
	case ir.OpBuild:
		return f.Aggregate(t, args...)
	case ir.OpShuffle:
		return c.collect(t, func(i int) ir.Value {
			lane, ok := f.Uint(f.Member(args[2], i))
			if n := f.Type(args[0]).Len(); ok && lane < uint64(2*n) {
				return f.Member(args[int(lane)/n], int(lane)%n)
			}
			return f.Undef(t.Elem())
		})
	}
	index := f.Index(v)
	if op == ir.OpExtractElement || op == ir.OpInsertElement {
		lane, ok := f.Uint(args[len(args)-1])
		if !ok {
			return ir.None
		}
		if lane >= uint64(f.Type(args[0]).Len()) {
			return f.Undef(t)
		}
		index = int(lane)
	}
	if op == ir.OpExtractElement || op == ir.OpExtractValue {
		return f.Member(args[0], index)
	}
	if t.Len() > maxMembers {
		return ir.None
	}
	return c.collect(t, func(i int) ir.Value {
		if i == index {
			return args[1]
		}
		return f.Member(args[0], i)
	})
}

// MayFlush reports whether the function lets arithmetic on the float type t treat subnormals as zero.
func MayFlush(function *ir.Global, t ir.Type) bool {
	mode, ok := function.Property("denormal-fp-math-f32")
	if !ok || t.Scalar() != ir.Float && t.Scalar() != ir.Half { // on a GPU the mode for float governs half too
		mode, _ = function.Property("denormal-fp-math")
	}
	legacy, _ := function.Property("nvptx-f32ftz")
	return legacy == "true" || strings.ReplaceAll(strings.ReplaceAll(mode, "ieee", ""), ",", "") != ""
}
