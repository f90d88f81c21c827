package legalize

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// This file expands the intrinsics that touch memory.

// laneSize returns the distance in memory between the lanes of t.
func (c *intrinsics) laneSize(t ir.Type) uint64 {
	if c.layout.Bits(t.Elem())%8 != 0 {
		panic(c.refuse("%s needs lanes of whole bytes, which %v does not have", c.site.Name, t))
	}
	return c.layout.StoreSize(t.Elem())
}

// laneAddress returns the place of lane i of a value of type t, whose address, or vector of them, is argument arg.
func (c *intrinsics) laneAddress(arg int, t ir.Type, i int) (ptr ir.Value, align uint64) {
	ptr, align = c.args[arg], max(c.site.Param(arg).Align, 1)
	if c.f.Type(ptr).IsVector() {
		return c.lane(ptr, i), align
	}
	offset := uint64(i) * c.laneSize(t) // the start of the vector may lie outside the object
	return c.PtrAdd(ptr, c.f.Const(c.layout.IntPtr(c.f.Type(ptr)), offset), 0), datalayout.AlignAt(align, offset)
}

// isWhole reports whether an access through ptr under mask is a plain one.
func (c *intrinsics) isWhole(ptr, mask ir.Value) bool {
	for i := range c.length(mask) {
		if c.f.Member(mask, i) != c.f.Bool(true) {
			return false
		}
	}
	return c.f.Type(ptr).IsPointer()
}

func (c *intrinsics) maskedLoad() ir.Value {
	mask, otherwise := c.args[1], c.args[2]
	if c.isWhole(c.args[0], mask) {
		return c.Load(c.result, c.args[0], max(c.site.Param(0).Align, 1))
	}
	return c.generate(c.result, func(i int) ir.Value {
		return c.when(c.lane(mask, i), c.lane(otherwise, i), func() ir.Value {
			ptr, align := c.laneAddress(0, c.result, i)
			return c.Load(c.result.Elem(), ptr, align)
		})
	})
}

func (c *intrinsics) maskedStore() ir.Value {
	x, mask := c.args[0], c.args[2]
	if c.isWhole(c.args[1], mask) {
		c.Store(c.args[1], x, max(c.site.Param(1).Align, 1))
		return ir.None
	}
	c.eachActive(mask, func(i int) {
		ptr, align := c.laneAddress(1, c.f.Type(x), i)
		c.Store(ptr, c.lane(x, i), align)
	})
	return ir.None
}

// eachActive runs the code that emit adds for each lane that is set in mask.
func (b *builder) eachActive(mask ir.Value, emit func(i int)) {
	for i := range b.length(mask) {
		b.when(b.lane(mask, i), ir.None, func() ir.Value {
			emit(i)
			return ir.None
		})
	}
}

// stepIf returns ptr moved on by size bytes if active holds.
func (b *builder) stepIf(active, ptr ir.Value, size uint64) ir.Value {
	t := b.layout.IntPtr(b.f.Type(ptr))
	return b.PtrAdd(ptr, b.choose(active, b.f.Const(t, size), b.f.Zero(t)), 0)
}

func (c *intrinsics) expandLoad() ir.Value {
	next, mask, otherwise, size := c.args[0], c.args[1], c.args[2], c.laneSize(c.result)
	align := datalayout.AlignAt(max(c.site.Param(0).Align, 1), size)
	return c.generate(c.result, func(i int) ir.Value {
		ptr, active := next, c.lane(mask, i)
		next = c.stepIf(active, ptr, size)
		return c.when(active, c.lane(otherwise, i), func() ir.Value { return c.Load(c.result.Elem(), ptr, align) })
	})
}

func (c *intrinsics) compressStore() ir.Value {
	size := c.laneSize(c.f.Type(c.args[0]))
	c.storeActive(c.args[1], c.args[0], c.args[2], size, max(c.site.Param(1).Align, 1))
	return ir.None
}

