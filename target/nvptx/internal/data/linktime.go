package data

import (
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// An Address is all that the loader can work out: an offset from a global, or from nothing.
type Address struct {
	Global  *ir.Global
	Offset  int64
	Generic bool // converted from the global's own space
}

// evaluate reduces a scalar constant expression of an initialiser to an Address.
func evaluate(f *ir.Body, layout *datalayout.Layout, v ir.Value) Address {
	a, ok := tryEvaluate(f, layout, v)
	switch g := f.Owner(); {
	case !ok:
		panic(unknowable(f, v))
	case a.Global != nil && a.Global.Kind() == ir.Variable && a.Global.Space() != arch.Global &&
		a.Global.Space() != arch.Const:
		panic(diag.AtGlobal(g, "the initialiser of @%s names @%s, but PTX allows only global and constant memory there",
			g.Name(), a.Global.Name()))
	}
	return a
}

func unknowable(f *ir.Body, v ir.Value) *diag.Diagnostic {
	const message = "the initialiser of @%s has a %s that cannot be worked out before the module is loaded"
	return diag.AtGlobal(f.Owner(), message, f.Owner().Name(), f.Op(v)).
		WithHint("PTX allows only numbers, and an address plus a number")
}

// widensAddress reports whether v is a scalar with the bytes of its operand, and zeros after them.
func widensAddress(f *ir.Body, layout *datalayout.Layout, v ir.Value) bool {
	if op := f.Op(v); op != ir.OpPtrToInt && op != ir.OpIntToPtr && op != ir.OpZExt || !f.Type(v).IsScalar() {
		return false
	}
	from := layout.Bits(f.Type(f.Arg(v, 0)))
	return from%8 == 0 && from < layout.Bits(f.Type(v))
}

// foldOperation returns the constant that an expression of numbers gives, or None.
func foldOperation(f *ir.Body, layout *datalayout.Layout, v ir.Value) ir.Value {
	args := slices.Clone(f.Args(v))
	for i, arg := range args {
		switch t := f.Type(arg); {
		case f.Op(arg).IsConstant():
		case !t.IsScalar() || t.IsPointer() || !arch.FitsRegister(t):
			args[i] = foldOperation(f, layout, arg)
		default:
			a := evaluate(f, layout, arg)
			if a.Global != nil {
				return ir.None
			}
			args[i] = f.SignedConst(t, a.Offset)
		}
		if args[i] == ir.None {
			return ir.None
		}
	}
	return fold.New(layout, f).Eval(v, args)
}

func tryEvaluate(f *ir.Body, layout *datalayout.Layout, v ir.Value) (a Address, ok bool) {
	t := f.Type(v)
	if !t.IsScalar() || !arch.FitsRegister(t) {
		return a, false
	}
	op := f.Op(v)
	if op.IsConversion() && (f.Type(f.Arg(v, 0)).IsVector() || !arch.FitsRegister(f.Type(f.Arg(v, 0)))) {
		op = ir.OpInvalid // only the folder holds such an operand
	}
	switch op {
	case ir.OpGlobal:
		return Address{Global: f.Global(v)}, true
	case ir.OpConst, ir.OpUndef:
		a.Offset, _ = f.Int(v)
		return a, true
	case ir.OpGEP:
		return evaluateGEP(f, layout, v)
	case ir.OpAddrSpaceCast:
		a, ok = evaluate(f, layout, f.Arg(v, 0)), true
		if a.Global != nil && a.Global.Kind() == ir.Variable {
			a.Generic = t.Space() == arch.Generic
			ok = a.Generic || t.Space() == a.Global.Space()
		}
		return a, ok
	case ir.OpPtrToInt, ir.OpIntToPtr, ir.OpTrunc, ir.OpZExt, ir.OpBitcast:
		a = evaluate(f, layout, f.Arg(v, 0))
		from := layout.Bits(f.Type(f.Arg(v, 0)))
		if a.Global == nil {
			spare := 64 - layout.Bits(t)
			a.Offset = a.Offset & (1<<from - 1) << spare >> spare
		}
		return a, a.Global == nil || layout.Bits(t) <= from && layout.Bits(t)%8 == 0
	case ir.OpAdd, ir.OpPtrAdd, ir.OpSub, ir.OpMul:
		return combine(op, evaluate(f, layout, f.Arg(v, 0)), evaluate(f, layout, f.Arg(v, 1)))
	}
	if folded := foldOperation(f, layout, v); folded != ir.None {
		return tryEvaluate(f, layout, folded)
	}
	return a, false
}

func combine(op ir.Op, x, y Address) (Address, bool) {
	switch {
	case op == ir.OpMul:
		return Address{Offset: x.Offset * y.Offset}, x.Global == nil && y.Global == nil
	case op == ir.OpSub && x.Global == y.Global:
		return Address{Offset: x.Offset - y.Offset}, x.Generic == y.Generic
	case op == ir.OpSub:
		y.Offset = -y.Offset
	case x.Global == nil:
		x, y = y, x
	}
	x.Offset += y.Offset
	return x, y.Global == nil
}

func evaluateGEP(f *ir.Body, layout *datalayout.Layout, v ir.Value) (Address, bool) {
	a, t := evaluate(f, layout, f.Arg(v, 0)), f.ElemType(v)
	for i, arg := range f.Args(v)[1:] {
		index := evaluate(f, layout, arg)
		switch {
		case index.Global != nil:
			return a, false
		case i > 0 && t.Kind() == ir.StructKind:
			a.Offset += int64(layout.Offset(t, int(index.Offset)))
			t = t.Member(int(index.Offset))
			continue
		case i > 0:
			t = t.Elem()
		}
		a.Offset += index.Offset * int64(layout.Size(t))
	}
	return a, true
}
