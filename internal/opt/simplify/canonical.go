package simplify

import (
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// Canonicalize puts f in the form that all later passes expect: addresses are byte offsets, every access states its
// alignment, a slot of fixed size has a count of one, and no cast is to its operand's own type.
// A call that differs from its callee only in whether there is a result takes the callee's type.
func Canonicalize(w *pass.Worker, f *ir.Body) {
	var mistyped []ir.Value
	for v := range f.AllInstrs() {
		switch op := f.Op(v); {
		case op == ir.OpGEP:
			f.Replace(v, expandGEP(w.Layout, f, v))
		case op == ir.OpAlloca:
			edit.CanonicalizeAlloca(w.Unit, f, v)
		case op.HasAccess() && op != ir.OpFence:
			stateAlignment(w.Layout, f, v)
		case op == ir.OpBitcast || op == ir.OpAddrSpaceCast:
			if x := f.Arg(v, 0); f.Type(x) == f.Type(v) {
				f.Replace(v, x)
			}
		case op == ir.OpCall:
			if callee := f.Callee(v); callee != nil && analysis.DiffersByVoid(f.Site(v).Type, callee.Type()) {
				mistyped = append(mistyped, v)
			}
		}
	}
	retypeCalls(w, f, mistyped)
	gatherSlots(f)
}

// retypeCalls gives calls the types of their callees. PTX would otherwise have to make them through a pointer.
func retypeCalls(w *pass.Worker, f *ir.Body, calls []ir.Value) {
	if len(calls) == 0 {
		return
	}
	uses := analysis.CountUses(f, nil)
	for _, v := range calls {
		callee, site := f.Callee(v), *f.Site(v)
		site.Type, site.Result = callee.Type(), ir.Param{}
		f.Before(v).Call(ir.OpCall, &site, slices.Clone(f.Args(v))...)
		if uses[v] > 0 {
			w.Warn(diag.AtValue(f, v, "@%s returns nothing, so the result of this call is undefined", callee.Name()))
			f.Replace(v, f.Undef(f.Type(v)))
		} else {
			f.Remove(v)
		}
	}
}

// gatherSlots moves the slots of fixed size to the top of the entry block. Further down, a split of that block would
// leave them to be allocated at run time.
func gatherSlots(f *ir.Body) {
	firstOther := ir.None
	for v := range f.Instrs(ir.Entry) {
		if isSlot := analysis.IsStaticAlloca(f, v); !isSlot && firstOther == ir.None {
			firstOther = v
		} else if isSlot && firstOther != ir.None {
			f.Insert(v, ir.Entry, firstOther)
		}
	}
}

func stateAlignment(layout *datalayout.Layout, f *ir.Body, v ir.Value) {
	switch op := f.Op(v); {
	case op >= ir.OpMemCpy:
		access := f.Access(v)
		access.Align = max(access.Align, 1)
		if op != ir.OpMemSet {
			access.SourceAlign = max(access.SourceAlign, 1)
		}
		f.SetAccess(v, access)
	case f.Align(v) != 0:
	case op == ir.OpLoad:
		f.SetAlign(v, layout.Align(f.Type(v)))
	case op == ir.OpStore:
		f.SetAlign(v, layout.Align(f.Type(f.Arg(v, 1))))
	default: // a read-modify-write is aligned to its size
		f.SetAlign(v, 1<<bits.Len64(layout.StoreSize(f.Type(f.Arg(v, 1)))-1))
	}
}

// expandGEP adds each variable index in turn, and then all the constant ones at once, where an access can absorb them.
func expandGEP(layout *datalayout.Layout, f *ir.Body, v ir.Value) ir.Value {
	b, args := f.Before(v), f.Args(v)
	offsetType := layout.IntPtr(f.Type(v))
	ptr, t := broadcast(b, args[0], f.Type(v)), f.ElemType(v)
	edit.CheckedSize(layout, f, v, t)
	inBounds := f.Flags(v) & ir.InBounds
	stepFlags, constant := inBounds, int64(0)
	for i, index := range args[1:] {
		if i > 0 && t.Kind() == ir.StructKind {
			if f.Type(index).IsVector() {
				index = f.Member(index, 0)
			}
			field, _ := f.Uint(index)
			constant += int64(layout.Offset(t, int(field)))
			t = t.Member(int(field))
			continue
		}
		stride := layout.Size(t)
		if i > 0 {
			stride, t = layout.Offset(t, 1), t.Elem()
		}
		if n, ok := f.Int(index); ok {
			constant += n * int64(stride)
		} else if stride != 0 {
			if constant != 0 && !f.Flags(v).Has(ir.NUW) {
				stepFlags = 0 // without the constant that came first, the address may lie outside the object
			}
			index = b.Resize(ir.OpSExt, index, f.Type(index).WithScalar(offsetType.Scalar()))
			ptr = b.PtrAdd(ptr, broadcast(b, scaleIndex(b, index, stride, inBounds != 0), offsetType), stepFlags)
		}
	}
	if constant == 0 {
		return ptr
	}
	return b.PtrAdd(ptr, f.SignedConst(offsetType, constant), stepFlags)
}

func scaleIndex(b ir.Builder, index ir.Value, stride uint64, noWrap bool) ir.Value {
	if stride == 1 {
		return index
	}
	f, op, flags := b.Body(), ir.OpMul, ir.Flags(0)
	t := f.Type(index)
	if shift := bits.TrailingZeros64(stride); stride == 1<<shift && shift < t.Scalar().Bits() {
		op, stride = ir.OpShl, uint64(shift)
	}
	if noWrap {
		flags = ir.NSW
	}
	return b.Op(op, t, flags, index, f.Const(t, stride))
}

// broadcast returns x as a value of type t, which is its own type or a vector of it.
func broadcast(b ir.Builder, x ir.Value, t ir.Type) ir.Value {
	if b.Body().Type(x) == t {
		return x
	}
	return b.Build(t, slices.Repeat([]ir.Value{x}, t.Len())...)
}