// storeActive stores the lanes of x that are set in mask, stride bytes apart.
func (b *builder) storeActive(ptr, x, mask ir.Value, stride, align uint64) {
	for i := range b.length(x) {
		active := b.lane(mask, i)
		b.when(active, ir.None, func() ir.Value {
			b.Store(ptr, b.lane(x, i), datalayout.AlignAt(align, stride))
			return ir.None
		})
		ptr = b.stepIf(active, ptr, stride)
	}
}

// compress packs the lanes through an array on the stack.
func (c *intrinsics) compress() ir.Value {
	array := c.types.Array(uint64(c.result.Len()), c.result.Elem())
	slot := c.slot(array, widestWord)
	c.Store(slot, c.generate(array, func(i int) ir.Value { return c.lane(c.args[2], i) }), widestWord)
	c.storeActive(slot, c.args[0], c.args[1], c.layout.Size(array.Elem()), widestWord)
	packed := c.Load(array, slot, widestWord)
	return c.generate(c.result, func(i int) ir.Value { return c.Extract(packed, i) })
}

func (c *intrinsics) histogram() ir.Value {
	buckets, x, t := c.args[0], c.args[1], c.f.Type(c.args[1])
	c.require(c.f.Type(buckets).IsVector())
	c.eachActive(c.args[2], func(i int) {
		ptr, align := c.lane(buckets, i), c.layout.Align(t)
		c.Store(ptr, c.combine(c.Load(t, ptr, align), x), align)
	})
	return ir.None
}

// moveElements relies on an aligned access being atomic in each of its elements.
func (c *intrinsics) moveElements() ir.Value {
	element := uint64(c.constant(3))
	c.require(0 < element && element <= widestWord && isPowerOfTwo(int(element)))
	c.require(c.row.Op != ir.OpMemSet || c.f.Type(c.args[1]) == ir.I8)
	t := transfer{
		builder: &c.builder, op: c.row.Op, dst: c.args[0], from: c.args[1],
		dstAlign: max(c.site.Param(0).Align, element), srcAlign: max(c.site.Param(1).Align, element),
	}
	t.run(c.args[2], element)
	return ir.None
}

func (c *intrinsics) setPattern() ir.Value {
	dst, pattern := c.args[0], c.args[1]
	c.require(c.f.Type(pattern).IsSized())
	count, size := c.zext(c.args[2], c.layout.IntPtr(c.f.Type(dst))), c.layout.Size(c.f.Type(pattern))
	access := ir.Access{Align: datalayout.AlignAt(max(c.site.Param(0).Align, 1), size)}
	var flags ir.Flags
	if c.constant(3) != 0 {
		flags = ir.Volatile
	}
	c.countUp(c.like(count, 0), count, 1, func(i ir.Value) {
		c.Memory(ir.OpStore, ir.Void, access, flags, c.at(dst, c.imm(ir.OpMul, i, int(size))), pattern)
	})
	return ir.None
}

func (c *intrinsics) loadRelative() ir.Value {
	base := c.args[0]
	c.require(c.f.Type(base) == c.result)
	after := func(offset ir.Value) ir.Value {
		return c.PtrAdd(base, c.resize(ir.OpSExt, offset, c.layout.IntPtr(c.result)), 0)
	}
	return after(c.Load(ir.I32, after(c.args[1]), 4))
}

// maskPointer moves the pointer down by the bits that go, so that its address space can still be inferred. Nothing is
// known of a pointer that was loaded, so that is masked directly.
func (c *intrinsics) maskPointer() ir.Value {
	ptr, t := c.args[0], c.layout.IntPtr(c.result)
	address, dropped := c.cast(ptr, t), c.zext(c.not(c.args[1]), t)
	if c.f.Op(origin(c.f, ptr)) == ir.OpLoad && c.f.Type(c.args[1]) == t {
		return c.cast(c.and(address, c.args[1]), c.result)
	}
	return c.PtrAdd(ptr, c.neg(c.and(address, dropped)), 0)
}
