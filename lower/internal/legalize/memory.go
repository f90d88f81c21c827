package legalize

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// MemoryOps turns memcpy, memmove and memset into wide moves or loops. It does the same for stores of huge
// aggregates that only copy or clear them.
//
//	memcpy(align 8 %dst, align 8 %src, 16)   =>   two loads of 8 bytes, then two stores
func MemoryOps(w *pass.Worker, f *ir.Body) {
	m := pass.State[memoryOps](w)
	if !m.find(w, f, isTransfer) {
		return
	}
	if m.moveAggregates() {
		m.find(w, f, isTransfer)
	}
	m.rewrite(m.expand)
}

type memoryOps struct {
	rewriter
	uses   []int32
	epochs []int32 // by Value
}

func isTransfer(f *ir.Body, v ir.Value) bool { return analysis.IsBulk(f.Op(v)) || storesHuge(f, v) }

func (m *memoryOps) expand(v ir.Value) ir.Value {
	f := m.f
	if f.Op(v) == ir.OpStore {
		return v
	}
	dst, from, length := operands(f, v)
	access := f.Access(v)
	t := transfer{
		builder: &m.builder, op: f.Op(v), dst: dst, from: from, flags: f.Flags(v) & ir.Volatile,
		dstAlign: max(access.Align, 1), srcAlign: max(access.SourceAlign, 1),
	}
	t.run(length, knownFactor(f, length))
	return ir.None
}

// knownFactor returns a power of two that divides the integer x.
func knownFactor(f *ir.Body, x ir.Value) uint64 {
	op := f.Op(x)
	if op != ir.OpShl && op != ir.OpMul && op != ir.OpAnd {
		return 1
	}
	n, known := f.Uint(f.Arg(x, 1))
	if !known {
		return 1
	}
	if op == ir.OpShl {
		n = 1 << n
	}
	return datalayout.AlignAt(widestWord, n)
}

const (
	widestWord    = 16  // bytes
	unrolledBytes = 128 // a constant length below this needs no loop,
	unrolledWords = 16  // nor does one of so many accesses
)

// A transfer is one memcpy, memmove or memset.
type transfer struct {
	*builder
	op                 ir.Op
	dst, from          ir.Value // from is the source, or the byte of a memset
	dstAlign, srcAlign uint64
	flags              ir.Flags
}

// run moves length bytes, which is a multiple of factor. No access is narrower than both factor and the alignments.
func (t *transfer) run(length ir.Value, factor uint64) {
	if t.op == ir.OpMemSet {
		t.srcAlign, t.from = t.dstAlign, t.repeatByte(t.from)
	}
	// The side with the lower alignment is split later.
	word := min(max(t.dstAlign, t.srcAlign), widestWord)
	length = t.zext(length, nativeInt(min(t.width(length), 64)))
	size, known := t.f.Uint(length)
	if known && (size < unrolledBytes || size <= unrolledWords*min(t.dstAlign, t.srcAlign, word)) {
		t.straight(0, size, word)
		return
	}
	body := length
	if known {
		body = t.f.Const(t.f.Type(length), size&-word)
	} else if factor < word {
		body = t.imm(ir.OpAnd, length, -int(word))
	}
	words := func(count func(from, to ir.Value, step int, body func(ir.Value))) {
		count(t.like(length, 0), body, int(word), func(i ir.Value) { t.store(i, word, t.load(i, word)) })
	}
	tail := func(count func(from, to ir.Value, step int, body func(ir.Value))) {
		if known {
			t.straight(size&-word, size, word)
		} else {
			count(body, length, int(factor), func(i ir.Value) { t.store(i, factor, t.load(i, factor)) })
		}
	}
	upwards := func() ir.Value { words(t.countUp); tail(t.countUp); return ir.None }
	downwards := func() ir.Value { tail(t.countDown); words(t.countDown); return ir.None }
	if t.op == ir.OpMemMove && mayOverlap(t.f.Type(t.dst).Space(), t.f.Type(t.from).Space()) {
		t.either(t.sourceIsLower(), downwards, upwards)
	} else {
		upwards()
	}
}

func (t *transfer) repeatByte(x ir.Value) ir.Value {
	const ones = 0x01010101
	if n, known := t.f.Uint(x); known {
		return t.f.Const(ir.I32, n*ones)
	}
	return t.imm(ir.OpMul, t.zext(x, ir.I32), ones)
}

func mayOverlap(a, b ir.Space) bool {
	isShared := func(s ir.Space) bool { return s == nvptx.Shared || s == nvptx.SharedCluster }
	isReadOnly := b == nvptx.Const || b == nvptx.Param
	return a == b || !isReadOnly && (a == nvptx.Generic || b == nvptx.Generic || isShared(a) && isShared(b))
}

func (t *transfer) sourceIsLower() ir.Value {
	src, dst := t.from, t.dst
	if t.f.Type(src) != t.f.Type(dst) {
		src, dst = t.Convert(ir.OpAddrSpaceCast, src, ir.Ptr), t.Convert(ir.OpAddrSpaceCast, dst, ir.Ptr)
	}
	return t.Cmp(ir.ULT, src, dst)
}

// straight moves the bytes from start up to end without a loop. Loads go ahead of stores, so that they overlap in
// time; in a memmove all of them must.
func (t *transfer) straight(start, end, word uint64) {
	type loaded struct {
		offset, value ir.Value
		size          uint64
	}
	batch := make([]loaded, 0, unrolledWords)
	for start < end {
		offset, size := t.f.Const(ir.I64, start), min(floorPowerOfTwo(end-start), word)
		batch = append(batch, loaded{offset, t.load(offset, size), size})
		if start += size; start == end || len(batch) == unrolledWords && t.op != ir.OpMemMove {
			for _, l := range batch {
				t.store(l.offset, l.size, l.value)
			}
			batch = batch[:0]
		}
	}
}

// load returns the size bytes that belong at offset, which is a multiple of size.
func (t *transfer) load(offset ir.Value, size uint64) ir.Value {
	word := ir.Int(8 * int(size))
	if size > 4 {
		word = ir.Vector(int(size/4), ir.I32)
	}
	switch {
	case t.op != ir.OpMemSet:
		return t.Memory(ir.OpLoad, word, t.access(t.srcAlign, offset, size), t.flags, t.at(t.from, offset))
	case word.IsVector():
		return t.splat(word, t.from)
	}
	return t.zext(t.from, word)
}

func (t *transfer) store(offset ir.Value, size uint64, x ir.Value) {
	t.Memory(ir.OpStore, ir.Void, t.access(t.dstAlign, offset, size), t.flags, t.at(t.dst, offset), x)
}

func (t *transfer) access(align uint64, offset ir.Value, size uint64) ir.Access {
	if n, known := t.f.Uint(offset); known {
		return ir.Access{Align: datalayout.AlignAt(align, n)}
	}
	return ir.Access{Align: min(align, size)}
}
