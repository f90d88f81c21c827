package main

import "github.com/ptxc/ptxc/ir"

// The address spaces of NVIDIA's GPUs.
const (
	globalMemory = 1
	sharedMemory = 3
)

// The kernel's parameters, after one for each column.
const (
	keptParam = columns + iota
	sumsParam
	rowsParam
)

// build returns the kernel query(region, quantity, price, kept, sums, rows), with the conditions compiled in.
// Each block sums its rows in shared memory, and adds its sums to the global ones at the end.
// A block needs at least one thread for each region.
func (q query) build() *ir.Module {
	m, pointer := new(ir.Module), ir.Pointer(globalMemory)
	partial := m.Add(ir.Variable, "partial", ir.Array(regions, ir.I64), sharedMemory)
	partial.SetLinkage(ir.Internal)
	partial.SetBody(ir.NewBody(partial))
	partial.Body().SetRoot(partial.Body().Undef(partial.Type())) // shared memory starts undefined

	params := []ir.Type{pointer, pointer, pointer, pointer, pointer, ir.I32}
	kernel := m.Add(ir.Function, "query", ir.Func(ir.Void, params, false), 0)
	kernel.SetAttrs(ir.Kernel)
	f := ir.NewBody(kernel)
	kernel.SetBody(f)

	b := &builder{f.AtEnd(ir.Entry)}
	thread, blockSize := b.register("tid.x"), b.register("ntid.x")
	hasRegion := b.Cmp(ir.ULT, thread, f.Const(ir.I32, regions))
	b.when(hasRegion, func() { b.Store(b.at(ir.I64, f.Addr(partial), thread), f.Zero(ir.I64), 8) })
	b.barrier()

	first := b.Binary(ir.OpAdd, b.Binary(ir.OpMul, b.register("ctaid.x"), blockSize), thread)
	b.loop(first, f.Param(rowsParam), b.Binary(ir.OpMul, b.register("nctaid.x"), blockSize), func(row ir.Value) {
		load := func(column int) ir.Value { return b.Load(ir.I32, b.at(ir.I32, f.Param(column), row), 4) }
		wide := func(column int) ir.Value { return b.Convert(ir.OpSExt, load(column), ir.I64) }
		keep := f.Bool(true)
		for _, c := range q {
			holds := b.Cmp(c.operator.predicate, load(c.column), f.SignedConst(ir.I32, int64(c.constant)))
			keep = b.Binary(ir.OpAnd, keep, holds)
		}
		b.Store(b.at(ir.I8, f.Param(keptParam), row), b.Convert(ir.OpZExt, keep, ir.I8), 1)
		b.when(keep, func() {
			b.atomicAdd(b.at(ir.I64, f.Addr(partial), load(region)), b.Binary(ir.OpMul, wide(quantity), wide(price)))
		})
	})

	b.barrier()
	b.when(hasRegion, func() {
		b.atomicAdd(b.at(ir.I64, f.Param(sumsParam), thread), b.Load(ir.I64, b.at(ir.I64, f.Addr(partial), thread), 8))
	})
	b.Op(ir.OpRet, ir.Void, 0)
	return m
}

// A builder adds structured control flow and the GPU's own operations to [ir.Builder].
type builder struct{ ir.Builder }

func (b *builder) register(name string) ir.Value {
	return b.Intrinsic("llvm.nvvm.read.ptx.sreg."+name, ir.I32, ir.Pure)
}

func (b *builder) barrier() { b.Intrinsic("llvm.nvvm.barrier0", ir.Void, ir.Convergent) }

func (b *builder) at(element ir.Type, array, index ir.Value) ir.Value {
	return b.GEP(element, ir.InBounds, array, index)
}

func (b *builder) atomicAdd(address, x ir.Value) {
	b.AtomicRMW(ir.RMWAdd, address, x, ir.Access{Order: ir.Monotonic}, 0)
}

// when builds "if condition { body }".
func (b *builder) when(condition ir.Value, body func()) {
	then, end := b.Body().NewBlock(), b.Body().NewBlock()
	b.CondBr(condition, then, end)
	b.Builder = b.In(then)
	body()
	b.Br(end)
	b.Builder = b.In(end)
}

// loop builds "for i := from; i < to; i += step { body(i) }".
func (b *builder) loop(from, to, step ir.Value, body func(i ir.Value)) {
	before, header := b.Block(), b.Body().NewBlock()
	inside, end := b.Body().NewBlock(), b.Body().NewBlock()
	b.Br(header)
	b.Builder = b.In(header)
	i := b.Phi(ir.I32, []ir.Value{from}, []ir.Block{before})
	b.CondBr(b.Cmp(ir.SLT, i, to), inside, end)
	b.Builder = b.In(inside)
	body(i)
	b.Body().AddIncoming(i, b.Binary(ir.OpAdd, i, step), b.Block())
	b.Br(header)
	b.Builder = b.In(end)
}
