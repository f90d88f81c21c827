package legalize

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// A builder adds instructions, and folds the trivial ones that taking values apart gives rise to, so that the
// general form of an expansion also serves its special cases.
type builder struct {
	ir.Builder
	f      *ir.Body
	layout *datalayout.Layout
}

func builderAt(f *ir.Body, layout *datalayout.Layout, v ir.Value) builder {
	return builder{f.Before(v), f, layout}
}

// bin adds an operation whose result has the type of x.
func (b *builder) bin(op ir.Op, x, y ir.Value) ir.Value {
	if op.IsCommutative() && b.f.IsZero(x) {
		x, y = y, x
	}
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpOr, ir.OpXor:
		if b.f.IsZero(y) {
			return x
		}
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if b.f.IsZero(x) || b.f.IsZero(y) {
			return x
		}
	case ir.OpAnd, ir.OpMul, ir.OpUMulHi:
		if b.f.IsZero(y) {
			return y
		}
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
	if taken, known := b.f.Uint(cond); x == y || known && taken != 0 {
		return x
	} else if known {
		return y
	}
	return b.Select(cond, x, y)
}

// width returns the number of bits in an integer or a float, or in each lane.
func (b *builder) width(x ir.Value) int { return b.f.Type(x).Scalar().Bits() }

// resize truncates the integer x to t, or widens it with extend.
func (b *builder) resize(extend ir.Op, x ir.Value, t ir.Type) ir.Value {
	f := b.f
	if op := f.Op(x); (op == ir.OpZExt || op == ir.OpSExt) && f.Type(f.Arg(x, 0)) == t {
		return f.Arg(x, 0)
	}
	if n, known := f.Int(x); known && extend == ir.OpSExt {
		return f.SignedConst(t, n)
	}
	if n, known := f.Uint(x); known {
		return f.Const(t, n)
	}
	return b.Resize(extend, x, t)
}

// zext truncates or zero-extends x to t.
func (b *builder) zext(x ir.Value, t ir.Type) ir.Value { return b.resize(ir.OpZExt, x, t) }

// cast reads the bits of x as the type t of the same size. Unlike a bitcast, it takes pointers too.
func (b *builder) cast(x ir.Value, t ir.Type) ir.Value {
	f := b.f
	switch from := f.Type(x); {
	case from == t:
		return x
	case f.Op(x) == ir.OpUndef:
		return f.Undef(t)
	case f.IsZero(x):
		return f.Zero(t)
	case from.Scalar().IsPointer():
		return b.cast(b.Convert(ir.OpPtrToInt, x, b.layout.IntPtr(from)), t)
	case t.Scalar().IsPointer():
		return b.Convert(ir.OpIntToPtr, b.cast(x, b.layout.IntPtr(t)), t)
	case f.Op(x) == ir.OpBitcast && isRegister(t) && isRegister(f.Type(f.Arg(x, 0))):
		return b.cast(f.Arg(x, 0), t)
	}
	if bits, known := f.Uint(x); known && t.IsScalar() {
		return f.Const(t, bits)
	}
	return b.Convert(ir.OpBitcast, x, t)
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
		if f.Op(lane) != ir.OpExtractElement || i > 0 && f.Arg(lane, 0) != vector {
			return ir.None
		}
		if index, known := f.Uint(f.Arg(lane, 1)); !known || index != uint64(i) {
			return ir.None
		}
		vector = f.Arg(lane, 0)
	}
	return vector
}

// offset returns the address n bytes after ptr, within the same object.
func (b *builder) offset(ptr ir.Value, n uint64) ir.Value {
	return b.PtrAdd(ptr, b.f.Const(b.layout.IntPtr(b.f.Type(ptr)), n), ir.InBounds)
}

// slot adds a stack slot to the function and returns its generic address.
func (b *builder) slot(t ir.Type, align uint64) ir.Value {
	return b.f.Before(b.f.First(ir.Entry)).Alloca(ir.Ptr, t, b.f.Const(ir.I32, 1), align)
}

// open splits the block at v, and leaves b at the end of the first half, which has no terminator yet. It returns the
// second half, which starts with v.
func (b *builder) open(v ir.Value) ir.Block {
	head := b.f.BlockOf(v)
	b.enter(head)
	return b.f.SplitBefore(v)
}

// enter moves b to the end of block.
func (b *builder) enter(block ir.Block) { b.Builder = b.In(block) }

// when runs the code that emit adds only if cond holds, and moves b past it. It returns the value that emit gives,
// or else otherwise; both may be None.
func (b *builder) when(cond ir.Value, otherwise ir.Value, emit func() ir.Value) ir.Value {
	head, then, join := b.Block(), b.f.NewBlock(), b.f.NewBlock()
	b.CondBr(cond, then, join)
	b.enter(then)
	result := emit()
	then = b.Block()
	b.Br(join)
	b.enter(join)
	if otherwise == ir.None {
		return ir.None
	}
	return b.Phi(b.f.Type(result), []ir.Value{result, otherwise}, []ir.Block{then, head})
}

// either is like when, with code on both paths.
func (b *builder) either(cond ir.Value, then, otherwise func() ir.Value) ir.Value {
	var results [2]ir.Value
	arms, join := [2]ir.Block{b.f.NewBlock(), b.f.NewBlock()}, b.f.NewBlock()
	b.CondBr(cond, arms[0], arms[1])
	for i, emit := range [2]func() ir.Value{then, otherwise} {
		b.enter(arms[i])
		results[i] = emit()
		arms[i] = b.Block()
		b.Br(join)
	}
	b.enter(join)
	if results[0] == ir.None {
		return ir.None
	}
	return b.Phi(b.f.Type(results[0]), results[:], arms[:])
}

// loop starts a loop, and returns a phi that is first on entry. The caller adds the way back.
func (b *builder) loop(first ir.Value) ir.Value {
	before, header := b.Block(), b.f.NewBlock()
	b.Br(header)
	b.enter(header)
	return b.Phi(b.f.Type(first), []ir.Value{first}, []ir.Block{before})
}

// repeatUnless goes round the loop of phi again with next, unless done holds, and moves b past the loop.
func (b *builder) repeatUnless(done, phi, next ir.Value) {
	exit := b.f.NewBlock()
	b.f.AddIncoming(phi, next, b.Block())
	b.CondBr(done, exit, b.f.BlockOf(phi))
	b.enter(exit)
}

// replace puts with, which is None for an instruction without a result, in the place of v.
func replace(f *ir.Body, v, with ir.Value) {
	if with == ir.None {
		f.Remove(v)
	} else {
		f.Replace(v, with)
	}
}
