package legalize

import (
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// A builder adds instructions, but not those that package fold finds trivial, so that the general form of an
// expansion also serves its special cases.
type builder struct {
	ir.Builder
	f      *ir.Body
	layout *datalayout.Layout
	types  *ir.TypeOwner

	current ir.Value // the instruction that is being rewritten
	rest    ir.Block // the block that starts with it, once new control flow has split its own
}

// startAt makes b add code ahead of v.
func (b *builder) startAt(v ir.Value) { b.Builder, b.current, b.rest = b.f.Before(v), v, ir.NoBlock }

// finish puts result, which is None for an instruction without one, in the place of the current instruction.
func (b *builder) finish(result ir.Value) {
	if b.rest != ir.NoBlock {
		b.Br(b.rest)
	}
	if result == ir.None {
		b.f.Remove(b.current)
	} else {
		b.f.Replace(b.current, result)
	}
}

// refuse reports that the current instruction cannot be compiled.
func (b *builder) refuse(format string, args ...any) *diag.Diagnostic {
	return diag.AtValue(b.f, b.current, format, args...)
}

func (b *builder) checkGrowth() {
	if b.f.NumValues() > limit.FunctionSize {
		panic(b.tooLarge())
	}
}

func (b *builder) tooLarge() *diag.Diagnostic {
	return b.refuse("the function grows past %d values when it is split into the GPU's operations", limit.FunctionSize).
		WithHint("keep large vectors and aggregates in memory, and loop over them")
}

func (b *builder) folder() fold.Folder { return fold.New(b.layout, b.f) }

// bin adds an operation on integers whose result has the type of x.
func (b *builder) bin(op ir.Op, x, y ir.Value) ir.Value {
	if known := b.folder().Binary(op, x, y); known != ir.None {
		return known
	}
	return b.Binary(op, x, y)
}

// imm is bin with the constant n, sign-extended, on the right.
func (b *builder) imm(op ir.Op, x ir.Value, n int) ir.Value { return b.bin(op, x, b.like(x, n)) }

// like returns the constant n, sign-extended, in the type of x.
func (b *builder) like(x ir.Value, n int) ir.Value { return b.f.SignedConst(b.f.Type(x), int64(n)) }

func (b *builder) add(x, y ir.Value) ir.Value { return b.bin(ir.OpAdd, x, y) }
func (b *builder) sub(x, y ir.Value) ir.Value { return b.bin(ir.OpSub, x, y) }
func (b *builder) and(x, y ir.Value) ir.Value { return b.bin(ir.OpAnd, x, y) }
func (b *builder) or(x, y ir.Value) ir.Value  { return b.bin(ir.OpOr, x, y) }
func (b *builder) xor(x, y ir.Value) ir.Value { return b.bin(ir.OpXor, x, y) }
func (b *builder) not(x ir.Value) ir.Value    { return b.imm(ir.OpXor, x, -1) }
func (b *builder) neg(x ir.Value) ir.Value    { return b.sub(b.like(x, 0), x) }

// test compares the integer x with the constant n.
func (b *builder) test(p ir.Pred, x ir.Value, n int) ir.Value { return b.Cmp(p, x, b.like(x, n)) }

// sign returns all ones if x is negative, else zero.
func (b *builder) sign(x ir.Value) ir.Value { return b.imm(ir.OpAShr, x, b.width(x)-1) }

func (b *builder) choose(cond, x, y ir.Value) ir.Value {
	if known := b.folder().Select(cond, x, y); known != ir.None {
		return known
	}
	return b.Select(cond, x, y)
}

// width returns the number of bits in an integer or a float, or in each lane.
func (b *builder) width(x ir.Value) int { return b.f.Type(x).Scalar().Bits() }

func (b *builder) convert(op ir.Op, x ir.Value, t ir.Type) ir.Value {
	if known := b.folder().Convert(op, x, t); known != ir.None {
		return known
	}
	return b.Convert(op, x, t)
}

// resize truncates the integer x to t, or widens it with extend.
func (b *builder) resize(extend ir.Op, x ir.Value, t ir.Type) ir.Value {
	if t.Scalar().Bits() < b.width(x) {
		return b.convert(ir.OpTrunc, x, t)
	}
	return b.convert(extend, x, t)
}

// zext truncates or zero-extends x to t.
func (b *builder) zext(x ir.Value, t ir.Type) ir.Value { return b.resize(ir.OpZExt, x, t) }

// cast reads the bits of x as the type t of the same size. Unlike a bitcast, it takes pointers too.
func (b *builder) cast(x ir.Value, t ir.Type) ir.Value {
	f := b.f
	switch from := f.Type(x); {
	case from == t:
		return x
	case from.Scalar().IsPointer():
		return b.cast(b.convert(ir.OpPtrToInt, x, b.layout.IntPtr(from)), t)
	case t.Scalar().IsPointer():
		return b.convert(ir.OpIntToPtr, b.cast(x, b.layout.IntPtr(t)), t)
	case f.Op(x) == ir.OpBitcast && isRegister(t) && isRegister(f.Type(f.Arg(x, 0))): // stay in one register
		return b.cast(f.Arg(x, 0), t)
	}
	return b.convert(ir.OpBitcast, x, t)
}

// asInt reads all the bits of x as one integer.
func (b *builder) asInt(x ir.Value) ir.Value { return b.cast(x, ir.Int(b.layout.Bits(b.f.Type(x)))) }

// build returns the vector or aggregate of the given members.
func (b *builder) build(t ir.Type, members ...ir.Value) ir.Value {
	if whole := b.takenFrom(members); whole != ir.None && b.f.Type(whole) == t {
		return whole
	}
	for _, m := range members {
		if !b.f.Op(m).IsConstant() {
			return b.Build(t, members...)
		}
	}
	return b.f.Aggregate(t, members...)
}

// takenFrom returns the vector whose first lanes these are, in order, or None.
func (b *builder) takenFrom(lanes []ir.Value) ir.Value {
	f, vector := b.f, ir.None
	for i, lane := range lanes {
		if f.Op(lane) != ir.OpExtractElement || i > 0 && !b.isSameView(f.Arg(lane, 0), vector) {
			return ir.None
		}
		if index, known := f.Uint(f.Arg(lane, 1)); !known || index != uint64(i) {
			return ir.None
		}
		vector = f.Arg(lane, 0)
	}
	return vector
}

// isSameView reports whether x and y are one value, or the same word of one value read in the same way.
func (b *builder) isSameView(x, y ir.Value) bool {
	f := b.f
	for _, op := range [...]ir.Op{ir.OpBitcast, ir.OpExtractElement} {
		if x == y || f.Op(x) != op || f.Op(y) != op || f.Type(x) != f.Type(y) ||
			!slices.Equal(f.Args(x)[1:], f.Args(y)[1:]) {
			break
		}
		x, y = f.Arg(x, 0), f.Arg(y, 0)
	}
	return x == y
}

// offset returns the address n bytes after ptr, within the same object.
func (b *builder) offset(ptr ir.Value, n uint64) ir.Value {
	return b.at(ptr, b.f.Const(ir.I64, n))
}

// slot adds a stack slot to the function and returns its generic address.
func (b *builder) slot(t ir.Type, align uint64) ir.Value {
	return b.f.Before(b.f.First(ir.Entry)).Alloca(ir.Ptr, t, b.f.Const(ir.I32, 1), align)
}

// localSlot is like slot, but returns the address in local memory.
func (b *builder) localSlot(t ir.Type, align uint64) ir.Value {
	slot := b.slot(t, align)
	return b.f.Before(b.f.Next(slot)).Convert(ir.OpAddrSpaceCast, slot, ir.Pointer(nvptx.Local))
}

// at returns the address that lies the unsigned offset after ptr, within the same object.
func (b *builder) at(ptr, offset ir.Value) ir.Value {
	return b.PtrAdd(ptr, b.zext(offset, b.layout.IntPtr(b.f.Type(ptr))), ir.InBounds)
}

// splat returns the vector of type t that has x in every lane.
func (b *builder) splat(t ir.Type, x ir.Value) ir.Value {
	return b.build(t, slices.Repeat([]ir.Value{x}, t.Len())...)
}
