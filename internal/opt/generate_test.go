package opt_test

import (
	"math/big"
	"math/rand/v2"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// A generator writes random functions that report values through calls. It favours the constants, the operands and
// the shapes that rules look for.
type generator struct {
	*rand.Rand
	layout *datalayout.Layout
	f      *ir.Body
	b      ir.Builder
	types  []ir.Type // the integer types in play
	pool   []ir.Value
	slots  []ir.Value
}

func newFunction(params ...ir.Type) *ir.Body {
	g := new(ir.Module).Add(ir.Function, "f", ir.Func(ir.Void, params, false), 0)
	f := ir.NewBody(g)
	g.SetBody(f)
	f.NewBlock()
	return f
}

func newGenerator(seed uint64, layout *datalayout.Layout) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), layout: layout}
	g.types = oneOf(g, [][]ir.Type{
		{ir.I32}, {ir.Int(3)}, {ir.I8, ir.Int(4)}, {ir.I32, ir.I64}, {ir.I32, ir.I64}, {ir.I16, ir.I32, ir.I1}, {ir.I64, ir.I128, ir.I32},
		{ir.Int(33), ir.I64}, {ir.I1, ir.Int(2)},
	}...)
	g.f = newFunction(g.types[0], g.types[0], oneOf(g, g.types...), oneOf(g, g.types...))
	g.b = g.f.AtEnd(ir.Entry)
	for i := range g.f.NumParams() {
		g.pool = append(g.pool, g.f.Param(i))
	}
	return g
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) number(width int) *big.Int {
	nudge := big.NewInt(oneOf[int64](g, 0, 0, 0, -1, -1, 1))
	switch g.IntN(6) {
	case 0, 1:
		return big.NewInt(g.Int64N(9) - 3)
	case 2:
		return nudge.Add(nudge, power(oneOf(g, width-1, width/2, width/2-1+width%2, g.IntN(width))))
	case 3:
		return nudge.Sub(nudge, power(g.IntN(width)))
	case 4:
		return big.NewInt(int64(g.IntN(width + 1)))
	}
	return nudge.Mul(big.NewInt(int64(g.Uint64())>>g.IntN(64)), power(max(width-64, 0)))
}

func (g *generator) constant(t ir.Type) ir.Value { return g.f.BigConst(t, g.number(t.Bits())) }

// variable returns a recent value, converted to the integer type t.
func (g *generator) variable(t ir.Type) ir.Value {
	v := g.pool[len(g.pool)-1-g.IntN(min(len(g.pool), oneOf(g, 1, 2, 4, 8)))]
	return g.b.Resize(oneOf(g, ir.OpZExt, ir.OpSExt), v, t)
}

func (g *generator) operand(t ir.Type) ir.Value {
	if g.IntN(2) == 0 {
		return g.constant(t)
	}
	return g.variable(t)
}

func (g *generator) pred() ir.Pred {
	return oneOf(g, ir.EQ, ir.NE, ir.EQ+ir.Pred(g.IntN(10)), ir.UGT+ir.Pred(g.IntN(8)))
}

func (g *generator) condition() ir.Value {
	t := oneOf(g, g.types...)
	return g.b.Cmp(g.pred(), g.variable(t), g.operand(t))
}

