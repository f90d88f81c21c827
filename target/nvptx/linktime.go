package nvptx

import (
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// A linkAddress is all that the loader can work out: an offset from a global, or from nothing.
type linkAddress struct {
	global  *ir.Global
	offset  int64
	generic bool // converted from the global's own space
}

// evaluate reduces a scalar constant expression of an initialiser to a linkAddress.
func evaluate(f *ir.Body, layout *datalayout.Layout, v ir.Value) linkAddress {
	a, ok := tryEvaluate(f, layout, v)
	switch g := f.Owner(); {
	case !ok:
		panic(unknowable(f, v))
	case a.global != nil && a.global.Kind() == ir.Variable && a.global.Space() != Global && a.global.Space() != Const:
		panic(diag.AtGlobal(g, "the initialiser of @%s names @%s, but PTX allows only global and constant memory there", g.Name(), a.global.Name()))
	}
	return a
}

func unknowable(f *ir.Body, v ir.Value) *diag.Diagnostic {
	return diag.AtGlobal(f.Owner(), "the initialiser of @%s has a %s that cannot be worked out before the module is loaded", f.Owner().Name(), f.Op(v)).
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
		case !t.IsScalar() || t.IsPointer() || !FitsRegister(t):
			args[i] = foldOperation(f, layout, arg)
		default:
			a := evaluate(f, layout, arg)
			if a.global != nil {
				return ir.None
			}
			args[i] = f.SignedConst(t, a.offset)
		}
		if args[i] == ir.None {
			return ir.None
		}
	}
	return fold.New(layout, f).Eval(v, args)
}

func tryEvaluate(f *ir.Body, layout *datalayout.Layout, v ir.Value) (a linkAddress, ok bool) {
	t := f.Type(v)
	if !t.IsScalar() || !FitsRegister(t) {
		return a, false
	}
	op := f.Op(v)
	if op.IsConversion() && (f.Type(f.Arg(v, 0)).IsVector() || !FitsRegister(f.Type(f.Arg(v, 0)))) {
		op = ir.OpInvalid // only the folder holds such an operand
	}
	switch op {
	case ir.OpGlobal:
		return linkAddress{global: f.Global(v)}, true
	case ir.OpConst, ir.OpUndef:
		a.offset, _ = f.Int(v)
		return a, true
	case ir.OpGEP:
		return evaluateGEP(f, layout, v)
	case ir.OpAddrSpaceCast:
		a, ok = evaluate(f, layout, f.Arg(v, 0)), true
		if a.global != nil && a.global.Kind() == ir.Variable {
			a.generic = t.Space() == Generic
			ok = a.generic || t.Space() == a.global.Space()
		}
		return a, ok
	case ir.OpPtrToInt, ir.OpIntToPtr, ir.OpTrunc, ir.OpZExt, ir.OpBitcast:
		a = evaluate(f, layout, f.Arg(v, 0))
		from := layout.Bits(f.Type(f.Arg(v, 0)))
		if a.global == nil {
			spare := 64 - layout.Bits(t)
			a.offset = a.offset & (1<<from - 1) << spare >> spare
		}
		return a, a.global == nil || layout.Bits(t) <= from && layout.Bits(t)%8 == 0
	case ir.OpAdd, ir.OpPtrAdd, ir.OpSub, ir.OpMul:
		return combine(op, evaluate(f, layout, f.Arg(v, 0)), evaluate(f, layout, f.Arg(v, 1)))
	}
	if folded := foldOperation(f, layout, v); folded != ir.None {
		return tryEvaluate(f, layout, folded)
	}
	return a, false
}

func combine(op ir.Op, x, y linkAddress) (linkAddress, bool) {
	switch {
	case op == ir.OpMul:
		return linkAddress{offset: x.offset * y.offset}, x.global == nil && y.global == nil
	case op == ir.OpSub && x.global == y.global:
		return linkAddress{offset: x.offset - y.offset}, x.generic == y.generic
	case op == ir.OpSub:
		y.offset = -y.offset
	case x.global == nil:
		x, y = y, x
	}
	x.offset += y.offset
	return x, y.global == nil
}

func evaluateGEP(f *ir.Body, layout *datalayout.Layout, v ir.Value) (linkAddress, bool) {
	a, t := evaluate(f, layout, f.Arg(v, 0)), f.ElemType(v)
	for i, arg := range f.Args(v)[1:] {
		index := evaluate(f, layout, arg)
		switch {
		case index.global != nil:
			return a, false
		case i > 0 && t.Kind() == ir.StructKind:
			a.offset += int64(layout.Offset(t, int(index.offset)))
			t = t.Member(int(index.offset))
			continue
		case i > 0:
			t = t.Elem()
		}
		a.offset += index.offset * int64(layout.Size(t))
	}
	return a, true
}