func (g *generator) expression() ir.Value {
	b, t := g.b, oneOf(g, g.types...)
	x, y := g.variable(t), g.operand(t)
	if g.IntN(6) == 0 {
		x, y = y, x
	}
	rarely := func(flags ...ir.Flags) ir.Flags { return oneOf(g, 0, 0, oneOf(g, flags...)) }
	switch g.IntN(16) {
	case 0, 1, 2, 3:
		return b.Op(oneOf(g, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpMul), t, rarely(ir.NSW, ir.NUW, ir.NSW|ir.NUW), x, y)
	case 4, 5, 6:
		return b.Binary(oneOf(g, ir.OpAnd, ir.OpOr, ir.OpXor), x, y)
	case 7, 8, 9:
		if g.IntN(4) > 0 {
			y = g.f.Const(t, uint64(oneOf(g, 1, 2, t.Bits()/2, t.Bits()-1, g.IntN(t.Bits()))%t.Bits()))
		}
		if g.IntN(2) == 0 {
			return b.Op(ir.OpShl, t, rarely(ir.NSW, ir.NUW), x, y)
		}
		return b.Op(oneOf(g, ir.OpLShr, ir.OpAShr), t, rarely(0, ir.Exact), x, y)
	case 10:
		return b.Binary(ir.OpUDiv+ir.Op(g.IntN(4)), x, y)
	case 11:
		return oneOf(g, b.Binary(ir.OpSMin+ir.Op(g.IntN(4)), x, y), b.Unary(ir.OpAbs, x), b.Binary(ir.OpUMulHi, x, y),
			b.Op(oneOf(g, ir.OpFShl, ir.OpFShr), t, 0, x, y, g.operand(t)))
	case 12:
		next := b.Op(ir.OpAdd, t, oneOf(g, 0, ir.NSW), y, g.f.SignedConst(t, oneOf[int64](g, 1, -1)))
		near := oneOf(g, y, next, b.Binary(ir.OpSub, g.f.Zero(t), x))
		arms := oneOf(g, [2]ir.Value{x, near}, [2]ir.Value{near, x})
		to := oneOf(g, g.types...)
		return b.Select(b.Cmp(g.pred(), x, y), b.Resize(ir.OpZExt, arms[0], to), b.Resize(ir.OpZExt, arms[1], to))
	case 13:
		return b.Select(g.variable(ir.I1), g.operand(t), y)
	}
	return g.condition()
}

func (g *generator) report(v ir.Value) { g.b.Intrinsic("llvm.report", ir.Void, 0, v) }

func (g *generator) finish() *ir.Body {
	g.b.Op(ir.OpRet, ir.Void, 0)
	return g.f
}

// expressions writes one block of arithmetic.
func (g *generator) expressions() *ir.Body {
	for range 2 + g.IntN(6) {
		g.pool = append(g.pool, g.expression())
	}
	g.report(g.pool[len(g.pool)-1])
	return g.finish()
}

// loop writes a counter with any step and any test.
func (g *generator) loop() *ir.Body {
	f, t, body, exit := g.f, g.types[0], g.f.NewBlock(), g.f.NewBlock()
	start := g.operand(t)
	g.b.CondBr(g.b.Cmp(g.pred(), start, g.operand(t)), body, exit)
	g.b = f.AtEnd(body)
	counter := g.b.Phi(t, []ir.Value{start}, []ir.Block{ir.Entry})
	op := oneOf(g, ir.OpAdd, ir.OpAdd, ir.OpMul, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpSDiv, ir.OpUDiv)
	next := g.b.Binary(op, counter, g.operand(t))
	if op <= ir.OpMul || op == ir.OpShl {
		f.SetFlags(next, oneOf(g, 0, ir.NSW))
	}
	f.AddIncoming(counter, next, body)
	targets := oneOf(g, [2]ir.Block{body, exit}, [2]ir.Block{exit, body})
	g.b.CondBr(g.b.Cmp(g.pred(), next, g.operand(t)), targets[0], targets[1])
	g.b = f.AtEnd(exit)
	return g.finish()
}

// divisions writes quotients and remainders by one divisor.
func (g *generator) divisions() *ir.Body {
	t := g.types[0]
	x := g.b.Binary(oneOf(g, ir.OpLShr, ir.OpAShr), g.f.Param(0), g.f.Const(t, uint64(oneOf(g, 0, 0, g.IntN(t.Bits())))))
	t = oneOf(g, g.types...)
	x, y := g.b.Resize(ir.OpSExt, x, t), oneOf(g, g.constant(t), g.f.Const(t, g.Uint64N(1000)), g.variable(t))
	for range 1 + g.IntN(3) {
		g.report(g.b.Binary(ir.OpUDiv+ir.Op(g.IntN(4)), x, y))
	}
	return g.finish()
}

func (g *generator) alloca(t ir.Type) ir.Value {
	slot := g.b.Alloca(ir.Ptr, t, g.f.Const(ir.I32, 1), 16)
	g.slots = append(g.slots, slot)
	return slot
}

// branches writes an arbitrary graph of blocks over a few variables in slots. A counter makes its cycles end.
func (g *generator) branches() *ir.Body {
	f, t, params := g.f, g.types[0], g.pool
	for range 3 {
		g.b.Store(g.alloca(t), g.operand(t), 1)
	}
	variables := g.slots
	fuel := g.alloca(ir.I32)
	g.b.Store(fuel, f.Const(ir.I32, 6), 1)
	blocks := make([]ir.Block, 3+g.IntN(10))
	for i := range blocks {
		blocks[i] = f.NewBlock()
	}
	g.b.Br(blocks[0])
	for i, b := range blocks[:len(blocks)-1] {
		g.b = f.AtEnd(b)
		g.pool = append(params[:len(params):len(params)], g.b.Load(t, oneOf(g, variables...), 1))
		for range g.IntN(3) {
			x := f.Const(t, g.Uint64N(4))
			switch g.IntN(4) {
			case 0:
				x = g.b.Binary(oneOf(g, ir.OpXor, ir.OpLShr, ir.OpSDiv), g.variable(t), g.operand(t))
			case 1:
				x = g.b.Op(ir.OpAdd, t, oneOf(g, 0, ir.NSW), g.variable(t), g.operand(t))
			}
			g.b.Store(oneOf(g, variables...), x, 1)
		}
		if g.IntN(5) == 0 {
			g.report(g.variable(t))
		}
		g.terminate(blocks[:i+1], blocks[i+1:], fuel)
	}
	g.b = f.AtEnd(blocks[len(blocks)-1])
	for _, slot := range variables {
		g.report(g.b.Load(t, slot, 1))
	}
	return g.finish()
}

func (g *generator) terminate(earlier, later []ir.Block, fuel ir.Value) {
	f, b, t := g.f, g.b, g.types[0]
	ahead := func() ir.Block { return oneOf(g, later[:min(len(later), oneOf(g, 2, 5))]...) }
	switch g.IntN(8) {
	case 0, 1, 2:
		b.Br(ahead())
	case 3:
		left := b.BinaryConst(ir.OpSub, b.Load(ir.I32, fuel, 1), 1)
		b.Store(fuel, left, 1)
		b.CondBr(b.Cmp(ir.SGT, left, f.Zero(ir.I32)), oneOf(g, earlier...), ahead())
	case 4:
		cases, targets := []ir.Value{g.variable(t)}, []ir.Block{ahead()}
		first := g.Int64N(4) - 2
		for _, n := range g.Perm(1 << min(t.Bits(), 3))[:g.IntN(min(1<<min(t.Bits(), 3), 6))] {
			cases, targets = append(cases, f.SignedConst(t, first+int64(n))), append(targets, ahead())
		}
		b.Switch(cases, targets)
	default:
		b.CondBr(b.Cmp(g.pred(), g.variable(t), g.operand(t)), later[0], ahead())
	}
}

var storedTypes = []ir.Type{
	ir.I1, ir.I8, ir.I16, ir.Int(24), ir.I32, ir.I32, ir.I64, ir.I128, ir.Half, ir.Float, ir.Double, ir.Ptr,
	ir.Vector(2, ir.Half), ir.Vector(4, ir.I8), ir.Vector(4, ir.Float), ir.Vector(3, ir.I32), ir.Vector(8, ir.I16), ir.Vector(2, ir.I64),
	ir.Struct(true, ir.I8, ir.I32), ir.Array(2, ir.Struct(false, ir.Float, ir.I32)),
}

// anyValue returns a value of type t, made in any of the ways that can make one.
func (g *generator) anyValue(t ir.Type) ir.Value {
	b := g.b
	switch bits := ir.Int(g.layout.Bits(t)); {
	case t.IsPointer():
		return b.Convert(ir.OpIntToPtr, g.operand(ir.I64), t)
	case t.IsScalar() || t.IsVector() && g.IntN(3) == 0:
		return b.Convert(ir.OpBitcast, b.BinaryConst(ir.OpMul, g.operand(bits), 0x1234_5678_9ABC_DEF1), t)
	}
	v := g.f.Zero(t)
	for _, i := range append(g.Perm(t.Len())[g.IntN(2):], 0) {
		v = b.Insert(v, g.anyValue(t.Member(i)), i)
	}
	if !t.IsVector() || g.IntN(2) == 0 {
		return v
	}
	mask := make([]ir.Value, t.Len())
	for i := range mask {
		mask[i] = g.f.Const(ir.I32, uint64(oneOf(g, i, i, g.IntN(2*t.Len()))))
	}
	return b.Op(ir.OpShuffle, t, 0, v, g.anyValue(t), g.f.Aggregate(ir.Vector(t.Len(), ir.I32), mask...))
}

const slotSize = 32

// place returns an address with room for size bytes, sometimes through a choice or through another slot.
func (g *generator) place(size uint64, holder ir.Value) ir.Value {
	direct := func() ir.Value {
		offset := g.Uint64N(slotSize-size+1) &^ oneOf[uint64](g, 0, 3, 3, 7, 15)
		return g.b.PtrAdd(oneOf(g, g.slots...), g.f.Const(ir.I64, offset), 0)
	}
	switch g.IntN(24) {
	case 0:
		return g.b.Select(g.condition(), direct(), direct())
	case 1:
		g.b.Store(holder, direct(), 8)
		return g.b.Load(ir.Ptr, holder, 8)
	}
	return direct()
}

// accesses writes overlapping loads, stores, copies and fills of two slots and of other memory.
func (g *generator) accesses() *ir.Body {
	f := g.f
	holder := g.b.Alloca(ir.Ptr, ir.Ptr, f.Const(ir.I32, 1), 8)
	for range 2 {
		slot := g.alloca(oneOf(g, ir.Array(slotSize, ir.I8), ir.Array(2, ir.Struct(false, ir.I8, ir.Float, ir.Ptr))))
		g.b.Memory(ir.OpMemSet, ir.Void, ir.Access{Align: 1}, 0, slot, g.operand(ir.I8), f.Const(ir.I64, slotSize))
	}
	outside := g.alloca(ir.Array(slotSize, ir.I8)) // being volatile, it stays in memory
	g.b.Memory(ir.OpMemSet, ir.Void, ir.Access{Align: 1}, ir.Volatile, outside, f.Const(ir.I8, 0), f.Const(ir.I64, slotSize))
	for range 2 + g.IntN(10) {
		t, length := oneOf(g, storedTypes...), oneOf(g, 4, 8, 16, g.Uint64N(slotSize+1))
		switch size := g.layout.StoreSize(t); g.IntN(8) {
		case 0, 1, 2:
			g.b.Store(g.place(size, holder), g.anyValue(t), 1)
		case 3, 4, 5:
			g.report(g.b.Load(t, g.place(size, holder), 1))
		case 6:
			g.b.Memory(ir.OpMemMove, ir.Void, ir.Access{Align: 1, SourceAlign: 1}, 0, g.place(length, holder), g.place(length, holder), f.Const(ir.I64, length))
		default:
			g.b.Memory(ir.OpMemSet, ir.Void, ir.Access{Align: 1}, 0, g.place(length, holder), g.operand(ir.I8), f.Const(ir.I64, length))
		}
	}
	g.report(g.b.Load(ir.Int(8*slotSize), outside, 1))
	return g.finish()
}
